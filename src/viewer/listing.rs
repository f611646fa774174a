//! The gazetteer of the world on screen, and what is near the camera, made in the background.

use std::sync::Arc;

use glam::DVec3;
use terrella_maps::map::overlay::{LabelItem, hexes, names};
use terrella_places::WorldState;
use terrella_places::gazetteer::{Gazetteer, NamedPlace, PlaceOrigin};
use terrella_places::world_state::Amendments;

use crate::globe::background::{BackgroundQuery, Same, Waker};
use crate::globe::display::Display;

/// Hexes are numbered in a view that reaches no farther than this many of them.
const MOST_NUMBERED: f64 = 22.0;

pub(crate) struct Listing {
    pub gazetteer: Gazetteer,
    pub items: Vec<Arc<LabelItem>>,
    /// What the user has drawn or changed.
    pub own: Vec<NamedPlace>,
}

#[derive(Clone, PartialEq)]
struct Neighbourhood {
    /// If villages are wanted.
    listing: Option<Same<Listing>>,
    hex_arc: Option<f64>,
    has_roads: bool,
    cap: (DVec3, f64),
}

/// No year is the present.
type WorldInYear = (Same<WorldState>, Same<Amendments>, Option<i32>);

#[derive(Default)]
pub(crate) struct Listings {
    /// Whether the gazetteer is made even when nothing of it is drawn.
    pub is_always_wanted: bool,
    whole: BackgroundQuery<WorldInYear, Listing>,
    nearby: BackgroundQuery<Neighbourhood, Vec<Arc<LabelItem>>>,
}

impl Listings {
    pub fn whole(&self) -> Option<&Arc<Listing>> {
        self.whole.answer.as_ref()
    }

    /// Villages and the numbers of hexes.
    pub fn nearby(&self) -> Option<&Arc<Vec<Arc<LabelItem>>>> {
        self.nearby.answer.as_ref()
    }

    pub fn is_busy(&self) -> bool {
        self.whole.is_busy() || self.nearby.is_busy()
    }

    /// The old names stay on the same land until the new are ready, and leave other land at once.
    pub(super) fn follow(
        &mut self,
        world: &Arc<WorldState>,
        is_finished: bool,
        amendments: &Arc<Amendments>,
        display: &Display,
        waker: &Waker,
    ) {
        if self
            .whole
            .asked
            .as_ref()
            .is_some_and(|(asked, ..)| !asked.0.recipe.has_same_land(&world.recipe))
        {
            (self.whole, self.nearby) = Default::default();
        }
        let is_drawn = display.labels || display.towns || display.roads || display.realms;
        if is_finished && (is_drawn || self.is_always_wanted) {
            self.whole.ask(
                waker,
                (Same(world.clone()), Same(amendments.clone()), display.year),
                |(world, amendments, year)| {
                    let gazetteer = Gazetteer::of(&world.0.amended(&amendments.0).in_year(year));
                    let own = gazetteer
                        .places
                        .iter()
                        .filter(|place| place.is_own() && place.origin != PlaceOrigin::Marker);
                    let own = own.cloned().chain(gazetteer.touched_villages()).collect();
                    Listing { items: LabelItem::of_places(&gazetteer.places), own, gazetteer }
                },
            );
        }
    }

    /// `cap` is a place and the arc around it that is seen closely.
    pub(super) fn follow_view(
        &mut self,
        (centre, arc): (DVec3, f64),
        radius_km: f64,
        display: &Display,
        waker: &Waker,
    ) {
        let serves = |&(kept, reach): &(DVec3, f64)| {
            kept.distance(centre) + arc < reach && reach < 2.2 * arc
        };
        let kept = self.nearby.asked.as_ref().map(|asked| asked.cap).filter(serves);
        let listing = self.whole().filter(|_| display.towns).cloned().map(Same);
        let hex_arc = display.hex_km.map(|km| km / radius_km);
        if listing.is_none() && hex_arc.is_none() {
            return self.nearby = BackgroundQuery::default();
        }
        self.nearby.ask(
            waker,
            Neighbourhood {
                listing,
                hex_arc,
                has_roads: display.roads,
                cap: kept.unwrap_or((centre, 1.4 * arc)),
            },
            |near| {
                let mut items = Vec::new();
                if let Some(gazetteer) = near.listing.as_ref().map(|of| &of.0.gazetteer) {
                    items.extend(names::villages(gazetteer, near.cap));
                    items.extend(
                        near.has_roads
                            .then(|| names::crossings(gazetteer, near.cap))
                            .into_iter()
                            .flatten(),
                    );
                }
                if let Some(arc) = near.hex_arc.filter(|arc| near.cap.1 < MOST_NUMBERED * arc) {
                    items.extend(
                        hexes::cells(near.cap, arc)
                            .iter()
                            .map(|cell| LabelItem::of_hex(&cell.number, cell.centre, arc)),
                    );
                }
                items
            },
        );
    }
}
