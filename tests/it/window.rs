//! The real window, on an X server of its own, driven with xdotool. Each step waits for what the
//! window reports in `TERRELLA_STATUS`, so a slow machine only makes it longer.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::program::{Folder, PROGRAM, number};

/// Only a fault takes this long, on any machine.
const PATIENCE: Duration = Duration::from_secs(600);
const MISSING: &str = "this test needs Xvfb and its tools, which scripts/test installs";

// Places in a window of 900 × 500.
const SMALL_WINDOW: &str = "w.terrella --width 900 --height 500 --at 0,0 --altitude-km 8000";
const GLOBE: &str = "600 260";
const SCULPT_TAB: &str = "83 69";
const LAYERS_TAB: &str = "130 69";
const RANGE_BRUSH: &str = "248 106";
const TEMPERATURE: &str = "200 146";

/// Ends with the test, also if that fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Window {
    program: Running,
    _server: Running,
    display: String,
    folder: Folder,
}

impl Window {
    fn open(flags: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -screen 0 900x500x24 -nolisten tcp -noreset".split(' '));
        let mut server =
            Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect(MISSING));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());
        let folder = Folder::with_world();

        let program = Self::launch(&folder, &display, flags);
        Self { program, _server: server, display, folder }
    }

    fn launch(folder: &Folder, display: &str, flags: &str) -> Running {
        let _ = std::fs::remove_file(folder.path("status.json"));
        let mut program = folder.command(PROGRAM, flags);
        program.env("DISPLAY", display).env_remove("WAYLAND_DISPLAY");
        program
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env("TERRELLA_STATUS", folder.path("status.json"));
        program
            .env("XDG_CONFIG_HOME", folder.path("config"))
            .env("XDG_CACHE_HOME", folder.path("cache"))
            .env("XDG_DATA_HOME", folder.path("data"));
        Running(program.spawn().unwrap())
    }

    /// Waits for the globe, and gives it the keyboard.
    fn ready(&mut self) -> Value {
        let status = self.wait("the globe", |s| s["settled"] == true && number(&s["frames"]) > 4.0);
        self.xdotool("search --name Terrella windowfocus --sync");
        status
    }

    fn run(&self, tool: &str, words: &str) -> String {
        let output = self.folder.command(tool, words).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect(MISSING).stdout).unwrap()
    }

    fn xdotool(&self, words: &str) {
        let status = self.folder.command("xdotool", words).env("DISPLAY", &self.display).status();
        assert!(status.expect(MISSING).success(), "xdotool {words}");
    }

    fn wait(&mut self, what: &str, is_so: impl Fn(&Value) -> bool) -> Value {
        let start = Instant::now();
        loop {
            let bytes = std::fs::read(self.folder.path("status.json")).unwrap_or_default();
            let status = serde_json::from_slice(&bytes).unwrap_or(Value::Null);
            if !status.is_null() && is_so(&status) {
                return status;
            }
            assert_eq!(self.program.0.try_wait().unwrap(), None, "it ended before {what}");
            assert!(start.elapsed() < PATIENCE, "still waiting for {what}: {status}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    fn wait_for_page(&mut self, page: &str) {
        let settings = self.folder.path("config/terrella/settings.json");
        let is_on_page = |text: String| text.contains(&format!("\"page\": \"{page}\""));
        self.wait(page, |_| std::fs::read_to_string(&settings).is_ok_and(is_on_page));
    }

    /// One notch at a time, each seen to move the camera, until it is past an altitude.
    fn zoom(&mut self, inward: bool, past_km: f64) {
        let lower = |a: f64, b: f64| if inward { a < b } else { b < a };
        let mut now_km = altitude_km(&self.wait("a frame", |_| true));
        while !lower(now_km, past_km) {
            self.xdotool(if inward { "click 4" } else { "click 5" });
            let next_km = now_km * if inward { 0.95 } else { 1.05 };
            now_km = altitude_km(&self.wait("a notch of zoom", |s| lower(altitude_km(s), next_km)));
        }
    }
}

fn altitude_km(status: &Value) -> f64 {
    number(&status["view"]["altitude_km"])
}

fn count(status: &Value, name: &str) -> f64 {
    number(&status["counts"][name])
}

#[test]
fn the_window_drags_streams_regional_maps_shows_an_overlay_and_evicts() {
    let mut window = Window::open(SMALL_WINDOW);
    let start = window.ready();
    assert_eq!(count(&start, "resident"), 0.0);

    window.xdotool(&format!("mousemove {GLOBE} mousedown 1"));
    window.xdotool("mousemove_relative 8 0 mousemove_relative 8 0");
    window.wait("the ground to follow the drag east", |status| {
        number(&status["view"]["at"]["lon"]) < -5.0
    });
    window.xdotool(&format!("mouseup 1 mousemove {GLOBE}"));

    window.zoom(true, 400.0);
    window.wait("regional maps", |status| {
        count(status, "resident") > 0.0 && status["settled"] == true
    });

    // As a hand does it: rest until the window sleeps, then press and release in different frames.
    window.xdotool(&format!("mousemove {LAYERS_TAB} sleep 3 mousedown 1 sleep 0.15 mouseup 1"));
    window.wait_for_page("layers");
    window.xdotool(&format!("mousemove {TEMPERATURE} click 1"));
    let near = window.wait("the overlay", |status| status["view"]["layer"] == "temperature");

    window.xdotool(&format!("mousemove {GLOBE}"));
    window.zoom(false, 8000.0);
    let far = window.wait("the maps to be evicted", |status| count(status, "resident") == 0.0);
    assert!(count(&far, "evicted") >= count(&near, "resident"));
    assert_eq!(count(&far, "failed"), 0.0);

    // A chord that is over within one frame is still a chord.
    window.xdotool("key --delay 0 ctrl+e");
    window.wait_for_page("export");
}

#[test]
fn a_brush_is_dragged_and_undone_and_its_stroke_outlives_a_signal() {
    let mut window = Window::open("w.terrella --width 900 --height 500 --at 0,0");
    let start = window.ready();
    window.xdotool(&format!("mousemove {SCULPT_TAB} click 1"));
    window.wait_for_page("sculpt");
    window.xdotool(&format!("mousemove {RANGE_BRUSH} click 1"));
    window.wait("the brush", |status| status["tool_takes_drags"] == true);
    window.xdotool(&format!("mousemove {GLOBE}"));
    window.xdotool("mousedown 1 mousemove_relative 30 0 mousemove_relative 30 20 mouseup 1");
    let painted = window.wait("the range", |status| status["strokes"] == 1);
    assert!(
        (number(&painted["view"]["at"]["lon"]) - number(&start["view"]["at"]["lon"])).abs() < 1e-6
    );
    window.xdotool("key ctrl+z");
    window.wait("the undo", |status| status["strokes"] == 0);
    window.xdotool("key ctrl+shift+z");
    window.wait("the redo", |status| status["strokes"] == 1 && status["settled"] == true);

    // The window is asleep, and no input follows.
    window.run("kill", &format!("-TERM {}", window.program.0.id()));
    assert_eq!(window.program.0.wait().unwrap().code(), Some(130));
    let mut copies = std::fs::read_dir(window.folder.path("data/terrella/recovery")).unwrap();
    let journal = std::fs::read_to_string(copies.next().unwrap().unwrap().path().join("work.json"));
    assert!(journal.unwrap().contains("\"brush\":\"range\""));
}

#[test]
fn the_window_fits_its_screen_pastes_a_recipe_and_zooms_on_a_german_keyboard() {
    let mut window = Window::open("w.terrella --altitude-km 8000 --clouds 0");
    window.run("setxkbmap", "de");
    window.ready();
    let geometry = window.run("xdotool", "search --name Terrella getwindowgeometry --shell");
    assert!(geometry.contains("WIDTH=774") && geometry.contains("HEIGHT=430"), "{geometry}");

    // On this layout they are the keys that a US one has for ] and /.
    window.xdotool("keydown plus");
    window.wait("+ to zoom in", |status| altitude_km(status) < 7000.0);
    window.xdotool("keyup plus keydown minus");
    window.wait("- to zoom out", |status| altitude_km(status) > 8000.0);
    window.xdotool("keyup minus key ctrl+e");
    window.wait_for_page("export");

    window.folder.put("recipe.txt", "seed = pasted\ncells = 32\n");
    let mut xclip = window.folder.command("xclip", "-quiet -selection clipboard recipe.txt");
    let _clipboard = Running(
        xclip.env("DISPLAY", &window.display).stderr(Stdio::null()).spawn().expect(MISSING),
    );
    while !window.run("xclip", "-o -selection clipboard").contains("pasted") {}
    window.xdotool("key ctrl+v");
    window.wait_for_page("world");
}
