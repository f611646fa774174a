//! A saved world or a recipe: whatever a command starts from.

use std::path::PathBuf;

use crate::{Annotations, Progress, Recipe, Result, World};

/// Where a world comes from.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    Saved(PathBuf),
    Recipe(Box<Recipe>),
}

impl Source {
    /// Opens or makes the world.
    pub fn world(&self, progress: &Progress) -> Result<(World, Annotations)> {
        match self {
            Self::Saved(path) => World::load(path, progress),
            Self::Recipe(recipe) => {
                Ok((World::generate(recipe, progress)?, Annotations::default()))
            }
        }
    }
}
