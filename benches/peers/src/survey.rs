//! Times `Engine::Auto` against the best single engine, on every pattern file in some folders.

use std::error::Error;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sparse_life::{Engine, Simulation, Threads};

const USAGE: &str = "\
usage: survey tuning|held-out PATH...

The files under the paths are dealt into two halves by their names. Each file of the chosen half is run
to 3,000 and to 100,000 generations, on one thread. A run counts if Auto takes 5 ms or more, and is
left out if no engine finishes in two seconds.";

const GENERATIONS: [u64; 2] = [3_000, 100_000];
const ENGINES: [Engine; 2] = [Engine::Tiles, Engine::HashLife];
const SHORTEST: Duration = Duration::from_millis(5);
const LONGEST: Duration = Duration::from_secs(2);
/// A run that looks slow is repeated, and the least time of each engine counts.
const ROUNDS: usize = 3;

fn files_under(path: &Path, files: &mut Vec<PathBuf>) {
    match path.read_dir() {
        Ok(entries) => entries
            .flatten()
            .for_each(|entry| files_under(&entry.path(), files)),
        Err(_) => files.push(path.to_owned()),
    }
}

/// Files of one name hold one pattern, and so stay in one half.
fn stem(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.split('.').next().unwrap_or_default().to_lowercase()
}

/// 0 for the tuning half and 1 for the held-out half, by one bit of the stem's FNV-1a hash.
fn half_of(file: &Path) -> usize {
    let hash = stem(file).bytes().fold(0x811c_9dc5_u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    (hash >> 16 & 1) as usize
}

/// The time of the advance, or `Duration::MAX` if it fails or takes more than `patience`.
fn time(start: &Simulation, engine: Engine, generations: u64, patience: Duration) -> Duration {
    let mut simulation = start.clone();
    simulation.set_engine(engine);
    simulation.set_threads(Threads::ONE);
    let clock = Instant::now();
    let outcome = simulation.advance_with(generations, |_| match clock.elapsed() < patience {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    });
    outcome.map_or(Duration::MAX, |()| clock.elapsed())
}

fn is_close(auto: Duration, best: Duration) -> bool {
    auto.as_secs_f64() <= 1.3 * best.as_secs_f64() + 0.002
}

/// Auto's time, and the best engine with its time.
fn race(start: &Simulation, generations: u64) -> Option<(Duration, Engine, Duration)> {
    let (mut auto, mut best) = (Duration::MAX, (Engine::Auto, Duration::MAX));
    for _ in 0..ROUNDS {
        auto = auto.min(time(start, Engine::Auto, generations, LONGEST));
        if auto < SHORTEST {
            return None;
        }
        for engine in ENGINES {
            let taken = time(start, engine, generations, best.1.min(auto).min(LONGEST));
            best = std::cmp::min_by_key(best, (engine, taken), |&(_, taken)| taken);
        }
        if auto == Duration::MAX {
            (best.1 < Duration::MAX).then_some(())?;
            auto = time(start, Engine::Auto, generations, 20 * LONGEST);
        }
        if is_close(auto, best.1) {
            break;
        }
    }
    Some((auto, best.0, best.1))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let half = arguments
        .next()
        .and_then(|half| ["tuning", "held-out"].iter().position(|name| *name == half));
    let (half, mut files) = (half.ok_or(USAGE)?, Vec::new());
    arguments.for_each(|path| files_under(Path::new(&path), &mut files));
    files.retain(|file| half_of(file) == half);
    files.sort_by_key(|file| (stem(file), file.clone()));
    files.dedup_by_key(|file| stem(file));

    let (mut runs, mut close, mut worst) = (0, 0, 1.0_f64);
    for file in &files {
        let Some(start) = Simulation::load(file)
            .ok()
            .filter(|start| start.rule().grid().is_none())
        else {
            continue;
        };
        for generations in GENERATIONS {
            let Some((auto, engine, best)) = race(&start, generations) else {
                continue;
            };
            let ratio = auto.as_secs_f64() / best.as_secs_f64();
            (runs, worst) = (runs + 1, worst.max(ratio));
            if is_close(auto, best) {
                close += 1;
            } else {
                eprintln!(
                    "{ratio:.2}× {engine}'s {best:.1?}: {} to {generations}",
                    file.display()
                );
            }
        }
    }
    println!(r#"{{"runs": {runs}, "close": {close}, "worst": {worst}}}"#);
    Ok(())
}
