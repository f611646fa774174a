//! The names on the globe: laid out for the camera, faded in and out, and turned into sprites to draw.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, Vec2};
use terrella_maps::map::overlay::sprites::Sprite;
use terrella_maps::map::overlay::{
    Candidate, CollisionGrid, Font, GlyphPlacement, Group, LabelItem, LabelLayout, LabelSubject,
    Memory, PixelRect, Placed, Projector,
};
use terrella_maps::map::{Inks, rgb};
use terrella_places::Marker;
use terrella_places::gazetteer::{NamedPlace, settle_all};

use super::camera::{Lens, Pose};
use super::lettering::TextRasteriser;
use super::listing::{Listing, Listings};
use crate::globe::background::{Same, Task, Waker};
use crate::globe::display::Display;
use crate::globe::overlay_data::SpriteInstance;

const LONGEST_NAME: usize = 40;
/// Sprites are for this many pixels a point at most.
const LARGEST_UNIT: f64 = 6.0;
const FADE_S: f64 = 0.22;
/// The globe has fewer names than a map of the same scale.
const SPARSENESS: f64 = 1.3;
/// A place waits for its very spot once a cell is this many points wide, so that it never jumps far.
const SETTLED_CELL_POINTS: f64 = 12.0;
const SETTLED_AT_ONCE: usize = 16;
const CHOSEN_INK: u32 = 0xf0b85c;

struct FadingLabel {
    placed: Placed,
    opacity: f64,
}

/// All that a layout depends on, but for the ground's height.
#[derive(PartialEq)]
struct LabelInputs {
    pose: Pose,
    unit: f64,
    switches: [bool; 4],
    whole: Option<Same<Listing>>,
    nearby: Option<Same<Vec<Arc<LabelItem>>>>,
}

#[derive(Default)]
pub(crate) struct Labels {
    waker: Waker,
    markers: Arc<Vec<Marker>>,
    chosen: Option<LabelSubject>,
    hides_secrets: bool,
    marker_items: Vec<Arc<LabelItem>>,
    letterer: Option<TextRasteriser>,
    settling: Option<Task<()>>,
    /// None when the layout must be made again.
    laid_out_for: Option<LabelInputs>,
    memory: Memory,
    shown: Vec<FadingLabel>,
    unit: f64,
    /// The markers that show, in points from the globe's top left.
    pub pins: Vec<(usize, DVec2)>,
    /// Back to front.
    pub stamps: Arc<Vec<SpriteInstance>>,
}

impl Labels {
    pub fn new(waker: Waker) -> Self {
        Self { waker, ..Self::default() }
    }

    pub fn show(
        &mut self,
        markers: &Arc<Vec<Marker>>,
        chosen: Option<LabelSubject>,
        hides_secrets: bool,
    ) {
        if !Arc::ptr_eq(markers, &self.markers)
            || chosen != self.chosen
            || hides_secrets != self.hides_secrets
        {
            let first =
                if let Some(LabelSubject::Marker(index)) = chosen { Some(index) } else { None };
            self.marker_items = LabelItem::of_markers(markers, first, LONGEST_NAME);
            self.marker_items.retain(|item| !matches!(item.subject, LabelSubject::Marker(index) if hides_secrets && markers[index].is_secret));
            self.markers = markers.clone();
            self.chosen = chosen;
            self.hides_secrets = hides_secrets;
            self.laid_out_for = None;
            self.waker.wake();
        }
    }

    /// Whether any names are being lettered or settled.
    pub fn is_busy(&self) -> bool {
        self.letterer.as_ref().is_some_and(TextRasteriser::is_busy) || self.settling.is_some()
    }

    /// The places whose names show.
    pub fn places(&self) -> impl Iterator<Item = &NamedPlace> {
        self.shown.iter().filter_map(|shown| shown.placed.item.place.as_ref())
    }

    /// The marker whose name is under a point, from the globe's top left.
    pub fn marker_under(&self, point: DVec2) -> Option<usize> {
        self.items_under(point).find_map(|item| {
            if let LabelSubject::Marker(index) = item.subject { Some(index) } else { None }
        })
    }

    /// The same for a place's name or sign.
    pub fn place_under(&self, point: DVec2) -> Option<&NamedPlace> {
        self.items_under(point).find_map(|item| item.place.as_ref())
    }

    fn items_under(&self, point: DVec2) -> impl Iterator<Item = &LabelItem> {
        let under = PixelRect::around(point * self.unit, DVec2::splat(4.0 * self.unit));
        let hits = self
            .shown
            .iter()
            .filter(move |shown| shown.placed.boxes(self.unit).any(|area| area.overlaps(under)));
        hits.map(|shown| &*shown.placed.item)
    }

    /// `is_changing` is whether the ground is. Returns whether any name is still fading.
    pub(super) fn lay_out(
        &mut self,
        lens: &Lens,
        listings: &Listings,
        display: &Display,
        is_changing: bool,
        elapsed_s: f64,
    ) -> bool {
        self.unit = lens.pixels_per_point.min(LARGEST_UNIT);
        let whole = listings.whole().cloned().map(Same);
        let nearby = listings.nearby().cloned().map(Same);
        let inputs = LabelInputs {
            pose: lens.pose,
            unit: self.unit,
            switches: [display.labels, display.towns, display.realms, display.roads],
            whole,
            nearby,
        };
        let has_news = self.letterer.as_mut().is_some_and(TextRasteriser::poll)
            | Task::finish(&mut self.settling).is_some();
        if !has_news && !is_changing && self.laid_out_for.as_ref() == Some(&inputs) {
            return false;
        }
        let mut letterer =
            self.letterer.take().unwrap_or_else(|| TextRasteriser::new(self.waker.clone()));
        letterer.start_round();
        let markers = std::mem::take(&mut self.marker_items);
        let memory = std::mem::take(&mut self.memory);
        let letter =
            &mut |words: &Arc<str>, font: Font| letterer.get(words, font).map(|of| of.text.clone());
        let placer = &mut CollisionGrid::new(lens.pose.size * lens.pixels_per_point, self.unit);
        let mut layout = LabelLayout {
            placer,
            projector: lens,
            letter,
            memory: &memory,
            sparseness: SPARSENESS,
            mountains: None,
        };
        // No place is nearer than the ground under the eye, and the rest are in order of scale.
        let most_scale = 1.5 * lens.scale(lens.pose.eye.normalize());
        let places = listings
            .whole()
            .into_iter()
            .flat_map(|of| &of.items)
            .take_while(|item| item.least_scale * self.unit < most_scale);
        let items = markers
            .iter()
            .chain(places)
            .chain(listings.nearby().into_iter().flat_map(|items| items.iter()));
        let mut candidates = layout.candidates(items.filter(|item| display.shows(item.group)));
        listings.whole().into_iter().for_each(|listing| self.settle(&mut candidates, listing));
        let wanted = layout.place_all(&candidates);
        self.memory = wanted
            .iter()
            .filter_map(|placed| Some((placed.item.subject.clone(), placed.choice()?)))
            .collect();
        let is_fading = self.fade(wanted, &mut layout, elapsed_s / FADE_S);
        self.stamp(lens, &mut letterer);
        self.letterer = Some(letterer);
        self.marker_items = markers;
        self.laid_out_for = Some(inputs).filter(|_| !is_fading);
        is_fading
    }

    /// Holds back the places that are seen too closely for their cells to place them.
    fn settle(&mut self, candidates: &mut Vec<Candidate>, listing: &Listing) {
        let world = &listing.gazetteer.world;
        let mut waiting = Vec::new();
        candidates.retain(|of| {
            let is_close =
                of.scale * world.grid.spacing_radians() > SETTLED_CELL_POINTS * self.unit;
            let unsettled = of.item.place.as_ref().filter(|place| is_close && !place.is_settled());
            waiting.extend(unsettled.filter(|_| waiting.len() < SETTLED_AT_ONCE).cloned());
            unsettled.is_none()
                || self.shown.iter().any(|shown| shown.placed.item.subject == of.item.subject)
        });
        if self.settling.is_none() && !waiting.is_empty() {
            let world = world.clone();
            self.settling = Some(Task::start(&self.waker, move |_| {
                settle_all(&world, &waiting.iter().collect::<Vec<_>>());
                Ok(())
            }));
        }
    }

    /// A name that is leaving keeps its room until it has gone. Markers, which the user is working
    /// on, come and go at once.
    fn fade(&mut self, wanted: Vec<Placed>, layout: &mut LabelLayout, step: f64) -> bool {
        let is_named = |shown: &FadingLabel| shown.placed.item.group != Group::Markers;
        let by_subject = |shown: FadingLabel| (shown.placed.item.subject.clone(), shown);
        let mut before: HashMap<LabelSubject, FadingLabel> =
            self.shown.drain(..).filter(is_named).map(by_subject).collect();
        let mut coming = Vec::new();
        for placed in wanted.into_iter().filter(Placed::is_shown) {
            match before
                .get(&placed.item.subject)
                .filter(|shown| shown.placed.choice() == placed.choice())
            {
                _ if placed.item.group == Group::Markers => {
                    self.shown.push(FadingLabel { placed, opacity: 1.0 })
                }
                Some(&FadingLabel { opacity, .. }) => {
                    before.remove(&placed.item.subject);
                    self.shown.push(FadingLabel { placed, opacity: (opacity + step).min(1.0) });
                }
                None => coming.push(placed),
            }
        }
        let mut leaving = CollisionGrid::new(layout.placer.size, self.unit);
        before.retain(|_, shown| shown.opacity > step);
        for FadingLabel { placed, opacity } in before.values() {
            let Some(placed) = layout.follow(placed) else { continue };
            placed.boxes(self.unit).for_each(|area| leaving.take(area));
            self.shown.push(FadingLabel { placed, opacity: opacity - step });
        }
        let has_room = |placed: &Placed| {
            !before.contains_key(&placed.item.subject)
                && !placed.boxes(self.unit).any(|area| leaving.is_taken(area))
        };
        self.shown.extend(
            coming
                .into_iter()
                .filter(has_room)
                .map(|placed| FadingLabel { placed, opacity: step.min(1.0) }),
        );
        !before.is_empty() || self.shown.iter().any(|shown| shown.opacity < 1.0)
    }

    fn stamp(&mut self, lens: &Lens, letterer: &mut TextRasteriser) {
        let mut stamps = Vec::new();
        self.pins.clear();
        for FadingLabel { placed, opacity } in self.shown.iter().rev() {
            let item = &placed.item;
            let foot = placed.foot();
            let seen = lens.position(foot).filter(|&at| {
                at.cmpge(DVec2::ZERO).all()
                    && at.cmple(lens.pose.size * lens.pixels_per_point).all()
            });
            let (spot, depth_m) =
                seen.map_or((Vec2::ZERO, 0.0), |spot| (spot.as_vec2(), lens.depth_m(foot) as f32));
            let (ink, halo, strength) = Inks::GLOBE.of(item.role.hue);
            let ink =
                if self.chosen.as_ref() == Some(&item.subject) { rgb(CHOSEN_INK) } else { ink };
            let coats = [(halo, strength * *opacity as f32), (ink, *opacity as f32)];
            let stamp = |sprite: Arc<Sprite>, seat: GlyphPlacement| SpriteInstance {
                sprite,
                seat,
                spot,
                depth_m,
                coats,
            };
            let sign = item.role.icon.and_then(|icon| letterer.icon(icon, self.unit));
            stamps.extend(sign.map(|sprite| {
                stamp(sprite, GlyphPlacement { origin: placed.spot, along: DVec2::X })
            }));
            if let Some((_, label)) = &placed.label
                && let Some(lettered) = letterer.get(&item.words, label.words.text.font)
            {
                let glyphs = lettered.sprites.iter().zip(&label.words.seats);
                stamps.extend(
                    glyphs.filter_map(|(sprite, &seat)| Some(stamp(sprite.clone()?, seat))),
                );
            }
            if let LabelSubject::Marker(index) = item.subject {
                self.pins.push((index, placed.spot / lens.pixels_per_point));
            }
        }
        self.stamps = stamps.into();
    }
}
