//! Finds forms for the tests, and reads the ground across them.

use glam::{DVec2, DVec3, IVec2, Vec2};
use terrella_planet::sphere::{Face, TileId};
use terrella_planet::{Detail, Planet};

use super::summits::{self, ConeSummit};
use super::{Forms, LandformSite};
use crate::level_context::LevelContext;
use crate::patch::LatticePatch;
use crate::rivers::{RiverReach, Vertex};
use crate::{DetailTile, Ground, Sampler, TileMaker};

pub(super) fn summits(planet: &Planet) -> (LevelContext<'_>, Vec<ConeSummit>) {
    let level = planet.grid.level();
    let max = IVec2::splat(planet.grid.edge_cells());
    let scale = LevelContext::new(planet, level);
    let on = |face| summits::near(&scale, &LatticePatch { face, level, min: IVec2::ZERO, max });
    let summits = Face::ALL.into_iter().flat_map(on).collect();
    (scale, summits)
}

pub(super) fn read(
    planet: &Planet,
    spacing_m: f64,
    site: &LandformSite,
    flat_m: impl Iterator<Item = Vec2>,
) -> Vec<Ground> {
    let places: Vec<DVec3> = flat_m.map(|at| site.place(at, planet.grid.radius_m())).collect();
    Sampler::new(planet, planet.level_of(Detail::SpacingM(spacing_m))).grounds(&places)
}

pub(super) fn ring(radius_m: f32) -> impl Iterator<Item = Vec2> {
    (0..24).map(move |i| {
        let (sin, cos) = libm::sincosf(i as f32 * std::f32::consts::TAU / 24.0);
        Vec2::new(cos, sin) * radius_m
    })
}

/// 201 places from one side of a site to the other.
pub(super) fn transect(half_length_m: f32) -> impl Iterator<Item = Vec2> {
    (-100..=100).map(move |i| Vec2::Y * (i as f32 * 0.01 * half_length_m))
}

pub(super) fn stretches(grounds: &[Ground], is_in: impl Fn(&Ground) -> bool) -> usize {
    grounds.chunk_by(|a, b| is_in(a) == is_in(b)).filter(|run| is_in(&run[0])).count()
}

/// The forms on the tiles of some cells, spread over all the cells that are wanted.
pub(super) fn forms_over<T: AsRef<LandformSite> + Copy>(
    planet: &Planet,
    spacing_m: f64,
    is_wanted: impl Fn(usize) -> bool,
    list: impl Fn(&Forms) -> &Vec<T>,
) -> Vec<T> {
    let cells: Vec<usize> = (0..planet.grid.cell_count()).filter(|&cell| is_wanted(cell)).collect();
    let maker = TileMaker::new(planet);
    let level = planet.level_of(Detail::SpacingM(spacing_m));
    let on_tile = |&cell: &usize| {
        let tile_of = |place: DVec3| TileId::locate(place, level).0;
        let id = tile_of(planet.hydrology.junctions.place(cell));
        let mut forms = list(&maker.window(id).forms).clone();
        forms.retain(|form| tile_of(form.as_ref().centre) == id);
        assert_seamless(planet, id);
        forms.iter().step_by(forms.len() / 4 + 1).copied().collect::<Vec<T>>()
    };
    cells.iter().step_by(cells.len() / 3 + 1).flat_map(on_tile).collect()
}

/// Compares a tile with the next one along x, on the same face or over the cube's edge.
pub(super) fn assert_seamless(planet: &Planet, id: TileId) {
    let last = id.intervals() as i32;
    let beyond = id.direction(DVec2::new(f64::from(last) + 0.25, 0.5 * f64::from(last)));
    let next = TileId::locate(beyond, id.level).0;
    let [own, other] = [id, next].map(|id| TileMaker::new(planet).tile(id));
    for y in 0..=last {
        let mut point = id.origin() + IVec2::new(last, y);
        if next.face != id.face {
            point = id.face.fold(IVec2::X, point, 1 << id.level).1;
        }
        let at = point - next.origin();
        let values = |tile: &DetailTile, i: usize| {
            (tile.ground_m[i], tile.depth_m[i], tile.cover[i].salt, tile.cover[i].glacier)
        };
        assert_eq!(
            values(&own, own.index(last, y)),
            values(&other, other.index(at.x, at.y)),
            "{id:?} {y}"
        );
    }
}

/// The tiles of a few of the cells that are wanted.
pub(super) fn tiles(
    planet: &Planet,
    spacing_m: f64,
    is_wanted: impl Fn(usize) -> bool,
) -> Vec<TileId> {
    let level = planet.level_of(Detail::SpacingM(spacing_m));
    let cells: Vec<usize> = (0..planet.grid.cell_count()).filter(|&cell| is_wanted(cell)).collect();
    let some = cells.iter().step_by(cells.len() / 6 + 1);
    some.map(|&cell| TileId::locate(planet.grid.direction(cell), level).0).collect()
}

pub(super) fn grounds_at_ends(sampler: &Sampler, streams: &[RiverReach]) -> [Vec<Ground>; 2] {
    let ends: [fn(&RiverReach) -> &Vertex; 2] = [|reach| &reach.from, |reach| &reach.to];
    ends.map(|end| {
        sampler.grounds(&streams.iter().map(|reach| end(reach).place.direction).collect::<Vec<_>>())
    })
}
