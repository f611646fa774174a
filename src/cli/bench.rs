//! `terrella bench`

use std::time::Instant;

use clap::Args;
use cpu_time::ProcessTime;
use glam::DVec2;
use serde_json::{Map, Value, json};
use terrella_detail::TileMaker;
use terrella_maps::formats::WorldSource;
use terrella_places::WorldState;
use terrella_planet::base::hash::hash2;
use terrella_planet::sphere::TileId;
use terrella_planet::{Detail, Progress, Result};

use super::bench_strokes;
use super::launch::Launch;
use super::source::world_on_terminal;
use super::terminal;
use super::window::Open;

const REGIONAL_MAPS: usize = 24;

#[derive(Args)]
pub(super) struct Bench {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also fly a scripted route through the renderer
    #[arg(long)]
    flight: bool,
    /// Also time strokes: a range of 1,000 km, one small hill, and a thousand small strokes
    #[arg(long)]
    sculpt: bool,
    #[command(flatten)]
    scene: Open,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let launch = self.scene.launch()?;
        let mut figures = Map::new();
        let source = launch.source.clone();
        // First, so that a missing graphics adapter is reported without a wait.
        if self.flight {
            figures.extend(fly(launch)?);
        }
        figures.extend(time_generation(&source, self.sculpt)?);
        if self.json {
            terminal::print_json(&figures)
        } else {
            terminal::print(&table(&figures, 0))
        }
    }
}

fn fly(launch: Launch) -> Result<Map<String, Value>> {
    cfg_select! {
        feature = "viewer" => {
            let figures = json!(crate::viewer::fly(launch, world_on_terminal)?);
            Ok(figures.as_object().cloned().unwrap_or_default())
        }
        _ => Err(super::window::no_viewer(launch)),
    }
}

fn time_generation(source: &WorldSource, with_stroke: bool) -> Result<Map<String, Value>> {
    let started = Instant::now();
    let cpu = ProcessTime::now();
    let (world, _) = world_on_terminal(source)?;
    let wall_s = started.elapsed().as_secs_f64();
    let cpu_s = cpu.elapsed().as_secs_f64();
    let stages = world.stage_cpu_s.iter().map(|&(name, seconds)| (name.to_owned(), json!(seconds)));
    let stroke_figures = if with_stroke { bench_strokes::figures(&world)? } else { Vec::new() };
    let mut maps_ms = terminal::with_progress(|progress| time_regional_maps(&world, progress))?;
    maps_ms.sort_by(f64::total_cmp);
    let cpu = ProcessTime::now();
    TileMaker::new(&world).simple_world(|tile| drop(std::hint::black_box(tile)));
    let figures = [
        ("simple_world_cpu_s", json!(cpu.elapsed().as_secs_f64())),
        ("threads", json!(rayon::current_num_threads())),
        ("world_cpu_s", json!(cpu_s)),
        ("world_wall_s", json!(wall_s)),
        ("stages", Value::Object(stages.collect())),
        ("regional_map_cpu_ms", json!(maps_ms.get(maps_ms.len() / 2))),
        ("regional_maps_timed", json!(maps_ms.len())),
    ];
    let figures = figures.into_iter().chain(stroke_figures);
    Ok(figures.map(|(name, value)| (name.to_owned(), value)).collect())
}

/// Each map is 2 × 2 tiles, made with all their ancestors from an empty cache, as for a view that goes no nearer.
fn time_regional_maps(world: &WorldState, progress: &Progress) -> Result<Vec<f64>> {
    progress.begin("Making regional maps", 0.0..1.0)?;
    let land_samples = |map: &TileId| {
        let spot = |i: i32| (DVec2::new((i % 10).into(), (i / 10).into()) + 0.5) / 10.0;
        let place = |i: i32| map.direction(spot(i) * map.intervals() as f64);
        (0..100).filter(|&i| world.terrain.elevation_m.nearest(place(i)) > 0.0).count()
    };
    // Maps that are three-quarters land come first, scattered over the planet.
    let mut maps: Vec<TileId> = TileId::all_at(world.level_of(Detail::Regional) - 1).collect();
    maps.sort_by_cached_key(|map| {
        (75 - land_samples(map).min(75), hash2(map.face.0.into(), map.x as i32, map.y as i32))
    });
    let time = |(index, map): (usize, &TileId)| {
        let cpu = ProcessTime::now();
        let maker = TileMaker::new(world);
        map.children().for_each(|tile| drop(std::hint::black_box(maker.childless_tile(tile))));
        let elapsed_ms = cpu.elapsed().as_secs_f64() * 1000.0;
        progress.advance(index as f32 / REGIONAL_MAPS as f32).map(|()| elapsed_ms)
    };
    maps.iter().cycle().take(REGIONAL_MAPS).enumerate().map(time).collect()
}

fn table(figures: &Map<String, Value>, indent: usize) -> String {
    let row = |(name, value): (&String, &Value)| {
        let name = format!("{:indent$}{name}", "");
        match (value, value.as_f64()) {
            (Value::Object(inner), _) => format!("{name}\n{}", table(inner, indent + 2)),
            (_, Some(number)) if value.is_f64() => format!("{name:<24}{number:>14.3}\n"),
            _ => format!("{name:<24}{:>10}\n", value.to_string()),
        }
    };
    figures.iter().map(row).collect()
}
