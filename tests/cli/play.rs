//! `sparse-life play`.

use crate::{outputs, sparse_life};

#[test]
fn it_needs_a_terminal() {
    let (out, err) = outputs(&mut sparse_life("play patterns/glider.rle"), 1);
    assert_eq!(out, "");
    assert!(err.contains("needs a terminal"), "{err}");
}

#[cfg(target_os = "linux")]
mod in_a_terminal {
    use std::fs::File;
    use std::io::{BufReader, Bytes, Read, Write};
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, kill_process};
    use rustix::pty::{self, OpenptFlags};
    use rustix::termios::{self, LocalModes, Winsize};

    use crate::BINARY;

    /// `play`, running in a pseudo-terminal of its own.
    struct Player {
        child: Child,
        keyboard: File,
        screen: Bytes<BufReader<File>>,
    }

    impl Player {
        fn start(words: &str) -> Player {
            let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
            let keyboard = File::from(pty::openpt(flags).unwrap());
            pty::unlockpt(&keyboard).unwrap();
            let size = Winsize {
                ws_row: 24,
                ws_col: 80,
                ws_xpixel: 0,
                ws_ypixel: 0,
            };
            termios::tcsetwinsize(&keyboard, size).unwrap();
            let terminal = || pty::ioctl_tiocgptpeer(&keyboard, flags).unwrap();
            let child = Command::new(BINARY)
                .arg("play")
                .args(words.split_whitespace())
                .stdin(terminal())
                .stdout(terminal())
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
        let mut player = Player::start("patterns/glider.rle --paused");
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
        let mut player = Player::start("patterns/glider.rle --engine sparse --speed 2^60");
        player.expect("working:");
        player.press("q");
        player.expect_end(0);
    }

    #[test]
    fn a_step_that_fails_is_reported_and_the_player_goes_on() {
        let mut player = Player::start("patterns/block.rle --engine hashlife --skip 2^64-1");
        player.expect("past the last one");
        player.press("q");
        player.expect_end(0);
    }
}
