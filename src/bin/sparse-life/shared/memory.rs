//! The option `--memory`: its default, which follows the host's limits, and the threads that it
//! can pay for.

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, thread};

use sparse_life::{ByteSize, Limits};

use super::system;

const MIB: u64 = 1 << 20;
/// What the process needs besides the cap and its quarter: the documented 16 MiB, and as much again
/// for the kernel's tables and for saving.
const FIXED_BYTES: u64 = 32 * MIB;
/// This many threads fit in the 16 MiB by which the process may exceed its cap.
const MIN_THREADS: u64 = 2;
/// Each further thread needs this much of the cap. A thread's stack and its allocator's caches were
/// measured at up to 350 KiB, which is a tenth of that.
const CAP_PER_THREAD: u64 = 4 * MIB;
const POOL_SIZE_VARIABLE: &str = "RAYON_NUM_THREADS";

/// To `#[command(flatten)]` into a subcommand's arguments.
#[derive(clap::Args)]
pub struct MemoryOption {
    /// Cap the memory of all threads together, such as 512M [default: 4 GiB, or less to fit a
    /// cgroup or ulimit]
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,
}

impl MemoryOption {
    pub fn cap(&self) -> ByteSize {
        static DEFAULT: LazyLock<ByteSize> = LazyLock::new(|| {
            let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
            let resident = cgroup_limit(&groups, Path::new("/sys/fs/cgroup"));
            default_cap(resident, system::address_space_limit())
        });
        self.memory.unwrap_or_else(|| *DEFAULT)
    }

    pub fn limits(&self) -> Limits {
        Limits::default().with_memory(self.cap())
    }

    /// The most threads whose own memory the cap can pay for.
    fn max_threads(&self) -> usize {
        usize::try_from(MIN_THREADS + self.cap().as_u64() / CAP_PER_THREAD).unwrap_or(usize::MAX)
    }

    /// Keeps the threads' own memory within bounds. Any thread of rayon's pool may be given work, so
    /// it is the size of the pool that must be limited.
    ///
    /// # Safety
    /// No other thread may have been started.
    #[expect(
        unsafe_code,
        reason = "rayon sizes a pool that starts lazily by the environment"
    )]
    pub unsafe fn prepare_threads(&self) {
        if system::address_space_limit().is_some() {
            system::share_one_heap();
        }
        let requested = env::var(POOL_SIZE_VARIABLE).ok();
        let pool_size = match requested.and_then(|text| text.parse().ok()) {
            Some(count @ 1..) => count,
            _ => thread::available_parallelism().map_or(1, usize::from),
        };
        if pool_size > self.max_threads() {
            // SAFETY: the caller guarantees that no other thread reads the environment.
            unsafe { env::set_var(POOL_SIZE_VARIABLE, self.max_threads().to_string()) };
        }
    }
}

/// The library's default cap, or less if that might exceed a limit on `resident` memory or on
/// `address_space`.
fn default_cap(resident: Option<u64>, address_space: Option<u64>) -> ByteSize {
    let mebibytes =
        |limit: Option<u64>| limit.unwrap_or(u64::MAX).saturating_sub(FIXED_BYTES) / MIB;
    // The peak is 1.25 times the cap. A growing list briefly reserves its old size and its new one,
    // so the address space must be twice that.
    let cap = (mebibytes(resident) * 4 / 5).min(mebibytes(address_space) * 2 / 5);
    ByteSize::mib(cap.max(1)).min(Limits::default().memory())
}

/// The lowest memory limit of the `groups` in `/proc/self/cgroup` and of their ancestors, in the
/// hierarchies under `root`. A container may see its own group as the root, under a path that does not
/// exist there.
fn cgroup_limit(groups: &str, root: &Path) -> Option<u64> {
    let mut limits = Vec::new();
    for line in groups.lines() {
        let fields: Vec<&str> = line.splitn(3, ':').collect();
        let (hierarchy, file, group) = match fields[..] {
            [_, "", group] => ("", "memory.max", group),
            [_, controllers, group] if controllers.split(',').any(|name| name == "memory") => {
                ("memory", "memory.limit_in_bytes", group)
            }
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let text = fs::read_to_string(root.join(hierarchy).join(group).join(file));
            // A group without a limit says "max".
            limits.extend(text.ok().and_then(|text| text.trim().parse::<u64>().ok()));
        }
    }
    limits.into_iter().min()
}

#[test]
fn the_lowest_limit_of_a_group_and_its_ancestors_counts() {
    let root = tempfile::tempdir().unwrap();
    for (file, text) in [
        ("slurm/memory.max", "900\n"),
        ("slurm/job/memory.max", "500\n"),
        ("slurm/job/step/memory.max", "max\n"),
        ("free/memory.max", "max\n"),
        ("memory/memory.limit_in_bytes", "700\n"),
    ] {
        let path = root.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    for (groups, limit) in [
        ("0::/slurm/job/step\n", Some(500)),
        ("0::/slurm\n", Some(900)),
        ("0::/free\n", None),
        ("5:cpu:/slurm\n4:memory:/docker/1f\n0::/\n", Some(700)),
        ("", None),
    ] {
        assert_eq!(cgroup_limit(groups, root.path()), limit, "{groups}");
    }
}

#[test]
fn the_default_cap_keeps_the_peak_within_the_hosts_limits() {
    assert_eq!(default_cap(None, None), Limits::default().memory());
    for limit in [64 * MIB, 400 * MIB, 1024 * MIB] {
        let cap = default_cap(Some(limit), None).as_u64();
        assert!((limit / 2..=limit).contains(&(cap + cap / 4 + 16 * MIB)));
        assert!(default_cap(Some(limit), Some(limit)).as_u64() <= cap / 2);
    }
}
