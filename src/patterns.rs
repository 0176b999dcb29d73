//! Classic patterns by name.
