//! Roughens the weathered land, and makes of it the ground that a level shows.

use glam::IVec2;
use terrella_planet::base::math::{at_least, at_most, inverse_lerp, lerp, lerp_range, ramp};
use terrella_planet::base::simd::{apply, vectorised};

use super::ribs::Hillsides;
use super::walls::{Cuts, WALL_REACH};
use super::weathering::stencil;
use super::{FIRST_CARVED, LevelContext, VALLEY_SIDE_M};
use crate::raster::Raster;
use crate::rivers::ValleySection;
use crate::sheet::FaceRasters;

/// The height of bumps on samples 1 km apart in land of 1 km relief, and its powers of those two.
const BUMP_M: f32 = 24.0;
const SPACING_POWER: f32 = 0.85;
const WIDEST_BUMP_M: f32 = 2500.0;
/// The share of them that is left under soil, and on slopes that grow between these.
const SOIL_BUMPS: f32 = 0.45;
const SLOPE_BUMPS: f32 = 0.1;
const BUMPLESS_SLOPE: [f32; 2] = [0.03, 0.2];
/// How much higher the knolls are than the hollows are deep.
const KNOLLS: f32 = 0.5;
/// The land between streams is raised likewise, to a crest, between these spacings.
const DIVIDE_M: f32 = 720.0;
const WIDEST_DIVIDE_M: f32 = 2500.0;
const FINEST_DIVIDE_M: f32 = 80.0;
/// The divides between trunk valleys are the highest. Those at finer spacings keep this share, bare and under soil,
const TRUNK_SPACING_M: [f32; 2] = [1100.0, 2400.0];
const LESSER_DIVIDES: [f32; 2] = [0.83, 0.57];
/// and this share of that in mountains, whose walls are long and plane: by spacing, and by relief.
const MOUNTAIN_DIVIDES: f32 = 0.42;
const WALL_SPACING_M: [f32; 2] = [2400.0, 600.0];
const MOUNTAIN_RELIEF_KM: [f32; 2] = [0.25, 0.8];
/// Plains get this share, up to these reliefs.
const PLAIN_DIVIDES: f32 = 0.65;
const PLAIN_RELIEF_KM: [f32; 2] = [0.03, 0.12];
/// Ground that is already steep gets this share.
const STEEP_DIVIDES: f32 = 0.42;
const STEEP_SLOPE: [f32; 2] = [0.08, 0.35];
/// The share of it that is left where gullies have faded, and how much more soft rock has.
const LEAST_DIVIDE: f32 = 0.13;
const SOFT_DIVIDE: f32 = 0.35;
/// The factor on it in a young range.
const YOUNG_DIVIDE: f32 = 1.05;
/// One of hard rock has this much more, growing over these spacings, so it stands in a few great massifs.
const HARD_MASSIFS: f32 = 0.5;
const MASSIF_SPACING_M: [f32; 2] = [1100.0, WIDEST_DIVIDE_M];
/// Hills have this much more of both, as spurs: it rises and falls over these reliefs, between these spacings.
const HILL_SPURS: f32 = 0.7;
const HILL_RELIEF_KM: [f32; 4] = [0.02, 0.06, 0.2, 0.6];
const SPUR_SPACING_M: [f32; 2] = [420.0, 1700.0];
/// 0 for straight slopes up to that crest, and 1 for parabolas. Old, hard hills bulge instead.
const HOLLOWNESS: f32 = 0.3;
const BULGE: f32 = -0.4;
/// On land with less relief than this they hollow out, until it is a plain.
const LOWEST_HILLS_M: f32 = 100.0;
/// The share of all this that a tableland is spared.
const TABLE_EVENNESS: f32 = 0.9;
/// Folded land is spared this share of the broader forms, which would hide its ridges.
const FOLD_EVENNESS: f32 = 0.85;
/// The share that shows in sediment, and the most that it comes to at one level.
const SWELLS: f32 = 0.15;
const HIGHEST_SWELL_M: f32 = 2.0;
/// On samples closer than this the soil smooths them over.
const SOIL_M: f32 = 110.0;
/// How much ruggedness varies with each level's bumps, between these spacings.
const PATCHINESS: f32 = 0.4;
const EVER_RUGGED: f32 = 0.2;
const FINEST_PATCH_M: f32 = 400.0;
/// The share of the land's height above its fill that finer levels will cut away, and the spacing
/// at which half of that is still to come. It is taken off in advance, so that nothing shrinks.
const EROSION: f32 = 0.32;
const HALF_ERODED_M: f32 = 680.0;
/// The simple world has no divides yet, so it shows this much of their height in advance.
const DIVIDES_TO_COME_M: f32 = 440.0;
/// That is at most so many times the height of the land above its fill, so plains stay flat.
const MOST_TO_COME: f32 = 2.0;
/// Bumps grow in over these distances from a stream, in samples.
const SMOOTH_BANK: f32 = 0.3;
const ROUGH_BANK: f32 = 2.2;
const RIBBED_BANK: f32 = 0.9;
/// The share of its ribs that a tableland's cliffs have.
const TABLE_RIBS: f32 = 0.3;

/// Takes the valleys out of the rock and the fill, roughens what is left, and sets the ground. The
/// bumps also make the land more or less rugged for the next level.
#[apply(vectorised)]
pub(super) fn combine(
    scale: &LevelContext,
    sheet: &mut FaceRasters,
    cuts: Cuts,
    bumps: &Raster,
    hillsides: &Hillsides,
) {
    let size = sheet.patch.size();
    let width = sheet.patch.size().x as usize;
    let shore_m = super::lakes::levels_m(scale, sheet);
    let level = Roughness::new(scale);
    let mut uneven = sheet.landscape.rows(&sheet.patch, |land| 1.0 - TABLE_EVENNESS * land.plateau);
    let by_hardness =
        HARD_MASSIFS * ramp(MASSIF_SPACING_M[0], MASSIF_SPACING_M[1], scale.spacing_m);
    let young = |hardness: f32| YOUNG_DIVIDE * (1.0 + by_hardness * hardness);
    let mut grain = sheet.landscape.rows(&sheet.patch, |land| {
        lerp(ValleySection::unfaded(land, scale.spacing_m), 1.0, LEAST_DIVIDE)
            * lerp(1.0 - SOFT_DIVIDE * land.hardness, young(land.hardness), land.youth)
            * ValleySection::yielding(land, scale.spacing_m)
            * (1.0
                - FOLD_EVENNESS
                    * ramp(0.4, 1.0, land.folding)
                    * ramp(100.0, 500.0, scale.spacing_m))
    });
    let mut hollowness = sheet.landscape.rows(&sheet.patch, |land| {
        let sharp = at_least(land.youth, at_least(land.aridity, -land.hardness));
        lerp(1.0, lerp(BULGE, HOLLOWNESS, sharp), ramp(0.0, LOWEST_HILLS_M, land.relief_m))
    });
    let Cuts { kept_m, mut shown_m, away } = cuts;
    let mut added_m = vec![0.0; width];
    for y in 0..size.y as usize {
        let row = |raster| &Raster::row(raster, y)[..width];
        let kept_m = row(&kept_m);
        let away = row(&away);
        let bumps = row(bumps);
        let slope = row(&hillsides.slope);
        let ribs_m = row(&hillsides.ribs_m);
        let plain = row(&sheet.plain);
        let channel = row(&sheet.channel);
        let sand = row(&sheet.sand);
        let shore_m = row(&shore_m);
        let uneven = &uneven.row(y)[..width];
        let grain = &grain.row(y)[..width];
        let hollowness = &hollowness.row(y)[..width];
        let ruggedness = &mut sheet.ruggedness.row_mut(y)[..width];
        let rock_m = &mut sheet.rock_m.row_mut(y)[..width];
        let fill_m = &mut sheet.fill_m.row_mut(y)[..width];
        let shown_m = &mut shown_m.row_mut(y)[..width];
        // Short loops vectorise where one long one does not.
        let added_m = &mut added_m[..width];
        for x in 0..width {
            // Low hills are more uneven for their height than mountains are.
            let root = at_least(1e-3 * VALLEY_SIDE_M * ruggedness[x], 0.0).sqrt();
            let [plain_km, low_km, high_km, mountain_km] = HILL_RELIEF_KM;
            let hilly =
                ramp(plain_km, low_km, root * root) * ramp(mountain_km, high_km, root * root);
            let knobbly = 1.0 + level.spurs * hilly;
            let unit_m = root * root.sqrt() * uneven[x] * knobbly;
            let bump = bumps[x] + KNOLLS * (bumps[x] * bumps[x] - 0.25);
            let bump_m = bump
                * level.bump_m
                * unit_m
                * (0.3 + 0.7 * at_most(grain[x], 1.0))
                * lerp(1.0, SLOPE_BUMPS, inverse_lerp(BUMPLESS_SLOPE, slope[x]));
            let rib_m = ribs_m[x]
                * lerp(TABLE_RIBS, 1.0, uneven[x])
                * ramp(SMOOTH_BANK, RIBBED_BANK, away[x]);
            let divide = at_least(away[x], 0.0) * (1.0 / WALL_REACH);
            let divide_m = level.divide_m
                * grain[x]
                * unit_m
                * divide
                * lerp(1.0, divide, hollowness[x])
                * lerp(1.0, level.mountain_divides, inverse_lerp(MOUNTAIN_RELIEF_KM, root * root))
                * lerp(PLAIN_DIVIDES, 1.0, inverse_lerp(PLAIN_RELIEF_KM, root * root))
                * lerp(1.0, STEEP_DIVIDES, inverse_lerp(STEEP_SLOPE, slope[x]));
            let standing = ramp(0.6, -0.3, at_least(at_least(plain[x], channel[x] + 1.0), sand[x]));
            added_m[x] =
                (bump_m * ramp(SMOOTH_BANK, ROUGH_BANK, away[x]) + divide_m + rib_m) * standing;
        }
        for x in 0..width {
            // Mountains are rugged all over.
            let patchiness = level.patchiness * ramp(EVER_RUGGED, 0.0, ruggedness[x]);
            let patchiness = if kept_m[x] > 0.0 { patchiness } else { 0.0 };
            ruggedness[x] *= at_least(1.0 + patchiness * bumps[x], 0.4);
        }
        for x in 0..width {
            // A plain is not pocked with ponds, nor a lake's bed with knolls.
            let above_m = kept_m[x] - shore_m[x];
            let is_bed = (above_m <= 0.0) & ((shore_m[x] != 0.0) | (scale.depth == FIRST_CARVED));
            let most_m = if is_bed { 0.0 } else { 0.6 * above_m.abs() };
            added_m[x] = at_most(at_least(added_m[x], -most_m), most_m);
            // Buried rock keeps its depth.
            let cover_m = at_least(fill_m[x] - rock_m[x], 0.0);
            rock_m[x] = at_most(rock_m[x], kept_m[x])
                + at_least(added_m[x] - 0.3 * cover_m, at_most(added_m[x], 0.0));
        }
        for x in 0..width {
            let swell_m = at_most(at_least(SWELLS * added_m[x], -level.swell_m), level.swell_m);
            fill_m[x] = at_most(fill_m[x], kept_m[x]) + swell_m;
            let land_m = at_least(rock_m[x], fill_m[x]) - (kept_m[x] - shown_m[x]);
            let standing_m = at_least(land_m - at_least(fill_m[x], shore_m[x]), 0.0);
            let to_come_m = level.to_come_m * grain[x] * 1e-3 * VALLEY_SIDE_M * ruggedness[x];
            let change_m =
                at_most(to_come_m, MOST_TO_COME * standing_m) - level.erosion * standing_m;
            shown_m[x] = land_m + uneven[x] * ramp(0.0, 2.0, away[x]) * change_m;
        }
    }
    sheet.ground_m = shown_m;
    sheet.away = away;
}

/// One level's share of the roughness. Heights are for land of 1 km relief.
struct Roughness {
    bump_m: f32,
    divide_m: f32,
    mountain_divides: f32,
    swell_m: f32,
    spurs: f32,
    to_come_m: f32,
    patchiness: f32,
    erosion: f32,
}

impl Roughness {
    fn new(scale: &LevelContext) -> Self {
        let spacing_km = 1e-3 * scale.spacing_m.min(WIDEST_BUMP_M);
        let unsmoothed = (scale.spacing_m / (scale.spacing_m + SOIL_M)).sqrt();
        let share = libm::powf(spacing_km, SPACING_POWER) * unsmoothed;
        let coarseness = libm::powf(scale.spacing_m / HALF_ERODED_M, 1.7);
        let has_tributaries = scale.depth > FIRST_CARVED;
        let divide = ramp(0.0, FINEST_DIVIDE_M, scale.spacing_m) * f32::from(has_tributaries);
        Self {
            bump_m: BUMP_M * share * lerp(1.0, SOIL_BUMPS, scale.soil()),
            mountain_divides: lerp(
                1.0,
                MOUNTAIN_DIVIDES,
                inverse_lerp(WALL_SPACING_M, scale.spacing_m),
            ),
            divide_m: DIVIDE_M
                * lerp(
                    lerp_range(LESSER_DIVIDES, scale.soil()),
                    1.0,
                    inverse_lerp(TRUNK_SPACING_M, scale.spacing_m),
                )
                * share
                * divide
                * (WIDEST_DIVIDE_M / scale.spacing_m).min(1.0).powi(2),
            swell_m: HIGHEST_SWELL_M * (scale.spacing_m / 100.0).min(1.0),
            spurs: if (SPUR_SPACING_M[0]..SPUR_SPACING_M[1]).contains(&scale.spacing_m) {
                HILL_SPURS
            } else {
                0.0
            },
            to_come_m: if has_tributaries { 0.0 } else { DIVIDES_TO_COME_M },
            patchiness: if scale.spacing_m > FINEST_PATCH_M { PATCHINESS } else { 0.0 },
            erosion: EROSION * coarseness / (1.0 + coarseness),
        }
    }
}

/// Hands down what deltas and lakes have made of the ground, which was `before_m`.
#[apply(vectorised)]
pub(super) fn hand_down(scale: &LevelContext, sheet: &mut FaceRasters, before_m: &Raster) {
    let width = sheet.patch.size().x as usize;
    let shore_m = super::lakes::levels_m(scale, sheet);
    for y in 0..sheet.patch.size().y as usize {
        let before_m = &before_m.row(y)[..width];
        let ground_m = &sheet.ground_m.row(y)[..width];
        let shore_m = &shore_m.row(y)[..width];
        let rock_m = &mut sheet.rock_m.row_mut(y)[..width];
        let fill_m = &mut sheet.fill_m.row_mut(y)[..width];
        for x in 0..width {
            let change_m = ground_m[x] - before_m[x];
            let ground_m = ground_m[x];
            // What is hidden by a notch is dug away too, wherever a lake or its pan now lies.
            let is_bed = (shore_m[x] != 0.0) & (ground_m < shore_m[x] + 2.0);
            let is_dug = is_bed & ((change_m < 0.0) | (scale.depth == FIRST_CARVED));
            let highest_m = if is_dug { ground_m } else { f32::MAX };
            rock_m[x] = at_most(rock_m[x] + change_m, highest_m);
            fill_m[x] = at_most(fill_m[x] + change_m, highest_m);
        }
    }
}

/// Moves a shape's edge in and out by up to `samples`, so that it gains form at every level.
#[apply(vectorised)]
pub(super) fn fray(shape: &mut Raster, bumps: &Raster, samples: f32) {
    if shape.is_uniform() {
        return;
    }
    let size = shape.size();
    let width = shape.size().x as usize;
    let padded = shape.crop(IVec2::NEG_ONE, size + 2);
    for y in 0..size.y as usize {
        let [_, south, _, west, _, east, _, north, _] = stencil(&padded, y, 1, width);
        let row = &mut shape.row_mut(y)[..width];
        let bumps = &bumps.row(y)[..width];
        for x in 0..width {
            let across = east[x] - west[x];
            let up = north[x] - south[x];
            let on_edge = ramp(1.0, 0.5, row[x]) * ramp(-2.5, -1.0, row[x]);
            row[x] += 0.35 * (across * across + up * up).sqrt() * samples * bumps[x] * on_edge;
        }
    }
}

/// Adds how convex this level's ground is to what the levels above found.
#[apply(vectorised)]
pub(super) fn note_exposure(scale: &LevelContext, sheet: &mut FaceRasters, bumps: &Raster) {
    let size = sheet.patch.size();
    let width = sheet.patch.size().x as usize;
    let padded_m = sheet.ground_m.crop(IVec2::NEG_ONE, size + 2);
    for y in 0..size.y as usize {
        let [sw, s, se, w, c, e, nw, n, ne] = stencil(&padded_m, y, 1, width);
        let ruggedness = &sheet.ruggedness.row(y)[..width];
        let plain = &sheet.plain.row(y)[..width];
        let bumps = &bumps.row(y)[..width];
        let exposure = &mut sheet.exposure.row_mut(y)[..width];
        for x in 0..width {
            let around_m = ((w[x] + e[x]) + (s[x] + n[x])) + ((sw[x] + ne[x]) + (se[x] + nw[x]));
            let unit_m = 0.2 * scale.unit_m(ruggedness[x]) + 0.001 * scale.spacing_m;
            let convex = at_most(at_least((c[x] - 0.125 * around_m) / unit_m, -1.2), 1.2);
            // Too slight to count as height, a floodplain's levees and swales show in its plants.
            let swales = ramp(-0.3, 0.3, plain[x]) * (0.2 * bumps[x] + 0.15 * exposure[x]);
            let exposed = 0.75 * exposure[x] + 0.25 * convex + swales;
            exposure[x] = if c[x] > 0.0 { exposed } else { 0.0 };
        }
    }
}
