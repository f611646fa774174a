//! `terrella render`, and what the drawing commands say on a machine that cannot draw.

use crate::machine::lacks_adapter;
use image::RgbImage;

use crate::program::{Folder, PROGRAM, assert_failed};

fn render(folder: &Folder, flags: &str) -> RgbImage {
    folder.run(&format!("render w.terrella --width 320 --quality low {flags} -o shot.png"));
    image::load_from_memory(&folder.bytes("shot.png")).unwrap().into_rgb8()
}

fn share(picture: &RgbImage, is_counted: impl Fn(u32, u32, [u8; 3]) -> bool) -> f32 {
    let count = picture.enumerate_pixels().filter(|(x, y, pixel)| is_counted(*x, *y, pixel.0));
    count.count() as f32 / (picture.width() * picture.height()) as f32
}

#[test]
fn a_picture_holds_a_planet_and_differs_between_layers_and_overlays() {
    if lacks_adapter() {
        return;
    }
    let folder = Folder::with_world();
    let relief = render(&folder, "--clouds 0");
    assert_eq!(relief.dimensions(), (320, 180));
    let is_off_disc = |x: u32, y: u32| (x as f32 - 160.0).hypot(y as f32 - 90.0) > 86.0;
    assert!(share(&relief, |x, y, rgb| is_off_disc(x, y) && rgb[2] > 30) < 0.01);
    let sea = share(&relief, |_, _, [red, _, blue]| blue > red.saturating_add(25));
    let land = share(&relief, |_, _, [_, green, blue]| green > blue.saturating_add(5));
    assert!(sea > 0.02 && land > 0.05, "{sea} is sea and {land} land");

    let mut seen = vec![relief];
    for flags in
        ["--layer elevation", "--layer temperature", "--layer elevation --rivers --graticule"]
    {
        let picture = render(&folder, flags);
        for other in &seen {
            assert!(share(&picture, |x, y, rgb| other[(x, y)].0 != rgb) > 0.02, "{flags}");
        }
        seen.push(picture);
    }
}

#[test]
fn a_flight_ends_where_a_picture_of_its_destination_does_and_a_turn_goes_right_round() {
    if lacks_adapter() {
        return;
    }
    let folder = Folder::with_world();
    let frames = |flags: &str| {
        folder.run(&format!(
            "render w.terrella --width 320 --quality low {flags} --frames 3 -o f.png"
        ));
        let frame = |number| folder.bytes(&format!("f-0000{number}.png"));
        [1, 2, 3].map(|number| image::load_from_memory(&frame(number)).unwrap().into_rgb8())
    };
    let unlike =
        |a: &RgbImage, b: &RgbImage| share(a, |x, y, rgb| b[(x, y)][1].abs_diff(rgb[1]) > 8);
    let still = |flags: &str| render(&folder, &format!("--layer elevation {flags}"));
    let start = still("--at 10,0");

    let flight =
        frames("--layer elevation --at 10,0 --to 30,50 --to-altitude-km 3000 --to-pitch 20");
    assert!(unlike(&flight[0], &start) < 0.01 && unlike(&flight[1], &start) > 0.1);
    assert!(unlike(&flight[2], &still("--at 30,50 --altitude-km 3000 --pitch 20")) < 0.01);
    let turn = frames("--layer elevation --at 10,0");
    assert!(unlike(&turn[2], &still("--at 10,120")) < 0.01 && unlike(&turn[2], &start) > 0.05);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_or_no_adapter_it_says_what_to_install_and_what_works() {
    let folder = Folder::with_world();
    let mut window = folder.command(PROGRAM, "w.terrella");
    let output = window.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    assert_failed(&output, 1, "apt install xvfb");
    assert_failed(&output, 1, "render, generate, export");

    for words in ["render w.terrella -o shot.png", "bench w.terrella --flight"] {
        let output = folder.command(PROGRAM, words).env("WGPU_BACKEND", "metal").output().unwrap();
        assert_failed(&output, 1, "mesa-vulkan-drivers");
        assert_failed(&output, 1, "generate, export");
    }
    assert_eq!(folder.names(), ["w.terrella"]);
}

#[test]
fn a_picture_shows_the_markers_of_its_save() {
    if lacks_adapter() {
        return;
    }
    let folder = Folder::with_world();
    let marked = render(&folder, "--at=-20,30 --layer water");
    folder.run(&format!("generate {} --force -o w.terrella", crate::program::RECIPE));
    let bare = render(&folder, "--at=-20,30 --layer water");
    let differs = |x: u32, y: u32, rgb: [u8; 3]| bare[(x, y)].0 != rgb;
    assert!(share(&marked, |x, y, rgb| x > 168 && differs(x, y, rgb)) > 0.002);
    assert_eq!(share(&marked, |x, y, rgb| y.abs_diff(90) > 14 && differs(x, y, rgb)), 0.0);
}

#[test]
fn a_picture_may_be_wider_than_any_texture() {
    if lacks_adapter() {
        return;
    }
    let folder = Folder::with_world();
    folder.run(
        "render w.terrella --layer elevation --quality low --width 20000 --height 60 -o wide.png",
    );
    let picture = image::load_from_memory(&folder.bytes("wide.png")).unwrap().into_rgb8();
    let is_lit = |x: u32| picture[(x, 30)].0.iter().any(|&level| level > 40);
    assert!(picture.width() == 20_000 && is_lit(9990) && is_lit(10_010) && !is_lit(9900));
}
