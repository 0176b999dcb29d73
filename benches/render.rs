//! Drawing 1920×1080 views. Set `GOLLY_PATTERNS` if Golly's patterns are not in the usual folder.

mod common;

use std::env;
use std::path::PathBuf;

use criterion::{Criterion, criterion_group, criterion_main};
use sparse_life::render::{View, Zoom};
use sparse_life::{Engine, Rect, Simulation, Soup};

/// Times the fitted view, and then views of its centre at each of `zooms`.
fn bench_views(criterion: &mut Criterion, name: &str, simulation: &Simulation, zooms: &[Zoom]) {
    let mut group = criterion.benchmark_group(name);
    let mut view = View::new(1920, 1080);
    let mut shades = vec![0; view.pixel_count()];
    view.fit(simulation.bounds().unwrap());
    let fitted = (format!("fitted at {}", view.zoom()), view.zoom());
    let others = zooms.iter().map(|&zoom| (format!("zoom {zoom}"), zoom));
    for (label, zoom) in std::iter::once(fitted).chain(others) {
        view.set_zoom(zoom);
        group.bench_function(label, |b| {
            b.iter(|| simulation.draw(view, &mut shades).unwrap())
        });
    }
}

fn metapixel_galaxy(criterion: &mut Criterion) {
    let folder = env::var_os("GOLLY_PATTERNS").unwrap_or("/usr/share/golly/Patterns".into());
    let path = PathBuf::from(folder).join("HashLife/metapixel-galaxy.mc.gz");
    if !path.exists() {
        return eprintln!("skipping {}, which is missing", path.display());
    }
    let mut galaxy = Simulation::load(path).unwrap();
    galaxy.set_engine(Engine::HashLife);
    galaxy.advance(4096).unwrap();
    let zooms = [
        Zoom::reduced(16),
        Zoom::reduced(4),
        Ok(Zoom::ONE),
        Zoom::magnified(4),
    ]
    .map(Result::unwrap);
    for engine in [Engine::HashLife, Engine::Tiles] {
        galaxy.set_engine(engine);
        galaxy.advance(2).unwrap();
        let name = format!("draw metapixel-galaxy on {engine}");
        bench_views(criterion, &name, &galaxy, &zooms);
    }
}

/// Nothing repeats in a young soup, which is the worst case for every form.
fn soup(criterion: &mut Criterion) {
    let board = Soup::new(Rect::new((0, 0), (2047, 2047)))
        .unwrap()
        .generate(1);
    let mut soup = Simulation::from(board);
    soup.set_engine(Engine::Tiles);
    soup.advance(100).unwrap();
    for engine in [Engine::Tiles, Engine::HashLife, Engine::Sparse] {
        soup.set_engine(engine);
        soup.advance(2).unwrap();
        let zooms = [Zoom::reduced(16).unwrap(), Zoom::ONE];
        bench_views(criterion, &format!("draw soup on {engine}"), &soup, &zooms);
    }
}

criterion_group! {
    name = benches;
    config = common::brief();
    targets = metapixel_galaxy, soup
}
criterion_main!(benches);
