//! The part of the world to export: taken from the view, typed in, or stepped to a neighbour.

use bevy_egui::egui::Ui;
use glam::DVec2;
use serde::{Deserialize, Serialize};
use terrella_planet::base::units::{Quantity, Unit, round_down};
use terrella_planet::sphere::arc_between;
use terrella_planet::{Bounds, LatLon, Projection, Units};

use super::Form;
use crate::viewer::Globe;
use crate::viewer::camera::CameraView;
use crate::viewer::ui::widgets::{Button, Number, icons, rows, segments, theme};

/// How much of the view a first area takes, so that its outline shows.
const SHARE_OF_VIEW: f64 = 0.7;
/// Mercator shows no more.
const HIGHEST_LAT: f64 = 85.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AreaShape {
    #[default]
    World,
    Region,
    Square,
}

/// The bounds and the centre are taken from the view when they are first needed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExportArea {
    pub shape: AreaShape,
    pub bounds: Option<Bounds>,
    pub centre: Option<LatLon>,
    pub square_km: f64,
}

pub(super) fn wrapped(lon: f64) -> f64 {
    if lon.abs() > 180.0 { (lon + 180.0).rem_euclid(360.0) - 180.0 } else { lon }
}

/// Rid of the crumbs that sums leave.
pub(super) fn tidy(degrees: f64) -> f64 {
    (degrees * 1e6).round() / 1e6
}

/// Round bounds around a place, given half their width and height in radians of arc.
fn bounds_around(centre: LatLon, half: DVec2) -> Bounds {
    let half_lat = half.y.to_degrees().min(45.0);
    let half_lon = (half.x.to_degrees() / centre.lat.to_radians().cos().max(0.1)).min(70.0);
    let step = round_down(half_lat.min(half_lon) / 5.0).max(1e-4);
    let round = |degrees: f64| tidy((degrees / step).round() * step);
    let lat = centre.lat.clamp(half_lat - 90.0, 90.0 - half_lat);
    let [west, east] = [-half_lon, half_lon].map(|side| tidy(wrapped(round(centre.lon + side))));
    let [south, north] = [-half_lat, half_lat].map(|side| round(lat + side).clamp(-90.0, 90.0));
    Bounds { west, south, east, north }
}

/// The next page, which shares an edge. On Mercator it is also as tall on paper.
fn neighbour(bounds: Bounds, way: DVec2, is_mercator: bool) -> Bounds {
    let Bounds { west, south, east, north } = bounds;
    let beyond = |edge: f64, other: f64| {
        if is_mercator {
            let y = |lat: f64| libm::asinh(libm::tan(lat.to_radians()));
            tidy(libm::atan(libm::sinh(2.0 * y(edge) - y(other))).to_degrees())
                .clamp(-HIGHEST_LAT, HIGHEST_LAT)
        } else {
            tidy(2.0 * edge - other).clamp(-90.0, 90.0)
        }
    };
    let next = match way {
        DVec2::X => Bounds { west: east, east: tidy(wrapped(east + bounds.width())), ..bounds },
        DVec2::NEG_X => Bounds { east: west, west: tidy(wrapped(west - bounds.width())), ..bounds },
        DVec2::Y => Bounds { south: north, north: beyond(north, south), ..bounds },
        _ => Bounds { north: south, south: beyond(south, north), ..bounds },
    };
    if next.validate().is_ok() { next } else { bounds }
}

/// The place at an offset east and north, in radians of arc.
pub(super) fn offset(from: LatLon, arc: DVec2) -> LatLon {
    let (east, north) = from.east_north();
    let (way, length) = arc.normalize_and_length();
    let (sin, cos) = libm::sincos(length);
    LatLon::of(from.direction() * cos + (east * way.x + north * way.y) * sin)
}

/// The reverse of [`offset`].
pub(super) fn offset_to(from: LatLon, to: LatLon) -> DVec2 {
    let (east, north) = from.east_north();
    let to = to.direction();
    DVec2::new(to.dot(east), to.dot(north)).normalize_or_zero() * arc_between(from.direction(), to)
}

/// Of a square that reaches so far from its middle, to three figures.
pub(super) fn side_km(reach_arc: f64, radius_m: f64) -> f64 {
    let km = (2.0 * reach_arc * radius_m / 1000.0).max(0.1);
    let step = round_down(km / 100.0);
    tidy((km / step).ceil() * step).min((2.0 * radius_m / 1000.0).floor())
}

/// Shares of a view's width and height: its middle, and then all over it.
pub fn view_shares() -> impl Iterator<Item = DVec2> {
    let post =
        |index: u8| DVec2::new((index % 13).into(), (index / 13).into()) / 12.0 * 0.998 + 0.001;
    [DVec2::splat(0.5)].into_iter().chain((0..13 * 13).map(post))
}

impl ExportArea {
    /// Holds all of some places, the first of which is in their middle.
    fn cover(&mut self, shape: AreaShape, places: &[LatLon], radius_m: f64) {
        let Some(&middle) = places.first() else { return };
        let extent = |of: &dyn Fn(&LatLon) -> DVec2| {
            places
                .iter()
                .map(of)
                .fold([DVec2::MAX, DVec2::MIN], |[low, high], at| [low.min(at), high.max(at)])
        };
        if shape == AreaShape::Region {
            let [low, high] =
                extent(&|at| DVec2::new(middle.lon + wrapped(at.lon - middle.lon), at.lat));
            let step = round_down((high - low).min_element().max(1e-3) / 20.0);
            let low = (low / step).floor() * step;
            let high = (high / step).floor() * step + step;
            let [west, east] = if high.x - low.x > 300.0 {
                [-180.0, 180.0]
            } else {
                [low.x, high.x].map(|lon| tidy(wrapped(lon)))
            };
            return self.bounds = Some(Bounds {
                west,
                east,
                south: tidy(low.y).max(-90.0),
                north: tidy(high.y).min(90.0),
            });
        }
        let [low, high] = extent(&|&at| offset_to(middle, at));
        self.centre = Some(LatLon::new(tidy(middle.lat), tidy(middle.lon)));
        self.square_km = side_km(high.max(-low).max_element(), radius_m);
    }

    fn take_view(&mut self, shape: AreaShape, units: Units, globe: &Globe, radius_m: f64) {
        let at = globe.camera.view().at;
        let size_m =
            (globe.screen.max - globe.screen.min) * globe.camera.metres_per_point() * SHARE_OF_VIEW;
        if shape == AreaShape::Region {
            return self.bounds = Some(bounds_around(at, size_m / 2.0 / radius_m));
        }
        self.centre = Some(LatLon::new(tidy(at.lat), tidy(at.lon)));
        let unit = units.of(Quantity::DistanceKm);
        let side = unit.shown(size_m.min_element().min(radius_m) / 1000.0);
        self.square_km = unit.held(round_down(side.max(0.1)));
    }
}

/// `on_flat_map` are places all over the flat map, if that has the window.
pub fn controls(
    ui: &mut Ui,
    form: &mut Form,
    units: Units,
    on_flat_map: &[LatLon],
    globe: &mut Globe,
) {
    let Some(radius_m) = globe.world().map(|world| world.grid.radius_m()) else { return };
    let mut shape = form.shape();
    let mut shapes = vec![
        (AreaShape::World, "Whole world", ""),
        (
            AreaShape::Region,
            "Region",
            "Between two parallels and two meridians; neighbours join exactly",
        ),
        (AreaShape::Square, "Square", "True square metres at any latitude"),
    ];
    shapes.retain(|(shape, ..)| form.product.shapes().contains(shape));
    if shapes.len() > 1 && segments(ui, &mut shape, &shapes) {
        form.area.shape = shape;
    }
    let is_mercator = form.projection() == Some(Projection::Mercator);
    let area = &mut form.area;
    let (lat, lon) = (degrees(90.0), degrees(180.0));
    match (shape, &mut area.bounds, &mut area.centre) {
        (AreaShape::World, ..) => return,
        (AreaShape::Region, Some(bounds), _) => {
            pair(
                ui,
                "West, east",
                [(&lon, &mut bounds.west, "West"), (&lon, &mut bounds.east, "East")],
            );
            pair(
                ui,
                "South, north",
                [(&lat, &mut bounds.south, "South"), (&lat, &mut bounds.north, "North")],
            );
        }
        (AreaShape::Square, _, Some(centre)) => {
            centre_row(ui, centre);
            let side = Number::new(
                0.1..=(2.0 * radius_m / 1000.0).floor(),
                units.of(Quantity::DistanceKm),
                1,
            );
            side.row(ui, "Side", "", &mut area.square_km);
        }
        _ => {
            ui.ctx().request_repaint();
            return area.take_view(shape, units, globe, radius_m);
        }
    }
    ui.horizontal(|ui| {
        let width = ui.available_width() - 4.0 * (theme::ROW_HEIGHT + ui.spacing().item_spacing.x);
        if Button::new("Use this view").icon(icons::SCAN).width(width).clicked(ui) {
            let on_globe = view_shares().filter_map(|shares| {
                globe.place_under(globe.screen.min + (globe.screen.max - globe.screen.min) * shares)
            });
            area.cover(
                shape,
                &if on_flat_map.is_empty() { on_globe.collect() } else { on_flat_map.to_vec() },
                radius_m,
            );
        }
        for (icon, name, way) in [
            (icons::ARROW_LEFT, "Next to the west", DVec2::NEG_X),
            (icons::ARROW_UP, "Next to the north", DVec2::Y),
            (icons::ARROW_DOWN, "Next to the south", DVec2::NEG_Y),
            (icons::ARROW_RIGHT, "Next to the east", DVec2::X),
        ] {
            if !Button::symbol(icon, name).filled().clicked(ui) {
                continue;
            }
            let at = if shape == AreaShape::Region {
                area.bounds = area.bounds.map(|bounds| neighbour(bounds, way, is_mercator));
                area.bounds.map(|bounds| bounds.at(0.5, 0.5))
            } else {
                area.centre =
                    area.centre.map(|at| offset(at, way * area.square_km * 1000.0 / radius_m));
                area.centre
            };
            at.into_iter()
                .for_each(|at| globe.camera.fly_to(CameraView { at, ..globe.camera.view() }));
        }
    });
}

fn degrees(limit: f64) -> Number {
    Number::new(-limit..=limit, Unit::plain("°"), 4)
}

pub fn centre_row(ui: &mut Ui, centre: &mut LatLon) {
    let (lat, lon) = (degrees(90.0), degrees(180.0));
    pair(ui, "Centre", [(&lat, &mut centre.lat, "Latitude"), (&lon, &mut centre.lon, "Longitude")]);
}

fn pair(ui: &mut Ui, name: &str, fields: [(&Number, &mut f64, &str); 2]) {
    rows::row(ui, name, "North and east are positive", |ui, _| {
        let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
        for (number, value, name) in fields {
            rows::named(number.field(ui, width, value), name).on_hover_text(name);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_share_an_edge_and_lead_back_also_across_180() {
        let start = bounds_around(LatLon::new(50.0, 176.0), DVec2::new(0.04, 0.03));
        for way in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y] {
            let next = neighbour(start, way, true);
            assert!((next.width() - start.width()).abs() < 1e-5 && next != start);
            let back = neighbour(next, -way, true);
            assert!(back.at(0.0, 0.0).direction().distance(start.at(0.0, 0.0).direction()) < 1e-6);
            assert!(back.at(1.0, 1.0).direction().distance(start.at(1.0, 1.0).direction()) < 1e-6);
        }
    }

    #[test]
    fn every_view_gives_bounds_that_can_be_exported() {
        for (lat, lon) in [(90.0, 0.0), (-90.0, 180.0), (0.0, -179.99), (63.0, 12.0)] {
            for half in [1e-6, 1e-3, 0.3, 20.0] {
                bounds_around(LatLon::new(lat, lon), DVec2::splat(half)).validate().unwrap();
            }
        }
    }
}
