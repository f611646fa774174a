//! Distances along great circles, over land or by sea, and the heights on the way.

use bevy_egui::egui::{
    Align2, Mesh, Rect, RichText, Sense, Shape, Ui, WidgetInfo, WidgetType, lerp, pos2, vec2,
};
use glam::DVec3;
use terrella_detail::{Ground, Sampler};
use terrella_places::document::Edit;
use terrella_places::gazetteer::{Day, Gazetteer, Travel, journey};
use terrella_places::lore::{DayWeather, weather_on_way};
use terrella_places::{Marker, WorldState};
use terrella_planet::base::parse::shortened;
use terrella_planet::base::units::{Quantity, figure};
use terrella_planet::{LatLon, Units, Water};

use super::route::MeasuredLine;
use crate::viewer::Globe;
use crate::viewer::ui::widgets::chart::ChartAxis;
use crate::viewer::ui::widgets::{Button, icons, rows, scrolled, segments, theme, words};
use crate::viewer::ui::{Workbench, past};

const PROFILE_SAMPLES: u16 = 240;
const ITINERARY_HEIGHT: f32 = 180.0;

fn read_profile(world: &WorldState, route: &MeasuredLine) -> Vec<Ground> {
    let step_m = route.radians() * world.grid.radius_m() / f64::from(PROFILE_SAMPLES);
    let places: Vec<DVec3> = route.evenly(PROFILE_SAMPLES).map(LatLon::direction).collect();
    Sampler::new(world, world.level_at_least(step_m)).grounds(&places)
}

pub fn card(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let date = (past::year(globe), bench.past.day());
    let ruler = &mut bench.inspection.ruler;
    let units = bench.preferences.units;
    if let Some(by) = ruler.by.filter(|_| ruler.stops.len() > 1) {
        let question =
            (ruler.stops.iter().map(|stop| stop.place).collect(), by, globe.display.data_month());
        ruler.journey.ask_of_world(globe, question, |world, (stops, by, month), progress| {
            journey(&Gazetteer::of(world), &stops, by, month, progress)
        });
    }
    let route = ruler.route();
    let length_m = route.radians() * globe.world().map_or(0.0, |world| world.grid.radius_m());
    let title =
        if ruler.stops.len() < 2 { "Measure".to_owned() } else { words::length(units, length_m) };
    let is_closed = rows::title(ui, &title, "Close the ruler");
    ruler.picked = None;
    let ways = [
        (None, "Straight", "Along great circles"),
        (Some(Travel::Foot), "Over land", "By road, where there is one"),
        (Some(Travel::Ship), "By sea", "In the month's wind"),
    ];
    segments(ui, &mut ruler.by, &ways);
    match (&ruler.stops[..], route.first_bearing()) {
        ([first, .., last], Some(bearing)) => {
            let name = |stop: &Marker| match stop.name.as_str() {
                "" => stop.place.to_string(),
                name => words::in_visual_order(&shortened(name, Marker::LONGEST_NAME)),
            };
            ui.label(RichText::new(format!("{} → {}", name(first), name(last))).color(theme::TEXT));
            let days = |days: f64| format!("{} days", figure(days, usize::from(days < 10.0)));
            match (ruler.by, ruler.journey().map(|journey| journey.days), ruler.journey.error()) {
                (None, ..) => drop(ui.label(theme::aside(format!(
                    "Sets out {}, at {bearing:.0}°",
                    words::bearing(bearing)
                )))),
                (Some(Travel::Ship), Some([sail, _]), _) => {
                    drop(ui.label(format!("{} under sail", days(sail))))
                }
                (_, Some([foot, horse]), _) => {
                    drop(ui.label(format!("{} on foot, {} on horse", days(foot), days(horse))))
                }
                (.., Some(error)) if !ruler.journey.is_busy() => rows::error(ui, error),
                _ => drop(ui.label(theme::aside("Finding the way…"))),
            }
            ruler.profile.ask_of_world(globe, route.clone(), |world, route, _| {
                Ok(read_profile(world, &route))
            });
            let grounds = ruler.profile.answer().filter(|_| !ruler.profile.is_busy());
            ruler.picked = profile(ui, grounds, length_m, units).map(|share| route.at(share));
            if let Some((days, by)) =
                ruler.journey().map(|journey| journey.itinerary.clone()).zip(ruler.by)
            {
                ruler.weather.ask_of_world(
                    globe,
                    (days.clone(), date),
                    |world, (days, (year, day)), _| Ok(weather_on_way(world, &days, year, day)),
                );
                let weather = ruler
                    .weather
                    .answer()
                    .filter(|_| !ruler.weather.is_busy())
                    .map_or(&[][..], Vec::as_slice);
                ruler.picked = itinerary(ui, &days, weather, by, units).or(ruler.picked);
            }
        }
        ([], _) => {
            drop(ui.label("Click where the way starts: on the globe, the flat map or a marker."))
        }
        _ => drop(ui.label("Click where it goes next.")),
    }
    if !ruler.stops.is_empty() {
        ui.horizontal(|ui| {
            if Button::new("Step back").icon(icons::UNDO).clicked(ui) {
                ruler.stops.pop();
            }
            if Button::new("Start again").clicked(ui) {
                ruler.stops.clear();
            }
        });
    }
    let is_found =
        ruler.by.is_none() || ruler.by == Some(Travel::Foot) && ruler.journey().is_some();
    if ruler.stops.len() > 1
        && is_found
        && Button::new("Keep as a road").icon(icons::ROUTE).clicked(ui)
    {
        bench.document.apply(Edit::AddRoad(ruler.way()));
        ruler.stops.clear();
        globe.display.roads = true;
    }
    if is_closed {
        bench.inspection.put_away();
    }
}

/// Returns the end of the day that the pointer is over.
fn itinerary(
    ui: &mut Ui,
    days: &[Day],
    weather: &[DayWeather],
    by: Travel,
    units: Units,
) -> Option<LatLon> {
    let mut picked = None;
    rows::section(ui, "Day by day", false, |ui| {
        scrolled(ui, ITINERARY_HEIGHT, |ui| {
            for (day, number) in days.iter().zip(1..) {
                let length = words::length(units, 1000.0 * day.length_km);
                let words = day.words(by, number == days.len());
                if ui
                    .label(words::in_visual_order(&format!("{number}.  {length}: {words}")))
                    .hovered()
                {
                    picked = Some(day.at);
                }
                weather.get(number - 1).inspect(|sky| {
                    drop(ui.label(theme::aside(format!("{}: {}", sky.date(), sky.words(units)))))
                });
            }
        });
    });
    picked
}

/// Returns the share of the way that the pointer is over.
pub(super) fn profile(
    ui: &mut Ui,
    grounds: Option<&Vec<Ground>>,
    length_m: f64,
    units: Units,
) -> Option<f64> {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 132.0), Sense::hover());
    let painter = ui.painter();
    let grounds = grounds?;
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Height profile"));
    let plot = Rect::from_min_max(rect.min + vec2(46.0, 26.0), rect.max - vec2(0.0, 8.0));
    let unit = units.of(Quantity::HeightM);
    let heights = grounds.iter().flat_map(|ground| [ground.elevation_m, ground.surface_m]);
    let axis = ChartAxis::holding(plot, heights.map(|metres| unit.shown(metres.into())), 5.0);
    axis.draw_left(painter, theme::WEAK);

    let x = |index: usize| lerp(plot.x_range(), index as f32 / f32::from(PROFILE_SAMPLES));
    let y = |metres: f32| axis.y(unit.shown(metres.into()));
    let mut fill = Mesh::default();
    for (index, ground) in grounds.iter().enumerate().skip(1) {
        let column =
            |top: f32, bottom: f32| Rect::from_x_y_ranges(x(index - 1)..=x(index), top..=bottom);
        fill.add_colored_rect(
            column(y(ground.surface_m), y(ground.elevation_m)),
            theme::WATER.gamma_multiply(0.5),
        );
        fill.add_colored_rect(
            column(y(ground.elevation_m), plot.bottom()),
            theme::LAND.gamma_multiply(0.3),
        );
    }
    painter.add(fill);
    let line =
        grounds.iter().enumerate().map(|(index, ground)| pos2(x(index), y(ground.elevation_m)));
    painter.add(Shape::line(line.collect(), (1.3, theme::LAND)));

    let height = |metres: f32| words::amount(units, Quantity::HeightM, metres);
    let share =
        response.hover_pos().map(|pos| ((pos.x - plot.left()) / plot.width()).clamp(0.0, 1.0));
    let caption = match share.map(|share| (share * f32::from(PROFILE_SAMPLES)).round() as usize) {
        Some(index) => {
            painter.vline(x(index), plot.y_range(), (1.0, theme::ACCENT));
            let along = words::length(units, length_m * index as f64 / f64::from(PROFILE_SAMPLES));
            format!("{} after {along}", height(grounds.get(index)?.elevation_m))
        }
        None => {
            let highest = grounds.iter().map(|ground| ground.surface_m).fold(f32::MIN, f32::max);
            let at_sea = grounds.iter().filter(|ground| ground.water == Water::Sea).count();
            format!("Highest {}   ·   {}% by sea", height(highest), 100 * at_sea / grounds.len())
        }
    };
    painter.text(
        rect.left_top() + vec2(0.0, 2.0),
        Align2::LEFT_TOP,
        caption,
        theme::strong(12.0),
        theme::SOFT,
    );
    share.map(f64::from)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    #[test]
    fn a_route_takes_the_short_way_across_180() {
        let route = MeasuredLine::through([LatLon::new(0.0, 170.0), LatLon::new(0.0, -170.0)]);
        assert!((route.radians().to_degrees() - 20.0).abs() < 1e-9);
        assert!((route.at(0.5).lon.abs() - 180.0).abs() < 1e-9);
        assert!((route.first_bearing().unwrap() - 90.0).abs() < 1e-9);
    }

    #[test]
    fn a_route_reaches_the_antipode() {
        let ends = [LatLon::new(30.0, 10.0), LatLon::new(-30.0, -170.0)];
        let route = MeasuredLine::through(ends);
        assert!((route.radians() - PI).abs() < 1e-9);
        assert!(route.at(0.5).direction().dot(ends[0].direction()).abs() < 1e-9);
    }
}
