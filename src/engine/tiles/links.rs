//! The table that gives each tile of a band its six neighbours.

use crate::base::memory::large_vec_with_capacity;

/// The numbers of a tile's neighbours, by direction.
pub(super) type Links = [u32; 6];

/// The number of a tile that stays empty, and stands in for every missing one.
pub(super) const NOWHERE: u32 = 0;

/// The links of every tile. Each link is the number of a tile in the table, which never shrinks.
#[derive(Clone, Debug)]
pub(super) struct LinkTable(Vec<Links>);

impl LinkTable {
    /// A table that holds only [`NOWHERE`].
    pub fn with_capacity(capacity: usize) -> LinkTable {
        let mut table = LinkTable(large_vec_with_capacity(capacity));
        table.push();
        table
    }

    /// Adds a tile with no neighbours.
    pub fn push(&mut self) {
        self.0.push([NOWHERE; 6]);
    }

    /// Links `tile` with its `neighbour` in `direction`, both ways.
    #[inline]
    pub fn connect(&mut self, tile: usize, direction: usize, neighbour: usize) {
        assert!(tile.max(neighbour) < self.0.len());
        self.0[tile][direction] = neighbour as u32;
        self.0[neighbour][5 - direction] = tile as u32;
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[Links] {
        &self.0
    }

    pub fn into_vec(self) -> Vec<Links> {
        self.0
    }

    /// Pairs the table with a list that has an item for every tile.
    #[inline(always)]
    pub fn with_items<'a, T>(&'a self, items: &'a [T]) -> Linked<'a, T> {
        let (links, items) = (&self.0[..], &items[..self.0.len()]);
        Linked { links, items }
    }
}

/// A whole [`LinkTable`], and a list of the same length.
pub(super) struct Linked<'a, T> {
    links: &'a [Links],
    items: &'a [T],
}

impl<'a, T> Linked<'a, T> {
    #[inline(always)]
    pub fn item(&self, tile: usize) -> &'a T {
        &self.items[tile]
    }

    /// The item of the tile's neighbour in `direction`.
    #[inline(always)]
    #[expect(
        unsafe_code,
        reason = "six bounds checks for each tile slow a pass by a tenth"
    )]
    pub fn neighbour(&self, tile: usize, direction: usize) -> &'a T {
        // SAFETY: `push` and `connect` store only links that are less than the length of the table,
        // and `with_items` has checked that there are that many items.
        unsafe {
            self.items
                .get_unchecked(self.links[tile][direction] as usize)
        }
    }
}
