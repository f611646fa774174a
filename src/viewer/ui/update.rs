//! A frame of the panels: following the globe and the document, and drawing each.

use std::sync::Arc;

use bevy_egui::egui::{Context, Order, Rect, Ui};
use terrella_places::document::{BuiltWorld, Document};
use terrella_planet::Error;

use super::chrome::Notices;
use super::export::ExportState;
use super::files::{Files, Folders, Store};
use super::import::Importer;
use super::inspect::{FlatMapRoom, Inspection};
use super::losses::LossReport;
use super::places::PlacesPage;
use super::recipe::RecipePage;
use super::sculpt::SculptPage;
use super::widgets::{Alarm, fonts, theme, to_point};
use super::workbench::Workbench;
use super::{chrome, files, import, inspect, recipe, sculpt};
use crate::globe::display::Sun;
use crate::viewer::Globe;
use crate::viewer::window::OpenedDocument;

impl Workbench {
    pub fn new(opened: OpenedDocument, folders: Folders, globe: &mut Globe) -> Self {
        let OpenedDocument { document, looks, destination, is_plain } = opened;
        globe.listings.is_always_wanted = true;
        let mut store = Store::at(folders.settings);
        let preferences = store.read();
        globe.display = looks.map_or(preferences.display, |flags| flags.over(preferences.display));
        Self {
            files: Files::new(
                folders.recovery,
                preferences.last_world.clone().filter(|_| is_plain),
            ),
            preferences,
            recipe_page: RecipePage::new(document.settings().clone()),
            document,
            sculpt_page: SculptPage::default(),
            inspection: Inspection::going_to(destination),
            places_page: PlacesPage::default(),
            past: Default::default(),
            hex_km: None,
            exporter: ExportState::default(),
            importer: Importer::default(),
            notices: Notices::default(),
            shows_help: false,
            alarm: Alarm::default(),
            store,
            fallback: fonts::Fallback::default(),
            covered: Arc::default(),
            known: None,
            shown: None,
            loss_report: LossReport::default(),
            is_styled: false,
            is_dragging: false,
        }
    }

    /// Takes in what background work has finished, and starts what the document needs.
    pub fn poll(&mut self, globe: &mut Globe) {
        let notices_before = self.notices.count();
        if let Some(error) = globe.generator.failure.take() {
            globe.generator.built().inspect(|built| self.document.fall_back_to(&built.plan));
            self.recipe_page.draft = self.document.settings().clone();
            if !matches!(error, Error::Cancelled) {
                self.notices.fail("The world could not be made", error);
            }
            globe.waker.wake();
        }
        globe.generator.want(self.document.plan());
        globe.labels.show(
            self.document.markers(),
            self.inspection.chosen(),
            globe.display.for_players,
        );
        let hex_km = self.preferences.export.hexes(self.preferences.units);
        if hex_km != self.hex_km {
            (globe.display.hex_km, self.hex_km) = (hex_km, hex_km);
            globe.waker.wake();
        }
        self.show_amendments(globe);
        self.take_in_new_world(globe);
        self.loss_report.poll(&self.document, globe, &mut self.notices);
        super::export::start_waiting(self, globe);
        let has_ended = files::poll(self, globe) | self.exporter.poll(&mut self.notices);
        if has_ended || self.notices.count() != notices_before {
            globe.waker.wake();
        }
        if !self.is_dragging || self.files.is_quitting() {
            self.store.write(&self.preferences, &globe.waker);
        }
    }

    /// The globe gets the roads that lead to secrets marked as such or, for players, not at all.
    fn show_amendments(&mut self, globe: &mut Globe) {
        let shown = Some((self.document.work().clone(), globe.display.for_players));
        if shown == self.shown {
            return;
        }
        self.shown = shown;
        let disclosed = self.document.disclosed(!globe.display.for_players);
        if disclosed.amendments != globe.amendments {
            globe.amendments = disclosed.amendments;
            globe.waker.wake();
        }
    }

    /// What was chosen for one world is not meant for the next.
    pub fn leave_world(&mut self, globe: &mut Globe) {
        self.preferences.export.title.clear();
        self.preferences.export.arrangement = Default::default();
        self.exporter.open_page = None;
        self.places_page = PlacesPage::default();
        self.preferences.export.with_secrets = false;
        self.past = Default::default();
        globe.display.year = None;
        self.loss_report = LossReport::default();
        globe.display.sun = Sun::FollowsView;
    }

    fn take_in_new_world(&mut self, globe: &Globe) {
        let Some(built) = globe.generator.built() else { return };
        if self.known.as_ref().is_some_and(|known| Arc::ptr_eq(&known.plan, &built.plan)) {
            return;
        }
        let before = self.known.replace(built.clone());
        if before.as_ref().is_none_or(|before| before.plan.land_id() != built.plan.land_id()) {
            self.notices.show_notes(built.world.notes());
        }
        let is_same_document = |before: &BuiltWorld| self.document.has_plan(&before.plan);
        if let Some(before) = before
            .filter(is_same_document)
            .filter(|before| before.plan.is_same_place(&built.plan.recipe))
        {
            self.loss_report.compare_with(before.world);
        }
        self.recipe_page.redraw(built.world.recipe());
        self.preferences.remember(&self.document);
        globe.waker.wake();
    }

    /// Moves through the history, by [`Document::undo`] or [`Document::redo`].
    pub fn step(&mut self, step: fn(&mut Document)) {
        let markers_before = self.document.markers().len();
        step(&mut self.document);
        self.recipe_page.draft = self.document.settings().clone();
        if self.document.markers().len() != markers_before {
            self.inspection.forget_marker();
        }
    }

    /// Whether the user has quit, and every file is whole.
    pub fn may_quit(&self) -> bool {
        self.files.is_quitting()
            && !self.exporter.is_busy()
            && !self.exporter.is_rendering_photo()
            && self.settings_are_written()
    }

    pub fn settings_are_written(&self) -> bool {
        self.store.holds(&self.preferences)
    }

    pub fn show(&mut self, ui: &mut Ui, globe: &mut Globe) {
        let ctx = &ui.ctx().clone();
        ctx.set_zoom_factor(self.preferences.scale);
        if !std::mem::replace(&mut self.is_styled, true) {
            fonts::install(ctx);
            theme::install(ctx);
            return ctx.request_repaint();
        }
        self.poll(globe);
        let display_before = globe.display;
        chrome::shortcuts(ctx, self, globe);

        chrome::top_bar(ui, self, globe);
        chrome::status_bar(ui, self, globe);
        chrome::sidebar(ui, self, globe);
        let flat = inspect::flat_map(ui, self, globe);
        let stage = ui.available_rect_before_wrap();
        // A window may be smaller than its panels.
        let stage = Rect::from_min_size(stage.min, stage.size().max([1.0, 1.0].into()));
        inspect::follow_claim(self, globe);
        super::places::follow(self, globe);
        super::export::follow_page(self, globe);
        sculpt::follow_pointer(ctx, self, globe);
        inspect::on_globe(ui, stage, self, globe);
        match flat {
            FlatMapRoom::Fills(map) => chrome::over_map(ctx, map, self, globe),
            FlatMapRoom::Beside(room) => chrome::over_stage(ctx, stage, room, self, globe),
        }

        chrome::help(ctx, &mut self.shows_help, globe);
        recipe::dialogs(ctx, self, globe);
        files::dialogs(ctx, self, globe);
        import::dialog(ctx, self, globe);
        self.cover_scripts(ctx, globe);
        share_input(ctx, stage, self.files.picker.is_open(), globe);
        self.preferences.follow(display_before, globe.display);
        self.is_dragging = ctx.input(|input| input.pointer.any_down());
        self.recipe_page.record(&mut self.document);
        if !self.is_dragging && !ctx.egui_wants_keyboard_input() {
            self.document.end_step();
        }
        self.poll(globe);
    }

    fn cover_scripts(&mut self, ctx: &Context, globe: &Globe) {
        let markers = self.document.markers();
        let changed = markers.iter().take_while(|_| !Arc::ptr_eq(markers, &self.covered));
        let draft = &self.recipe_page.draft;
        let paths = self.preferences.recent.iter().chain(&draft.heightmap);
        let texts = (changed.flat_map(|marker| [marker.name.as_str(), &marker.note]))
            .chain([draft.seed.as_str(), &self.inspection.search, &self.places_page.search])
            .chain(
                self.document
                    .amendments()
                    .places
                    .values()
                    .flat_map(|place| [place.name.as_deref().unwrap_or_default(), &place.note]),
            )
            .chain(paths.filter_map(|path| path.to_str()))
            .chain(self.notices.texts());
        if self.fallback.cover(ctx, &globe.waker, texts) {
            self.covered = markers.clone();
        }
    }
}

/// Tells the globe where it is, and whether the pointer and the keys are its own.
fn share_input(ctx: &Context, stage: Rect, is_picking: bool, globe: &mut Globe) {
    let has_dialog = is_picking || ctx.memory(|memory| memory.top_modal_layer().is_some());
    let under_pointer = ctx.pointer_latest_pos().and_then(|pos| ctx.layer_id_at(pos));
    let screen = &mut globe.screen;
    screen.min = to_point(stage.min);
    screen.max = to_point(stage.max);
    screen.pixels_per_point = ctx.pixels_per_point().into();
    screen.ui_has_keys = has_dialog || ctx.egui_wants_keyboard_input();
    screen.ui_has_pointer = has_dialog
        || ctx.any_popup_open()
        || ctx.egui_is_using_pointer()
        || under_pointer.is_some_and(|layer| layer.order != Order::Background);
}
