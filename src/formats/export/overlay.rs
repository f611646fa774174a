//! What is drawn over a map's ground. It is laid out once as marks, in order of their claim to a
//! spot: whatever comes later keeps clear.

use std::sync::Arc;

use glam::DVec2;

use super::backdrop::Backdrop;
use super::format::Format;
use super::{Job, Page};
use crate::base::units::{Quantity, figure};
use crate::detail::RiverLine;
use crate::gazetteer::Gazetteer;
use crate::map::drawn::{self, Sheet};
use crate::map::overlay::hex_numbers::number_from_corner;
use crate::map::overlay::hexes::{self, Cell};
use crate::map::overlay::key::Key;
use crate::map::overlay::{
    Canvas, Group, Icon, Item, Mark, cards, furniture, graticule, names, streamlines, ways,
};
use crate::query::Reader;
use crate::{Layer, Marker, Overlays, Result, Style};

/// A grid whose cells are stretched by more than this share has two sizes.
const MOST_STRETCH: f64 = 0.02;

/// What the marks lie on.
pub(super) enum Under<'a> {
    Painted(&'a Reader<'a>),
    Drawn(&'a Sheet, &'a [RiverLine], &'a Backdrop),
}

/// `has_paper` is whether there is paper around a map that does not fill its page. With the marks
/// come notes for the user.
pub(super) fn lay_out(
    job: &Job,
    page: &Page,
    under: &Under,
    has_paper: bool,
) -> Result<(Vec<Mark>, Vec<String>)> {
    let (world, export, overlays) = (job.world, job.export, &job.export.overlays);
    let mut canvas = Canvas::new(page.frame, page.unit, export.style.inks());
    canvas.weight *= overlays.line_weight.unwrap_or(1.0);
    let is_land = |position: DVec2| match (under, page.frame.place_at(position)) {
        (Under::Drawn(sheet, ..), _) => sheet.is_land(position),
        (_, (place, is_on_map)) => is_on_map && world.terrain.elevation_m.sample(place) > 0.0,
    };
    if let (Under::Painted(reader), Layer::Wind | Layer::Currents) = (under, export.layer) {
        streamlines::draw(&mut canvas, reader, export.layer, export.month_index());
    }
    let mut notes = Vec::new();
    let cells = grid(&mut canvas, job, page, &mut notes)?;
    let Overlays { labels, towns, roads, realms, .. } = *overlays;
    let gazetteer = (labels || towns || roads || realms).then(|| Gazetteer::of(world));
    let items = items(job, page, gazetteer.as_ref());
    furniture::rim(&mut canvas, has_paper);
    furnish(&mut canvas, job, &items, &is_land);
    job.progress.check()?;
    notes.extend(names::draw(&mut canvas, world, &items));
    if overlays.graticule {
        graticule::draw(&mut canvas);
    }
    if let Some((cells, cell_px)) = cells.filter(|_| !overlays.unnumbered) {
        hexes::number(&mut canvas, &cells, cell_px);
    }
    let mut lines = Vec::new();
    if let Some(gazetteer) = &gazetteer {
        lines.extend(roads.then(|| ways::roads(&mut canvas, gazetteer)).into_iter().flatten());
        lines.extend(
            realms.then(|| ways::borders(&mut canvas, gazetteer, &is_land)).into_iter().flatten(),
        );
    }
    job.progress.check()?;
    if let Under::Drawn(sheet, rivers, backdrop) = under {
        lines.extend(drawn::rivers::draw(
            &mut canvas,
            sheet,
            rivers,
            overlays.min_discharge,
            export.style,
        ));
        drawn::waters::draw(&mut canvas, sheet, export.style);
        if export.style.is_pictorial() {
            drawn::symbols::draw(&mut canvas, sheet, &lines, &|at| {
                backdrop.at(at / page.frame.size.as_dvec2())
            });
        }
    }
    Ok((canvas.into_marks(), notes))
}

/// The cells of the map's grid, if it has one, and their width in pixels.
pub(super) fn cells(job: &Job, page: &Page) -> Result<Option<(Vec<Cell>, f64)>> {
    let (frame, radius_km) = (&page.frame, job.world.recipe.radius_km);
    Ok(match (page.tabletop, job.export.overlays.hex_km) {
        (Some(tabletop), _) => Some((tabletop.cells(frame), tabletop.width_px())),
        (None, Some(km)) => {
            hexes::check(&job.page(Format::Svg)?.frame, km, radius_km)?;
            let cell_px = km / radius_km / frame.pixel_arc();
            Some((
                number_from_corner(hexes::cells(frame.cap(), km / radius_km), frame, cell_px),
                cell_px,
            ))
        }
        (None, None) => None,
    })
}

fn grid(
    canvas: &mut Canvas,
    job: &Job,
    page: &Page,
    notes: &mut Vec<String>,
) -> Result<Option<(Vec<Cell>, f64)>> {
    let Some((cells, cell_px)) = cells(job, page)? else { return Ok(None) };
    let (arc, distance) =
        (cell_px * page.frame.pixel_arc(), job.export.overlays.units.of(Quantity::DistanceKm));
    match page.tabletop {
        None => hexes::draw(canvas, arc),
        Some(tabletop) => {
            tabletop.draw(canvas);
            let [wide, high] = (page.frame.pixel_arcs() * cell_px).to_array().map(|arc| {
                format!(
                    "{} {}",
                    figure(distance.shown(arc * job.world.recipe.radius_km), 1),
                    distance.symbol
                )
            });
            let stretch = page.frame.pixel_arcs().x / page.frame.pixel_arcs().y;
            let cell = match (stretch - 1.0).abs() < MOST_STRETCH {
                true => high,
                false => format!("{wide} from west to east and {high} from north to south"),
            };
            notes.push(tabletop.figures(page.frame.size, &cell));
        }
    }
    Ok(Some((cells, cell_px)))
}

fn items(job: &Job, page: &Page, gazetteer: Option<&Gazetteer>) -> Vec<Arc<Item>> {
    let overlays = &job.export.overlays;
    let mut items = Item::of_markers(job.markers, None, Marker::LONGEST_NAME);
    if let Some(gazetteer) = gazetteer {
        items.extend(Item::of_places(&gazetteer.places));
        items.extend(
            overlays
                .towns
                .then(|| names::villages(gazetteer, page.frame.cap()))
                .into_iter()
                .flatten(),
        );
        let has_crossings = overlays.roads && (overlays.labels || overlays.towns);
        items.extend(
            has_crossings
                .then(|| names::crossings(gazetteer, page.frame.cap()))
                .into_iter()
                .flatten(),
        );
    }
    items.retain(|item| match item.group {
        Group::Markers => overlays.markers,
        Group::Towns => overlays.towns,
        Group::Realms => overlays.realms,
        Group::Crossings => true,
        _ => overlays.labels,
    });
    items
}

fn furnish(canvas: &mut Canvas, job: &Job, items: &[Arc<Item>], is_land: &dyn Fn(DVec2) -> bool) {
    let (export, overlays) = (job.export, &job.export.overlays);
    if overlays.frame {
        furniture::frame(canvas);
    }
    if let Some(legend) =
        export.layer.legend(export.month_index(), overlays.units).filter(|_| overlays.legend)
    {
        cards::legend(canvas, &legend);
    }
    if overlays.key {
        key(canvas, job, items).draw(canvas);
    }
    if overlays.scale_bar {
        cards::scale_bar(
            canvas,
            job.world.recipe.radius_km,
            overlays.units,
            overlays.hex_km.filter(|_| overlays.grid.is_none()),
        );
    }
    if let Some(title) = overlays.title.as_deref().map(str::trim).filter(|title| !title.is_empty())
    {
        furniture::title(canvas, title, is_land);
    }
    if overlays.compass {
        furniture::compass(canvas, is_land);
    }
}

/// Of the signs that the map is likely to show.
fn key(canvas: &Canvas, job: &Job, items: &[Arc<Item>]) -> Key {
    let (frame, overlays, mut key) = (canvas.frame, &job.export.overlays, Key::default());
    let scale = 1.0 / frame.pixel_arc() / canvas.unit;
    let is_shown = |item: &&Arc<Item>| {
        item.least_scale < scale && frame.position_of(item.at()).is_some_and(|at| frame.holds(at))
    };
    let mut icons: Vec<(Icon, _)> = items
        .iter()
        .filter(is_shown)
        .filter_map(|item| Some((item.role.icon?, item.icon_hue())))
        .collect();
    icons.sort_by_key(|&(icon, _)| icon);
    icons.into_iter().for_each(|(icon, hue)| key.add_icon(icon, hue));
    if overlays.roads {
        key.add_roads();
    }
    if overlays.realms {
        key.add_borders();
    }
    match job.export.style {
        Style::Atlas => drawn::waters::add_to_key(&mut key, overlays.units),
        style if style.is_pictorial() => drawn::symbols::add_to_key(&mut key),
        _ => {}
    }
    key
}
