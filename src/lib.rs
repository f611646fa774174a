//! Terrella makes a believable planet from a seed.
//!
//! ```
//! use terrella::{Detail, Export, PlaceKind, Progress, Recipe, World};
//!
//! let mut recipe = Recipe::default();
//! recipe.seed = "Avalon".to_owned();
//! recipe.cells = 64;
//! recipe.radius_km = 800.0;
//! let progress = Progress::default();
//! let world = World::generate(&recipe, &progress)?;
//!
//! let capital = &world.places(&[]).of_kinds(&[PlaceKind::Capital], &progress)?[0];
//! let facts = &world.probe(&[capital.at], Detail::SpacingM(5.0))?[0];
//! println!("{} has {:.0} °C in July", capital.name, facts.temperature_c[6]);
//!
//! let tiles = world.tiles();
//! let tile = tiles.get(tiles.address_of(capital.at, Detail::Regional)?)?;
//! assert_eq!(tile.positions_m.len(), 257 * 257);
//!
//! let mut options = Export::default();
//! options.width = Some(256);
//! assert_eq!(world.map(&options, &[], &progress)?.pixels.len(), 256 * 128);
//! # Ok::<(), terrella::Error>(())
//! ```
//!
//! A [`World`] is terrain, climate and drainage on a cubesphere of about 20 km cells, made from a
//! [`Recipe`], with its named [`Places`]. A save holds exactly this. Finer ground comes as [`Tiles`],
//! each a pure function of the world and its place in a quadtree, down to 5 m a sample. They are made
//! on demand, and never saved.
//!
//! | Feature | Adds |
//! |---|---|
//! | none (`default-features = false`) | all of the above, with no Bevy and no clap |
//! | `plugin` | the `plugin` module: the streamed planet in a Bevy game |
//! | `cli` | the `terrella` program, without its window |
//! | `viewer` (the default) | both, and the window |

#![deny(missing_docs)]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "plugin")]
mod globe;
mod library;
#[cfg(feature = "plugin")]
pub mod plugin;
#[cfg(any(feature = "cli", feature = "plugin"))]
mod quality;
#[cfg(feature = "viewer")]
mod viewer;

pub use terrella_detail::GroundCover;
pub use terrella_maps::{
    Arrangement, Exported, Feature, LabelAdjustment, Lattice, MapFont, Names, Paper, Printing,
    Style,
};
pub use terrella_places::gazetteer::Travel;
pub use terrella_places::lore::DayWeather;
pub use terrella_places::own::OwnPlace;
pub use terrella_places::world_state::{
    BuildingNote, DrawnShape, HistoryEdits, OwnEvent, PlaceKind, PlanChoices,
};
pub use terrella_places::{Annotations, Importance, Layer, Marker, MarkerKind, Probe, View};
pub use terrella_planet::recipe::Preset;
pub use terrella_planet::{
    Bounds, Brush, Choice, Detail, Error, HeightmapBeyond, HeightmapProjection, HeightmapSea,
    LatLon, Progress, Projection, Recipe, Result, Sculpting, Size, Stroke, TerrainMethod, Units,
    Water,
};

pub use library::{
    About, Export, MapImage, Overlays, PastEvent, Place, Places, River, Route, RouteDay, Tile,
    TileAddress, Tiles, World,
};
