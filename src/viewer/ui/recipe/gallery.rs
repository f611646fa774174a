//! Seeds side by side, large enough to choose from.

use bevy_egui::egui::{
    Align2, Context, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, vec2,
};
use terrella_planet::{Recipe, updated};

use super::previews::Previews;
use super::random_seed;
use crate::viewer::Globe;
use crate::viewer::ui::files::Intent;
use crate::viewer::ui::widgets::{Button, icons, theme};
use crate::viewer::ui::{Workbench, files, widgets};

const COLUMNS: usize = 3;
const ROWS: usize = 3;
const WIDTH: f32 = 900.0;
const CAPTION_HEIGHT: f32 = 22.0;

/// The draft with other seeds.
pub fn deal(draft: &Recipe) -> Vec<Recipe> {
    (0..COLUMNS * ROWS).map(|_| updated!(Recipe { seed: random_seed(), ..draft.clone() })).collect()
}

pub fn show(ctx: &Context, bench: &mut Workbench, globe: &mut Globe) {
    let page = &mut bench.recipe_page;
    if page.gallery.is_empty() {
        return;
    }
    let mut chosen = None;
    let is_dismissed = widgets::dialog(ctx, "Choose a world", WIDTH, |ui| {
        let gaps = ui.spacing().item_spacing.x * (COLUMNS - 1) as f32;
        let width = (ui.available_width() - gaps) / COLUMNS as f32;
        for row in page.gallery.chunks(COLUMNS) {
            ui.horizontal(|ui| {
                for recipe in row {
                    if card(ui, width, recipe, &page.previews) {
                        chosen = Some(recipe.clone());
                    }
                }
            });
        }
        if Button::new("Show others").icon(icons::DICES).clicked(ui) {
            page.gallery = deal(&page.draft);
        }
    });
    if let Some(recipe) = chosen {
        page.try_seed(recipe.seed.clone());
        page.gallery.clear();
        files::request(bench, globe, Intent::Generate(Box::new(recipe)));
    } else if is_dismissed {
        page.gallery.clear();
    }
}

/// Returns whether it was clicked.
fn card(ui: &mut Ui, width: f32, recipe: &Recipe, previews: &Previews) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(width, 0.5 * width + CAPTION_HEIGHT), Sense::click());
    response.widget_info(|| {
        WidgetInfo::labeled(WidgetType::Button, true, format!("Make {}", recipe.seed))
    });
    let rim = if response.hovered() || response.has_focus() { theme::ACCENT } else { theme::LINE };
    let painter = ui.painter();
    let (map, caption) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION_HEIGHT);
    painter.rect(rect, theme::ROUNDING, theme::WELL, Stroke::new(1.0, rim), StrokeKind::Inside);
    if let Some(Ok(picture)) = previews.of(recipe) {
        picture.draw(painter, map.shrink(4.0), false);
    }
    painter.text(caption.center(), Align2::CENTER_CENTER, &recipe.seed, theme::body(), theme::SOFT);
    response.clicked()
}
