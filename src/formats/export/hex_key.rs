//! A key to a map's hexes, as CSV or Markdown: the terrain, river, towns and notes of each.

use std::collections::HashMap;
use std::io::{self, Write};

use glam::{DVec3, IVec3};
use rayon::prelude::*;

use super::format::Format;
use super::{Job, backdrop, overlay};
use crate::climate::{KOPPEN_CLASSES, koppen_class};
use crate::detail::cover::{Chance, Lie, Site};
use crate::detail::{Ground, Sampler};
use crate::formats::draft::{Draft, Finished};
use crate::gazetteer::{Gazetteer, Place, settle_watched};
use crate::map::overlay::hexes::Cell;
use crate::world::Kind;
use crate::{Error, LatLon, Result, Water};

const COLUMNS: [&str; 11] = [
    "hex",
    "lat",
    "lon",
    "terrain",
    "elevation_m",
    "climate",
    "region",
    "realm",
    "river",
    "town",
    "notes",
];
const MOST_HEXES: usize = 100_000;
/// So many are read between two looks at whether the job is cancelled.
const HEXES_AT_ONCE: usize = 4096;
/// Each hex is read at its middle and on two rings of six.
const SAMPLES: usize = 13;
/// The relief of hills and of mountains in a hex of 10 km.
const RELIEF_M: [f32; 2] = [130.0, 520.0];

/// Finds the hex that a place is in.
struct Index<'a> {
    cells: &'a [Cell],
    arc: f64,
    buckets: HashMap<IVec3, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn new(cells: &'a [Cell], arc: f64) -> Self {
        let mut buckets: HashMap<IVec3, Vec<usize>> = HashMap::new();
        for (index, cell) in cells.iter().enumerate() {
            buckets.entry((cell.centre / arc).floor().as_ivec3()).or_default().push(index);
        }
        Self { cells, arc, buckets }
    }

    fn find(&self, at: DVec3) -> Option<usize> {
        let (own, away) = ((at / self.arc).floor().as_ivec3(), |index: &usize| {
            self.cells[*index].centre.distance(at)
        });
        let near = (0..27)
            .filter_map(|i| self.buckets.get(&(own + IVec3::new(i % 3, i / 3 % 3, i / 9) - 1)))
            .flatten();
        near.copied()
            .min_by(|a, b| away(a).total_cmp(&away(b)))
            .filter(|index| away(index) < 0.72 * self.arc)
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

pub(super) fn write(job: &Job, is_markdown: bool) -> Result<Finished> {
    let (world, page) = (job.world, job.page(Format::HexKey { is_markdown })?);
    let (cells, cell_px) = overlay::cells(job, &page)?.unwrap_or_default();
    Error::unless_within("the number of hexes in a key", Some(cells.len()), 0..=MOST_HEXES)?;
    let (arc, gazetteer) = (cell_px * page.frame.pixel_arc(), Gazetteer::of(world));
    let (index, level) =
        (Index::new(&cells, arc), world.level_at_least(arc * world.grid.radius_m() / 6.0));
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
    let is_near = |town: &&Place| {
        town.kind.is_settlement()
            && town.near.distance(centre) < reach + world.grid.spacing_radians()
    };
    let towns: Vec<&Place> = gazetteer.places.iter().chain(&villages).filter(is_near).collect();
    // A town's very spot takes tiles to find, and hardly matters to a large hex.
    settle_watched(world, if is_close { &towns } else { &[] }, job.progress, 0.4..0.8)?;
    job.progress.begin("Tracing the rivers", 0.8..0.95)?;
    let towns = index.gather(towns.iter().map(|town| {
        (town.position(), format!("{} ({}, {})", town.name, town.kind.word(), town.population))
    }));
    let note = |marker: &crate::Marker| {
        if marker.note.is_empty() {
            marker.name.clone()
        } else {
            format!("{}: {}", marker.name, marker.note)
        }
    };
    let notes =
        index.gather(job.markers.iter().map(|marker| (marker.place.direction(), note(marker))));
    let rivers = rivers(job, &gazetteer, &index, &backdrop::rivers(job, &page.frame, level)?);

    let row = |(index, (cell, grounds)): (usize, (&Cell, &[Ground]))| {
        let (LatLon { lat, lon }, is_sea) =
            (LatLon::of(cell.centre), grounds[0].water == Water::Sea);
        let within = gazetteer.within(cell.centre, is_sea);
        let name = |is_realm: bool| {
            within
                .iter()
                .find(|area| (area.kind == Kind::Realm) == is_realm)
                .map(|area| area.name.to_string())
        };
        let class = usize::from(koppen_class(&sampler.climate(cell.centre, &grounds[0])))
            .checked_sub(1)
            .filter(|_| !is_sea);
        [
            cell.number.clone(),
            format!("{lat:.4}"),
            format!("{lon:.4}"),
            terrain(job, &sampler, cell.centre, grounds, arc),
            format!("{:.0}", grounds[0].elevation_m),
            class.map_or("", |class| KOPPEN_CLASSES[class].1).to_owned(),
            name(false).unwrap_or_default(),
            name(true).unwrap_or_default(),
            rivers[index].clone(),
            towns[index].join("; "),
            notes[index].join("; "),
        ]
    };
    job.progress.begin("Writing the key", 0.95..1.0)?;
    let hexes = cells.par_iter().zip(grounds.par_chunks(SAMPLES)).enumerate();
    let rows: Vec<[String; 11]> =
        hexes.map(|hex| job.progress.check().map(|()| row(hex))).collect::<Result<_>>()?;
    Draft::create(job.path)?
        .fill(|out| if is_markdown { markdown(&rows, out) } else { csv(&rows, out) })
}

fn samples(centre: DVec3, arc: f64) -> [DVec3; SAMPLES] {
    let (east, north) = LatLon::of(centre).east_north();
    std::array::from_fn(|index| {
        let reach = if index == 0 { 0.0 } else { [0.42, 0.24][index % 2] * arc };
        let (sin, cos) = libm::sincos(index as f64 * std::f64::consts::TAU / 12.0);
        (centre + (east * cos + north * sin) * reach).normalize()
    })
}

fn terrain(job: &Job, sampler: &Sampler, centre: DVec3, grounds: &[Ground], arc: f64) -> String {
    let count =
        |is_so: fn(Water) -> bool| grounds.iter().filter(|ground| is_so(ground.water)).count();
    let (seas, lakes) = (count(|water| water == Water::Sea), count(Water::is_lake));
    let dry: Vec<&Ground> = grounds
        .iter()
        .filter(|ground| ground.water != Water::Sea && !ground.water.is_lake())
        .collect();
    if 3 * dry.len() < SAMPLES {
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
        let lie = Lie::at(job.world, centre, (high_m - low_m) / width_m, width_m / 3.0);
        Site::new(
            ground,
            &sampler.climate(centre, ground),
            None,
            lie,
            Chance { blur: 1.0, ..Chance::default() },
        )
        .layers()
    };
    let layers: Vec<_> = dry.iter().map(layers).collect();
    let mean = |of: fn(&crate::detail::cover::Layers) -> f32| {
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
    job: &Job,
    gazetteer: &Gazetteer,
    index: &Index,
    lines: &[crate::detail::RiverLine],
) -> Vec<String> {
    let (world, mut greatest_m3s) = (job.world, vec![0f32; index.cells.len()]);
    for line in lines {
        line.points
            .iter()
            .filter_map(|&(at, _)| index.find(at))
            .for_each(|hex| greatest_m3s[hex] = greatest_m3s[hex].max(line.discharge_m3s));
    }
    let courses = gazetteer.places.iter().rev().filter_map(|place| Some((place, place.course()?)));
    let names: HashMap<usize, &str> = courses
        .flat_map(|(place, course)| {
            course.points.iter().map(|&at| (world.grid.cell_at(at), &*place.name))
        })
        .collect();
    let least_m3s = job
        .export
        .overlays
        .min_discharge
        .unwrap_or(0.05 * index.arc * world.recipe.radius_km + 1.0) as f32;
    let river = |(cell, m3s): (&Cell, f32)| {
        let near = crate::gazetteer::disc(
            &world.grid,
            cell.centre,
            0.6 * index.arc + 1.2 * world.grid.spacing_radians(),
        );
        let unlikeness = |cell: &usize| (world.hydrology.discharge_m3s[*cell] / m3s).ln().abs();
        let named =
            near.into_iter().filter(|cell| names.contains_key(cell) && unlikeness(cell) < 0.7);
        let name =
            named.min_by(|a, b| unlikeness(a).total_cmp(&unlikeness(b))).map(|cell| names[&cell]);
        format!("{} ({m3s:.0} m³/s)", name.unwrap_or(if m3s < 20.0 { "stream" } else { "river" }))
    };
    index
        .cells
        .iter()
        .zip(greatest_m3s)
        .map(|of| if of.1 < least_m3s { String::new() } else { river(of) })
        .collect()
}

/// With a byte-order mark, without which Excel misreads it.
fn csv(rows: &[[String; 11]], out: &mut impl Write) -> io::Result<()> {
    let field = |(column, text): (&str, &String)| {
        let is_number = matches!(column, "lat" | "lon" | "elevation_m");
        // A spreadsheet would run it as a formula.
        let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        if is_number || text.is_empty() {
            text.clone()
        } else {
            format!("\"{guard}{}\"", text.replace('"', "\"\""))
        }
    };
    write!(out, "\u{feff}{}\r\n", COLUMNS.join(","))?;
    rows.iter().try_for_each(|row| {
        write!(out, "{}\r\n", COLUMNS.into_iter().zip(row).map(field).collect::<Vec<_>>().join(","))
    })
}

fn markdown(rows: &[[String; 11]], out: &mut impl Write) -> io::Result<()> {
    let escaped = |letter: char| match letter {
        '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '<' | '>' | '&' | '~' | '$' => {
            format!("\\{letter}")
        }
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    writeln!(out, "| {} |\n{}|", COLUMNS.join(" | "), "|---".repeat(COLUMNS.len()))?;
    let cell = |text: &String| text.chars().map(escaped).collect::<String>();
    rows.iter().try_for_each(|row| {
        writeln!(out, "| {} |", row.iter().map(cell).collect::<Vec<_>>().join(" | "))
    })
}
