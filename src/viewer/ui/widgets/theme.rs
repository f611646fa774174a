//! The colours, type sizes and spacing of the whole window.

use bevy_egui::egui::style::{HandleShape, ScrollStyle};
use bevy_egui::egui::{
    Color32, Context, FontId, Frame, Margin, RichText, Shadow, Stroke, TextStyle, Theme, Visuals,
    vec2,
};
use terrella_maps::map::Rgb;

use super::fonts;

pub const WELL: Color32 = Color32::from_rgb(0x0b, 0x0e, 0x13);
pub const PANEL: Color32 = Color32::from_rgb(0x13, 0x17, 0x1e);
pub const RAISED: Color32 = Color32::from_rgb(0x1f, 0x25, 0x2f);
pub const HOVERED: Color32 = Color32::from_rgb(0x2b, 0x33, 0x40);
pub const LINE: Color32 = Color32::from_rgb(0x27, 0x2e, 0x39);
pub const TEXT: Color32 = Color32::from_rgb(0xe6, 0xea, 0xf0);
pub const SOFT: Color32 = Color32::from_rgb(0xb4, 0xbd, 0xca);
pub const WEAK: Color32 = Color32::from_rgb(0x85, 0x90, 0xa0);
/// Brass, which no sea or land on the globe has.
pub const ACCENT: Color32 = Color32::from_rgb(0xf0, 0xb8, 0x5c);
pub const CHOSEN: Color32 = Color32::from_rgb(0x3a, 0x32, 0x24);
pub const ERROR: Color32 = Color32::from_rgb(0xf5, 0x82, 0x78);
pub const WARM: Color32 = Color32::from_rgb(0xf5, 0x95, 0x62);
pub const WATER: Color32 = Color32::from_rgb(0x4a, 0x8f, 0xd0);
pub const LAND: Color32 = Color32::from_rgb(0x93, 0xad, 0x78);

pub const ROUNDING: u8 = 6;
pub const ROW_HEIGHT: f32 = 26.0;

pub fn body() -> FontId {
    FontId::proportional(13.0)
}

pub fn small() -> FontId {
    FontId::proportional(11.0)
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, fonts::bold())
}

/// A remark, in small grey type.
pub fn aside(text: impl Into<String>) -> RichText {
    RichText::new(text).size(12.0).color(WEAK)
}

pub fn colour([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn hairline() -> Stroke {
    Stroke::new(1.0, LINE)
}

/// What floats over the globe.
pub fn card() -> Frame {
    Frame::new().fill(PANEL).stroke(hairline()).corner_radius(10).inner_margin(12)
}

pub fn panel(across: i8, down: i8) -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(across, down))
}

pub fn install(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
    ctx.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // A slow frame between a press and its release must not lose the click.
        options.input_options.max_click_duration = f64::INFINITY;
    });
    ctx.all_styles_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, small()),
            (TextStyle::Body, body()),
            (TextStyle::Button, body()),
            (TextStyle::Heading, strong(15.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]
        .into();
        let spacing = &mut style.spacing;
        spacing.item_spacing = vec2(6.0, 6.0);
        spacing.button_padding = vec2(8.0, 4.0);
        spacing.interact_size = vec2(ROW_HEIGHT, ROW_HEIGHT);
        spacing.slider_rail_height = 3.0;
        spacing.menu_margin = Margin::same(8);
        spacing.window_margin = Margin::same(10);
        spacing.tooltip_width = 300.0;
        spacing.combo_height = 480.0;
        spacing.scroll = ScrollStyle { bar_width: 6.0, ..ScrollStyle::floating() };
        spacing.scroll.dormant_handle_opacity = 0.3;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        style.visuals = visuals();
    });
}

fn visuals() -> Visuals {
    let shadow =
        Shadow { offset: [0, 6], blur: 18, spread: 0, color: Color32::from_black_alpha(110) };
    let mut visuals = Visuals {
        panel_fill: PANEL,
        window_fill: PANEL,
        window_stroke: Stroke::new(1.0, HOVERED),
        window_corner_radius: 10.into(),
        menu_corner_radius: 8.into(),
        window_shadow: shadow,
        popup_shadow: shadow,
        extreme_bg_color: WELL,
        faint_bg_color: RAISED,
        weak_text_color: Some(WEAK),
        error_fg_color: ERROR,
        handle_shape: HandleShape::Circle,
        ..Visuals::dark()
    };
    visuals.selection.bg_fill = CHOSEN;
    visuals.selection.stroke = Stroke::new(1.0, ACCENT);
    // A blinking caret would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(1.5, ACCENT);
    let widgets = &mut visuals.widgets;
    for (state, fill, ink) in [
        (&mut widgets.noninteractive, PANEL, SOFT),
        (&mut widgets.inactive, RAISED, TEXT),
        (&mut widgets.hovered, HOVERED, TEXT),
        (&mut widgets.active, HOVERED, Color32::WHITE),
        (&mut widgets.open, HOVERED, TEXT),
    ] {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.bg_stroke = Stroke::NONE;
        state.fg_stroke = Stroke::new(1.0, ink);
        state.corner_radius = ROUNDING.into();
        state.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = hairline();
    visuals
}
