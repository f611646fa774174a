//! Turns the pointer and the keys into camera motion, with inertia.

use glam::{DQuat, DVec2, DVec3};
use terrella_planet::LatLon;

use super::{Camera, CameraView, SurfaceHeight};

/// A press that moves less than this many points is a click.
const CLICK_SLOP: f64 = 4.0;
const DOUBLE_CLICK_S: f64 = 0.4;
const TURN_PER_POINT: f64 = 0.005;
/// The time constants of coasting after a drag, of measuring a drag's speed, and of a zoom.
const COAST_S: f64 = 0.3;
const SPEED_WINDOW_S: f64 = 0.05;
const ZOOM_S: f64 = 0.09;
const KEY_POINTS_PER_S: f64 = 600.0;
const KEY_RADIANS_PER_S: f64 = 1.2;
const KEY_ZOOM_PER_S: f64 = 1.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DragButton {
    Grab,
    Turn,
}

/// What the pointer did. Presses and zooms over a panel never get here.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PointerInput {
    Moved(DVec2),
    Pressed(DragButton),
    Released,
    /// The logarithm of how much nearer to go.
    Zoomed(f64),
}

/// The keys held down, each axis from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Steering {
    /// Right, and ahead.
    pub pan: DVec2,
    /// Right, and up toward the horizon.
    pub turn: DVec2,
    pub zoom_in: f64,
}

struct CameraDrag {
    button: DragButton,
    start: DVec2,
    held: Option<DVec3>,
    is_click: bool,
}

/// A revolution about the planet's centre and a turn about the target.
#[derive(Clone, Copy, Default)]
struct Motion {
    revolution: DVec3,
    turn: DVec2,
}

impl Motion {
    fn mixed(self, share: f64, other: Self, other_share: f64) -> Self {
        Self {
            revolution: self.revolution * share + other.revolution * other_share,
            turn: self.turn * share + other.turn * other_share,
        }
    }
}

#[derive(Default)]
pub(crate) struct Controls {
    pub steering: Steering,
    pointer: DVec2,
    drag: Option<CameraDrag>,
    /// Dragged since the last frame.
    dragged: Motion,
    per_second: Motion,
    zoom_owed: f64,
    /// The position that a zoom keeps still, and its screen point.
    zoom_anchor: Option<(DVec3, DVec2)>,
    last_click: Option<(f64, DVec2)>,
}

impl Controls {
    /// Returns the place of a click, if this completes one.
    pub fn handle(
        &mut self,
        input: PointerInput,
        now_s: f64,
        camera: &mut Camera,
        surface: SurfaceHeight,
    ) -> Option<LatLon> {
        match input {
            PointerInput::Moved(point) => self.move_to(point, camera, surface),
            PointerInput::Pressed(button) => {
                let held = camera.pose().pick(self.pointer, surface);
                self.drag = Some(CameraDrag { button, start: self.pointer, held, is_click: true });
                self.per_second = Motion::default();
                self.zoom_owed = 0.0;
            }
            PointerInput::Released => {
                let drag = self.drag.take()?;
                let held =
                    drag.held.filter(|_| drag.is_click && drag.button == DragButton::Grab)?;
                return self.click(LatLon::of(held), now_s, camera);
            }
            PointerInput::Zoomed(amount) => {
                self.zoom_owed += amount;
                let held = camera.pose().pick(self.pointer, surface).filter(|_| !camera.is_free());
                self.zoom_anchor = held.map(|held| (held, self.pointer));
            }
        }
        None
    }

    fn move_to(&mut self, point: DVec2, camera: &mut Camera, surface: SurfaceHeight) {
        let step = point - std::mem::replace(&mut self.pointer, point);
        let Some(drag) = &mut self.drag else { return };
        drag.is_click &= point.distance(drag.start) < CLICK_SLOP;
        if drag.is_click {
            return;
        }
        if drag.button == DragButton::Turn || camera.is_free() {
            // A free camera's view follows the pointer as the ground would.
            let held = DVec2::new(-step.x, step.y) / camera.pose().focal_length();
            let turn = if camera.is_free() { held } else { -step * TURN_PER_POINT };
            camera.turn(turn);
            self.dragged.turn += turn;
            drag.held = None;
            return;
        }
        let holding = drag.held.and_then(|held| camera.holding(held, point));
        let revolution = holding.unwrap_or_else(|| camera.slide(step));
        camera.revolve(revolution);
        self.dragged.revolution += 2.0 * revolution.xyz();
        if holding.is_none() {
            drag.held = camera.pose().pick(point, surface);
        }
    }

    fn click(&mut self, at: LatLon, now_s: f64, camera: &mut Camera) -> Option<LatLon> {
        let previous = self.last_click.replace((now_s, self.pointer));
        let repeats = |(then_s, point): (f64, DVec2)| {
            now_s - then_s < DOUBLE_CLICK_S && point.distance(self.pointer) < 2.0 * CLICK_SLOP
        };
        if !previous.is_some_and(repeats) {
            return Some(at);
        }
        self.last_click = None;
        let now = camera.view();
        camera.fly_to(CameraView { at, altitude_m: (now.altitude_m / 5.0).max(300.0), ..now });
        None
    }

    /// Applies the keys, any zoom and any coasting. Returns whether there is more to come.
    pub fn advance(&mut self, elapsed_s: f64, camera: &mut Camera) -> bool {
        let steering = self.steer(elapsed_s, camera);
        let zooming = self.zoom(elapsed_s, camera);
        self.coast(elapsed_s, camera) || zooming || steering
    }

    /// Keeps a grabbed point under the pointer while the ground settles.
    pub fn keep_hold(&self, camera: &mut Camera) {
        let grab = self.drag.as_ref().filter(|d| d.button == DragButton::Grab && !d.is_click);
        if let Some(revolution) = grab.and_then(|d| camera.holding(d.held?, self.pointer)) {
            camera.revolve(revolution);
        }
    }

    fn steer(&self, elapsed_s: f64, camera: &mut Camera) -> bool {
        let Steering { pan, turn, zoom_in } = self.steering;
        let steering = self.steering != Steering::default();
        if steering {
            let step = DVec2::new(-pan.x, pan.y) * KEY_POINTS_PER_S * elapsed_s;
            if camera.is_free() {
                camera.glide(pan * elapsed_s)
            } else {
                camera.revolve(camera.slide(step))
            }
            camera.turn(turn * KEY_RADIANS_PER_S * elapsed_s);
            camera.zoom((-zoom_in * KEY_ZOOM_PER_S * elapsed_s).exp());
        }
        steering
    }

    fn zoom(&mut self, elapsed_s: f64, camera: &mut Camera) -> bool {
        if self.zoom_owed == 0.0 {
            return false;
        }
        let share =
            if self.zoom_owed.abs() < 0.004 { 1.0 } else { 1.0 - (-elapsed_s / ZOOM_S).exp() };
        let step = self.zoom_owed * share;
        self.zoom_owed -= step;
        camera.zoom((-step).exp());
        match self.zoom_anchor.and_then(|(held, point)| camera.holding(held, point)) {
            Some(revolution) => camera.revolve(revolution),
            None => self.zoom_anchor = None,
        }
        true
    }

    fn coast(&mut self, elapsed_s: f64, camera: &mut Camera) -> bool {
        let dragged = std::mem::take(&mut self.dragged);
        if self.drag.is_some() {
            let kept = (-elapsed_s / SPEED_WINDOW_S).exp();
            self.per_second = self.per_second.mixed(kept, dragged, (1.0 - kept) / elapsed_s);
        }
        let Motion { revolution, turn } = self.per_second;
        let points_per_s = revolution.length() * camera.radius_m / camera.metres_per_point()
            + turn.length() / TURN_PER_POINT;
        let moving = points_per_s > 8.0 && camera.flight.is_none();
        if !moving {
            self.per_second = Motion::default();
        } else if self.drag.is_none() {
            let kept = (-elapsed_s / COAST_S).exp();
            camera.revolve(DQuat::from_scaled_axis(revolution * COAST_S * (1.0 - kept)));
            camera.turn(turn * COAST_S * (1.0 - kept));
            self.per_second = self.per_second.mixed(kept, Motion::default(), 0.0);
        }
        moving
    }
}
