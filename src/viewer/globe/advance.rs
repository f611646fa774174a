//! One frame's work: the camera, the clock, streaming and names.

use terrella_maps::map::overlay::Projector;
use terrella_planet::LatLon;

use super::{Globe, surface};
use crate::globe::background::Same;
use crate::globe::prepared_world::{Stage, StreamedWorld};
use crate::viewer::camera::{CameraView, Lens};
use crate::viewer::walking;

const MONTHS_A_SECOND: f32 = 0.8;
/// While the seasons play, clouds blow this many times faster than the wind.
const TIME_LAPSE: f64 = 60.0;
/// From higher, no water is seen to move.
const LIVE_WATER_ALTITUDE_M: f64 = 5000.0;
/// New buildings rise out of the ground in this time.
const RISING_S: f64 = 0.7;

impl Globe {
    /// Returns whether another frame should follow at once.
    pub(in crate::viewer) fn advance(&mut self, elapsed_s: f64) -> bool {
        if let Some(planet) = self.generator.poll() {
            self.show(planet);
        }
        if self.display.playing {
            self.display.month = (self.display.month + MONTHS_A_SECOND * elapsed_s as f32) % 12.0;
        }
        self.camera.set_size(self.screen.max - self.screen.min);
        let mut moving = self.controls.advance(elapsed_s, &mut self.camera);
        moving |= self.move_camera(elapsed_s, moving);
        self.controls.keep_hold(&mut self.camera);

        let is_alive = self.keep_pace(elapsed_s);
        let pose = self.camera.pose();
        let quality = self.quality();
        let pixels_per_point = self.screen.pixels_per_point * self.pace.scale();
        let reach = quality.reach(pose.focal_length() * pixels_per_point);
        if let Some(StreamedWorld { streamer, .. }) = &mut self.shown {
            let viewpoint =
                pose.viewpoint(reach, self.display.exaggeration.into(), quality.is_rich());
            streamer.update(&viewpoint, elapsed_s as f32);
            moving |= streamer.is_changing();
        }
        // Tiles that just came may have raised the ground.
        moving |= self.move_camera(0.0, false);
        // The camera may have moved the ground under a tool that is held still.
        if moving {
            self.follow_tool();
        }
        let clock = cpu_time::ThreadTime::now();
        moving |= self.name_places(moving, elapsed_s);
        self.naming_time = clock.elapsed();
        moving || is_alive
    }

    /// Returns whether the picture will change even if nothing else does.
    fn keep_pace(&mut self, elapsed_s: f64) -> bool {
        // Not the pose: ground that loads moves that, and must not blur a view at rest.
        let CameraView { at, pitch_deg, heading_deg, .. } = self.camera.view();
        let place = at.direction() * self.camera.metres_per_point();
        let view = (place, pitch_deg, heading_deg, self.display);
        let has_moved = self.last_view.replace(view).is_some_and(|last| last != view);
        let is_live = self.display.live_water && self.camera.altitude_m() < LIVE_WATER_ALTITUDE_M;
        if (has_moved || is_live) && elapsed_s.is_finite() {
            self.let_time_pass(elapsed_s, self.display.playing);
        }
        let chooses_quality = self.display.quality.is_none();
        let is_blurred = self.pace.advance(has_moved || is_live, elapsed_s, chooses_quality);
        is_blurred || is_live || self.display.playing
    }

    pub(in crate::viewer) fn let_time_pass(&mut self, elapsed_s: f64, moves_clouds: bool) {
        self.clock.water_s += elapsed_s;
        let Some(world) = self.world().filter(|_| moves_clouds) else { return };
        let place = self.camera.target();
        let wind = world.climate.wind_m_s(place, self.display.nearest_month()).as_dvec2();
        let (east, north) = LatLon::of(place).east_north();
        self.clock.wind_m += (east * wind.x + north * wind.y) * TIME_LAPSE * elapsed_s;
    }

    /// Returns whether any name is fading.
    fn name_places(&mut self, is_moving: bool, elapsed_s: f64) -> bool {
        let Some(StreamedWorld { world, stage, streamer, .. }) = &self.shown else { return false };
        let display = &self.shown_display();
        let waker = &self.waker;
        let surface = surface(&self.shown, display);
        let pose = self.camera.pose();
        let lens =
            Lens::new(pose, self.screen.pixels_per_point, self.camera.target(), &surface, world);
        let close_arc = 1.2 * pose.size.length() * self.camera.metres_per_point() / pose.radius_m;
        // Finding the places takes every core, so the ground of a new stroke comes first.
        let is_finished = *stage == Stage::Finished && !streamer.is_catching_up();
        self.listings.follow(world, is_finished, &self.amendments, display, waker);
        self.listings.follow_view(
            (lens.cap().0, lens.cap().1.min(close_arc)),
            world.recipe.radius_km,
            display,
            waker,
        );
        self.drape.follow(
            &self.camera,
            self.listings.whole(),
            self.tracing.clone().filter(|(_, opacity)| *opacity > 0.0),
            display,
            waker,
        );
        self.townscape.follow(
            &self.camera,
            self.listings.whole(),
            (display, self.quality()),
            waker,
        );
        let (known, rise) = &mut self.town_rise;
        let towns = self.townscape.answer.clone().map(Same);
        if towns != *known
            && towns.iter().flat_map(|towns| &towns.0.solids).any(|solid| solid.is_new > 0.0)
        {
            *rise = 0.0;
        }
        *known = towns;
        *rise = (*rise + (elapsed_s / RISING_S) as f32).min(1.0);
        (*rise < 1.0) | self.labels.lay_out(&lens, &self.listings, display, is_moving, elapsed_s)
    }

    /// Moves the camera, which on foot keeps out of walls and trunks. Returns whether there is more to come.
    fn move_camera(&mut self, elapsed_s: f64, is_stepping: bool) -> bool {
        let surface = surface(&self.shown, &self.display);
        let Some((shown, feet_m)) = self
            .shown
            .as_ref()
            .zip(self.camera.feet_m())
            .filter(|_| self.display.exaggeration == 1.0)
        else {
            return self.camera.advance(elapsed_s, &surface);
        };
        let plans = || {
            self.townscape.answer().into_iter().flat_map(|towns| &towns.plans).map(|plan| &**plan)
        };
        let trunks = shown.scenery.trunks.lock().map(|trunks| trunks.clone()).unwrap_or_default();
        let is_among_trunks = feet_m < surface(self.camera.target()) + 1.0 && is_stepping;
        let trunks = if is_among_trunks { &trunks[..] } else { &[] };
        self.camera.step_to(walking::pushed_clear(
            plans(),
            trunks,
            self.camera.target(),
            feet_m,
            shown.world.grid.radius_m(),
        ));
        self.camera
            .advance(elapsed_s, &|place| walking::floor_m(plans(), place, surface(place), feet_m))
    }
}
