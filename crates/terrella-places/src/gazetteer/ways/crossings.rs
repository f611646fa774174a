//! Where a road crosses water: its bridges, fords and ferries.

use glam::DVec3;
use terrella_planet::base::hash::{hash1, hash2, unit};
use terrella_planet::sphere::Face;

use crate::world_state::PlaceKind;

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
pub(super) const CROSSING_RANK: u8 = 9;

#[derive(Clone, Copy, Debug)]
pub(super) enum CrossingKind {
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
    pub span: CrossingKind,
    /// What its name and id are drawn from.
    pub(super) key: u32,
}

impl Crossing {
    pub fn new(at: DVec3, span: CrossingKind) -> Self {
        let (face, chart) = Face::locate(at);
        let step = (chart * KEY_STEPS).as_ivec2();
        Self { at, span, key: hash2(face.0.into(), step.x, step.y) }
    }

    pub fn kind(&self, is_trunk: bool) -> PlaceKind {
        let is_forded = !is_trunk && unit(hash1(self.key, 1)) < 0.5;
        match self.span {
            CrossingKind::River { m3s } if m3s < MOST_FORDED_M3S && is_forded => PlaceKind::Ford,
            CrossingKind::River { m3s } if m3s < MOST_BRIDGED_M3S[usize::from(is_trunk)] => {
                PlaceKind::Bridge
            }
            CrossingKind::Still { width_m } if width_m < MOST_BRIDGED_M => PlaceKind::Bridge,
            _ => PlaceKind::Ferry,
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
