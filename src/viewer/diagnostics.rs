//! The log file, and what Help copies for a report: after a double-click nobody sees standard error.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use bevy::log::tracing_subscriber::filter::{LevelFilter, Targets};
use bevy::log::tracing_subscriber::prelude::*;
use bevy::log::tracing_subscriber::{fmt, registry};
use bevy::log::{error, info};

use super::Globe;

/// A longer log is set aside at the next launch, in place of the one before.
const MOST_LOG_BYTES: u64 = 1 << 20;
const REPORTED_LINES: usize = 60;
const VERSION: &str = concat!("Terrella ", env!("CARGO_PKG_VERSION"));

static LOG_PATH: OnceLock<PathBuf> = OnceLock::new();
static ADAPTER: OnceLock<String> = OnceLock::new();

/// The window works without a log, if its folder cannot be written.
pub(super) fn start_log() {
    let path = dirs::data_local_dir().map(|folder| folder.join("terrella").join("terrella.log"));
    let file = path.and_then(|path| open_log(LOG_PATH.get_or_init(|| path)).ok());
    let ours =
        Targets::new().with_default(LevelFilter::WARN).with_target("terrella", LevelFilter::INFO);
    let to_file = file
        .map(|file| fmt::layer().with_ansi(false).with_writer(Mutex::new(file)).with_filter(ours));
    let theirs =
        Targets::new().with_default(LevelFilter::ERROR).with_target("terrella", LevelFilter::OFF);
    let _ = registry()
        .with(to_file)
        .with(fmt::layer().with_writer(std::io::stderr).with_filter(theirs))
        .try_init();
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |fault| {
        error!("{fault}");
        report(fault);
    }));
    info!("{}", system());
}

fn open_log(path: &Path) -> std::io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    if fs::metadata(path).is_ok_and(|log| log.len() > MOST_LOG_BYTES) {
        fs::rename(path, path.with_extension("old.log"))?;
    }
    File::options().create(true).append(true).open(path)
}

pub(super) fn note_adapter(description: String) {
    info!("{}", ADAPTER.get_or_init(|| description));
}

fn system() -> String {
    use std::env::consts::{ARCH, OS};
    format!("{VERSION} on {OS}, {ARCH}, {} threads", rayon::current_num_threads())
}

/// It is meant to be pasted in public, so it leaves out the user's home folder and their places.
pub(super) fn report(globe: &Globe) -> String {
    let log = LOG_PATH.get().and_then(|path| fs::read(path).ok()).unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    let lines: Vec<&str> = log.lines().collect();
    let text = [
        system(),
        ADAPTER.get().cloned().unwrap_or_default(),
        format!("Quality {:?}, at {} of the pixels each way", globe.quality(), globe.pace.scale()),
        globe
            .world()
            .map(|world| format!("Seed {}, {} cells", world.recipe.seed, world.grid.cell_count()))
            .unwrap_or_default(),
        serde_json::json!(globe.view()).to_string(),
        lines[lines.len().saturating_sub(REPORTED_LINES)..].join("\n"),
    ]
    .join("\n");
    match dirs::home_dir().filter(|home| home.parent().is_some()) {
        Some(home) => text.replace(&*home.to_string_lossy(), "~"),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_is_added_to_until_it_is_long_and_then_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new").join("terrella.log");
        open_log(&path).unwrap().set_len(10).unwrap();
        let log = open_log(&path).unwrap();
        assert_eq!(log.metadata().unwrap().len(), 10);
        drop(log);
        fs::write(&path, vec![0; MOST_LOG_BYTES as usize + 1]).unwrap();
        assert_eq!(open_log(&path).unwrap().metadata().unwrap().len(), 0);
        assert!(path.with_extension("old.log").exists());
    }
}
