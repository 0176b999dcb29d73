//! Real memory against the cap, for every subcommand and every option that can take much of it.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::thread;

use sparse_life::analysis::Search;
use sparse_life::{Rect, Soup};
use tempfile::{TempDir, tempdir};

use crate::play::open_terminal;
use crate::process::Process;
use crate::{outputs, scattered_cells, sparse_life};

const FAULTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/faults");

/// The cap in MiB, the exit status, and the command. Each runs in the folder of [`inputs`], and with
/// the pool of a machine that has 128 cores.
#[rustfmt::skip]
const ROWS: &[(u64, i32, &str)] = &[
    (16, 0, "run gosper-glider-gun --generations 1e7 --output out.rle"),
    (16, 0, "run gosper-glider-gun -g 1e7 --engine tiles -o out.rle --threads 2"),
    (16, 0, "run soup.rle -g 10 -o out.mc --checkpoint 0 --resume"),
    (16, 0, "run soup.rle -g 32 --engine hashlife -o out.rle --threads 2"),
    (16, 1, "run soup.rle -g 1 --engine sparse"),
    (8, 0, "run soup.rle -g 4 --every 1 --json --bounded -o out --format json"),
    (8, 0, "run soup.rle -g 2 --rule B3/S23:T1000,1000 --clip"),
    (8, 0, "run soup.rle -g 60 --until-settled"),
    (64, 0, "run edge-column.mc -g 1"),
    (64, 0, "run full64.mc -g 1"),
    (64, 0, "run edge-glider.lif -g 2^40"),
    (128, 1, "run lone-cells.lif"),
    (4, 1, "run acorn --rule B2/S -g 1e6"),
    (8, 0, "run soup.rle -g 10 --history -o out.rle"),
    (64, 1, "run glider -g 2^40 --history"),
    (16, 1, "run acorn --rule B2/S -g 1e6 --history"),

    (8, 0, "analyze soup.rle --generations 60 --max-population 1e9"),
    (4, 0, "analyze 10000-blocks.rle.gz --objects --json"),
    (16, 1, "analyze 10000-blocks.rle.gz --rule-range 4"),
    (8, 0, "analyze blocks-0.rle.gz blocks-1.rle.gz"),
    (8, 0, "analyze acorn --rule B3/S23:T200,200 --clip"),
    (8, 0, "analyze 225-blocks.rle --bounded"),
    (32, 0, "analyze slow.rle blocks-*.rle.gz --threads 2"),
    (32, 0, "analyze blocks-2?.rle.gz --threads 2 --objects"),
    (16, 0, "analyze 3600-blocks-far-apart.rle.gz --find block --margin 200"),
    (16, 1, "analyze soup.rle --find block"),
    (16, 1, "analyze 3600-blocks-far-apart.rle.gz --find block --replace 225-blocks.rle --output out.rle"),
    (32, 0, "analyze 225-blocks.rle --find block --replace 225-blocks.rle -o out.rle"),

    (16, 1, "census --soups 1 --size 5000 --generations 10"),
    (16, 0, "census --size 5000 --show-soup 0"),
    (16, 0, "census -n 2 --size 300 --density 0.3 --symmetry D8 -g 10 --max-population 1e9"),
    (8, 1, "census -n 2 --rule B2/S --max-population 1e9 --threads 2"),
    (16, 0, "census -n 300 --seed-root k_abc --json --output out.census --checkpoint 0 --resume"),
    (4, 0, "census --merge a.census b.census"),

    (64, 0, "reverse block --generations 1 --margin 42 --json --output out --format rle"),
    (32, 0, "reverse pulsar -g 3 --margin 1 --rule B3/S23:T20,20 --clip --timeout 0.5"),
    (8, 1, "reverse block -g 1000"),
    (8, 1, "reverse soup.rle --bounded"),

    (8, 0, "render gosper-glider-gun --size 6000x6000 --grid --output out.png"),
    (8, 0, "render gosper-glider-gun --size 6000x6000 --zoom 1/16 -o out.svg"),
    (8, 0, "render soup.rle --zoom 1 -o out.svg --threads 2"),
    (8, 0, "render soup.rle -g 4 --history --size 1000x1000 -o out.png"),
    (8, 0, "render soup.rle --bulk -o out.png"),
    (8, 0, "render gosper-glider-gun -g 2^40 --bulk -o out.png"),
    (8, 0, "render soup.rle --skip 2 --generations 4 --step 2 --window 0,0,299,299 --bounded -o out.gif"),
    (8, 1, "render soup.rle --rule B3/S23:T3000,3000 --clip -g 1 --engine sparse -o out.png"),
    (8, 1, "render gosper-glider-gun --size 6000x6000 -o out.gif"),
    (8, 1, "render gosper-glider-gun --size 6000x6000 --plot -o out.png"),

    (8, 0, "play soup.rle --skip 2 --speed 64 --bounded --engine tiles --threads 2 --output out.rle"),
    (8, 0, "play soup.rle --rule B3/S23:T1000,1000 --clip -o out.mc"),
    (8, 0, "play soup.rle --history -o out.rle"),

    // These take no cap, so they have only the 16 MiB.
    (0, 0, "list --json"),
    (0, 0, "completions bash"),
    (0, 0, "man"),
];

/// The options that need no row, because the memory does not depend on them.
const LIGHT_OPTIONS: &[&str] = &[
    "--first-seed",
    "--fps",
    "--help",
    "--input-format",
    "--live-symbol",
    "--memory",
    "--part",
    "--paused",
    "--skip-lines",
    "--theme",
];

/// What is typed into `play`: steps, which it keeps snapshots of, a step back, and a save.
const KEYS: &[u8] = b"nnnnnnnnbs";

fn inputs() -> TempDir {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for entry in fs::read_dir(FAULTS).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    for copy in 0..24 {
        let name = format!("blocks-{copy}.rle.gz");
        fs::copy(path("10000-blocks.rle.gz"), path(&name)).unwrap();
    }
    for (name, last) in [("soup.rle", 1499), ("slow.rle", 799)] {
        let soup = Soup::new(Rect::new((0, 0), (last, last))).unwrap();
        soup.generate(1).save(path(name)).unwrap();
    }
    for (name, seeds) in [("a.census", 0..20), ("b.census", 20..40)] {
        let mut search = Search::default();
        search.run(seeds).unwrap();
        search.save(path(name)).unwrap();
    }
    fs::write(path("lone-cells.lif"), scattered_cells(400_000)).unwrap();
    folder
}

/// The exit status of `words` under `cap` MiB, and the peak memory in MiB.
fn status_and_peak(folder: &Path, cap: u64, words: &str) -> (Option<i32>, u64) {
    let setup = "export RAYON_NUM_THREADS=128; rm -f out* errors";
    let words = match cap {
        0 => words.to_owned(),
        _ => format!("{words} --memory {cap}M"),
    };
    if !words.starts_with("play") {
        return Process::start_after(setup, folder, &format!("{words} > results 2> errors"))
            .status_and_peak();
    }
    let (mut keyboard, terminal) = open_terminal();
    let streams = [terminal.try_clone().unwrap(), terminal].map(Stdio::from);
    let mut player = Process::start_with(setup, folder, &words, streams);
    let (mut screen, saved) = (keyboard.try_clone().unwrap(), folder.to_owned());
    // Keys that come before the first frame would wait for the end of a line.
    screen.read_exact(&mut [0; 100]).unwrap();
    thread::spawn(move || io::copy(&mut screen, &mut io::sink()));
    thread::spawn(move || {
        keyboard.write_all(KEYS).unwrap();
        crate::process::wait_until(|| {
            crate::file_names(&saved)
                .iter()
                .any(|name| name.starts_with("out."))
        });
        keyboard.write_all(b"q").unwrap();
    });
    player.status_and_peak()
}

#[test]
fn every_row_keeps_to_its_cap() {
    let (folder, mut faults) = (inputs(), Vec::new());
    for &(cap, status, words) in ROWS {
        // A brief command may end before it is measured, and is then run again.
        let mut attempts = (0..100).map(|_| status_and_peak(folder.path(), cap, words));
        let Some((found, peak)) = attempts.find(|&(_, peak)| peak > 0) else {
            panic!("{words}: no peak was measured");
        };
        let errors = fs::read_to_string(folder.path().join("errors")).unwrap_or_default();
        let names_cap = |cause| errors.contains(&format!("{cause} {cap} MiB"));
        let has_cause = status == 0 || names_cap("memory cap of") || names_cap("do not fit in");
        if found != Some(status) || !has_cause || peak > cap + cap / 4 + 16 {
            faults.push(format!("{words}: status {found:?}, {peak} MiB, {errors}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");

    // The measure itself works: a set of a million cells takes 34 MiB, and their tallies more.
    let words = "run soup.rle -g 2 --engine sparse";
    let (status, peak) = status_and_peak(folder.path(), 1024, words);
    assert!(status == Some(0) && peak > 64, "{status:?}, {peak} MiB");
}

#[test]
fn every_subcommand_and_every_heavy_option_has_a_row() {
    let (help, _) = outputs(&mut sparse_life("-h"), 0);
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let subcommands: Vec<&str> = names.filter(|&name| name != "help").collect();
    assert!(subcommands.contains(&"run"), "{help}");

    for subcommand in subcommands {
        let rows = ROWS.iter().map(|row| row.2.split(' '));
        let words: Vec<&str> = (rows.filter(|row| row.clone().next() == Some(subcommand)))
            .flatten()
            .collect();
        assert!(!words.is_empty(), "{subcommand} has no row");

        let (help, _) = outputs(&mut sparse_life(&format!("{subcommand} -h")), 0);
        for line in help
            .lines()
            .filter(|line| line.trim_start().starts_with('-'))
        {
            let option = line.split_whitespace().find(|word| word.starts_with("--"));
            assert!(
                option.is_none_or(|option| words.contains(&option) || LIGHT_OPTIONS.contains(&option)),
                "{subcommand} has no row for {line}"
            );
        }
    }
}
