//! The panels' state, and where each of them goes.

use bevy_egui::egui::{Context, Order, Rect, Ui};

use super::export::Exporter;
use super::frame::{self, Notices};
use super::keep::{self, Document, Files, Preferences, Store};
use super::kit::{Alarm, fonts, theme, to_point};
use super::question::{self, Questions};
use super::shape::{self, Shaper};
use crate::viewer::Globe;
use crate::viewer::window::Opened;

pub struct Workbench {
    pub preferences: Preferences,
    pub document: Document,
    pub files: Files,
    pub shaper: Shaper,
    pub questions: Questions,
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
            shaper: Shaper::new(opened.recipe.clone()),
            questions: Questions::default(),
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
    pub fn tend(&mut self, globe: &mut Globe) {
        let notices_before = self.notices.count();
        if let Some(error) = globe.generator.error.take() {
            self.notices.fail("The world could not be made", error);
        }
        let has_ended = keep::tend(self, globe) | self.exporter.tend(&mut self.notices);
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
        self.tend(globe);
        frame::shortcuts(ctx, self, globe);

        frame::top_bar(ui, self, globe);
        frame::status_bar(ui, self, globe);
        frame::sidebar(ui, self, globe);
        let beside = question::flat_map(ui, self, globe);
        let stage = ui.available_rect_before_wrap();
        // A window may be smaller than its panels.
        let stage = Rect::from_min_size(stage.min, stage.size().max([1.0, 1.0].into()));
        question::on_globe(ui, stage, self, globe);
        frame::over_stage(ctx, stage, beside, self, globe);

        frame::help(ctx, &mut self.shows_help);
        shape::recipe_text(ctx, self);
        keep::dialogs(ctx, self, globe);
        self.cover_scripts(ctx, globe);
        share_input(ctx, stage, self.files.picker.is_open(), globe);
        self.preferences.follow(globe.display);
        self.is_dragging = ctx.input(|input| input.pointer.any_down());
    }

    fn cover_scripts(&mut self, ctx: &Context, globe: &Globe) {
        let markers = self.document.markers.iter().flat_map(|m| [m.name.as_str(), &m.note]);
        let paths = self.preferences.recent.iter().chain(&self.shaper.draft.heightmap);
        let others = [self.shaper.draft.seed.as_str(), &self.questions.search];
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
