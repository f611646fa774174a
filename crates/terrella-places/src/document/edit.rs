//! Every change that can be made to a document.

use std::path::Path;
use std::sync::Arc;

use terrella_planet::{LatLon, Recipe, Sculpting, Stroke};

use super::plan::Origin;
use super::{DocumentState, Plan};
use crate::Marker;
use crate::world_state::{
    Amendment, Claim, DrawnPlace, HistoryEdits, KeptRoad, PlanChoices, SavedPage,
};

/// An index that is out of range changes nothing.
#[derive(Clone, Debug)]
pub enum Edit {
    /// Changes the settings, and not yet the world.
    Settings(Box<Recipe>),
    /// Makes the land anew from the settings. Markers, strokes and the file stay if it is the same
    /// place; else only the markers, and only on request.
    Generate {
        carries_markers: bool,
    },
    /// Runs the settings on the present land, which they must not remake.
    ApplySettings,
    /// Other settings and sculpting for the present land, all at once.
    Revise(Box<Recipe>, Sculpting),
    AddMarker(Marker),
    SetMarker(usize, Marker),
    RemoveMarker(usize),
    /// Replaces the marker with the same id, or else adds it.
    PutMarker(Marker),
    /// Gives the place with this id its shape.
    Draw(String, DrawnPlace),
    SetUnpeopled(bool),
    /// Saves a page under a name, or deletes it.
    Page(String, Option<SavedPage>),
    /// The choices for the plan of the town with this id.
    PlanTown(String, PlanChoices),
    /// All that the user has changed of the past, after a change to the place or the event with this id.
    Retell(String, HistoryEdits),
    /// Several edits as one step.
    All(Vec<Edit>),
    /// All that the user has changed of the gazetteer's place with this id.
    Amend(String, Amendment),
    /// Has an area's names imitate some words, and renames the places in it by their ids.
    Imitate {
        area: String,
        words: Vec<String>,
        names: Vec<(String, String)>,
    },
    Claim(Claim),
    AddRoad(Vec<LatLon>),
    SetRoadSecret(usize, bool),
    RemoveRoad(usize),
    AddStroke(Stroke),
    RemoveStroke(usize),
    SeaLevel {
        metres: f64,
    },
}

/// What is edited a little at a time.
#[derive(Clone, PartialEq)]
pub(super) enum EditSubject {
    Settings,
    Marker(usize),
    Place(String),
    Page(String),
    TownPlan(String, usize),
    History(String),
}

impl Edit {
    pub(super) fn subject(&self) -> Option<EditSubject> {
        match self {
            Self::Settings(_) => Some(EditSubject::Settings),
            Self::SetMarker(index, _) => Some(EditSubject::Marker(*index)),
            Self::Amend(id, _) => Some(EditSubject::Place(id.clone())),
            Self::Page(name, Some(_)) => Some(EditSubject::Page(name.clone())),
            Self::PlanTown(id, choices) => {
                Some(EditSubject::TownPlan(id.clone(), choices.buildings.len()))
            }
            Self::Retell(id, _) => Some(EditSubject::History(id.clone())),
            _ => None,
        }
    }

    pub(super) fn applied_to(
        self,
        mut state: DocumentState,
        has_file: bool,
        unused_file: usize,
    ) -> DocumentState {
        let DocumentState { work, settings } = &mut state;
        let is_pristine = !has_file && !work.has_additions();
        let plan = &mut work.plan;
        let markers = &mut work.markers;
        let amendments = &mut work.amendments;
        match self {
            Self::Settings(recipe) => *settings = recipe.into(),
            Self::Generate { .. } if plan.recipe == **settings && plan.has_been_built() => {
                // Only a picture can have changed.
                if plan.recipe.heightmap.as_deref().is_some_and(Path::is_file) {
                    *plan = Arc::new(plan.successor().on_new_land(Origin::Recipe));
                }
            }
            Self::Generate { .. } if plan.is_same_place(settings) => {
                *plan = with_settings(plan, settings, is_pristine);
            }
            Self::Generate { carries_markers } => {
                *plan = Arc::new(Plan::new(Recipe::clone(settings)));
                work.file = unused_file;
                *amendments = Arc::default();
                if !carries_markers {
                    *markers = Arc::default();
                }
            }
            Self::ApplySettings => *plan = with_settings(plan, settings, is_pristine),
            Self::Revise(recipe, sculpting) => {
                let mut next = plan.successor().sculpted(&sculpting);
                next.recipe = *recipe.clone();
                *plan = next.into();
                *settings = recipe.into();
            }
            Self::AddMarker(marker) => Arc::make_mut(markers).push(marker),
            Self::SetMarker(index, marker) if index < markers.len() => {
                let id = Some(markers[index].id());
                Arc::make_mut(markers)[index] = Marker { id, ..marker };
            }
            Self::PutMarker(marker) => {
                let id = marker.id();
                let is_it =
                    |own: &Marker| own.id.as_ref().map_or_else(|| own.id() == id, |own| *own == id);
                match markers.iter().position(is_it) {
                    Some(index) => Arc::make_mut(markers)[index] = marker,
                    None => Arc::make_mut(markers).push(marker),
                }
            }
            Self::Draw(id, place) => {
                let amendments = Arc::make_mut(amendments);
                amendments.places.entry(id.clone()).or_default();
                match amendments.drawn.iter_mut().find(|(own, _)| *own == id) {
                    Some((_, drawn)) => *drawn = place,
                    None => amendments.drawn.push((id, place)),
                }
            }
            Self::SetUnpeopled(is_unpeopled) => {
                Arc::make_mut(amendments).is_unpeopled = is_unpeopled
            }
            Self::Page(name, Some(page)) => _ = Arc::make_mut(amendments).pages.insert(name, page),
            Self::Page(name, None) => _ = Arc::make_mut(amendments).pages.remove(&name),
            Self::PlanTown(id, choices) => _ = Arc::make_mut(amendments).plans.insert(id, choices),
            Self::Retell(_, history) => Arc::make_mut(amendments).history = history,
            Self::All(edits) => {
                return edits
                    .into_iter()
                    .fold(state, |state, edit| edit.applied_to(state, has_file, unused_file));
            }
            Self::RemoveMarker(index) if index < markers.len() => {
                Arc::make_mut(markers).remove(index);
            }
            Self::Amend(id, change) => _ = Arc::make_mut(amendments).places.insert(id, change),
            Self::Imitate { area, words, names } => {
                let amendments = Arc::make_mut(amendments);
                amendments.tongues.insert(area, words);
                for (id, name) in names {
                    amendments.places.entry(id).or_default().name = Some(name);
                }
            }
            Self::Claim(claim) => Arc::make_mut(amendments).claims.push(claim),
            Self::AddRoad(path) => {
                Arc::make_mut(amendments).roads.push(KeptRoad { path, is_secret: false })
            }
            Self::SetRoadSecret(index, is_secret) if index < amendments.roads.len() => {
                Arc::make_mut(amendments).roads[index].is_secret = is_secret;
            }
            Self::RemoveRoad(index) if index < amendments.roads.len() => {
                Arc::make_mut(amendments).roads.remove(index);
            }
            Self::AddStroke(stroke) => change(plan, |next| next.add(stroke)),
            Self::RemoveStroke(index) if index < plan.strokes.len() => {
                change(plan, |next| drop(next.strokes.remove(index)));
            }
            Self::SeaLevel { metres } => change(plan, |next| next.sea_level_m = metres),
            Self::SetMarker(..)
            | Self::RemoveMarker(_)
            | Self::RemoveStroke(_)
            | Self::SetRoadSecret(..)
            | Self::RemoveRoad(_) => {}
        }
        state
    }
}

fn change(plan: &mut Arc<Plan>, edit: impl FnOnce(&mut Plan)) {
    let mut next = plan.successor();
    edit(&mut next);
    *plan = next.into();
}

/// A world that nobody has worked on has no ground to keep in place, so it becomes what its recipe
/// alone would make.
fn with_settings(plan: &Arc<Plan>, settings: &Recipe, is_pristine: bool) -> Arc<Plan> {
    let mut next = plan.successor();
    next.recipe = settings.clone();
    if !plan.recipe.has_same_land(settings) {
        next = next.on_new_land(Origin::Recipe);
    } else if is_pristine {
        next = next.on_new_land(Origin::EarlierHeights);
    }
    next.into()
}
