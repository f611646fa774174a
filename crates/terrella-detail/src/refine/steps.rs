//! The steps that shape one sheet, in order, each with how far around a sample it reads.

use std::sync::Arc;

use super::ribs::{Hillsides, hillsides};
use super::walls::WALL_REACH;
use super::{base, coast, displace, fans, lakes, rock, structure, valleys, walls, weathering};
use crate::bumps::bumps;
use crate::landscape::Landscape;
use crate::level_context::{FIRST_CARVED, LevelContext};
use crate::padded_tile::PaddedTile;
use crate::patch::LatticePatch;
use crate::raster::Raster;
use crate::rivers::RiverReach;
use crate::sheet::{FaceRasters, refined_with_rim};
use crate::subdivision::Smooth;
use crate::{desert, forms};

struct RefineStep {
    /// How far from a sample the step reads what earlier steps left on the sheet. A test measures
    /// this, and that all of them together fit the apron.
    #[cfg_attr(not(test), expect(dead_code, reason = "it is a claim for the tests to check"))]
    reach_samples: i32,
    is_due: fn(&Workpiece) -> bool,
    run: fn(&mut Workpiece),
}

#[rustfmt::skip]
const STEPS: [RefineStep; 15] = [
    RefineStep { reach_samples: 1, is_due: is_coarse, run: shift_coast },
    RefineStep { reach_samples: 0, is_due: is_first_carved, run: raise_structure },
    RefineStep { reach_samples: 0, is_due: is_fine, run: weather },
    RefineStep { reach_samples: 0, is_due: has_relief, run: |work| rock::fold(work.scale, &mut work.sheet) },
    RefineStep { reach_samples: 0, is_due: has_relief, run: |work| rock::bench(work.scale, &mut work.sheet) },
    RefineStep { reach_samples: 0, is_due: has_relief, run: |work| forms::build_aprons(work.scale, &mut work.sheet) },
    RefineStep { reach_samples: 0, is_due: has_relief, run: spread_fans },
    RefineStep { reach_samples: 1, is_due: has_relief, run: fray_shapes },
    RefineStep { reach_samples: 6, is_due: has_relief, run: cut_valleys },
    RefineStep { reach_samples: 1, is_due: has_relief, run: note_exposure },
    RefineStep { reach_samples: 0, is_due: is_carved, run: draw_plains_and_channels },
    RefineStep { reach_samples: 1, is_due: |_| true, run: fill_lakes },
    RefineStep { reach_samples: 0, is_due: is_carved, run: hand_down },
    RefineStep { reach_samples: 0, is_due: has_rivers, run: seat_rivers },
    RefineStep { reach_samples: 1, is_due: |_| true, run: |work| desert::find_beds(work.scale, &mut work.sheet) },
];

/// A sheet on its way through the steps, and what one step leaves for another.
#[derive(Clone)]
pub(super) struct Workpiece<'a> {
    scale: &'a LevelContext<'a>,
    /// With its sheet on this face. The world's own level has none.
    parent: Option<(&'a PaddedTile, &'a FaceRasters)>,
    reaches: &'a [RiverReach],
    has_children: bool,
    sheet: FaceRasters,
    /// Whether it is all seabed, which the steps of relief would leave as it is.
    is_open_sea: bool,
    hillsides: Hillsides,
    bumps: Raster,
    /// The ground before plains and lakes, if there will be children to hand it down to.
    shaped_m: Option<Raster>,
}

impl<'a> Workpiece<'a> {
    pub fn new(
        scale: &'a LevelContext<'a>,
        (patch, landscape): (LatticePatch, &Arc<Landscape>),
        parent: Option<&'a PaddedTile>,
        reaches: &'a [RiverReach],
        has_children: bool,
    ) -> Self {
        let parent = parent.and_then(|parent| Some((parent, parent.sheet(patch.face)?)));
        let mut sheet = match parent {
            None => base::from_cells(scale, patch, landscape),
            Some((_, above)) => above.refined(patch),
        };
        if let Some((_, above)) = parent.filter(|_| scale.depth <= FIRST_CARVED) {
            sheet.rock_m = above.rock_m.refined(patch.min / 2 - above.patch.min, patch.size());
        }
        Self {
            scale,
            parent,
            reaches,
            has_children,
            sheet,
            is_open_sea: false,
            hillsides: Hillsides::level(patch.size()),
            bumps: Raster::uniform(patch.size(), 0.0),
            shaped_m: None,
        }
    }

    pub fn finish(mut self) -> FaceRasters {
        STEPS.iter().for_each(|step| self.take(step));
        self.sheet
    }

    fn take(&mut self, step: &RefineStep) {
        if (step.is_due)(self) {
            (step.run)(self);
        }
    }
}

fn is_coarse(work: &Workpiece) -> bool {
    work.parent.is_some() && work.scale.depth <= FIRST_CARVED
}

fn is_first_carved(work: &Workpiece) -> bool {
    work.parent.is_some() && work.scale.depth == FIRST_CARVED
}

fn is_fine(work: &Workpiece) -> bool {
    work.parent.is_some() && work.scale.depth > FIRST_CARVED
}

fn is_carved(work: &Workpiece) -> bool {
    work.scale.depth >= FIRST_CARVED
}

fn has_relief(work: &Workpiece) -> bool {
    work.parent.is_some() && is_carved(work) && !work.is_open_sea
}

fn has_rivers(work: &Workpiece) -> bool {
    is_carved(work) && !work.reaches.is_empty()
}

fn shift_coast(work: &mut Workpiece) {
    coast::shift(work.scale, &mut work.sheet);
    if work.scale.depth < FIRST_CARVED {
        work.sheet.ground_m = work.sheet.rock_m.clone();
    }
}

fn raise_structure(work: &mut Workpiece) {
    let Workpiece { parent: Some((_, above)), sheet, .. } = work else { return };
    structure::raise(work.scale, sheet, above, work.reaches);
    work.is_open_sea = work.reaches.is_empty() && sheet.rock_m.is_nowhere_above(0.0);
    if work.is_open_sea {
        sheet.ground_m = sheet.rock_m.clone();
        sheet.away = Raster::uniform(sheet.patch.size(), WALL_REACH);
    }
}

fn weather(work: &mut Workpiece) {
    let Some((parent, above)) = work.parent else { return };
    let patch = &work.sheet.patch;
    let facets = weathering::facets(work.scale);
    let rock_m = refined_with_rim(&parent.sheets, above, patch, |sheet| &sheet.rock_m, facets);
    let fill_m = refined_with_rim(&parent.sheets, above, patch, |sheet| &sheet.fill_m, Smooth);
    let rises_m = weathering::weather(work.scale, &mut work.sheet, &rock_m, &fill_m);
    work.hillsides = hillsides(work.scale, &work.sheet.patch, &rises_m);
}

fn spread_fans(work: &mut Workpiece) {
    fans::spread(work.scale, &mut work.sheet, work.reaches);
}

fn fray_shapes(work: &mut Workpiece) {
    work.bumps = bumps(work.scale.key, &work.sheet.patch);
    displace::fray(&mut work.sheet.plain, &work.bumps, 1.5);
    displace::fray(&mut work.sheet.channel, &work.bumps, 0.7);
    displace::fray(&mut work.sheet.lake_room, &work.bumps, 1.3);
    rock::dissolve(work.scale, &mut work.sheet, &work.bumps);
}

fn cut_valleys(work: &mut Workpiece) {
    let Workpiece { scale, reaches, sheet, hillsides, bumps, .. } = work;
    let land_m = sheet.rock_m.higher(&sheet.fill_m);
    let cuts = walls::cut(scale, &sheet.patch, [&land_m, bumps], reaches);
    displace::combine(scale, sheet, cuts, bumps, hillsides);
}

fn note_exposure(work: &mut Workpiece) {
    displace::note_exposure(work.scale, &mut work.sheet, &work.bumps);
}

fn draw_plains_and_channels(work: &mut Workpiece) {
    work.shaped_m = work.has_children.then(|| work.sheet.ground_m.clone());
    valleys::draw_plains_and_channels(work.scale, &mut work.sheet, work.reaches);
}

fn fill_lakes(work: &mut Workpiece) {
    lakes::fill(work.scale, &mut work.sheet, work.reaches);
}

fn hand_down(work: &mut Workpiece) {
    if let Some(shaped_m) = work.shaped_m.take() {
        displace::hand_down(work.scale, &mut work.sheet, &shaped_m);
    }
}

fn seat_rivers(work: &mut Workpiece) {
    valleys::seat_rivers(work.scale, &mut work.sheet, work.reaches);
}

#[cfg(test)]
mod tests {
    use glam::IVec2;
    use terrella_planet::Detail;
    use terrella_planet::sphere::TileId;
    use terrella_planet::world::samples::cold_world;

    use super::*;
    use crate::TileMaker;
    use crate::rivers::GROWTH_REACH_SAMPLES;
    use crate::sheet::{APRON, RIM};
    use crate::subdivision::STENCIL;

    /// A child's apron takes half as many of its parent's samples, which leaves the parent's other
    /// half for what the child reads beyond it.
    #[test]
    fn all_that_a_sample_depends_on_fits_the_apron() {
        let inherited = GROWTH_REACH_SAMPLES.max(RIM + 2 * STENCIL as i32);
        assert!(inherited + STEPS.iter().map(|step| step.reach_samples).sum::<i32>() <= APRON);
    }

    #[test]
    fn no_step_carries_a_change_farther_than_it_declares() {
        let planet = cold_world();
        let maker = TileMaker::new(planet);
        let lake = (0..planet.grid.cell_count()).find(|&cell| planet.hydrology.lakes.id[cell] != 0);
        let place = planet.hydrology.junctions.place(lake.unwrap());
        let mut measured = [0; STEPS.len()];
        for level in [0, 1, 4, 7].map(|deeper| planet.level_of(Detail::Simple) + deeper) {
            let id = TileId::locate(place, level).0;
            let window = maker.window(id);
            let parent = maker.window(id.parent());
            let FaceRasters { patch, landscape, .. } = &window.sheets[0];
            let scale = LevelContext::new(planet, level);
            let mut work =
                Workpiece::new(&scale, (*patch, landscape), Some(&parent), &window.reaches, true);
            for (step, farthest) in STEPS.iter().zip(&mut measured) {
                let mut disturbed = work.clone();
                disturb(&mut disturbed.sheet);
                work.take(step);
                disturbed.take(step);
                *farthest =
                    farthest_difference(&mut work.sheet, &mut disturbed.sheet).max(*farthest);
            }
        }
        let declared = STEPS.map(|step| step.reach_samples);
        assert!(measured.iter().zip(declared).all(|(&is, most)| is <= most), "{measured:?}");
        assert!(measured.iter().sum::<i32>() >= 3, "{measured:?}");
    }

    /// Samples are disturbed on a lattice this wide.
    const SPACING: i32 = 32;

    fn samples(sheet: &FaceRasters) -> impl Iterator<Item = IVec2> + use<> {
        let size = sheet.patch.size();
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
    }

    fn disturb(sheet: &mut FaceRasters) {
        for at in samples(sheet).filter(|at| at % SPACING == IVec2::splat(SPACING / 2)) {
            for raster in [&mut sheet.rock_m, &mut sheet.fill_m, &mut sheet.ground_m] {
                raster.set(at, raster.get(at) + 40.0);
            }
            for raster in [&mut sheet.plain, &mut sheet.channel, &mut sheet.ruggedness] {
                raster.set(at, raster.get(at) + 0.1);
            }
        }
    }

    fn farthest_difference(one: &mut FaceRasters, other: &mut FaceRasters) -> i32 {
        let all: Vec<IVec2> = samples(one).collect();
        let pairs: Vec<_> = one.rasters().into_iter().zip(other.rasters()).collect();
        let differs = |at: &IVec2| pairs.iter().any(|(one, other)| one.get(*at) != other.get(*at));
        let away = |at: IVec2| (at % SPACING - SPACING / 2).abs().max_element();
        all.into_iter().filter(differs).map(away).max().unwrap_or(0)
    }
}
