//! `terrella info`

use std::collections::BTreeMap;

use clap::Args;
use glam::DVec3;
use rayon::prelude::*;
use serde::Serialize;
use terrella_detail::Ground;
use terrella_places::query::Reader;
use terrella_places::{Layer, Marker, WorldState};
use terrella_planet::base::units::figure;
use terrella_planet::climate::KOPPEN_CLASSES;
use terrella_planet::{LatLon, Recipe, Result, Water};

use super::source::{SourceArgs, world_on_terminal};
use super::terminal;

/// Shares and means come from this many places, evenly spread: good to about 0.1%.
const PLACES: usize = 200_000;

#[derive(Args)]
pub(super) struct Info {
    /// Print JSON; without it, the output is a recipe file with the statistics as comments
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    recipe: &'a Recipe,
    /// Whether the recipe alone makes this world again, and each reason why not.
    recipe_reproduces: bool,
    unlike_recipe: Vec<String>,
    strokes: usize,
    sea_level_m: f64,
    statistics: Statistics,
    markers: &'a [Marker],
}

#[derive(Serialize)]
struct Statistics {
    cell_count: usize,
    cell_km: f64,
    surface_km2: f64,
    land_share: f64,
    highest: Extreme,
    lowest: Extreme,
    mean_temperature_c: f64,
    /// These three are `None` where there is no land.
    land_mean_elevation_m: Option<f64>,
    land_mean_rainfall_mm: Option<f64>,
    land_lake_share: Option<f64>,
    lasting_ice_share: f64,
    /// The share of the land in each Köppen class.
    climates: BTreeMap<&'static str, f64>,
}

#[derive(Serialize)]
struct Extreme {
    elevation_m: f32,
    #[serde(flatten)]
    place: LatLon,
}

impl Info {
    pub fn run(self) -> Result<()> {
        let (world, annotations) = world_on_terminal(&self.source.resolve()?)?;
        let recipe = world.recipe();
        let statistics = Statistics::of(&world);
        let sculpting = world.sculpting();
        let unlike_recipe = world.unlike_its_recipe();
        let report = Report {
            recipe,
            recipe_reproduces: unlike_recipe.is_empty(),
            unlike_recipe,
            strokes: sculpting.strokes.len(),
            sea_level_m: sculpting.sea_level_m,
            statistics,
            markers: &annotations.markers,
        };
        if self.json { terminal::print_json(&report) } else { terminal::print(&report.text()) }
    }
}

impl Statistics {
    fn of(world: &WorldState) -> Self {
        let grid = &world.grid;
        let heights = &world.terrain.elevation_m;
        let reader = Reader::new(world, grid.level());
        let places: Vec<DVec3> = (0..PLACES).map(spiral_place).collect();
        let grounds = reader.sampler.grounds(&places);
        let all: Vec<(DVec3, &Ground)> = places.into_iter().zip(&grounds).collect();
        let land: Vec<_> = all.iter().copied().filter(|(_, g)| g.water != Water::Sea).collect();
        let values = |layer: Layer, among: &[(DVec3, &Ground)]| -> Vec<f32> {
            among.par_iter().map(|(at, ground)| reader.value(layer, None, *at, ground)).collect()
        };
        let mean = |values: Vec<f32>| {
            let sum: f64 = values.iter().copied().map(f64::from).sum();
            (!values.is_empty()).then(|| sum / values.len() as f64)
        };
        let mut climates = BTreeMap::new();
        for class in values(Layer::Climate, &land) {
            *climates.entry(KOPPEN_CLASSES[class as usize - 1].0).or_default() +=
                1.0 / land.len() as f64;
        }
        let extreme = |sign: f32| {
            let cells = 0..heights.len();
            let cell = cells.max_by(|&a, &b| (sign * heights[a]).total_cmp(&(sign * heights[b])));
            let cell = cell.unwrap_or(0);
            Extreme { elevation_m: heights[cell], place: LatLon::of(grid.direction(cell)) }
        };
        let ice = values(Layer::Ice, &all).into_iter().map(|class| class.min(1.0));
        Self {
            cell_count: grid.cell_count(),
            cell_km: grid.spacing_m() / 1000.0,
            surface_km2: 4.0 * std::f64::consts::PI * world.recipe.radius_km.powi(2),
            land_share: land.len() as f64 / PLACES as f64,
            highest: extreme(1.0),
            lowest: extreme(-1.0),
            mean_temperature_c: mean(values(Layer::Temperature, &all)).unwrap_or_default(),
            land_mean_elevation_m: mean(values(Layer::Surface, &land)),
            land_mean_rainfall_mm: mean(values(Layer::Rainfall, &land)),
            land_lake_share: mean(land.iter().map(|(_, g)| g.water.is_lake().into()).collect()),
            lasting_ice_share: mean(ice.collect()).unwrap_or_default(),
            climates,
        }
    }
}

/// Fibonacci's spiral, on which every point stands for the same area.
fn spiral_place(index: usize) -> DVec3 {
    let sin_lat = 1.0 - (2 * index + 1) as f64 / PLACES as f64;
    LatLon::new(libm::asin(sin_lat).to_degrees(), index as f64 * 137.507_764_05 % 360.0).direction()
}

impl Report<'_> {
    fn text(&self) -> String {
        let stats = &self.statistics;
        let percent = |share: f64| format!("{}%", figure(share * 100.0, 1));
        let extreme = |e: &Extreme| format!("{} m at {}", figure(e.elevation_m.into(), 0), e.place);
        let on_land =
            |mean: Option<f64>, unit| mean.map(|mean| format!("{} {unit}", figure(mean, 0)));
        let groups =
            [("A", "tropical"), ("B", "dry"), ("C", "temperate"), ("D", "cold"), ("E", "polar")];
        let groups = groups.map(|(letter, name)| {
            let classes = stats.climates.iter().filter(|(code, _)| code.starts_with(letter));
            format!("{name} {}", percent(classes.map(|(_, share)| share).sum()))
        });
        let cells =
            format!("{} of {} km", figure(stats.cell_count as f64, 0), figure(stats.cell_km, 1));
        let rows = [
            ("Cells", Some(cells)),
            ("Surface", Some(format!("{} km²", figure(stats.surface_km2, 0)))),
            ("Land", Some(percent(stats.land_share))),
            ("Highest cell", Some(extreme(&stats.highest))),
            ("Lowest cell", Some(extreme(&stats.lowest))),
            ("Mean land height", on_land(stats.land_mean_elevation_m, "m")),
            ("Mean temperature", Some(format!("{} °C", figure(stats.mean_temperature_c, 1)))),
            ("Rain on land", on_land(stats.land_mean_rainfall_mm, "mm a year")),
            ("Lakes", stats.land_lake_share.map(|share| percent(share) + " of the land")),
            ("Lasting ice", Some(percent(stats.lasting_ice_share) + " of the surface")),
            ("Climates", (!stats.climates.is_empty()).then(|| groups.join(", "))),
        ];
        let marker = |m: &Marker| ("Marker", Some(format!("{:?} at {}", m.name, m.place)));
        let lines: String = (rows.into_iter().chain(self.markers.iter().map(marker)))
            .filter_map(|(name, value)| Some(format!("# {name:<18}{}\n", value?)))
            .collect();
        format!("{}{}\n{lines}", self.warning(), self.recipe)
    }

    fn warning(&self) -> String {
        if self.recipe_reproduces {
            return String::new();
        }
        let strokes = "# `terrella export --features strokes` writes its strokes, for --strokes.\n";
        format!(
            "# This recipe no longer reproduces the world: {}.\n{}\n",
            self.unlike_recipe.join("; "),
            if self.strokes > 0 { strokes } else { "" }
        )
    }
}
