//! Arranging the large page: dragging its names and furniture, and turning, bending, resizing or hiding a name.

use bevy_egui::egui::{
    CursorIcon, Painter, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui, Vec2,
};
use glam::DVec2;
use terrella_maps::LabelAdjustment;
use terrella_maps::map::overlay::{Furniture, PagePart, PixelRect};
use terrella_planet::base::units::Unit;

use super::saved_pages::keep;
use super::state::HeldPart;
use crate::viewer::Globe;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::widgets::{Button, MapTexture, Number, theme, to_point, to_pos, words};

/// `screen` is where the whole page lies. Returns whether the pointer has hold of something.
pub fn arrange(
    painter: &Painter,
    response: &Response,
    picture: &MapTexture,
    screen: Rect,
    bench: &mut Workbench,
    globe: &Globe,
) -> bool {
    let on_screen = |pixel: DVec2| {
        screen.lerp_inside(to_pos(picture.placement.shares_of_pixel(pixel)).to_vec2())
    };
    let rect_of =
        |area: &PixelRect| Rect::from_min_max(on_screen(area.corner), on_screen(area.far_corner()));
    let part_at =
        |pos: Pos2| picture.part_at(to_point(((pos - screen.min) / screen.size()).to_pos2()));
    let outline = |part: &PagePart, shift: Vec2, stroke: Stroke| {
        let whole = part.boxes().iter().map(rect_of).fold(Rect::NOTHING, Rect::union);
        painter.rect_stroke(whole.translate(shift).expand(3.0), 3, stroke, StrokeKind::Outside);
    };
    if let Some(part) = response.hover_pos().and_then(part_at) {
        response.ctx.set_cursor_icon(CursorIcon::Grab);
        outline(part, Vec2::ZERO, Stroke::new(1.0, theme::WEAK));
    }
    let held = &mut bench.exporter.held;
    if response.drag_started_by(PointerButton::Primary) || response.clicked() {
        let origin = response
            .ctx
            .input(|input| input.pointer.press_origin())
            .or(response.interact_pointer_pos());
        *held =
            origin.and_then(part_at).map(|part| HeldPart { part: part.clone(), shift: Vec2::ZERO });
    }
    let Some(HeldPart { part, shift }) = held else { return false };
    let is_dragged = response.dragged_by(PointerButton::Primary);
    if is_dragged
        && let Some((from, to)) = response
            .ctx
            .input(|input| input.pointer.press_origin())
            .zip(response.interact_pointer_pos())
    {
        *shift = to - from;
    } else if *shift == Vec2::ZERO
        && let Some(now) = picture.parts.iter().find(|other| is_same(other, part))
    {
        *part = now.clone();
    }
    outline(part, *shift, Stroke::new(2.0, theme::ACCENT));
    if response.drag_stopped() && *shift != Vec2::ZERO {
        let shift = std::mem::take(shift);
        let shares = |middle: DVec2| {
            to_point(((on_screen(middle) + shift - screen.min) / screen.size()).to_pos2())
        };
        match part.clone() {
            PagePart::Label(label) => {
                let at = picture.placement.place_at(shares(label.middle));
                adjust(bench, globe, |adjustment| adjustment.at = at.or(adjustment.at));
            }
            PagePart::Furniture(piece, area) => {
                keep(bench, globe);
                let arrangement = &mut bench.preferences.export.arrangement;
                *match piece {
                    Furniture::Title => &mut arrangement.title_at,
                    Furniture::Compass => &mut arrangement.compass_at,
                    Furniture::Key => &mut arrangement.key_at,
                } = Some(
                    picture
                        .placement
                        .shares_within(shares(area.centre()))
                        .clamp(DVec2::ZERO, DVec2::ONE)
                        .into(),
                );
            }
        }
    }
    is_dragged
}

fn is_same(one: &PagePart, other: &PagePart) -> bool {
    match (one, other) {
        (PagePart::Label(one), PagePart::Label(other)) => one.id == other.id,
        (PagePart::Furniture(one, _), PagePart::Furniture(other, _)) => one == other,
        _ => false,
    }
}

/// Fixes the name that is held as it is drawn, and then changes it.
fn adjust(bench: &mut Workbench, globe: &Globe, change: impl FnOnce(&mut LabelAdjustment)) {
    let Some(HeldPart { part: PagePart::Label(label), .. }) = &bench.exporter.held else { return };
    let label = label.clone();
    keep(bench, globe);
    let labels = &mut bench.preferences.export.arrangement.labels;
    labels.retain(|key, _| key.to_uppercase() != label.words.to_uppercase());
    let adjustment = labels.entry(label.id).or_insert(label.as_drawn);
    change(adjustment);
}

/// What can be done to the name that is held, or else how to take hold of one.
pub fn arranging_rows(ui: &mut Ui, bench: &mut Workbench, globe: &Globe) {
    ui.horizontal(|ui| {
        let labels = &mut bench.preferences.export.arrangement.labels;
        let Some(HeldPart { part: PagePart::Label(label), .. }) = &bench.exporter.held else {
            let hidden = labels.values().filter(|label| label.is_hidden).count();
            if hidden > 0 && Button::new(&format!("Show {hidden} hidden")).clicked(ui) {
                labels.retain(|_, label| !label.is_hidden);
            }
            ui.label(theme::aside(
                "Drag a name, the title, the rose or the key. Click a name to shape it.",
            ));
            return;
        };
        let before = labels.get(&label.id).copied().unwrap_or(label.as_drawn);
        let mut after = before;
        ui.label(words::in_visual_order(&terrella_planet::base::parse::shortened(
            &label.words,
            18,
        )));
        let mut field = |name: &str,
                         range: std::ops::RangeInclusive<f64>,
                         unit: &'static str,
                         value: &mut f64| {
            ui.label(theme::aside(name));
            crate::viewer::ui::widgets::rows::named(
                Number::new(range, Unit::plain(unit), usize::from(unit != "°") * 2)
                    .field(ui, 58.0, value),
                name,
            );
        };
        field("Turn", -180.0..=180.0, "°", &mut after.turn_deg);
        field("Bend", -120.0..=120.0, "°", &mut after.bend_deg);
        field("Size", 0.3..=6.0, "×", after.size.get_or_insert(1.0));
        field("Spacing", 0.0..=3.0, "", after.spacing.get_or_insert(0.0));
        after.is_hidden = Button::new("Hide").clicked(ui);
        if Button::new("Reset").hint("Let the map place it").clicked(ui) {
            labels.remove(&label.id);
        } else if after != before {
            adjust(bench, globe, |adjustment| *adjustment = after);
            bench.exporter.held.take_if(|_| after.is_hidden);
        }
    });
}
