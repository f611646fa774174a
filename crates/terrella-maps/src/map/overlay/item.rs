//! Something that has a name, and how that name is lettered.

use std::sync::Arc;
use terrella_planet::LatLon;

use glam::DVec3;
use terrella_places::gazetteer::{NamedPlace, PlaceOrigin, PlaceRegion, PlaceShape};
use terrella_places::lore::RELIC;
use terrella_places::world_state::PlaceKind;
use terrella_places::{Importance, Marker};
use terrella_planet::base::parse::shortened;
use terrella_planet::sphere::arc_between;

use super::LabelSubject;
use super::{Icon, Typeface};
use crate::map::{Arrangement, Hue, LabelAdjustment};

/// A factor on a marker's letters, for each importance.
const MARKER_SIZES: [f64; 3] = [0.97, 1.15, 1.4];
/// The user's places are named from so many times as far away as their like.
const OWN_PROMINENCE: f64 = 2.5;

/// What one switch shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Markers,
    Geography,
    Towns,
    Realms,
    Crossings,
    Hexes,
}

#[derive(Clone, Copy)]
pub struct Role {
    pub typeface: Typeface,
    /// In nominal pixels.
    pub size: f64,
    pub is_capitals: bool,
    /// The most ems that may be put between its letters.
    pub tracking: f64,
    pub hue: Hue,
    pub icon: Option<Icon>,
    /// It is named once its reach spans this many nominal pixels.
    pub least_px: f64,
}

impl Role {
    #[rustfmt::skip]
    fn of(kind: PlaceKind) -> Self {
        use PlaceKind::*;
        use Typeface::{Book, Italic};
        let area = |typeface, size, is_capitals, tracking, hue, least_px| {
            Self { typeface, size, is_capitals, tracking, hue, icon: None, least_px }
        };
        let point = |typeface, size, hue, icon, least_px| {
            Self { icon, ..area(typeface, size, false, 0.0, hue, least_px) }
        };
        match kind {
            Ocean => area(Italic, 15.5, true, 0.55, Hue::Sea, 170.0),
            Sea => area(Italic, 14.0, false, 0.3, Hue::Sea, 62.0),
            Gulf | Bay | Strait => area(Italic, 13.0, false, 0.14, Hue::Sea, 62.0),
            Continent => area(Book, 17.0, true, 0.8, Hue::Land, 110.0),
            Island | Archipelago => area(Book, 13.0, false, 0.25, Hue::Land, 52.0),
            Peninsula => area(Italic, 13.0, false, 0.2, Hue::Land, 75.0),
            Range => area(Book, 11.0, true, 0.45, Hue::Relief, 105.0),
            Hills | Plateau => area(Italic, 13.0, false, 0.25, Hue::Relief, 85.0),
            Plain | Desert | Forest | Marsh | IceSheet => area(Italic, 13.0, false, 0.32, Hue::Cover, 85.0),
            Lake => area(Italic, 12.5, false, 0.1, Hue::River, 48.0),
            River => area(Italic, 13.0, false, 0.05, Hue::River, 115.0),
            Peak => point(Italic, 12.5, Hue::Relief, Some(Icon::Peak), 150.0),
            Volcano => point(Italic, 12.5, Hue::Relief, Some(Icon::Volcano), 130.0),
            Pass => point(Italic, 12.0, Hue::Relief, Some(Icon::Pass), 150.0),
            Cape | Canyon => point(Italic, 12.5, Hue::Land, None, 130.0),
            Fjord | Delta => point(Italic, 12.5, Hue::River, None, 130.0),
            Realm => area(Book, 13.0, true, 0.55, Hue::Realm, 62.0),
            Capital => point(Book, 16.0, Hue::Town, Some(Icon::Capital), 50.0),
            City => point(Book, 14.5, Hue::Town, Some(Icon::City), 50.0),
            Town => point(Book, 13.0, Hue::Town, Some(Icon::Town), 50.0),
            Village => point(Book, 11.5, Hue::Town, Some(Icon::Village), 70.0),
            Bridge | Ford | Ferry => point(Italic, 10.5, Hue::Town, Some(Icon::Crossing), 110.0),
            Port => point(Book, 13.5, Hue::Town, Some(Icon::Port), 50.0),
            Castle => point(Book, 13.0, Hue::Town, Some(Icon::Castle), 50.0),
            Tower => point(Book, 12.5, Hue::Town, Some(Icon::Tower), 50.0),
            Ruin => point(Book, 12.5, Hue::Town, Some(Icon::Ruin), 50.0),
            Battlefield => point(Italic, 11.5, Hue::Town, Some(Icon::Battlefield), 50.0),
            Dungeon => point(Book, 14.0, Hue::Town, Some(Icon::Dungeon), 50.0),
            Pin => point(Book, 14.0, Hue::Town, Some(Icon::Pin), 50.0),
            Label => area(Book, 14.0, true, 0.22, Hue::Town, 50.0),
            Road => area(Italic, 12.0, false, 0.05, Hue::Town, 115.0),
            _ => area(Italic, 13.5, false, 0.25, Hue::Land, 75.0),
        }
    }

    fn of_marker(marker: &Marker) -> Self {
        let role = Self::of(marker.kind.into());
        Self { size: role.size * MARKER_SIZES[marker.importance as usize], ..role }
    }
}

#[derive(Clone)]
pub struct LabelItem {
    pub subject: LabelSubject,
    pub group: Group,
    /// As it is written.
    pub words: Arc<str>,
    pub role: Role,
    pub place: Option<NamedPlace>,
    /// The seas and gulfs in a sea, which its name keeps out of.
    pub within: Vec<Arc<PlaceRegion>>,
    near: DVec3,
    /// All of it is within this arc of where it is.
    pub radians: f64,
    /// It is named from this many nominal pixels a radian.
    pub least_scale: f64,
    /// Of its place.
    pub id: Arc<str>,
    pub is_own: bool,
    /// Whether it is named wherever there is any room, and reported if there is none.
    pub is_insisted: bool,
    pub adjustment: LabelAdjustment,
    /// Where maps write it, unless their page says otherwise.
    label_at: Option<DVec3>,
}

impl LabelItem {
    /// By importance, and then in the order that they were made, after any that is `chosen`.
    pub fn of_markers(
        markers: &[Marker],
        chosen: Option<usize>,
        longest_name: usize,
    ) -> Vec<Arc<Self>> {
        let mut ranked: Vec<(usize, &Marker)> = markers.iter().enumerate().collect();
        ranked.sort_by_key(|&(index, marker)| {
            (Some(index) != chosen, std::cmp::Reverse::<Importance>(marker.importance))
        });
        let item = |(index, marker): (usize, &Marker)| {
            let name = shortened(marker.name.trim(), longest_name);
            let at = marker.place.direction();
            let name = if marker.is_secret { format!("{name} (secret)") } else { name };
            let item = Self::new(
                LabelSubject::Marker(index),
                Group::Markers,
                &name,
                Role::of_marker(marker),
                at,
            );
            Arc::new(Self {
                id: marker.id().into(),
                is_own: true,
                label_at: marker.label_at.map(LatLon::direction),
                ..item
            })
        };
        ranked.into_iter().map(item).collect()
    }

    /// Those that are named from farthest away come first. Markers have items of their own.
    pub fn of_places(places: &[NamedPlace]) -> Vec<Arc<Self>> {
        let sea = |place: &NamedPlace| match &place.shape {
            PlaceShape::Area(region)
                if matches!(place.kind, PlaceKind::Ocean | PlaceKind::Sea | PlaceKind::Gulf) =>
            {
                Some(region.clone())
            }
            _ => None,
        };
        let seas: Vec<Arc<PlaceRegion>> = places.iter().filter_map(sea).collect();
        let item = |place: &NamedPlace| {
            let within = sea(place).map(|own| {
                let is_within = |other: &&Arc<PlaceRegion>| {
                    other.area_km2 < own.area_km2 && own.holds(other.heart, true)
                };
                seas.iter().filter(is_within).cloned().collect()
            });
            Arc::new(Self { within: within.unwrap_or_default(), ..Self::of_place(place) })
        };
        let mut items: Vec<Arc<Self>> = places
            .iter()
            .filter(|place| place.origin != PlaceOrigin::Marker && !place.name.is_empty())
            .map(item)
            .collect();
        items.sort_by(|a, b| a.least_scale.total_cmp(&b.least_scale));
        items
    }

    fn of_place(place: &NamedPlace) -> Self {
        let role = Role::of(place.kind);
        let is_shaped = !matches!(place.shape, PlaceShape::Point);
        let role = Role { icon: role.icon.filter(|_| !is_shaped), ..role };
        let subject = LabelSubject::Place(place.id.clone());
        let group = match place.kind {
            PlaceKind::Realm => Group::Realms,
            kind if kind.is_settlement() || place.id.starts_with(RELIC) => Group::Towns,
            kind if kind.is_crossing() => Group::Crossings,
            _ => Group::Geography,
        };
        let radians = match &place.shape {
            PlaceShape::Point => 0.0,
            PlaceShape::Area(region) => region.radians,
            PlaceShape::River(course) => {
                course.points.iter().map(|&at| arc_between(at, place.near)).fold(0.0, f64::max)
            }
        };
        let least_scale = role.least_px
            / place.reach_radians()
            / if place.is_own() { OWN_PROMINENCE } else { 1.0 };
        let remark = if place.is_drowned {
            " (drowned)"
        } else if place.is_secret {
            " (secret)"
        } else {
            ""
        };
        let name = &format!("{}{remark}", place.name);
        Self {
            place: Some(place.clone()),
            id: place.id.clone(),
            is_own: place.is_own(),
            label_at: place.label_at,
            radians,
            least_scale,
            ..Self::new(subject, group, name, role, place.near)
        }
    }

    /// A hex's number, which is written once the hex, `arc` wide, has room for it.
    pub fn of_hex(number: &str, at: DVec3, arc: f64) -> Arc<Self> {
        let role =
            Role { typeface: Typeface::Plain, size: 9.0, icon: None, ..Role::of(PlaceKind::Town) };
        let least_scale = (22.0 + 6.0 * number.len() as f64) / arc;
        Arc::new(Self {
            least_scale,
            ..Self::new(LabelSubject::Place(number.into()), Group::Hexes, number, role, at)
        })
    }

    fn new(subject: LabelSubject, group: Group, name: &str, role: Role, near: DVec3) -> Self {
        let words = if role.is_capitals { name.to_uppercase().into() } else { name.into() };
        Self {
            subject,
            group,
            words,
            role,
            place: None,
            within: Vec::new(),
            near,
            radians: 0.0,
            least_scale: 0.0,
            id: Arc::default(),
            is_own: false,
            is_insisted: false,
            adjustment: LabelAdjustment::default(),
            label_at: None,
        }
    }

    /// Whether an arrangement's key means it.
    pub fn is_called(&self, key: &str) -> bool {
        *self.id == *key || self.words.to_uppercase() == key.trim().to_uppercase()
    }

    /// As a page has it.
    pub fn on_page(self: Arc<Self>, arrangement: &Arrangement) -> Arc<Self> {
        let adjusted =
            arrangement.labels.iter().find(|(key, _)| self.is_called(key)).map(|(_, label)| *label);
        if !self.is_own && adjusted.is_none() {
            return self;
        }
        let mut item = Arc::unwrap_or_clone(self);
        item.adjustment = adjusted.unwrap_or_default();
        item.adjustment.at = item.adjustment.at.or(item.label_at.map(LatLon::of));
        item.role.size *= item.adjustment.size.unwrap_or(1.0);
        item.role.tracking = item.adjustment.spacing.unwrap_or(item.role.tracking);
        item.is_insisted = !item.adjustment.is_hidden;
        if item.adjustment.is_hidden {
            item.words = Arc::default();
        }
        Arc::new(item)
    }

    pub fn at(&self) -> DVec3 {
        self.place.as_ref().map_or(self.near, NamedPlace::position)
    }

    pub fn shape(&self) -> &PlaceShape {
        self.place.as_ref().map_or(&PlaceShape::Point, |place| &place.shape)
    }

    /// The colour of its sign.
    pub fn icon_hue(&self) -> Hue {
        if matches!(self.role.icon, Some(Icon::Pin | Icon::Dungeon)) {
            Hue::Pin
        } else {
            self.role.hue
        }
    }
}
