//! The types that an array may hold.

use std::fmt::Display;
use std::ops::{Add, BitAnd, Shr};

mod sealed {
    pub trait Sealed {}
}

/// What an array's cells may be: `bool` or any primitive integer. This trait is sealed.
pub trait Value: sealed::Sealed + Copy + Eq + Display + From<bool> {}

/// Any primitive integer. Unlike `bool`, it has the spare bit that [`step`](super::step()) needs.
pub trait Integer: Value + Add<Output = Self> + BitAnd<Output = Self> + Shr<Output = Self> {}

impl sealed::Sealed for bool {}
impl Value for bool {}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl sealed::Sealed for $integer {}
        impl Value for $integer {}
        impl Integer for $integer {}
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
