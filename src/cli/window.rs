//! `terrella` and `terrella render`: the commands that draw the globe.

use std::path::PathBuf;

use clap::Args;
use terrella_maps::formats::WorldSource;
use terrella_places::View;
use terrella_planet::base::parse;
use terrella_planet::files::draft::DraftFile;
use terrella_planet::{Error, Result};

use super::source::SourceArgs;
use crate::cli::launch::{FilmArgs, Launch, ViewArgs};

#[derive(Args)]
pub(super) struct Open {
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Args)]
pub(super) struct Render {
    /// The picture to write, .png or .jpg
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    scene: Open,
    #[command(flatten)]
    film: FilmArgs,
}

impl Open {
    pub fn run(self, command: &clap::Command) -> Result<()> {
        self.refuse_mistyped_command(command)?;
        Error::refuse_if(
            self.view.stand,
            "--stand is for render; in the window, open a place and choose Stand here",
        )?;
        #[cfg(windows)]
        super::console::close_if_own();
        let launch = self.launch()?;
        cfg_select! {
            feature = "viewer" => crate::viewer::open(launch, super::interrupt::on_next),
            _ => Err(no_viewer(launch)),
        }
    }

    pub fn launch(self) -> Result<Launch> {
        self.view.over(View::default()).validate()?;
        self.view.looks.validate()?;
        let (source, inputs) = self.source.resolve_with_inputs()?;
        if let WorldSource::Saved(path) = &source {
            std::fs::File::open(path).map_err(|error| Error::io(path, error))?;
        }
        Ok(Launch { source, inputs, view: self.view })
    }

    /// A word that is no command is taken for a saved world.
    fn refuse_mistyped_command(&self, command: &clap::Command) -> Result<()> {
        let is_word = |path: &&std::path::Path| !path.exists() && path.extension().is_none();
        let Some(word) = self.source.world_path().filter(is_word) else { return Ok(()) };
        let word = word.to_string_lossy();
        let hint = parse::closest(&word, command.get_subcommands().map(clap::Command::get_name))
            .map_or("see `terrella --help`".to_owned(), |name| format!("did you mean {name}?"));
        Err(Error::Invalid(format!("{word:?} is neither a command nor a saved world; {hint}")))
    }
}

impl Render {
    pub fn run(self) -> Result<()> {
        use image::ImageFormat::{self, Jpeg, Png};
        if !matches!(ImageFormat::from_path(&self.output), Ok(Png | Jpeg)) {
            return Err(Error::Invalid(format!(
                "{}: render writes .png or .jpg",
                self.output.display()
            )));
        }
        let launch = self.scene.launch()?;
        self.film.validate(launch.view.over(View::default()).is_free)?;
        launch.inputs.refuse_as_output(&self.output)?;
        drop(DraftFile::create(&self.output)?);
        cfg_select! {
            feature = "viewer" => {
                let load = super::source::world_on_terminal;
                let note = crate::viewer::write_pictures(launch, &self.film, load, &self.output)?;
                note.inspect(|note| super::terminal::say(&format!("note: {note}")));
                Ok(())
            }
            _ => Err(no_viewer(launch)),
        }
    }
}

#[cfg(not(feature = "viewer"))]
pub(super) fn no_viewer(_: Launch) -> Error {
    Error::Graphics(
        "this Terrella was built without its `viewer` feature, so it cannot draw the globe; \
         generate, export, probe, info and bench work without it"
            .to_owned(),
    )
}
