//! Results to standard output; messages and progress to standard error.

use std::io;
use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::ser::{Formatter, PrettyFormatter, Serializer};
use terrella_planet::base::units::printable;
use terrella_planet::{Error, Progress, Result};

use super::interrupt;

/// A reader that has had enough and closed the pipe, as `head` does, is no failure.
pub(super) fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    match writeln!(out, "{}", text.trim_end()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io(Path::new("standard output"), error))
        }
        _ => Ok(()),
    }
}

pub(super) fn print_json(value: &impl Serialize) -> Result<()> {
    let mut json = Vec::new();
    (value.serialize(&mut Serializer::with_formatter(&mut json, ArraysInLine::default())))
        .map_err(|error| Error::io(Path::new("standard output"), error.into()))?;
    print(&String::from_utf8_lossy(&json))
}

/// A line for each field, so that twelve months read as one row.
#[derive(Default)]
struct ArraysInLine(PrettyFormatter<'static>);

impl Formatter for ArraysInLine {
    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b", " })
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.begin_object(out)
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.end_object(out)
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.0.begin_object_key(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.begin_object_value(out)
    }

    fn end_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.end_object_value(out)
    }
}

/// There is nowhere left to report a message that cannot be written.
pub(super) fn say(message: &str) {
    let lines: Vec<String> = message.lines().map(printable).collect();
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}

/// Runs a job under a progress bar, if there is a terminal to show one.
pub(super) fn with_progress<T>(job: impl FnOnce(&Progress) -> Result<T>) -> Result<T> {
    let progress = &Progress::default();
    interrupt::cancel_on_next(progress.clone());
    let result = std::thread::scope(|scope| {
        let (_hangs_up_at_the_end, running) = mpsc::channel();
        if io::stderr().is_terminal() {
            scope.spawn(move || show_bar(progress, &running));
        }
        job(progress)
    });
    interrupt::forget();
    result.and_then(|value| progress.check().map(|()| value))
}

fn show_bar(progress: &Progress, running: &mpsc::Receiver<()>) {
    let style = ProgressStyle::with_template("{msg:24} {wide_bar} {percent:>3}%");
    let bar = ProgressBar::new(1000).with_style(style.unwrap_or(ProgressStyle::default_bar()));
    while running.recv_timeout(Duration::from_millis(80)) == Err(mpsc::RecvTimeoutError::Timeout) {
        bar.set_message(progress.stage());
        bar.set_position((progress.fraction() * 1000.0) as u64);
    }
    bar.finish_and_clear();
}
