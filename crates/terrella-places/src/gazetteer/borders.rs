//! The lines between realms, traced along the sides of cells and then let go of the grid.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3, IVec2};
use terrella_planet::Planet;
use terrella_planet::base::hash::smooth_noise;
use terrella_planet::sphere::{Face, Field, Grid};

use super::cells::rounded;

/// A border that runs beside a river this great is moved onto it.
const BORDER_RIVER_M3S: f32 = 120.0;
/// Elsewhere it wanders by this share of a cell.
const WANDER_CELLS: f64 = 0.3;

pub struct RealmBorder {
    pub points: Vec<DVec3>,
    /// The colour of the realm on its left, and on its right; `None` for wilderness. Neighbours differ.
    pub colours: [Option<usize>; 2],
}

/// A corner of cells, as a point of the cube's lattice, which every face agrees on.
type BorderCorner = [i32; 3];

struct BorderSegment {
    to: BorderCorner,
    ends: [DVec3; 2],
    /// The junction of a great river in one of its two cells.
    river: Option<DVec3>,
}

/// With the colour of each owner that has a border.
pub(super) fn trace(
    world: &Planet,
    owner: &Field<u16>,
    colour_count: usize,
) -> (Vec<RealmBorder>, BTreeMap<u16, usize>) {
    let sides = sides(world, owner);
    let colours = colours(sides.keys().copied(), colour_count);
    let key = world.recipe.seed_for("borders").key();
    let grid = &world.grid;
    let cell = grid.spacing_radians();
    let wander = |at: DVec3, cells: f64| {
        (at + smooth_noise(key, at / (cells * cell)).as_dvec3() * (WANDER_CELLS * cells * cell))
            .normalize()
    };
    let mut borders = Vec::new();
    for (pair, mut sides) in sides {
        let reached: BTreeSet<BorderCorner> = sides.values().map(|side| side.to).collect();
        let mut starts: Vec<BorderCorner> = sides.keys().copied().collect();
        starts.sort_by_key(|start| reached.contains(start));
        for mut at in starts {
            let mut points = Vec::new();
            let mut last = None;
            while let Some(BorderSegment { to, ends: [from, end], river }) = sides.remove(&at) {
                points.extend(last.is_none().then(|| wander(from, 1.0)));
                points.push(river.unwrap_or_else(|| wander(from.midpoint(end), 1.0)));
                at = to;
                last = Some(end);
            }
            let Some(last) = last else { continue };
            points.push(wander(last, 1.0));
            points.dedup();
            let colours = pair.map(|realm| colours.get(&realm).copied());
            borders.push(RealmBorder { points: rounded(&rounded(&points)), colours });
        }
    }
    (borders, colours)
}

/// For each pair of owners, the sides that have the first on their left, by the corner they start at.
fn sides(
    world: &Planet,
    owner: &Field<u16>,
) -> BTreeMap<[u16; 2], BTreeMap<BorderCorner, BorderSegment>> {
    let grid = &world.grid;
    let water = &world.hydrology;
    let corner = |face: Face, at: IVec2| {
        let chart: DVec2 = at.as_dvec2() / f64::from(grid.edge_cells());
        (face.on_cube(at, grid.edge_cells()).to_array(), face.direction(chart))
    };
    let mut all: BTreeMap<[u16; 2], BTreeMap<BorderCorner, BorderSegment>> = BTreeMap::new();
    for cell in (0..grid.cell_count()).filter(|&cell| owner[cell] != WILD) {
        for (&next, step) in grid.around(cell)[..4].iter().zip(Grid::STEPS.map(IVec2::from)) {
            let is_land = |cell: usize| !water.network.is_sea(cell);
            let is_ashore = is_land(cell) && is_land(next)
                || owner[next] != WILD && (is_land(cell) || is_land(next));
            if owner[next] >= owner[cell] || !is_ashore {
                continue;
            }
            let (face, x, y) = grid.position(cell);
            let end = |turn: IVec2| corner(face, IVec2::new(x, y) + (IVec2::ONE + step + turn) / 2);
            let (start, from) = end(-step.perp());
            let (to, end) = end(step.perp());
            let wetter =
                if water.discharge_m3s[cell] > water.discharge_m3s[next] { cell } else { next };
            let river = (water.discharge_m3s[wetter] > BORDER_RIVER_M3S)
                .then(|| water.junctions.place(wetter));
            let side = BorderSegment { to, ends: [from, end], river };
            all.entry([owner[cell], owner[next]]).or_default().insert(start, side);
        }
    }
    all
}

/// Greedy colouring, from a different first choice for each realm.
fn colours(pairs: impl Iterator<Item = [u16; 2]>, count: usize) -> BTreeMap<u16, usize> {
    let mut neighbours: BTreeMap<u16, Vec<u16>> = BTreeMap::new();
    for [a, b] in pairs {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let mut colours = BTreeMap::new();
    for (realm, others) in neighbours.into_iter().filter(|&(realm, _)| realm != WILD) {
        let mut choices = (0..count).map(|turn| (usize::from(realm) + turn) % count);
        let free =
            choices.find(|colour| others.iter().all(|other| colours.get(other) != Some(colour)));
        colours.insert(realm, free.unwrap_or(0));
    }
    colours
}

/// In [`Realms::owner`]; any other value is a realm's index plus one.
pub(super) const WILD: u16 = 0;
