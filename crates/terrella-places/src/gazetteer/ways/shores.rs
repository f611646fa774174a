//! Where land and sea really are near a coast, which the world's cells only roughly tell.
//!
//! The simple world is read as *plots*, four by four to a cell. A cell's *waypoint* is the plot that
//! ways pass through, and a link between two cells is sound if their waypoints are joined.

use std::collections::{HashMap, VecDeque};
use std::sync::OnceLock;

use glam::DVec3;
use terrella_detail::{Ground, PointSampler};
use terrella_planet::sphere::{Grid, TileId};
use terrella_planet::{Detail, Planet, Water};

use super::TravelMedium;
use crate::gazetteer::cells::{disc, parts, whole};

/// The fine coast lies within so many cells of the cells' own.
const COAST_CELLS: i32 = 2;
/// A place finds its element within so many cells, and a flood gives up after so many plots.
const ACCESS_CELLS: f64 = 2.5;
const MOST_FLOODED: usize = 160;
/// Of a cell's sixteen plots, so many are sea where a ship may lie.
const ANCHORAGE_PLOTS: usize = 10;
/// Lower ground may be sea on finer maps, and shallower sea may be land.
const MARGIN_M: f32 = 0.5;
/// Toward the valley's floor, as a share of the way from a cell's middle.
const VALLEY_PULL: f64 = 0.55;

/// Where a place reaches the cells of an element.
#[derive(Clone, Copy)]
pub(in crate::gazetteer) struct Access {
    pub at: DVec3,
    pub cell: usize,
}

pub(in crate::gazetteer) struct Landfall {
    pub ashore: DVec3,
    pub offshore: Access,
}

pub(in crate::gazetteer) struct CoastCheck<'a> {
    point_sampler: &'a PointSampler<'a>,
    world: &'a Planet,
    plots: Grid,
    chart: Option<&'a CoastChart>,
    /// `None` is a lake, or too near the sea's level to tell.
    elements: HashMap<usize, Option<TravelMedium>>,
    waypoints: HashMap<(usize, TravelMedium), Option<usize>>,
}

fn element_of(ground: Ground) -> Option<TravelMedium> {
    match ground.water {
        Water::Sea => (ground.elevation_m < -MARGIN_M).then_some(TravelMedium::Sea),
        water => (!water.is_lake() && ground.surface_m > MARGIN_M).then_some(TravelMedium::Land),
    }
}

/// The element of every plot, read a whole tile at a time when one of its plots is first asked for.
pub(in crate::gazetteer) struct CoastChart {
    side: i32,
    tiles: Vec<OnceLock<Vec<Option<TravelMedium>>>>,
}

impl CoastChart {
    pub fn new(world: &Planet) -> Self {
        let level = world.level_of(Detail::Simple);
        Self {
            side: (1 << level) / TileId::tiles_per_edge(level) as i32,
            tiles: TileId::all_at(level).map(|_| OnceLock::new()).collect(),
        }
    }

    fn element(
        &self,
        point_sampler: &PointSampler,
        plots: &Grid,
        plot: usize,
    ) -> Option<TravelMedium> {
        let ((face, x, y), side) = (plots.position(plot), self.side);
        let across = plots.edge_cells() / side;
        let read = || {
            let place = |index: i32| {
                plots.direction(plots.cell(
                    face,
                    x - x % side + index % side,
                    y - y % side + index / side,
                ))
            };
            let level = point_sampler.planet().level_of(Detail::Simple);
            point_sampler.in_one_tile((0..side * side).map(place), level).map(element_of).collect()
        };
        self.tiles[((i32::from(face.0) * across + y / side) * across + x / side) as usize]
            .get_or_init(read)[(y % side * side + x % side) as usize]
    }
}

/// Whether every cell within [`COAST_CELLS`] of one is so.
pub(in crate::gazetteer) fn is_all_around(
    grid: &Grid,
    cell: usize,
    is_so: impl Fn(usize) -> bool,
) -> bool {
    let (face, x, y) = grid.position(cell);
    let steps = || -COAST_CELLS..=COAST_CELLS;
    steps().all(|dy| steps().all(|dx| grid.wrapped_cell(face, x + dx, y + dy).is_none_or(&is_so)))
}

impl<'a> CoastCheck<'a> {
    pub fn new(point_sampler: &'a PointSampler<'a>) -> Self {
        let world = point_sampler.planet();
        let plots = Grid::new(1 << world.level_of(Detail::Simple), world.grid.radius_m());
        Self {
            point_sampler,
            world,
            plots,
            chart: None,
            elements: HashMap::new(),
            waypoints: HashMap::new(),
        }
    }

    /// For work all over the planet.
    pub fn charted(point_sampler: &'a PointSampler<'a>, chart: &'a CoastChart) -> Self {
        Self { chart: Some(chart), ..Self::new(point_sampler) }
    }

    /// Whether a cell is of an element beyond doubt.
    fn is_plainly(&self, cell: usize, element: TravelMedium) -> bool {
        let water = &self.world.hydrology;
        is_all_around(&self.world.grid, cell, |near| match element {
            TravelMedium::Land => {
                let is_lake = water.lakes.at(near).is_some_and(|lake| !lake.is_regional());
                !water.network.is_sea(near) && water.river_height_m[near] > 0.0 && !is_lake
            }
            _ => water.network.is_sea(near),
        })
    }

    fn is(&mut self, plot: usize, element: TravelMedium) -> bool {
        if let Some(chart) = self.chart {
            return chart.element(self.point_sampler, &self.plots, plot) == Some(element);
        }
        let read = || {
            element_of(
                self.point_sampler
                    .ground(self.plots.direction(plot), self.world.level_of(Detail::Simple)),
            )
        };
        *self.elements.entry(plot).or_insert_with(read) == Some(element)
    }

    fn cell_of(&self, plot: usize) -> usize {
        whole(&self.plots, plot, &self.world.grid)
    }

    /// Where ways would pass through a cell if it were all of their element.
    fn favoured(&self, cell: usize, element: TravelMedium) -> DVec3 {
        let middle = self.world.grid.direction(cell);
        match element {
            TravelMedium::Land => {
                middle.lerp(self.world.hydrology.junctions.place(cell), VALLEY_PULL).normalize()
            }
            _ => middle,
        }
    }

    /// The plot that is most surrounded by its like, and then nearest to the favoured place.
    fn waypoint_plot(&mut self, cell: usize, element: TravelMedium) -> Option<usize> {
        if let Some(&known) = self.waypoints.get(&(cell, element)) {
            return known;
        }
        let plots = self.plots.clone();
        let favoured = self.favoured(cell, element);
        let world = self.world;
        let is_sea = self.world.hydrology.network.is_sea(cell);
        let merit = |plot: usize| {
            (is_sea == (element == TravelMedium::Sea) && self.is(plot, element)).then_some(())?;
            let alike = plots.around(plot).into_iter().filter(|&of| self.is(of, element)).count();
            let away = plots.direction(plot).distance(favoured) / plots.spacing_radians();
            Some((alike as f64 - away, plot))
        };
        let best =
            parts(&world.grid, cell, &plots).filter_map(merit).max_by(|a, b| a.0.total_cmp(&b.0));
        *self.waypoints.entry((cell, element)).or_insert(best.map(|(_, plot)| plot))
    }

    pub(super) fn waypoint(&mut self, cell: usize, element: TravelMedium) -> DVec3 {
        let plot = (!self.is_plainly(cell, element)).then(|| self.waypoint_plot(cell, element));
        plot.flatten().map_or_else(|| self.favoured(cell, element), |of| self.plots.direction(of))
    }

    /// The plots of an element that join one by their sides, the nearest first, until `is_goal`.
    fn flood(
        &mut self,
        first: usize,
        element: TravelMedium,
        is_open: impl Fn(usize) -> bool,
        mut is_goal: impl FnMut(&mut Self, usize) -> bool,
    ) -> Option<usize> {
        let mut seen = vec![first];
        let mut waiting = VecDeque::from([first]);
        while let Some(plot) = waiting.pop_front().filter(|_| seen.len() < MOST_FLOODED) {
            if is_goal(self, plot) {
                return Some(plot);
            }
            for &next in &self.plots.around(plot)[..4] {
                if !seen.contains(&next) && is_open(self.cell_of(next)) && self.is(next, element) {
                    seen.push(next);
                    waiting.push_back(next);
                }
            }
        }
        None
    }

    pub(super) fn is_sound(&mut self, [from, to]: [usize; 2], element: TravelMedium) -> bool {
        if self.is_plainly(from, element) && self.is_plainly(to, element) {
            return true;
        }
        let (Some(first), Some(last)) =
            (self.waypoint_plot(from, element), self.waypoint_plot(to, element))
        else {
            return false;
        };
        let [around_from, around_to] = [from, to].map(|cell| self.world.grid.around(cell));
        let is_between = |cell: usize| {
            cell == from || cell == to || around_from.contains(&cell) && around_to.contains(&cell)
        };
        self.flood(first, element, is_between, |_, plot| plot == last).is_some()
    }

    /// The nearest cell whose waypoint a plot is joined to.
    fn joined_cell(&mut self, plot: usize, element: TravelMedium) -> Option<usize> {
        let is_waypoint = |shores: &mut Self, plot: usize| {
            let cell = shores.cell_of(plot);
            let plots = shores.plots.clone();
            let world = shores.world;
            let is_roomy = |shores: &mut Self| {
                let own = parts(&world.grid, cell, &plots).filter(|&of| shores.is(of, element));
                element == TravelMedium::Land || own.count() >= ANCHORAGE_PLOTS
            };
            shores.waypoint_plot(cell, element) == Some(plot) && is_roomy(shores)
        };
        self.flood(plot, element, |_| true, is_waypoint).map(|plot| self.cell_of(plot))
    }

    /// At or near a place; `None` if the element is out of its reach.
    pub fn access(&mut self, near: DVec3, element: TravelMedium) -> Option<Access> {
        let cell = self.world.grid.cell_at(near);
        if self.is_plainly(cell, element) {
            return Some(Access { at: near, cell });
        }
        let mut plots = disc(&self.plots, near, ACCESS_CELLS * self.world.grid.spacing_radians());
        plots.sort_by_cached_key(|&plot| self.plots.direction(plot).distance(near).to_bits());
        plots.into_iter().find_map(|plot| {
            let cell = self.is(plot, element).then(|| self.joined_cell(plot, element))??;
            Some(Access { at: self.plots.direction(plot), cell })
        })
    }

    /// The nearest shore of the open sea that can be walked to from a place.
    pub fn landfall(&mut self, near: DVec3) -> Option<Landfall> {
        let first = self.access(near, TravelMedium::Land)?.at;
        let first = self.plots.cell_at(first);
        let mut offshore = None;
        let ashore = self.flood(
            first,
            TravelMedium::Land,
            |_| true,
            |shores, plot| {
                offshore = shores.plots.around(plot).into_iter().find_map(|wet| {
                    let cell = shores
                        .is(wet, TravelMedium::Sea)
                        .then(|| shores.joined_cell(wet, TravelMedium::Sea))??;
                    Some(Access { at: shores.plots.direction(wet), cell })
                });
                offshore.is_some()
            },
        )?;
        Some(Landfall { ashore: self.plots.direction(ashore), offshore: offshore? })
    }

    /// The middle of the land that lies in some cells, if the sea parts it from all other.
    pub fn island(&mut self, cells: &[u32], fewest_plots: usize) -> Option<DVec3> {
        let plots = self.plots.clone();
        let world = self.world;
        let own = cells.iter().flat_map(|&cell| parts(&world.grid, cell as usize, &plots));
        let dry: Vec<usize> = own.filter(|&plot| self.is(plot, TravelMedium::Land)).collect();
        let alike = |plot: &&usize| {
            plots.around(**plot).into_iter().filter(|&of| self.is(of, TravelMedium::Land)).count()
        };
        let middle = *dry.iter().max_by_key(alike)?;
        let is_ours = |cell: usize| cells.binary_search(&(cell as u32)).is_ok();
        let mut count = 0;
        let abroad = self.flood(
            middle,
            TravelMedium::Land,
            |_| true,
            |shores, plot| {
                let cell = shores.cell_of(plot);
                count += 1;
                !is_ours(cell) && !world.grid.around(cell).into_iter().any(is_ours)
            },
        );
        (abroad.is_none() && count >= fewest_plots).then(|| plots.direction(middle))
    }
}
