//! The part of writing that all formats share.
//!
//! [`options`] checks the limits, warns of what the format cannot hold, and calls that format's
//! writer with a [`document::Document`]. Most writers take its cells in [`row_order`].

pub mod document;
pub mod options;
pub mod row_order;
