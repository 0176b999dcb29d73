//! Optional integrations.
