//! Populations that Golly and lifelib agree on.

use sparse_life::{Board, Engine, Simulation};

use crate::{ENGINES, FAST_ENGINES, common, glider_at, gun, on, stepped};

#[track_caller]
fn check(engines: &[Engine], board: &Board, generations: u64, population: u128) {
    for &engine in engines {
        let mut simulation = on(engine, board);
        simulation.advance(generations).unwrap();
        assert_eq!(simulation.population(), population, "{engine}");
        assert_eq!(simulation.generation(), generations);
    }
}

#[test]
fn methuselahs() {
    check(&ENGINES, &common::picture(".OO OO. .O."), 1103, 116);
    check(
        &ENGINES,
        &common::picture(".O..... ...O... OO..OOO"),
        5206,
        633,
    );
}

#[test]
fn the_gosper_gun() {
    check(&[Engine::Auto, Engine::HashLife], &gun(), 100_000, 16_713);
    check(
        &[Engine::Auto, Engine::HashLife],
        &gun(),
        1 << 40,
        183_251_938_004,
    );
}

#[test]
fn soups() {
    check(&FAST_ENGINES, &common::soup(256), 10_000, 2991);
    check(&[Engine::Auto], &common::soup(256), 1_000_000_000_000, 2991);
    check(&[Engine::Auto], &common::soup(1024), 10_000, 35_335);
}

#[test]
fn a_thousand_small_soups() {
    let populations = common::soups(16).take(1000).map(|cells| {
        let mut soup = Simulation::from(Board::from_iter(cells));
        soup.advance(2000).unwrap();
        soup.population()
    });
    assert_eq!(populations.sum::<u128>(), 97_684);
}

#[test]
fn a_glider_is_where_arithmetic_says() {
    let mut glider = glider_at((0, 0));
    glider.advance((1 << 63) + 1).unwrap();
    assert_eq!(glider, stepped(&glider_at((1 << 61, 1 << 61)), 1));

    let mut glider = glider_at((i64::MIN, i64::MIN));
    glider.advance(u64::MAX).unwrap();
    let reached = i64::MIN + (u64::MAX / 4) as i64;
    assert_eq!(glider, stepped(&glider_at((reached, reached)), 3));
}
