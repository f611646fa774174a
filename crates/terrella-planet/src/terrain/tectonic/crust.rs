//! Where the continents are. The oceans spread from the rifts between them, and a continent is
//! what they have not reached. So facing coasts match, bays are round and capes are sharp.

use glam::Vec3;

use super::boundaries::{Boundary, STEP_KM};
use super::plates::Plates;
use crate::Recipe;
use crate::base::hash::Seed;
use crate::base::math::{lerp, smoothstep};
use crate::sphere::Field;
use crate::terrain::tools::distances::{arrival_times, nearest, places, signed_distance_km};
use crate::terrain::tools::filters::{blur, level_above};
use crate::terrain::tools::fractal::{Fractal, Warp};
use crate::terrain::tools::geometry::{TerrainRng, chord_km};
use crate::terrain::tools::patch::fields_by_patch;

/// Kilometres inside the continents' edge; negative at sea.
pub(super) fn inland_km(
    recipe: &Recipe,
    seed: Seed,
    plates: &Plates,
    boundaries: &[Boundary],
) -> Field<f32> {
    let grid = plates.owner.grid();
    let mut rng = TerrainRng::new(seed);
    let warp = Warp::new(seed.child("warp"), 2600.0, 300.0, 0.55);
    let [x, y, z] = fields_by_patch(grid, |patch| {
        let moved = warp.apply(&patch.points(), 230.0);
        [moved.x, moved.y, moved.z]
    });
    let warped = Field::from_fn(grid, |cell| Vec3::new(x[cell], y[cell], z[cell]));
    let realm = realms(recipe.continents as usize, plates, &warped, &mut rng);
    // Small islands are not pressed into strips along the trenches.
    let grip = smoothstep(30.0, 10.0, recipe.continents as f32);
    let resistance = resistance(seed, &warped, boundaries, grip, &mut rng);

    let places = places(grid);
    let is_source = |&cell: &usize| {
        realm[cell].is_none() || grid.sides(cell).iter().any(|&s| realm[s] != realm[cell])
    };
    let mut sources: Vec<usize> = (0..grid.cell_count()).filter(is_source).collect();
    if sources.is_empty() {
        sources.push(grid.cell_at(rng.place().as_dvec3()));
    }
    let arrive = |_, time: f32, from: usize, to: usize| {
        time + resistance[to] * chord_km(places[from], places[to])
    };
    let [large, small] = [(260, 0.35, 0.45), (1500, 0.45, 0.22)]
        .map(|(count, wholeness, chance)| CrustBlocks::new(count, wholeness, chance, &mut rng));
    let (reached, (in_large, in_small)) = rayon::join(
        || arrival_times(grid, sources.into_iter().map(|cell| (cell, 0.0)), arrive).time,
        || {
            rayon::join(
                || nearest(grid, &large.sites).source,
                || nearest(grid, &small.sites).source,
            )
        },
    );
    let reached = small.broken(&large.broken(&reached, &in_large, &warped), &in_small, &warped);

    let realm_share = realm.iter().flatten().count() as f64 / grid.cell_count() as f64;
    let fill = (1.08 * recipe.land / realm_share.max(0.01)).min(0.97);
    let realm_count = realm.iter().flatten().max().map_or(0, |&last| last + 1);
    let shores: Vec<f32> = (0..realm_count)
        .map(|id| {
            let cells = (0..grid.cell_count()).filter(|&cell| realm[cell] == Some(id));
            let own_fill = fill + fill.min(1.0 - fill) * f64::from(rng.between(-0.3, 0.3));
            level_above(&reached, cells, own_fill).max(20.0)
        })
        .collect();
    let dryness = Field::from_fn(grid, |cell| {
        realm[cell].map_or(-1.0, |id| (reached[cell] / shores[usize::from(id)] - 1.0).min(1.0))
    });
    signed_distance_km(&blur(&dryness, 45.0))
}

/// The room that each continent has: a group of plates, or a part of one if more are wanted.
fn realms(
    continents: usize,
    plates: &Plates,
    warped: &Field<Vec3>,
    rng: &mut TerrainRng,
) -> Field<Option<u8>> {
    let mut cores: Vec<(usize, Vec3)> = Vec::new();
    for plate in &plates.list {
        if let Some(group) = plate.group.filter(|&group| cores.iter().all(|core| core.0 != group)) {
            cores.push((group, plate.centre));
        }
    }
    for _ in cores.len()..continents {
        let place = rng.place_where(|place| plates.at(place).group.is_some());
        cores.extend(place.and_then(|place| Some((plates.at(place).group?, place))));
    }
    Field::from_fn(warped.grid(), |cell| {
        let group = plates.of_cell(cell).group?;
        let own = cores.iter().zip(0u8..).filter(|(core, _)| core.0 == group);
        let distances = own.map(|(core, id)| (core.1.distance_squared(warped[cell]), id));
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    })
}

/// How slowly the ocean eats into each place. Old cratons hold out, as does crust that is being
/// pressed against a trench; where that gives way, a sea opens behind an arc.
fn resistance(
    seed: Seed,
    warped: &Field<Vec3>,
    boundaries: &[Boundary],
    grip: f32,
    rng: &mut TerrainRng,
) -> Field<f32> {
    let grid = warped.grid();
    let mut fronts = Vec::new();
    let mut pressures = Vec::new();
    for boundary in boundaries.iter().filter(|boundary| boundary.converges) {
        let hold = rng.wobble(3000.0);
        for (i, (&place, &closing)) in boundary.path.iter().zip(&boundary.closing).enumerate() {
            fronts.push(place);
            let km = i as f32 * STEP_KM;
            pressures.push(
                smoothstep(0.0, 0.35, closing) * hold.between(-0.35, 2.2, km).clamp(0.0, 1.0),
            );
        }
    }
    let front = nearest(grid, &fronts);
    let cratons = Fractal::new(seed.child("cratons"), 3400.0, 400.0, 0.68).field(grid);
    Field::from_fn(grid, |cell| {
        let pressure = pressures.get(front.source[cell] as usize).copied().unwrap_or(0.0);
        let craton = libm::expf(0.8 * cratons.nearest(warped[cell].as_dvec3()).clamp(-2.0, 1.5));
        craton + 9.0 * grip * pressure * smoothstep(900.0, 200.0, front.time[cell])
    })
}

/// Crust breaks along old seams, so a block tends to stay or go whole. That makes coasts angular.
struct CrustBlocks {
    sites: Vec<Vec3>,
    luck: Vec<f32>,
    wholeness: f32,
}

impl CrustBlocks {
    fn new(count: usize, wholeness: f32, chance: f32, rng: &mut TerrainRng) -> Self {
        let sites = (0..count).map(|_| rng.place()).collect();
        let luck = (0..count).map(|_| libm::expf(rng.between(-chance, chance))).collect();
        Self { sites, luck, wholeness }
    }

    fn broken(
        &self,
        reached: &Field<f32>,
        block_of: &Field<u32>,
        warped: &Field<Vec3>,
    ) -> Field<f32> {
        let levels: Vec<f32> =
            self.sites.iter().map(|site| reached.nearest(site.as_dvec3())).collect();
        Field::from_fn(reached.grid(), |cell| {
            let block = block_of.nearest(warped[cell].as_dvec3()) as usize;
            lerp(reached[cell], levels[block].min(2.5 * reached[cell]), self.wholeness)
                * self.luck[block]
        })
    }
}
