//! The ways from town to town, and the goods that go along them.

use std::collections::HashMap;

use terrella_planet::algorithms::ShortestPaths;
use terrella_planet::terrain::RADIUS_KM;

use super::goods::Good;
use super::sites::Site;
use crate::gazetteer::Gazetteer;

/// A river of this flow carries barges.
const NAVIGABLE_M3S: f32 = 60.0;
/// Costs are in nominal kilometres of road. No good goes farther than this.
const FARTHEST: f32 = 1100.0;
const NEAR: f32 = 260.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TradeMode {
    Road,
    Downstream,
    Upstream,
    Sea,
}

#[derive(Clone, Copy)]
pub(super) struct TradeLink {
    pub to: usize,
    pub way: TradeMode,
    pub cost: f32,
}

/// One good, from the first town of a path to the last.
pub(super) struct Flow {
    pub good: &'static str,
    pub path: Vec<usize>,
}

/// Each town's links to the next, by road, by sea and by river.
pub(super) fn links(gazetteer: &Gazetteer, towns: &[Site]) -> Vec<Vec<TradeLink>> {
    let world = &gazetteer.world;
    let in_cell: HashMap<usize, usize> =
        towns.iter().enumerate().rev().map(|(index, site)| (site.cell, index)).collect();
    let mut links = vec![Vec::new(); towns.len()];
    for way in gazetteer.trade_ways(&towns.iter().map(|site| site.place).collect::<Vec<_>>()) {
        let ([a, b], length) = (way.towns, way.radians as f32 * RADIUS_KM);
        let (way, cost) =
            if way.is_by_sea { (TradeMode::Sea, 0.2 * length) } else { (TradeMode::Road, length) };
        links[a].push(TradeLink { to: b, way, cost });
        links[b].push(TradeLink { to: a, way, cost });
    }
    let cell_km = terrella_planet::terrain::cell_km(&world.grid);
    for (from, site) in towns.iter().enumerate().filter(|(_, site)| site.flow_m3s > NAVIGABLE_M3S) {
        let downstream = std::iter::successors(Some(site.cell), |&cell| {
            world.hydrology.network.land_receiver(cell)
        });
        let next = downstream
            .zip(0u16..1000)
            .skip(1)
            .find_map(|(cell, steps)| Some((*in_cell.get(&cell)?, f32::from(steps) * cell_km)));
        if let Some((to, length)) = next {
            links[from].push(TradeLink { to, way: TradeMode::Downstream, cost: 0.3 * length });
            links[to].push(TradeLink { to: from, way: TradeMode::Upstream, cost: 0.6 * length });
        }
    }
    links.iter_mut().for_each(|own| own.sort_by(|a, b| a.cost.total_cmp(&b.cost)));
    links
}

/// Every town within a cost of one, the nearest first. Each is tagged with the town before it.
pub(super) fn reach(
    links: &[Vec<TradeLink>],
    from: usize,
    most: f32,
) -> (Vec<usize>, ShortestPaths) {
    let mut paths = ShortestPaths::new(links.len(), most);
    paths.offer(from, 0.0, from);
    let mut reached = Vec::new();
    while let Some(town) = paths.settle_next() {
        reached.push(town);
        links[town]
            .iter()
            .for_each(|link| paths.offer(link.to, paths.costs[town] + link.cost, town));
    }
    (reached, paths)
}

/// Each of a town's goods goes to the best market where neither it nor its neighbours have any.
pub(super) fn flows_from(
    from: usize,
    towns: &[Site],
    goods: &[Vec<Good>],
    links: &[Vec<TradeLink>],
) -> Vec<Flow> {
    let (reached, paths) = reach(links, from, FARTHEST);
    let flow = |good: &Good| {
        let has = |town: usize| goods[town].iter().any(|own| own.name == good.name);
        let tell = &mut towns[from].tell(good.name);
        let mut worth = |town: usize| {
            let plenty =
                links[town].iter().filter(|link| link.to != from && has(link.to)).count() as f32;
            (towns[town].place.population as f32).sqrt()
                / (NEAR + paths.costs[town])
                / (1.0 + plenty)
                * (0.5 + tell.share())
        };
        let market = reached
            .iter()
            .filter(|&&town| !has(town))
            .map(|&town| (worth(town), town))
            .max_by(|a, b| a.0.total_cmp(&b.0))?
            .1;
        Some(Flow { good: good.name, path: paths.path(from, market) })
    };
    goods[from].iter().take(3).filter_map(flow).collect()
}
