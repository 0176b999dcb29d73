//! Every public type can be printed, and sent to or shared with another thread.

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

use sparse_life::analysis::*;
use sparse_life::format::*;
use sparse_life::render::*;
use sparse_life::*;

macro_rules! all_are {
    ($check:ident: $($type:ty),* $(,)?) => { $($check::<$type>();)* };
}

/// This fails by not compiling.
#[test]
fn public_types_are_debug_send_and_sync() {
    fn shareable<T: Debug + Send + Sync>() {}
    fn unwind_safe<T: UnwindSafe + RefUnwindSafe>() {}
    all_are!(shareable:
        Board, ByteSize, Canceller, Changes, Engine, Error, ErrorKind, IntoIter, Iter, Limits,
        LiveCells, Occurrence, Progress, Rect, Rule, Simulation, Snapshot, Soup, Symmetry, Threads,
        Transform, Transition, Analysis, Analyzer, Apgcode, Census, Kind, Object, Search,
        SearchSettings, Velocity, AtomicFile, Format, Loaded<Simulation>, Metadata, ReadOptions,
        Warning, WarningKind, WriteOptions, View, Zoom, RuleRange, Source, Statistics,
        History, HistoryState, Bitboard, BitboardRule, Direction, Glider,
    );
    #[cfg(feature = "catagolue")]
    shareable::<CatagolueSoup>();
    all_are!(unwind_safe: Board, Simulation, Search, Analysis);
}

#[test]
fn a_simulation_and_its_cells_are_read_from_other_threads() {
    let gun = Simulation::from(crate::gun()).advanced(30 << 10).unwrap();
    let cells = gun.iter();
    std::thread::scope(|scope| {
        let listed = scope.spawn(move || cells.count() as u128);
        let counted = scope.spawn(|| gun.population());
        let populations = [listed, counted].map(|thread| thread.join().unwrap());
        assert_eq!(populations, [36 + (5 << 10); 2]);
    });
}
