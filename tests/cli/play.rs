//! `sparse-life play`.

use crate::{outputs, sparse_life};

#[test]
fn it_needs_a_terminal() {
    let (out, err) = outputs(&mut sparse_life("play patterns/glider.rle"), 1);
    assert_eq!(out, "");
    assert!(err.contains("needs a terminal"), "{err}");
}

/// A new pseudo-terminal of 80×24 characters: the end that a test holds, and the program's end.
#[cfg(target_os = "linux")]
pub fn open_terminal() -> (std::fs::File, std::fs::File) {
    use rustix::pty::{self, OpenptFlags};
    use rustix::termios::{self, Winsize};

    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let keyboard = pty::openpt(flags).unwrap();
    pty::unlockpt(&keyboard).unwrap();
    let size = Winsize {
        ws_row: 24,
        ws_col: 80,
        ws_xpixel: 0,
        ws_ypixel: 0,
    };
    termios::tcsetwinsize(&keyboard, size).unwrap();
    let terminal = pty::ioctl_tiocgptpeer(&keyboard, flags).unwrap();
    (keyboard.into(), terminal.into())
}

#[cfg(target_os = "linux")]
mod in_a_terminal {
    use std::fs::{self, File};
    use std::io::{BufReader, Bytes, Read, Write};
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, kill_process};
    use rustix::termios::{self, LocalModes};

    use sparse_life::{Board, History, patterns};

    use crate::BINARY;

    /// `play`, running in a pseudo-terminal of its own.
    struct Player {
        child: Child,
        keyboard: File,
        screen: Bytes<BufReader<File>>,
    }

    impl Player {
        fn start(words: &str) -> Player {
            Player::start_with(words, |_| {})
        }

        fn start_with(words: &str, prepare: impl FnOnce(&mut Command)) -> Player {
            let (keyboard, terminal) = super::open_terminal();
            // The tests themselves may run in the background, with signals ignored.
            let mut command = Command::new("env");
            prepare(command.args(["--default-signal", BINARY]));
            let child = command
                .args(words.split_whitespace())
                .stdin(terminal.try_clone().unwrap())
                .stdout(terminal)
                .spawn()
                .unwrap();
            let screen = BufReader::new(keyboard.try_clone().unwrap()).bytes();
            Player {
                child,
                keyboard,
                screen,
            }
        }

        /// Reads until `text` appears. It fails if the program ends first, or writes on and on.
        #[track_caller]
        fn expect(&mut self, text: &str) {
            let mut seen = Vec::new();
            let mut bytes = self.screen.by_ref().map_while(Result::ok).take(20_000);
            let found = bytes.any(|byte| {
                seen.push(byte);
                seen.ends_with(text.as_bytes())
            });
            assert!(found, "no {text:?} in {:?}", String::from_utf8_lossy(&seen));
        }

        fn press(&mut self, keys: &str) {
            self.keyboard.write_all(keys.as_bytes()).unwrap();
        }

        fn is_raw(&self) -> bool {
            let modes = termios::tcgetattr(&self.keyboard).unwrap().local_modes;
            !modes.contains(LocalModes::ICANON | LocalModes::ECHO)
        }

        /// Checks that the program ends with `status`, on the main screen and with a cursor.
        #[track_caller]
        fn expect_end(mut self, status: i32) {
            self.expect("\x1b[?1049l\x1b[?25h");
            assert_eq!(self.child.wait().unwrap().code(), Some(status));
            assert!(!self.is_raw());
        }
    }

    impl Drop for Player {
        fn drop(&mut self) {
            let _ = self.child.kill();
        }
    }

    fn paused_glider() -> Player {
        let mut player = Player::start("play glider --paused");
        player.expect("█");
        player.expect("gen 0  pop 5");
        assert!(player.is_raw());
        player
    }

    #[test]
    fn quitting_restores_the_terminal() {
        for (key, status) in [("q", 0), ("\x03", 130)] {
            let mut player = paused_glider();
            player.press(key);
            player.expect_end(status);
        }
    }

    #[test]
    fn a_signal_restores_the_terminal() {
        for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::QUIT] {
            let player = paused_glider();
            kill_process(Pid::from_child(&player.child), signal).unwrap();
            player.expect_end(130);
        }
    }

    #[test]
    fn keys_work_during_a_step_that_would_never_end() {
        let mut player = Player::start("play glider --engine sparse --speed 2^60");
        player.expect("working:");
        player.press("q");
        player.expect_end(0);
    }

    /// What `keys` make of a paused glider, each of whose cells takes two columns and one line.
    fn glider_after(keys: &str) -> Board {
        saved_after("glider --paused", keys)
    }

    fn saved_after(words: &str, keys: &str) -> Board {
        text_saved_after(words, keys).parse().unwrap()
    }

    /// `words` may name `blinker.rle`, which has marks.
    fn text_saved_after(words: &str, keys: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        fs::write(
            folder.path().join("blinker.rle"),
            crate::history::MARKED_BLINKER,
        )
        .unwrap();
        let mut player = Player::start_with(&format!("play {words} -o out.rle"), |command| {
            command.current_dir(&folder);
        });
        player.expect("gen 0");
        player.press(&format!("{keys}sq"));
        player.expect_end(0);
        fs::read_to_string(folder.path().join("out.rle")).unwrap()
    }

    /// A glider, run for each number of generations and then with those cells toggled.
    fn glider_with(steps: &[(u64, &[(i64, i64)])]) -> Board {
        let mut board = patterns::get("glider").unwrap();
        for &(generations, cells) in steps {
            (0..generations).for_each(|_| board.step().unwrap());
            cells.iter().for_each(|&cell| _ = board.toggle(cell));
        }
        board
    }

    /// On the cell (1, 1), at the centre of the screen.
    const CLICK: &str = "\x1b[<0;41;12M\x1b[<0;41;12m";
    /// From there over (2, 1), which is alive, to (3, 1).
    const DRAG: &str = "\x1b[<0;41;12M\x1b[<32;43;12M\x1b[<32;45;12M\x1b[<0;45;12m";

    #[test]
    fn it_steps_back_restarts_edits_and_saves() {
        let centre = &[(1, 1)][..];
        for (keys, steps) in [
            ("nnnnnbb".to_owned(), &[(3, &[][..])][..]),
            ("nbbb".into(), &[]),
            ("nnnr".into(), &[]),
            (DRAG.into(), &[(0, &[(1, 1), (3, 1)])]),
            (format!("nn{CLICK}nnnb"), &[(2, centre), (2, &[])]),
            (format!("nn{CLICK}nbbn"), &[(2, &[])]),
            (format!("{CLICK}nn{CLICK}nr"), &[(0, centre)]),
        ] {
            let (played, expected) = (glider_after(&keys), glider_with(steps));
            assert_eq!(played, expected, "{keys:?}");
            assert_eq!(played.generation(), expected.generation(), "{keys:?}");
        }
    }

    #[test]
    fn without_a_file_it_starts_paused_on_an_empty_board() {
        let drawn = saved_after("", DRAG);
        assert_eq!(drawn, Board::from([(0, 0), (1, 0), (2, 0)]));
        assert_eq!(drawn.generation(), 0);
    }

    #[test]
    fn the_brush_crosses_a_seam_but_not_a_wall() {
        let cells = |grid| saved_after(&format!("--rule B3/S23:{grid}"), DRAG);
        // These grids end at x = 1.
        assert_eq!(
            Board::from_iter(&cells("T4,4")),
            Board::from([(0, 0), (1, 0), (-2, 0)])
        );
        assert_eq!(
            Board::from_iter(&cells("P4,4")),
            Board::from([(0, 0), (1, 0)])
        );
    }

    #[test]
    fn a_small_grid_is_shown_inside_its_edge() {
        for (grid, line) in [("P20,20", "─"), ("T20,20", "╌")] {
            let mut player = Player::start(&format!("play glider --rule B3/S23:{grid}"));
            player.expect(&format!("┌{}┐", line.repeat(40)));
            player.expect(&format!("└{}┘", line.repeat(40)));
        }
    }

    #[test]
    fn the_envelope_starts_where_its_key_was_pressed() {
        let union = |generations: std::ops::RangeInclusive<u64>| {
            let boards = generations.map(|generation| glider_with(&[(generation, &[])]));
            Some(boards.fold(Board::new(), |all, board| all | board))
        };
        for (keys, expected) in [
            ("nnennnn", union(2..=6)),
            ("nnennnnb", union(2..=5)),
            ("nnennrn", union(0..=1)),
            ("nnennrnnb", union(0..=1)),
            ("enneenn", union(2..=4)),
            ("enne", None),
            ("nnenbb", None),
        ] {
            let text = text_saved_after("glider --paused", keys);
            let envelope = text.parse::<History>().unwrap().envelope().to_board();
            let found = text.contains("LifeHistory").then(|| envelope.unwrap());
            assert_eq!(found, expected, "{keys}");
        }
    }

    #[test]
    fn marks_outlast_the_brush_and_a_switch_of_the_history() {
        let mut player = Player::start("play glider --history --paused");
        player.expect("pop 5  env 5");
        player.press("n");
        player.expect("48;5;18m");

        let rows = |keys: &str| {
            let text = text_saved_after("blinker.rle --history --paused", keys);
            text.lines().last().unwrap().to_owned()
        };
        assert_eq!(rows("enne"), "2.D$AEC!");
        assert_eq!(rows("nnnr"), "2.D$AEC!");
        // The centre of the screen shows (1, 1).
        assert_eq!(rows(CLICK), "2.D$ADC!");
        assert_eq!(rows(&CLICK.repeat(2)), "2.D$A2C!");
    }

    #[test]
    fn a_save_says_that_it_left_hidden_marks_out() {
        let folder = tempfile::tempdir().unwrap();
        let marked = "x = 3, y = 1, rule = LifeHistory\nACA!";
        std::fs::write(folder.path().join("a.rle"), marked).unwrap();
        let mut player = Player::start_with("play a.rle --history --paused", |command| {
            command.current_dir(&folder);
        });
        player.expect("pop 3");
        player.press("es");
        player.expect("hidden marks were left out");
    }

    #[test]
    fn escape_closes_the_help_before_it_quits() {
        let mut player = paused_glider();
        player.press("?");
        player.expect("arrows pan");
        player.press("\x1b");
        player.expect("space pause");
        player.press("\x1b");
        player.expect_end(0);
    }

    #[test]
    fn without_a_name_or_threads_each_save_makes_a_new_file() {
        let folder = tempfile::tempdir().unwrap();
        let mut player = Player::start_with("play glider --paused", |command| {
            command
                .current_dir(&folder)
                .env("RUST_MIN_STACK", (1_u64 << 60).to_string());
        });
        player.expect("gen 0");
        player.press("nssq");
        player.expect_end(0);
        assert_eq!(
            crate::file_names(folder.path()),
            ["generation-1-2.rle", "generation-1.rle"]
        );
    }

    #[test]
    fn comments_are_escaped_on_a_terminal() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("in.rle"), "#N a\x1b[2J\n#C b\x07c\n3o!").unwrap();
        let mut run = Player::start_with("run in.rle -o -", |command| {
            command.current_dir(&folder);
        });
        run.expect(r"#N a\u{1b}[2J");
        run.expect(r"#C b\u{7}c");
    }

    #[test]
    fn a_step_that_fails_is_reported_and_the_player_goes_on() {
        let mut player = Player::start("play block --engine hashlife --skip 2^64-1");
        player.expect("past the last one");
        player.press("q");
        player.expect_end(0);
    }
}
