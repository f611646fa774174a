//! Drives the panels, in a folder of their own.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{DroppedFile, Event, Key, Modifiers, PointerButton, Vec2, vec2};
use egui_kittest::kittest::{By, NodeT, Queryable};
use egui_kittest::{Harness, Node};
use tempfile::TempDir;
use terrella_places::WorldState;
use terrella_places::document::{Document, Plan};
use terrella_places::world_state::samples;
use terrella_planet::{LatLon, Recipe, updated};

use crate::globe::GpuBudget;
use crate::globe::background::Waker;
use crate::globe::display::Quality;
use crate::viewer::Globe;
use crate::viewer::globe::ToolDrag;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::files::Folders;
use crate::viewer::window::OpenedDocument;

/// Only a fault takes this long, on any machine.
const PATIENCE: Duration = Duration::from_secs(600);

static WORLD: LazyLock<Arc<WorldState>> = LazyLock::new(|| {
    Arc::new(samples::make(updated!(Recipe {
        cells: 32,
        radius_km: 400.0,
        ..samples::small_recipe()
    })))
});

pub struct App {
    pub bench: Workbench,
    pub globe: Globe,
}

pub struct User {
    pub window: Harness<'static, App>,
    pub wakes: Arc<AtomicUsize>,
    folder: Arc<TempDir>,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl User {
    /// With a small world on screen.
    pub fn new() -> Self {
        Self::starting_in(Arc::new(tempfile::tempdir().unwrap()))
    }

    /// Quits, and starts again with the same files and settings.
    pub fn next_week(mut self) -> Self {
        self.press(Modifiers::COMMAND, Key::Q);
        self.wait("the window to close", |app| app.bench.may_quit());
        Self::starting_in(self.folder)
    }

    /// Ends with no warning, and starts again with the same files and settings.
    pub fn after_a_crash(mut self) -> Self {
        self.wait_for_world();
        let folder = self.folder.clone();
        drop(self);
        let mut user = Self::starting_in(folder.clone());
        // A process that another test is starting may hold the old window's lock for a moment.
        while !user.sees("Unsaved work") && user.recovery_copies() > 0 {
            user = Self::starting_in(folder.clone());
        }
        user
    }

    pub fn recovery_copies(&self) -> usize {
        std::fs::read_dir(self.path("config/recovery")).map_or(0, Iterator::count)
    }

    fn starting_in(folder: Arc<TempDir>) -> Self {
        let wakes = Arc::new(AtomicUsize::new(0));
        let counter = wakes.clone();
        let waker = Waker::new(move || _ = counter.fetch_add(1, Ordering::Relaxed));
        let budget = GpuBudget {
            quality: Quality::Low,
            tile_budget_bytes: 64 << 20,
            streams_simple_world: false,
            worker_threads: 1,
        };
        let mut globe = Globe::new(budget, waker);
        let document = Document::new(Plan::of(WORLD.clone()), Vec::new(), None);
        globe.generator.want(document.plan());
        globe.set_view(terrella_places::View::default());
        let own = |name: &str| Some(folder.path().join("config").join(name));
        let folders = Folders { settings: own("settings.json"), recovery: own("recovery") };
        let mut bench = Workbench::new(
            OpenedDocument { document, looks: None, destination: None, is_plain: true },
            folders,
            &mut globe,
        );
        bench.preferences.folder = Some(folder.path().to_owned());
        let frame = |ui: &mut _, app: &mut App| {
            app.globe.advance(0.25);
            app.bench.show(ui, &mut app.globe);
        };
        let window = Harness::builder().with_size(vec2(1280.0, 720.0));
        let mut user =
            Self { window: window.build_ui_state(frame, App { bench, globe }), wakes, folder };
        user.wait_for_world();
        user
    }

    pub fn app(&mut self) -> &mut App {
        self.window.state_mut()
    }

    pub fn world(&self) -> Arc<WorldState> {
        self.window.state().globe.world().unwrap().clone()
    }

    pub fn marker_names(&self) -> Vec<&str> {
        self.window.state().bench.document.markers().iter().map(|m| m.name.as_str()).collect()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.folder.path()).unwrap().map(Result::unwrap);
        let mut names: Vec<String> =
            entries.map(|e| e.file_name().into_string().unwrap()).collect();
        names.retain(|name| name != "config");
        names.sort();
        names
    }

    pub fn settle(&mut self) {
        self.window.run_steps(4);
    }

    pub fn resize(&mut self, size: Vec2) {
        self.window.set_size(size);
        self.settle();
    }

    pub fn wait_until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while {
            self.window.step();
            !is_so(self)
        } {
            let said: Vec<&str> = self.window.state().bench.notices.texts().collect();
            assert!(start.elapsed() < PATIENCE, "still waiting for {what}, after {said:?}");
            std::thread::sleep(Duration::from_millis(20));
        }
        self.settle();
    }

    pub fn wait(&mut self, what: &str, is_so: impl Fn(&App) -> bool) {
        self.wait_until(what, |user| is_so(user.window.state()));
    }

    /// Until nothing is being opened, saved, made or exported, and the camera is still.
    pub fn wait_for_world(&mut self) {
        self.wait("work to end", |App { bench, globe }| {
            let files = &bench.files;
            let exporter = &bench.exporter;
            let jobs =
                [files.opening(), files.saving(), exporter.progress(), globe.generator.progress()];
            jobs.iter().all(Option::is_none) && files.is_at_rest() && !globe.camera.is_flying()
        });
    }

    pub fn sees(&self, words: &str) -> bool {
        self.window.query_all_by_label_contains(words).next().is_some()
    }

    pub fn wait_to_see(&mut self, words: &str) {
        self.wait_until(words, |user| user.sees(words));
    }

    #[track_caller]
    pub fn assert_sees(&self, words: &str) {
        assert!(self.sees(words), "{words:?} is not among {:?}", self.texts());
    }

    fn texts(&self) -> Vec<String> {
        let nodes =
            self.window.query_all(By::new().include_labels()).map(|node| node.accesskit_node());
        nodes.filter_map(|node| node.label().or(node.value())).collect()
    }

    /// Of two with one name, the one in front.
    #[track_caller]
    pub fn control<'a>(&'a self, label: &'a str) -> Node<'a> {
        let controls = self.window.query_all_by_label(label);
        let found = controls.rev().find(|node| node.accesskit_node().role() != Role::Label);
        found.unwrap_or_else(|| panic!("{label:?} is not among {:?}", self.texts()))
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.control(label).scroll_to_me();
        self.settle();
        // All in one frame, since an answer from the background may move the control between two.
        let pos = self.control(label).rect().center();
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        let half = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.window.input_mut().events.extend([Event::PointerMoved(pos), half(true), half(false)]);
        self.settle();
    }

    #[track_caller]
    pub fn clicks(&mut self, labels: &[&str]) {
        for label in labels {
            self.click(label);
        }
    }

    /// Returns whether the page has such a section.
    pub fn open_section(&mut self, name: &str) -> bool {
        let label = format!("{name} settings");
        let is_there = self.window.query_by_label(&label).is_some();
        if is_there {
            self.click(&label);
        }
        is_there
    }

    pub fn press(&mut self, held: Modifiers, key: Key) {
        self.window.key_press_modifiers(held, key);
        self.settle();
    }

    /// Into whatever has the focus, and then Enter.
    pub fn enter(&mut self, text: &str) {
        self.window.event(Event::Text(text.to_owned()));
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Replaces what a field holds.
    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.press(Modifiers::COMMAND, Key::A);
        self.enter(text);
    }

    pub fn click_globe(&mut self, place: LatLon) {
        self.window.remove_cursor();
        self.settle();
        self.app().globe.click = Some(place);
        self.settle();
    }

    /// Drags the brush in hand through some places, and waits for the world.
    pub fn paint(&mut self, places: &[(f64, f64)]) {
        let path = places.iter().map(|&(lat, lon)| ToolDrag::Over(LatLon::new(lat, lon)));
        self.app().globe.drags.extend(path.chain([ToolDrag::Released]));
        self.settle();
        self.wait_for_world();
    }

    pub fn undo(&mut self) {
        self.press(Modifiers::COMMAND, Key::Z);
        self.wait_for_world();
    }

    pub fn redo(&mut self) {
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        self.wait_for_world();
    }

    pub fn mark(&mut self, name: &str, place: LatLon) {
        self.click("Mark");
        self.click_globe(place);
        self.enter(name);
    }

    pub fn drop_file(&mut self, name: &str) {
        let file = Arc::new(Dropped(self.path(name)));
        self.window.input_mut().dropped_files.push(file);
        self.settle();
        self.wait_for_world();
    }

    /// Answers the file dialog, and waits for the file.
    pub fn name_file(&mut self, name: &str) {
        self.press(Modifiers::COMMAND, Key::A);
        self.window.event(Event::Text(name.to_owned()));
        self.settle();
        self.click("Save file");
        self.wait_for_world();
    }
}
