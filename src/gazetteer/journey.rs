//! The quickest way between two places, over land or under sail, and how long it takes.

use glam::{DVec3, Vec2};

use super::Gazetteer;
use super::cells::{disc, length, rounded};
use super::lanes::tighten;
use super::roads::{going, waypoint};
use super::ways::Finder;
use crate::base::math::lerp;
use crate::{Error, LatLon, Result, World};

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
/// A traveller starts from the nearest land, or the nearest sea, within so many cells.
const CELLS_TO_START: f64 = 2.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Travel {
    #[default]
    Foot,
    Horse,
    Ship,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Journey {
    pub way: Vec<LatLon>,
    pub length_km: f64,
    /// Over land, the first is on foot and the second on horse. At sea both are under sail.
    pub days: [f64; 2],
}

/// Month 0 is January; with none, the winds are the year's mean.
pub(crate) fn journey(
    gazetteer: &Gazetteer,
    stops: &[LatLon],
    by: Travel,
    month: Option<usize>,
) -> Result<Journey> {
    let (world, is_sailing) = (&gazetteer.world, by == Travel::Ship);
    let mut has_road = vec![false; world.grid.cell_count()];
    if !is_sailing {
        gazetteer.roads().flat_map(|road| &road.cells).for_each(|&cell| has_road[cell] = true);
    }
    let days_a_km = |from: usize, to: usize, by: Travel| match by {
        Travel::Ship => {
            world.hydrology.network.is_sea(to).then(|| 1.0 / sailing_km(world, from, to, month))
        }
        _ => {
            let km = if by == Travel::Foot { FOOT_KM } else { HORSE_KM };
            let is_road = has_road[from] && has_road[to];
            Some(going(world, from, to)?.sqrt() / km[usize::from(!is_road)])
        }
    };
    let (mut whole, mut finder) = (Journey::default(), Finder::new(&world.grid));
    for &[from, to] in stops.array_windows() {
        let ends = [start(world, from, is_sailing)?, start(world, to, is_sailing)?];
        let usual = 1.0 / [FOOT_KM[0], HORSE_KM[0], 0.7 * FASTEST_SHIP_KM][by as usize];
        let no_way = || {
            let medium = if is_sailing { "by sea" } else { "over land" };
            Error::Invalid(format!("there is no way {medium} from {from:.2} to {to:.2}"))
        };
        let cells = finder
            .way(ends, [usual, f32::INFINITY], |a, b| days_a_km(a, b, by))
            .ok_or_else(no_way)?;
        let place = |&cell: &usize| {
            if is_sailing { world.grid.direction(cell) } else { waypoint(world, cell) }
        };
        let mut line: Vec<DVec3> = cells.iter().map(place).collect();
        if is_sailing {
            tighten(&mut line, |at| world.terrain.elevation_m.sample(at) < -20.0);
        }
        let inner = line.get(1..line.len() - 1).unwrap_or_default();
        let line = rounded(&[&[from.direction()], inner, &[to.direction()]].concat());
        let length_km = length(&line) * world.recipe.radius_km;
        let ways = if is_sailing { [Travel::Ship; 2] } else { [Travel::Foot, Travel::Horse] };
        for (days, by) in whole.days.iter_mut().zip(ways) {
            let steps = cells.array_windows().chain((cells.len() == 1).then_some(&ends));
            let paces: Vec<f32> = steps.filter_map(|&[a, b]| days_a_km(a, b, by)).collect();
            *days += length_km * f64::from(paces.iter().sum::<f32>()) / paces.len().max(1) as f64;
        }
        whole.length_km += length_km;
        whole.way.extend(line.into_iter().map(LatLon::of));
    }
    Ok(whole)
}

fn start(world: &World, place: LatLon, is_sailing: bool) -> Result<usize> {
    let (grid, at) = (&world.grid, place.direction());
    let suits = |&cell: &usize| match is_sailing {
        true => world.hydrology.network.is_sea(cell),
        false => going(world, cell, cell).is_some(),
    };
    let near = disc(grid, at, CELLS_TO_START * grid.spacing_radians()).into_iter();
    let away = |cell: &usize| grid.direction(*cell).distance(at);
    near.filter(suits).min_by(|a, b| away(a).total_cmp(&away(b))).ok_or_else(|| {
        let fault = if is_sailing { "is not by the sea" } else { "is not on land" };
        Error::Invalid(format!("{place:.2} {fault}"))
    })
}

/// Kilometres a day, from one cell toward the next.
fn sailing_km(world: &World, from: usize, to: usize, month: Option<usize>) -> f32 {
    let at = world.grid.direction(to);
    let ((east, north), ahead) = (LatLon::of(at).east_north(), at - world.grid.direction(from));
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
