//! The picture and its land, side by side, and the brushes that correct either.

use bevy_egui::egui::{
    Color32, CursorIcon, Image, Key, Modifiers, Rect, Response, Sense, Stroke, TextureHandle, Ui,
    Vec2, WidgetInfo, WidgetType,
};
use glam::DVec2;
use terrella_planet::recipe::MOST_PLACES;
use terrella_planet::terrain::import::{SeaOrLandSeed, Shows};

use super::reading::{ImportQuestion, OpenedPicture, Understood};
use crate::viewer::ui::widgets::{Button, icons, rows, segments, theme, to_point, to_pos};

/// The pictures take the window's height less what the rest of the dialog needs, within these limits.
const REST_HEIGHT: f32 = 420.0;
const PICTURE_HEIGHTS: [f32; 2] = [200.0, 520.0];
const BRUSHES_WIDTH: f32 = 240.0;
const BRUSHES: [(Shows, &str, &str); 3] = [
    (Shows::Sea, "Sea", "Says that the picture shows sea here"),
    (Shows::Land, "Land", "Says that the picture shows land here"),
    (Shows::Ornament, "Ignore", "Paints out a key, a ship or a label"),
];

pub(super) struct Brushes {
    chosen: Shows,
    /// Where the stroke that is being drawn has got to.
    last: Option<DVec2>,
    undone: Vec<ImportQuestion>,
    earlier: Vec<ImportQuestion>,
}

impl Default for Brushes {
    fn default() -> Self {
        Self { chosen: Shows::Sea, last: None, undone: Vec::new(), earlier: Vec::new() }
    }
}

impl Brushes {
    /// Call this before each change that can be undone.
    pub fn remember(&mut self, question: &ImportQuestion) {
        self.earlier.push(question.clone());
        self.undone.clear();
    }

    pub fn toolbar(&mut self, ui: &mut Ui, question: &mut ImportQuestion) {
        let is_pressed = |ui: &mut Ui, held, key| {
            !ui.ctx().egui_wants_keyboard_input()
                && ui.input_mut(|input| input.consume_key(held, key))
        };
        let mut redoes = is_pressed(ui, Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z)
            || is_pressed(ui, Modifiers::COMMAND, Key::Y);
        let mut undoes = is_pressed(ui, Modifiers::COMMAND, Key::Z);
        ui.horizontal(|ui| {
            let room = Vec2::new(BRUSHES_WIDTH, theme::ROW_HEIGHT);
            ui.allocate_ui(room, |ui| segments(ui, &mut self.chosen, &BRUSHES));
            ui.add_enabled_ui(!self.earlier.is_empty(), |ui| {
                undoes |= Button::symbol(icons::UNDO, "Undo the correction").clicked(ui);
            });
            ui.add_enabled_ui(!self.undone.is_empty(), |ui| {
                redoes |= Button::symbol(icons::REDO, "Redo the correction").clicked(ui);
            });
            if !question.is_corrected() {
                ui.label(theme::aside("Click or drag wherever it is wrong."));
            } else if Button::new("Start again").quiet().clicked(ui) {
                self.remember(question);
                question.forget_corrections();
            }
        });
        if undoes {
            step(&mut self.earlier, &mut self.undone, question);
        } else if redoes {
            step(&mut self.undone, &mut self.earlier, question);
        }
    }

    pub fn pictures(
        &mut self,
        ui: &mut Ui,
        opened: &OpenedPicture,
        answer: Option<&Understood>,
        question: &mut ImportQuestion,
    ) {
        let height = (ui.ctx().content_rect().height() - REST_HEIGHT)
            .clamp(PICTURE_HEIGHTS[0], PICTURE_HEIGHTS[1]);
        let room = Vec2::new((ui.available_width() - super::COLUMN_GAP) / 2.0, height);
        let size = opened.texture.size_vec2() * (room / opened.texture.size_vec2()).min_elem();
        let picture: Vec<&TextureHandle> =
            [&opened.texture].into_iter().chain(answer.map(|of| &of.coast)).collect();
        let land = Vec::from_iter(answer.map(|of| &of.land));
        let shown = [("Your picture", picture), ("The land in it", land)];
        super::two_columns(ui, |ui, column| {
            let (name, layers) = &shown[column];
            rows::heading(ui, name);
            let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
            response.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Image, true, format!("{name}, as a map"))
            });
            layers.iter().for_each(|&layer| Image::new(layer).paint_at(ui, rect));
            self.paint(&response.on_hover_cursor(CursorIcon::Crosshair), rect, question);
            draw_seeds(ui, rect, &question.seeds);
        });
        if !ui.input(|input| input.pointer.any_down()) {
            self.last = None;
        }
    }

    /// Leaves a seed at each radius along the pointer's way, in place of any that were there.
    fn paint(&mut self, response: &Response, rect: Rect, question: &mut ImportQuestion) {
        let Some(pointer) = response.interact_pointer_pos() else { return };
        let size = to_point(rect.size().to_pos2());
        let at = to_point((pointer - rect.min).to_pos2()) / size;
        let radii = |from: DVec2, to: DVec2| {
            ((to - from) * size).length() / (SeaOrLandSeed::RADIUS * size.max_element())
        };
        let way: Vec<DVec2> = match self.last {
            None => {
                self.remember(question);
                vec![at]
            }
            Some(last) => {
                let length = radii(last, at);
                (1..=length as u32).map(|step| last.lerp(at, f64::from(step) / length)).collect()
            }
        };
        self.last = way.last().copied().or(self.last);
        for position in way.into_iter().filter(|at| (*at - 0.5).abs().max_element() < 0.5) {
            let reach = |seed: &SeaOrLandSeed| if seed.shows == self.chosen { 0.5 } else { 1.5 };
            question.seeds.retain(|seed| radii(seed.position, position) > reach(seed));
            if question.seeds.len() < MOST_PLACES {
                question.seeds.push(SeaOrLandSeed { position, shows: self.chosen });
            }
        }
    }
}

/// Goes back or forward by one correction. The picture stays where it has been placed.
fn step(
    from: &mut Vec<ImportQuestion>,
    to: &mut Vec<ImportQuestion>,
    question: &mut ImportQuestion,
) {
    let Some(other) = from.pop() else { return };
    to.push(question.clone());
    question.seeds = other.seeds;
    question.recipe.sea_grey = other.recipe.sea_grey;
    question.recipe.height_range = other.recipe.height_range;
    question.recipe.heightmap_sea = other.recipe.heightmap_sea;
}

fn draw_seeds(ui: &Ui, rect: Rect, seeds: &[SeaOrLandSeed]) {
    let painter = ui.painter().with_clip_rect(rect.intersect(ui.clip_rect()));
    let radius = SeaOrLandSeed::RADIUS as f32 * rect.size().max_elem();
    let spot = |seed: &SeaOrLandSeed| rect.lerp_inside(to_pos(seed.position).to_vec2());
    // All the rims first, so that a stroke has one outline.
    seeds.iter().for_each(|seed| {
        _ = painter.circle_stroke(spot(seed), radius, Stroke::new(1.5, Color32::WHITE))
    });
    for seed in seeds {
        let colour = match seed.shows {
            Shows::Sea => theme::WATER,
            Shows::Land => theme::LAND,
            Shows::Ornament => theme::WEAK,
        };
        painter.circle_filled(spot(seed), radius, colour);
    }
}
