//! Makes a world, asks about a place and draws a map, with no window and no Bevy:
//!
//! `cargo run --release --no-default-features --example small_world`

use terrella::{
    Annotations, Detail, Export, LatLon, Marker, Progress, Projection, Recipe, Size, World,
};

fn main() -> terrella::Result<()> {
    let mut recipe = Recipe::default();
    recipe.seed = "Avalon".to_owned();
    recipe.set_size(Size::Small);
    let progress = Progress::default();
    let world = World::generate(&recipe, &progress)?;

    let camp: LatLon = "35N 20E".parse()?;
    for facts in world.probe(&[camp], Detail::Regional)? {
        let height = facts.elevation_m;
        let july = facts.temperature_c[6];
        println!("{camp}: {}, {height:.0} m, {july:.0} °C in July", facts.water.name());
    }

    let mut annotations = Annotations::default();
    annotations.markers.push(Marker::new("Camp", camp));
    world.save("avalon.terrella", &annotations, &progress)?;

    let mut map = Export::default();
    map.projection = Some(Projection::Robinson);
    map.overlays.markers = true;
    world.export("avalon.png", &map, &annotations.markers, &progress)?;
    println!("wrote avalon.terrella and avalon.png");
    Ok(())
}
