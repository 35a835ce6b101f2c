//! The memory and the threads that the flags and the machine allow.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::thread;

use cgl::Limits;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::allocator::memory_in_use;
use super::flags::Common;

/// The address space that the program, its stacks and the allocator take.
const PROGRAM_BYTES: u64 = 160 << 20;

/// The memory that the process is allowed, in bytes.
#[derive(Clone, Copy)]
pub struct Allowance(usize);

/// The memory and thread limits for these flags on this machine.
pub fn limits(common: &Common) -> Limits {
    address_space().into_iter().for_each(limit_arenas);
    let memory = Allowance::now(|| 0).limit(common.max_memory);
    Limits::new().with_memory(memory, memory_in_use).with_threads(common.threads.map_or_else(cores, NonZeroUsize::get))
}

pub fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
    *CORES
}

impl Allowance {
    /// The least of the machine's memory, its control groups' limits, and what is left under the limit on the address
    /// space. `taken_by_others` gives the address space that other code in the process uses, and is called only if that
    /// space is limited.
    pub fn now(taken_by_others: impl FnOnce() -> u64) -> Allowance {
        static OF_MACHINE: LazyLock<Option<u64>> = LazyLock::new(memory_of_machine);
        let left = address_space().map(|limit| {
            let free = limit.saturating_sub(taken_by_others()).max(1 << 20);
            free.saturating_sub(PROGRAM_BYTES).max(free / 4)
        });
        let least = left.into_iter().chain(*OF_MACHINE).min();
        Allowance(least.and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX))
    }

    /// The bytes that all work together may use. It leaves a margin, because past the allowance the system would kill
    /// the process.
    pub fn ceiling(self) -> usize {
        self.0 / 5 * 4
    }

    /// The bytes that one piece of work may use: `asked` from `--max-memory`, up to the ceiling, or by default half of
    /// the allowance.
    pub fn limit(self, asked: Option<usize>) -> usize {
        asked.map_or(self.0 / 2, |asked| asked.min(self.ceiling()))
    }
}

/// The lower of the process's limits on its address space and on its data, or `None` if it has neither limit.
fn address_space() -> Option<u64> {
    #[cfg(unix)]
    return [rlimit::Resource::AS, rlimit::Resource::DATA]
        .into_iter()
        .filter_map(|resource| resource.get_soft().ok())
        .filter(|&limit| limit != rlimit::INFINITY)
        .min();
    #[cfg(not(unix))]
    None
}

/// The least of the machine's memory and its control groups', or `None` if the system does not tell.
fn memory_of_machine() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    // A container sets its limit on the root of the groups that it shows, and Slurm or systemd on the process's own.
    let groups = [system.cgroup_limits(), own_group(&mut system)];
    let of_groups = groups.into_iter().flatten().map(|group| group.total_memory);
    of_groups.chain([system.total_memory()]).filter(|&bytes| bytes > 0).min()
}

fn own_group(system: &mut System) -> Option<sysinfo::CGroupLimits> {
    let own = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[own]),
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    system.process(own)?.cgroup_limits()
}

/// Limits glibc to one malloc arena for each GB of address space. By default it would reserve 64 MB for each thread. A
/// single arena would not do, because threads that share one wait for each other, which makes a `sweep` three times as
/// slow.
fn limit_arenas(address_space: u64) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: this only sets an option of the allocator, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, (address_space >> 30).clamp(1, 1024).try_into().unwrap_or(1))
    };
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    let _ = address_space;
}
