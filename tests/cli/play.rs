//! `sparse-life play`.

use crate::{outputs, sparse_life};

#[test]
fn it_needs_a_terminal() {
    let (out, err) = outputs(&mut sparse_life("play patterns/glider.rle"), 1);
    assert_eq!(out, "");
    assert!(err.contains("needs a terminal"), "{err}");
}
