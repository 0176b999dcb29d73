//! Any bytes are either refused, or read as a pattern that survives being written and read again.

#![no_main]

use sparse_life::format::{Format, ReadOptions, WriteOptions};
use sparse_life::{Board, ByteSize, Limits, Simulation};

const FORMATS: [Format; 11] = [
    Format::Rle,
    Format::Macrocell,
    Format::Plaintext,
    Format::Json,
    Format::Csv,
    Format::Pbm,
    Format::Life105,
    Format::Life106,
    Format::Apgcode,
    Format::MCell,
    Format::DbLife,
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Small limits keep each case quick, and make any runaway stand out.
    let limits = Limits::default()
        .with_live_cells(5000)
        .with_array_cells(5000)
        .with_decompressed(ByteSize::kib(256));
    let options = ReadOptions::new().with_limits(limits);

    // A reader must also stand what its format is never guessed for.
    let named = options.clone().with_format(FORMATS[bytes.len() % 11]);
    let _ = (named
        .with_clip(true)
        .with_walls(bytes.len().is_multiple_of(2)))
    .read::<Board>(bytes);

    let simulated = options
        .read::<Simulation>(bytes)
        .and_then(|loaded| loaded.pattern().to_board());
    let Ok(loaded) = options.read::<Board>(bytes) else {
        return assert!(simulated.is_err());
    };
    let rect = loaded.rect();
    let (board, metadata) = loaded.into_parts();
    assert_eq!(simulated.unwrap(), board);
    assert!(rect.is_none_or(|rect| board.iter().all(|cell| rect.contains(cell))));

    let writer = WriteOptions::new()
        .with_limits(limits)
        .with_metadata(metadata);
    for &format in &FORMATS[..2] {
        let text = writer.clone().with_format(format).to_text(&board).unwrap();
        let again: Board = text.parse().unwrap();
        assert_eq!((&again, again.generation()), (&board, board.generation()));
    }
    let Some(rect) = rect else { return };
    let writer = writer.with_format(FORMATS[2 + bytes.len() % 4]);
    if let Ok(text) = writer.with_rect(rect).to_text(&board) {
        let (left, top) = rect.min();
        let moved = board.iter().map(|(x, y)| (x - left, y - top));
        assert_eq!(text.parse::<Board>().unwrap(), moved.collect());
    }
});
