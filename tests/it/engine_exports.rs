//! Heightmaps, the glTF globe and cubemaps, each read back by another reader.

use glam::{DVec3, Vec3};
use image::{ImageBuffer, Luma};

use crate::program::{Folder, number};

fn png16(folder: &Folder, name: &str) -> ImageBuffer<Luma<u16>, Vec<u16>> {
    image::open(folder.path(name)).unwrap().as_luma16().expect("16-bit grey").clone()
}

fn metres(folder: &Folder, sidecar: &str) -> impl Fn(u16) -> f64 {
    let sidecar = folder.json(sidecar);
    let low = number(&sidecar["height_min_m"]);
    let high = number(&sidecar["height_max_m"]);
    move |level| low + (high - low) * f64::from(level) / 65535.0
}

#[test]
fn tiles_share_their_edges_and_one_range_of_heights() {
    let folder = Folder::with_world();
    let square = "export w.terrella --centre 60,179 --square-km 256 --heights";
    assert_eq!(
        folder.run(&format!("{square} --width 33 --tiles 2 --masks -o t.png")).lines().count(),
        45
    );
    folder.run(&format!("{square} --width 65 --masks -o whole.png"));
    let whole = png16(&folder, "whole.png");
    for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        let tile = png16(&folder, &format!("t_x{x}_y{y}.png"));
        assert!(
            tile.enumerate_pixels().all(|(i, j, level)| *level == whole[(32 * x + i, 32 * y + j)])
        );
        for map in ["flow", "sediment", "normal", "colour"] {
            let read = |name: String| image::open(folder.path(&name)).unwrap();
            let part = read(format!("whole_{map}.png")).crop_imm(32 * x, 32 * y, 33, 33);
            assert!(read(format!("t_{map}_x{x}_y{y}.png")) == part, "{map}");
        }
    }

    let sidecar = folder.json("t.json");
    let metres = metres(&folder, "t.json");
    let probe = &folder.run_json("probe w.terrella --at 60,179 --spacing-m 2455")[0];
    assert!((metres(whole[(32, 32)][0]) - number(&probe["elevation_m"])).abs() < 0.2);
    assert_eq!(sidecar["metres_per_sample"], 4000.0);
    assert_eq!(sidecar["unity"]["terrain_size"]["x"], 128_000.0);
    let unreal = &sidecar["unreal"];
    let white_in_unreal_cm =
        number(&unreal["location_z"]) + 32767.0 / 128.0 * number(&unreal["scale"]["z"]);
    assert!((white_in_unreal_cm / 100.0 - metres(65535)).abs() < 1e-6);
}

#[test]
fn png_raw_and_exr_hold_the_same_heights_and_the_masks_fit_them() {
    let folder = Folder::with_world();
    for file in ["h.png --heights --masks", "h.raw", "h.exr"] {
        folder.run(&format!("export w.terrella --width 90 -o {file}"));
    }
    let levels = png16(&folder, "h.png").into_raw();
    let metres = metres(&folder, "h.json");
    assert!(
        folder.bytes("h.raw")
            == levels.iter().flat_map(|level| level.to_le_bytes()).collect::<Vec<_>>()
    );
    let exr = exr::prelude::read_first_flat_layer_from_file(folder.path("h.exr")).unwrap();
    let floats: Vec<f32> =
        exr.layer_data.channel_data.list[0].sample_data.values_as_f32().collect();
    assert!(floats == folder.grid("w.terrella --layer elevation --width 90").values);
    assert!(
        levels.iter().zip(&floats).all(|(&level, &m)| (metres(level) - f64::from(m)).abs() < 0.2)
    );

    let mask =
        |name| image::open(folder.path(&format!("h_{name}.png"))).unwrap().into_luma8().into_raw();
    let masks = ["water", "snow", "rock", "vegetation", "sand"].map(mask);
    for (index, kind) in
        folder.grid("w.terrella --layer water --width 90").values.iter().enumerate()
    {
        assert_eq!(masks[0][index] == 255, *kind != 0.0);
        assert!(masks.iter().map(|mask| u32::from(mask[index])).sum::<u32>() <= 255);
    }
    assert!([1, 3].iter().all(|&mask| masks[mask].iter().any(|&weight| weight > 100)));
    assert!(mask("trees").iter().zip(&masks[3]).all(|(trees, vegetation)| trees <= vegetation));
}

#[test]
fn normals_flow_and_colour_fit_the_heights_and_the_materials() {
    let folder = Folder::with_world();
    let heights = folder.grid("w.terrella --layer elevation --width 90").values;
    let top = (0..heights.len()).filter(|i| (10..35).contains(&(i / 90)));
    let top = top.max_by(|&a, &b| heights[a].total_cmp(&heights[b])).unwrap();
    let lat = 88 - 4 * (top / 90) as i32;
    let lon = 4 * (top % 90) as i32 - 178;
    let square = format!("--centre={lat},{lon} --square-km 64 --width 129");
    folder.run(&format!("export w.terrella {square} --heights --masks -o h.png"));
    let levels = png16(&folder, "h.png");
    let metres = metres(&folder, "h.json");
    let map = |name| image::open(folder.path(&format!("h_{name}.png"))).unwrap().into_rgb8();
    let [normal, flow, colour, snow] = ["normal", "flow", "colour", "snow"].map(map);

    let height = |x: u32, y: u32| metres(levels[(x, y)][0]) as f32;
    let mut in_hollows = 0;
    let mut on_crests = 0;
    for (x, y) in (1..128).flat_map(|y| (1..128).map(move |x| (x, y))) {
        let [west, east, north, south] =
            [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].map(|(x, y)| height(x, y));
        let due = Vec3::new(west - east, south - north, 1000.0).normalize();
        let written = Vec3::from(normal[(x, y)].0.map(f32::from)) / 127.5 - 1.0;
        assert!(written.distance(due) < 0.015, "{written} for {due}");
        let is_hollow = 4.0 * height(x, y) < west + east + north + south;
        *(if is_hollow { &mut in_hollows } else { &mut on_crests }) += u32::from(flow[(x, y)][0]);
        assert!(snow[(x, y)][0] < 255 || colour[(x, y)][2] > 100);
    }
    assert!(in_hollows > 2 * on_crests && on_crests > 0, "{in_hollows} and {on_crests}");
}

#[test]
fn a_world_heightmap_imports_back_with_no_flags() {
    let folder = Folder::with_world();
    folder.run("export w.terrella --heights --width 1024 --detail world -o h.png");
    let grid = |source: &str| {
        folder.grid(&format!("{source} --layer elevation --width 256 --detail world")).values
    };
    // Onto finer cells, since a cell takes the mean of its pixels and these cells are very rugged.
    let before = grid("w.terrella");
    let after = grid("--heightmap h.png --cells 256 --radius-km 800");
    let mean = |of: fn(f32, f32) -> f32| {
        before.iter().zip(&after).map(|(&a, &b)| of(a, b)).sum::<f32>() / before.len() as f32
    };
    let moved_coast = mean(|a, b| ((a > 0.0) != (b > 0.0)).into());
    let error_m = mean(|a, b| (a - b).abs());
    assert!(moved_coast < 0.015 && error_m < 40.0, "{moved_coast} {error_m}");
}

#[test]
fn the_gltf_globe_is_valid_outward_and_unmirrored() {
    let folder = Folder::with_world();
    folder.run("export w.terrella --layer water --unshaded --width 360 --exaggeration 5 -o g.glb");
    folder.run("export w.terrella --width 64 -o é#1.gltf");
    let text = gltf::Gltf::open(folder.path("é#1.gltf")).unwrap();
    let buffer = text.buffers().next().unwrap();
    assert!(matches!(buffer.source(), gltf::buffer::Source::Uri("%C3%A9%231.bin")));
    assert_eq!(buffer.length(), folder.bytes("é#1.bin").len());

    let globe = gltf::Gltf::open(folder.path("g.glb")).unwrap();
    let blob = globe.blob.as_deref().unwrap();
    let mesh = globe.meshes().next().unwrap();
    let primitive = mesh.primitives().next().unwrap();
    let reader = primitive.reader(|_| Some(blob));
    let positions: Vec<Vec3> = reader.read_positions().unwrap().map(Vec3::from).collect();
    let indices: Vec<u32> = reader.read_indices().unwrap().into_u32().collect();
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        assert!((b - a).cross(c - a).dot(a) > 0.0);
    }
    assert!(
        reader.read_normals().unwrap().zip(&positions).all(|(n, p)| Vec3::from(n).dot(*p) > 0.0)
    );

    // Seen from +Z with +Y up, east is to the right, along +X.
    let surface = folder.grid("w.terrella --layer surface --width 1024 --detail world");
    let mut error_m = 0.0;
    for (position, [u, v]) in positions.iter().zip(reader.read_tex_coords(0).unwrap().into_f32()) {
        let lon = (u - 0.5) * 360f32.to_radians();
        let lat = (0.5 - v) * 180f32.to_radians();
        let expected = Vec3::new(lon.sin() * lat.cos(), lat.sin(), lon.cos() * lat.cos());
        assert!(position.normalize().distance(expected) < 1e-4);
        let mapped_m = surface.at((u * 1023.9) as usize, (v * 511.9) as usize);
        error_m +=
            ((position.length() - 1.0) * 800_000.0 / 5.0 - mapped_m).abs() / positions.len() as f32;
    }
    assert!(error_m < 40.0, "{error_m}");

    let texture =
        primitive.material().pbr_metallic_roughness().base_color_texture().unwrap().texture();
    let gltf::image::Source::View { view, .. } = texture.source().source() else {
        panic!("not embedded")
    };
    let texture = image::load_from_memory(&blob[view.offset()..][..view.length()]).unwrap();
    assert!(texture.into_rgba8() == folder.picture("--layer water --unshaded --width 360"));
}

#[test]
fn a_cubemap_read_by_opengl_s_rule_shows_the_right_places() {
    let folder = Folder::with_world();
    folder.run("export w.terrella --cubemap --layer roughness --unshaded --detail world --width 256 -o c.png");
    let map = folder.picture("--layer roughness --unshaded --detail world --width 1080");
    let faces = ["px", "nx", "py", "ny", "pz", "nz"]
        .map(|f| image::open(folder.path(&format!("c_{f}.png"))).unwrap().into_rgb8());
    let mut mismatches = [0; 6];
    for (column, row, expected) in map.enumerate_pixels().step_by(41) {
        let lon = ((f64::from(column) + 0.5) / 3.0 - 180.0).to_radians();
        let lat = (90.0 - (f64::from(row) + 0.5) / 3.0).to_radians();
        let way = DVec3::new(lon.sin() * lat.cos(), lat.sin(), lon.cos() * lat.cos());
        let axis = way.abs().max_position();
        let DVec3 { x, y, z } = way / way.abs().max_element();
        let face = 2 * axis + usize::from(way[axis] < 0.0);
        let st = [[-z, -y], [z, -y], [x, z], [x, -z], [x, -y], [-x, -y]][face];
        let [s, t] = st.map(|c| (((c + 1.0) * 128.0) as u32).min(255));
        mismatches[face] += u32::from(faces[face][(s, t)][1].abs_diff(expected[1]) > 12);
    }
    assert!(mismatches.iter().all(|&count| count < 200), "{mismatches:?}");
}

#[test]
fn a_file_that_was_not_named_is_replaced_only_if_an_export_wrote_it() {
    let folder = Folder::with_world();
    for (flags, beside) in [("--heights -o h.png", "h.json"), ("-o g.gltf", "g.bin")] {
        let export = format!("export w.terrella --width 16 {flags}");
        folder.put(beside, "{\"mine\": 1}");
        folder.refuses(&export, 1, beside);
        assert_eq!(folder.json(beside)["mine"], 1);
        std::fs::remove_file(folder.path(beside)).unwrap();
        folder.run(&export);
        folder.run(&export);
    }
}

#[test]
fn each_raw_file_has_the_json_that_unreal_reads() {
    let folder = Folder::with_world();
    folder.run("export w.terrella --centre 1,2 --square-km 90 --width 17 --tiles 2 -o t.raw");
    for name in ["t.json", "t_x0_y0.json", "t_x1_y0.json", "t_x1_y1.json"] {
        let json = folder.json(name);
        assert_eq!([&json["width"], &json["height"], &json["bbp"]], [17, 17, 16]);
    }
}
