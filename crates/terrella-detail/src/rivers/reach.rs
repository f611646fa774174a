//! A short curve of river or dry gully, and how it is split for a finer level.

use glam::{DVec3, Vec3};
use terrella_planet::Planet;
use terrella_planet::base::hash::{hash1, signed, smooth_noise, unit};
use terrella_planet::base::math::{lerp, smoothstep};
use terrella_planet::base::simd::{apply, vectorised};
use terrella_planet::climate::Normals;
use terrella_planet::hydrology::{annual_runoff_m3s_per_km2, glaciation, relief_m};
use terrella_planet::sphere::ChartedPoint;
use terrella_planet::world::formative_flow;

use super::section::ValleySection;
use crate::channel_half_width_m;

/// A reach becomes one whole bend to and fro once it is shorter than this many half-widths.
const MEANDER_HALF_WIDTHS: f32 = 44.0;
/// Land of this relief halves the swing of meanders and the width of floodplains.
const CONFINING_RELIEF_M: f32 = 420.0;
/// Rivers are steepest near their sources: the upper half of a reach has this share of its fall.
const UPPER_FALL: f32 = 0.54;
/// How far a midpoint may stray to either side, as a share of the reach's length.
const WANDER: f32 = 0.15;

/// A stream leaves a lake only if it goes on no higher than this above the water.
pub(crate) const OUTLET_SILL_M: f32 = 0.5;

/// For the world's own valleys, which are as deep as the land above them.
const DEEPEST_VALLEY_M: f32 = 10_000.0;

/// The least discharge that counts as a river on samples so far apart.
pub(crate) fn least_drawn_m3s(spacing_m: f32) -> f32 {
    (0.28e-6 * spacing_m * spacing_m).clamp(0.012, 100.0)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Vertex {
    pub place: ChartedPoint,
    /// What its chances are drawn from. It follows from the vertex's forebears and not from its place,
    /// which the climate may nudge.
    pub key: u32,
    /// The unit direction of flow.
    pub heading: Vec3,
    /// The valley's floor. It is also the water's surface, unless it lies under a lake or the sea.
    pub floor_m: f32,
    /// Half the width of the lake or the delta's land here.
    pub spread_m: f32,
    /// How deep the valley was cut here when it was born.
    pub depth_m: f32,
    pub bud: TributaryOrigin,
}

/// Whether tributaries may sprout from a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TributaryOrigin {
    /// Made by this level's split.
    New,
    Old,
    /// The source of a stream, which may fork.
    Head,
    /// Streams already meet here, and more would gather like spokes.
    Closed,
}

impl TributaryOrigin {
    pub fn aged(self) -> Self {
        if self == Self::New { Self::Old } else { self }
    }
}

impl Vertex {
    pub fn new(place: ChartedPoint, key: u32, heading: Vec3, floor_m: f32) -> Self {
        Self {
            place,
            key,
            heading,
            floor_m,
            spread_m: 0.0,
            depth_m: DEEPEST_VALLEY_M,
            bud: TributaryOrigin::Closed,
        }
    }

    /// The same for every reach that meets here.
    pub fn identity(&self) -> (u32, u64) {
        (self.key, self.place.bits()[0])
    }

    fn turned(self, radians: f32) -> Self {
        let (sin, cos) = libm::sincosf(radians);
        let left = self.place.direction.as_vec3().cross(self.heading);
        Self { heading: self.heading * cos + left * sin, ..self }
    }
}

/// The country that a reach runs through. Tributaries inherit it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ReachTerrain {
    pub relief_m: f32,
    pub glaciation: f32,
    pub runoff_m3s_per_km2: f32,
    /// The runoff that its valleys fit.
    pub formative_m3s_per_km2: f32,
}

impl ReachTerrain {
    pub fn of(planet: &Planet, cell: usize) -> Self {
        let runoff = |normals: Normals| {
            annual_runoff_m3s_per_km2(
                normals.annual_rain_mm[cell],
                normals.mean_temperature_c[cell],
            )
        };
        let formative = planet.formative_normals();
        let runoff_m3s_per_km2 = runoff(planet.climate.normals());
        Self {
            relief_m: relief_m(planet.terrain.roughness[cell]),
            glaciation: glaciation(&planet.recipe, formative.mean_temperature_c[cell]),
            runoff_m3s_per_km2,
            formative_m3s_per_km2: formative_flow(runoff(formative), runoff_m3s_per_km2),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RiverReach {
    pub from: Vertex,
    pub to: Vertex,
    pub discharge_m3s: f32,
    /// The flow that its valley and its bends fit, which a new climate leaves alone.
    pub formative_m3s: f32,
    pub basin_km2: f32,
    /// The level of the lake or sea that it runs into; its water stands no lower.
    pub base_level_m: f32,
    /// For a tributary, the height at which its water joins one of the world's rivers, or a shore.
    pub trunk_m: Option<f32>,
    /// The lake that it runs through, or 0.
    pub lake: u32,
    pub country: ReachTerrain,
    pub section: ValleySection,
    /// What lies at its lower end, if no other reach starts there.
    pub ends: RiverEnd,
    pub in_delta: bool,
    pub has_meandered: bool,
    pub is_braided: bool,
    /// Whether it has cut a ravine to get down to the ground beside it, and so has no floodplain.
    pub is_incised: bool,
    /// Whether its ends and their headings follow from the world's network alone.
    pub is_anchored: bool,
    /// Whether it runs along a glacier's edge. Such a reach is laid on the finished tile, and has no valley.
    pub is_marginal: bool,
    /// The same all along a stream: which side of it the tributaries of new vertices take.
    pub bank_key: u32,
}

impl RiverReach {
    pub fn new(from: Vertex, to: Vertex, country: ReachTerrain) -> Self {
        Self {
            from,
            to,
            discharge_m3s: 0.0,
            formative_m3s: 0.0,
            basin_km2: 0.0,
            base_level_m: 0.0,
            trunk_m: None,
            lake: 0,
            country,
            section: ValleySection::default(),
            ends: RiverEnd::Sink,
            in_delta: false,
            has_meandered: false,
            is_braided: false,
            is_incised: false,
            is_anchored: false,
            is_marginal: false,
            bank_key: from.key,
        }
    }

    pub fn surface_m(&self, vertex: &Vertex) -> f32 {
        vertex.floor_m.max(self.base_level_m)
    }

    /// Whether it was there before this level's tributaries grew. Those are known less far around a tile.
    pub fn is_older_than(&self, spacing_m: f32) -> bool {
        self.trunk_m.is_none() || self.section.birth_spacing_m > spacing_m
    }

    fn openness(&self) -> f32 {
        1.0 / (1.0 + (self.country.relief_m / CONFINING_RELIEF_M).powi(2))
    }

    pub fn plain_half_width_m(&self) -> f32 {
        let root = self.formative_m3s.sqrt();
        let by_river = 330.0 * root / (1.0 + 0.55 * root.sqrt()) * (0.1 + 0.9 * self.openness());
        // Ice leaves a flat floor, far wider than the stream that now runs on it.
        let by_ice = 420.0 * self.country.glaciation * smoothstep(20.0, 900.0, self.basin_km2);
        if self.is_incised { 0.0 } else { by_river.max(by_ice) }
    }

    fn chord(&self) -> DVec3 {
        self.to.place.direction - self.from.place.direction
    }

    /// The unit direction from its upper end to its lower.
    pub fn bearing(&self) -> DVec3 {
        self.chord().normalize_or_zero()
    }

    /// Splits it until no piece is longer than `longest` radians. How a reach is halved depends on
    /// the reach alone, so every level draws the same river.
    pub fn split_into(&self, pieces: &mut Vec<Self>, longest: f64, radius_m: f64) {
        split_into(self, pieces, longest, radius_m);
    }

    /// The middle of the curve, without the wandering that the next level adds.
    #[inline(always)]
    pub fn middle(&self) -> ChartedPoint {
        let bulge =
            (self.from.heading - self.to.heading).as_dvec3() * (0.14 * self.chord().length());
        ChartedPoint::new((self.from.place.direction + 0.5 * self.chord() + bulge).normalize())
    }

    #[inline(always)]
    pub fn halves(&self, radius_m: f64) -> [Self; 2] {
        let hash = hash1(self.from.key, self.to.key);
        let length_m = (self.chord().length() * radius_m) as f32;
        let half_widths = length_m / channel_half_width_m(self.formative_m3s).max(1.0);
        let wander = if self.has_meandered { 0.45 * WANDER } else { WANDER };
        let wander = wander * smoothstep(4.0, 16.0, half_widths) * signed(hash);
        let [mut upper, mut lower] = self.cut(0.5, wander);

        let fallen = UPPER_FALL + 0.06 * signed(hash << 12);
        upper.to.floor_m = lerp(self.from.floor_m, self.to.floor_m, fallen);

        if !self.has_meandered && half_widths < MEANDER_HALF_WIDTHS && self.lake == 0 {
            // Calm and wild stretches alternate, and no two bends are alike.
            let stretch_m = 130.0 * f64::from(channel_half_width_m(self.formative_m3s));
            let mood = smooth_noise(0, upper.to.place.direction * (radius_m / stretch_m)).x;
            let strength =
                self.openness() * (1.1 + 1.1 * mood).max(0.1) * smoothstep(3.0, 14.0, half_widths);
            let swing = |vertex: &Vertex| (strength * (0.45 + 1.3 * unit(vertex.key))).min(1.9);
            upper.from = upper.from.turned(swing(&upper.from));
            upper.to = upper.to.turned(-swing(&upper.to));
            lower.to = lower.to.turned(swing(&lower.to));
            upper.has_meandered = true;
            lower.has_meandered = true;
        }
        // Nothing has moved an anchored vertex, so its place is as good a key as its forebears'.
        if self.is_anchored && half_widths >= MEANDER_HALF_WIDTHS {
            upper.to.key = upper.to.place.hash();
        } else {
            upper.is_anchored = false;
            lower.is_anchored = false;
        }
        lower.from = upper.to;
        [upper, lower]
    }

    /// Cuts the Hermite curve at `t`, and moves the cut aside by a share of the length.
    #[inline(always)]
    pub fn cut(&self, t: f32, aside: f32) -> [Self; 2] {
        let (from, to) = (&self.from, &self.to);
        let chord = self.chord().as_vec3();
        let length = chord.length().max(1e-12);
        // The pull that makes a bend an arc of a circle.
        let pull = |heading: Vec3| {
            heading * (2.0 * length / (1.0 + (heading.dot(chord) / length).max(0.0)))
        };
        let leaving = pull(from.heading);
        let arriving = pull(to.heading);
        let s = 1.0 - t;
        let left = from.place.direction.as_vec3().cross(chord);
        let step = chord * (t * t * (3.0 - 2.0 * t))
            + (leaving * s - arriving * t) * (t * s)
            + left * aside;
        let velocity = chord * (6.0 * t * s)
            + leaving * (s * (1.0 - 3.0 * t))
            + arriving * (t * (3.0 * t - 2.0));
        let middle = Vertex {
            place: ChartedPoint::new((from.place.direction + step.as_dvec3()).normalize()),
            key: hash1(!from.key, to.key),
            heading: (velocity / length).try_normalize().unwrap_or(from.heading),
            floor_m: lerp(from.floor_m, to.floor_m, t),
            spread_m: lerp(from.spread_m, to.spread_m, t),
            depth_m: lerp(from.depth_m, to.depth_m, t),
            bud: TributaryOrigin::New,
        };
        [Self { to: middle, ..*self }, Self { from: middle, ..*self }]
    }
}

#[apply(vectorised)]
fn split_into(reach: &RiverReach, pieces: &mut Vec<RiverReach>, longest: f64, radius_m: f64) {
    if reach.chord().length_squared() <= longest * longest {
        pieces.push(*reach);
    } else {
        for half in &reach.halves(radius_m) {
            half.split_into(pieces, longest, radius_m);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RiverEnd {
    /// The last point is the first of another line.
    River,
    Sea,
    Lake,
    /// It dries up in a closed basin.
    Sink,
    /// It leaves the tiles that were asked for.
    Bounds,
}

/// One stretch between junctions.
#[derive(Clone, Debug)]
pub struct RiverLine {
    /// Each place with the height of the water's surface there, upstream first.
    pub points: Vec<(DVec3, f32)>,
    pub discharge_m3s: f32,
    pub basin_km2: f32,
    pub ends: RiverEnd,
}
