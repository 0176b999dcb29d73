//! One row of the table of patterns, and how the rows are written.

pub(super) struct Entry {
    /// The name of its file, without `.rle`.
    pub name: &'static str,
    pub rle: &'static str,
    /// Present if a census counts the pattern as one object.
    pub in_census: Option<CensusName>,
}

pub(super) struct CensusName {
    pub name: &'static str,
    pub apgcode: &'static str,
}

/// Makes a slice of [`Entry`] from rows of `"file"` or `"file": "census name" = "apgcode"`.
macro_rules! table {
    ($($file:literal $(: $name:literal = $apgcode:literal)?,)*) => {
        &[$(Entry {
            name: $file,
            rle: include_str!(concat!("../../patterns/", $file, ".rle")),
            in_census: table!(@census $($name, $apgcode)?),
        }),*]
    };
    (@census) => { None };
    (@census $name:literal, $apgcode:literal) => {
        Some(CensusName { name: $name, apgcode: $apgcode })
    };
}

pub(super) use table;
