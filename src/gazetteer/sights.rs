//! The places most worth a visit: the records, and the best of each landscape.

use glam::DVec3;

use super::settle::Site;
use super::{Gazetteer, Place, settle_all};
use crate::detail::Spotter;
use crate::terrain::RADIUS_KM;
use crate::world::{Character, Kind};

/// So many of the highest cells' peaks are followed down to their summits.
const RIVAL_PEAKS: usize = 10;
/// Landscapes are compared at one cell in this many.
const LANDSCAPE_STRIDE: usize = 23;

type Merit = fn(&Character) -> f32;
/// Each with the kinds of area that can lend it a name.
const LANDSCAPES: [(&str, &[Kind], Merit); 6] = [
    ("Sharpest mountains", &[Kind::Range], |land| land.youth * (1.0 - land.ice) * land.relief_m),
    ("Best glaciated valleys", &HIGHLANDS, |land| land.ice * land.relief_m * land.youth),
    ("Best tableland", &DRYLANDS, |land| land.plateau * land.aridity * land.relief_m),
    ("Best folded ridges", &HIGHLANDS, |land| land.folding * land.relief_m),
    ("Best desert basins", &DRYLANDS, |land| land.faulting * land.aridity * land.relief_m),
    ("Best karst", &HIGHLANDS, |land| land.karst * land.relief_m),
];
const HIGHLANDS: [Kind; 3] = [Kind::Range, Kind::Hills, Kind::Plateau];
const DRYLANDS: [Kind; 2] = [Kind::Plateau, Kind::Desert];
const WATERS: [Kind; 3] = [Kind::Gulf, Kind::Sea, Kind::Ocean];
const LEAST_MERIT: f32 = 60.0;

#[derive(Clone)]
pub(crate) struct Sight {
    pub title: &'static str,
    /// A landscape has the name of the least area around it, and no id.
    pub place: Place,
}

impl Gazetteer {
    pub fn sights(&self) -> Vec<Sight> {
        let world = &self.world;
        let most = |kinds: &[Kind], of: &dyn Fn(&Place) -> f64| {
            let places = self.places.iter().rev().filter(|place| kinds.contains(&place.kind));
            places.max_by(|a, b| of(a).total_cmp(&of(b))).cloned()
        };
        let first = |kind: Kind| self.of_kind(kind).next().cloned();
        let river = |of: fn(&super::place::Course) -> f64| {
            most(&[Kind::River], &|p| p.course().map_or(0.0, of))
        };
        let sights = [
            ("Highest peak", self.highest()),
            ("Longest river", river(|course| course.length_km)),
            ("Greatest river", river(|course| course.discharge_m3s.into())),
            ("Deepest canyon", first(Kind::Canyon)),
            ("Longest fjord", first(Kind::Fjord)),
            ("Greatest volcano", first(Kind::Volcano)),
            ("Largest delta", first(Kind::Delta)),
            ("Longest range", first(Kind::Range)),
            ("Largest lake", most(&[Kind::Lake], &Place::area_km2)),
            ("Largest island", most(&[Kind::Island], &Place::area_km2)),
            ("Largest desert", most(&[Kind::Desert], &Place::area_km2)),
            ("Largest forest", most(&[Kind::Forest], &Place::area_km2)),
            (
                "Largest city",
                most(&[Kind::Capital, Kind::City, Kind::Town], &|p| p.population as f64),
            ),
            ("Largest realm", most(&[Kind::Realm], &Place::area_km2)),
            ("Deepest sea", self.deepest()),
        ];
        let dry = (0..world.grid.cell_count()).step_by(LANDSCAPE_STRIDE).filter(|&cell| {
            world.terrain.elevation_m[cell] > 0.0 && world.climate.mean_temperature_c[cell] > -7.0
        });
        let lands: Vec<(DVec3, Character)> = dry
            .map(|cell| world.grid.direction(cell))
            .map(|at| (at, world.character(at)))
            .collect();
        let best = |(title, kinds, merit): (&'static str, &[Kind], Merit)| {
            let mut good: Vec<_> =
                lands.iter().filter(|(_, land)| merit(land) > LEAST_MERIT).collect();
            good.sort_by(|a, b| merit(&b.1).total_cmp(&merit(&a.1)));
            (title, good.into_iter().find_map(|&(at, _)| self.named_for(at, kinds)))
        };
        let all = sights.into_iter().chain(LANDSCAPES.map(best));
        let sights: Vec<Sight> =
            all.filter_map(|(title, place)| Some(Sight { title, place: place? })).collect();
        settle_all(world, &sights.iter().map(|sight| &sight.place).collect::<Vec<_>>());
        sights
    }

    fn highest(&self) -> Option<Place> {
        let (world, spotter) = (&self.world, Spotter::new(&self.world));
        let mut peaks: Vec<&Place> =
            self.of_kind(Kind::Peak).chain(self.of_kind(Kind::Volcano)).collect();
        peaks.sort_by_key(|peak| -world.terrain.elevation_m.nearest(peak.near) as i32);
        peaks
            .into_iter()
            .take(RIVAL_PEAKS)
            .max_by_key(|peak| peak.settled(&spotter).height_m as i32)
            .cloned()
    }

    fn deepest(&self) -> Option<Place> {
        let height_m = &self.world.terrain.elevation_m;
        let cell = (0..height_m.len()).min_by(|&a, &b| height_m[a].total_cmp(&height_m[b]))?;
        self.named_for(self.world.grid.direction(cell), &WATERS)
    }

    /// A spot that bears the name of the least area around it, if that is of one of some kinds.
    fn named_for(&self, at: DVec3, kinds: &[Kind]) -> Option<Place> {
        let is_sea = kinds == WATERS;
        let holds = |area: &&Place| {
            kinds.contains(&area.kind) && area.region().is_some_and(|of| of.holds(at, is_sea))
        };
        let area = self
            .places
            .iter()
            .filter(holds)
            .min_by(|a, b| a.area_km2().total_cmp(&b.area_km2()))?;
        let kind = if is_sea { Kind::Sea } else { Kind::Hills };
        Some(Place {
            name: area.name.clone(),
            ..Place::point(kind, at, Site::Fixed, 0.1 * RADIUS_KM)
        })
    }
}
