//! `terrella page`

use std::path::PathBuf;

use clap::Args;
use terrella_maps::map::Order;
use terrella_planet::Result;
use terrella_planet::base::units::printable;

use super::export_flags::ExportFlags;
use super::level::LevelArgs;
use super::terminal;
use crate::World;

#[derive(Args)]
pub(super) struct PageCommand {
    /// A saved world
    #[arg(value_name = "WORLD")]
    world: PathBuf,
    /// Save the options as a page of this name, for `export --page`. With none, the pages are listed
    #[arg(value_name = "NAME")]
    name: Option<String>,
    /// Delete that page
    #[arg(long, requires = "name")]
    delete: bool,
    /// Replace a page that has that name
    #[arg(long, requires = "name")]
    force: bool,
    #[command(flatten)]
    flags: ExportFlags,
    #[command(flatten)]
    level: LevelArgs,
}

impl PageCommand {
    pub fn run(self) -> Result<()> {
        let centre = self.flags.centre.clone();
        let mut options = self.flags.export(self.level.detail())?;
        options.validate("page.png")?;
        let (world, annotations) =
            terminal::with_progress(|progress| World::load(&self.world, progress))?;
        let Some(name) = self.name else {
            return world.pages().iter().try_for_each(|name| terminal::print(&printable(name)));
        };
        if self.delete {
            Order::of_page(&world.0.amendments, &name)?;
        }
        let name = world
            .pages()
            .into_iter()
            .find(|own| own.to_lowercase() == name.trim().to_lowercase())
            .unwrap_or(name);
        let is_taken = world.pages().contains(&name) && !self.delete && !self.force;
        terrella_planet::Error::refuse_if(
            is_taken,
            &format!("the world already has a page called {name:?}; --force replaces it"),
        )?;
        options.centre =
            centre.map(|centre| centre.find(&world.0, &annotations.markers)).transpose()?;
        let world = world.with_page_among(
            &name,
            Some(&options).filter(|_| !self.delete),
            &annotations.markers,
        )?;
        terminal::with_progress(|progress| world.save(&self.world, &annotations, progress))
    }
}
