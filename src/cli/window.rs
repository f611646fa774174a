//! `terrella` and `terrella render`: the commands that draw the globe.

use std::path::PathBuf;

use clap::Args;

use super::source::SourceArgs;
use crate::base::parse;
use crate::formats::Source;
use crate::formats::draft::Draft;
use crate::viewer::launch::{FilmArgs, Launch, ViewArgs};
use crate::{Error, Result, View, viewer};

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
    pub fn run(self) -> Result<()> {
        self.refuse_mistyped_command()?;
        #[cfg(windows)]
        super::console::close_if_own();
        viewer::open(self.launch()?, super::interrupt::on_next)
    }

    pub fn launch(self) -> Result<Launch> {
        self.view.over(View::default()).validate()?;
        self.view.looks.validate()?;
        let (source, inputs) = self.source.resolve_with_inputs()?;
        if let Source::Saved(path) = &source {
            std::fs::File::open(path).map_err(|error| Error::io(path, error))?;
        }
        Ok(Launch { source, inputs, view: self.view })
    }

    /// A word that is no command is taken for a saved world.
    fn refuse_mistyped_command(&self) -> Result<()> {
        let is_word = |path: &&std::path::Path| !path.exists() && path.extension().is_none();
        let Some(word) = self.source.world_path().filter(is_word) else { return Ok(()) };
        let (word, command) = (word.to_string_lossy(), super::command());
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
        drop(Draft::create(&self.output)?);
        let note =
            viewer::write_pictures(launch, &self.film, Source::world_on_terminal, &self.output)?;
        note.inspect(|note| super::terminal::say(&format!("note: {note}")));
        Ok(())
    }
}
