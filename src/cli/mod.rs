//! The command line, one file a command.

mod about;
mod bench;
mod bench_strokes;
mod choice;
mod completions;
#[cfg(windows)]
mod console;
mod export;
mod export_flags;
#[cfg(test)]
mod fuzz_tests;
mod generate;
mod history;
mod info;
mod interrupt;
pub(crate) mod launch;
mod level;
mod page;
mod places;
mod plan;
mod probe;
mod route;
mod score;
mod source;
mod terminal;
mod weather;
mod window;

use std::panic;
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;
use std::sync::OnceLock;

use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};
use terrella_planet::{Error, Result};

use interrupt::INTERRUPTED;

/// Makes a believable planet from a seed, to explore from orbit to the valley floor and export as
/// maps. With no command, it opens the globe.
#[derive(Parser)]
#[command(name = "terrella", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    window: window::Open,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Make a world and save it
    Generate(generate::Generate),
    /// Write a map, a data grid, a heightmap, vectors or a globe
    Export(Box<export::ExportCommand>),
    /// Save a map's options in a world by name, or list those that it has
    Page(Box<page::PageCommand>),
    /// List a town's notable buildings, and change its plan
    Plan(plan::PlanCommand),
    /// Save the window's picture, with no display
    Render(window::Render),
    /// Print the facts of some places, as a JSON array
    Probe(probe::ProbeCommand),
    /// List a world's named places, the most important first
    Places(places::PlacesCommand),
    /// Print a place's page: what it lives by, its people and its past
    About(about::AboutCommand),
    /// Print the events of the past, in order
    History(history::HistoryCommand),
    /// Print the weather of some days at a place
    Weather(weather::WeatherCommand),
    /// Find the way between two places, and the days that it takes
    Route(route::RouteCommand),
    /// Print a world's recipe and statistics
    Info(info::Info),
    /// Score a world's climate against a folder of observed grids
    Score(score::Score),
    /// Time each stage of making a world
    Bench(bench::Bench),
    /// Print a script that completes commands and flags in a shell
    Completions(completions::Completions),
}

const WRONG_CALL: u8 = 2;

/// What the first panic said, kept so that it is reported once and in plain words.
static FAULT: OnceLock<String> = OnceLock::new();

#[expect(clippy::disallowed_methods, reason = "it reads only how to report, and where it runs")]
pub fn main() -> ExitCode {
    // Outside a desktop session, Mesa's device selection prints errors about Wayland and goes on.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    if std::env::var_os("RUST_BACKTRACE").is_none_or(|wanted| wanted == "0") {
        panic::set_hook(Box::new(|fault| {
            let place = fault.location().map(ToString::to_string).unwrap_or_default();
            FAULT.get_or_init(|| format!("{} ({place})", fault.payload_as_str().unwrap_or("")));
        }));
    }
    interrupt::catch();
    terrella_planet::base::memory::keep_freed();
    let parsed = command().try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches));
    let cli = parsed.unwrap_or_else(|error| error.exit());
    let (message, status) = match panic::catch_unwind(AssertUnwindSafe(|| run(cli))) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error @ Error::Invalid(_))) => (error.to_string(), WRONG_CALL),
        Ok(Err(error @ Error::Cancelled)) => (error.to_string(), INTERRUPTED),
        Ok(Err(error)) => (error.to_string(), 1),
        Err(_) => {
            let fault = FAULT.get().map_or("", String::as_str);
            (format!("Terrella met a fault of its own, which is worth reporting: {fault}"), 1)
        }
    };
    terminal::say(&format!("error: {message}"));
    #[cfg(windows)]
    console::alert_if_closed(&message);
    ExitCode::from(status)
}

/// Any flag's value may start with a minus sign, as in `--at -33.9,18.4`.
fn command() -> clap::Command {
    let with_minus = |arg: Arg| {
        let is_file = arg.get_value_hint() == clap::ValueHint::AnyPath;
        let has_value = arg.get_action().takes_values() && !arg.is_require_equals_set();
        let may_be_negative = has_value && !arg.is_positional() && !is_file;
        arg.allow_hyphen_values(may_be_negative)
    };
    Cli::command().mut_args(with_minus).mut_subcommands(|command| command.mut_args(with_minus))
}

fn run(cli: Cli) -> Result<()> {
    match cli.command {
        None => cli.window.run(&command()),
        Some(CliCommand::Generate(command)) => command.run(),
        Some(CliCommand::Export(command)) => command.run(),
        Some(CliCommand::Page(command)) => command.run(),
        Some(CliCommand::Plan(command)) => command.run(),
        Some(CliCommand::Render(command)) => command.run(),
        Some(CliCommand::Probe(command)) => command.run(),
        Some(CliCommand::Places(command)) => command.run(),
        Some(CliCommand::About(command)) => command.run(),
        Some(CliCommand::History(command)) => command.run(),
        Some(CliCommand::Weather(command)) => command.run(),
        Some(CliCommand::Route(command)) => command.run(),
        Some(CliCommand::Info(command)) => command.run(),
        Some(CliCommand::Score(command)) => command.run(),
        Some(CliCommand::Bench(command)) => command.run(),
        Some(CliCommand::Completions(completions)) => completions.run(command()),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_flags_clash() {
        super::command().debug_assert();
        let mut command = super::command();
        command.build();
        for command in command.get_subcommands().chain([&command]) {
            let mut flags: Vec<_> = command.get_arguments().filter_map(|a| a.get_long()).collect();
            flags.sort_unstable();
            assert!(flags.is_sorted_by(|a, b| a < b), "{flags:?}");
        }
    }
}
