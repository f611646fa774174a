//! What lies under the pointer, and whether the camera or a tool gets its presses.

use glam::DVec2;
use terrella_planet::LatLon;

use super::{Globe, ToolDrag, surface};
use crate::viewer::camera::PointerInput;

impl Globe {
    /// The place under a point of the window.
    pub fn place_under(&self, point: DVec2) -> Option<LatLon> {
        self.shown.as_ref().filter(|_| self.screen.contains(point))?;
        let surface = surface(&self.shown, &self.display);
        self.camera.pose().pick(point - self.screen.min, &surface).map(LatLon::of)
    }

    pub fn ground_metres_per_point(&self) -> Option<f64> {
        self.camera.pose().ground_metres_per_point(&surface(&self.shown, &self.display))
    }

    /// Where a place on the surface is in the window, which may be outside [`Screen`](super::Screen); none if it
    /// is behind the eye or past the horizon.
    pub fn project(&self, place: LatLon) -> Option<DVec2> {
        let pose = self.camera.pose();
        let direction = place.direction();
        let position = direction * (pose.radius_m + surface(&self.shown, &self.display)(direction));
        Some(pose.project_if_seen(position)? + self.screen.min)
    }

    /// Points are the window's.
    pub(in crate::viewer) fn handle(&mut self, input: PointerInput, now_s: f64) {
        let input = match input {
            PointerInput::Moved(point) => {
                self.pointer = point;
                self.follow_tool();
                PointerInput::Moved(point - self.screen.min)
            }
            other => other,
        };
        let surface = surface(&self.shown, &self.display);
        self.click = self.controls.handle(input, now_s, &mut self.camera, &surface).or(self.click);
    }

    /// Returns whether the tool takes this press. Off the planet it is the camera's.
    pub(in crate::viewer) fn press_tool(&mut self) -> bool {
        self.is_tool_down = self.tool_takes_drags && self.place_under(self.pointer).is_some();
        self.follow_tool();
        self.is_tool_down
    }

    pub(in crate::viewer) fn release_tool(&mut self) {
        self.drags.extend(std::mem::take(&mut self.is_tool_down).then_some(ToolDrag::Released));
    }

    pub(super) fn follow_tool(&mut self) {
        if self.is_tool_down {
            self.drags.extend(self.place_under(self.pointer).map(ToolDrag::Over));
        }
    }
}
