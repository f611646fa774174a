//! Reads the ground at any place of a tile.

use super::{Cover, DetailTile, RIVER_RANGE, channel_half_width_m};
use glam::{DVec2, DVec3, IVec2, Vec2};
use std::hint::select_unpredictable;
use terrella_planet::climate::{Ice, LocalClimate};
use terrella_planet::{Planet, Water};

/// What lies at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ground {
    /// The ground, or the bed under water.
    pub elevation_m: f32,
    pub surface_m: f32,
    /// `River` within half a sample of a river's centre line, however narrow its channel.
    pub water: Water,
    /// The annual mean where `water` is `River`, else 0.
    pub discharge_m3s: f32,
    /// From here to the nearest river's centre line, for drawing smooth lines.
    pub river_distance_m: f32,
    /// That river's discharge; 0 if none is near.
    pub river_discharge_m3s: f32,
    /// Signed, and continuous across shores: see [`DetailTile::depth_m`](super::Tile::depth_m).
    pub depth_m: f32,
    pub cover: Cover,
}

impl Ground {
    /// The snow or ice here in a month, where 0 is January.
    pub fn ice(&self, climate: &LocalClimate, month: usize) -> Ice {
        if self.cover.glacier >= 128 && self.water == Water::Dry {
            Ice::Glacier
        } else {
            climate.ice(month, self.water, self.depth_m)
        }
    }

    pub fn is_wetland(&self) -> bool {
        self.water == Water::Dry && self.cover.wetland() > 0.5
    }

    pub fn is_salt_pan(&self) -> bool {
        self.cover.salt >= 128 && self.water == Water::Dry
    }
}

#[inline(always)]
pub(super) fn read(planet: &Planet, tile: &DetailTile, at: DVec2, direction: DVec3) -> Ground {
    let corners = Corners::new(tile, at);
    let wettest = corners.greatest(&tile.depth_m, |&depth_m| depth_m);
    let mut water = tile.water[wettest];
    let mut elevation_m = corners.mix(&tile.ground_m, |&ground_m| ground_m);
    let mut depth_m = corners.mix(&tile.depth_m, |&depth_m| depth_m);
    // The world's own level is its cells, not the smoother corners that tiles start from.
    if tile.id.level == planet.grid.level() && !(water.is_lake() && depth_m > 0.0) {
        elevation_m = planet.terrain.elevation_m.sample(direction);
        if elevation_m <= 0.0 || !water.is_lake() {
            water = Water::Sea;
            depth_m = -elevation_m;
        }
    }
    let is_wet = depth_m > 0.0 || (water == Water::Sea && elevation_m <= 0.0);
    let surface_m = match water {
        _ if !is_wet => elevation_m,
        Water::Sea => 0.0,
        Water::River => corners.mix(&tile.surface_m, |&surface_m| surface_m),
        _ => tile.surface_m[wettest],
    };

    let (river_distance_m, river_discharge_m3s) = nearest_river(planet, tile, &corners, direction);
    if !is_wet {
        let half_sample_m = 0.5 * planet.grid.level_spacing_m(tile.id.level) as f32;
        let river_m =
            half_sample_m.max(channel_half_width_m(river_discharge_m3s).min(2.0 * half_sample_m));
        let is_river = river_discharge_m3s > 0.0 && river_distance_m < river_m;
        water = if is_river { Water::River } else { Water::Dry };
    }
    // A cell's height is that of its ground, above any gorge that its river has cut.
    let gorge = (tile.id.level == planet.grid.level() && water == Water::River)
        .then(|| river_cell(planet, direction, river_discharge_m3s));
    let river_m =
        gorge.flatten().map_or(f32::MAX, |cell| planet.hydrology.river_height_m[cell].max(0.0));
    Ground {
        elevation_m: elevation_m.min(surface_m),
        surface_m: surface_m.min(river_m),
        water,
        discharge_m3s: if water == Water::River { river_discharge_m3s } else { 0.0 },
        river_distance_m,
        river_discharge_m3s,
        depth_m,
        cover: corners.cover(&tile.cover),
    }
}

/// The nearby cell whose flow is likest a river's; none for a local stream.
pub(super) fn river_cell(planet: &Planet, direction: DVec3, discharge_m3s: f32) -> Option<usize> {
    let mismatch = |&cell: &usize| {
        let ratio = (planet.hydrology.discharge_m3s[cell] + 1e-6) / (discharge_m3s + 1e-6);
        ratio.max(1.0 / ratio)
    };
    let here = planet.grid.cell_at(direction);
    let nearby = planet.grid.neighbours(here).chain([here]).filter(|cell| mismatch(cell) < 8.0);
    nearby.min_by(|a, b| mismatch(a).total_cmp(&mismatch(b)))
}

/// The distance in metres, and the discharge.
#[inline(always)]
fn nearest_river(
    planet: &Planet,
    tile: &DetailTile,
    corners: &Corners,
    direction: DVec3,
) -> (f32, f32) {
    let spacing_m = planet.grid.level_spacing_m(tile.id.level) as f32;
    let greatest = corners.greatest(&tile.river, |river| river.discharge_m3s);
    if tile.river[greatest].discharge_m3s == 0.0 {
        return (RIVER_RANGE * spacing_m, 0.0);
    }
    let x = corners.mix(&tile.river, |river| river.offset[0]);
    let y = corners.mix(&tile.river, |river| river.offset[1]);
    let [xx, xy, yy] = tile.id.face.shear(direction);
    let rough = corners.mix(&tile.river, |river| river.distance) - 0.6;
    let samples = Vec2::new(xx * x + xy * y, yy * y).length().max(rough);
    (samples * spacing_m, tile.river[greatest].discharge_m3s)
}

/// The four samples around a position in a tile, and their bilinear weights.
pub(super) struct Corners {
    pub(super) first: usize,
    stride: usize,
    weights: [f32; 4],
}

impl Corners {
    #[inline(always)]
    pub(super) fn new(tile: &DetailTile, at: DVec2) -> Self {
        let low = at.as_ivec2().min(IVec2::splat(tile.id.intervals() as i32 - 1));
        let Vec2 { x, y } = (at - low.as_dvec2()).as_vec2();
        let weights = [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y];
        Self { first: tile.index(low.x, low.y), stride: tile.stride(), weights }
    }

    #[inline(always)]
    pub(super) fn of<'a, T>(&self, samples: &'a [T]) -> [&'a T; 4] {
        let near = &samples[self.first..][..self.stride + 2];
        [&near[0], &near[1], &near[self.stride], &near[self.stride + 1]]
    }

    #[inline(always)]
    pub(super) fn mix<T>(&self, samples: &[T], value: impl Fn(&T) -> f32) -> f32 {
        let [a, b, c, d] = self.of(samples);
        let weights = self.weights;
        value(a) * weights[0]
            + value(b) * weights[1]
            + value(c) * weights[2]
            + value(d) * weights[3]
    }

    /// The index of the first sample with the greatest value.
    #[inline(always)]
    fn greatest<T>(&self, samples: &[T], value: impl Fn(&T) -> f32) -> usize {
        let [a, b, c, d] = self.of(samples);
        let better = |best: (f32, usize), next: (f32, usize)| {
            select_unpredictable(next.0 > best.0, next, best)
        };
        let south = better((value(a), 0), (value(b), 1));
        let north = better((value(c), self.stride), (value(d), self.stride + 1));
        self.first + better(south, north).1
    }

    #[inline(always)]
    pub(super) fn cover(&self, covers: &[Cover]) -> Cover {
        let [a, b, c, d] = self.of(covers);
        if a == b && a == c && a == d {
            return *a;
        }
        let byte = |mixed: f32| (mixed + 0.5) as u8;
        Cover {
            watered: byte(self.mix(covers, |cover| cover.watered.into())),
            sand: byte(self.mix(covers, |cover| cover.sand.into())),
            salt: byte(self.mix(covers, |cover| cover.salt.into())),
            glacier: byte(self.mix(covers, |cover| cover.glacier.into())),
            exposure: byte(self.mix(covers, |cover| cover.exposure.into())),
            forest: byte(self.mix(covers, |cover| cover.forest.into())),
            grass: byte(self.mix(covers, |cover| cover.grass.into())),
            rock: byte(self.mix(covers, |cover| cover.rock.into())),
        }
    }
}
