//! The floating origin. `f32` positions are exact only near it, so it keeps up with the camera.

use bevy::prelude::*;
use glam::DQuat;

use super::planet::LocalFrame;
use super::{PlanetCamera, StreamedPlanet};

/// Keeps an entity's `Transform` as it is when the origin moves, as for a sprite of the game's HUD.
/// Every other entity with no parent is moved, but for a `Camera2d`.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct NotOnPlanet;

/// The origin has moved, and +Y is up again at the camera. Apply this to any position or velocity that
/// is not in a `Transform`.
#[derive(Message, Clone, Copy, Debug)]
pub struct OriginShifted(pub Transform);

type IsMoved = (Without<ChildOf>, Without<NotOnPlanet>, Without<Camera2d>);

pub(super) fn follow_camera(
    mut planet: ResMut<StreamedPlanet>,
    camera: Single<Entity, With<PlanetCamera>>,
    parents: Query<&ChildOf>,
    mut roots: Query<&mut Transform, IsMoved>,
    mut shifts: MessageWriter<OriginShifted>,
) {
    let Ok(rig) = roots.get(parents.root_ancestor(*camera)) else { return };
    if !rig.translation.is_finite() || rig.translation.length() <= planet.floating_origin_m {
        return;
    }
    let before = planet.frame;
    let after = LocalFrame::at(before.on_planet(rig.translation));
    let rotation = DQuat::from_mat3(&(after.axes.transpose() * before.axes)).as_quat();
    for mut transform in &mut roots {
        transform.translation = after.in_game(before.on_planet(transform.translation));
        transform.rotation = (rotation * transform.rotation).normalize();
    }
    planet.frame = after;
    let shift = Transform::from_translation(after.in_game(before.origin_m));
    shifts.write(OriginShifted(shift.with_rotation(rotation)));
}

#[cfg(test)]
mod tests {
    use terrella_places::world_state::samples::mild_world;
    use terrella_planet::LatLon;

    use super::*;

    #[test]
    fn the_origin_follows_the_camera_and_nothing_moves_on_the_planet() {
        let world = crate::World(mild_world().clone());
        let planet = StreamedPlanet::new(&world, LatLon::new(40.0, 10.0)).unwrap();
        let far = LatLon::new(44.0, 17.0);
        let [eye, tower] = [900.0, 500.0].map(|height_m| planet.position_of(far, height_m));
        let mut app = App::new();
        app.insert_resource(planet)
            .add_message::<OriginShifted>()
            .add_systems(Update, follow_camera);
        let [camera, moved, kept] = [eye, tower, tower]
            .map(|at| app.world_mut().spawn(Transform::from_translation(at)).id());
        app.world_mut().entity_mut(camera).insert(PlanetCamera);
        app.world_mut().entity_mut(kept).insert(NotOnPlanet);
        app.update();

        let at = |entity| app.world().get::<Transform>(entity).unwrap().translation;
        assert!(at(camera).length() < 0.01 && at(kept) == tower);
        assert!(at(moved).distance(Vec3::NEG_Y * 400.0) < 0.1, "{}", at(moved));
        let (place, height_m) = app.world().resource::<StreamedPlanet>().place_of(at(moved));
        assert!(
            place.direction().distance(far.direction()) < 1e-6 && (height_m - 500.0).abs() < 0.1
        );
        let shifts = app.world().resource::<Messages<OriginShifted>>();
        let shift = shifts.iter_current_update_messages().next().unwrap().0;
        assert!(shift.transform_point(tower).distance(at(moved)) < 0.1);
    }
}
