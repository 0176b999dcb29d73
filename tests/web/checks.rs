//! What could go wrong with no threads, no clock and 32-bit addresses. A check fails by panicking.

use sparse_life::analysis::{Kind, Search};
use sparse_life::format::{Format, ReadOptions, WriteOptions};
use sparse_life::render::View;
use sparse_life::reverse::{Outcome, Reverser};
use sparse_life::{Board, ByteSize, Engine, ErrorKind, Limits, Simulation, Transform, patterns};

#[path = "../common/soup.rs"]
mod soup;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn report(text: *const u8, length: usize);
}

#[unsafe(no_mangle)]
pub extern "C" fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        report(text.as_ptr(), text.len());
    }));
}

fn gun_after(generations: u64) -> Simulation {
    let gun = Simulation::from(patterns::get("gosper-glider-gun").unwrap());
    gun.advanced(generations).unwrap()
}

#[unsafe(no_mangle)]
pub extern "C" fn check_engines_equal_the_step() {
    for rule in ["B3/S23", "B36/S23", "B3/S2-i34q", "B2-ac3ai/S1c2-n3-aky4a"] {
        let mut start = soup::soup(64).translated((1 << 40, -(1 << 50))).unwrap();
        start.set_rule(rule.parse().unwrap()).unwrap();
        let mut expected = start.clone();
        (0..101).for_each(|_| expected.step().unwrap());
        for engine in [
            Engine::Auto,
            Engine::Tiles,
            Engine::HashLife,
            Engine::StreamLife,
        ] {
            let mut simulation = Simulation::from(start.clone());
            simulation.set_engine(engine);
            simulation.advance(101).unwrap();
            assert_eq!(simulation.to_board().unwrap(), expected, "{engine}");
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn check_a_soup_large_enough_for_threads() {
    let soup = Simulation::from(soup::soup(1024));
    assert_eq!(soup.advanced(10_000).unwrap().population(), 35_335);
}

#[unsafe(no_mangle)]
pub extern "C" fn check_a_huge_pattern_is_turned_drawn_and_saved() {
    let gun = gun_after(1 << 40).transformed(Transform::Rotate90).unwrap();
    assert_eq!(gun.population(), 183_251_938_004);

    let (mut view, mut shades) = (View::new(64, 64), [0; 64 * 64]);
    view.fit(gun.bounds().unwrap());
    gun.draw(view, &mut shades).unwrap();
    assert!(shades.iter().filter(|&&shade| shade > 0).count() >= 32);

    let (options, mut file) = (
        WriteOptions::new().with_format(Format::Macrocell),
        Vec::new(),
    );
    options.with_gzip(true).write(&gun, &mut file).unwrap();
    assert_eq!(
        ReadOptions::new()
            .read::<Simulation>(&file[..])
            .unwrap()
            .pattern(),
        &gun
    );
}

#[unsafe(no_mangle)]
pub extern "C" fn check_the_cap_binds() {
    assert_eq!(Limits::default().memory(), ByteSize::gib(1));
    for (cap, engine) in [
        (1, Engine::Tiles),
        (64, Engine::Tiles),
        (64, Engine::Sparse),
    ] {
        let mut gun = gun_after(1 << 40);
        gun.set_limits(Limits::default().with_memory(ByteSize::gib(cap)));
        gun.set_engine(engine);
        assert_eq!(gun.step().unwrap_err().kind(), ErrorKind::OutOfMemory);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn check_analysis_and_search() {
    let analyze = |name| Board::analyze(&patterns::get(name).unwrap(), 10_000).unwrap();
    assert_eq!(analyze("r-pentomino").lifespan(), Some(1103));
    assert_eq!(analyze("gosper-glider-gun").kind(), Kind::Gun);

    let mut search = Search::default();
    search.run(0..100).unwrap();
    assert!(search.census().count("xs4_33") > 100);
}

#[unsafe(no_mangle)]
pub extern "C" fn check_a_predecessor_is_found_without_a_clock() {
    let child = soup::soup(8).advanced(1).unwrap();
    let mut reverser = Reverser::new(&child).with_max_conflicts(1_000_000);
    let Ok(Outcome::Found(parent)) = reverser.find() else {
        panic!("no parent was found");
    };
    assert_eq!(parent.advanced(1).unwrap(), child);

    let mut timed = reverser.with_timeout(std::time::Duration::from_secs(1));
    assert_eq!(timed.find().unwrap_err().kind(), ErrorKind::Unsupported);
}
