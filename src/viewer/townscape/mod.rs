//! Where people have changed the ground: streets, fields, roads and lights, painted in the
//! background on sheets around the place in view. `shaders/land/townscape.wgsl` adds the detail.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2};
use rayon::prelude::*;
use terrella_detail::PointSampler;
use terrella_places::gazetteer::{Gazetteer, NamedPlace, people_per_km2, settle_all};
use terrella_planet::LatLon;
use terrella_planet::base::math::{lerp, smoothstep_range};

use super::camera::Camera;
use super::listing::Listing;
use crate::globe::background::{BackgroundQuery, Same, Waker};
use crate::globe::display::Display;
use crate::globe::overlay_data::{
    ROAD_TEXELS, SHEET_GROWTH, TOWNSCAPE_SHEETS, TOWNSCAPE_SIDE, Townscape,
};

/// The first sheet is about as wide as the view, and never under this.
const LEAST_SIDE_M: f64 = 3000.0;
/// They are painted again when the view has moved by this share of it, or its width by this factor.
const DRIFT: f64 = 0.2;
const ZOOM: f64 = 1.5;
/// On a sheet no wider than this, places lie exactly, and there are villages and roads.
const CLOSE_SIDE_M: f64 = 160_000.0;
const PEOPLE_A_BUILT_KM2: f64 = 3500.0;
/// In a town's radii: where its streets thin out, and where its fields do.
const OUTSKIRTS: [f32; 2] = [1.5, 0.2];
const FIELDS: [f32; 2] = [14.0, 3.0];
const MOST_FIELDS_M: f64 = 15_000.0;
/// The roots of the people a km² between which farms come to cover the open country.
const FARMING: [f32; 2] = [1.0, 7.0];
const MOST_FARMED: f32 = 0.85;
/// A road is fitted to ground whose samples are at most so many texels apart.
const ROAD_SAMPLE_TEXELS: f64 = 3.0;
/// The population is looked up once in so many texels.
const FARM_STEP: i32 = 8;

const BUILT: usize = 0;
const FARMED: usize = 1;
const ROAD: usize = 2;
const LIGHTS: usize = 3;

#[derive(Clone, PartialEq)]
pub(super) struct TownscapeRequest {
    listing: Same<Listing>,
    has_towns: bool,
    has_roads: bool,
    centre: DVec3,
    side_m: f64,
}

impl BackgroundQuery<TownscapeRequest, Townscape> {
    pub(super) fn follow(
        &mut self,
        camera: &Camera,
        listing: Option<&Arc<Listing>>,
        display: &Display,
        waker: &Waker,
    ) {
        let Some(listing) = listing.filter(|_| display.has_townscape()) else {
            return *self = Self::default();
        };
        let pose = camera.pose();
        let target = camera.target();
        let view_m = camera.metres_per_point() * pose.size.max_element();
        let side_m = view_m.clamp(LEAST_SIDE_M, 2.0 * pose.radius_m);
        let serves = |asked: &&TownscapeRequest| {
            asked.centre.distance(target) * pose.radius_m < DRIFT * side_m.min(pose.radius_m)
                && (1.0 / ZOOM..ZOOM).contains(&(asked.side_m / side_m))
        };
        let kept = self.asked.as_ref().filter(serves);
        let (centre, side_m) = kept.map_or((target, side_m), |of| (of.centre, of.side_m));
        let listing = Same(listing.clone());
        let has_towns = display.towns;
        let has_roads = display.roads;
        self.ask(
            waker,
            TownscapeRequest { listing, has_towns, has_roads, centre, side_m },
            TownscapeRequest::paint,
        );
    }
}

impl TownscapeRequest {
    fn paint(self) -> Townscape {
        let gazetteer = &self.listing.0.gazetteer;
        let world = &gazetteer.world;
        let radius_m = gazetteer.world.grid.radius_m();
        let sides_m: [f64; TOWNSCAPE_SHEETS] =
            std::array::from_fn(|sheet| self.side_m * f64::from(SHEET_GROWTH).powi(sheet as i32));
        let close_m = sides_m.into_iter().rfind(|&side_m| side_m < CLOSE_SIDE_M);
        let close_arc = close_m.map(|side_m| side_m / radius_m);
        let villages = close_arc
            .filter(|_| self.has_towns)
            .map(|arc| gazetteer.villages(self.centre, 0.7 * arc));
        let towns =
            gazetteer.places.iter().filter(|place| self.has_towns && place.kind.is_settlement());
        let towns: Vec<&NamedPlace> = towns.chain(villages.iter().flatten()).collect();
        if let Some(arc) = close_arc {
            let arc = 0.7 * arc + 4.0 * world.grid.spacing_radians();
            let near = towns.iter().filter(|town| town.near.distance(self.centre) < arc);
            settle_all(world, &near.copied().collect::<Vec<_>>());
        }

        let people = self.has_towns.then(|| people_per_km2(world));
        let (east, north) = LatLon::of(self.centre).east_north();
        let mut texels =
            vec![[0; 4]; TOWNSCAPE_SHEETS * (TOWNSCAPE_SIDE * TOWNSCAPE_SIDE) as usize];
        texels.par_chunks_mut((TOWNSCAPE_SIDE * TOWNSCAPE_SIDE) as usize).zip(sides_m).for_each(
            |(texels, side_m)| {
                let axes = [east, north, self.centre];
                let texel_m = side_m / f64::from(TOWNSCAPE_SIDE);
                let mut sheet = TownscapeSheet { texels, axes, texel_m, radius_m };
                people.iter().for_each(|people| sheet.farm(people));
                towns.iter().for_each(|town| _ = sheet.build(town.position(), town.population));
                let roads = (self.has_roads && side_m < CLOSE_SIDE_M)
                    .then(|| roads_near(gazetteer, self.centre, side_m));
                let stretches = roads.iter().flatten().flat_map(|road| road.array_windows());
                stretches.for_each(|&[from, to]| _ = sheet.pave(from, to));
            },
        );
        Townscape { centre: LatLon::of(self.centre), side_m: self.side_m, texels }
    }
}

/// For a sheet with this side.
fn roads_near(gazetteer: &Gazetteer, centre: DVec3, side_m: f64) -> Vec<Vec<DVec3>> {
    let world = &gazetteer.world;
    let point_sampler = PointSampler::new(world);
    let level = world.level_at_least(side_m / f64::from(TOWNSCAPE_SIDE) * ROAD_SAMPLE_TEXELS);
    let view = (centre, 0.7 * side_m / world.grid.radius_m());
    let roads = gazetteer.roads().filter(|road| !road.is_sea_lane);
    let near = roads.filter(|road| {
        road.points
            .iter()
            .any(|at| at.distance(centre) < view.1 + 3.0 * world.grid.spacing_radians())
    });
    near.map(|road| road.close(&point_sampler, view, level)).collect()
}

struct TownscapeSheet<'a> {
    texels: &'a mut [[u8; 4]],
    /// East, north and up.
    axes: [DVec3; 3],
    texel_m: f64,
    radius_m: f64,
}

impl TownscapeSheet<'_> {
    /// In texels; none on the far side of the planet.
    fn position(&self, place: DVec3) -> Option<DVec2> {
        let [east, north, up] = self.axes.map(|axis| axis.dot(place));
        let middle = 0.5 * f64::from(TOWNSCAPE_SIDE - 1);
        (up > 0.0).then(|| middle + DVec2::new(east, north) * self.radius_m / self.texel_m)
    }

    fn place(&self, texel: IVec2) -> DVec3 {
        let at =
            (texel.as_dvec2() - 0.5 * f64::from(TOWNSCAPE_SIDE - 1)) * self.texel_m / self.radius_m;
        let [east, north, up] = self.axes;
        (east * at.x + north * at.y + up * (1.0 - at.length_squared()).max(0.0).sqrt()).normalize()
    }

    /// Raises one channel within a box.
    fn raise(&mut self, channel: usize, [low, high]: [DVec2; 2], share_at: impl Fn(DVec2) -> f32) {
        let low = low.ceil().as_ivec2().max(IVec2::ZERO);
        let high = high.as_ivec2().min(IVec2::splat(TOWNSCAPE_SIDE - 1));
        for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
            let level = &mut self.texels[(y * TOWNSCAPE_SIDE + x) as usize][channel];
            *level = (*level).max((255.0 * share_at(IVec2::new(x, y).as_dvec2()) + 0.5) as u8);
        }
    }

    fn farm(&mut self, people_per_km2: &impl Fn(DVec3) -> f32) {
        let row = TOWNSCAPE_SIDE / FARM_STEP + 2;
        let share = |index: i32| {
            let place = self.place(IVec2::new(index % row, index / row) * FARM_STEP);
            MOST_FARMED * smoothstep_range(FARMING, people_per_km2(place).sqrt())
        };
        let shares: Vec<f32> = (0..row * row).map(share).collect();
        self.raise(FARMED, [DVec2::ZERO, DVec2::splat(TOWNSCAPE_SIDE.into())], |at| {
            let at = at.as_vec2() / FARM_STEP as f32;
            let low = at.as_ivec2();
            let past = at - at.as_ivec2().as_vec2();
            let along = |first: usize| lerp(shares[first], shares[first + 1], past.x);
            let first = low.y * row + low.x;
            lerp(along(first as usize), along((first + row) as usize), past.y)
        });
    }

    fn build(&mut self, place: DVec3, population: u64) -> Option<()> {
        let middle = self.position(place)?;
        let radius = 1000.0 * (population as f64 / PEOPLE_A_BUILT_KM2 / PI).sqrt() / self.texel_m;
        let texel_m = self.texel_m;
        let mut disc = |channel: usize, radius: f64, ends: [f32; 2], strength: f32| {
            // One smaller than a texel is wider and fainter.
            let drawn = radius.max(1.0);
            let faintness = radius.min(1.0) as f32;
            let strength =
                strength * if channel == LIGHTS { faintness.sqrt() } else { faintness.powi(2) };
            let reach = DVec2::splat(drawn * f64::from(ends[0]));
            let share_at =
                |at: DVec2| strength * smoothstep_range(ends, (at.distance(middle) / drawn) as f32);
            self.raise(channel, [middle - reach, middle + reach], share_at);
        };
        disc(BUILT, radius, OUTSKIRTS, 1.0);
        disc(LIGHTS, 1.3 * radius, OUTSKIRTS, 1.0);
        let fields_m = (radius * texel_m * f64::from(FIELDS[0])).min(MOST_FIELDS_M);
        let ends = FIELDS.map(|radii| radii / FIELDS[0]);
        disc(FARMED, fields_m / texel_m, ends, MOST_FARMED);
        Some(())
    }

    fn pave(&mut self, from: DVec3, to: DVec3) -> Option<()> {
        let (from, to, margin) = (self.position(from)?, self.position(to)?, f64::from(ROAD_TEXELS));
        let (way, length) = (to - from).normalize_and_length();
        self.raise(ROAD, [from.min(to) - margin, from.max(to) + margin], |at| {
            let nearest = from + way * (at - from).dot(way).clamp(0.0, length);
            1.0 - at.distance(nearest) as f32 / ROAD_TEXELS
        });
        Some(())
    }
}
