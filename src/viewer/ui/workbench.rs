//! The panels' state, and where each of them goes.

use bevy_egui::egui::{Context, Order, Rect, Ui};

use super::chrome::{self, Notices};
use super::export::Exporter;
use super::files::{self, Document, Files, Preferences, Store};
use super::inspect::{self, Inspection};
use super::recipe::{self, RecipePage};
use super::widgets::{Alarm, fonts, theme, to_point};
use crate::viewer::Globe;
use crate::viewer::window::Opened;

pub struct Workbench {
    pub preferences: Preferences,
    pub document: Document,
    pub files: Files,
    pub recipe_page: RecipePage,
    pub inspection: Inspection,
    pub exporter: Exporter,
    pub notices: Notices,
    pub shows_help: bool,
    pub alarm: Alarm,
    store: Store,
    fallback: fonts::Fallback,
    is_styled: bool,
    is_dragging: bool,
}

impl Workbench {
    pub fn new(opened: &Opened, mut store: Store, globe: &mut Globe) -> Self {
        let mut preferences = store.read();
        globe.display =
            opened.looks.map_or(preferences.display, |flags| flags.over(preferences.display));
        opened.path.iter().for_each(|path| preferences.remember(path));
        Self {
            preferences,
            document: Document::awaiting(opened.path.clone(), opened.annotations.markers.clone()),
            files: Files::default(),
            recipe_page: RecipePage::new(opened.recipe.clone()),
            inspection: Inspection::default(),
            exporter: Exporter::default(),
            notices: Notices::default(),
            shows_help: false,
            alarm: Alarm::default(),
            store,
            fallback: fonts::Fallback::default(),
            is_styled: false,
            is_dragging: false,
        }
    }

    /// Takes in what background work has finished.
    pub fn poll(&mut self, globe: &mut Globe) {
        let notices_before = self.notices.count();
        if let Some(error) = globe.generator.error.take() {
            self.notices.fail("The world could not be made", error);
        }
        let has_ended = files::poll(self, globe) | self.exporter.poll(&mut self.notices);
        if has_ended || self.notices.count() != notices_before {
            globe.waker.wake();
        }
        if !self.is_dragging || self.files.is_quitting() {
            self.store.write(&self.preferences, &globe.waker);
        }
    }

    /// Whether the user has quit, and every file is whole.
    pub fn may_quit(&self) -> bool {
        self.files.is_quitting() && !self.exporter.is_busy() && self.store.holds(&self.preferences)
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
        chrome::shortcuts(ctx, self, globe);

        chrome::top_bar(ui, self, globe);
        chrome::status_bar(ui, self, globe);
        chrome::sidebar(ui, self, globe);
        let beside = inspect::flat_map(ui, self, globe);
        let stage = ui.available_rect_before_wrap();
        // A window may be smaller than its panels.
        let stage = Rect::from_min_size(stage.min, stage.size().max([1.0, 1.0].into()));
        inspect::on_globe(ui, stage, self, globe);
        chrome::over_stage(ctx, stage, beside, self, globe);

        chrome::help(ctx, &mut self.shows_help);
        recipe::recipe_text(ctx, self);
        files::dialogs(ctx, self, globe);
        self.cover_scripts(ctx, globe);
        share_input(ctx, stage, self.files.picker.is_open(), globe);
        self.preferences.follow(globe.display);
        self.is_dragging = ctx.input(|input| input.pointer.any_down());
    }

    fn cover_scripts(&mut self, ctx: &Context, globe: &Globe) {
        let markers = self.document.markers.iter().flat_map(|m| [m.name.as_str(), &m.note]);
        let paths = self.preferences.recent.iter().chain(&self.recipe_page.draft.heightmap);
        let others = [self.recipe_page.draft.seed.as_str(), &self.inspection.search];
        let texts = markers.chain(others).chain(paths.filter_map(|path| path.to_str()));
        self.fallback.cover(ctx, &globe.waker, texts.chain(self.notices.texts()));
    }
}

/// Tells the globe where it is, and whether the pointer and the keys are its own.
fn share_input(ctx: &Context, stage: Rect, is_picking: bool, globe: &mut Globe) {
    let has_dialog = is_picking || ctx.memory(|memory| memory.top_modal_layer().is_some());
    let under_pointer = ctx.pointer_latest_pos().and_then(|pos| ctx.layer_id_at(pos));
    let screen = &mut globe.screen;
    (screen.min, screen.max) = (to_point(stage.min), to_point(stage.max));
    screen.pixels_per_point = ctx.pixels_per_point().into();
    screen.ui_has_keys = has_dialog || ctx.egui_wants_keyboard_input();
    screen.ui_has_pointer = has_dialog
        || ctx.any_popup_open()
        || ctx.egui_is_using_pointer()
        || under_pointer.is_some_and(|layer| layer.order != Order::Background);
}
