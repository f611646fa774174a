//! Names and their signs on a flat map.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use terrella_places::gazetteer::{Gazetteer, NamedPlace, settle_all};
use terrella_planet::{LatLon, Planet, Progress};

use super::{
    Candidate, CollisionGrid, Font, Group, LabelItem, LabelLayout, MapCanvas, MapLayer, Memory,
    MountainRoom, PagePart, Placed, Projector,
};
use crate::map::frame::MapFrame;

/// Places are followed down to their very spots once a cell is this many pixels wide.
pub const SETTLED_CELL_PX: f64 = 5.0;
/// Villages show in a view that reaches no farther than this many cells.
const MOST_VILLAGE_CELLS: f64 = 60.0;
/// Likewise for crossings, which are then placed to within one of so many steps across that reach.
const MOST_CROSSING_CELLS: f64 = 7.0;
const CROSSING_STEPS: f64 = 300.0;
/// So many of the names that have no room are told of by name.
const MOST_REPORTED: usize = 8;

struct FlatProjector<'a> {
    frame: MapFrame,
    cap: (DVec3, f64),
    world: &'a Planet,
}

impl Projector for FlatProjector<'_> {
    fn position(&self, at: DVec3) -> Option<DVec2> {
        self.frame.position_of(at)
    }

    fn place_at(&self, position: DVec2) -> Option<DVec3> {
        let (place, is_on_map) = self.frame.place_at(position);
        is_on_map.then_some(place)
    }

    /// The lesser of the two ways, since a map that is stretched has no more room for detail.
    fn scale(&self, at: DVec3) -> f64 {
        const STEP: f64 = 1e-6;
        let (east, north) = LatLon::of(at).east_north();
        let along = |way: DVec3| {
            Some(self.position((at + way * STEP).normalize())?.distance(self.position(at)?) / STEP)
        };
        along(east).zip(along(north)).map_or(0.0, |(across, up)| across.min(up))
    }

    fn cap(&self) -> (DVec3, f64) {
        self.cap
    }

    fn world(&self) -> &Planet {
        self.world
    }
}

/// The villages, ruins and battlefields of a view, if it is near enough for any.
pub fn villages(gazetteer: &Gazetteer, (centre, arc): (DVec3, f64)) -> Vec<Arc<LabelItem>> {
    if arc < MOST_VILLAGE_CELLS * gazetteer.world.grid.spacing_radians() {
        LabelItem::of_places(
            &[gazetteer.villages(centre, arc), gazetteer.relics_near(centre, arc)].concat(),
        )
    } else {
        Vec::new()
    }
}

/// The bridges, fords and ferries of a view, if it is near enough for any.
pub fn crossings(gazetteer: &Gazetteer, (centre, arc): (DVec3, f64)) -> Vec<Arc<LabelItem>> {
    let grid = &gazetteer.world.grid;
    let spacing_m = arc * grid.radius_m() / CROSSING_STEPS;
    let crossings = (arc < MOST_CROSSING_CELLS * grid.spacing_radians())
        .then(|| gazetteer.crossings((centre, arc), spacing_m, &Progress::default()));
    LabelItem::of_places(&crossings.and_then(Result::ok).unwrap_or_default())
}

/// Draws every marker's sign, and the names that there is room for. Returns notes for the user.
pub fn draw(
    canvas: &mut MapCanvas,
    world: &Planet,
    items: &[Arc<LabelItem>],
    density: f64,
    mountains: Option<MountainRoom>,
) -> Vec<String> {
    let placed = lay_out(canvas, world, items, density, mountains);
    let flat = FlatProjector { frame: canvas.frame, cap: canvas.frame.cap(), world };
    canvas.parts.extend(
        placed
            .iter()
            .filter_map(|placed| placed.page_label(&flat))
            .map(|label| PagePart::Label(label.into())),
    );
    let mut notes = Vec::new();
    for Placed { item, spot, label, .. } in placed.iter().rev() {
        item.role
            .icon
            .into_iter()
            .for_each(|icon| icon.draw(canvas, *spot, item.icon_hue(), MapLayer::Towns));
        let Some((_, label)) = label else { continue };
        canvas.letter(label.words.clone(), item.role.hue);
        if !label.words.text.is_complete {
            notes.push(format!(
                "No installed font has all the letters of {:?}, so some are drawn as boxes. \
                 Install a font for that script, such as Noto.",
                item.words
            ));
        }
    }
    let unnamed = placed.iter().filter(|pin| pin.label.is_none() && !pin.item.words.is_empty());
    let unnamed: Vec<String> = unnamed.map(|pin| format!("{:?}", pin.item.words)).collect();
    if !unnamed.is_empty() {
        let others = unnamed
            .len()
            .checked_sub(MOST_REPORTED + 1)
            .map(|more| format!(" and {} more", more + 1))
            .unwrap_or_default();
        notes.push(format!(
            "There is no room for the name {}{others}. A map of a smaller area has room for more.",
            unnamed[..unnamed.len().min(MOST_REPORTED)].join(", ")
        ));
    }
    notes
}

pub(super) fn lay_out(
    canvas: &mut MapCanvas,
    world: &Planet,
    items: &[Arc<LabelItem>],
    density: f64,
    mountains: Option<MountainRoom>,
) -> Vec<Placed> {
    let flat = FlatProjector { frame: canvas.frame, cap: canvas.frame.cap(), world };
    let mut placer =
        std::mem::replace(&mut canvas.placer, CollisionGrid::new(DVec2::ZERO, canvas.unit));
    let mut texts = HashMap::new();
    let letter = &mut |words: &Arc<str>, font: Font| {
        Some(
            texts
                .entry((words.clone(), font))
                .or_insert_with(|| canvas.set_in(words, font))
                .clone(),
        )
    };
    let memory = &Memory::new();
    let mut layout = LabelLayout {
        placer: &mut placer,
        projector: &flat,
        letter,
        memory,
        sparseness: 1.0 / density.sqrt(),
        mountains,
    };
    let candidates = layout.candidates(items.iter());
    let cell = world.grid.spacing_radians();
    let is_near = |of: &&Candidate| {
        let margin = DVec2::splat(cell * of.scale);
        let is_in = |at: DVec2| {
            at.cmpgt(-margin).all() && at.cmplt(flat.frame.size.as_dvec2() + margin).all()
        };
        of.item.group != Group::Markers
            && margin.x > SETTLED_CELL_PX
            && flat.position(of.item.at()).is_some_and(is_in)
    };
    let near: Vec<&NamedPlace> =
        candidates.iter().filter(is_near).filter_map(|of| of.item.place.as_ref()).collect();
    settle_all(world, &near);
    let placed = layout.place_all(&candidates);
    canvas.placer = placer;
    placed
}
