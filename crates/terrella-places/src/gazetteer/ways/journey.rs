//! The quickest way between two places, over land or under sail, and how long it takes.

use std::collections::HashMap;

use glam::{DVec3, Vec2};
use rayon::prelude::*;
use terrella_detail::PointSampler;
use terrella_planet::base::math::lerp;
use terrella_planet::{Detail, Error, LatLon, Planet, Progress, Result, Water};

use super::alignment::{Alignment, Trace};
use super::crossings::Crossing;
use super::finder::PathFinder;
use super::itinerary::{Day, days};
use super::lanes::{sea_room_cost, tightened};
use super::roads::travel_cost;
use super::router::NAVIGABLE_M3S;
use super::shores::Access;
use super::{CoastCheck, Road, TravelMedium};
use crate::gazetteer::cells::{disc, length, rounded};
use crate::gazetteer::place::SiteKind;
use crate::gazetteer::siting::is_by_sea;
use crate::gazetteer::{Gazetteer, NamedPlace};
use crate::world_state::PlaceKind;

/// Kilometres a day, on a road and across good, level country.
const FOOT_KM: [f32; 2] = [30.0, 20.0];
const HORSE_KM: [f32; 2] = [55.0, 32.0];
/// A ship makes this many kilometres a day in a calm, and this many more for each m/s of a fair wind,
/// up to her hull's speed.
const DRIFTING_KM: f32 = 35.0;
const SAILING_KM_PER_M_S: f32 = 28.0;
const FASTEST_SHIP_KM: f32 = 230.0;
/// The share of that which she makes good when she has to beat against it.
const BEATING_SHARE: f32 = 0.25;
const KM_A_DAY_PER_M_S: f32 = 86.4;
/// On a river, with the stream and towed against it.
const RIVER_KM: [f32; 2] = [70.0, 25.0];
/// No ship passes a reach that falls more steeply.
const STEEPEST_NAVIGABLE: f32 = 0.001;
/// A ship is boarded from a great river within so many cells.
const CELLS_TO_RIVER: f64 = 1.5;
/// How often another way is sought, when the regional maps show one to be cut.
const MOST_ATTEMPTS: usize = 8;

/// How a journey is made.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::VariantArray,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Travel {
    /// By road, and else across country
    #[default]
    Foot,
    /// The same, faster on easy ground
    Horse,
    /// Under sail, at sea and on great rivers
    Ship,
}

#[derive(Clone, Debug, Default)]
pub struct Journey {
    pub way: Vec<LatLon>,
    pub length_km: f64,
    /// Over land, the first is on foot and the second on horse. At sea both are under sail.
    pub days: [f64; 2],
    pub itinerary: Vec<Day>,
}

/// A way on the regional maps.
#[derive(Default)]
pub(super) struct Passage<'g> {
    pub points: Vec<DVec3>,
    /// Each with its road, unless it is across country.
    pub crossings: Vec<(Crossing, Option<&'g Road>)>,
    /// To each point, in the two ways of [`Journey::days`].
    pub days: Vec<[f64; 2]>,
}

struct Traveller<'g> {
    world: &'g Planet,
    by: Travel,
    month: Option<usize>,
    has_road: Vec<bool>,
    /// By their first two cells from either end, and whether that end is their last.
    roads: HashMap<[usize; 2], (&'g Road, bool)>,
}

/// Month 0 is January; with none, the winds are the year's mean.
pub fn journey(
    gazetteer: &Gazetteer,
    stops: &[LatLon],
    by: Travel,
    month: Option<usize>,
    progress: &Progress,
) -> Result<Journey> {
    progress.begin("Finding the way", 0.0..1.0)?;
    let traveller = Traveller::new(gazetteer, by, month);
    let mut whole = Passage::default();
    for &leg in stops.array_windows() {
        let passage = traveller.passage(leg, progress)?;
        let before = whole.days.last().copied().unwrap_or_default();
        whole
            .days
            .extend(passage.days.iter().map(|days| [days[0] + before[0], days[1] + before[1]]));
        whole.points.extend(passage.points);
        whole.crossings.extend(passage.crossings);
    }
    Ok(Journey {
        length_km: length(&whole.points) * gazetteer.world.recipe.radius_km,
        days: whole.days.last().copied().unwrap_or_default(),
        itinerary: days(gazetteer, &whole, by),
        way: whole.points.into_iter().map(LatLon::of).collect(),
    })
}

impl<'g> Traveller<'g> {
    fn new(gazetteer: &'g Gazetteer, by: Travel, month: Option<usize>) -> Self {
        let world = &gazetteer.world;
        let mut has_road = vec![false; world.grid.cell_count()];
        let mut roads = HashMap::new();
        for road in (by != Travel::Ship).then(|| gazetteer.roads()).into_iter().flatten() {
            road.cells.iter().for_each(|&cell| has_road[cell] = true);
            if let (&[first, second, ..], &[.., before, last]) = (&road.cells[..], &road.cells[..])
                && !road.alignment.is_fixed()
            {
                roads.extend([([first, second], (road, false)), ([last, before], (road, true))]);
            }
        }
        Self { world, by, month, has_road, roads }
    }

    fn is_sea(&self, cell: usize) -> bool {
        self.world.hydrology.network.is_sea(cell)
    }

    /// Whether a ship may go between a cell and the one that it drains to.
    fn is_navigable(&self, cell: usize) -> bool {
        let water = &self.world.hydrology;
        let level_m =
            |cell: usize| if self.is_sea(cell) { 0.0 } else { water.river_height_m[cell].max(0.0) };
        let most_fall_m = STEEPEST_NAVIGABLE * self.world.grid.spacing_m() as f32;
        water.discharge_m3s[cell] >= NAVIGABLE_M3S
            && water
                .network
                .receiver(cell)
                .is_some_and(|next| level_m(cell) - level_m(next) < most_fall_m)
    }

    fn days_a_km(&self, from: usize, to: usize, by: Travel) -> Option<f32> {
        let drains = |from: usize, to: usize| {
            self.world.hydrology.network.receiver(from) == Some(to) && self.is_navigable(from)
        };
        match by {
            Travel::Ship if self.is_sea(from) && self.is_sea(to) => {
                Some(1.0 / sailing_km(self.world, from, to, self.month))
            }
            Travel::Ship if drains(from, to) => Some(1.0 / RIVER_KM[0]),
            Travel::Ship => drains(to, from).then_some(1.0 / RIVER_KM[1]),
            _ => {
                let km = if by == Travel::Foot { FOOT_KM } else { HORSE_KM };
                let is_road = self.has_road[from] && self.has_road[to];
                Some(travel_cost(self.world, from, to)?.sqrt() / km[usize::from(!is_road)])
            }
        }
    }

    fn access(&self, shores: &mut CoastCheck, place: LatLon) -> Result<Access> {
        let at = place.direction();
        let grid = &self.world.grid;
        if self.by != Travel::Ship {
            let access = shores.access(at, TravelMedium::Land);
            return access.ok_or_else(|| Error::Invalid(format!("{place:.2} is not on land")));
        }
        let rivers = disc(grid, at, CELLS_TO_RIVER * grid.spacing_radians()).into_iter();
        let rivers = rivers.filter(|&cell| !self.is_sea(cell) && self.is_navigable(cell));
        let rivers =
            rivers.map(|cell| Access { at: self.world.hydrology.junctions.place(cell), cell });
        let quays = shores.access(at, TravelMedium::Sea).into_iter().chain(rivers);
        let nearest = quays.min_by(|a, b| a.at.distance(at).total_cmp(&b.at.distance(at)));
        nearest.ok_or_else(|| {
            Error::Invalid(format!("{place:.2} is not by the sea, nor by a great river"))
        })
    }

    fn passage(&self, [from, to]: [LatLon; 2], progress: &Progress) -> Result<Passage<'g>> {
        let world = self.world;
        let point_sampler = PointSampler::new(self.world);
        let mut shores = CoastCheck::new(&point_sampler);
        let mut finder = PathFinder::new(&world.grid);
        let accesses = [self.access(&mut shores, from)?, self.access(&mut shores, to)?];
        let element = if self.by == Travel::Ship { TravelMedium::Sea } else { TravelMedium::Land };
        let usual = 1.0 / [FOOT_KM[0], HORSE_KM[0], 0.7 * FASTEST_SHIP_KM][self.by as usize];
        let cost = |from: usize, to: usize| {
            let is_at_sea = self.by == Travel::Ship && self.is_sea(to);
            let room = if is_at_sea { sea_room_cost(world, to).sqrt() } else { 1.0 };
            Some(room * self.days_a_km(from, to, self.by)?).filter(|_| !progress.is_cancelled())
        };
        for attempt in 0..MOST_ATTEMPTS {
            let is_sound = |link: [usize; 2]| {
                self.by == Travel::Ship && !link.iter().all(|&cell| self.is_sea(cell))
                    || shores.is_sound(link, element)
            };
            let ends = accesses.map(|access| access.cell);
            let Some(cells) = finder.sound_way(ends, [usual, f32::INFINITY], cost, is_sound) else {
                break;
            };
            // What cuts a ship's way again and again is the bar of its own harbour, so it lies outside.
            let is_moored_off = self.by == Travel::Ship && 2 * attempt >= MOST_ATTEMPTS;
            let stops = [(from, accesses[0].at), (to, accesses[1].at)].map(|(stop, access)| {
                (if is_moored_off { access } else { stop.direction() }, access)
            });
            let (mut passage, lapses) = self.fitted(&cells, stops, &mut shores, progress)?;
            let link_at = |at: &DVec3| {
                let away = |link: &&[usize; 2]| {
                    link.iter().map(|&of| world.grid.direction(of).distance(*at)).sum::<f64>()
                };
                cells.array_windows().min_by(|a, b| away(a).total_cmp(&away(b))).copied()
            };
            let cut: Vec<[usize; 2]> = lapses.iter().filter_map(link_at).collect();
            if lapses.is_empty() {
                passage.days = self.timed(&passage.points, &cells);
                return Ok(passage);
            }
            cut.into_iter().for_each(|link| finder.bar(link));
        }
        progress.check()?;
        let medium = if self.by == Travel::Ship { "by sea" } else { "over land" };
        Err(Error::Invalid(format!("there is no way {medium} from {from:.2} to {to:.2}")))
    }

    /// The road that a run of cells begins with, and whether it goes against the road's own order.
    fn road_along(&self, cells: &[usize]) -> Option<(&'g Road, bool)> {
        let &(road, is_reversed) = self.roads.get(cells.first_chunk::<2>()?)?;
        let along = cells.get(..road.cells.len())?;
        (if is_reversed { along.iter().rev().eq(&road.cells) } else { along == road.cells })
            .then_some((road, is_reversed))
    }

    /// The way through some cells, and where it is cut. Each of `stops` is an end, and its access.
    fn fitted(
        &self,
        cells: &[usize],
        stops: [(DVec3, DVec3); 2],
        shores: &mut CoastCheck,
        progress: &Progress,
    ) -> Result<(Passage<'g>, Vec<DVec3>)> {
        let world = self.world;
        let element = match self.by {
            Travel::Ship if cells.iter().all(|&cell| self.is_sea(cell)) => TravelMedium::Sea,
            Travel::Ship => TravelMedium::Waterways,
            _ => TravelMedium::Land,
        };
        let waypoint = |&cell: &usize| match element {
            TravelMedium::Land => shores.waypoint(cell, TravelMedium::Land),
            _ if self.is_sea(cell) => shores.waypoint(cell, TravelMedium::Sea),
            _ => world.hydrology.junctions.place(cell),
        };
        let mut line: Vec<DVec3> = cells.iter().map(waypoint).collect();
        if self.by == Travel::Ship {
            line = tightened(world, line);
        }
        let point_sampler = PointSampler::for_places(world, line.iter().copied());
        let [start, end] =
            stops.map(|(stop, access)| terminus(&point_sampler, element, stop, access));

        // The roads that it follows from end to end, with the stretches of its own before each.
        let mut pieces = Vec::new();
        let mut open = (vec![start.0], start.1);
        let mut index = 0;
        let mut close =
            |(mut points, first): (Vec<DVec3>, Option<NamedPlace>), (at, last), road| {
                points.push(at);
                pieces.push((Alignment::new(world, element, points, [first, last]), road));
            };
        while index < cells.len() {
            let Some((road, is_reversed)) = self.road_along(&cells[index..]) else {
                open.0.extend((index > 0 && index + 1 < cells.len()).then_some(line[index]));
                index += 1;
                continue;
            };
            let tip = |is_last: bool| {
                let at = road.points[if is_last { road.points.len() - 1 } else { 0 }];
                (at, road.ends[usize::from(is_last)].clone())
            };
            let (next, town) = tip(!is_reversed);
            close(
                std::mem::replace(&mut open, (vec![next], town)),
                tip(is_reversed),
                Some((road, is_reversed)),
            );
            index += road.cells.len() - 1;
            index += usize::from(self.road_along(&cells[index..]).is_none());
        }
        close(open, end, None);

        let parts = pieces.iter().flat_map(|(own, road)| {
            [Some((own, None)), road.map(|of: (&'g Road, bool)| (&of.0.alignment, Some(of)))]
        });
        let parts: Vec<_> = parts.flatten().collect();
        let traces =
            parts.par_iter().map(|(alignment, _)| alignment.regional(&point_sampler, progress));
        let traces: Vec<Trace> = traces.collect::<Result<_>>()?;
        let mut passage = Passage::default();
        let mut lapses = Vec::new();
        for (mut trace, (_, road)) in traces.into_iter().zip(parts) {
            if road.is_some_and(|(_, is_reversed)| is_reversed) {
                trace.points.reverse();
            }
            passage.points.extend(trace.points);
            passage
                .crossings
                .extend(trace.crossings.into_iter().map(|of| (of, road.map(|road| road.0))));
            lapses.extend(trace.lapses);
        }
        passage.points.dedup();
        passage.points = rounded(&passage.points);
        Ok((passage, lapses))
    }

    /// The days to each point, at the pace of the cells that are as far along.
    fn timed(&self, points: &[DVec3], cells: &[usize]) -> Vec<[f64; 2]> {
        let ways =
            if self.by == Travel::Ship { [Travel::Ship; 2] } else { [Travel::Foot, Travel::Horse] };
        let paces = ways.map(|by| {
            let steps =
                cells.array_windows().copied().chain((cells.len() == 1).then(|| [cells[0]; 2]));
            steps
                .map(|[a, b]| self.days_a_km(a, b, by).unwrap_or(1.0 / RIVER_KM[1]))
                .collect::<Vec<f32>>()
        });
        let whole = length(points).max(1e-12);
        let mut gone = 0.0;
        let mut days = [0.0; 2];
        let onward = points.array_windows().map(|step: &[DVec3; 2]| {
            let index = ((gone / whole * paces[0].len() as f64) as usize).min(paces[0].len() - 1);
            let radians = length(step);
            gone += radians;
            days = [0, 1].map(|way| {
                days[way] + radians * self.world.recipe.radius_km * f64::from(paces[way][index])
            });
            days
        });
        std::iter::once([0.0; 2]).chain(onward).collect()
    }
}

/// Where a way ends: at its stop if that is on its element, and else as near as it can come.
fn terminus(
    point_sampler: &PointSampler,
    element: TravelMedium,
    stop: DVec3,
    access: DVec3,
) -> (DVec3, Option<NamedPlace>) {
    let ground = point_sampler.ground(stop, point_sampler.planet().level_of(Detail::Regional));
    let is_reached = match element {
        TravelMedium::Land => !ground.water.is_still(),
        _ => ground.water == Water::Sea || is_by_sea(point_sampler, stop),
    };
    let is_by_river =
        element == TravelMedium::Waterways && ground.river_discharge_m3s > NAVIGABLE_M3S;
    let place = is_reached.then(|| NamedPlace::point(PlaceKind::Town, stop, SiteKind::Fixed, 1.0));
    (if is_reached || is_by_river { stop } else { access }, place)
}

/// Kilometres a day, from one cell toward the next.
fn sailing_km(world: &Planet, from: usize, to: usize, month: Option<usize>) -> f32 {
    let at = world.grid.direction(to);
    let (east, north) = LatLon::of(at).east_north();
    let ahead = at - world.grid.direction(from);
    let heading = Vec2::new(ahead.dot(east) as f32, ahead.dot(north) as f32).normalize_or_zero();
    let months = month.map_or([0, 3, 6, 9].to_vec(), |month| vec![month]);
    let in_month = |&month: &usize| {
        let wind = world.climate.wind_m_s(at, month);
        let fairness = (1.0 + 1.3 * heading.dot(wind.normalize_or_zero())).clamp(0.0, 1.0);
        let driven_km = SAILING_KM_PER_M_S * wind.length() * lerp(BEATING_SHARE, 1.0, fairness);
        let carried_km = KM_A_DAY_PER_M_S * world.climate.current_m_s(at, month).dot(heading);
        ((DRIFTING_KM + driven_km).min(FASTEST_SHIP_KM) + carried_km).max(0.5 * DRIFTING_KM)
    };
    months.iter().map(in_month).sum::<f32>() / months.len() as f32
}
