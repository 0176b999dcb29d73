//! Predecessors and orphans, against the direct encoding of Life on the same solver.
//!
//! A solver's time varies a hundredfold between like problems, so this prints each family's total,
//! median, worst case and failures, and does not use criterion. Words on the command line choose the
//! families. `ORPHANS` names a folder with LifeWiki's Gardens of Eden, which are otherwise skipped.

mod common;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use batsat::{BasicCallbacks, BasicSolver, Lit, SolverInterface, SolverOpts, lbool};
use sparse_life::reverse::{Outcome, Reverser};
use sparse_life::{Board, Cell, Rect, Rule};

const TIMEOUT: Duration = Duration::from_secs(30);

struct Problem {
    target: Board,
    generations: i64,
    /// `None` asks for a proof that the target is an orphan.
    margin: Option<i64>,
}

/// Whether the library gives the expected answer in time.
fn ours(problem: &Problem) -> bool {
    let mut reverser = Reverser::new(&problem.target)
        .with_generations(problem.generations as u64)
        .with_timeout(TIMEOUT);
    match problem.margin {
        None => reverser.is_orphan().unwrap() == Some(true),
        Some(margin) => matches!(
            reverser.with_margin(margin as u64).find().unwrap(),
            Outcome::Found(_)
        ),
    }
}

/// The 190 clauses of Life that need no helper variables.
fn add_direct_clauses(solver: &mut BasicSolver, around: &[Lit], cell: Lit, next: Lit) {
    for chosen in 0..=u8::MAX {
        let is_chosen = |n: &usize| chosen >> n & 1 != 0;
        let some = || (0..8).filter(is_chosen).map(|n| around[n]);
        let not_exactly = || (0..8).map(|n| around[n] ^ is_chosen(&n));
        let mut clause: Vec<Lit> = match chosen.count_ones() {
            2 => not_exactly().chain([!cell, next]).collect(),
            3 => not_exactly().chain([next]).collect(),
            4 => some().map(|alive| !alive).chain([!next]).collect(),
            6 => some().chain([cell, !next]).collect(),
            7 => some().chain([!next]).collect(),
            _ => continue,
        };
        solver.add_clause_reuse(&mut clause);
    }
}

/// Whether the direct encoding gives the expected answer in time.
fn direct(problem: &Problem, options: SolverOpts) -> bool {
    let (mut callbacks, start) = (BasicCallbacks::new(), Instant::now());
    callbacks.set_stop(move || start.elapsed() > TIMEOUT);
    let mut solver = BasicSolver::new(options, callbacks);
    let truth = Lit::new(solver.new_var_default(), true);
    solver.add_clause_reuse(&mut vec![truth]);

    let bounds = problem.target.bounds().unwrap();
    let ((left, top), (right, bottom)) = (bounds.min(), bounds.max());
    let mut earlier: HashMap<Cell, Lit> = HashMap::default();
    for generation in 0..=problem.generations {
        let left_to_run = problem.generations - generation;
        let reach = (problem.margin).map_or(left_to_run, |margin| margin + generation);
        let mut later = HashMap::default();
        let area = Rect::new((left - reach, top - reach), (right + reach, bottom + reach));
        for (x, y) in area.cells() {
            let next = match left_to_run {
                0 => truth ^ !problem.target.contains((x, y)),
                _ => Lit::new(solver.new_var_default(), true),
            };
            later.insert((x, y), next);
            if generation > 0 {
                let square = Rect::new((x - 1, y - 1), (x + 1, y + 1)).cells();
                let variable = |cell| *earlier.get(&cell).unwrap_or(&!truth);
                let mut around: Vec<Lit> = square.map(variable).collect();
                let cell = around.remove(4);
                add_direct_clauses(&mut solver, &around, cell, next);
            }
        }
        earlier = later;
    }
    solver.solve_limited(&[]) == lbool::new(problem.margin.is_some())
}

/// The library's settings of the solver. With them, only the encoding differs.
fn tuned_options() -> SolverOpts {
    SolverOpts {
        luby_restart: false,
        restart_inc: 1.5,
        var_decay: 0.995,
        learntsize_factor: 2.0,
        ..SolverOpts::default()
    }
}

/// The patterns in the files of the folder `ORPHANS` whose names have this `prefix`.
fn published_orphans(prefix: &str) -> Vec<Problem> {
    let mut problems: Vec<Problem> = Vec::new();
    let folder = std::env::var_os("ORPHANS").map(|path| std::fs::read_dir(path).unwrap());
    for file in folder.into_iter().flatten().map(Result::unwrap) {
        if (file.file_name().to_string_lossy()).starts_with(prefix) {
            // One of the files names HighLife by mistake.
            let mut patterns = Board::load(file.path()).unwrap();
            patterns.set_rule(Rule::default()).unwrap();
            problems.extend(
                patterns
                    .components_within(3)
                    .into_iter()
                    .map(|target| Problem {
                        target,
                        generations: 1,
                        margin: None,
                    }),
            );
        }
    }
    problems
}

/// The descendants of ten soups. The solver's settings were tuned on the first twenty, which are left out.
fn descendants(side: i64, generations: i64) -> Vec<Problem> {
    let problem = |soup: Vec<Cell>| Problem {
        target: Board::from_iter(soup).advanced(generations as u64).unwrap(),
        generations,
        margin: Some(generations + 3),
    };
    common::soups(side).skip(20).take(10).map(problem).collect()
}

type Contestant = (&'static str, fn(&Problem) -> bool);

const CONTESTANTS: [Contestant; 3] = [
    ("ours", ours),
    ("direct", |problem| direct(problem, SolverOpts::default())),
    ("direct, tuned", |problem| direct(problem, tuned_options())),
];

fn compare(family: &str, problems: &[Problem], contestants: &[Contestant]) {
    let mut results = vec![(Vec::new(), 0); contestants.len()];
    for problem in problems {
        for ((_, solve), (times, failures)) in contestants.iter().zip(&mut results) {
            let start = Instant::now();
            *failures += usize::from(!solve(problem));
            let mut least = start.elapsed();
            // Every run does the same work, so the least time has the least noise.
            while start.elapsed() < Duration::from_secs(1) {
                let again = Instant::now();
                solve(problem);
                least = least.min(again.elapsed());
            }
            times.push(least);
        }
    }
    for ((name, _), (mut times, failures)) in contestants.iter().zip(results) {
        times.sort();
        let (count, total) = (times.len(), times.iter().sum::<Duration>());
        let (median, worst) = (times[count / 2], times[count - 1]);
        println!(
            "| {family} | {name} | {total:.2?} | {median:.2?} | {worst:.2?} | {failures} of {count} |"
        );
    }
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let words: Vec<&String> = words.iter().filter(|word| !word.starts_with('-')).collect();
    println!(
        "| Family | Encoding | Total | Median | Worst | Failures |\n|---|---|--:|--:|--:|--:|"
    );
    for (family, problems, contestants) in [
        (
            "single orphans",
            published_orphans("gardenofeden"),
            &CONTESTANTS[..],
        ),
        (
            "collected orphans",
            published_orphans("gardensofeden"),
            &CONTESTANTS,
        ),
        ("30×30, one back", descendants(30, 1), &CONTESTANTS),
        ("8×8, three back", descendants(8, 3), &CONTESTANTS),
        ("50×50, one back", descendants(50, 1), &CONTESTANTS[..1]),
        ("8×8, five back", descendants(8, 5), &CONTESTANTS[..1]),
    ] {
        let is_chosen = words.is_empty() || words.iter().any(|word| family.contains(*word));
        if is_chosen && !problems.is_empty() {
            compare(family, &problems, contestants);
        }
    }
}
