//! One sheet of the townscape. `shaders/land/townscape.wgsl` says what its channels mean.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, IVec2};
use terrella_detail::PointSampler;
use terrella_places::gazetteer::NamedPlace;
use terrella_places::town::{BANK_M, TownPlan, bounds, middle, nearest_side, town_radius_m};
use terrella_planet::LatLon;
use terrella_planet::base::hash::hash2;
use terrella_planet::base::math::{lerp, smoothstep, smoothstep_range};

use crate::globe::overlay_data::{
    EARTHWORK_M, FURROW_WAYS, ROAD_HALF_M, ROAD_HALF_TEXELS, ROAD_TEXELS, TOWNSCAPE_SIDE,
};

/// In a town's radii: where its roofs thin out, and where its fields do.
const OUTSKIRTS: [f32; 2] = [1.4, 0.5];
const FIELDS: [f32; 2] = [24.0, 5.0];
const MOST_FIELDS_M: f64 = 15_000.0;
const ROOFED: f32 = 0.45;
/// The roots of the people a km² between which farms come to cover the open country.
const FARMING: [f32; 2] = [1.0, 7.0];
const MOST_FARMED: f32 = 0.85;
/// The population is looked up once in so many texels.
const FARM_STEP: i32 = 8;
/// A sheet has earthworks if its texels are no wider than the first, and plans if no wider than the second.
const LEVELLED_TEXEL_M: f64 = 2.5;
const PLANNED_TEXEL_M: f64 = 130.0;
/// The ground is trodden, and firelit, so far around a house.
const YARD_M: f64 = 11.0;

#[derive(Clone, Copy)]
enum Channel {
    Roofs,
    Farmed,
    Road,
    Lights,
    Yard,
    InField,
    FieldCode,
    Earthwork,
}

/// The planet as it is seen from straight above a place, in metres.
#[derive(Clone, Copy)]
pub(super) struct TownPlane {
    /// East, north and up.
    axes: [DVec3; 3],
    radius_m: f64,
}

impl TownPlane {
    pub fn new(centre: DVec3, radius_m: f64) -> Self {
        let (east, north) = LatLon::of(centre).east_north();
        Self { axes: [east, north, centre], radius_m }
    }

    pub fn position(&self, place: DVec3) -> DVec2 {
        DVec2::new(self.axes[0].dot(place), self.axes[1].dot(place)) * self.radius_m
    }

    fn place(&self, at_m: DVec2) -> DVec3 {
        let ([east, north, up], at) = (self.axes, at_m / self.radius_m);
        (east * at.x + north * at.y + up * (1.0 - at.length_squared()).max(0.0).sqrt()).normalize()
    }
}

pub(super) struct TownscapeSheet<'a> {
    /// Two layers.
    texels: &'a mut [[u8; 4]],
    plane: TownPlane,
    texel_m: f64,
}

fn level(share: f32) -> u8 {
    (255.0 * share + 0.5) as u8
}

/// Level ground is 128.
fn earthwork_level(rise_m: f32) -> u8 {
    (128.5 + 127.0 * rise_m / EARTHWORK_M) as u8
}

impl<'a> TownscapeSheet<'a> {
    const MIDDLE: f64 = 0.5 * (TOWNSCAPE_SIDE - 1) as f64;

    pub fn new(texels: &'a mut [[u8; 4]], plane: TownPlane, side_m: f64) -> Self {
        let mut sheet = Self { texels, plane, texel_m: side_m / f64::from(TOWNSCAPE_SIDE) };
        sheet.change(Channel::Earthwork, [DVec2::ZERO, DVec2::MAX], |_, _| earthwork_level(0.0));
        sheet
    }

    /// In texels.
    fn position(&self, place: DVec3) -> DVec2 {
        Self::MIDDLE + self.plane.position(place) / self.texel_m
    }

    /// Changes one channel within a box.
    fn change(
        &mut self,
        channel: Channel,
        [low, high]: [DVec2; 2],
        mut changed: impl FnMut(DVec2, u8) -> u8,
    ) {
        let low = low.ceil().as_ivec2().max(IVec2::ZERO);
        let high = high.floor().as_ivec2().min(IVec2::splat(TOWNSCAPE_SIDE - 1));
        let first_row = channel as i32 / 4 * TOWNSCAPE_SIDE;
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                let level = &mut self.texels[((first_row + y) * TOWNSCAPE_SIDE + x) as usize]
                    [channel as usize % 4];
                *level = changed(IVec2::new(x, y).as_dvec2(), *level);
            }
        }
    }

    fn raise(&mut self, channel: Channel, corners: [DVec2; 2], share_at: impl Fn(DVec2) -> f32) {
        self.change(channel, corners, |at, old| old.max(level(share_at(at))));
    }

    pub fn farm(&mut self, people_per_km2: &impl Fn(DVec3) -> f32) {
        let row = TOWNSCAPE_SIDE / FARM_STEP + 2;
        let share = |index: i32| {
            let texel = IVec2::new(index % row, index / row) * FARM_STEP;
            let place = self.plane.place((texel.as_dvec2() - Self::MIDDLE) * self.texel_m);
            MOST_FARMED * smoothstep_range(FARMING, people_per_km2(place).sqrt())
        };
        let shares: Vec<f32> = (0..row * row).map(share).collect();
        self.raise(Channel::Farmed, [DVec2::ZERO, DVec2::MAX], |at| {
            let at = at.as_vec2() / FARM_STEP as f32;
            let low = at.as_ivec2();
            let past = at - at.as_ivec2().as_vec2();
            let along = |first: usize| lerp(shares[first], shares[first + 1], past.x);
            let first = low.y * row + low.x;
            lerp(along(first as usize), along((first + row) as usize), past.y)
        });
    }

    /// One smaller than a texel is wider and fainter.
    fn disc(
        &mut self,
        channel: Channel,
        place: DVec3,
        radius_m: f64,
        ends: [f32; 2],
        strength: f32,
    ) {
        let (centre, radius) = (self.position(place), radius_m / self.texel_m);
        let (drawn, faintness) = (radius.max(1.0), radius.min(1.0) as f32);
        let strength = strength
            * if matches!(channel, Channel::Lights) { faintness.sqrt() } else { faintness.powi(2) };
        let reach = drawn * f64::from(ends[0]);
        self.raise(channel, [centre - reach, centre + reach], |at| {
            strength * smoothstep_range(ends, (at.distance(centre) / drawn) as f32)
        });
    }

    /// A town that is too far off for its plan.
    pub fn sketch(&mut self, town: &NamedPlace) {
        if town.position().dot(self.plane.axes[2]) > 0.0 {
            self.sketch_at(town.position(), town_radius_m(town));
        }
    }

    fn sketch_at(&mut self, place: DVec3, radius_m: f64) {
        self.disc(Channel::Roofs, place, radius_m, OUTSKIRTS, ROOFED);
        self.disc(Channel::Yard, place, radius_m, OUTSKIRTS, 1.0);
        self.disc(Channel::Lights, place, 1.3 * radius_m, OUTSKIRTS, 1.0);
        let fields_m = (radius_m * f64::from(FIELDS[0])).min(MOST_FIELDS_M);
        self.disc(
            Channel::Farmed,
            place,
            fields_m,
            FIELDS.map(|radii| radii / FIELDS[0]),
            MOST_FARMED,
        );
    }

    /// The shader gives every road a least width, so only the rest is painted.
    fn spare_texels(&self, half_m: f64) -> f64 {
        (half_m / self.texel_m
            - f64::from(ROAD_HALF_TEXELS).min(f64::from(ROAD_HALF_M) / self.texel_m))
        .max(0.0)
    }

    fn pave(&mut self, ends: [DVec2; 2], half_m: f64) {
        let spare = self.spare_texels(half_m);
        let (margin, [low, high]) = (f64::from(ROAD_TEXELS) + spare, bounds(&ends));
        self.raise(Channel::Road, [low - margin, high + margin], |at| {
            1.0 - (aside(ends, at).length() - spare) as f32 / ROAD_TEXELS
        });
    }

    /// It is cut into the slope that it crosses.
    pub fn pave_country_road(&mut self, places: [DVec3; 2], point_sampler: &PointSampler) {
        let (ends, texel_m) = (places.map(|place| self.position(place)), self.texel_m);
        let half_m = f64::from(ROAD_HALF_M);
        self.pave(ends, half_m);
        let margin = (half_m + BANK_M) / texel_m;
        let [low, high] = bounds(&ends);
        let is_on_sheet = (high + margin).min_element() > 0.0
            && (low - margin).max_element() < TOWNSCAPE_SIDE.into();
        if texel_m > LEVELLED_TEXEL_M || !is_on_sheet {
            return;
        }
        let plane = self.plane;
        let level = point_sampler.planet().finest_level();
        let height_m = |at: DVec2| {
            point_sampler.ground(plane.place((at - Self::MIDDLE) * texel_m), level).surface_m
        };
        self.change(Channel::Earthwork, [low - margin, high + margin], |at, old| {
            let aside = aside(ends, at);
            let is_abreast = aside.dot((ends[1] - ends[0]).normalize_or_zero()).abs() < 1.0;
            let share = smoothstep(BANK_M as f32, 0.0, (aside.length() * texel_m - half_m) as f32);
            if is_abreast && share > 0.0 {
                earthwork_level(share * (height_m(at - aside) - height_m(at)))
            } else {
                old
            }
        });
    }

    pub fn draw_plan(&mut self, plan: &TownPlan) {
        let texel_m = self.texel_m;
        if texel_m > PLANNED_TEXEL_M {
            return self.sketch_at(plan.frame.centre, 0.7 * plan.built_reach_m);
        }
        // So near the sheet's middle, the two planes differ only by a turn and a shift.
        let origin = self.position(plan.frame.centre);
        let turn = (self.position(plan.frame.place(DVec2::X * 100.0)) - origin) / 100.0;
        let on_sheet = |at: DVec2| origin + turn.rotate(at);
        let on_plan =
            |at: DVec2| (turn * DVec2::new(1.0, -1.0)).rotate(at - origin) / turn.length_squared();
        let outline_of =
            |outline: &[DVec2]| -> Vec<DVec2> { outline.iter().map(|&at| on_sheet(at)).collect() };
        let grown = |outline: &[DVec2], margin: f64| {
            let [low, high] = bounds(outline);
            [low - margin, high + margin]
        };
        let whole = grown(&[origin], plan.reach_m / texel_m);
        self.change(Channel::Farmed, whole, |at, old| {
            let kept = smoothstep(0.75, 1.0, (on_plan(at).length() / plan.reach_m) as f32);
            if plan.parcels.is_empty() && !plan.is_cleared(on_plan(at)) {
                old
            } else {
                level(kept * f32::from(old) / 255.0)
            }
        });
        if texel_m < LEVELLED_TEXEL_M {
            self.change(Channel::Earthwork, whole, |at, old| {
                Some(plan.earthwork_m(on_plan(at)))
                    .filter(|&rise_m| rise_m != 0.0)
                    .map_or(old, earthwork_level)
            });
        }
        for parcel in &plan.parcels {
            let outline = outline_of(&parcel.outline);
            // Neighbours that run the same way then differ in their codes, and so in their colours.
            let luck = hash2(1, parcel.outline[0].x as i32, parcel.outline[0].y as i32) % 3;
            let way = (turn.rotate(parcel.along).to_angle().rem_euclid(PI) / PI
                * f64::from(FURROW_WAYS)) as u32
                + luck
                + FURROW_WAYS as u32
                - 1;
            let code = parcel.crop as u8 * FURROW_WAYS as u8 + (way % FURROW_WAYS as u32) as u8;
            let corners = grown(&outline, ROAD_TEXELS.into());
            self.change(Channel::FieldCode, corners, |at, old| {
                if nearest_side(&outline, at).0 < if old == 0 { 2.0 } else { 0.0 } {
                    code
                } else {
                    old
                }
            });
            self.raise(Channel::InField, corners, |at| {
                0.5 - 0.5 * nearest_side(&outline, at).0 as f32 / ROAD_TEXELS
            });
        }
        for street in &plan.streets {
            street
                .line
                .array_windows()
                .for_each(|ends| self.pave(ends.map(on_sheet), 0.5 * street.width_m));
        }
        for square in plan.squares.iter().take(1).map(|square| outline_of(square)) {
            self.raise(Channel::Road, grown(&square, ROAD_TEXELS.into()), |at| {
                1.0 - nearest_side(&square, at).0 as f32 / ROAD_TEXELS
            });
        }
        for building in &plan.buildings {
            let centre = on_sheet(middle(&building.outline));
            if !(-50.0..f64::from(TOWNSCAPE_SIDE) + 50.0).contains(&centre.x)
                || !(-50.0..f64::from(TOWNSCAPE_SIDE) + 50.0).contains(&centre.y)
            {
                continue;
            }
            let outline = outline_of(&building.outline);
            // A house that is smaller than a texel adds its own share.
            let smallness = (outline[0].distance_squared(centre) as f32 * 2.0).min(1.0);
            self.change(Channel::Roofs, grown(&outline, 0.5), |at, old| {
                old.saturating_add(level(
                    smallness * (0.5 - nearest_side(&outline, at).0 as f32 * smallness).min(1.0),
                ))
            });
            let yard = (YARD_M / texel_m).max(1.0) + outline[0].distance(centre);
            let nearness = |at: DVec2| smoothstep(1.0, 0.4, (at.distance(centre) / yard) as f32);
            self.raise(Channel::Yard, grown(&[centre], yard), nearness);
            if !plan.is_ruin {
                self.raise(Channel::Lights, grown(&[centre], yard), nearness);
            }
        }
    }
}

/// The way to a point from the nearest of a segment.
fn aside([from, to]: [DVec2; 2], at: DVec2) -> DVec2 {
    at - terrella_planet::sphere::nearest_on([from, to], at).0
}
