//! Times sparse-life on one input, and prints the result as a line of JSON.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use sparse_life::{Engine, Limits, Simulation, Threads};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "\
usage: ours INPUT GENERATIONS [--engine auto|sparse|tiles|hashlife|step] [--threads N]
            [--memory 64M] [--calls N] [--repeat K]

INPUT is a file, or the name of one that `compare.py setup` has put in target/inputs.
A .list file holds one pattern on each line. GENERATIONS may be written 2^30.
--engine step times Board::step. --threads is 1 by default, and 0 means all.
--calls N reaches GENERATIONS in N equal calls of advance.";

struct Job {
    input: PathBuf,
    generations: u64,
    /// `None` stands for `Board::step`.
    engine: Option<Engine>,
    threads: Threads,
    limits: Limits,
    calls: u64,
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
            calls: 1,
            repeat: 1,
        };
        for option in options.chunks(2) {
            match option {
                ["--engine", "step"] => job.engine = None,
                ["--engine", name] => job.engine = Some(name.parse()?),
                ["--threads", n] => job.threads = Threads::at_most(n.parse()?),
                ["--memory", size] => job.limits = job.limits.with_memory(size.parse()?),
                ["--calls", n] => job.calls = count(n)?,
                ["--repeat", n] => job.repeat = n.parse()?,
                _ => return Err(USAGE.into()),
            }
        }
        if job.generations.checked_rem(job.calls) != Some(0) {
            return Err("--calls must divide GENERATIONS".into());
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

    /// The time of the advance alone, with any change of engine, and the final population.
    fn simulate(&self, mut simulation: Simulation) -> Result<(Duration, u128)> {
        let Some(engine) = self.engine else {
            let mut board = simulation.to_board()?;
            let time = repeated(self.generations, || board.step())?;
            return Ok((time, board.population() as u128));
        };
        simulation.set_engine(engine);
        simulation.set_threads(self.threads);
        simulation.set_limits(self.limits);
        let stride = self.generations / self.calls;
        let time = repeated(self.calls, || simulation.advance(stride))?;
        Ok((time, simulation.population()))
    }
}

fn repeated(times: u64, mut call: impl FnMut() -> sparse_life::Result<()>) -> Result<Duration> {
    let start = Instant::now();
    (0..times).try_for_each(|_| call())?;
    Ok(start.elapsed())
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
