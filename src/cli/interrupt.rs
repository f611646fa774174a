//! Ctrl-C, SIGTERM and SIGHUP. The first asks the work in hand to stop; a second does not wait.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use terrella_planet::files::draft;
use terrella_planet::{Error, Progress};

use crate::cli::launch::Stop;

const GRACE: Duration = Duration::from_millis(600);

static STOP: Mutex<Option<Stop>> = Mutex::new(None);

pub(super) fn catch() {
    // The signals that `nohup` or a shell has turned off stay off.
    // SAFETY: ignoring a signal runs no code.
    #[cfg(unix)]
    let ignore = |signal: libc::c_int| unsafe { libc::signal(signal, libc::SIG_IGN) };
    #[cfg(unix)]
    let ignored = [libc::SIGHUP, libc::SIGINT].map(|s| (ignore(s) == libc::SIG_IGN).then_some(s));
    let _ = ctrlc::set_handler(|| match replace(None) {
        Some(stop) => stop(),
        None => draft::discard_all_and_exit(super::INTERRUPTED),
    });
    #[cfg(unix)]
    for signal in ignored.into_iter().flatten() {
        ignore(signal);
    }
}

pub(super) fn on_next(stop: Stop) {
    replace(Some(stop));
}

/// For a job that leaves nothing but drafts: if it is slow to stop, the program ends without it.
pub(super) fn cancel_on_next(progress: Progress) {
    on_next(Box::new(move || {
        progress.cancel();
        std::thread::spawn(|| {
            std::thread::sleep(GRACE);
            super::terminal::say(&format!("error: {}", Error::Cancelled));
            draft::discard_all_and_exit(super::INTERRUPTED)
        });
    }));
}

pub(super) fn forget() {
    replace(None);
}

fn replace(stop: Option<Stop>) -> Option<Stop> {
    std::mem::replace(&mut STOP.lock().unwrap_or_else(PoisonError::into_inner), stop)
}

pub(crate) const INTERRUPTED: u8 = 130;
