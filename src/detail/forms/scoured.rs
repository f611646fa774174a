//! The lakes of land that ice has scoured: basins of every size along the streams, drawn out the way
//! that the ice flowed, and full of bays and islands.

use std::collections::HashMap;

use glam::{DVec3, IVec3, Vec2};

use super::canvas::{Canvas, Site, set_dry, set_pond};
use super::course::gradient;
use super::noise::fractal;
use crate::Water;
use crate::base::hash::{hash1, smooth_noise, unit};
use crate::base::math::{lerp, ramp, smoothstep};
use crate::detail::Detail;
use crate::detail::raster::Raster;
use crate::detail::refine::{Scale, Window};
use crate::detail::rivers::Reach;
use crate::detail::tile::Tile;

/// Basins are born while samples are between these distances apart, and show from the regional maps
/// down.
const BORN_AT_M: [f32; 2] = [60.0, 2600.0];
/// Half a basin's length when it is born, in samples. Any longer, and whether it has room would
/// depend on ground beyond the apron.
const HALF_LENGTH: [f32; 2] = [2.8, 5.5];
/// Length over breadth, of a basin and of its bays and islands.
const STRETCH: f32 = 1.7;
const GRAIN: f32 = 2.6;
/// The chance of a basin for each reach of the best lake country, where samples are close and
/// where they are far apart.
const CHANCE: [f32; 2] = [0.03, 0.7];
/// Lake country comes and goes over this distance.
const DISTRICTS_M: f64 = 140_000.0;
const GRADIENTS: [f32; 2] = [0.035, 0.008];
const RUNOFF_M3S_PER_KM2: [f32; 2] = [0.0003, 0.003];
/// A greater river would have silted the basin up.
const GREATEST_M3S: f32 = 120.0;
/// Depth, and the height of ground that holds out as land: metres, and more for each metre of size.
const DEPTH_M: (f32, f32) = (6.0, 0.011);
const FIRM_M: (f32, f32) = (14.0, 0.022);
/// Neither grows beyond this size, and nor do the bays.
const FULL_SIZE_M: f32 = 4500.0;
/// How far bays reach into the field whose zero is the shore, and each finer octave's share.
const BAYS: f32 = 0.8;
const BAYS_GAIN: f32 = 0.66;
/// The land slopes down to the shore over this much of that field.
const SHORE: f32 = 0.45;

#[derive(Clone, Copy)]
pub(super) struct Basin {
    site: Site,
    level_m: f32,
    hash: u32,
}

impl AsRef<Site> for Basin {
    fn as_ref(&self) -> &Site {
        &self.site
    }
}

impl Basin {
    fn on(scale: &Scale, reach: &Reach, chance: f32) -> Option<Self> {
        let is_stream = reach.lake == 0 && (1e-9..GREATEST_M3S).contains(&reach.discharge_m3s);
        if reach.country.glaciation == 0.0 || !is_stream || reach.from.floor_m < 4.0 {
            return None;
        }
        let (centre, hash) =
            (reach.from.place.direction, hash1(reach.from.place.hash(), scale.key));
        let [dry, wet] = RUNOFF_M3S_PER_KM2;
        let favour = reach.country.glaciation
            * ramp(dry, wet, reach.country.runoff_m3s_per_km2)
            * ramp(GRADIENTS[0], GRADIENTS[1], gradient(scale, reach));
        if unit(hash) >= chance * favour {
            return None;
        }
        let district = smooth_noise(7, centre * (scale.world.grid.radius_m() / DISTRICTS_M));
        // Ice flowed from the poles, more or less.
        let along = DVec3::Z + 0.35 * district.y as f64 * DVec3::Z.cross(centre);
        let samples = lerp(HALF_LENGTH[0], HALF_LENGTH[1], unit(hash1(hash, 1)));
        let site = Site::new(centre, along, samples * scale.spacing_m);
        let level_m = 0.5 * (reach.from.floor_m + reach.to.floor_m.max(reach.base_level_m));
        (unit(hash) < chance * favour * ramp(-0.55, 0.15, district.x)).then_some(Self {
            site,
            level_m,
            hash,
        })
    }

    fn overlaps(&self, other: &Self, radius_m: f64) -> bool {
        let apart_m = self.site.flat_m(other.site.centre, radius_m) * Vec2::new(1.0, STRETCH);
        apart_m.length() < 0.95 * (self.site.reach_m + other.site.reach_m)
    }
}

/// A basin gives way to any older one that it overlaps, and to any new one of a lower hash.
pub(super) fn born(scale: &Scale, window: &Window, older: &[Basin]) -> Vec<Basin> {
    if !(BORN_AT_M[0]..BORN_AT_M[1]).contains(&scale.spacing_m) {
        return Vec::new();
    }
    let radius_m = scale.world.grid.radius_m();
    let chance = lerp(CHANCE[0], CHANCE[1], ramp(0.0, 0.5 * BORN_AT_M[1], scale.spacing_m));
    let new: Vec<Basin> =
        window.reaches.iter().filter_map(|r| Basin::on(scale, r, chance)).collect();
    // Each basin is listed in every cube of a lattice that it may reach into.
    let side = 4.0 * f64::from(HALF_LENGTH[1]) * scale.spacing_radians;
    let middle = window.id.centre();
    let cubes = |site: &Site| {
        let reach = f64::from(site.reach_m) / radius_m;
        let corner = |by: f64| {
            ((site.centre - middle + by) / side)
                .floor()
                .clamp(DVec3::splat(-12.0), DVec3::splat(12.0))
                .as_ivec3()
        };
        let (low, high) = (corner(-reach), corner(reach));
        (low.z..=high.z).flat_map(move |z| {
            (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec3::new(x, y, z)))
        })
    };
    let mut listed: HashMap<IVec3, Vec<(&Basin, Option<u32>)>> = HashMap::new();
    let ranked = older.iter().map(|old| (old, None)).chain(new.iter().map(|b| (b, Some(b.hash))));
    for (basin, rank) in ranked.filter(|_| !new.is_empty()) {
        cubes(&basin.site).for_each(|cube| listed.entry(cube).or_default().push((basin, rank)));
    }
    let has_room = |basin: &&Basin| {
        let mut near = cubes(&basin.site).flat_map(|cube| &listed[&cube]);
        !near.any(|(other, rank)| *rank < Some(basin.hash) && other.overlaps(basin, radius_m))
    };
    new.iter().filter(has_room).copied().collect()
}

pub(super) fn lay(canvas: &Canvas, basins: &[Basin], channel: &Raster, tile: &mut Tile) {
    let spacing_m = canvas.scale.spacing_m;
    let is_shown = tile.id.level >= canvas.scale.world.level_of(Detail::Regional);
    for basin in basins.iter().filter(|_| is_shown) {
        let (size_m, full_m) = (basin.site.reach_m, basin.site.reach_m.min(FULL_SIZE_M));
        let (deepest_m, firm_m) = (DEPTH_M.0 + DEPTH_M.1 * full_m, FIRM_M.0 + FIRM_M.1 * full_m);
        let bays_m = 0.42 * full_m;
        canvas.each(&basin.site, |spot| {
            let (index, before_m) = (spot.index, tile.ground_m[spot.index]);
            let out = (spot.flat_m * Vec2::new(1.0, STRETCH)).length() / size_m;
            let room = ramp(1.0, 0.72, out)
                * ramp(-1.0, -2.8, channel.get(spot.at))
                * ramp(0.0, 3.0, before_m)
                * canvas.clear_of_lakes(spot.at);
            if room == 0.0 || tile.depth_m[index] > 0.0 {
                return;
            }
            // High ground holds out, and so does low ground, which would drain the lake.
            let above = (before_m - basin.level_m) / firm_m;
            let at = spot.flat_m * Vec2::new(1.0 / GRAIN, 1.0) / bays_m;
            let bays = BAYS * fractal(basin.hash, at, 0.6 * spacing_m / bays_m, BAYS_GAIN);
            let wet = 0.55 - 0.3 * out * out - above.max(-6.0 * above) + bays;
            let wet = lerp(-SHORE, wet, room);
            let own_m =
                basin.level_m - deepest_m * wet.min(1.0) * (0.5 + 0.5 * wet.clamp(0.0, 1.0));
            let ground_m = lerp(before_m, own_m, smoothstep(-SHORE, 0.0, wet));
            match wet > -0.8 * SHORE && (wet > 0.0) == (ground_m < basin.level_m) {
                true => set_pond(tile, index, ground_m, basin.level_m, Water::GlacialLake),
                false => set_dry(tile, index, ground_m),
            }
        });
    }
}
