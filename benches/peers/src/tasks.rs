//! What `ours` can time. Its usage describes each task.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use sparse_life::render::View;
use sparse_life::{History, Rect, Simulation, Transform};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;
pub type Task = fn(&mut Simulation, u64) -> Result<Duration>;

pub fn timed(work: impl FnOnce() -> sparse_life::Result<()>) -> Result<Duration> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed())
}

fn bounds(life: &Simulation) -> Result<Rect> {
    Ok(life.bounds().ok_or("the pattern is empty")?)
}

pub fn advance(life: &mut Simulation, generations: u64) -> Result<Duration> {
    timed(|| life.advance(generations))
}

/// Leaves the envelope in `life`, since that is what Golly counts as the population.
pub fn history(life: &mut Simulation, generations: u64) -> Result<Duration> {
    let start = Instant::now();
    let mut history = History::from(std::mem::take(life));
    history.advance(generations)?;
    let time = start.elapsed();
    *life = history.envelope().clone();
    Ok(time)
}

pub fn frames(life: &mut Simulation, generations: u64) -> Result<Duration> {
    let (left, top) = bounds(life)?.min();
    let mut view = View::new(640, 360);
    view.fit(Rect::new((left, top), (left + 639, top + 359)));
    let mut shades = vec![0; view.pixel_count()];
    timed(|| {
        (0..generations).try_for_each(|_| {
            life.step()?;
            black_box(life.population());
            life.draw(view, black_box(&mut shades))
        })
    })
}

pub fn cut_and_paste(life: &mut Simulation, _: u64) -> Result<Duration> {
    let whole = bounds(life)?;
    let (left, top) = whole.min();
    let quarter = Rect::new(
        (left, top),
        (
            left + whole.width() as i64 / 2 - 1,
            top + whole.height() as i64 / 2 - 1,
        ),
    );
    timed(|| {
        let part = life.cropped(quarter);
        *life -= &part;
        *life |= part.translated((7, 3))?;
        Ok(())
    })
}

pub fn turn_and_join(life: &mut Simulation, _: u64) -> Result<Duration> {
    // The copy's corner lands near the original's, wherever a reader has put that.
    let ((left, top), (_, bottom)) = (bounds(life)?.min(), bounds(life)?.max());
    let offset = (left + 12_345 + bottom, top + 678 - left);
    timed(|| {
        *life |= life.transformed(Transform::Rotate90)?.translated(offset)?;
        Ok(())
    })
}

/// The tree that the run has filled is dropped, so that the peak shows the snapshots.
pub fn snapshots(life: &mut Simulation, generations: u64) -> Result<Duration> {
    *life = life.advanced(generations)?.cropped(Rect::PLANE);
    let mut history = Vec::new();
    let time = timed(|| {
        (0..100).try_for_each(|_| {
            history.push(life.snapshot());
            life.step()
        })
    })?;
    let bytes: u64 = history
        .iter()
        .map(|snapshot| snapshot.shared_memory().as_u64())
        .sum();
    eprintln!(
        "the snapshots hold {:.1} MiB",
        bytes as f64 / f64::from(1 << 20)
    );
    life.restore(&history[0]);
    Ok(time)
}

pub fn analyze(life: &mut Simulation, period: u64) -> Result<Duration> {
    let (analyzer, mut found) = (
        sparse_life::analysis::Analyzer::new().with_threads(life.threads()),
        None,
    );
    let time = timed(|| {
        analyzer
            .analyze_simulation(life)
            .map(|analysis| found = analysis.period())
    })?;
    (found == Some(period))
        .then_some(time)
        .ok_or_else(|| format!("the period is {found:?}").into())
}

pub fn come_back(life: &mut Simulation, period: u64) -> Result<Duration> {
    let start = life.normalized()?;
    let time = advance(life, period)?;
    (life.normalized()? == start)
        .then_some(time)
        .ok_or_else(|| "the cells have not come back".into())
}
