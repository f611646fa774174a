//! Buttons. Each is named by its words alone, also where only its icon shows.

use bevy_egui::egui::text::{LayoutJob, TextWrapping};
use bevy_egui::egui::{
    Align2, Color32, FontId, Rect, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType,
    pos2, vec2,
};

use super::theme;
use super::theme::{ACCENT, CHOSEN, HOVERED, RAISED, SOFT, TEXT, WEAK, WELL};

const PADDING: f32 = 10.0;
const ICON_SIZE: f32 = 15.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Look {
    #[default]
    Filled,
    Quiet,
    Primary,
}

#[derive(Default)]
#[must_use]
pub struct Button<'a> {
    label: &'a str,
    icon: Option<&'a str>,
    /// In grey at the right-hand end, as on a row of a list or a menu.
    trailing: Option<&'a str>,
    hint: Option<&'a str>,
    look: Look,
    is_wordless: bool,
    selected: Option<bool>,
    width: Option<f32>,
}

impl<'a> Button<'a> {
    pub fn new(label: &'a str) -> Self {
        Self { label, ..Self::default() }
    }

    /// An icon alone; its words are its tooltip.
    pub fn symbol(icon: &'a str, label: &'a str) -> Self {
        Self::new(label).icon(icon).quiet().wordless(true)
    }

    /// A full-width row of a list or a menu.
    pub fn row(label: &'a str, trailing: &'a str) -> Self {
        Self { trailing: Some(trailing), ..Self::new(label).quiet().wide() }
    }

    pub fn icon(self, icon: &'a str) -> Self {
        Self { icon: Some(icon), ..self }
    }

    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint: Some(hint).filter(|hint| !hint.is_empty()), ..self }
    }

    pub fn wordless(self, is_wordless: bool) -> Self {
        Self { is_wordless, ..self }
    }

    pub fn filled(self) -> Self {
        Self { look: Look::Filled, ..self }
    }

    pub fn quiet(self) -> Self {
        Self { look: Look::Quiet, ..self }
    }

    pub fn primary(self) -> Self {
        Self { look: Look::Primary, ..self }
    }

    pub fn selected(self, selected: bool) -> Self {
        Self { selected: Some(selected), ..self }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    pub fn wide(self) -> Self {
        self.width(f32::INFINITY)
    }

    pub fn clicked(self, ui: &mut Ui) -> bool {
        self.show(ui).clicked()
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let is_primary = self.look == Look::Primary;
        let font = if is_primary { theme::strong(13.0) } else { theme::body() };
        let width = self.width.map(|width| width.min(ui.available_width()).max(0.0));
        let trailing = self.trailing.unwrap_or_default().to_owned();
        let trailing = ui.painter().layout_no_wrap(trailing, theme::small(), WEAK);
        let icon_width =
            self.icon.map_or(0.0, |_| ICON_SIZE + if self.is_wordless { 0.0 } else { 6.0 });
        let margins = if self.trailing.is_some() { 3.0 * PADDING } else { 4.0 };
        let room = width.unwrap_or(f32::INFINITY) - icon_width - trailing.size().x - margins;
        let words = if self.is_wordless { "" } else { self.label };
        let mut job = LayoutJob::simple_singleline(
            super::words::in_visual_order(words),
            font,
            Color32::PLACEHOLDER,
        );
        job.wrap = TextWrapping::truncate_at_width(room.max(1.0));
        let words = ui.painter().layout_job(job);

        let content_width = icon_width + words.size().x;
        let height = ui.spacing().interact_size.y;
        let natural = if self.is_wordless { height } else { content_width + 2.0 * PADDING };
        let size = vec2(width.unwrap_or(natural), height);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| WidgetInfo {
            selected: self.selected,
            ..WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), self.label)
        });

        let (fill, ink) = self.colours(response.hovered());
        let focus = if response.has_focus() { Stroke::new(1.0, TEXT) } else { Stroke::NONE };
        let painter = ui.painter();
        let middle = rect.center().y;
        painter.rect(rect, theme::ROUNDING, fill, focus, StrokeKind::Inside);
        let left = match self.trailing {
            Some(_) => rect.left() + PADDING,
            None => rect.center().x - content_width / 2.0,
        };
        if let Some(icon) = self.icon {
            let font = FontId::proportional(ICON_SIZE);
            painter.text(pos2(left, middle), Align2::LEFT_CENTER, icon, font, ink);
        }
        painter.galley(pos2(left + icon_width, middle - words.size().y / 2.0), words, ink);
        let corner = pos2(rect.right() - PADDING, middle) - trailing.size() * vec2(1.0, 0.5);
        painter.galley(corner, trailing, WEAK);
        match self.hint.or(self.is_wordless.then_some(self.label)) {
            Some(hint) => response.on_hover_text(hint),
            None => response,
        }
    }

    fn colours(&self, is_hovered: bool) -> (Color32, Color32) {
        match (self.look, is_hovered) {
            _ if self.selected == Some(true) => (CHOSEN, ACCENT),
            (Look::Primary, true) => (ACCENT.lerp_to_gamma(Color32::WHITE, 0.25), WELL),
            (Look::Primary, false) => (ACCENT, WELL),
            (_, true) => (HOVERED, TEXT),
            (Look::Filled, false) => (RAISED, TEXT),
            (Look::Quiet, false) => (Color32::TRANSPARENT, SOFT),
        }
    }
}

/// One of a few, side by side across the room that is left. Each has a value, a name and a hint.
/// Returns whether the value changed.
pub fn segments<T: PartialEq + Copy>(
    ui: &mut Ui,
    value: &mut T,
    options: &[(T, impl AsRef<str>, impl AsRef<str>)],
) -> bool {
    let before = *value;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let track = vec2(ui.available_width(), ui.spacing().interact_size.y);
        let track = Rect::from_min_size(ui.cursor().min, track);
        ui.painter().rect_filled(track, theme::ROUNDING, WELL);
        for (option, name, hint) in options {
            let button = Button::new(name.as_ref()).hint(hint.as_ref()).quiet();
            let width = track.width() / options.len() as f32;
            if button.selected(before == *option).width(width).clicked(ui) {
                *value = *option;
            }
        }
    });
    *value != before
}
