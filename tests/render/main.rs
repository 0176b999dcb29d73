//! Views, and the pictures that they give of a pattern in each of its forms.

#[path = "../common/mod.rs"]
mod common;

mod pictures;
mod views;

use proptest::prelude::*;
use sparse_life::render::Zoom;

/// Mostly zooms at which a small pattern has some detail, but any other too.
fn zooms() -> impl Strategy<Value = Zoom> {
    let reduced = |shift: u32| Zoom::reduced(1 << shift).unwrap();
    prop_oneof![
        2 => (1..8_u32).prop_map(|factor| Zoom::magnified(factor).unwrap()),
        6 => (0..9_u32).prop_map(reduced),
        2 => (9..64_u32).prop_map(reduced),
        1 => Just(Zoom::FARTHEST),
        1 => Just(Zoom::CLOSEST),
    ]
}
