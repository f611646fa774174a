//! The rows that pages are made of: a name at the left, and its control at the right.

use bevy_egui::egui::text::CCursorRange;
use bevy_egui::egui::{
    Align, Align2, Frame, Id, Label, Layout, Margin, Popup, Rect, Response, RichText, Sense, Sides,
    TextEdit, Ui, WidgetInfo, WidgetType, vec2,
};
use terrella_planet::Choice;

use super::theme::{ACCENT, HOVERED, ROW_HEIGHT, SOFT, TEXT, WEAK, WELL};
use super::{Button, icons, theme, words};

const NAME_WIDTH: f32 = 100.0;

/// A card's title. Returns whether its cross was clicked.
pub fn title(ui: &mut Ui, text: &str, close: &str) -> bool {
    let text = RichText::new(text).font(theme::strong(15.0)).color(TEXT);
    let sides = Sides::new().height(ROW_HEIGHT).shrink_left().truncate();
    sides.show(ui, |ui| ui.label(text), |ui| Button::symbol(icons::X, close).clicked(ui)).1
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(10.0);
    ui.label(RichText::new(text).font(theme::strong(12.0)).color(TEXT));
}

/// A heading that opens and shuts. It follows `starts_open` until it is clicked.
pub fn section(ui: &mut Ui, name: &str, starts_open: bool, contents: impl FnOnce(&mut Ui)) {
    let id = Id::new(("section", name));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 28.0), Sense::click());
    let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(starts_open) != response.clicked();
    if response.clicked() {
        ui.data_mut(|data| data.insert_temp(id, is_open));
    }
    response.widget_info(|| {
        WidgetInfo::selected(
            WidgetType::CollapsingHeader,
            true,
            is_open,
            format!("{name} settings"),
        )
    });
    let painter = ui.painter();
    let text = rect.translate(vec2(0.0, 3.0));
    painter.hline(rect.x_range(), rect.top(), theme::hairline());
    painter.text(text.left_center(), Align2::LEFT_CENTER, name, theme::strong(12.0), TEXT);
    let arrow = if is_open { icons::CHEVRON_DOWN } else { icons::CHEVRON_RIGHT };
    let ink = if response.hovered() || response.has_focus() { TEXT } else { WEAK };
    painter.text(text.right_center(), Align2::RIGHT_CENTER, arrow, theme::body(), ink);
    if is_open {
        ui.push_id(id, contents);
    }
}

/// `control` is given the name's id, to be labelled by.
pub fn row<R>(ui: &mut Ui, name: &str, hint: &str, control: impl FnOnce(&mut Ui, Id) -> R) -> R {
    let contents = |ui: &mut Ui| {
        let layout = Layout::left_to_right(Align::Center);
        let label = ui.allocate_ui_with_layout(vec2(NAME_WIDTH, ROW_HEIGHT), layout, |ui| {
            ui.set_min_width(NAME_WIDTH);
            hinted(ui.add(Label::new(name).truncate()), hint)
        });
        control(ui, label.inner.id)
    };
    ui.push_id(name, |ui| ui.horizontal(contents).inner).inner
}

pub(super) fn hinted(response: Response, hint: &str) -> Response {
    if hint.is_empty() { response } else { response.on_hover_text(hint) }
}

/// A name and a value that cannot be changed.
pub fn fact(ui: &mut Ui, name: &str, value: &str) {
    ui.horizontal_top(|ui| {
        let layout = Layout::left_to_right(Align::Min);
        ui.allocate_ui_with_layout(vec2(64.0, 16.0), layout, |ui| {
            ui.set_min_width(64.0);
            ui.label(RichText::new(name).color(WEAK));
        });
        ui.add(Label::new(RichText::new(value).color(TEXT)).wrap());
    });
}

pub fn error(ui: &mut Ui, error: impl ToString) {
    ui.add(
        Label::new(theme::aside(words::capitalised(&error.to_string())).color(theme::ERROR)).wrap(),
    );
}

/// Returns whether it changed.
pub fn switch(ui: &mut Ui, name: &str, hint: &str, is_on: &mut bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::click());
    *is_on ^= response.clicked();
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, *is_on, name));
    let ink = if response.hovered() || response.has_focus() { TEXT } else { SOFT };
    let painter = ui.painter();
    painter.text(rect.left_center(), Align2::LEFT_CENTER, name, theme::body(), ink);
    let track = Rect::from_center_size(rect.right_center() - vec2(14.0, 0.0), vec2(28.0, 16.0));
    let (fill, knob, side) = if *is_on { (ACCENT, WELL, 6.0) } else { (HOVERED, ink, -6.0) };
    painter.rect_filled(track, 8, fill);
    painter.circle_filled(track.center() + vec2(side, 0.0), 5.5, knob);
    hinted(response, hint).clicked()
}

/// A name, a hint and a value.
pub type Switch<'a> = (&'a str, &'a str, &'a mut bool);

/// Two to a row.
pub fn switches(ui: &mut Ui, mut switches: Vec<Switch>) {
    for pair in switches.chunks_mut(2) {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.x = 28.0;
            ui.columns(2, |columns| {
                for (ui, (name, hint, is_on)) in columns.iter_mut().zip(pair) {
                    switch(ui, name, hint, is_on);
                }
            });
        });
    }
}

/// A box to type in.
pub fn field(edit: TextEdit) -> TextEdit {
    let frame = Frame::new().fill(WELL).stroke(theme::hairline()).corner_radius(theme::ROUNDING);
    edit.frame(frame.inner_margin(Margin::symmetric(7, 4))).desired_width(f32::INFINITY)
}

/// A box to type in that has no label beside it. While `is_new`, it takes the focus with all its
/// text selected, so that typing or pasting replaces that.
pub fn ready_field(ui: &mut Ui, name: &str, edit: TextEdit, is_new: &mut bool) {
    let mut output = field(edit).show(ui);
    let response = named(output.response.response, name);
    if !ui.is_sizing_pass() && std::mem::take(is_new) {
        response.request_focus();
        output.state.cursor.set_char_range(Some(CCursorRange::select_all(&output.galley)));
        output.state.store(ui.ctx(), response.id);
    }
}

/// A button that shows the present choice and opens a list, which `options` fills with rows.
pub fn dropdown(ui: &mut Ui, name: &str, chosen: &str, options: impl FnOnce(&mut Ui)) {
    let button = Button::row(chosen, icons::CHEVRON_DOWN).filled().show(ui);
    button.widget_info(|| WidgetInfo {
        current_text_value: Some(chosen.to_owned()),
        ..WidgetInfo::labeled(WidgetType::ComboBox, true, name)
    });
    Popup::menu(&button).show(|ui| {
        ui.set_width(button.rect.width().max(170.0) - 18.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        super::scrolled(ui, ui.content_rect().height() * 0.6, options);
    });
}

/// One of a list, each with a value, a name and a hint. Returns whether the value changed.
pub fn choice<T: PartialEq + Clone>(
    ui: &mut Ui,
    name: &str,
    hint: &str,
    value: &mut T,
    options: &[(T, String, String)],
) -> bool {
    let before = value.clone();
    let chosen = options.iter().find(|option| option.0 == before).map_or("Custom", |o| &o.1);
    row(ui, name, hint, |ui, _| {
        dropdown(ui, name, chosen, |ui| {
            for (option, name, hint) in options {
                if Button::row(name, "").hint(hint).selected(*option == before).clicked(ui) {
                    *value = option.clone();
                }
            }
        });
    });
    *value != before
}

/// Each choice with its name and its help.
pub fn described<T: Choice>(values: &[T]) -> Vec<(T, String, String)> {
    let option = |&value: &T| (value, words::capitalised(value.word()), value.help().to_owned());
    values.iter().map(option).collect()
}

/// Names a control that has no label beside it, for screen readers.
pub fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}
