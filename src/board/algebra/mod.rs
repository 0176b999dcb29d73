//! Boards as values.
