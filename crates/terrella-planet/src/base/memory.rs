//! Refuses work that will not fit in memory before it starts, and hands back what is done with.

use sysinfo::{MemoryRefreshKind, System};

use crate::{Error, Result};

const MIB: u64 = 1 << 20;

/// `what` names the thing that needs the memory.
pub fn reserve(bytes: u64, what: &str) -> Result<()> {
    match available_bytes() {
        Some(free) if bytes > free => Err(Error::TooLarge(format!(
            "{what} needs about {} MiB of memory, and {} MiB is free; ask for less",
            bytes / MIB,
            free / MIB
        ))),
        _ => Ok(()),
    }
}

/// Hands freed memory back to the system. glibc's allocator keeps it otherwise, in each thread's
/// own heap, where the next stage's threads cannot use it.
pub fn release_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // A trim leaves the top of each thread's heap, which by default may grow to 64 MiB.
        glibc::keep_up_to(4 << 20, 16 << 20);
        glibc::malloc_trim(0);
    }
}

/// Keeps freed memory for the next step of a long job, until [`release_freed`]. The system clears each
/// page that it is asked for again, which is a tenth of the time that a world takes.
pub fn keep_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::keep_up_to(256 << 20, 32 << 20);
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::ffi::c_int;

    const M_TRIM_THRESHOLD: c_int = -1;
    const M_MMAP_THRESHOLD: c_int = -3;

    // SAFETY: these are glibc's signatures, and both take the allocator's own locks.
    unsafe extern "C" {
        safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
        pub safe fn malloc_trim(pad: usize) -> c_int;
    }

    /// Setting the first freezes the second, the size from which each block is mapped anew, so it is
    /// set above that of any tile.
    pub fn keep_up_to(free_bytes: c_int, block_bytes: c_int) {
        mallopt(M_TRIM_THRESHOLD, free_bytes);
        mallopt(M_MMAP_THRESHOLD, block_bytes);
    }
}

/// The least of what the machine, a container and `ulimit -v` allow; `None` if none will say.
fn available_bytes() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::everything());
    let machine =
        (system.total_memory() > 0).then(|| system.available_memory() + system.free_swap());
    let container = (system.cgroup_limits())
        .map(|limits| limits.total_memory.saturating_sub(limits.rss) + limits.free_swap);
    [machine, container, address_space_limit()].into_iter().flatten().min()
}

fn address_space_limit() -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let line = limits.lines().find_map(|line| line.strip_prefix("Max address space"))?;
    line.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_fit_is_refused() {
        assert!(reserve(MIB, "a little").is_ok());
        let error = reserve(1 << 60, "a vast map").unwrap_err();
        assert!(matches!(&error, Error::TooLarge(why) if why.contains("a vast map")));
    }
}
