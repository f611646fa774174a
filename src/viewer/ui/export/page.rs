//! The export page: what to make, a preview of it, and the button.

use bevy_egui::egui::{
    Align2, CursorIcon, Panel, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2,
};
use terrella_maps::map::paint::MapView;
use terrella_maps::map::{MapOptions, Order};
use terrella_planet::{Choice, LatLon};

use super::area::AreaShape;
use super::product_kind::ProductKind;
use super::{area, options};
use crate::viewer::Globe;
use crate::viewer::ui::files::{Purpose, finished_world};
use crate::viewer::ui::widgets::{Button, MapTexture, icons, rows, theme};
use crate::viewer::ui::{Workbench, chrome, files};

const PREVIEW_PX: u32 = 560;
const PRODUCTS: [(ProductKind, &str, &str); 10] = [
    (ProductKind::Map, "Map", "A picture of any layer, to print or share"),
    (ProductKind::Heightmap, "Heightmap", "Terrain and masks for a game engine"),
    (ProductKind::Data, "Data", "A layer's values, as GeoTIFF or NumPy"),
    (ProductKind::Vectors, "Vectors", "Rivers, lakes, coasts and markers as GeoJSON"),
    (ProductKind::Globe, "3D globe", "A textured glTF globe, for Blender"),
    (ProductKind::Cubemap, "Cubemap", "Six square faces, for a planet in a game"),
    (ProductKind::Web, "Web page", "A globe to turn and search in any browser, as one file"),
    (ProductKind::Key, "Hex key", "The terrain, river, town and notes of each hex of the map"),
    (ProductKind::Scene, "3D town", "A square of ground with its towns, as glTF"),
    (ProductKind::Notes, "Notes", "A linked page of Markdown for each place, for Obsidian"),
];

pub fn show(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let footer = Panel::bottom("export").resizable(false).exact_size(56.0);
    footer.frame(theme::panel(14, 12)).show(ui, |ui| export_row(ui, bench, globe));
    chrome::page(ui, |ui| {
        let form = &mut bench.preferences.export;
        let units = bench.preferences.units;
        let width = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
        for row in PRODUCTS.chunks(3) {
            ui.horizontal(|ui| {
                for &(product, name, hint) in row {
                    let button =
                        Button::new(name).hint(hint).width(width).selected(form.product == product);
                    if button.clicked(ui) && form.product != product {
                        form.product = product;
                        form.format = 0;
                        if product == ProductKind::Heightmap {
                            form.area.shape = AreaShape::Square;
                        }
                    }
                }
            });
        }
        preview(ui, bench, globe);
        if bench.preferences.export.product == ProductKind::Map {
            super::saved_pages::rows(ui, bench, globe);
        }
        let form = &mut bench.preferences.export;
        area::controls(ui, form, units, &bench.inspection.flat_map.in_view, globe);
        if options::show(ui, form, units, &mut globe.display) {
            bench.files.picker.read(Purpose::Font, &bench.preferences);
        }
        super::secrets_switch(ui, bench, globe);
    });
}

/// The map that stands for what will be exported.
pub fn previewed(bench: &Workbench, globe: &Globe) -> Order<MapOptions> {
    bench.preferences.export.preview(&globe.display, bench.preferences.units)
}

fn preview(ui: &mut Ui, bench: &mut Workbench, globe: &Globe) {
    let export = previewed(bench, globe);
    let previews = &mut bench.exporter.preview;
    let ctx = ui.ctx().clone();
    if finished_world(globe).is_some() && !globe.display.playing {
        previews.ask_of_world(
            globe,
            (export, bench.document.markers().clone()),
            move |world, (export, markers), progress| {
                MapTexture::paint(
                    &ctx,
                    world,
                    &export,
                    MapView::Shrunk { longest_px: PREVIEW_PX },
                    &markers,
                    progress,
                )
            },
        );
    }
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 128.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "See the page large"));
    if response
        .on_hover_text("See the page large, and arrange its names")
        .on_hover_cursor(CursorIcon::ZoomIn)
        .clicked()
    {
        bench.preferences.shows_flat_map = true;
        bench.preferences.flat_map_fills = true;
        bench.inspection.flat_map.show_page(true);
    }
    ui.painter().rect_filled(rect, theme::ROUNDING, theme::WELL);
    match (previews.answer(), previews.error()) {
        (Some(picture), _) => picture.draw(ui.painter(), rect.shrink(4.0), previews.is_busy()),
        (_, Some(error)) => {
            rows::error(&mut ui.new_child(UiBuilder::new().max_rect(rect.shrink(10.0))), error);
        }
        _ => {
            let middle = Align2::CENTER_CENTER;
            ui.painter().text(rect.center(), middle, "Drawing…", theme::body(), theme::WEAK);
        }
    }
}

fn export_row(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    ui.spacing_mut().interact_size.y = 32.0;
    ui.add_enabled_ui(finished_world(globe).is_some(), |ui| {
        ui.horizontal(|ui| {
            if Button::symbol(icons::CAMERA, "Take a photo of the globe").clicked(ui) {
                chrome::Command::Photo.run(ui.ctx(), bench, globe);
            }
            let form = &bench.preferences.export;
            if bench.exporter.is_busy()
                || (form.product == ProductKind::Vectors
                    && [form.features, form.place_features] == [[false; 4]; 2]
                    && !form.has_own_places
                    && !form.has_plans)
            {
                ui.disable();
            }
            let words = format!("Export .{}…", form.extension());
            if Button::new(&words).icon(icons::DOWNLOAD).primary().wide().clicked(ui) {
                let name = file_name(bench, globe);
                bench.files.picker.write(Purpose::Export, &name, &bench.preferences);
            }
        });
    });
}

/// It says what and where, so that one region's file does not replace its neighbour's.
fn file_name(bench: &Workbench, globe: &Globe) -> String {
    let form = &bench.preferences.export;
    let MapOptions { page, colouring, .. } =
        form.preview(&globe.display, bench.preferences.units).product;
    let what = match form.product {
        ProductKind::Map if colouring.style != terrella_maps::Style::Natural => {
            colouring.style.word().to_owned()
        }
        ProductKind::Map | ProductKind::Data => colouring.layer.word().to_owned(),
        other => format!("{other:?}").to_lowercase(),
    };
    let middle = page.framing.bounds.map(|bounds| bounds.at(0.5, 0.5)).or(page.framing.centre);
    let place = middle.and_then(|at: LatLon| at.checked().ok()).map(|at| format!("-{at}"));
    let place = place.unwrap_or_default().replace('°', "").replace(' ', "-").replace('.', "_");
    format!("{}-{what}{place}.{}", files::stem(&bench.document), form.extension())
}
