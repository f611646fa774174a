//! Pages that are saved with the world. While one is open, the form and the document follow each other.

use bevy_egui::egui::{Key, TextEdit, Ui};
use terrella_maps::map::{MapOptions, Order};
use terrella_places::Marker;
use terrella_places::document::Edit;
use terrella_planet::{Detail, Projection};

use super::area::AreaShape;
use super::form::{Form, Level};
use super::previewed;
use super::product_kind::ProductKind;
use super::state::OpenPage;
use crate::globe::display::Display;
use crate::viewer::Globe;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::chrome::SidebarPage;
use crate::viewer::ui::widgets::{Button, icons, rows};

/// The map as it would be exported.
fn ordered(bench: &Workbench, globe: &Globe) -> Order<MapOptions> {
    let detail = bench.preferences.export.order(&globe.display, bench.preferences.units).detail;
    Order { detail, with_secrets: false, ..previewed(bench, globe) }
}

pub(super) fn rows(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let open = bench.exporter.open_page.as_ref().map(|page| page.name.clone());
    rows::row(
        ui,
        "Page",
        "A page is saved with the world, and keeps all that is set here",
        |ui, _| {
            if let Some(name) = &mut bench.exporter.page_name {
                let field = ui.add(rows::field(
                    TextEdit::singleline(name)
                        .char_limit(Marker::LONGEST_NAME)
                        .hint_text("Its name, then Enter"),
                ));
                let is_left = field.lost_focus();
                if !is_left && !field.has_focus() {
                    field.request_focus();
                }
                rows::named(field, "The page's name");
                let name = bench
                    .exporter
                    .page_name
                    .take_if(|_| is_left)
                    .map(|name| name.trim().to_owned());
                match name.filter(|name| {
                    !name.is_empty() && ui.input(|input| input.key_pressed(Key::Enter))
                }) {
                    Some(name) if bench.document.amendments().pages.contains_key(&name) => {
                        bench.notices.tell("Another page has that name")
                    }
                    Some(name) => save_as(bench, globe, name),
                    None => {}
                }
                return;
            }
            if Button::symbol(icons::SAVE, "Save as a new page").filled().clicked(ui) {
                bench.exporter.page_name = Some(String::new());
            }
            if let Some(name) = open
                .clone()
                .filter(|_| Button::symbol(icons::TRASH, "Delete this page").filled().clicked(ui))
            {
                bench.document.apply(Edit::Page(name, None));
            }
            let amendments = bench.document.amendments().clone();
            rows::dropdown(ui, "Saved pages", open.as_deref().unwrap_or("Not saved"), |ui| {
                if Button::row("Not saved", "").selected(open.is_none()).clicked(ui) {
                    close(bench);
                }
                for name in amendments.pages.keys() {
                    if Button::row(name, "").selected(open.as_ref() == Some(name)).clicked(ui) {
                        load(bench, globe, name.clone());
                    }
                }
            });
        },
    );
}

fn close(bench: &mut Workbench) {
    bench.exporter.open_page = None;
    bench.preferences.export.arrangement = Default::default();
}

fn load(bench: &mut Workbench, globe: &mut Globe, name: String) {
    let amendments = bench.document.amendments().clone();
    match Order::of_page(&amendments, &name) {
        Ok(order) => {
            bench.preferences.export.take_over(order, &mut globe.display);
            let saved = amendments.pages.get(&name).cloned();
            bench.exporter.open_page =
                saved.map(|saved| OpenPage { name, saved, shown: ordered(bench, globe) });
        }
        Err(error) => {
            close(bench);
            bench.notices.fail("The page cannot be opened", error);
        }
    }
}

fn save_as(bench: &mut Workbench, globe: &Globe, name: String) {
    let shown = ordered(bench, globe);
    // A form that is not valid shows why in its preview, and the page stays as it last was.
    if let Ok(saved) = shown.saved_as(&name) {
        bench.document.amend(Edit::Page(name.clone(), Some(saved.clone())));
        bench.exporter.open_page = Some(OpenPage { name, saved, shown });
    }
}

/// Saves the page as it is, before its first arrangement, so that undo has something to go back to.
pub(super) fn keep(bench: &mut Workbench, globe: &Globe) {
    let is_free = |name: &String| !bench.document.amendments().pages.contains_key(name);
    if let Some(name) = (1..)
        .map(|number| format!("Page {number}"))
        .find(is_free)
        .filter(|_| bench.exporter.open_page.is_none())
    {
        bench.notices.tell(format!("This is now {name}, and is saved with the world"));
        save_as(bench, globe, name);
        bench.document.end_step();
    }
}

/// The form shares its layer and overlays with the globe, so a page is open only while it is in sight.
pub fn follow_page(bench: &mut Workbench, globe: &mut Globe) {
    let Some(OpenPage { name, saved, shown }) = &bench.exporter.open_page else { return };
    let name = name.clone();
    let is_in_sight = bench.preferences.page.is_none_or(|page| page == SidebarPage::Export)
        && bench.preferences.export.product == ProductKind::Map;
    match bench.document.amendments().pages.get(&name).filter(|_| is_in_sight) {
        None => close(bench),
        Some(now) if now != saved => load(bench, globe, name),
        Some(_) if *shown != ordered(bench, globe) => save_as(bench, globe, name),
        Some(_) => {}
    }
}

impl Form {
    /// Sets every choice that a map has.
    fn take_over(&mut self, order: Order<MapOptions>, display: &mut Display) {
        let MapOptions { page, colouring, overlays } = order.product;
        let framing = page.framing;
        display.year = order.year;
        self.area.shape = match (framing.square_km, framing.bounds) {
            (Some(_), _) => AreaShape::Square,
            (_, Some(_)) => AreaShape::Region,
            _ => AreaShape::World,
        };
        self.area.bounds = framing.bounds.or(self.area.bounds);
        self.area.centre = framing.centre.or(self.area.centre);
        self.area.square_km = framing.square_km.unwrap_or(self.area.square_km);
        let projection = |shape: AreaShape, was: Projection| {
            if self.area.shape == shape { framing.projection } else { was }
        };
        let (level, spacing_m) = match order.detail {
            None => (Level::Automatic, self.spacing_m),
            Some(Detail::World) => (Level::World, self.spacing_m),
            Some(Detail::Simple) => (Level::Simple, self.spacing_m),
            Some(Detail::SpacingM(metres)) => (Level::Spacing, metres),
            Some(_) => (Level::Regional, self.spacing_m),
        };
        *self = Self {
            world_projection: projection(AreaShape::World, self.world_projection),
            region_projection: projection(AreaShape::Region, self.region_projection),
            world_centre: framing
                .centre
                .filter(|_| self.area.shape == AreaShape::World)
                .unwrap_or_default(),
            width: framing.width.unwrap_or(Self::default().width),
            height: framing.height,
            level,
            spacing_m,
            is_shaded: !colouring.is_unshaded,
            hex_km: page.hex_km.unwrap_or(self.hex_km),
            has_hexes: page.hex_km.is_some(),
            has_markers: overlays.markers,
            has_legend: overlays.legend,
            has_scale_bar: overlays.scale_bar,
            style: colouring.style,
            title: overlays.title.unwrap_or_default(),
            has_frame: overlays.frame,
            has_compass: overlays.compass,
            has_key: overlays.key,
            has_arms: overlays.arms,
            line_weight: colouring.line_weight.unwrap_or(1.0),
            paper: page.paper.map(String::from).unwrap_or_default(),
            dpi: page.dpi.unwrap_or(Self::default().dpi),
            grid: page.tabletop.map(|grid| grid.lattice),
            cell_px: page.tabletop.map_or(self.cell_px, |grid| grid.cell_px as u32),
            has_numbers: !overlays.unnumbered,
            printing: page.printing,
            names: overlays.names,
            name_density: overlays.name_density.unwrap_or(1.0),
            font: overlays.font,
            arrangement: overlays.arrangement,
            ..self.clone()
        };
        *display = Display {
            layer: colouring.layer,
            annual: colouring.month.is_none(),
            month: colouring.month.map_or(display.month, |month| month as f32),
            rivers: colouring.has_rivers || colouring.min_discharge_m3s.is_some(),
            river_threshold_m3s: colouring.min_discharge_m3s.map_or(1.0, |m3s| m3s as f32),
            graticule: overlays.graticule,
            labels: overlays.labels,
            towns: overlays.towns,
            roads: overlays.roads,
            realms: overlays.realms,
            ..*display
        };
    }
}
