//! The world laid flat, beside the globe or in its place, in the style of the exports. Every tool works
//! on it too. It can show the page that would be exported instead.

use std::sync::Arc;
use terrella_maps::map::overlay::{LabelSubject, PagePart};

use bevy_egui::egui::{
    Align2, Id, Panel, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, WidgetInfo,
    WidgetType, vec2,
};
use glam::DVec2;
use terrella_maps::Style;
use terrella_maps::map::paint::{Closeup, MapPlacement, MapView};
use terrella_maps::map::{MapOptions, Order};
use terrella_places::{Layer, Marker};
use terrella_planet::{Choice, Detail, LatLon, Projection};

use super::flat_state::{FlatMap, FlatMapRoom};
use super::{Hit, Tool, marks};
use crate::globe::background::Same;
use crate::viewer::Globe;
use crate::viewer::camera::CameraView;
use crate::viewer::globe::ToolDrag;
use crate::viewer::ui::widgets::{
    Button, MapTexture, icons, rows, segments, theme, to_point, to_pos,
};
use crate::viewer::ui::{Workbench, chrome, export};

const PROJECTIONS: [Projection; 4] = [
    Projection::Robinson,
    Projection::Mollweide,
    Projection::Equirectangular,
    Projection::Mercator,
];
/// The picture is painted again only when its width passes a multiple of this.
const WIDTH_STEP_PX: u32 = 256;
const BACKING_OFF: f64 = 1.4;
const LEAST_CARD_HEIGHT: f32 = 280.0;
/// A page is painted whole, in at most this many pixels along its longer side.
const LONGEST_PAGE_PX: u32 = 4096;

/// From orbit the camera also backs off or returns, so that the globe fits the room that it has.
pub fn toggle(is_shown: &mut bool, globe: &mut Globe) {
    *is_shown ^= true;
    let now = globe.camera.view();
    if globe.world().is_some_and(|world| now.altitude_m > 1.5 * world.grid.radius_m()) {
        let factor = if *is_shown { BACKING_OFF } else { 1.0 / BACKING_OFF };
        globe.camera.fly_to(CameraView { altitude_m: now.altitude_m * factor, ..now });
    }
}

pub fn show(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) -> FlatMapRoom {
    bench.inspection.flat_map.in_view.clear();
    if !bench.preferences.shows_flat_map {
        return FlatMapRoom::Beside(None);
    }
    let room = ui.available_width().max(2.0);
    let fills = bench.preferences.flat_map_fills;
    let panel = Panel::right(Id::new(("flat map", chrome::is_narrow(ui.ctx()), fills)));
    let panel = if fills {
        panel.exact_size(room).resizable(false)
    } else {
        panel.default_size(room * 0.5).size_range(room * 0.3..=room * 0.8)
    };
    let shown = panel.frame(theme::panel(12, 12)).show(ui, |ui| {
        controls(ui, bench, globe);
        if bench.inspection.flat_map.is_arrangeable(&bench.preferences.export) {
            export::arranging_rows(ui, bench, globe);
        }
        let rect = map(ui, bench, globe);
        let below = ui.available_rect_before_wrap();
        if !fills && !bench.inspection.has_card() {
            let advice = match bench.inspection.tool {
                Tool::Sculpt => "Drag on the map to paint",
                _ => "Drag on the map to turn the globe, scroll to zoom, or click to use a tool",
            };
            ui.vertical_centered(|ui| ui.label(theme::aside(advice)));
        }
        ui.take_available_space();
        (rect, below.expand(12.0))
    });
    let has_room =
        |room: &Rect| room.height() > LEAST_CARD_HEIGHT && room.width() > super::CARD_WIDTH + 48.0;
    if fills {
        FlatMapRoom::Fills(shown.inner.0)
    } else {
        FlatMapRoom::Beside(Some(shown.inner.1).filter(has_room))
    }
}

fn controls(ui: &mut Ui, bench: &mut Workbench, globe: &Globe) {
    let preferences = &mut bench.preferences;
    let flat = &mut bench.inspection.flat_map;
    ui.horizontal(|ui| {
        let fill = Button::symbol(icons::SCAN, "Fill the window")
            .filled()
            .selected(preferences.flat_map_fills);
        preferences.flat_map_fills ^= fill.clicked(ui);
        let page = Button::symbol(icons::DOWNLOAD, "Show the page to export")
            .filled()
            .selected(flat.shows_page);
        flat.show_page(flat.shows_page != page.clicked(ui));
        let mut names = rows::described(&PROJECTIONS);
        names[2].1 = "Grid".to_owned();
        ui.add_enabled_ui(!flat.shows_page, |ui| {
            segments(ui, &mut preferences.flat_projection, &names)
        });
    });
    if globe.display.layer == Layer::Relief {
        segments(ui, &mut preferences.export.style, &rows::described(Style::ALL));
    }
}

/// Returns the room that it took.
pub(super) fn map(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) -> Rect {
    let preferences = &bench.preferences;
    let width = ui.available_width();
    let shows_page = bench.inspection.flat_map.shows_page;
    let export = if shows_page {
        export::previewed(bench, globe)
    } else {
        preferences.export.flat(&globe.display, preferences.flat_projection)
    };
    let placement =
        globe.world().map(|world| MapPlacement::of(&export.product.page, world.grid.radius_m()));
    let shape =
        placement.iter().flatten().next().map_or(DVec2::new(2.0, 1.0), |of| of.size().as_dvec2());
    let fills = preferences.flat_map_fills;
    let height = if fills { f32::INFINITY } else { width * (shape.y / shape.x) as f32 };
    let size = vec2(width, height.min(ui.available_height())).max(Vec2::splat(1.0));
    let (room, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    let flat = &mut bench.inspection.flat_map;
    let takes_drags = bench.inspection.tool.takes_drags();
    let pans = !takes_drags && (fills || flat.closeness > 0.0) && !flat.is_arranging;
    let [corner, extent] = flat.steer(room, shape, &response, pans);
    let markers = bench.document.markers().clone();
    let (Some(Ok(placement)), true) =
        (placement, paint(ui, flat, room, [corner, extent], export, markers, globe))
    else {
        return room;
    };
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "The flat map"));

    let project = |place: LatLon| Some(to_pos(corner + extent * placement.shares_of(place)?));
    let place_under = |pos: Pos2| {
        let shares = (to_point(pos) - corner) / extent;
        placement.place_at(shares).filter(|_| {
            room.contains(pos) && shares.min_element() >= 0.0 && shares.max_element() <= 1.0
        })
    };
    if fills {
        flat.in_view = export::view_shares()
            .filter_map(|shares| place_under(room.lerp_inside(to_pos(shares).to_vec2())))
            .collect();
    }
    let painter = ui.painter_at(room);
    let whole = Rect::from_min_size(to_pos(corner), to_pos(extent).to_vec2());
    if flat.is_arrangeable(&bench.preferences.export)
        && bench.inspection.tool == Tool::Inspect
        && let Some((_, picture)) = flat.whole.answer().cloned()
    {
        bench.inspection.flat_map.is_arranging =
            export::arrange(&painter, &response, &picture, whole, bench, globe);
        if let Some(note) = picture.notes.first() {
            let galley =
                painter.layout(note.clone(), theme::body(), theme::TEXT, room.width() - 24.0);
            let area = Align2::CENTER_BOTTOM
                .anchor_size(room.center_bottom() - vec2(0.0, 8.0), galley.size());
            painter.rect_filled(area.expand(5.0), theme::ROUNDING, theme::PANEL);
            painter.galley(area.min, galley, theme::TEXT);
        }
        return room;
    }
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    if let Some((pos, place)) = pointer.and_then(|pos| Some((pos, place_under(pos)?))) {
        let markers = bench.document.markers().iter().enumerate();
        let pins: Vec<(usize, Pos2)> =
            markers.filter_map(|(index, marker)| Some((index, project(marker.place)?))).collect();
        let flat = &mut bench.inspection.flat_map;
        let step =
            place_under(pos + Vec2::Y).map(|next| next.direction().distance(place.direction()));
        flat.metres_per_point =
            step.map(|radians| radians * 1000.0 * bench.document.plan().recipe.radius_km);
        let name =
            name_at(flat, (to_point(pos) - corner) / extent, bench.document.markers(), globe);
        use_pointer(
            &response,
            place,
            super::pin_near(&pins, pos).map(Hit::Marker).or(name),
            pans,
            bench,
            globe,
        );
    }
    if takes_drags && (response.drag_stopped() || response.clicked()) {
        globe.drags.push(ToolDrag::Released);
    }
    if let Some(centre) = project(globe.camera.view().at).filter(|_| !fills) {
        for stroke in
            [Stroke::new(3.0, theme::WELL.gamma_multiply(0.6)), Stroke::new(1.0, theme::TEXT)]
        {
            painter.hline(centre.x - 7.0..=centre.x + 7.0, centre.y, stroke);
            painter.vline(centre.x, centre.y - 7.0..=centre.y + 7.0, stroke);
        }
    }
    if !shows_page {
        marks::draw(&painter, &project, bench, globe);
        export::handles(&painter, "flat", &project, &place_under, bench, globe);
    }
    room
}

/// The whole map, and over it the part that is seen closely. Returns whether there is any picture yet.
fn paint(
    ui: &Ui,
    flat: &mut FlatMap,
    room: Rect,
    [corner, extent]: [DVec2; 2],
    export: Order<MapOptions>,
    markers: Arc<Vec<Marker>>,
    globe: &Globe,
) -> bool {
    let unit = f64::from(ui.pixels_per_point());
    let is_close = flat.closeness > 0.0 && !flat.shows_page;
    let rect_of = |[low, high]: [DVec2; 2]| {
        Rect::from_min_max(to_pos(corner + extent * low), to_pos(corner + extent * high))
    };
    let all = [DVec2::ZERO, DVec2::ONE];
    let stepped = |points: f64| ((points * unit) as u32).max(1).next_multiple_of(WIDTH_STEP_PX);
    let fitted = extent / flat.closeness.exp();
    let whole = if flat.shows_page {
        MapView::Shrunk { longest_px: stepped(1.5 * extent.max_element()).min(LONGEST_PAGE_PX) }
    } else {
        let factor = f64::from(stepped(fitted.x)) / fitted.x;
        MapView::Closeup(Closeup {
            corners: all,
            size: (fitted * factor).round().max(DVec2::ONE).as_uvec2(),
            unit: factor,
        })
    };
    let corners = [room.min, room.max]
        .map(|pos| ((to_point(pos) - corner) / extent).clamp(DVec2::ZERO, DVec2::ONE));
    let size = ((corners[1] - corners[0]) * extent * unit).round().max(DVec2::ONE).as_uvec2();
    let views = [
        (&mut flat.whole, Some(whole)),
        (&mut flat.closeup, is_close.then_some(MapView::Closeup(Closeup { corners, size, unit }))),
    ];
    let painter = ui.painter_at(room);
    let mut has_picture = false;
    for (latest, view) in views {
        let Some(view) = view else { continue };
        // Under a closeup, names would be blurred giants.
        let is_under = is_close && view == whole;
        let mut export = export.clone();
        if is_under {
            export.product.overlays = Default::default();
        }
        let ctx = ui.ctx().clone();
        latest.ask_of_world(
            globe,
            (export, view, Same(markers.clone())),
            move |world, question, progress| {
                let picture = MapTexture::paint(
                    &ctx,
                    world,
                    &question.0,
                    question.1,
                    &question.2.0,
                    progress,
                )?;
                Ok((question, picture))
            },
        );
        match (latest.answer(), latest.error()) {
            (Some(((_, MapView::Closeup(closeup), _), picture)), _) => {
                picture.fill(&painter, rect_of(closeup.corners))
            }
            (Some((_, picture)), _) => picture.fill(&painter, rect_of(all)),
            (None, error) if !has_picture => {
                let words = error.map_or("Drawing…".to_owned(), ToString::to_string);
                painter.text(
                    room.center(),
                    Align2::CENTER_CENTER,
                    words,
                    theme::body(),
                    theme::WEAK,
                );
            }
            (None, _) => {}
        }
        has_picture |= latest.answer().is_some();
    }
    has_picture
}

/// The place whose name is at some shares of the whole map.
fn name_at(flat: &FlatMap, shares: DVec2, markers: &[Marker], globe: &Globe) -> Option<Hit> {
    let closeup = flat.closeup.answer().filter(|_| flat.closeness > 0.0);
    let ((_, view, _), picture) = closeup.or(flat.whole.answer())?;
    let [low, high] = if let MapView::Closeup(closeup) = view {
        closeup.corners
    } else {
        [DVec2::ZERO, DVec2::ONE]
    };
    let PagePart::Label(label) = picture.part_at((shares - low) / (high - low))? else {
        return None;
    };
    match label.subject {
        LabelSubject::Marker(_) => {
            markers.iter().position(|marker| marker.id() == label.id).map(Hit::Marker)
        }
        LabelSubject::Place(_) => {
            let gazetteer = globe.gazetteer()?;
            gazetteer
                .place(&label.id)
                .cloned()
                .or_else(|| gazetteer.village(&label.id))
                .map(|place| Hit::Named(place.into()))
        }
    }
}

impl FlatMap {
    fn is_arrangeable(&self, form: &export::Form) -> bool {
        self.shows_page && form.product == export::ProductKind::Map
    }
}

fn use_pointer(
    response: &Response,
    place: LatLon,
    hit: Option<Hit>,
    pans: bool,
    bench: &mut Workbench,
    globe: &mut Globe,
) {
    bench.inspection.readout.elsewhere = Some(place);
    super::point_at(&response.ctx, bench.inspection.tool, hit.is_some());
    if bench.inspection.tool.takes_drags() {
        let is_down = response.is_pointer_button_down_on()
            && response.ctx.input(|input| input.pointer.primary_down());
        globe.drags.extend((is_down || response.clicked()).then_some(ToolDrag::Over(place)));
    } else if response.dragged_by(PointerButton::Primary) && !pans {
        globe.camera.jump_to(CameraView { at: place, ..globe.camera.view() });
    } else if response.double_clicked() {
        super::visit(globe, place);
    } else if response.clicked() {
        super::use_tool(bench, globe, place, hit, Detail::Regional);
    }
}
