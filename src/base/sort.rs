//! Sorts that many callers share. Each type and key that is sorted by itself adds a fifth of a second to
//! every user's build, so only hot or very long lists have their own.

use crate::Cell;

pub(crate) fn sort_in_row_order(cells: &mut [Cell]) {
    cells.sort_unstable_by_key(|&(x, y)| (y, x));
}

/// Two numbers to sort by, the first before the second.
pub(crate) type Rank = (i128, i128);

/// The rank of a cell in row order.
pub(crate) fn row_rank((x, y): Cell) -> Rank {
    (y.into(), x.into())
}

/// A stable sort, which takes 56 bytes for each item.
pub(crate) fn sort_by_rank<T>(items: &mut [T], rank: impl Fn(&T) -> Rank) {
    if items.len() > 1 {
        for (place, other) in swaps(items.len(), &|place| rank(&items[place]))
            .into_iter()
            .enumerate()
        {
            items.swap(place, other);
        }
    }
}

/// For each place in turn, the one to swap it with.
fn swaps(len: usize, rank_at: &dyn Fn(usize) -> Rank) -> Vec<usize> {
    let mut ranked = Vec::from_iter((0..len).map(|place| (rank_at(place), place)));
    ranked.sort_unstable();
    let mut swaps = Vec::with_capacity(len);
    for (place, (_, mut other)) in ranked.into_iter().enumerate() {
        // An item from before this place has been swapped away, perhaps more than once.
        while other < place {
            other = swaps[other];
        }
        swaps.push(other);
    }
    swaps
}

#[test]
fn sorting_by_rank_is_the_standard_stable_sort() {
    for len in 0..200 {
        let mut items = Vec::from_iter((0..len).map(|i: i64| ((i * i * 31 + len) % 17, i % 3, i)));
        let mut expected = items.clone();
        expected.sort_by_key(|&(y, x, _)| (y, x));
        sort_by_rank(&mut items, |&(y, x, _)| row_rank((x, y)));
        assert_eq!(items, expected);
    }
}
