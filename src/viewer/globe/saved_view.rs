//! The view as a save or the command line gives it.

use terrella_places::View;
use terrella_places::document::Whereabouts;
use terrella_planet::updated;

use super::{Globe, OVERVIEW_RADII};
use crate::cli::launch::ViewArgs;
use crate::globe::display::Sun;
use crate::viewer::camera::CameraView;

impl Globe {
    pub fn view(&self) -> View {
        let CameraView { at, altitude_m, pitch_deg, heading_deg } = self.camera.view();
        updated!(View {
            at: Some(at),
            altitude_km: Some(altitude_m / 1000.0),
            pitch: pitch_deg,
            heading: heading_deg,
            layer: self.display.layer,
            month: (!self.display.annual).then(|| self.display.nearest_month() as u8 + 1),
            clouds: Some(self.display.clouds.into()),
            is_free: self.camera.is_free(),
            ..View::default()
        })
    }

    /// While a world is being made, this waits for that world.
    pub fn set_view(&mut self, view: View) {
        self.pending_view = Some(view);
        if self.generator.progress().is_none() {
            self.apply_pending_view();
        }
    }

    pub(super) fn apply_pending_view(&mut self) {
        let (Some(world), Some(view)) = (self.world().cloned(), self.pending_view) else { return };
        self.pending_view = None;
        let overview_m = OVERVIEW_RADII * world.grid.radius_m();
        self.camera.set_free(view.is_free);
        self.camera.move_to(CameraView {
            at: view.at.unwrap_or_else(|| crate::globe::prepared_world::best_side(&world)),
            altitude_m: view.altitude_km.map_or(overview_m, |km| km * 1000.0),
            pitch_deg: view.pitch,
            heading_deg: view.heading,
        });
        let display = &mut self.display;
        display.layer = view.layer;
        display.annual = view.month.is_none();
        display.month = view.month.map_or(display.month, |month| f32::from(month - 1));
        display.clouds = view.clouds.map_or(display.clouds, |clouds| clouds as f32);
        if let Some(hour) = self.pending_hour.take() {
            self.set_local_hour(hour);
        }
    }

    /// To a place that was asked for. One that the command line named is seen as its flags say.
    pub fn fly_to(&mut self, usual: CameraView) {
        let [altitude_m, pitch_deg, heading_deg] = std::mem::take(&mut self.pending_framing);
        self.camera.fly_to(CameraView {
            at: usual.at,
            altitude_m: altitude_m.unwrap_or(usual.altitude_m),
            pitch_deg: pitch_deg.unwrap_or(usual.pitch_deg),
            heading_deg: heading_deg.unwrap_or(usual.heading_deg),
        });
    }

    /// Sets the sun by the solar time at the place in view, once any view that waits is in place.
    pub fn set_local_hour(&mut self, hour: f64) {
        let Some(world) = self.world().filter(|_| self.pending_view.is_none()) else {
            self.pending_hour = Some(hour);
            return;
        };
        let hour = crate::globe::sun::hour_at_meridian(hour, self.camera.view().at, world.recipe());
        self.display.sun = Sun::TimeOfDay;
        self.display.hour = hour;
    }

    /// Shows what the command line asked for, over the view that a save holds.
    pub(in crate::viewer) fn follow_flags(&mut self, flags: &ViewArgs, saved: View) {
        self.display = flags.looks.over(self.display);
        self.set_view(flags.over(saved));
        if matches!(flags.at, Some(Whereabouts::Named(_))) {
            self.pending_framing =
                [flags.altitude_km.map(|km| 1000.0 * km), flags.pitch, flags.heading];
        }
        if let Some(hour) = flags.looks.hour {
            self.set_local_hour(hour);
        }
    }
}
