//! Everything that one picture depends on, gathered on the main thread.

use std::sync::Arc;
use terrella_detail::provinces::Provinces;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, IVec3, UVec2, Vec2, Vec3};
use terrella_maps::map::{Curve, Palette};
use terrella_places::{Layer, WorldState};
use terrella_planet::Detail;

use super::WorldTextures;
use super::clouds::{THICK_CLOUD_ALTITUDE_M, deck_height_m};
use super::features::Features;
use super::patches::{PAGE_COUNT, PageTableEntry, PatchInstance, page_table};
use super::plots::{MOST_PLOTS, Plot, lattice_plots, solid_plots};
use crate::globe::background::Same;
use crate::globe::overlay_data::{Drape, SpriteInstance, Townscape};
use crate::globe::prepared_world::StreamedWorld;
use crate::globe::streaming::Upload;
use crate::globe::{Pose, ViewState, Viewport, sun};

/// The most pixels that are drawn, however large the window and high the quality.
const MOST_PIXELS: f64 = 34e6;
const LONGEST_SIDE: f64 = 16384.0;
const WALKER_M: f64 = 4.0;
/// The layer of a monthly map that holds the mean of the year.
const YEAR: i32 = 12;
/// The water's clock starts again after this long, before a float would lose its small steps.
const WATER_PERIOD_S: f64 = 3600.0;

pub(crate) struct RenderFrame {
    pub(super) scenery: Arc<WorldTextures>,
    pub(super) uploads: Vec<Upload>,
    pub(super) features: Features,
    pub(super) uniforms: Uniforms,
    pub(super) instances: Vec<PatchInstance>,
    pub(super) pages: Vec<PageTableEntry>,
    pub(super) plots: Vec<Plot>,
    /// If it is low enough to meet a trunk.
    pub(super) walker: Option<DVec3>,
    pub(super) stamps: Arc<Vec<SpriteInstance>>,
    pub(super) drape: Option<Same<Drape>>,
    pub(super) townscape: Option<Same<Townscape>>,
    pub(super) viewport: Viewport,
    /// Of the picture that is drawn, which is then scaled to the viewport.
    pub(super) size: UVec2,
    points_high: f32,
}

/// Mirrors `View` in `shaders/common/view.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Uniforms {
    right: Vec3,
    radius_m: f32,
    up: Vec3,
    exaggeration: f32,
    forward: Vec3,
    pixel_angle: f32,
    zenith: Vec3,
    altitude_m: f32,
    sun: Vec3,
    exposure: f32,
    map_light: Vec3,
    layer_opacity: f32,
    noise_cell: IVec3,
    seed: u32,
    noise_fraction: Vec3,
    clouds: f32,
    pub months: [i32; 4],
    pub month_share: f32,
    spin: f32,
    pixels_per_point: f32,
    river_threshold_m3s: f32,
    axis: Vec3,
    contour_step_m: f32,
    graticule_step_deg: f32,
    regional_level: f32,
    simple_level: f32,
    air: f32,
    drape_east: Vec3,
    near_drape_radii: f32,
    drape_north: Vec3,
    far_drape_radii: f32,
    town_east: Vec3,
    town_side_m: f32,
    town_north: Vec3,
    eye_height_m: f32,
    wind_m: Vec3,
    water_s: f32,
    eye_in_town_m: Vec2,
    effects: f32,
    rawness: f32,
    props_show: f32,
    pub mesh_quads: f32,
    eye_over_town_m: f32,
    town_rise: f32,
    piece_scale: Vec2,
    piece_centre: Vec2,
}

impl RenderFrame {
    /// Takes the tiles that have come since the last frame.
    pub fn take(shown: &mut StreamedWorld, view: &ViewState) -> Self {
        let uploads = shown.streamer.take_uploads();
        let pose = view.pose;
        let mut features = Features::of(view);
        let world = &shown.scenery.world;
        let patches = shown.streamer.patches();
        let may_stand = if features.layer == Layer::Relief { patches } else { &[] };
        let clusters = view.townscape.as_ref().map_or(&[][..], |towns| &towns.clusters);
        let mut plots =
            solid_plots(clusters, may_stand, &pose, view.eye_height_m, features.quality);
        plots.extend(lattice_plots(may_stand, &pose, world.finest_level(), features.quality));
        plots.truncate(MOST_PLOTS);
        features.near |= !plots.is_empty();

        let shown_px = view.viewport.size.as_dvec2();
        let scale = (features.quality.render_scale())
            .min((MOST_PIXELS / shown_px.element_product()).sqrt())
            .min(LONGEST_SIDE / shown_px.max_element())
            * view.render_scale;
        let size = (shown_px * scale).round().max(DVec2::ONE).as_uvec2();

        let exaggeration = view.display.exaggeration;
        let props_show = f32::from(!plots.is_empty());
        let uniforms = Uniforms { props_show, ..Uniforms::new(view, world, &pose, size) };
        let deck_m = exaggeration * deck_height_m(uniforms.radius_m);
        features.under_clouds = features.fused && features.clouds && uniforms.altitude_m < deck_m;
        Self {
            scenery: shown.scenery.clone(),
            uploads,
            features,
            uniforms,
            plots,
            walker: (view.eye_height_m < WALKER_M).then_some(pose.eye),
            instances: patches
                .iter()
                .map(|patch| PatchInstance::new(patch, &pose, exaggeration))
                .collect(),
            pages: if features.has_pages() { page_table(&shown.streamer) } else { Vec::new() },
            stamps: view.stamps.clone(),
            drape: view.drape.clone().map(Same),
            townscape: view.townscape.clone().map(Same),
            viewport: view.viewport,
            size,
            points_high: pose.size.y as f32,
        }
    }

    pub(super) fn looks_like(&self, other: &Self) -> bool {
        (self.features, self.viewport, self.size) == (other.features, other.viewport, other.size)
            && Arc::ptr_eq(&self.scenery, &other.scenery)
            && self.uniforms == other.uniforms
            && self.drape == other.drape
            && self.townscape == other.townscape
            && self.instances == other.instances
    }

    /// The same view with other features, while the pipelines for its own are being built.
    pub(super) fn fall_back_to(&mut self, features: Features) {
        self.features = features;
        self.uniforms.axis = axis(features.layer, self.is_monthly());
        if features.has_pages() && self.pages.is_empty() {
            self.pages = vec![PageTableEntry::zeroed(); PAGE_COUNT];
        }
    }

    pub(super) fn leave_out_props(&mut self) {
        self.plots = Vec::new();
        self.uniforms.props_show = 0.0;
    }

    /// The same view, in so many pixels.
    pub(super) fn draw_at(&mut self, size: UVec2) {
        let growth = size.y as f32 / self.size.y as f32;
        self.uniforms.pixel_angle /= growth;
        self.uniforms.pixels_per_point = (size.y as f32 / self.points_high).max(1.0);
        self.size = size;
    }

    /// A rectangle of its viewport, with `scale` pixels drawn each way for each one shown.
    pub(super) fn piece(&self, piece: Viewport, scale: f64) -> Self {
        let whole = self.viewport.size.as_dvec2();
        let mut frame = Self {
            scenery: self.scenery.clone(),
            uploads: Vec::new(),
            instances: self.instances.clone(),
            pages: self.pages.clone(),
            plots: self.plots.clone(),
            stamps: self.stamps.clone(),
            drape: self.drape.clone(),
            townscape: self.townscape.clone(),
            ..*self
        };
        frame.draw_at((whole * scale).round().as_uvec2());
        frame.size = (piece.size.as_dvec2() * scale).round().as_uvec2();
        let middle = (piece.corner.as_dvec2() + piece.size.as_dvec2() / 2.0) / whole;
        frame.uniforms.piece_scale = (whole / piece.size.as_dvec2()).as_vec2();
        frame.uniforms.piece_centre = ((middle - 0.5) * DVec2::new(2.0, -2.0)).as_vec2();
        frame
    }

    pub(super) fn is_among_clouds(&self) -> bool {
        self.uniforms.altitude_m < THICK_CLOUD_ALTITUDE_M[0]
    }

    /// Whether the data layer shows one month.
    pub(super) fn is_monthly(&self) -> bool {
        self.uniforms.months[2] != YEAR
    }
}

impl Uniforms {
    fn new(view: &ViewState, world: &WorldState, pose: &Pose, size: UVec2) -> Self {
        let display = &view.display;
        let recipe = world.recipe();
        let (zenith, eye_m) = pose.eye.normalize_and_length();
        let half = pose.half_tangents();
        let pixel_angle = 2.0 * half.y / f64::from(size.y);
        let sun = sun::direction(view, recipe);
        // The same skew as `skewed` in `shaders/common/noise.wgsl`.
        let in_lattice: DVec3 = pose.eye + pose.eye.element_sum() / 3.0;
        let month = display.month.rem_euclid(12.0);
        let [this_month, next_month] = [0, 1].map(|ahead| (month as i32 + ahead) % 12);
        let layer_months = if display.annual { [YEAR; 2] } else { [this_month, next_month] };
        let drape = view.drape.as_ref().map(|drape| (drape.centre.east_north(), drape.sides));
        let ((east, north), sides) = drape.unwrap_or((Default::default(), [1.0; 2]));
        let towns = view.townscape.as_ref();
        let (town_east, town_north) =
            towns.map(|towns| towns.centre.east_north()).unwrap_or_default();
        let point_m = view.metres_per_point;
        Self {
            right: (pose.right / half.x).as_vec3(),
            radius_m: pose.radius_m as f32,
            up: (pose.up / half.y).as_vec3(),
            exaggeration: display.exaggeration,
            forward: pose.forward.as_vec3(),
            pixel_angle: pixel_angle as f32,
            zenith: zenith.as_vec3(),
            altitude_m: (eye_m - pose.radius_m).max(0.0) as f32,
            sun: sun.as_vec3(),
            exposure: sun::exposure(sun, view, recipe) * display.exposure.exp2(),
            map_light: (0.7 * (pose.up - pose.right)).as_vec3(),
            layer_opacity: display.layer_opacity,
            noise_cell: in_lattice.floor().as_i64vec3().as_ivec3(),
            seed: Provinces::key(world),
            noise_fraction: (in_lattice - in_lattice.floor()).as_vec3(),
            clouds: if view.hides_clouds { 0.0 } else { display.clouds },
            months: [this_month, next_month, layer_months[0], layer_months[1]],
            month_share: month.fract(),
            spin: if recipe.retrograde { -1.0 } else { 1.0 },
            pixels_per_point: (f64::from(size.y) / pose.size.y).max(1.0) as f32,
            river_threshold_m3s: display.river_threshold_m3s.max(1e-3),
            axis: axis(display.layer, !display.annual),
            contour_step_m: display.contour_step_m(point_m) as f32,
            graticule_step_deg: graticule_step_deg((point_m / pose.radius_m).to_degrees()),
            regional_level: world.level_of(Detail::Regional).into(),
            simple_level: (*world.simple_levels().end()).into(),
            air: recipe.air as f32,
            drape_east: east.as_vec3(),
            near_drape_radii: sides[0] as f32,
            drape_north: north.as_vec3(),
            far_drape_radii: sides[1] as f32,
            town_east: town_east.as_vec3(),
            town_side_m: towns.map_or(1.0, |towns| towns.side_m as f32),
            town_north: town_north.as_vec3(),
            eye_height_m: view.eye_height_m as f32,
            wind_m: view.clock.wind_m.as_vec3(),
            water_s: (view.clock.water_s % WATER_PERIOD_S) as f32,
            eye_in_town_m: DVec2::new(pose.eye.dot(town_east), pose.eye.dot(town_north)).as_vec2(),
            effects: view.render_scale as f32,
            rawness: 1.0 - recipe.weathering(),
            props_show: 0.0,
            mesh_quads: view.quality.mesh_quads(view.render_scale) as f32,
            eye_over_town_m: (pose.eye.dot(town_east.cross(town_north)) - pose.radius_m) as f32,
            town_rise: view.town_rise,
            piece_scale: Vec2::ONE,
            piece_centre: Vec2::ZERO,
        }
    }
}

fn axis(layer: Layer, monthly: bool) -> Vec3 {
    let Some(Palette::Ramp(ramp)) = Palette::of(layer, monthly) else { return Vec3::ZERO };
    let curve = match ramp.axis.curve {
        Curve::Linear => 0.0,
        Curve::Root => 1.0,
        Curve::Log => 2.0,
    };
    Vec3::new(ramp.axis.low, ramp.axis.high, curve)
}

/// A round step that keeps the lines about a hundred points apart or more.
fn graticule_step_deg(degrees_a_point: f64) -> f32 {
    let steps = [0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0];
    steps.into_iter().find(|step| step / degrees_a_point > 100.0).unwrap_or(15.0) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::globe::render::tests::{assert_laid_out_alike, fields};

    #[test]
    fn the_uniforms_lie_where_the_shaders_read_them() {
        let fields = fields!(Uniforms:
            right radius_m up exaggeration forward pixel_angle zenith altitude_m sun exposure
            map_light layer_opacity noise_cell seed noise_fraction clouds months month_share spin
            pixels_per_point river_threshold_m3s axis contour_step_m graticule_step_deg
            regional_level simple_level air drape_east near_drape_radii drape_north far_drape_radii
            town_east town_side_m town_north eye_height_m wind_m water_s eye_in_town_m effects
            rawness props_show mesh_quads eye_over_town_m town_rise piece_scale piece_centre
        );
        assert_laid_out_alike("View", size_of::<Uniforms>(), &fields);
    }
}
