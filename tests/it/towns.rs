//! A town's plan, as the command line changes and exports it.

use serde_json::Value;

use crate::program::Folder;

fn capital(folder: &Folder) -> String {
    folder.run_json("places w.terrella --kind capital --json")[0]["id"].as_str().unwrap().to_owned()
}

fn features(folder: &Folder, town: &str, flags: &str) -> Vec<Value> {
    folder.run(&format!("export w.terrella --at {town} --plan {flags} -o plan.geojson"));
    folder.json("plan.geojson")["features"].as_array().unwrap().clone()
}

fn count(features: &[Value], kind: &str) -> usize {
    features.iter().filter(|feature| feature["properties"]["kind"] == kind).count()
}

#[test]
fn an_author_s_choices_change_a_plan_and_outlast_an_edit() {
    let folder = Folder::with_world();
    let town = capital(&folder);
    folder.run(&format!("plan w.terrella {town} --walls on"));
    let walled = features(&folder, &town, "");
    assert!(count(&walled, "wall") > 0 && count(&walled, "building") > 100);
    assert!(walled == features(&folder, &town, ""));

    folder.run(&format!("plan w.terrella {town} --walls off --castle off"));
    folder.run(&format!("plan w.terrella {town} --building 1 --name Grumblehall --secret on"));
    folder.run("generate w.terrella --marker Far=60,-120 -o w.terrella");
    let is_named = |flags: &str| {
        features(&folder, &town, flags).iter().any(|of| of["properties"]["name"] == "Grumblehall")
    };
    assert!(is_named("--with-secrets") && !is_named(""));
    assert_eq!(count(&features(&folder, &town, ""), "wall"), 0);
}

#[test]
fn a_town_goes_to_an_engine_as_a_scene_and_as_masks() {
    let folder = Folder::with_world();
    let town = capital(&folder);
    folder.run(&format!("export w.terrella --at {town} --plan --width 256 -o town.glb"));
    let scene = gltf::Gltf::from_slice(&folder.bytes("town.glb")).unwrap();
    assert!(scene.meshes().count() >= 2);

    folder.run(&format!(
        "export w.terrella --at {town} --plan --heights --masks --width 257 -o h.png"
    ));
    for mask in ["roads", "buildings"] {
        let name = folder.names().into_iter().find(|name| name.contains(mask)).unwrap();
        let mask = image::open(folder.path(&name)).unwrap().to_luma8();
        let covered = mask.iter().filter(|&&level| level > 64).count();
        assert!((mask.len() / 500..mask.len() / 2).contains(&covered), "{name}: {covered}");
    }
}
