//! What must be done to a document to give it some places.

use std::sync::OnceLock;

use rayon::prelude::*;
use terrella_detail::PointSampler;
use terrella_planet::{Choice, Error, LatLon, Progress, Result};

use super::OwnPlace;
use super::snapping::with_snapped_borders;
use crate::document::Edit;
use crate::gazetteer::{Gazetteer, NamedPlace, ashore};
use crate::world_state::{Amendment, DrawnPlace, DrawnShape, PlaceKind, own_id};
use crate::{Marker, MarkerKind, WorldState};

/// A generated town whose point comes back within so many metres has not been moved.
const UNMOVED_M: f64 = 5.0;

struct PlaceEditor<'a> {
    world: &'a WorldState,
    markers: &'a [Marker],
    marker_ids: Vec<String>,
    point_sampler: PointSampler<'a>,
    gazetteer: OnceLock<Gazetteer>,
}

/// A place that the world already has is changed, and not added again.
pub fn edits_for(
    places: &[OwnPlace],
    world: &WorldState,
    markers: &[Marker],
    progress: &Progress,
) -> Result<Vec<Edit>> {
    places.iter().try_for_each(OwnPlace::validate)?;
    progress.begin("Adding the places", 1.0..1.0)?;
    let places = &with_snapped_borders(places, world);
    let editor = PlaceEditor {
        world,
        markers,
        marker_ids: markers.iter().map(Marker::id).collect(),
        point_sampler: PointSampler::new(world),
        gazetteer: OnceLock::new(),
    };
    let is_capital =
        |place: &OwnPlace| place.kind == Some(PlaceKind::Capital) && !place.goes_ashore;
    if places
        .iter()
        .any(|place| is_capital(place) || place.id.as_deref().is_some_and(is_generated_id))
    {
        editor.gazetteer.get_or_init(|| Gazetteer::of(world));
    }
    let edits = places.par_iter().map(|place| progress.check().and_then(|()| editor.edits(place)));
    let mut edits = edits.collect::<Result<Vec<_>>>()?.concat();
    let capitals = places
        .iter()
        .filter(|place| is_capital(place) && !place.id.as_deref().is_some_and(is_generated_id));
    edits.extend(capitals.flat_map(|capital| editor.realm_for(capital, places)).flatten());
    Ok(edits)
}

/// Other programs number their features, which is no business of ours.
fn is_generated_id(id: &str) -> bool {
    let is_of = |kind: &PlaceKind| {
        id.strip_prefix(Choice::word(*kind)).and_then(|rest| rest.strip_prefix('-'))
    };
    PlaceKind::ALL
        .iter()
        .filter_map(is_of)
        .any(|rest| rest.len() == 6 && rest.bytes().all(|digit| digit.is_ascii_hexdigit()))
        || id.starts_with("village-") && id.matches('-').count() == 2
}

impl PlaceEditor<'_> {
    fn edits(&self, place: &OwnPlace) -> Result<Vec<Edit>> {
        let name = place.name.as_deref().unwrap_or_default();
        let id = match (&place.id, &place.shape) {
            (Some(id), _) if is_generated_id(id) => return self.change(id, place),
            (Some(id), _) if id.starts_with("own-") => id.clone(),
            (_, Some(shape)) => own_id(name, shape.first()),
            (id, None) => return Err(unknown(id.as_deref().unwrap_or_default())),
        };
        let marker =
            self.marker_ids.iter().position(|own| *own == id).map(|index| &self.markers[index]);
        let drawn = self.world.amendments.drawn(&id);
        let shape = place
            .shape
            .clone()
            .or(marker.map(|of| DrawnShape::Point(of.place)))
            .or(drawn.map(|of| of.shape.clone()));
        let shape = shape.ok_or_else(|| unknown(&id))?;
        let kind =
            place.kind.or(marker.map(|of| of.kind.into())).or(drawn.map(|of| of.kind)).unwrap_or(
                match shape {
                    DrawnShape::Point(_) => PlaceKind::Pin,
                    DrawnShape::Line(_) => PlaceKind::Line,
                    DrawnShape::Area(_) => PlaceKind::Region,
                },
            );
        let is_kept_road = |line: &[LatLon]| {
            self.world
                .amendments
                .roads
                .iter()
                .any(|road| road.path[0] == line[0] && road.path.last() == line.last())
        };
        Ok(match (MarkerKind::ALL.iter().find(|&&own| PlaceKind::from(own) == kind), &shape) {
            (Some(_), _) if place.is_deleted => {
                return Err(Error::Invalid(format!(
                    "{name:?} is a marker; delete it in the window"
                )));
            }
            (Some(&kind), &DrawnShape::Point(at)) => vec![Edit::PutMarker(self.marker(
                place,
                Marker { id: Some(id), kind, place: at, ..marker.cloned().unwrap_or_default() },
            ))],
            (_, DrawnShape::Line(line))
                if kind == PlaceKind::Road && name.is_empty() && is_kept_road(line) =>
            {
                Vec::new()
            }
            _ => vec![
                Edit::Draw(id.clone(), DrawnPlace { kind, shape }),
                Edit::Amend(id.clone(), self.amendment(&id, place)),
            ],
        })
    }

    fn marker(&self, place: &OwnPlace, was: Marker) -> Marker {
        let marker = Marker {
            name: place.name.clone().unwrap_or(was.name),
            note: place.note.clone().unwrap_or(was.note),
            is_secret: place.is_secret.unwrap_or(was.is_secret),
            population: place.population.or(was.population),
            label_at: place.label_at.or(was.label_at),
            importance: place.importance.unwrap_or(was.importance),
            ..was
        };
        if place.goes_ashore {
            Marker {
                place: ashore(&self.point_sampler, marker.place, marker.kind == MarkerKind::Port),
                ..marker
            }
        } else {
            marker.grounded(self.world)
        }
    }

    fn amendment(&self, id: &str, place: &OwnPlace) -> Amendment {
        let was = self.world.amendments.places.get(id).cloned().unwrap_or_default();
        Amendment {
            name: place.name.clone().or(was.name),
            note: place.note.clone().unwrap_or(was.note),
            is_secret: place.is_secret.unwrap_or(was.is_secret),
            population: place.population.or(was.population),
            label_at: place.label_at.or(was.label_at),
            is_deleted: place.is_deleted,
            ..was
        }
    }

    fn change(&self, id: &str, place: &OwnPlace) -> Result<Vec<Edit>> {
        let gazetteer = self.gazetteer.get_or_init(|| Gazetteer::of(self.world));
        let found: Option<NamedPlace> =
            gazetteer.place(id).cloned().or_else(|| gazetteer.village(id));
        let mut change = self.amendment(id, place);
        let Some(found) = found else {
            // One that was deleted or cleared away comes back.
            let is_known =
                crate::gazetteer::register(self.world).entries.iter().any(|entry| entry.id == id)
                    || self.world.amendments.places.contains_key(id);
            return if is_known {
                Ok(vec![Edit::Amend(id.to_owned(), change)])
            } else {
                Err(unknown(id))
            };
        };
        let mut edits = Vec::new();
        match &place.shape {
            shape if found.kind.is_settlement() => {
                let stands = found.settled(&self.point_sampler).at;
                let is_moved = |to: &LatLon| {
                    to.direction().distance(stands) * self.world.grid.radius_m() > UNMOVED_M
                };
                change.moved_to =
                    shape.as_ref().map(DrawnShape::first).filter(is_moved).or(change.moved_to);
                change.pinned_at.get_or_insert(LatLon::of(stands));
            }
            None | Some(DrawnShape::Point(_)) => {}
            Some(shape) => {
                let kind = place.kind.unwrap_or(found.kind);
                edits.push(Edit::Draw(id.to_owned(), DrawnPlace { kind, shape: shape.clone() }));
            }
        }
        edits.push(Edit::Amend(id.to_owned(), change));
        Ok(edits)
    }

    /// A capital in the wild founds a realm.
    fn realm_for(&self, capital: &OwnPlace, all: &[OwnPlace]) -> Option<[Edit; 2]> {
        let at = capital.shape.as_ref()?.first();
        let rules_it = |shape: &DrawnShape| {
            shape.flat(1.0).holds(at.direction())
                || shape.first().direction().distance(at.direction())
                    < self.world.grid.spacing_radians()
        };
        let is_ruled = all.iter().any(|place| {
            place.kind == Some(PlaceKind::Realm) && place.shape.as_ref().is_some_and(rules_it)
        }) || self
            .gazetteer
            .get()?
            .within(at.direction(), false)
            .iter()
            .any(|area| area.kind == PlaceKind::Realm);
        let name = format!("Realm of {}", capital.name.as_deref().filter(|_| !is_ruled)?);
        let id = own_id(&name, at);
        let change = Amendment {
            name: Some(name),
            is_secret: capital.is_secret.unwrap_or(false),
            ..Amendment::default()
        };
        Some([
            Edit::Draw(
                id.clone(),
                DrawnPlace { kind: PlaceKind::Realm, shape: DrawnShape::Point(at) },
            ),
            Edit::Amend(id, change),
        ])
    }
}

fn unknown(id: &str) -> Error {
    Error::Invalid(format!(
        "this world has no place with the id {id:?}; a new place has coordinates and no id"
    ))
}
