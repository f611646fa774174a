//! A game on a Terrella planet: walk with WASD and turn with the arrows, along a line of beacons that
//! go behind the hills.
//!
//! `cargo run --release --features game-example --example game`

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use terrella::plugin::{PlanetCamera, PlanetPlugin, PlanetSun, StreamedPlanet};
use terrella::{PlaceKind, Progress, Recipe, Size, World};

const WALKING_M_S: f32 = 12.0;
const TURNING_RADIANS_S: f32 = 1.2;
const BEACON_HEIGHT_M: f32 = 30.0;
const BEACON_SPACING_M: f32 = 120.0;

/// Keeps its entity this many metres above the ground.
#[derive(Component)]
struct Standing(f32);

fn main() -> terrella::Result<()> {
    let progress = Progress::default();
    let mut recipe = Recipe::default();
    recipe.set_size(Size::Small);
    let world = World::generate(&recipe, &progress)?;
    let start = world.places(&[]).of_kinds(&[PlaceKind::Pass], &progress)?[0].at;

    App::new()
        .add_plugins((DefaultPlugins, PlanetPlugin::default()))
        .insert_resource(StreamedPlanet::new(&world, start)?)
        .add_systems(Startup, spawn)
        .add_systems(Update, (walk, stand).chain())
        .run();
    Ok(())
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((Camera3d::default(), Tonemapping::Reinhard, PlanetCamera, Standing(12.0)));
    commands.spawn((DirectionalLight::default(), PlanetSun));
    let mesh = Mesh3d(meshes.add(Cuboid::new(6.0, BEACON_HEIGHT_M, 6.0)));
    let material = MeshMaterial3d(materials.add(Color::srgb(0.8, 0.1, 0.05)));
    for step in 1..=30 {
        let along_m = step as f32 * BEACON_SPACING_M;
        let place = Transform::from_xyz(0.3 * along_m - 60.0, 0.0, -along_m);
        commands.spawn((mesh.clone(), material.clone(), place, Standing(BEACON_HEIGHT_M / 2.0)));
    }
}

fn walk(
    mut eye: Single<&mut Transform, With<PlanetCamera>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let axis = |less: KeyCode, more: KeyCode| {
        (f32::from(keys.pressed(more)) - f32::from(keys.pressed(less))) * time.delta_secs()
    };
    eye.rotate_y(TURNING_RADIANS_S * axis(KeyCode::ArrowRight, KeyCode::ArrowLeft));
    eye.rotate_local_x(TURNING_RADIANS_S * axis(KeyCode::ArrowDown, KeyCode::ArrowUp));
    let step = eye.forward() * axis(KeyCode::KeyS, KeyCode::KeyW)
        + eye.right() * axis(KeyCode::KeyA, KeyCode::KeyD);
    eye.translation += WALKING_M_S * step;
}

fn stand(planet: Res<StreamedPlanet>, mut standing: Query<(&mut Transform, &Standing)>) {
    for (mut transform, Standing(height_m)) in &mut standing {
        let ground = planet.ground_under(transform.translation);
        transform.translation = ground + planet.up_at(ground) * *height_m;
    }
}
