//! Grows one level's new streams and gullies, by headward erosion.
//!
//! A tributary sprouts from an older stream or from a shore, and climbs the parent's ground until
//! it nears a divide. It is kept only if it gets far enough, so each hillside waits for the level at
//! which its valleys come out long and narrow. No tributary depends on another of its own level,
//! which is what bounds a tile's apron.

use glam::{DVec2, IVec2, Vec3};
use terrella_planet::Water;
use terrella_planet::base::hash::{hash1, hash2, signed, unit};
use terrella_planet::base::math::{inverse_lerp, lerp, ramp};
use terrella_planet::base::simd::{apply, vectorised};
use terrella_planet::sphere::ChartedPoint;
use terrella_planet::world::Character;

use super::RiverEnd;
use super::course::{CoursePoint, CourseStart, LONGEST_COURSE, TributaryCourse, climb};
use super::reach::{ReachTerrain, RiverReach, TributaryOrigin, Vertex};
use super::section::ValleySection;
use crate::patch::LatticePatch;
use crate::refine::{LevelContext, PaddedTile, VALLEY_SIDE_M};
use crate::sheet::FaceRasters;

/// Lengths here are in samples. Tributaries sprout this far beyond the apron, to reach into it.
const MARGIN: i32 = LONGEST_COURSE as i32 * 3 / 2 + 3;
/// So many courses climb together, and stay in the processor's cache.
const MOUTHS_AT_ONCE: usize = 128;
/// Shores and the edges of plains are searched for from a jittered lattice.
const SHORE_SPACING: f64 = 4.5;
/// The chances that a vertex sprouts on the side whose turn it is, and on the other.
const IN_TURN: f32 = 0.92;
const OUT_OF_TURN: f32 = 0.3;
/// How far a new tributary leans upstream, and how far a stream's two forks part, as tangents.
const LEAN: f32 = 0.45;
const FORK: f32 = 0.75;
/// The share of the climb to the divide that a valley's floor makes.
const FLOOR_SHARE: f32 = 0.3;
const YOUNG_FLOOR_SHARE: f32 = 0.22;
const TROUGH_FLOOR_SHARE: f32 = 0.25;
/// The share of that which is spread evenly. The rest comes near the head.
const EVEN_SHARE: f32 = 0.55;
const TROUGH_EVEN_SHARE: f32 = 1.2;
/// No valley is deeper than its walls rise in so many samples.
const DEEPEST_CUT: f32 = 2.1;
/// Nor is one narrower than this on either side, unless its walls would then have under this share
/// of the land's slope.
const NARROWEST_VALLEY: f32 = 1.15;
const GENTLEST_WALL: f32 = 0.2;
/// How far a tableland is let off that.
const CANYON_SHARE: f32 = 0.25;
/// Where gullies have faded they keep this share of their depth, down to the finest level.
const RILL_SHARE: f32 = 0.045;
/// The weakest tributaries cut this share of the usual depth, and a few up to this much more.
const LEAST_VIGOUR: f32 = 0.53;
const MOST_VIGOUR: f32 = 3.8;
/// In a tableland, only streams born on samples this far apart cut into ground gentler than this.
const CANYON_SPACING_M: f32 = 2400.0;
const TABLE_SLOPE: f32 = 0.2;
const TRELLIS_SPACING_M: f32 = 450.0;
/// A fan's height for each metre between samples, up to a spacing.
const FAN_RISE: f32 = 0.38;
const WIDEST_FAN_SPACING_M: f32 = 700.0;
/// No tributary is born on finer samples, where ribs and chutes take over.
const FINEST_SPACING_M: f32 = 14.0;
/// The weaker ones leave a steep wall whole: up to this chance, between these slopes and these spacings.
const SPARED_WALLS: f32 = 0.75;
const WALL_SLOPE: [f32; 2] = [0.14, 0.38];
const WALL_SPACING_M: [f32; 2] = [2200.0, 600.0];
/// They are left out too as gullies fade between these shares, for they would only be scratches.
const SPARED_SOIL: f32 = 0.45;
const FADED: [f32; 2] = [0.3, 0.02];
/// How deep a stream runs in sediment.
const INCISION_M: f32 = 3.0;
/// The width of the land that drains to each tributary.
const CATCHMENT: f32 = 4.0;

/// Where a tributary sets out from.
struct Mouth<'a> {
    vertex: Vertex,
    /// Up the new valley.
    heading: Vec3,
    /// `None` on a shore or at the edge of a plain.
    receiver: Option<&'a RiverReach>,
    base_level_m: f32,
    ends: RiverEnd,
    hash: u32,
}

impl Mouth<'_> {
    #[inline(always)]
    fn start(&self) -> CourseStart {
        CourseStart {
            mouth: self.vertex.place,
            heading: self.heading,
            outlet_m: self.vertex.floor_m.max(self.base_level_m),
            hash: self.hash,
        }
    }
}

/// Returns the new reaches, and closes the vertices that they join.
#[apply(vectorised)]
pub(crate) fn grow(
    scale: &LevelContext,
    parent: &PaddedTile,
    patches: &[LatticePatch],
    older: &mut [RiverReach],
) -> Vec<RiverReach> {
    // No rain has ever run on a world with no air.
    if scale.planet.recipe.weathering() == 0.0 || scale.spacing_m < FINEST_SPACING_M {
        return Vec::new();
    }
    let mut by_face: Vec<LatticePatch> = patches.iter().map(|patch| patch.grown(MARGIN)).collect();
    by_face.sort_by_key(|patch| patch.face);
    let mut grown = Vec::with_capacity(older.len());
    let mut joined = Vec::new();
    for some in older.chunks_mut(MOUTHS_AT_ONCE / 2) {
        let mut mouths = Vec::with_capacity(MOUTHS_AT_ONCE);
        for (index, reach) in some.iter().enumerate() {
            let place = &reach.from.place;
            let holds =
                |at: &LatticePatch| at.face == place.face && at.holds(at.lattice(place.chart));
            if reach.from.bud != TributaryOrigin::Closed && by_face.iter().any(holds) {
                for left in [false, true] {
                    mouths.extend(on_stream(scale, reach, left).map(|mouth| (index, mouth)));
                }
            }
        }
        sprout_all(scale, parent, &mouths, &mut grown, &mut joined);
        some.iter_mut().for_each(|reach| reach.from.bud = reach.from.bud.aged());
        joined.drain(..).for_each(|index| some[index].from.bud = TributaryOrigin::Closed);
    }
    let mut mouths = Vec::new();
    for patch in &by_face {
        let Some(above) = parent.sheet(patch.face) else { continue };
        let key = hash1(scale.key, 100 + u32::from(patch.face.0));
        let [low, high] =
            [patch.min, patch.max].map(|at| (at.as_dvec2() / SHORE_SPACING).as_ivec2());
        for cell in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            let hash = hash2(key, cell.x, cell.y);
            let jitter = DVec2::new(unit(hash).into(), unit(hash << 16).into());
            let at = (cell.as_dvec2() + 0.2 + 0.6 * jitter) * SHORE_SPACING;
            if patch.holds(at)
                && let Some(mouth) = on_shore(scale, parent, above, at / 2.0, hash)
            {
                mouths.push((0, mouth));
            }
        }
    }
    for mouths in mouths.chunks(MOUTHS_AT_ONCE) {
        sprout_all(scale, parent, mouths, &mut grown, &mut joined);
    }
    grown
}

/// Lists the tag of each mouth that gets a tributary.
#[apply(vectorised)]
fn sprout_all(
    scale: &LevelContext,
    parent: &PaddedTile,
    mouths: &[(usize, Mouth)],
    grown: &mut Vec<RiverReach>,
    joined: &mut Vec<usize>,
) {
    let starts: Vec<CourseStart> = mouths.iter().map(|(_, mouth)| mouth.start()).collect();
    climb(
        scale,
        parent,
        &starts,
        #[inline(always)]
        |index, course| {
            let (tag, mouth) = &mouths[index];
            let count = grown.len();
            sprout(scale, parent, (mouth, course), grown);
            joined.extend((grown.len() > count).then_some(tag));
        },
    );
}

/// Old and new vertices alternate along a stream, and take opposite sides of it.
#[inline(always)]
fn on_stream<'a>(scale: &LevelContext, reach: &'a RiverReach, left: bool) -> Option<Mouth<'a>> {
    let vertex = reach.from;
    let hash = hash1(scale.key ^ u32::from(left), vertex.key);
    let new_go_left = hash1(scale.key, reach.bank_key) & 1 == 0;
    let (chance, aside, upstream) = match vertex.bud {
        TributaryOrigin::Head => (1.0, FORK, 1.0),
        bud if (bud == TributaryOrigin::New) == (left == new_go_left) => (IN_TURN, 1.0, LEAN),
        _ => (OUT_OF_TURN, 1.0, LEAN),
    };
    let lake = scale.planet.hydrology.lakes.get(reach.lake);
    let is_drowned = lake.is_some_and(|lake| scale.has_all_lakes || !lake.is_regional());
    if unit(hash) >= chance || is_drowned || reach.in_delta {
        return None;
    }
    let side = vertex.place.direction.as_vec3().cross(vertex.heading);
    let aside = if left { aside } else { -aside };
    let heading = side * aside - vertex.heading * (upstream + 0.35 * signed(hash << 8));
    Some(Mouth {
        vertex,
        heading: heading.try_normalize()?,
        receiver: Some(reach),
        base_level_m: reach.base_level_m,
        ends: RiverEnd::Sink,
        hash: hash1(hash, 1),
    })
}

/// The foot of the slope at `at`, in the parent's lattice, if water or a plain lies close below.
#[inline(always)]
fn on_shore(
    scale: &LevelContext,
    parent: &PaddedTile,
    above: &FaceRasters,
    at: DVec2,
    hash: u32,
) -> Option<Mouth<'static>> {
    const NEAR_STREAM: f32 = 1.4;
    let min = above.patch.min;
    if above.away.get(at.as_ivec2() - min) < NEAR_STREAM {
        return None;
    }
    let between = above.ground_m.locate(min, at);
    let (ground_m, rise) = above.ground_m.read(between);
    if ground_m <= 0.0 {
        return None;
    }
    let flat_m = above.fill_m.read(between).0.max(above.water_level_m(scale, at).0);
    let run = (ground_m - flat_m) / rise.length().max(1e-6);
    if !(0.2..0.2 + 0.5 * SHORE_SPACING as f32).contains(&run) {
        return None;
    }
    let foot = at - (rise.normalize_or_zero() * (run + 0.5)).as_dvec2();
    let chart = foot / f64::from(above.patch.face_intervals());
    let place = ChartedPoint::new(above.patch.face.direction(chart));
    let spot = CoursePoint::read(scale, parent, place)?;
    let (floor_m, ends) = match spot.shown_m <= spot.level_m {
        _ if spot.away < 2.0 * NEAR_STREAM => return None,
        true if spot.is_by_lake => (spot.level_m, RiverEnd::Lake),
        true => (0.0, RiverEnd::Sea),
        false if spot.land_m - spot.fill_m < 0.15 * rise.length() => (spot.fill_m, RiverEnd::Sink),
        false => return None,
    };
    Some(Mouth {
        vertex: Vertex::new(place, hash1(hash, 2), Vec3::ZERO, floor_m.max(spot.level_m)),
        heading: above.patch.face.gradient(place.direction, rise).try_normalize()?,
        receiver: None,
        base_level_m: spot.level_m,
        ends,
        hash: hash1(hash, 1),
    })
}

#[inline(always)]
fn sprout(
    scale: &LevelContext,
    parent: &PaddedTile,
    (mouth, course): (&Mouth, &TributaryCourse),
    grown: &mut Vec<RiverReach>,
) {
    let outlet_m = mouth.start().outlet_m;
    let head = course.head();
    let Some(above) = parent.sheet(head.place.face) else { return };
    let land = above.landscape.at(&head.place);
    // Limestone drains underground, and a tableland is slow to be cut up.
    if unit(mouth.hash << 4) < 0.8 * land.karst * ramp(900.0, 400.0, scale.spacing_m)
        || unit(mouth.hash << 12) < 0.2 * land.plateau
    {
        return;
    }
    // Few streams break through the ridges of folded land: most run along them.
    if land.folding > 0.0 && scale.spacing_m > TRELLIS_SPACING_M {
        let across_m = (land.across_m - above.landscape.at(&mouth.vertex.place).across_m).abs();
        let crossing = ramp(0.3, 0.7, across_m / (head.length * scale.spacing_m));
        if unit(mouth.hash << 7) < crossing * land.folding {
            return;
        }
    }
    let ruggedness =
        above.ruggedness.sample(above.patch.min, above.patch.lattice(head.place.chart));
    let patchiness = (ruggedness * VALLEY_SIDE_M / (land.relief_m + 1.0)).clamp(0.3, 1.6);
    let patchiness = lerp(patchiness, 1.0, 0.6 * land.youth);
    let chance = 0.5 * (unit(mouth.hash) + unit(mouth.hash << 16));
    let slope = (head.land_m - outlet_m) / (head.length * scale.spacing_m);
    let on_wall = inverse_lerp(WALL_SLOPE, slope) * inverse_lerp(WALL_SPACING_M, scale.spacing_m);
    let in_soil = inverse_lerp(FADED, ValleySection::unfaded(&land, scale.spacing_m));
    if chance < (SPARED_WALLS * on_wall).max(SPARED_SOIL * in_soil) {
        return;
    }
    // Small streams notch a tableland's rim, and hardly mark its top.
    let on_top = ramp(TABLE_SLOPE, 0.0, course.head_rise_m() / scale.spacing_m);
    let spared =
        land.plateau * on_top * ramp(CANYON_SPACING_M, 0.3 * CANYON_SPACING_M, scale.spacing_m);
    let vigour = (LEAST_VIGOUR + MOST_VIGOUR * chance * chance * chance)
        * patchiness
        * (1.0 - 0.45 * land.folding * (1.0 - land.youth))
        * (1.0 - 0.97 * spared.sqrt())
        * ValleySection::yielding(&land, scale.spacing_m);
    let mut section = ValleySection::new(&land, scale.spacing_m);
    section.wall_slope *= 1.0 + 0.12 * signed(mouth.hash << 20);
    if mouth.receiver.is_none() && mouth.ends == RiverEnd::Sink {
        let fan_m =
            FAN_RISE * scale.spacing_m.min(WIDEST_FAN_SPACING_M) * land.aridity.max(land.faulting);
        section.fan_m = fan_m.min(0.3 * (head.land_m - outlet_m)).max(0.0);
    }
    let floors_m = floors_m(scale, course, &land, outlet_m + section.fan_m, vigour);
    // A shallow valley has gentle sides, or it would be a crack. Only a canyon is one.
    let depths_m = course.spots().iter().zip(floors_m).map(|(spot, floor_m)| spot.land_m - floor_m);
    let open_slope = depths_m.fold(0.0, f32::max) / (NARROWEST_VALLEY * scale.spacing_m);
    let open_slope = lerp(open_slope, section.wall_slope, CANYON_SHARE * land.plateau);
    section.wall_slope = section.wall_slope.min(open_slope.max(GENTLEST_WALL * section.wall_slope));
    push_reaches(scale, mouth, course, (section, &floors_m), grown);
}

/// The floor at each spot of a course: a concave profile, or else a groove in the hillside.
#[inline(always)]
fn floors_m(
    scale: &LevelContext,
    course: &TributaryCourse,
    land: &Character,
    outlet_m: f32,
    vigour: f32,
) -> [f32; TributaryCourse::MOST_SPOTS] {
    let trough = ValleySection::trough(land, scale.spacing_m);
    let unfaded = ValleySection::unfaded(land, scale.spacing_m) + RILL_SHARE;
    let deepest_m = DEEPEST_CUT * ValleySection::wall_slope(land) * scale.spacing_m * unfaded;
    let deepest_m = vigour * deepest_m.min(land.relief_m);
    let share = lerp(lerp(FLOOR_SHARE, YOUNG_FLOOR_SHARE, land.youth), TROUGH_FLOOR_SHARE, trough)
        * (1.25 - 0.28 * vigour.min(2.0));
    let head = course.head();
    let mut floors_m = [0.0; TributaryCourse::MOST_SPOTS];
    let mut upstream_m = f32::MAX;
    for (floor_m, spot) in floors_m.iter_mut().zip(course.spots()).rev() {
        let along = spot.length / head.length;
        // A glacier's valley hangs above the one that it joins, and is flat up to its cirque.
        let even = lerp(EVEN_SHARE, TROUGH_EVEN_SHARE, trough);
        let graded_m = (head.land_m - outlet_m) * share * along * lerp(along, 1.0, even);
        let groove_m = spot.land_m - deepest_m * (1.0 - 0.4 * along * along * (1.0 - trough));
        let least_m = groove_m.max(spot.fill_m - INCISION_M);
        *floor_m =
            (outlet_m + graded_m).max(least_m).min(spot.land_m).min(upstream_m).max(outlet_m);
        upstream_m = *floor_m;
    }
    floors_m
}

#[inline(always)]
fn push_reaches(
    scale: &LevelContext,
    mouth: &Mouth,
    course: &TributaryCourse,
    (section, floors_m): (ValleySection, &[f32]),
    grown: &mut Vec<RiverReach>,
) {
    let head = course.head();
    let spots = course.spots();
    let country = mouth.receiver.map_or_else(
        || {
            ReachTerrain::of(
                scale.planet,
                scale.planet.grid.cell_holding(head.place.face, head.place.chart),
            )
        },
        |receiver| receiver.country,
    );
    let arriving = (0.3 * mouth.vertex.heading - spots[0].heading).normalize_or_zero();
    let mut to = Vertex::new(
        mouth.vertex.place,
        mouth.vertex.key,
        arriving,
        mouth.vertex.floor_m + section.fan_m,
    );
    to.depth_m = (spots[0].land_m - floors_m[0]).max(0.0);
    for (i, spot) in spots.iter().enumerate() {
        let onward = spots.get(i + 1).map_or(spot.heading, |next| next.heading);
        let key = hash1(!mouth.hash, i as u32);
        let from = Vertex {
            bud: if i + 1 == spots.len() { TributaryOrigin::Head } else { TributaryOrigin::Old },
            depth_m: (spot.land_m - floors_m[i]).max(0.0),
            ..Vertex::new(
                spot.place,
                key,
                -(spot.heading + onward).normalize_or_zero(),
                floors_m[i],
            )
        };
        let spacing_km = 1e-3 * scale.spacing_m;
        let basin_km2 = CATCHMENT * (head.length - spot.length + 3.0) * spacing_km * spacing_km;
        let mut reach = RiverReach {
            basin_km2,
            discharge_m3s: basin_km2 * country.runoff_m3s_per_km2,
            formative_m3s: basin_km2 * country.formative_m3s_per_km2,
            bank_key: mouth.hash,
            trunk_m: mouth
                .receiver
                .and_then(|of| of.trunk_m)
                .or(Some((mouth.vertex.floor_m + section.fan_m).max(mouth.base_level_m))),
            base_level_m: mouth.base_level_m,
            ends: if i == 0 { mouth.ends } else { RiverEnd::Sink },
            section: ValleySection { fan_m: if i == 0 { section.fan_m } else { 0.0 }, ..section },
            ..RiverReach::new(from, to, country)
        };
        if let Some(receiver) = mouth.receiver {
            reach.discharge_m3s = reach.discharge_m3s.min(0.6 * receiver.discharge_m3s);
            reach.formative_m3s = reach.formative_m3s.min(0.6 * receiver.formative_m3s);
            reach.basin_km2 = reach.basin_km2.min(0.6 * receiver.basin_km2);
        } else if mouth.ends == RiverEnd::Sink {
            reach.discharge_m3s = 0.0;
            reach.formative_m3s = 0.0;
        }
        if let (0, Some(receiver)) = (i, mouth.receiver) {
            flood_if_low(scale, receiver, &mut reach);
        }
        grown.push(reach);
        to = Vertex { spread_m: 0.0, ..reach.from };
    }
}

/// A side valley that is low enough becomes an arm of the glacial lake that it opens into.
fn flood_if_low(scale: &LevelContext, receiver: &RiverReach, reach: &mut RiverReach) {
    const HIGHEST_M: f32 = 45.0;
    let Some(lake) = scale.planet.hydrology.lakes.get(receiver.lake) else { return };
    let half_width_m = receiver.from.spread_m;
    let is_low = reach.from.floor_m < lake.level_m + HIGHEST_M * unit(reach.from.key << 4);
    if lake.kind() == Water::GlacialLake && is_low && half_width_m > 800.0 {
        reach.lake = receiver.lake;
        reach.from.floor_m = receiver.base_level_m;
        reach.from.spread_m = 0.25 * half_width_m;
        reach.to.spread_m = 0.7 * half_width_m;
    }
}
