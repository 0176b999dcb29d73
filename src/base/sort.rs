//! Sorts that many callers share.
//!
//! Each instantiation of the standard sort adds about a fifth of a second to every user's build, so
//! only hot or very long lists have their own.

use std::cmp::Ordering;

use crate::Cell;

/// The key that puts cells in row order: from top to bottom, and each row from left to right.
pub(crate) fn row_order((x, y): Cell) -> (i64, i64) {
    (y, x)
}

pub(crate) fn sort_in_row_order(cells: &mut [Cell]) {
    cells.sort_unstable_by_key(|&cell| row_order(cell));
}

/// A stable sort like `slice::sort_by_key`, whose callers all share one compiled sort of indices.
///
/// It allocates one `usize` for each item, and calls `key` twice for each comparison.
pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    if items.len() > 1 {
        let swaps = sorting_swaps(items.len(), &|a, b| key(&items[a]).cmp(&key(&items[b])));
        apply_swaps(swaps, &mut |index, other| items.swap(index, other));
    }
}

/// Makes the swaps that [`sorting_swaps`] lists. The loop is compiled once for all types of item.
#[inline(never)]
fn apply_swaps(swaps: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for (index, &other) in swaps.iter().enumerate() {
        if index != other {
            swap(index, other);
        }
    }
}

/// The swaps that sort a list of `len` items: for each index in turn, the index to swap it with.
fn sorting_swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..len);
    sources.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    for index in 0..len {
        // An item that started before `index` has already been swapped away, perhaps several times.
        while sources[index] < index {
            sources[index] = sources[sources[index]];
        }
    }
    sources
}

#[test]
fn sorting_by_key_is_the_standard_stable_sort() {
    for len in 0..200 {
        let mut items = Vec::from_iter((0..len).map(|i: i64| ((i * i * 31 + len) % 17, i % 3, i)));
        let mut expected = items.clone();
        expected.sort_by_key(|&(y, x, _)| (y, x));
        sort_by_key(&mut items, |&(y, x, _)| row_order((x, y)));
        assert_eq!(items, expected);
    }
}
