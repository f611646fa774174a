//! Small maps of recipes that have not been generated: the draft's, and the history's.

use bevy_egui::egui::{
    Align2, Context, Label, Rect, Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo, WidgetType,
    vec2,
};
use terrella_maps::map::frame::Framing;
use terrella_maps::map::paint::MapView;
use terrella_maps::map::{Colouring, MapOptions, Order};
use terrella_places::WorldState;
use terrella_planet::{Error, Progress, Projection, Recipe, Result, updated};

use crate::viewer::Globe;
use crate::viewer::ui::files::finished_world;
use crate::viewer::ui::widgets::{MapTexture, Task, theme, words};

/// Enough to show the continents, in a fraction of the time.
const CELLS: u32 = 64;
const WIDTH_PX: u32 = 420;
const THUMBNAILS_A_ROW: usize = 5;

#[derive(Default)]
pub struct Previews {
    made: Vec<(Recipe, Result<MapTexture>)>,
    making: Option<Recipe>,
    task: Option<Task<MapTexture>>,
    /// Stands in while the draft's own is made.
    last_shown: Option<MapTexture>,
}

impl Previews {
    pub fn retire(&mut self, recipe: &Recipe) {
        self.made.retain(|(of, _)| of != recipe);
    }

    pub(super) fn of(&self, recipe: &Recipe) -> Option<&Result<MapTexture>> {
        self.made.iter().find(|(of, _)| of == recipe).map(|(_, picture)| picture)
    }

    /// Makes the draft's picture and then the others', one at a time, and never while a real
    /// world is being made.
    pub fn poll(&mut self, ctx: &Context, globe: &Globe, draft: &Recipe, others: &[Recipe]) {
        let outcome = Task::finish(&mut self.task).filter(|o| !matches!(o, Err(Error::Cancelled)));
        self.made.extend(outcome.and_then(|outcome| Some((self.making.take()?, outcome))));
        self.made.retain(|(of, _)| of == draft || others.contains(of));

        let is_free = globe.generator.progress().is_none();
        let mut missing = [draft].into_iter().chain(others).filter(|r| self.of(r).is_none());
        let wanted = missing.next().filter(|_| is_free);
        if let Some(task) = &self.task {
            if self.making.as_ref() != wanted {
                task.progress.cancel();
            }
        } else if let Some(recipe) = wanted.filter(|_| ctx.dragged_id().is_none()).cloned() {
            let real = finished_world(globe).filter(|world| *world.recipe() == recipe);
            let ctx = ctx.clone();
            let coarse = updated!(Recipe { cells: recipe.cells.min(CELLS), ..recipe.clone() });
            self.making = Some(recipe);
            self.task = Some(Task::start(&globe.waker, move |progress| match real {
                Some(world) => paint(&ctx, &world, progress),
                None => paint(&ctx, &WorldState::generate(&coarse, progress)?, progress),
            }));
        }
    }

    pub fn large(&mut self, ui: &mut Ui, draft: &Recipe, is_on_globe: bool) {
        let width = ui.available_width();
        let (rect, response) = ui.allocate_exact_size(vec2(width, width * 0.51), Sense::hover());
        let (picture, caption) = match self.of(draft) {
            Some(Ok(picture)) => (Some(picture.clone()), if is_on_globe { "" } else { "Preview" }),
            Some(Err(error)) => {
                let text = theme::aside(words::capitalised(&error.to_string())).color(theme::ERROR);
                ui.new_child(UiBuilder::new().max_rect(rect.shrink(8.0)))
                    .add(Label::new(text).wrap());
                return;
            }
            None => (None, if self.task.is_some() { "Sketching…" } else { "" }),
        };
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, caption));
        let is_stale = picture.is_none();
        self.last_shown = picture.or(self.last_shown.take());
        match &self.last_shown {
            Some(picture) => picture.draw(ui.painter(), rect, is_stale),
            None => drop(ui.painter().rect_filled(rect, 64, theme::WELL)),
        }
        if !caption.is_empty() {
            let tag =
                Rect::from_center_size(rect.center_bottom() - vec2(0.0, 9.0), vec2(76.0, 18.0));
            ui.painter().rect_filled(tag, 9, theme::PANEL);
            ui.painter().text(
                tag.center(),
                Align2::CENTER_CENTER,
                caption,
                theme::small(),
                theme::ACCENT,
            );
        }
    }

    /// The history, as thumbnails. Returns the recipe of one that was clicked.
    pub fn strip(&self, ui: &mut Ui, history: &[Recipe], draft: &Recipe) -> Option<Recipe> {
        let gaps = ui.spacing().item_spacing.x * (THUMBNAILS_A_ROW - 1) as f32;
        let width = (ui.available_width() - gaps) / THUMBNAILS_A_ROW as f32;
        let mut clicked = None;
        for row in history.chunks(THUMBNAILS_A_ROW).filter(|_| history.len() > 1) {
            ui.horizontal(|ui| {
                for recipe in row {
                    let (rect, response) =
                        ui.allocate_exact_size(vec2(width, 32.0), Sense::click());
                    let name = format!("Back to {}", recipe.seed);
                    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &name));
                    let rim = match () {
                        () if recipe.seed == draft.seed => theme::ACCENT,
                        () if response.hovered() || response.has_focus() => theme::SOFT,
                        () => theme::LINE,
                    };
                    ui.painter().rect(
                        rect,
                        5,
                        theme::WELL,
                        Stroke::new(1.0, rim),
                        StrokeKind::Inside,
                    );
                    if let Some(Ok(picture)) = self.of(recipe) {
                        picture.draw(ui.painter(), rect.shrink(2.0), false);
                    } else {
                        let painter = ui.painter_at(rect.shrink(2.0));
                        let middle = Align2::CENTER_CENTER;
                        painter.text(
                            rect.center(),
                            middle,
                            &recipe.seed,
                            theme::small(),
                            theme::WEAK,
                        );
                    }
                    if response.on_hover_text(name).clicked() {
                        clicked = Some(recipe.clone());
                    }
                }
            });
        }
        clicked
    }
}

fn paint(ctx: &Context, world: &WorldState, progress: &Progress) -> Result<MapTexture> {
    let framing =
        Framing { projection: Projection::Robinson, width: Some(WIDTH_PX), ..Framing::default() };
    let product = MapOptions::plain(framing, Colouring::default());
    let export = Order {
        product,
        detail: Some(terrella_planet::Detail::World),
        with_secrets: false,
        year: None,
    };
    MapTexture::paint(ctx, world, &export, MapView::AsExported, &[], progress)
}
