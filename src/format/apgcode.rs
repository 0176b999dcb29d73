//! The apgcode of an object.
