//! Where a road crosses water: its bridges, fords and ferries.

use glam::DVec3;
use rayon::prelude::*;

use super::Road;
use crate::base::hash::{hash1, hash2, unit};
use crate::detail::Spotter;
use crate::gazetteer::settle::Site;
use crate::gazetteer::{Gazetteer, Place, reach_km};
use crate::sphere::Face;
use crate::world::Kind;
use crate::{Progress, Result};

/// A lesser stream, under about 15 m wide, is crossed without remark.
pub(super) const LEAST_NAMED_M3S: f32 = 2.5;
/// A lesser road fords half of the rivers up to this size.
const MOST_FORDED_M3S: f32 = 25.0;
/// The greatest river that is bridged by a lesser road and by a trunk road.
const MOST_BRIDGED_M3S: [f32; 2] = [600.0, 2500.0];
const MOST_BRIDGED_M: f32 = 200.0;
/// A finer line's crossing is a coarser one's if it is within so many of the coarser samples.
const DRIFT_SAMPLES: f64 = 6.0;
/// Crossings are told apart by their places, on a lattice with this many steps along a face.
const KEY_STEPS: f64 = 4_194_304.0;
const CROSSING_RANK: u8 = 9;

#[derive(Clone, Copy, Debug)]
pub(super) enum Span {
    River {
        m3s: f32,
    },
    /// An arm of the sea or of a lake.
    Still {
        width_m: f32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub at: DVec3,
    pub span: Span,
    /// What its name and id are drawn from.
    key: u32,
}

impl Crossing {
    pub fn new(at: DVec3, span: Span) -> Self {
        let (face, chart) = Face::locate(at);
        let step = (chart * KEY_STEPS).as_ivec2();
        Self { at, span, key: hash2(face.0.into(), step.x, step.y) }
    }

    pub fn kind(&self, is_trunk: bool) -> Kind {
        let is_forded = !is_trunk && unit(hash1(self.key, 1)) < 0.5;
        match self.span {
            Span::River { m3s } if m3s < MOST_FORDED_M3S && is_forded => Kind::Ford,
            Span::River { m3s } if m3s < MOST_BRIDGED_M3S[usize::from(is_trunk)] => Kind::Bridge,
            Span::Still { width_m } if width_m < MOST_BRIDGED_M => Kind::Bridge,
            _ => Kind::Ferry,
        }
    }
}

/// A crossing stays what it was on the coarser line, whose samples are `spacing_radians` apart.
pub(super) fn inherit_names(
    crossings: &mut [Crossing],
    known: Vec<Crossing>,
    spacing_radians: f64,
) {
    let mut heirs: Vec<&mut Crossing> = crossings.iter_mut().collect();
    for old in known {
        let away = |index: &usize| heirs[*index].at.distance(old.at);
        let nearest = (0..heirs.len()).min_by(|a, b| away(a).total_cmp(&away(b)));
        if let Some(index) = nearest.filter(|index| away(index) < DRIFT_SAMPLES * spacing_radians) {
            let heir = heirs.swap_remove(index);
            *heir = Crossing { at: heir.at, ..old };
        }
    }
}

impl Gazetteer {
    /// `None` if the user has deleted it.
    pub(super) fn crossing_place(&self, crossing: &Crossing, road: &Road) -> Option<Place> {
        let kind = crossing.kind(road.is_trunk());
        let rank = CROSSING_RANK - u8::from(kind == Kind::Ferry || road.is_trunk());
        let place = Place::point(kind, crossing.at, Site::Fixed, 0.9 * reach_km(rank));
        let (id, name) =
            (format!("crossing-{:08x}", crossing.key), self.drawn_name(&place, crossing.key));
        Place { id: id.into(), name: name.into(), ..place }.amended(&self.world)
    }

    /// The bridges, fords and ferries within so many radians of a place. Each is where the roads
    /// cross on ground whose samples are `spacing_m` apart, or less.
    pub fn crossings(
        &self,
        (centre, radians): (DVec3, f64),
        spacing_m: f64,
        progress: &Progress,
    ) -> Result<Vec<Place>> {
        let world = &self.world;
        let is_near =
            |at: &&DVec3| at.distance(centre) < radians + 3.0 * world.grid.spacing_radians();
        let mut roads: Vec<&Road> = self
            .roads()
            .filter(|road| !road.is_sea_lane && road.points.iter().any(|at| is_near(&at)))
            .collect();
        roads.sort_by_cached_key(|road| Spotter::turn(road.points[0]));
        let spotter = Spotter::for_places(
            world,
            roads.iter().flat_map(|road| &road.points).filter(is_near).copied(),
        );
        let of_road = |road: &Road| {
            progress.check()?;
            let crossings =
                road.crossings(&spotter, (centre, radians), world.level_at_least(spacing_m));
            let near =
                crossings.into_iter().filter(|crossing| crossing.at.distance(centre) < radians);
            Ok(near.filter_map(|crossing| self.crossing_place(&crossing, road)).collect())
        };
        Ok(roads.into_par_iter().map(of_road).collect::<Result<Vec<Vec<Place>>>>()?.concat())
    }
}
