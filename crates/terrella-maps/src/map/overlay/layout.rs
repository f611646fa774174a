//! Which names one view shows, and where: greedily, by rank.

use super::PageLabel;
use super::mountain_room::MountainRoom;
use crate::map::LabelAdjustment;
use std::collections::HashMap;
use std::sync::Arc;
use terrella_planet::LatLon;

use glam::{DVec2, DVec3};
use terrella_places::gazetteer::PlaceShape;
use terrella_planet::Planet;

use super::bend::Label;
use super::seating::{LabelPositioner, Way};
use super::{CollisionGrid, Font, Group, Icon, LabelItem, LabelSubject, PixelRect, Text};
use crate::map::Hue;

/// In nominal pixels: the room kept around a generated name, and a name of one letter.
const ELBOW_ROOM: f64 = 3.0;
const SMALLEST_NAME: DVec2 = DVec2::new(8.0, 14.0);
/// Markers are placed in tiers of this many, signs before names. So no name covers a sign of like
/// rank, and a crowd of lesser signs cannot drive out the first names.
const TIER: usize = 24;
/// A name goes where it is clear of this many signs of any rank, if it can.
const SIGNS_AVOIDED: usize = 1000;
/// What is shown stays until the scale falls to this share of what first showed it.
const STAYING_SHARE: f64 = 0.85;
/// An area's letters grow by these factors, at these multiples of its least scale.
const GROWTH: [(f64, f64); 3] = [(0.0, 1.0), (2.6, 1.2), (5.5, 1.45)];
/// An area that is this many times as wide as the view is no longer named, unless it is water or a realm.
const MOST_VIEWS: f64 = 2.2;
/// How many of the nearest seats are tried for a name that fits nowhere on its own ground.
const LAST_RESORTS_OF_A_RIVER: usize = 5;
const LAST_RESORTS_OF_A_SIGN: usize = 16;
const LAST_RESORTS_OF_AN_AREA: usize = 45;
const POSTS: [u32; 2] = [14, 10];

/// How the planet lies in a view. Positions are in pixels.
pub trait Projector {
    /// It may be outside the view; `None` if it is hidden.
    fn position(&self, at: DVec3) -> Option<DVec2>;
    fn place_at(&self, position: DVec2) -> Option<DVec3>;
    /// Pixels a radian.
    fn scale(&self, at: DVec3) -> f64;
    /// A place, and an arc around it that holds the view.
    fn cap(&self) -> (DVec3, f64);
    fn world(&self) -> &Planet;
}

/// How a name was seated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacementChoice {
    growth: usize,
    way: Way,
}

/// The choices of the last layout, which the next keeps if it can.
pub type Memory = HashMap<LabelSubject, PlacementChoice>;

#[derive(Clone)]
pub struct Placed {
    pub item: Arc<LabelItem>,
    /// Where its sign is, or else the middle of its name.
    pub spot: DVec2,
    /// Whether something of higher rank is in the way of a marker's sign.
    pub is_covered: bool,
    /// None if there is no room for a marker's name.
    pub label: Option<(PlacementChoice, Label)>,
}

impl Placed {
    /// A sign that is named shows even if it overlaps another.
    pub fn is_shown(&self) -> bool {
        !self.is_covered || self.label.is_some()
    }

    /// The place that it stands on.
    pub fn foot(&self) -> DVec3 {
        match (self.label.as_ref().map(|(choice, _)| choice.way), self.item.shape()) {
            (Some(Way::Post { at, .. }), _) => at,
            (Some(Way::Bank { index, .. }), PlaceShape::River(course)) => course.points[index],
            _ => self.item.at(),
        }
    }

    pub fn choice(&self) -> Option<PlacementChoice> {
        self.label.as_ref().map(|(choice, _)| *choice)
    }

    /// Where its name is, for the user to take hold of.
    pub fn page_label(&self, projector: &dyn Projector) -> Option<PageLabel> {
        let (choice, Label { words, boxes, curve, length }) = self.label.as_ref()?;
        let text = &words.text;
        let gaps = text.glyphs.len().max(2) - 1;
        let as_drawn = LabelAdjustment {
            at: projector.place_at(curve.middle).map(LatLon::of),
            turn_deg: curve.along.to_angle().to_degrees(),
            bend_deg: (curve.curvature * length).to_degrees().clamp(-120.0, 120.0),
            size: Some(self.item.adjustment.size.unwrap_or(1.0) * GROWTH[choice.growth].1),
            spacing: Some(
                ((length - text.size.x) / text.font.size() / gaps as f64).clamp(0.0, 3.0),
            ),
            is_hidden: false,
        };
        Some(PageLabel {
            id: self.item.id.to_string(),
            subject: self.item.subject.clone(),
            words: self.item.words.to_string(),
            middle: curve.middle,
            size: DVec2::new(*length, text.font.size()),
            boxes: boxes.clone(),
            as_drawn,
        })
    }

    /// All the room that it takes.
    pub fn boxes(&self, unit: f64) -> impl Iterator<Item = PixelRect> {
        let named = self.label.iter().flat_map(|(_, label)| &label.boxes).copied();
        named.chain(sign(&self.item, self.spot, unit))
    }
}

fn sign(item: &LabelItem, spot: DVec2, unit: f64) -> Option<PixelRect> {
    item.role
        .icon
        .map(|icon| PixelRect::around(spot, DVec2::splat((2.0 * icon.radius() + 1.5) * unit)))
}

/// Gives some words in a font, if they are lettered yet.
type Letter<'a> = &'a mut dyn FnMut(&Arc<str>, Font) -> Option<Arc<Text>>;

pub struct LabelLayout<'a> {
    pub placer: &'a mut CollisionGrid,
    pub projector: &'a dyn Projector,
    pub letter: Letter<'a>,
    pub memory: &'a Memory,
    /// A factor on the scale at which each name appears.
    pub sparseness: f64,
    pub mountains: Option<MountainRoom>,
}

/// An item that the view should show if there is room.
pub struct Candidate<'a> {
    pub item: &'a Arc<LabelItem>,
    /// Pixels a radian.
    pub scale: f64,
}

impl LabelLayout<'_> {
    /// Those of some items that are in view and large enough.
    pub fn candidates<'i>(
        &self,
        items: impl Iterator<Item = &'i Arc<LabelItem>>,
    ) -> Vec<Candidate<'i>> {
        let (centre, arc) = self.projector.cap();
        let unit = self.placer.unit;
        let candidate = |item: &'i Arc<LabelItem>| {
            let at = item.at();
            let reach = arc + item.radians;
            // A chord is never longer than its arc.
            (at.distance_squared(centre) < reach * reach).then_some(())?;
            let is_extended =
                item.radians > 0.25 * arc && at.distance(centre) > 0.5 * arc && arc < 1.0;
            let scale = self.projector.scale(if is_extended { centre } else { at });
            let least = item.least_scale * unit * self.sparseness;
            let is_due = item.is_insisted
                || scale >= least
                || scale >= STAYING_SHARE * least && self.memory.contains_key(&item.subject);
            is_due.then_some(Candidate { item, scale })
        };
        items.filter_map(candidate).collect()
    }

    /// `candidates` has the markers first, and then the rest by rank. Names that the user has fixed are
    /// placed before all.
    pub fn place_all(&mut self, candidates: &[Candidate]) -> Vec<Placed> {
        let unit = self.placer.unit;
        let spot = |candidate: &Candidate| {
            let is_point = matches!(candidate.item.shape(), PlaceShape::Point);
            is_point
                .then(|| self.projector.position(candidate.item.at()))?
                .filter(|&spot| self.placer.holds(spot))
        };
        let spotted = candidates.iter().map(|candidate| (candidate, spot(candidate)));
        let in_view: Vec<(&Candidate, Option<DVec2>)> =
            spotted.filter(|(of, spot)| spot.is_some() || of.item.radians > 0.0).collect();
        let mut signs = CollisionGrid::new(self.placer.size, unit);
        let all_signs = in_view.iter().filter_map(|&(of, spot)| sign(of.item, spot?, unit));
        all_signs.take(SIGNS_AVOIDED).for_each(|area| signs.take(area));

        let mut fixed = Vec::new();
        let mut in_view = in_view;
        in_view.retain(|&(of, spot)| {
            self.place_fixed(of, spot).map(|placed| fixed.push(placed)).is_none()
        });
        let (markers, others) =
            in_view.split_at(in_view.partition_point(|(of, _)| of.item.group == Group::Markers));
        let posts =
            if others.iter().any(|(_, spot)| spot.is_none()) { self.posts() } else { Vec::new() };
        // The user's greatest areas come between their first markers and the rest.
        let (first, rest) = markers.split_at(markers.len().min(TIER));
        let (great, others) = others
            .split_at(others.iter().take(TIER).take_while(|(of, _)| of.item.is_insisted).count());
        let mut placed = fixed;
        for (markers, others) in [(first, great), (rest, others)] {
            placed.extend(markers.chunks(TIER).flat_map(|tier| self.place_markers(tier, &signs)));
            placed.extend(
                others
                    .iter()
                    .filter_map(|&(candidate, spot)| self.place(candidate, spot, &signs, &posts)),
            );
        }
        placed
    }

    /// One that was put off this page is left to be placed like the rest.
    fn place_fixed(
        &mut self,
        &Candidate { item, scale }: &Candidate,
        spot: Option<DVec2>,
    ) -> Option<Placed> {
        (item.adjustment.is_fixed() && item.is_insisted).then_some(())?;
        let unit = self.placer.unit;
        let text = (self.letter)(&item.words, font(item, 0, unit))?;
        let (curve, length) =
            LabelPositioner { item, text: &text, projector: self.projector, unit, scale }
                .line(Way::Fixed)?;
        self.placer.holds(curve.middle).then_some(())?;
        let label = Label {
            words: curve.words(&text, length),
            boxes: curve.boxes(&text, length),
            curve,
            length,
        };
        let placed = Placed {
            item: item.clone(),
            spot: spot.unwrap_or(curve.middle),
            is_covered: false,
            label: Some((PlacementChoice { growth: 0, way: Way::Fixed }, label)),
        };
        placed.boxes(unit).for_each(|area| self.placer.take(area));
        Some(placed)
    }

    /// In its smallest letters, wherever there is room near it. The outer `None` is for one
    /// of which nothing shows.
    fn last_resort(
        &mut self,
        &Candidate { item, scale }: &Candidate,
        posts: &[(DVec2, DVec3)],
    ) -> Option<Option<(PlacementChoice, Label)>> {
        let unit = self.placer.unit;
        let text = (self.letter)(&item.words, font(item, 0, unit))?;
        let seating = LabelPositioner { item, text: &text, projector: self.projector, unit, scale };
        let anchor = seating.anchor(posts, |point| self.placer.holds(point))?;
        // A name that is far from what it names would be taken for another's.
        let most = match item.shape() {
            PlaceShape::River(_) => LAST_RESORTS_OF_A_RIVER,
            _ if item.role.icon.is_some() => LAST_RESORTS_OF_A_SIGN,
            _ => LAST_RESORTS_OF_AN_AREA,
        };
        Some(seating.ways_around(anchor).into_iter().take(most).find_map(|way| {
            let (curve, length) = seating.line(way)?;
            let boxes = curve.boxes(&text, length);
            let is_free = boxes.iter().all(|&area| {
                self.placer.is_free(area)
                    && sign(item, anchor, unit).is_none_or(|own| !own.overlaps(area))
            });
            is_free.then(|| {
                (
                    PlacementChoice { growth: 0, way },
                    Label { words: curve.words(&text, length), boxes, curve, length },
                )
            })
        }))
    }

    fn place_markers(
        &mut self,
        tier: &[(&Candidate, Option<DVec2>)],
        signs: &CollisionGrid,
    ) -> Vec<Placed> {
        let unit = self.placer.unit;
        let mut stand = |&(candidate, spot): &(&Candidate, Option<DVec2>)| {
            let item = candidate.item.clone();
            let spot = spot.unwrap_or_default();
            let free = sign(&item, spot, unit).filter(|&area| !self.placer.is_taken(area));
            free.into_iter().for_each(|area| self.placer.take(area));
            Placed { item, spot, is_covered: free.is_none(), label: None }
        };
        let mut placed: Vec<Placed> = tier.iter().map(&mut stand).collect();
        for (pin, (candidate, _)) in placed.iter_mut().zip(tier) {
            // Lettering is dear, so a name is not asked for where the shortest would not fit.
            let around = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].into_iter();
            let mut least = around
                .map(|way| PixelRect::around(pin.spot + way * 16.0 * unit, SMALLEST_NAME * unit));
            if !pin.item.words.is_empty() && least.any(|area| self.placer.is_free(area)) {
                pin.label = self.best_label(candidate, signs, &[], 0.0);
                if pin.label.is_none() && pin.item.is_insisted {
                    pin.label = self.last_resort(candidate, &[]).flatten();
                }
                pin.label
                    .iter()
                    .flat_map(|(_, label)| &label.boxes)
                    .for_each(|&area| self.placer.take(area));
            }
        }
        placed
    }

    /// A generated place shows only with its name.
    fn place(
        &mut self,
        candidate: &Candidate,
        spot: Option<DVec2>,
        signs: &CollisionGrid,
        posts: &[(DVec2, DVec3)],
    ) -> Option<Placed> {
        let item = candidate.item;
        let unit = self.placer.unit;
        let is_covered = spot
            .and_then(|spot| sign(item, spot, unit))
            .is_some_and(|area| !self.placer.is_free(area));
        let is_vast = item.place.as_ref().and_then(|place| place.region()).is_some_and(|region| {
            let width_px = region.area_km2.sqrt() * 1e3 / region.grid.radius_m() * candidate.scale;
            let most = if region.is_sea() || item.group == Group::Realms { 12.0 } else { 1.0 };
            width_px > most * MOST_VIEWS * self.placer.size.max_element()
        });
        (item.is_insisted || !is_covered && !is_vast && !item.words.is_empty()).then_some(())?;
        let room = if item.group == Group::Hexes { 0.0 } else { ELBOW_ROOM * unit };
        let label = match self.best_label(candidate, signs, posts, room) {
            None if item.is_insisted => self.last_resort(candidate, posts)?,
            label => Some(label?),
        };
        if let Some((mountains, (_, label))) =
            self.mountains.as_mut().zip(label.as_ref()).filter(|_| !item.is_insisted)
        {
            let buried_px2 = mountains.under(&label.boxes);
            (buried_px2 <= mountains.spare_px2 || item.role.icon == Some(Icon::Capital))
                .then_some(())?;
            mountains.spare_px2 = (mountains.spare_px2 - buried_px2).max(0.0);
        }
        let middle = label.as_ref().map(|(_, label)| label.boxes[label.boxes.len() / 2].centre());
        let placed = Placed {
            item: item.clone(),
            spot: spot.or(middle).unwrap_or_default(),
            is_covered,
            label,
        };
        placed.boxes(unit).for_each(|area| self.placer.take(area));
        Some(placed)
    }

    /// The last layout's if it still fits; else the first that covers no sign; else the first.
    fn best_label(
        &mut self,
        &Candidate { item, scale }: &Candidate,
        signs: &CollisionGrid,
        posts: &[(DVec2, DVec3)],
        room: f64,
    ) -> Option<(PlacementChoice, Label)> {
        let unit = self.placer.unit;
        let last = self.memory.get(&item.subject);
        let growth_at = |slack: f64| match item.shape() {
            PlaceShape::Area(_) if item.adjustment.size.is_none() => {
                GROWTH
                    .partition_point(|&(from, _)| from * item.least_scale * unit < scale * slack)
                    .max(1)
                    - 1
            }
            _ => 0,
        };
        let kept = last.filter(|last| {
            (growth_at(STAYING_SHARE)..=growth_at(1.0 / STAYING_SHARE)).contains(&last.growth)
        });
        let growth = kept.map_or(growth_at(1.0), |last| last.growth);
        let text = (self.letter)(&item.words, font(item, growth, unit))?;
        let seating = LabelPositioner { item, text: &text, projector: self.projector, unit, scale };
        let fitting = |way: Way, room: f64| {
            let (bend, length) = seating.line(way)?;
            let boxes = bend.boxes(&text, length);
            let is_free = boxes.iter().all(|area| self.placer.is_free(area.grown(room)));
            // A range's name may run along its foot.
            let is_at_foot = self.mountains.is_some()
                && item.role.hue == Hue::Relief
                && matches!(way, Way::Spine { .. });
            (is_free && (is_at_foot || seating.is_on_its_ground(way, bend, length)))
                .then_some((way, bend, length, boxes))
        };
        let search = || {
            let mut fits = seating.ways(posts).into_iter().filter_map(|way| fitting(way, room));
            let first = fits.next()?;
            let is_clear = |(.., boxes): &(_, _, _, Vec<PixelRect>)| {
                !boxes.iter().any(|&area| signs.is_taken(area))
                    && self.mountains.as_ref().is_none_or(|mountains| mountains.under(boxes) == 0.0)
            };
            if is_clear(&first) { Some(first) } else { fits.find(is_clear).or(Some(first)) }
        };
        let (way, bend, length, boxes) =
            kept.and_then(|last| fitting(last.way, 0.4 * room)).or_else(search)?;
        Some((
            PlacementChoice { growth, way },
            Label { words: bend.words(&text, length), boxes, curve: bend, length },
        ))
    }

    /// Where something that was placed before now is, whatever is in its way.
    pub fn follow(&mut self, before: &Placed) -> Option<Placed> {
        let item = &before.item;
        let unit = self.placer.unit;
        let (choice, _) = before.label.as_ref()?;
        let text = (self.letter)(&item.words, font(item, choice.growth, unit))?;
        let projector = self.projector;
        let scale = self.projector.scale(item.at());
        let (bend, length) =
            LabelPositioner { item, text: &text, projector, unit, scale }.line(choice.way)?;
        let label = Label {
            words: bend.words(&text, length),
            boxes: bend.boxes(&text, length),
            curve: bend,
            length,
        };
        let spot = if item.radians == 0.0 { projector.position(item.at())? } else { bend.middle };
        Some(Placed { item: item.clone(), spot, is_covered: false, label: Some((*choice, label)) })
    }

    fn posts(&self) -> Vec<(DVec2, DVec3)> {
        let [columns, rows] = POSTS;
        let share = |index: u32| {
            (DVec2::new((index % columns).into(), (index / columns).into()) + 0.5)
                / DVec2::new(columns.into(), rows.into())
        };
        let points = (0..columns * rows).map(|index| share(index) * self.placer.size);
        points.filter_map(|point| Some((point, self.projector.place_at(point)?))).collect()
    }
}

fn font(item: &LabelItem, growth: usize, unit: f64) -> Font {
    Font::new(item.role.typeface, item.role.size * GROWTH[growth].1 * unit)
}
