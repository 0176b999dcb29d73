//! Reading and writing pattern files.

pub(crate) mod apgcode;
