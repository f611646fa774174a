//! The towns, states, rivers, lakes, markers and notes of a save of Azgaar's Fantasy Map Generator.

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::path::Path;

use glam::DVec2;
use serde_json::Value;
use terrella_planet::algorithms::FlatRaster;
use terrella_planet::base::parse::shortened;
use terrella_planet::files::azgaar::{AzgaarMap, AzgaarSection, without_markup};
use terrella_planet::terrain::import::{PicturePlacement, UserMap};
use terrella_planet::{Brush, LatLon, Progress, Recipe, Result, Stroke, updated};

use super::OwnPlace;
use crate::world_state::{DrawnShape, PlaceKind};
use crate::{Importance, Marker};

const MASK_WIDTH_PX: u32 = 2048;
/// A border within this share of the map's width from the sea is put twice as far out to sea, since the
/// planet's coast is finer than the map's.
const COASTAL_SHARE: f64 = 0.0015;
/// Towns of fewer people are villages, and those of more are cities.
const TOWN_PEOPLE: [u64; 2] = [1000, 10_000];
const RIVER_POINTS: usize = 60;
/// A river's valley is this share of the map's width from its middle to its side.
const VALLEY_SHARE: f64 = 0.0015;

struct AzgaarReader {
    save: AzgaarMap,
    placement: PicturePlacement,
    notes: HashMap<String, Value>,
}

pub(super) fn read(path: &Path, recipe: Option<&Recipe>) -> Result<(Vec<OwnPlace>, Vec<Stroke>)> {
    let save = AzgaarMap::read(path)?;
    let placement = match recipe.filter(|recipe| recipe.heightmap.as_deref() == Some(path)) {
        Some(recipe) => PicturePlacement::of(
            &UserMap::read(path, 0, &Progress::default())?,
            recipe,
            &mut Vec::new(),
        )?,
        None => PicturePlacement::Degrees(save.bounds),
    };
    let notes = save
        .listed(AzgaarSection::Notes)
        .into_iter()
        .filter_map(|note| Some((note["id"].as_str()?.to_owned(), note)))
        .collect();
    let reader = AzgaarReader { save, placement, notes };
    let listed = |section: AzgaarSection| reader.save.listed(section).into_iter();
    let land = reader.save.land(MASK_WIDTH_PX);
    let mut places: Vec<OwnPlace> = listed(AzgaarSection::States)
        .filter_map(|state| reader.state(&state, land.as_ref()?))
        .collect();
    places.extend(listed(AzgaarSection::Burgs).filter_map(|burg| reader.burg(&burg)));
    places.extend(listed(AzgaarSection::Markers).filter_map(|marker| reader.marker(&marker)));
    places.extend(
        reader.save.labels.iter().filter_map(|(id, words, shift)| reader.label(id, words, *shift)),
    );
    let radius_km = recipe.map_or(Recipe::default().radius_km, |recipe| recipe.radius_km);
    let valley_km = VALLEY_SHARE * reader.save.bounds.width().to_radians() * radius_km;
    let lakes =
        listed(AzgaarSection::Features).filter_map(|feature| reader.lake(&feature, valley_km));
    let mut rivers: Vec<_> =
        listed(AzgaarSection::Rivers).filter_map(|river| reader.river(&river, valley_km)).collect();
    // A tributary needs its river to run into.
    rivers.sort_by(|a, b| b.1.amount.unwrap_or(0.0).total_cmp(&a.1.amount.unwrap_or(0.0)));
    let (waters, mut strokes): (Vec<OwnPlace>, Vec<Stroke>) = lakes.chain(rivers).unzip();
    places.extend(
        waters.into_iter().filter(|water| water.name.as_ref().is_some_and(|name| !name.is_empty())),
    );
    places.retain(|place| place.validate().is_ok());
    strokes.retain(|stroke| stroke.validate().is_ok());
    Ok((places, strokes))
}

impl AzgaarReader {
    fn place(&self, pixel: DVec2) -> LatLon {
        let at = LatLon::of(self.placement.place_at(pixel / self.save.size));
        LatLon::new((at.lat * 1e4).round() / 1e4, (at.lon * 1e4).round() / 1e4)
    }

    fn line(&self, pixels: &[DVec2]) -> Vec<LatLon> {
        pixels.iter().map(|&pixel| self.place(pixel)).collect()
    }

    fn point(&self, thing: &Value) -> Option<DrawnShape> {
        Some(DrawnShape::Point(self.place(DVec2::new(thing["x"].as_f64()?, thing["y"].as_f64()?))))
    }

    /// With the notes that the save has under any of some ids.
    fn named(&self, kind: PlaceKind, name: &str, shape: DrawnShape, ids: &[String]) -> OwnPlace {
        let note =
            ids.iter().find_map(|id| self.notes.get(id)?["legend"].as_str()).map(without_markup);
        OwnPlace {
            note,
            ..OwnPlace::new(kind, shortened(name.trim(), Marker::LONGEST_NAME), shape)
        }
    }

    fn burg(&self, burg: &Value) -> Option<OwnPlace> {
        let people = (burg["population"].as_f64()? * self.save.people_a_point()) as u64;
        let is_port = burg["port"].as_u64().is_some_and(|water| water > 0);
        let kind = match people {
            _ if burg["capital"] == 1 || burg["capital"] == true => PlaceKind::Capital,
            _ if people >= TOWN_PEOPLE[1] => PlaceKind::City,
            _ if people < TOWN_PEOPLE[0] => PlaceKind::Village,
            _ if is_port => PlaceKind::Port,
            _ => PlaceKind::Town,
        };
        let place = self.named(
            kind,
            burg["name"].as_str()?,
            self.point(burg)?,
            &[format!("burg{}", burg["i"])],
        );
        let importance = (kind != PlaceKind::Capital).then_some(Importance::Minor);
        Some(OwnPlace {
            population: Some(people.min(Marker::MOST_PEOPLE)),
            importance,
            goes_ashore: true,
            ..place
        })
    }

    fn marker(&self, marker: &Value) -> Option<OwnPlace> {
        let id = format!("marker{}", marker["i"]);
        let what = marker["type"].as_str().unwrap_or_default();
        let kinds = [
            ("volcano", PlaceKind::Volcano),
            ("ruin", PlaceKind::Ruin),
            ("dungeon", PlaceKind::Dungeon),
            ("lighthouse", PlaceKind::Tower),
            ("bridge", PlaceKind::Bridge),
        ];
        let kind = kinds
            .into_iter()
            .find(|(word, _)| what.starts_with(word))
            .map_or(PlaceKind::Pin, |(_, kind)| kind);
        let name = self.notes.get(&id).and_then(|note| note["name"].as_str()).unwrap_or(what);
        Some(OwnPlace {
            importance: Some(Importance::Minor),
            ..self.named(kind, name, self.point(marker)?, std::slice::from_ref(&id))
        })
    }

    fn label(&self, id: &str, words: &str, shift: DVec2) -> Option<OwnPlace> {
        let line = self.save.lines(&format!("textPath_{id}")).pop()?;
        let middle = line[0]
            .midpoint(line[line.len() - 1])
            .midpoint(line[(line.len() - 1) / 2].midpoint(line[line.len() / 2]));
        Some(self.named(
            PlaceKind::Label,
            words,
            DrawnShape::Point(self.place(middle + shift)),
            &[id.to_owned()],
        ))
    }

    fn state(&self, state: &Value, land: &FlatRaster<bool>) -> Option<OwnPlace> {
        let reach = COASTAL_SHARE * self.save.size.x;
        let out_to_sea = |&pixel: &DVec2| {
            let ways =
                (0..12).map(|turn| libm::sincos(f64::from(turn) * TAU / 12.0)).map(DVec2::from);
            let is_sea =
                |way: &DVec2| !land.values[land.index_at((pixel + *way * reach) / self.save.size)];
            self.place(pixel + ways.filter(is_sea).sum::<DVec2>().normalize_or_zero() * 2.0 * reach)
        };
        let mut polygons: Vec<Vec<Vec<LatLon>>> = Vec::new();
        let mut rings = self.save.lines(&format!("state{}", state["i"]));
        rings.sort_by_key(|ring| std::cmp::Reverse(ring.len()));
        for ring in rings.iter().filter(|ring| ring.len() > 3) {
            let outline: Vec<LatLon> = ring.iter().map(out_to_sea).collect();
            let holds_it = |polygon: &&mut Vec<Vec<LatLon>>| {
                let outer = DrawnShape::Area(vec![polygon[..1].to_vec()]).flat(1.0);
                outline.iter().all(|place| outer.holds(place.direction()))
            };
            match polygons.iter_mut().find(holds_it) {
                Some(polygon) => polygon.push(outline),
                None => polygons.push(vec![outline]),
            }
        }
        let ids = ["stateLabel", "state"].map(|kind| format!("{kind}{}", state["i"]));
        let people = (state["rural"].as_f64().unwrap_or(0.0)
            + state["urban"].as_f64().unwrap_or(0.0))
            * self.save.people_a_point();
        let realm =
            self.named(PlaceKind::Realm, state["name"].as_str()?, DrawnShape::Area(polygons), &ids);
        Some(OwnPlace { population: Some((people as u64).min(Marker::MOST_PEOPLE)), ..realm })
    }

    fn lake(&self, feature: &Value, bays_km: f64) -> Option<(OwnPlace, Stroke)> {
        let shore =
            self.line(&self.save.shore(feature).pop().filter(|_| feature["type"] == "lake")?);
        let stroke = updated!(Stroke {
            is_outline: true,
            radius_km: Some(bays_km),
            ..Stroke::new(Brush::Lake, shore.clone())
        });
        let name = feature["name"].as_str().unwrap_or_default();
        Some((
            self.named(
                PlaceKind::Lake,
                name,
                DrawnShape::Area(vec![vec![shore]]),
                &[format!("lake_{}", feature["i"])],
            ),
            stroke,
        ))
    }

    /// The save draws a river as an outline, down one bank and up the other.
    fn river(&self, river: &Value, valley_km: f64) -> Option<(OwnPlace, Stroke)> {
        let id = format!("river{}", river["i"]);
        let outline = self.save.lines(&id).concat();
        let lengths: Vec<f64> = outline
            .array_windows()
            .scan(0.0, |sum, [from, to]| {
                *sum += from.distance(*to);
                Some(*sum)
            })
            .collect();
        let whole = *lengths.last()?;
        let along = |share: f64| outline[lengths.partition_point(|&length| length < share * whole)];
        // It starts and ends at the mouth.
        let mut course: Vec<DVec2> = (0..=RIVER_POINTS)
            .rev()
            .map(|step| 0.5 * step as f64 / RIVER_POINTS as f64)
            .map(|share| along(share).midpoint(along(1.0 - share)))
            .collect();
        course.dedup();
        let course = self.line(&course);
        let flow = Brush::River.amount()?;
        let amount = river["discharge"].as_f64().map(|m3s| m3s.clamp(flow.least, flow.most));
        let stroke = updated!(Stroke {
            radius_km: Some(valley_km),
            amount,
            ..Stroke::new(Brush::River, course.clone())
        });
        let name =
            format!("{} {}", river["name"].as_str()?, river["type"].as_str().unwrap_or_default());
        Some((self.named(PlaceKind::River, &name, DrawnShape::Line(course), &[id]), stroke))
    }
}
