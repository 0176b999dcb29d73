//! The command as a process that a test watches and signals while it runs.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};

/// Far more than anything here takes. It only turns a hang into a failure.
const FOR_EVER: Duration = Duration::from_secs(120);

/// Killed when dropped. Its standard output is a pipe that stalls unless the test reads it.
pub struct Process(Child);

impl Process {
    /// Starts the command with `words` in `folder`.
    pub fn start(folder: &Path, words: &str) -> Process {
        Process::start_after("", folder, words)
    }

    /// As [`start`](Self::start), from a shell that first runs `setup`.
    pub fn start_after(setup: &str, folder: &Path, words: &str) -> Process {
        Process::start_with(setup, folder, words, [Stdio::piped(), Stdio::piped()])
    }

    /// As [`start_after`](Self::start_after), with this standard input and output.
    pub fn start_with(
        setup: &str,
        folder: &Path,
        words: &str,
        [input, output]: [Stdio; 2],
    ) -> Process {
        // The tests themselves may run in the background, or under nohup.
        let child = Command::new("env")
            .args(["--default-signal", "sh", "-c"])
            .arg(format!("{setup}\nexec \"$0\" {words}"))
            .arg(env!("CARGO_BIN_EXE_sparse-life"))
            .current_dir(folder)
            .stdin(input)
            .stdout(output)
            .stderr(Stdio::null())
            .spawn();
        Process(child.unwrap())
    }

    /// Waits for a line of output. Any more that has come is lost.
    pub fn read_line(&mut self) -> String {
        let mut line = String::new();
        let mut output = BufReader::new(self.0.stdout.as_mut().unwrap());
        output.read_line(&mut line).unwrap();
        line
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }

    /// The value of `key` among the kernel's facts about the process.
    pub fn fact(&self, key: &str) -> Option<String> {
        let facts = fs::read_to_string(format!("/proc/{}/status", self.0.id())).ok()?;
        let value = facts.lines().find_map(|line| line.strip_prefix(key))?;
        Some(value.trim_start_matches(':').trim().to_owned())
    }

    /// Waits until the command itself, and not the shell before it, is blocked.
    pub fn wait_until_blocked(&self) {
        let is = |key, value| self.fact(key).is_some_and(|fact| fact.starts_with(value));
        wait_until(|| is("Name", "sparse-life") && is("State", "S"));
    }

    /// Waits for the end, and gives the exit status unless a signal killed it.
    pub fn status(&mut self) -> Option<i32> {
        wait_until(|| self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }

    /// Waits for the end, and returns the [`status`](Self::status) and the peak memory in MiB.
    ///
    /// The kernel keeps the peak only while the process lives, so it is read every millisecond. It is
    /// 0 if the command ended unseen. The peak that `wait4` gives would include that of the tests.
    pub fn status_and_peak(&mut self) -> (Option<i32>, u64) {
        let mut peak = 0;
        wait_until(|| {
            peak = self.peak_kib().unwrap_or(peak);
            // This spares the machine if a cap fails. A `ulimit` would change how the command allocates.
            assert!(peak < 2 << 20, "the command took over 2 GiB");
            self.0.try_wait().unwrap().is_some()
        });
        (self.status(), peak >> 10)
    }

    fn peak_kib(&self) -> Option<u64> {
        // The shell that starts the command does not count.
        self.fact("Name").filter(|name| name == "sparse-life")?;
        self.fact("VmHWM")?.strip_suffix(" kB")?.parse().ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < FOR_EVER, "it never happened");
        thread::sleep(Duration::from_millis(1));
    }
}
