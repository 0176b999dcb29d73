//! Any bytes are either refused, or read as a pattern that survives being written and read again.

#![no_main]

use sparse_life::format::{Format, ReadOptions, WriteOptions};
use sparse_life::{Board, ByteSize, Limits, Simulation};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Small limits keep each case quick, and make any runaway stand out.
    let limits = Limits::default()
        .with_live_cells(5000)
        .with_decompressed(ByteSize::kib(256));
    let options = ReadOptions::new().with_limits(limits);
    let simulated = options
        .read::<Simulation>(bytes)
        .and_then(|loaded| loaded.pattern().to_board());
    let Ok(loaded) = options.read::<Board>(bytes) else {
        return assert!(simulated.is_err());
    };
    let (board, metadata) = loaded.into_parts();
    assert_eq!(simulated.unwrap(), board);
    for format in [Format::Rle, Format::Macrocell] {
        let writer = WriteOptions::new()
            .with_format(format)
            .with_metadata(metadata.clone());
        let again: Board = writer.to_text(&board).unwrap().parse().unwrap();
        assert_eq!((&again, again.generation()), (&board, board.generation()));
    }
});
