//! What is drawn over a map's ground. It is laid out once as marks, in order of their claim to a
//! spot: whatever comes later keeps clear.

use crate::map::Names;
use crate::map::overlay::{LabelSubject, MountainRoom, PagePart, PixelRect};
use std::sync::Arc;
use terrella_places::gazetteer::NamedPlace;
use terrella_places::world_state::PlaceKind;

use glam::DVec2;
use terrella_detail::RiverLine;
use terrella_places::gazetteer::Gazetteer;
use terrella_places::query::Reader;
use terrella_places::{Layer, Marker};
use terrella_planet::Result;
use terrella_planet::base::units::{Quantity, figure};

use super::backdrop::Backdrop;
use super::{MapPage, MapSource};
use crate::map::drawn::CoverGrid;
use crate::map::overlay::hex_numbers::number_from_corner;
use crate::map::overlay::hexes::HexCell;
use crate::map::overlay::key::SymbolKey;
use crate::map::overlay::town_plans::MappedPlan;
use crate::map::overlay::{
    Group, Icon, LabelItem, MapCanvas, MapMark, arms, cards, furniture, graticule, hexes, names,
    streamlines, ways,
};
use crate::map::{Legend, MapOptions, MapOverlays, PageOptions, Style, drawn};

/// A grid whose cells are stretched by more than this share has two sizes.
const MOST_STRETCH: f64 = 0.02;

const PLANNED_NAME_GROWTH: f64 = 1.35;

/// What the marks lie on.
pub enum Under<'a> {
    Painted(&'a Reader),
    Drawn(&'a CoverGrid, &'a [RiverLine], &'a Backdrop),
}

/// `has_paper` is whether there is paper around a map that does not fill its page. With the marks
/// come notes for the user.
pub fn lay_out(
    source: &MapSource,
    options: &MapOptions,
    page: &MapPage,
    under: &Under,
    has_paper: bool,
) -> Result<(Vec<MapMark>, Vec<String>, Vec<PagePart>)> {
    let world = source.world;
    let MapOptions { colouring, overlays, .. } = options;
    let mut canvas = MapCanvas::new(page.frame, page.unit, colouring.style.inks());
    canvas.weight *= colouring.line_weight.unwrap_or(1.0);
    canvas.font = overlays.font.clone();
    if let Some(print) = page.print {
        canvas.least_line = print.least_line;
        canvas.least_type = print.least_type;
        canvas.reserve_margin(print.inset());
        let size = canvas.placer.size;
        print.fold().into_iter().for_each(|half| {
            canvas.placer.take(PixelRect::around(size / 2.0, size.with_x(2.0 * half)))
        });
    }
    let is_land = |position: DVec2| match (under, page.frame.place_at(position)) {
        (Under::Drawn(sheet, ..), _) => sheet.is_land(position),
        (_, (place, is_on_map)) => is_on_map && world.terrain.elevation_m.sample(place) > 0.0,
    };
    if let (Under::Painted(reader), Layer::Wind | Layer::Currents) = (under, colouring.layer) {
        streamlines::draw(&mut canvas, reader, colouring.layer, colouring.month);
    }
    let mut notes = Vec::new();
    let cells = grid(&mut canvas, source, options, page, &mut notes)?;
    let MapOverlays { roads, realms, .. } = *overlays;
    let gazetteer = overlays.needs_gazetteer().then(|| Gazetteer::of(world));
    let planned = gazetteer.as_ref().filter(|_| overlays.towns);
    let plans =
        planned.map(|of| MappedPlan::in_view(of, page.frame, page.unit)).unwrap_or_default();
    plans.iter().rev().for_each(|plan| plan.draw(&mut canvas, colouring.style));
    if overlays.is_bare {
        return Ok((canvas.into_marks(), notes, Vec::new()));
    }
    let items = with_plans(items(source, options, page, gazetteer.as_ref()), &plans, overlays);
    let lettered = plans.iter().filter(|plan| plan.is_lettered(&canvas));
    let lettered: Vec<&MappedPlan> = lettered.collect();
    furniture::rim(&mut canvas, has_paper);
    let key = overlays.key.then(|| {
        lettered.first().map_or_else(|| key(&canvas, options, &items), |plan| plan.key(&canvas))
    });
    furnish(&mut canvas, source, options, key, &is_land);
    lettered
        .first()
        .filter(|_| overlays.key)
        .into_iter()
        .for_each(|plan| plan.number_buildings(&mut canvas));
    source.progress.check()?;
    let mountains = match under {
        Under::Drawn(sheet, ..) if colouring.style.is_pictorial() && !items.is_empty() => {
            Some(MountainRoom::new(
                &drawn::symbols::mountain_bodies(&canvas, sheet),
                canvas.placer.size,
                canvas.unit,
            ))
        }
        _ => None,
    };
    notes.extend(names::draw(
        &mut canvas,
        world,
        &items,
        overlays.name_density.unwrap_or(1.0),
        mountains,
    ));
    lettered
        .iter()
        .filter(|_| overlays.names == Names::All)
        .for_each(|plan| plan.letter(&mut canvas));
    gazetteer
        .iter()
        .filter(|_| overlays.arms)
        .for_each(|of| arms::draw(&mut canvas, of, colouring.style == Style::Ink));
    let is_stray = |key: &&String| {
        !key.contains('-')
            && !items.iter().any(|item| item.is_called(key) || item.adjustment.is_hidden)
    };
    notes.extend(
        overlays
            .arrangement
            .labels
            .keys()
            .filter(is_stray)
            .map(|name| format!("This map has no name {name:?} to adjust.")),
    );
    if overlays.graticule {
        graticule::draw(&mut canvas);
    }
    if let Some((cells, cell_px)) = cells.filter(|_| !overlays.unnumbered) {
        hexes::number(&mut canvas, &cells, cell_px);
    }
    let mut lines = Vec::new();
    if let Some(gazetteer) = &gazetteer {
        lines.extend(
            roads.then(|| ways::roads(&mut canvas, gazetteer, &plans)).into_iter().flatten(),
        );
        lines.extend(
            realms.then(|| ways::borders(&mut canvas, gazetteer, &is_land)).into_iter().flatten(),
        );
    }
    source.progress.check()?;
    if let Under::Drawn(sheet, rivers, backdrop) = under {
        lines.extend(drawn::rivers::draw(
            &mut canvas,
            sheet,
            rivers,
            colouring.min_discharge_m3s,
            colouring.style,
        ));
        drawn::waters::draw(&mut canvas, sheet, colouring.style);
        if colouring.style.is_pictorial() {
            lines.extend(plans.iter().flat_map(MappedPlan::streets).map(|(_, line)| line));
            let is_cleared =
                |at: DVec2| plans.iter().any(|mapped| mapped.plan.is_cleared(mapped.flat(at)));
            drawn::symbols::draw(&mut canvas, sheet, &lines, &is_cleared, &|at| {
                backdrop.at(at / page.frame.size.as_dvec2())
            });
        }
    }
    let parts = std::mem::take(&mut canvas.parts);
    Ok((canvas.into_marks(), notes, parts))
}

/// The cells of the map's grid, if it has one, and their width in pixels.
pub fn cells(
    source: &MapSource,
    options: &PageOptions,
    page: &MapPage,
) -> Result<Option<(Vec<HexCell>, f64)>> {
    let frame = &page.frame;
    let radius_km = source.world.recipe.radius_km;
    Ok(match (page.tabletop, options.hex_km) {
        (Some(tabletop), _) => Some((tabletop.cells(frame), tabletop.width_px())),
        (None, Some(km)) => {
            hexes::check(
                &MapPage::of(options, source.world.grid.radius_m(), false)?.frame,
                km,
                radius_km,
            )?;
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
    canvas: &mut MapCanvas,
    source: &MapSource,
    options: &MapOptions,
    page: &MapPage,
    notes: &mut Vec<String>,
) -> Result<Option<(Vec<HexCell>, f64)>> {
    let Some((cells, cell_px)) = cells(source, &options.page, page)? else { return Ok(None) };
    let arc = cell_px * page.frame.pixel_arc();
    let distance = options.overlays.units.of(Quantity::DistanceKm);
    match page.tabletop {
        None => hexes::draw(canvas, arc),
        Some(tabletop) => {
            tabletop.draw(canvas);
            let [wide, high] = (page.frame.pixel_arcs() * cell_px).to_array().map(|arc| {
                format!(
                    "{} {}",
                    figure(distance.shown(arc * source.world.recipe.radius_km), 1),
                    distance.symbol
                )
            });
            let stretch = page.frame.pixel_arcs().x / page.frame.pixel_arcs().y;
            let cell = if (stretch - 1.0).abs() < MOST_STRETCH {
                high
            } else {
                format!("{wide} from west to east and {high} from north to south")
            };
            notes.push(tabletop.figures(page.frame.size, &cell));
        }
    }
    Ok(Some((cells, cell_px)))
}

fn items(
    source: &MapSource,
    options: &MapOptions,
    page: &MapPage,
    gazetteer: Option<&Gazetteer>,
) -> Vec<Arc<LabelItem>> {
    let overlays = &options.overlays;
    let mut items = LabelItem::of_markers(source.markers, None, Marker::LONGEST_NAME);
    if let Some(gazetteer) = gazetteer {
        items.extend(LabelItem::of_places(&gazetteer.places));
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
    if let Some(gazetteer) = gazetteer.filter(|_| overlays.towns || overlays.names == Names::Own) {
        let is_missing = |village: &NamedPlace| !items.iter().any(|item| item.id == village.id);
        let villages: Vec<NamedPlace> =
            gazetteer.touched_villages().into_iter().filter(is_missing).collect();
        items.extend(LabelItem::of_places(&villages));
    }
    let is_built = |item: &LabelItem| matches!(item.subject, LabelSubject::Marker(index) if PlaceKind::from(source.markers[index].kind).is_built());
    items.retain(|item| match item.group {
        _ if overlays.names == Names::Own => item.is_own,
        Group::Markers => overlays.markers || overlays.towns && is_built(item),
        Group::Towns => overlays.towns,
        Group::Realms => overlays.realms,
        Group::Crossings => true,
        _ => overlays.labels,
    });
    let mut items: Vec<_> =
        items.into_iter().map(|item| item.on_page(&overlays.arrangement)).collect();
    items.sort_by_key(|item| (item.group != Group::Markers, !item.is_insisted));
    items
}

/// A town that has its plan drawn needs no sign, and no name if it is the map's title.
fn with_plans(
    items: Vec<Arc<LabelItem>>,
    plans: &[MappedPlan],
    overlays: &MapOverlays,
) -> Vec<Arc<LabelItem>> {
    let adjusted = |item: Arc<LabelItem>| {
        // A plan has bridges of its own.
        let is_planned = |mapped: &MappedPlan| {
            mapped.plan.frame.flat(item.at()).abs().max_element() < mapped.plan.reach_m
        };
        (item.group != Group::Crossings || !plans.iter().any(is_planned)).then_some(())?;
        let Some(MappedPlan { plan, .. }) = plans.iter().find(|mapped| mapped.plan.id == item.id)
        else {
            return Some(item);
        };
        let mut item = Arc::unwrap_or_clone(item);
        item.role.icon = None;
        item.role.size *= PLANNED_NAME_GROWTH;
        (overlays.title.as_deref() != Some(&plan.name)).then(|| item.into())
    };
    items.into_iter().filter_map(adjusted).collect()
}

fn furnish(
    canvas: &mut MapCanvas,
    source: &MapSource,
    options: &MapOptions,
    key: Option<SymbolKey>,
    is_land: &dyn Fn(DVec2) -> bool,
) {
    let MapOptions { colouring, overlays, .. } = options;
    let arrangement = &overlays.arrangement;
    if overlays.frame {
        furniture::frame(canvas);
    }
    if let Some(legend) =
        Legend::of(colouring.layer, colouring.month, overlays.units).filter(|_| overlays.legend)
    {
        cards::legend(canvas, &legend, arrangement.key_at);
    }
    if let Some(key) = key {
        key.draw(
            canvas,
            arrangement.key_at.filter(|_| colouring.layer == Layer::Relief || !overlays.legend),
        );
    }
    if overlays.scale_bar {
        cards::scale_bar(
            canvas,
            source.world.recipe.radius_km,
            overlays.units,
            options.page.hex_km.filter(|_| options.page.tabletop.is_none()),
        );
    }
    if let Some(title) = overlays.title.as_deref().map(str::trim).filter(|title| !title.is_empty())
    {
        furniture::title(canvas, title, arrangement.title_at, is_land);
    }
    if overlays.compass {
        furniture::compass(canvas, arrangement.compass_at, is_land);
    }
}

/// Of the signs that the map is likely to show.
fn key(canvas: &MapCanvas, options: &MapOptions, items: &[Arc<LabelItem>]) -> SymbolKey {
    let frame = canvas.frame;
    let overlays = &options.overlays;
    let mut key = SymbolKey::default();
    let scale = 1.0 / frame.pixel_arc() / canvas.unit;
    let is_shown = |item: &&Arc<LabelItem>| {
        (item.is_insisted || item.least_scale < scale)
            && frame.position_of(item.at()).is_some_and(|at| frame.holds(at))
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
    match options.colouring.style {
        Style::Atlas => drawn::waters::add_to_key(&mut key, overlays.units),
        style if style.is_pictorial() => drawn::symbols::add_to_key(&mut key),
        _ => {}
    }
    key
}
