//! A key to a map's hexes, as CSV or Markdown: the terrain, river, towns and notes of each.

use std::collections::HashMap;
use std::io;
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DVec3, IVec3};
use rayon::prelude::*;
use terrella_detail::cover::{CoverInputs, CoverNoise, SlopeSample};
use terrella_detail::{Ground, PointSampler, Sampler};
use terrella_places::gazetteer::{Gazetteer, NamedPlace, PlaceOrigin};
use terrella_places::world_state::PlaceKind;
use terrella_planet::base::units::Quantity;
use terrella_planet::climate::{KOPPEN_CLASSES, koppen_class};
use terrella_planet::files::draft::{DraftFile, Finished};
use terrella_planet::{Detail, Error, LatLon, Result, Water};

use super::{ExportJob, FileFormat, HexKeyOptions};
use crate::map::overlay::hexes::HexCell;
use crate::map::paint::{MapPage, backdrop, overlay};

/// The heights' column is named for their unit.
const COLUMNS: [&str; 13] = [
    "hex",
    "lat",
    "lon",
    "terrain",
    "elevation",
    "climate",
    "region",
    "realm",
    "river",
    "town",
    "notes",
    "planet_hex",
    "about",
];
type KeyRow = [String; COLUMNS.len()];

const MOST_HEXES: usize = 100_000;
/// So many are read between two looks at whether the job is cancelled.
const HEXES_AT_ONCE: usize = 4096;
/// All of a cell is within this share of its width from its middle.
const CORNER_SHARE: f64 = 0.72;
/// Each hex is read at its middle and on two rings of six.
const SAMPLES: usize = 13;
/// The relief of hills and of mountains in a hex of 10 km.
const RELIEF_M: [f32; 2] = [130.0, 520.0];

/// Finds the hex that a place is in.
struct Index<'a> {
    cells: &'a [HexCell],
    arc: f64,
    buckets: HashMap<IVec3, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn new(cells: &'a [HexCell], arc: f64) -> Self {
        let mut buckets: HashMap<IVec3, Vec<usize>> = HashMap::new();
        for (index, cell) in cells.iter().enumerate() {
            buckets.entry((cell.centre / arc).floor().as_ivec3()).or_default().push(index);
        }
        Self { cells, arc, buckets }
    }

    /// The hexes around a place, with how far each one's middle is.
    fn near(&self, at: DVec3) -> impl Iterator<Item = (f64, usize)> {
        let own = (at / self.arc).floor().as_ivec3();
        let buckets = (0..27).filter_map(move |i| {
            self.buckets.get(&(own + IVec3::new(i % 3, i / 3 % 3, i / 9) - 1))
        });
        buckets.flatten().map(move |&index| (self.cells[index].centre.distance(at), index))
    }

    fn find(&self, at: DVec3) -> Option<usize> {
        let nearest = self.near(at).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.filter(|&(away, _)| away < CORNER_SHARE * self.arc).map(|(_, index)| index)
    }

    /// Whether all within so many radians of a place is in one hex, or off the map.
    fn is_sure(&self, at: DVec3, radians: f64) -> bool {
        let Some(own) = self.find(at) else {
            let reach = CORNER_SHARE * self.arc + radians;
            return self.cells.iter().all(|cell| cell.centre.distance_squared(at) > reach * reach);
        };
        let middle = self.cells[own].centre;
        let is_clear = |(away, other): (f64, usize)| {
            let to_side = (away * away - middle.distance_squared(at))
                / (2.0 * middle.distance(self.cells[other].centre));
            other == own || to_side > radians
        };
        middle.distance(at) + radians < CORNER_SHARE * self.arc && self.near(at).all(is_clear)
    }

    /// Some words for each hex.
    fn gather(&self, things: impl Iterator<Item = (DVec3, String)>) -> Vec<Vec<String>> {
        let mut lists = vec![Vec::new(); self.cells.len()];
        things
            .filter_map(|(at, words)| Some((self.find(at)?, words)))
            .for_each(|(index, words)| lists[index].push(words));
        lists
    }
}

pub(super) fn write(job: &ExportJob, options: &HexKeyOptions) -> Result<Finished> {
    let world = job.world;
    let is_markdown = job.format == FileFormat::Markdown;
    let page = MapPage::of(&options.page, world.grid.radius_m(), false)?;
    let (cells, cell_px) = overlay::cells(job, &options.page, &page)?.unwrap_or_default();
    Error::unless_within("the number of hexes in a key", Some(cells.len()), 0..=MOST_HEXES)?;
    let arc = cell_px * page.frame.pixel_arc();
    let gazetteer = Gazetteer::of(world);
    let index = Index::new(&cells, arc);
    let level = world.level_at_least(arc * world.grid.radius_m() / 6.0);
    let sampler = Sampler::new(world, level);
    job.progress.begin("Reading the hexes", 0.0..0.4)?;
    let mut grounds = Vec::with_capacity(SAMPLES * cells.len());
    for some in cells.chunks(HEXES_AT_ONCE) {
        let places: Vec<DVec3> = some.iter().flat_map(|cell| samples(cell.centre, arc)).collect();
        grounds.extend(sampler.grounds(&places));
        job.progress.advance((grounds.len() / SAMPLES) as f32 / cells.len() as f32)?;
    }

    let (centre, reach) = page.frame.cap();
    let is_close = arc < 3.0 * world.grid.spacing_radians();
    let villages = if is_close { gazetteer.villages(centre, reach) } else { Vec::new() };
    let towns = gazetteer.places.iter().filter(|town| town.kind.is_built());
    let towns: Vec<&NamedPlace> = towns.chain(&villages).collect();
    let spots = spots(job, &index, &towns)?;
    let mut town_in = HashMap::new();
    for &at in spots.iter().rev() {
        town_in.extend(index.find(at).map(|hex| (hex, at)));
    }
    let relics = gazetteer.relics_near(centre, reach);
    let told = towns
        .iter()
        .copied()
        .zip(spots.iter().copied())
        .filter(|(town, _)| town.kind != PlaceKind::Village)
        .chain(relics.iter().map(|relic| (relic, relic.near)));
    let abouts = index.gather(
        told.filter(|&(_, at)| index.find(at).is_some())
            .map(|(place, at)| (at, gazetteer.page(place).text.to_string())),
    );
    job.progress.begin("Tracing the rivers", 0.8..0.95)?;
    let towns = index.gather(towns.iter().zip(spots).map(|(town, at)| {
        let people =
            if town.population > 0 { format!(", {}", town.population) } else { String::new() };
        (at, format!("{} ({}{people})", town.name, town.kind.word()))
    }));
    let height = options.units.of(Quantity::HeightM);
    let point_sampler = PointSampler::new(world);
    let note = |marker: &terrella_places::Marker| {
        if marker.note.is_empty() {
            marker.name.clone()
        } else {
            format!("{}: {}", marker.name, marker.note)
        }
    };
    let noted = gazetteer
        .places
        .iter()
        .chain(&villages)
        .filter(|place| place.origin != PlaceOrigin::Marker && !place.note.is_empty());
    let noted = noted.map(|place| (place.position(), format!("{}: {}", place.name, place.note)));
    let notes = index.gather(
        job.markers.iter().map(|marker| (marker.place.direction(), note(marker))).chain(noted),
    );
    let rivers =
        rivers(job, options, &gazetteer, &index, &backdrop::rivers(job, &page.frame, level)?);

    let row = |(index, (cell, grounds)): (usize, (&HexCell, &[Ground]))| {
        let LatLon { lat, lon } = LatLon::of(cell.centre);
        // A hex that holds a town is told of by the town's land, however much of it is water.
        let town = town_in.get(&index).copied();
        let mut grounds = grounds.to_vec();
        let middle = town.filter(|_| grounds[0].water.is_still()).inspect(|&at| {
            let ground = point_sampler.ground(at, world.level_of(Detail::Regional));
            grounds
                .insert(0, Ground { water: Water::Dry, elevation_m: ground.surface_m, ..ground });
        });
        let middle = middle.unwrap_or(cell.centre);
        let is_sea = grounds[0].water == Water::Sea;
        let within = gazetteer.within(middle, is_sea);
        let name = |is_realm: bool| {
            within
                .iter()
                .find(|area| (area.kind == PlaceKind::Realm) == is_realm)
                .map(|area| area.name.to_string())
        };
        let class = usize::from(koppen_class(&sampler.climate(middle, &grounds[0])))
            .checked_sub(1)
            .filter(|_| !is_sea);
        [
            cell.number.clone(),
            format!("{lat:.4}"),
            format!("{lon:.4}"),
            terrain(job, &sampler, middle, &grounds, arc, town.is_some()),
            format!("{:.0}", height.shown(grounds[0].elevation_m.into())),
            class.map_or("", |class| KOPPEN_CLASSES[class].1).to_owned(),
            name(false).unwrap_or_default(),
            name(true).unwrap_or_default(),
            rivers[index].clone(),
            towns[index].join("; "),
            notes[index].join("; "),
            cell.planet_number.clone(),
            abouts[index].join(" "),
        ]
    };
    job.progress.begin("Writing the key", 0.95..1.0)?;
    let hexes = cells.par_iter().zip(grounds.par_chunks(SAMPLES)).enumerate();
    let rows: Vec<KeyRow> =
        hexes.map(|hex| job.progress.check().map(|()| row(hex))).collect::<Result<_>>()?;
    let heads = COLUMNS.map(|name| {
        if name == "elevation" { format!("{name}_{}", height.symbol) } else { name.into() }
    });
    DraftFile::create(job.path)?.fill(|out| {
        if is_markdown { markdown(&heads, &rows, out) } else { csv(&heads, &rows, out) }
    })
}

/// Where each town is, as nearly as it takes to tell its hex.
fn spots(job: &ExportJob, index: &Index, towns: &[&NamedPlace]) -> Result<Vec<DVec3>> {
    job.progress.begin("Finding the towns", 0.4..0.8)?;
    let point_sampler = PointSampler::for_places(
        job.world,
        towns.iter().map(|town| town.near).filter(|&at| index.find(at).is_some()),
    );
    let done = AtomicUsize::new(0);
    let spot = |town: &&NamedPlace| {
        job.progress.advance(done.fetch_add(1, Ordering::Relaxed) as f32 / towns.len() as f32)?;
        Ok(town.settled_enough(&point_sampler, |at, radians| index.is_sure(at, radians)))
    };
    towns.par_iter().map(spot).collect()
}

fn samples(centre: DVec3, arc: f64) -> [DVec3; SAMPLES] {
    let (east, north) = LatLon::of(centre).east_north();
    std::array::from_fn(|index| {
        let reach = if index == 0 { 0.0 } else { [0.42, 0.24][index % 2] * arc };
        let (sin, cos) = libm::sincos(index as f64 * std::f64::consts::TAU / 12.0);
        (centre + (east * cos + north * sin) * reach).normalize()
    })
}

fn terrain(
    job: &ExportJob,
    sampler: &Sampler,
    centre: DVec3,
    grounds: &[Ground],
    arc: f64,
    has_town: bool,
) -> String {
    let count =
        |is_so: fn(Water) -> bool| grounds.iter().filter(|ground| is_so(ground.water)).count();
    let seas = count(|water| water == Water::Sea);
    let lakes = count(Water::is_lake);
    let dry: Vec<&Ground> = grounds.iter().filter(|ground| !ground.water.is_still()).collect();
    if 3 * dry.len() < SAMPLES && !has_town {
        return if lakes > seas {
            "lake"
        } else if dry.is_empty() {
            "sea"
        } else {
            "coastal water"
        }
        .to_owned();
    }
    let (low_m, high_m) = dry.iter().fold((f32::MAX, f32::MIN), |(low, high), of| {
        (low.min(of.surface_m), high.max(of.surface_m))
    });
    let width_m = (arc * job.world.grid.radius_m()) as f32;
    let relief_m = (high_m - low_m) / (width_m / 10_000.0).powf(0.45);
    let layers = |ground: &&Ground| {
        let lie = SlopeSample::at(job.world, centre, (high_m - low_m) / width_m, width_m / 3.0);
        CoverInputs::new(
            ground,
            &sampler.climate(centre, ground),
            None,
            lie,
            CoverNoise { blur: 1.0, ..CoverNoise::default() },
        )
        .layers()
    };
    let layers: Vec<_> = dry.iter().map(layers).collect();
    let mean = |of: fn(&terrella_detail::cover::Layers) -> f32| {
        layers.iter().map(of).sum::<f32>() / layers.len() as f32
    };
    let covers = [
        (mean(|of| of.ice.max(of.snow)) > 0.5, "ice"),
        (mean(|of| of.salt) > 0.4, "salt pan"),
        (mean(|of| of.sand) > 0.45, "dunes"),
        (mean(|of| of.wetland) > 0.4, "marsh"),
        (mean(|of| of.trees) > 0.5, "forest"),
        (mean(|of| of.moisture) < 0.22, "desert"),
        (sampler.climate(centre, dry[0]).warmest_month_c() < 10.0, "tundra"),
    ];
    let cover = covers.into_iter().find(|&(is_so, _)| is_so).map_or("grassland", |(_, name)| name);
    let relief =
        ["plain", "hills", "mountains"][RELIEF_M.partition_point(|&least| least < relief_m)];
    format!(
        "{relief}, {cover}{}",
        if seas > 0 {
            ", coast"
        } else if lakes > 0 {
            ", lake"
        } else {
            ""
        }
    )
}

/// The greatest river through each hex, by its name if it has one.
fn rivers(
    job: &ExportJob,
    options: &HexKeyOptions,
    gazetteer: &Gazetteer,
    index: &Index,
    lines: &[terrella_detail::RiverLine],
) -> Vec<String> {
    let world = job.world;
    let mut greatest_m3s = vec![0f32; index.cells.len()];
    for line in lines {
        line.points
            .iter()
            .filter_map(|&(at, _)| index.find(at))
            .for_each(|hex| greatest_m3s[hex] = greatest_m3s[hex].max(line.discharge_m3s));
    }
    let courses = gazetteer
        .places
        .iter()
        .rev()
        .filter(|place| place.origin != PlaceOrigin::Drawn)
        .filter_map(|place| Some((place, place.course()?)));
    let names: HashMap<usize, &str> = courses
        .flat_map(|(place, course)| {
            course.points.iter().map(|&at| (world.grid.cell_at(at), &*place.name))
        })
        .collect();
    let least_m3s =
        options.min_discharge_m3s.unwrap_or(0.05 * index.arc * world.recipe.radius_km + 1.0) as f32;
    let river = |(cell, m3s): (&HexCell, f32)| {
        let near = terrella_places::gazetteer::disc(
            &world.grid,
            cell.centre,
            0.6 * index.arc + 1.2 * world.grid.spacing_radians(),
        );
        let unlikeness = |cell: &usize| (world.hydrology.discharge_m3s[*cell] / m3s).ln().abs();
        let named =
            near.into_iter().filter(|cell| names.contains_key(cell) && unlikeness(cell) < 0.7);
        let name =
            named.min_by(|a, b| unlikeness(a).total_cmp(&unlikeness(b))).map(|cell| names[&cell]);
        let is_drawn_here = |river: &&NamedPlace| {
            river.origin == PlaceOrigin::Drawn
                && river.course().is_some_and(|course| {
                    course.points.iter().any(|at| at.distance(cell.centre) < 0.6 * index.arc)
                })
        };
        let name = gazetteer
            .of_kind(PlaceKind::River)
            .find(is_drawn_here)
            .map(|river| &*river.name)
            .or(name);
        let name = name.unwrap_or(if m3s < 20.0 { "stream" } else { "river" });
        let flow = options.units.of(Quantity::DischargeM3s);
        format!("{name} ({:.0} {})", flow.shown(m3s.into()), flow.symbol)
    };
    index
        .cells
        .iter()
        .zip(greatest_m3s)
        .map(|of| if of.1 < least_m3s { String::new() } else { river(of) })
        .collect()
}

/// With a byte-order mark, without which Excel misreads it.
fn csv(heads: &KeyRow, rows: &[KeyRow], out: &mut impl Write) -> io::Result<()> {
    let field = |(column, text): (&str, &String)| {
        let is_number = matches!(column, "lat" | "lon" | "elevation");
        // A spreadsheet would run it as a formula.
        let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        if is_number || text.is_empty() {
            text.clone()
        } else {
            format!("\"{guard}{}\"", text.replace('"', "\"\""))
        }
    };
    write!(out, "\u{feff}{}\r\n", heads.join(","))?;
    rows.iter().try_for_each(|row| {
        write!(out, "{}\r\n", COLUMNS.into_iter().zip(row).map(field).collect::<Vec<_>>().join(","))
    })
}

fn markdown(heads: &KeyRow, rows: &[KeyRow], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "| {} |\n{}|", heads.join(" | "), "|---".repeat(COLUMNS.len()))?;
    let cell = |text: &String| super::markdown::escaped(text);
    rows.iter().try_for_each(|row| {
        writeln!(out, "| {} |", row.iter().map(cell).collect::<Vec<_>>().join(" | "))
    })
}
