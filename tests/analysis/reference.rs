//! Periods and lifespans found the slow way, with nothing but `Board::step` and whole histories.

use sparse_life::Board;

pub fn history(board: &Board, generations: usize) -> Vec<Board> {
    let next = |board: &Board| {
        let mut next = board.clone();
        next.step().unwrap();
        Some(next)
    };
    std::iter::successors(Some(board.clone()), next)
        .take(generations + 1)
        .collect()
}

/// The least period up to `limit`, and the displacement, which must be 0 on a bounded axis.
pub fn period(board: &Board, limit: usize) -> Option<(u64, (i64, i64))> {
    let corner = board.bounds()?.min();
    let is_free = |side: u128| side > u128::from(u32::MAX);
    let grid = board.rule().grid();
    let (free_x, free_y) = grid.map_or((true, true), |g| (is_free(g.width()), is_free(g.height())));
    let mut later = board.clone();
    (1..=limit as u64).find_map(|generation| {
        later.step().unwrap();
        let (x, y) = later.bounds()?.min();
        let shift = (
            (x - corner.0) * i64::from(free_x),
            (y - corner.1) * i64::from(free_y),
        );
        (board.translated(shift).unwrap() == later).then_some((generation, shift))
    })
}

/// The lifespan of a pattern whose parts are well apart and repeat by generation `end`.
pub fn lifespan(board: &Board, end: usize) -> u64 {
    let real = history(board, end);
    let mut parts = Vec::new();
    for part in real[end].components_within(6) {
        let (period, shift) = period(&part, 60).expect("a periodic part");
        parts.push((history(&part, period as usize), period as i64, shift));
    }
    let run_back = |generation: usize| {
        let offset = generation as i64 - end as i64;
        parts
            .iter()
            .fold(Board::new(), |sum, (phases, period, (dx, dy))| {
                let (laps, phase) = (offset.div_euclid(*period), offset.rem_euclid(*period));
                sum | phases[phase as usize]
                    .translated((dx * laps, dy * laps))
                    .unwrap()
            })
    };
    let last_wrong = (0..=end).rfind(|&generation| run_back(generation) != real[generation]);
    last_wrong.map_or(0, |generation| generation as u64 + 1)
}
