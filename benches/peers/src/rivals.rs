//! Times a peer crate on one file, and prints the result as a line of JSON.

use std::error::Error;
use std::time::{Duration, Instant};

use gol_engines::{GoLEngine, HashLifeEngineSync, Pattern, StreamLifeEngineSync, Topology};
use life_backend::{Board, Game, Position};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: rivals FILE GENERATIONS life-backend | hashlife MIB | streamlife MIB";

fn life_backend(file: &str, generations: u64) -> Result<(Duration, String)> {
    let pattern = life_backend::format::open(file)?;
    let cells = pattern.live_cells().map(Position::<i32>::try_from);
    let board = cells.collect::<std::result::Result<Board<i32>, _>>()?;
    let mut game = Game::new(pattern.rule(), board);
    let start = Instant::now();
    (0..generations).for_each(|_| game.advance());
    Ok((start.elapsed(), game.board().iter().count().to_string()))
}

/// One of its one-thread engines. Allocating its table is left out of the time.
fn gol_engines<E: GoLEngine>(file: &str, generations: u64, mib: u32) -> Result<(Duration, String)> {
    if !generations.is_power_of_two() {
        return Err("gol_engines advances only by powers of two".into());
    }
    let mut engine = E::new(mib);
    engine.load_pattern(&Pattern::from_file(file)?, Topology::Unbounded)?;
    let start = Instant::now();
    engine.update(generations.ilog2())?;
    Ok((
        start.elapsed(),
        engine.current_state().population().to_string(),
    ))
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (time, population) = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [file, n, "life-backend"] => life_backend(file, n.parse()?)?,
        [file, n, "hashlife", mib] => {
            gol_engines::<HashLifeEngineSync>(file, n.parse()?, mib.parse()?)?
        }
        [file, n, "streamlife", mib] => {
            gol_engines::<StreamLifeEngineSync>(file, n.parse()?, mib.parse()?)?
        }
        _ => return Err(USAGE.into()),
    };
    println!(
        r#"{{"seconds": {}, "population": {population}}}"#,
        time.as_secs_f64()
    );
    Ok(())
}
