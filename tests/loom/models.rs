//! The library's own interner and nodes, compiled with loom's atomics. Loom runs each model under
//! the interleavings and the stale reads that a weakly ordered processor may produce.
//!
//! There is no model of a claim that is given up while a helper stores the result. That rests on a
//! compare-and-swap being ordered against a racing plain store, which the language guarantees and
//! loom does not model.
#![cfg(test)]
#![allow(
    dead_code,
    reason = "the models use only a part of the library's files"
)]

mod atomic;
#[path = "../../src/cells/quadtree/interner.rs"]
mod interner;
#[path = "../../src/cells/quadtree/node.rs"]
mod node;

#[path = "../../src/base"]
mod base {
    pub mod bits;

    pub mod memory {
        /// A prefetch is only a hint, so the models leave it out.
        pub fn prefetch<T>(_: *const T) {}
    }
}

use std::sync::Arc;

use atomic::{AtomicU32, AtomicUsize};
use interner::{Full, Interner, Shared, enter_distinct};
use node::{Branch, Interned, Leaf, NodeId, Quarters, Sharing, StoredLeaf};

const SLOTS: usize = 8;

/// The parts of a store that threads share.
struct Store<T> {
    items: Vec<T>,
    slots: Vec<AtomicU32>,
    taken: AtomicUsize,
}

impl<T: Interned> Store<T> {
    /// A store with this many `vacant` items after the empty one.
    fn new(vacant: usize) -> Store<T> {
        Store {
            items: (0..=vacant).map(|_| T::default()).collect(),
            slots: (0..SLOTS).map(|_| AtomicU32::default()).collect(),
            taken: AtomicUsize::new(1),
        }
    }

    fn intern(&self, key: T::Key, sharing: Sharing) -> Result<NodeId, Full> {
        let mut interner = Shared {
            items: &self.items,
            slots: &self.slots,
            taken: &self.taken,
            vacant: &mut (0..0),
            sharing,
        };
        let mut ids = [NodeId::EMPTY];
        interner.intern_all(&[key], &mut ids).map(|()| ids[0])
    }

    /// Interns `key`, and checks that this thread sees the whole key under the id.
    fn intern_and_read(&self, key: T::Key, sharing: Sharing) -> Result<NodeId, Full> {
        let id = self.intern(key, sharing)?;
        assert!(self.items[id.index()].key() == key);
        Ok(id)
    }

    fn count_filled(&self) -> usize {
        self.items
            .iter()
            .filter(|item| !item.has(&T::EMPTY))
            .count()
    }
}

const FIRST: Sharing = Sharing {
    thread: 0,
    count: 2,
};
const SECOND: Sharing = Sharing {
    thread: 1,
    count: 2,
};

/// Runs `work` on two threads, and gives both results.
fn race<T: Interned + 'static, R: 'static>(
    store: &Arc<Store<T>>,
    work: impl Fn(&Store<T>, Sharing) -> R + Copy + 'static,
) -> [R; 2] {
    let theirs = Arc::clone(store);
    let second = loom::thread::spawn(move || work(&theirs, SECOND));
    [work(store, FIRST), second.join().unwrap()]
}

/// Two keys whose probes start at the same slot.
fn colliding_keys() -> [Quarters; 2] {
    let key = |n| [n, 2, 3, 4].map(NodeId);
    let home = |n| Branch::hash(&key(n)) as usize % SLOTS;
    [key(1), key((2..).find(|&n| home(n) == home(1)).unwrap())]
}

fn check_equal_keys<T: Interned + 'static>(key: T::Key)
where
    T::Key: Send + Sync,
{
    loom::model(move || {
        let store = Arc::new(Store::<T>::new(2));
        let ids = race(&store, move |store, sharing| {
            store.intern_and_read(key, sharing).unwrap()
        });
        assert_eq!((ids[0], store.count_filled()), (ids[1], 1));
    });
}

#[test]
fn equal_keys_get_one_id() {
    check_equal_keys::<Branch>([1, 2, 3, 4].map(NodeId));
    check_equal_keys::<StoredLeaf>(Leaf([1, 2, 3, 4, 5, 6, 7, 8]));
}

#[test]
fn keys_that_race_for_one_slot_are_both_found_again() {
    let keys = colliding_keys();
    loom::model(move || {
        let store = Arc::new(Store::<Branch>::new(2));
        let ids = race(&store, move |store, sharing| {
            store
                .intern_and_read(keys[sharing.thread], sharing)
                .unwrap()
        });
        assert_ne!(ids[0], ids[1]);
        assert_eq!(keys.map(|key| store.intern(key, FIRST).unwrap()), ids);
    });
}

#[test]
fn the_last_vacant_item_goes_to_one_thread() {
    let keys = colliding_keys();
    loom::model(move || {
        let store = Arc::new(Store::<Branch>::new(1));
        let added = race(&store, move |store, sharing| {
            store.intern_and_read(keys[sharing.thread], sharing).is_ok()
        });
        assert_ne!(added[0], added[1]);
    });
}

#[test]
fn threads_that_rebuild_the_table_lose_no_item() {
    let keys = colliding_keys();
    loom::model(move || {
        let mut store = Store::<Branch>::new(0);
        store.items.extend(keys.iter().map(Branch::new));
        store.taken = AtomicUsize::new(3);
        let store = Arc::new(store);
        race(&store, |store, sharing| {
            let index = 1 + sharing.thread;
            enter_distinct(&store.items, index..index + 1, &store.slots, sharing);
        });
        assert_eq!(
            keys.map(|key| store.intern(key, FIRST).unwrap()),
            [NodeId(1), NodeId(2)]
        );
    });
}

#[test]
fn one_thread_claims_a_result_and_the_other_sees_all_of_its_node() {
    let [key, result_key] = colliding_keys();
    loom::model(move || {
        let store = Arc::new(Store::<Branch>::new(2));
        let id = store.intern(key, FIRST).unwrap();
        let claims = race(&store, move |store, sharing| {
            let branch = &store.items[id.index()];
            let is_claimed = branch.claim(sharing);
            if is_claimed {
                branch.set_result(store.intern(result_key, sharing).unwrap());
            }
            let result = branch.result();
            assert!(!result.is_known() || store.items[result.index()].key() == result_key);
            is_claimed
        });
        assert_ne!(claims[0], claims[1]);
    });
}
