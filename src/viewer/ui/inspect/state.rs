//! The tool in hand, and what it is used on.

use std::sync::Arc;

use terrella_maps::map::overlay;
use terrella_places::gazetteer::{NamedPlace, settle_all};
use terrella_places::town::TownPlan;
use terrella_places::{MarkerKind, Probe, View};
use terrella_planet::{Detail, LatLon};

use super::flat_state::FlatMap;
use super::readout;
use super::route::Ruler;
use crate::viewer::Globe;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::{Task, WorldQuery};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Inspect,
    Measure,
    Mark,
    /// Puts the marker of this index somewhere else.
    Move(usize),
    /// Puts the town in the inspector somewhere else.
    MoveTown,
    /// Paints land into the realm in the inspector, or out of any.
    Claim,
    /// Draws an area or a line, to be named.
    Draw,
    Sculpt,
}

/// What a click fell on.
pub(crate) enum Hit {
    Marker(usize),
    Named(Box<NamedPlace>),
}

impl Tool {
    pub fn takes_drags(self) -> bool {
        matches!(self, Self::Sculpt | Self::Claim | Self::Draw)
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::Inspect => "Drag to move, scroll to zoom, right-drag to tilt, click to inspect",
            Self::Measure => "Click places or markers to measure between them",
            Self::Mark => "Click where the marker goes",
            Self::Move(_) => "Click the marker's new place",
            Self::MoveTown => "Click the town's new place",
            Self::Claim => "Drag to paint the realm, middle-drag or keys to move",
            Self::Draw => "Drag round the area or along the line, middle-drag or keys to move",
            Self::Sculpt => "Drag to paint, [ and ] to size the brush, middle-drag or keys to move",
        }
    }
}

#[derive(Default)]
pub struct Inspection {
    pub tool: Tool,
    pub search: String,
    pub readout: readout::Readout,
    pub(crate) inspector: Inspector,
    pub(crate) ruler: Ruler,
    pub flat_map: FlatMap,
    /// What the Mark tool makes.
    pub marker_kind: MarkerKind,
    /// Whether the search waits for the world's names.
    pub(crate) is_searching: bool,
    /// Those of the name that was searched for, if no listed place has it.
    pub(crate) villages: widgets::WorldQuery<String, Vec<NamedPlace>>,
}

impl Inspection {
    pub fn going_to(name: Option<String>) -> Self {
        Self { is_searching: name.is_some(), search: name.unwrap_or_default(), ..Self::default() }
    }

    /// What the inspector has, if it is on the globe.
    pub fn chosen(&self) -> Option<overlay::LabelSubject> {
        let named =
            self.inspector.named().map(|place| overlay::LabelSubject::Place(place.id.clone()));
        self.chosen_marker().map(overlay::LabelSubject::Marker).or(named)
    }

    pub fn has_card(&self) -> bool {
        self.tool == Tool::Measure || self.inspector.subject.is_some()
    }

    pub fn chosen_marker(&self) -> Option<usize> {
        match self.inspector.subject {
            Some(InspectorSubject::Marker(index)) if self.tool != Tool::Measure => Some(index),
            _ => None,
        }
    }

    /// For when the markers' indices have changed, or the world's places.
    pub fn forget_marker(&mut self) {
        self.inspector.subject.take_if(|subject| {
            matches!(subject, InspectorSubject::Marker(_) | InspectorSubject::Named)
        });
        if matches!(self.tool, Tool::Move(_) | Tool::MoveTown | Tool::Claim) {
            self.tool = Tool::Inspect;
        }
    }

    /// Goes back to the plain pointer, with no card.
    pub fn put_away(&mut self) {
        self.tool = Tool::Inspect;
        self.inspector.subject = None;
        self.ruler = Ruler::default();
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum InspectorSubject {
    Place(LatLon),
    /// An index into the document's markers.
    Marker(usize),
    /// The place in [`Inspector::named`].
    Named,
}

#[derive(Default)]
pub struct Inspector {
    pub subject: Option<InspectorSubject>,
    /// Whether the marker is new, so that typing replaces its name.
    pub wants_name: bool,
    pub(super) detail: Option<Detail>,
    pub(super) probe: WorldQuery<(LatLon, Detail), Vec<Probe>>,
    pub(super) plan: WorldQuery<LatLon, Arc<TownPlan>>,
    pub(super) named: Option<NamedPlace>,
    pub realm_brush: RealmBrush,
    /// The words that an area is to imitate, while they are typed.
    pub imitated: Option<String>,
    /// The id of a place to open as soon as the gazetteer has it.
    pub awaited: Option<String>,
    /// Finds the view from where the eye is to stand.
    pub(super) standing: Option<Task<View>>,
}

impl Inspector {
    pub fn named(&self) -> Option<&NamedPlace> {
        self.named.as_ref().filter(|_| self.subject == Some(InspectorSubject::Named))
    }

    /// It reads the ground that the place stands on.
    pub fn open_named(&mut self, place: NamedPlace, globe: &Globe) {
        let Some(world) = globe.world() else { return };
        settle_all(world, &[&place]);
        self.open(InspectorSubject::Named, place.detail(world));
        self.named = Some(place);
        self.imitated = None;
    }

    pub fn open(&mut self, subject: InspectorSubject, detail: Detail) {
        self.subject = Some(subject);
        self.detail = Some(detail);
    }
}

pub struct RealmBrush {
    pub(super) radius_km: f64,
    pub(super) is_wilderness: bool,
    pub(super) path: Vec<LatLon>,
}

impl Default for RealmBrush {
    fn default() -> Self {
        Self { radius_km: 60.0, is_wilderness: false, path: Vec::new() }
    }
}
