//! Stands in for the viewer in a build without it.

pub(crate) mod launch;

use std::path::Path;

use launch::{FilmArgs, Launch, LoadWorld, Stop};

use crate::{Error, Result, World};

fn missing<T>() -> Result<T> {
    Err(Error::Graphics(
        "this Terrella was built without its `viewer` feature, so it cannot draw the globe; \
         generate, export, probe, info and bench work without it"
            .to_owned(),
    ))
}

pub(crate) fn open(_: Launch, _: fn(Stop)) -> Result<()> {
    missing()
}

pub(crate) fn write_pictures(
    _: Launch,
    _: &FilmArgs,
    _: LoadWorld,
    _: &Path,
) -> Result<Option<String>> {
    missing()
}

pub(crate) fn fly(_: Launch, _: LoadWorld) -> Result<serde_json::Value> {
    missing()
}

pub(crate) fn time_stroke(_: &World) -> Result<Option<f64>> {
    Ok(None)
}
