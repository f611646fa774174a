//! A plan on its way through the steps, and what one step leaves for the next.

use glam::DVec2;
use terrella_planet::algorithms::FlatRaster;

use super::geometry::{Footprints, middle, resampled, span, strip};
use super::graph::{STEP_M, StreetGraph};
use super::{Building, Street, TownBrief, TownPlan, TownSite, site};

/// The remoteness of ground that the town never reaches.
pub(super) const COUNTRY: f32 = 9.0;
/// A brook with less water runs under a street in a culvert.
const LEAST_BRIDGED_M3S: f32 = 0.15;
const LONGEST_BRIDGE_M: f64 = 420.0;

pub(super) struct TownLayout<'a> {
    pub brief: &'a TownBrief,
    pub site: &'a TownSite,
    pub graph: StreetGraph,
    pub taken: Footprints,
    /// The ground that is quicker to reach from the market, as a share of the town's: 1 at its edge.
    pub remoteness: FlatRaster,
    /// On the shore.
    pub harbour: Option<DVec2>,
    /// The castle's curtain wall, and the town's.
    pub castle: Option<Vec<DVec2>>,
    pub enceinte: Option<Vec<DVec2>>,
    pub plan: TownPlan,
}

impl<'a> TownLayout<'a> {
    pub fn new(brief: &'a TownBrief, site: &'a TownSite) -> Self {
        let plan = TownPlan {
            id: brief.id.clone(),
            name: brief.name.clone(),
            frame: brief.frame,
            reach_m: site.reach_m,
            is_ruin: brief.kind == crate::world_state::PlaceKind::Ruin,
            wall_width_m: if brief.people > 50_000.0 { 4.0 } else { 2.8 },
            ..TownPlan::default()
        };
        let remoteness = site.height_m.map(|_| COUNTRY);
        Self {
            brief,
            site,
            graph: StreetGraph::new(site.reach_m),
            taken: Footprints::new(site.reach_m),
            remoteness,
            harbour: None,
            castle: None,
            enceinte: None,
            plan,
        }
    }

    pub fn remoteness(&self, at: DVec2) -> f64 {
        self.remoteness.values[self.site.node(at)].into()
    }

    /// Lays what is passable of a line, with a bridge over any water that is no wider than `bridge_m`.
    pub fn lay_street(&mut self, line: &[DVec2], width_m: f64, bridge_m: f64) {
        let line = resampled(line, STEP_M);
        let is_wet = |at: &DVec2| self.site.shore(*at) < 4.0 || !self.site.is_within(*at);
        let mut stretches = vec![Vec::new()];
        let runs: Vec<&[DVec2]> = line.chunk_by(|a, b| is_wet(a) == is_wet(b)).collect();
        for (index, &run) in runs.iter().enumerate() {
            let is_bridged =
                (1..runs.len() - 1).contains(&index) && (run.len() as f64) * STEP_M < bridge_m;
            match stretches.last_mut().filter(|_| !is_wet(&run[0]) || is_bridged) {
                Some(stretch) => stretch.extend(run),
                None => stretches.push(Vec::new()),
            }
        }
        for line in stretches.into_iter().filter(|line| line.len() > 3) {
            self.graph.merge(Street { line, width_m, is_main: false, name: None });
        }
    }

    /// From here on no street is added, and nothing may stand on one.
    pub fn fix_streets(&mut self) {
        self.plan.streets = self.graph.streets();
        let site = self.site;
        for street in &self.plan.streets {
            street
                .line
                .array_windows()
                .for_each(|&ends| self.taken.take(&strip(ends, street.width_m - 0.5)));
            let is_wet = |at: &DVec2| {
                site.shore(*at) < 3.0
                    || site.read_at(&site.brook_m, *at) < 4.5
                        && site.flow_m3s.values[site.node(*at)] > LEAST_BRIDGED_M3S
            };
            let points = resampled(&street.line, 3.0);
            for run in points
                .chunk_by(|a, b| is_wet(a) == is_wet(b))
                .filter(|run| run.len() > 1 && is_wet(&run[0]))
            {
                let ends = [run[0], run[run.len() - 1]];
                let is_across = site.shore(run[run.len() / 2]) < 0.0
                    || ends[0].distance(ends[1]) < 3.0 * site::STEP_M;
                if is_across && ends[0].distance(ends[1]) < LONGEST_BRIDGE_M {
                    self.plan.bridges.push((ends, street.width_m));
                }
            }
        }
    }

    /// If its ground is free and sound. A castle terraces any slope.
    pub fn try_build(&mut self, building: Building) -> bool {
        let outline = &building.outline;
        let is_terraced =
            self.castle.as_ref().is_some_and(|curtain| super::holds(curtain, middle(outline)))
                && outline.iter().all(|&corner| self.site.is_dry(corner));
        let fits = (is_terraced || self.site.bears(outline)) && self.taken.is_free(outline);
        if fits {
            self.build(building);
        }
        fits
    }

    pub fn build(&mut self, building: Building) {
        self.taken.take(&building.outline);
        self.plan.buildings.push(building);
    }

    pub fn finish(mut self) -> TownPlan {
        let site = self.site;
        let mut cleared =
            self.remoteness.map(|remoteness| remoteness < 1.0 && self.brief.is_town());
        let built = self.plan.buildings.iter().map(|building| &building.outline);
        for outline in built
            .chain(&self.plan.squares)
            .chain(&self.castle)
            .chain(self.plan.parcels.iter().map(|parcel| &parcel.outline))
        {
            let [xs, ys] = [DVec2::X, DVec2::Y].map(|axis| span(outline, axis));
            let [low, high] = [0, 1].map(|end| site.node(DVec2::new(xs[end], ys[end])));
            let nodes = (low / site.side..=high / site.side)
                .flat_map(|y| (low % site.side..=high % site.side).map(move |x| y * site.side + x));
            nodes
                .filter(|&node| super::holds(outline, site.position(node)))
                .chain([site.node(middle(outline))])
                .for_each(|node| cleared.values[node] = true);
        }
        let mut reaches_m: Vec<f64> = self
            .plan
            .buildings
            .iter()
            .map(|building| building.outline[0].abs().max_element())
            .collect();
        reaches_m.sort_by(f64::total_cmp);
        let most_m = reaches_m.get(reaches_m.len() * 97 / 100).copied().unwrap_or(0.0);
        let built_reach_m = (1.12 * most_m + 50.0)
            .max(self.harbour.map_or(0.0, |at| at.abs().max_element() + 90.0));
        self.plan.cleared = Some(cleared.grown(1));
        TownPlan {
            built_reach_m,
            has_walls: self.enceinte.is_some(),
            has_castle: self.castle.is_some(),
            ..self.plan
        }
    }
}
