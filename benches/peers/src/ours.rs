//! Times sparse-life on one input, and prints the result as a line of JSON.

mod tasks;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use sparse_life::{Engine, Limits, Simulation, Threads};
use tasks::{
    Result, Task, advance, analyze, come_back, cut_and_paste, frames, history, snapshots, timed,
    turn_and_join,
};

const USAGE: &str = "\
usage: ours INPUT GENERATIONS [--engine NAME|step] [--threads N]
            [--memory 64M] [--job history|frames|cut|turn|snapshots|analyze|return] [--repeat K]

INPUT is a file, or the name of one that `compare.py setup` has put in target/inputs.
A .list file holds one pattern on each line. GENERATIONS may be written 2^30.
--engine step times Board::step. --threads is 1 by default, and 0 means all.

The job is one advance, or:
  history    one advance that gathers the envelope, whose population is then reported
  frames     a game's loop: one generation, the population, and a picture of 640×360 cells
  cut        cut out the top left quarter, and paste it a little way off
  turn       rotate a copy, shift it, and join it to the original
  snapshots  after the advance, which is not timed, 100 snapshots a generation apart
  analyze    find the period, which must be GENERATIONS
  return     one advance, after which the cells must be those of the start, moved";

struct Job {
    input: PathBuf,
    generations: u64,
    /// `None` stands for `Board::step`.
    engine: Option<Engine>,
    threads: Threads,
    limits: Limits,
    task: Task,
    repeat: u32,
}

impl Job {
    fn from_arguments(arguments: &[&str]) -> Result<Job> {
        let [input, generations, options @ ..] = arguments else {
            return Err(USAGE.into());
        };
        let mut job = Job {
            input: find(input),
            generations: count(generations)?,
            engine: Some(Engine::Auto),
            threads: Threads::ONE,
            limits: Limits::default(),
            task: advance,
            repeat: 1,
        };
        for option in options.chunks(2) {
            match option {
                ["--engine", "step"] => job.engine = None,
                ["--engine", name] => job.engine = Some(name.parse()?),
                ["--threads", n] => job.threads = Threads::at_most(n.parse()?),
                ["--memory", size] => job.limits = job.limits.with_memory(size.parse()?),
                ["--job", "history"] => job.task = history,
                ["--job", "frames"] => job.task = frames,
                ["--job", "cut"] => job.task = cut_and_paste,
                ["--job", "turn"] => job.task = turn_and_join,
                ["--job", "snapshots"] => job.task = snapshots,
                ["--job", "analyze"] => job.task = analyze,
                ["--job", "return"] => job.task = come_back,
                ["--repeat", n] => job.repeat = n.parse()?,
                _ => return Err(USAGE.into()),
            }
        }
        Ok(job)
    }

    fn run(&self) -> Result<()> {
        let (mut loading, mut running, mut population) = (Duration::ZERO, Duration::ZERO, 0);
        let mut measure = |load: &dyn Fn() -> sparse_life::Result<Simulation>| -> Result<()> {
            let start = Instant::now();
            let simulation = load()?;
            loading += start.elapsed();
            let (time, cells) = self.simulate(simulation)?;
            running += time;
            population += cells;
            Ok(())
        };
        if self
            .input
            .extension()
            .is_some_and(|ending| ending == "list")
        {
            for line in std::fs::read_to_string(&self.input)?.lines() {
                measure(&|| line.parse())?;
            }
        } else {
            measure(&|| Simulation::load(&self.input))?;
        }
        let (seconds, loading) = (running.as_secs_f64(), loading.as_secs_f64());
        println!(r#"{{"seconds": {seconds}, "population": {population}, "loading": {loading}}}"#);
        Ok(())
    }

    /// The time of the task alone, with any change of engine, and the final population.
    fn simulate(&self, mut simulation: Simulation) -> Result<(Duration, u128)> {
        let Some(engine) = self.engine else {
            let mut board = simulation.to_board()?;
            let time = timed(|| (0..self.generations).try_for_each(|_| board.step()))?;
            return Ok((time, board.population() as u128));
        };
        simulation.set_engine(engine);
        simulation.set_threads(self.threads);
        simulation.set_limits(self.limits);
        let time = (self.task)(&mut simulation, self.generations)?;
        Ok((time, simulation.population()))
    }
}

fn find(input: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/inputs");
    let prepared = ["rle", "mc", "list"].map(|ending| folder.join(format!("{input}.{ending}")));
    prepared
        .into_iter()
        .find(|path| path.exists())
        .unwrap_or_else(|| input.into())
}

fn count(text: &str) -> Result<u64> {
    let (base, power) = text.split_once('^').unwrap_or((text, "1"));
    Ok(base
        .parse::<u64>()?
        .checked_pow(power.parse()?)
        .ok_or("the count is past 2^64 - 1")?)
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let job = Job::from_arguments(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
    match job.and_then(|job| (0..job.repeat).try_for_each(|_| job.run())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
