//! The named places, and where each of them and its name goes in one view.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::{Area, Placer};
use crate::Marker;
use crate::base::parse::shortened;

/// In nominal pixels: a dot's room, the gap from its middle to its name, and a name of one letter.
const DOT_SIDE: f64 = 11.0;
const NAME_GAP: f64 = 8.5;
const SMALLEST_NAME: DVec2 = DVec2::new(8.0, 14.0);
/// Pins are placed in tiers of this many, dots before names. So no name covers a dot of like rank,
/// and a crowd of lesser dots cannot drive out the first names.
const TIER: usize = 24;
/// A name goes on a side that is clear of this many dots of any rank, if it has one.
const DOTS_AVOIDED: usize = 1000;

struct Pin {
    marker: usize,
    direction: DVec3,
    name: Arc<str>,
}

/// Pins by rank, the most important first.
#[derive(Default)]
pub(crate) struct Scene(Vec<Pin>);

/// A pin that is in view, in pixels.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    /// An index into the markers.
    pub marker: usize,
    pub direction: DVec3,
    pub spot: DVec2,
    /// Whether something of higher rank is in the way of its dot.
    pub is_covered: bool,
    pub name: Arc<str>,
    /// None if there is no room for the name.
    pub label: Option<Area>,
}

impl Scene {
    /// Markers rank in the order that they were made, after any that is `chosen`.
    pub fn of(markers: &[Marker], chosen: Option<usize>, longest_name: usize) -> Self {
        let pin = |(marker, Marker { name, place, .. }): (usize, &Marker)| Pin {
            marker,
            direction: place.direction(),
            name: shortened(name.trim(), longest_name).into(),
        };
        let mut pins: Vec<Pin> = markers.iter().enumerate().map(pin).collect();
        pins.sort_by_key(|pin| Some(pin.marker) != chosen);
        Self(pins)
    }

    /// `project` gives a place's position if it can be seen. `measure` gives a name's size if that
    /// is known yet, and is asked only where there may be room.
    pub fn lay_out(
        &self,
        placer: &mut Placer,
        project: impl Fn(DVec3) -> Option<DVec2>,
        mut measure: impl FnMut(&Arc<str>) -> Option<DVec2>,
    ) -> Vec<Placed> {
        let in_view = |&Pin { marker, direction, ref name }: &Pin| {
            let spot = project(direction).filter(|&spot| placer.holds(spot))?;
            let name = name.clone();
            Some(Placed { marker, direction, spot, is_covered: false, name, label: None })
        };
        let mut placed: Vec<Placed> = self.0.iter().filter_map(in_view).collect();
        let (unit, gap) = (placer.unit, NAME_GAP * placer.unit);
        let dot_of = |pin: &Placed| Area::around(pin.spot, DVec2::splat(DOT_SIDE * unit));
        let mut dots = Placer::new(placer.size, unit);
        placed.iter().take(DOTS_AVOIDED).for_each(|pin| dots.take(dot_of(pin)));
        for tier in placed.chunks_mut(TIER) {
            for pin in tier.iter_mut() {
                let dot = dot_of(pin);
                pin.is_covered = placer.is_taken(dot);
                if !pin.is_covered {
                    placer.take(dot);
                }
            }
            for pin in tier.iter_mut().filter(|pin| !pin.name.is_empty()) {
                let may_fit = placer.beside(pin.spot, gap, SMALLEST_NAME * unit).next();
                let size = may_fit.and_then(|_| measure(&pin.name));
                pin.label = size.and_then(|size| {
                    placer.beside(pin.spot, gap, size).min_by_key(|&area| dots.is_taken(area))
                });
                pin.label.into_iter().for_each(|area| placer.take(area));
            }
        }
        placed
    }
}

impl Placed {
    /// A dot that is named shows even if it overlaps another.
    pub fn is_shown(&self) -> bool {
        !self.is_covered || self.label.is_some()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::LatLon;
    use crate::base::hash::Seed;

    const NAME: DVec2 = DVec2::new(70.0, 18.0);

    /// On a map of ten pixels a degree, with the count of names that were measured.
    fn lay_out(places: &[(f64, f64)], chosen: Option<usize>) -> (Vec<Placed>, usize) {
        let marker = |&(x, y): &(f64, f64)| Marker::new("Name", LatLon::new(y / 10.0, x / 10.0));
        let scene = Scene::of(&places.iter().map(marker).collect::<Vec<_>>(), chosen, 40);
        let project = |at: DVec3| Some(DVec2::new(LatLon::of(at).lon, LatLon::of(at).lat) * 10.0);
        let (mut placer, mut measured) = (Placer::new(DVec2::new(800.0, 600.0), 1.0), 0);
        let placed = scene.lay_out(&mut placer, project, |_| {
            measured += 1;
            Some(NAME)
        });
        (placed, measured)
    }

    #[test]
    fn a_name_tries_the_other_sides_before_it_hides() {
        let (placed, _) = lay_out(&[(400.0, 300.0), (440.0, 300.0), (790.0, 100.0)], None);
        let is_left = |pin: &Placed| pin.label.unwrap().far_corner().x < pin.spot.x;
        assert_eq!(placed.iter().map(is_left).collect::<Vec<_>>(), [true, false, true]);
    }

    #[test]
    fn in_a_crowd_the_first_are_named_and_no_names_overlap() {
        let mut rng = Seed::from_text("crowd").rng();
        let places: Vec<_> = (0..10_000)
            .map(|_| (rng.random_range(1.0..799.0), rng.random_range(1.0..599.0)))
            .collect();
        let (placed, measured) = lay_out(&places, Some(9_999));
        assert!(placed[0].marker == 9_999 && placed[..5].iter().all(|pin| pin.label.is_some()));
        let labels: Vec<Area> = placed.iter().filter_map(|pin| pin.label).collect();
        for (index, label) in labels.iter().enumerate() {
            assert!(!labels[..index].iter().any(|other| other.overlaps(*label)));
        }
        assert!(labels.len() > 80 && measured < 5_000, "{} of {measured}", labels.len());
    }
}
