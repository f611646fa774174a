use glam::{DVec2, DVec3};

use super::*;

const RADIUS_M: f64 = 6_371_000.0;
const FRAME_S: f64 = 1.0 / 60.0;

fn hills(direction: DVec3) -> f64 {
    900.0 + 800.0 * (direction.x * 2000.0).sin() * (direction.y * 1700.0).cos()
}

fn view(lat: f64, lon: f64, altitude_m: f64, pitch_deg: f64, heading_deg: f64) -> CameraView {
    CameraView { at: LatLon::new(lat, lon), altitude_m, pitch_deg, heading_deg }
}

struct Pilot {
    camera: Camera,
    controls: Controls,
    now_s: f64,
}

impl Pilot {
    fn new(view: CameraView) -> Self {
        let mut camera = Camera::new(view, RADIUS_M);
        camera.advance(f64::INFINITY, &hills);
        Self { camera, controls: Controls::default(), now_s: 0.0 }
    }

    fn send(&mut self, input: PointerInput) -> Option<LatLon> {
        self.controls.handle(input, self.now_s, &mut self.camera, &hills)
    }

    fn frame(&mut self) -> bool {
        self.now_s += FRAME_S;
        let coasting = self.controls.advance(FRAME_S, &mut self.camera);
        let moving = self.camera.advance(FRAME_S, &hills);
        self.controls.keep_hold(&mut self.camera);
        let eye = self.camera.pose().eye;
        let least_m = if self.camera.is_free() { 1.999 } else { 10.0 };
        assert!(eye.length() - RADIUS_M > hills(eye.normalize()) + least_m, "under the ground");
        coasting || moving
    }

    fn come_to_rest(&mut self) {
        assert!((0..2000).any(|_| !self.frame()), "the camera never stops");
    }

    fn drag(&mut self, button: DragButton, from: DVec2, to: DVec2) {
        self.send(PointerInput::Moved(from));
        self.send(PointerInput::Pressed(button));
        for step in 1..=20 {
            self.send(PointerInput::Moved(from.lerp(to, f64::from(step) / 20.0)));
            self.frame();
        }
    }
}

fn assert_near(a: CameraView, b: CameraView) {
    assert!(a.at.direction().distance(b.at.direction()) < 1e-9, "{a:?} is not {b:?}");
    assert!((a.altitude_m / b.altitude_m - 1.0).abs() < 1e-6, "{a:?} is not {b:?}");
    assert!((a.pitch_deg - b.pitch_deg).abs() < 1e-6, "{a:?} is not {b:?}");
    assert!((a.heading_deg - b.heading_deg).to_radians().cos() > 0.999_999, "{a:?} is not {b:?}");
}

#[test]
fn an_outlook_comes_back_as_it_was_given() {
    for given in [view(-33.9, 18.4, 2e7, 0.0, 0.0), view(71.0, -179.0, 50.0, 90.0, 250.0)] {
        assert_near(Camera::new(given, RADIUS_M).view(), given);
    }
}

#[test]
fn north_is_up_and_east_is_right_until_the_heading_turns() {
    let point = |heading: f64, lat: f64, lon: f64| {
        let pose = Camera::new(view(0.0, 0.0, 1e6, 0.0, heading), RADIUS_M).pose();
        pose.project(LatLon::new(lat, lon).direction() * RADIUS_M).unwrap() - 0.5 * pose.size
    };
    assert!(point(0.0, 1.0, 0.0).y < -50.0 && point(0.0, 0.0, 1.0).x > 50.0);
    assert!(point(90.0, 0.0, 1.0).y < -50.0);
}

#[test]
fn a_drag_keeps_the_grabbed_point_under_the_pointer_even_over_a_pole() {
    let from = DVec2::new(600.0, 250.0);
    let to = DVec2::new(700.0, 560.0);
    for start in [view(80.0, 10.0, 1.2e7, 0.0, 0.0), view(20.0, 5.0, 150.0, 30.0, 40.0)] {
        let mut pilot = Pilot::new(start);
        let before = pilot.camera.pose();
        let held = before.pick(from, &hills).unwrap();
        pilot.drag(DragButton::Grab, from, to);
        let after = pilot.camera.pose();
        assert!(after.project(held).unwrap().distance(to) < 0.5);
        assert!(before.right.dot(after.right) > 0.9, "the view flipped");
    }
}

#[test]
fn a_released_drag_coasts_and_stops() {
    let mut pilot = Pilot::new(view(0.0, 0.0, 1e6, 0.0, 0.0));
    pilot.drag(DragButton::Grab, DVec2::new(700.0, 360.0), DVec2::new(500.0, 360.0));
    assert_eq!(pilot.send(PointerInput::Released), None);
    let released = pilot.camera.view().at.lon;
    pilot.come_to_rest();
    assert!(released > 1.0 && pilot.camera.view().at.lon > released + 0.5);
}

#[test]
fn a_zoom_goes_toward_the_pointer() {
    let mut pilot = Pilot::new(view(40.0, 0.0, 1e7, 0.0, 0.0));
    let pointer = DVec2::new(800.0, 200.0);
    let aim = pilot.camera.pose().pick(pointer, &hills).unwrap();
    pilot.send(PointerInput::Moved(pointer));
    pilot.send(PointerInput::Zoomed(100.0_f64.ln()));
    pilot.come_to_rest();
    assert!((pilot.camera.view().altitude_m / 1e5 - 1.0).abs() < 1e-6);
    assert!(pilot.camera.pose().project(aim).unwrap().distance(pointer) < 3.0);
}

#[test]
fn the_eye_stays_above_the_ground_however_it_is_flown() {
    let mut pilot = Pilot::new(view(20.0, 5.0, 5000.0, 0.0, 0.0));
    let pan = DVec2::new(0.3, 1.0);
    let turn = DVec2::new(0.2, 1.0);
    pilot.controls.steering = Steering { pan, turn, zoom_in: 1.0 };
    (0..1500).for_each(|_| assert!(pilot.frame()));
    assert!(pilot.camera.altitude_m() < 100.0 && pilot.camera.view().pitch_deg > 87.0);
}

#[test]
fn a_click_names_its_place_and_a_second_flies_there() {
    let mut pilot = Pilot::new(view(0.0, 0.0, 1e6, 0.0, 0.0));
    pilot.send(PointerInput::Moved(DVec2::new(900.0, 100.0)));
    let [first, second] = [(); 2].map(|()| {
        pilot.send(PointerInput::Pressed(DragButton::Grab));
        pilot.send(PointerInput::Released)
    });
    pilot.come_to_rest();
    assert_eq!(second, None);
    let at = first.unwrap();
    assert_near(pilot.camera.view(), view(at.lat, at.lon, 2e5, 0.0, 0.0));
}

#[test]
fn a_far_flight_climbs_and_lands_where_it_was_sent() {
    let mut pilot = Pilot::new(view(10.0, 0.0, 3e3, 60.0, 0.0));
    let goal = view(-10.0, 180.0, 2e3, 0.0, 90.0);
    pilot.camera.fly_to(goal);
    let mut highest_m = 0.0_f64;
    while pilot.frame() {
        highest_m = highest_m.max(pilot.camera.altitude_m());
    }
    assert!(highest_m > RADIUS_M);
    assert_near(pilot.camera.view(), goal);
    pilot.camera.reset_north();
    pilot.come_to_rest();
    assert_near(pilot.camera.view(), CameraView { heading_deg: 0.0, ..goal });
}

fn free_pilot(view: CameraView) -> Pilot {
    let mut pilot = Pilot::new(view);
    pilot.camera.set_free(true);
    pilot.camera.move_to(view);
    pilot.frame();
    pilot
}

#[test]
fn freeing_the_camera_and_giving_it_back_leave_the_view_as_it_was() {
    for start in [view(10.0, 20.0, 3000.0, 60.0, 70.0), view(89.9, 0.0, 9e6, 5.0, 0.0)] {
        let mut camera = Camera::new(start, RADIUS_M);
        let before = camera.pose();
        for is_free in [true, false] {
            camera.set_free(is_free);
            camera.advance(FRAME_S, &|_| 0.0);
            let pose = camera.pose();
            assert!(pose.eye.distance(before.eye) < 0.01, "{is_free} from {start:?}");
            assert!(pose.forward.distance(before.forward) + pose.up.distance(before.up) < 1e-6);
        }
    }
}

#[test]
fn the_scale_is_that_of_the_ground_in_the_middle_and_the_sky_has_none() {
    for (altitude_m, pitch_deg) in [(2.0, 0.0), (2.0, 85.0), (150.0, 40.0), (1e6, 0.0)] {
        let pose = free_pilot(view(10.0, 20.0, altitude_m, pitch_deg, 0.0)).camera.pose();
        let [left, right] =
            [-DVec2::X, DVec2::X].map(|step| pose.pick(pose.size / 2.0 + step, &hills).unwrap());
        let across_m = (right - left).dot(pose.right) / 2.0;
        let scale_m = pose.ground_metres_per_point(&hills).unwrap();
        assert!((scale_m / across_m - 1.0).abs() < 0.01, "{scale_m} m from {altitude_m} m");
    }
    let skyward = free_pilot(view(10.0, 20.0, 2.0, 150.0, 0.0)).camera.pose();
    assert_eq!(skyward.ground_metres_per_point(&hills), None);
}

#[test]
fn a_free_camera_dives_to_eye_level_and_then_walks_over_the_hills() {
    let mut pilot = free_pilot(view(10.0, 20.0, 500.0, 60.0, 90.0));
    pilot.controls.steering.pan = DVec2::Y;
    (0..900).for_each(|_| _ = pilot.frame());
    let landed = pilot.camera.view();
    for _ in 0..600 {
        pilot.frame();
        assert!((pilot.camera.altitude_m() - 2.0).abs() < 1e-6);
    }
    let walked_m = pilot.camera.target().distance(landed.at.direction()) * RADIUS_M;
    assert!((walked_m - 90.0).abs() < 1.0 && pilot.camera.view().at.lon > landed.at.lon);
}

#[test]
fn a_free_camera_flies_level_over_hills_and_looks_straight_up() {
    let mut pilot = free_pilot(view(10.0, 20.0, 3000.0, 90.0, 0.0));
    let radius_m = pilot.camera.pose().eye.length();
    let above_m = pilot.camera.altitude_m();
    pilot.controls.steering.pan = DVec2::Y;
    (0..30).for_each(|_| _ = pilot.frame());
    assert!((pilot.camera.pose().eye.length() - radius_m).abs() < 0.01);
    assert!((pilot.camera.altitude_m() - above_m).abs() > 10.0);

    pilot.controls.steering = Steering { turn: DVec2::Y, ..Steering::default() };
    (0..200).for_each(|_| _ = pilot.frame());
    assert!(pilot.camera.pose().forward.dot(pilot.camera.target()) > 0.999_999);
}
