//! The places most worth a visit: the records, and the best of each landscape.

use glam::DVec3;
use terrella_detail::PointSampler;
use terrella_planet::terrain::RADIUS_KM;
use terrella_planet::world::Character;

use super::place::SiteKind;
use super::{Gazetteer, NamedPlace, settle_all};
use crate::world_state::PlaceKind;

/// So many of the highest cells' peaks are followed down to their summits.
const RIVAL_PEAKS: usize = 10;
/// Landscapes are compared at one cell in this many.
const LANDSCAPE_STRIDE: usize = 23;

type Merit = fn(&Character) -> f32;
/// Each with the kinds of area that can lend it a name.
const LANDSCAPES: [(&str, &[PlaceKind], Merit); 6] = [
    ("Sharpest mountains", &[PlaceKind::Range], |land| {
        land.youth * (1.0 - land.ice) * land.relief_m
    }),
    ("Best glaciated valleys", &HIGHLANDS, |land| land.ice * land.relief_m * land.youth),
    ("Best tableland", &DRYLANDS, |land| land.plateau * land.aridity * land.relief_m),
    ("Best folded ridges", &HIGHLANDS, |land| land.folding * land.relief_m),
    ("Best desert basins", &DRYLANDS, |land| land.faulting * land.aridity * land.relief_m),
    ("Best karst", &HIGHLANDS, |land| land.karst * land.relief_m),
];
const HIGHLANDS: [PlaceKind; 3] = [PlaceKind::Range, PlaceKind::Hills, PlaceKind::Plateau];
const DRYLANDS: [PlaceKind; 2] = [PlaceKind::Plateau, PlaceKind::Desert];
const WATERS: [PlaceKind; 3] = [PlaceKind::Gulf, PlaceKind::Sea, PlaceKind::Ocean];
const LEAST_MERIT: f32 = 60.0;

#[derive(Clone)]
pub struct Sight {
    pub title: &'static str,
    /// A landscape has the name of the least area around it, and no id.
    pub place: NamedPlace,
}

impl Gazetteer {
    pub fn sights(&self) -> Vec<Sight> {
        let world = &self.world;
        let most = |kinds: &[PlaceKind], of: &dyn Fn(&NamedPlace) -> f64| {
            let places = self.places.iter().rev().filter(|place| kinds.contains(&place.kind));
            places.max_by(|a, b| of(a).total_cmp(&of(b))).cloned()
        };
        let first = |kind: PlaceKind| self.of_kind(kind).next().cloned();
        let river = |of: fn(&super::place::RiverCourse) -> f64| {
            most(&[PlaceKind::River], &|p| p.course().map_or(0.0, of))
        };
        let sights = [
            ("Highest peak", self.highest()),
            ("Longest river", river(|course| course.length_km)),
            ("Greatest river", river(|course| course.discharge_m3s.into())),
            ("Deepest canyon", first(PlaceKind::Canyon)),
            ("Longest fjord", first(PlaceKind::Fjord)),
            ("Greatest volcano", first(PlaceKind::Volcano)),
            ("Largest delta", first(PlaceKind::Delta)),
            ("Longest range", first(PlaceKind::Range)),
            ("Largest lake", most(&[PlaceKind::Lake], &NamedPlace::area_km2)),
            ("Largest island", most(&[PlaceKind::Island], &NamedPlace::area_km2)),
            ("Largest desert", most(&[PlaceKind::Desert], &NamedPlace::area_km2)),
            ("Largest forest", most(&[PlaceKind::Forest], &NamedPlace::area_km2)),
            (
                "Largest city",
                most(&[PlaceKind::Capital, PlaceKind::City, PlaceKind::Town], &|p| {
                    p.population as f64
                }),
            ),
            ("Largest realm", most(&[PlaceKind::Realm], &NamedPlace::area_km2)),
            ("Deepest sea", self.deepest()),
        ];
        let dry = (0..world.grid.cell_count()).step_by(LANDSCAPE_STRIDE).filter(|&cell| {
            world.terrain.elevation_m[cell] > 0.0 && world.climate.mean_temperature_c[cell] > -7.0
        });
        let lands: Vec<(DVec3, Character)> = dry
            .map(|cell| world.grid.direction(cell))
            .map(|at| (at, world.character(at)))
            .collect();
        let best = |(title, kinds, merit): (&'static str, &[PlaceKind], Merit)| {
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

    fn highest(&self) -> Option<NamedPlace> {
        let world = &self.world;
        let point_sampler = PointSampler::new(&self.world);
        let mut peaks: Vec<&NamedPlace> =
            self.of_kind(PlaceKind::Peak).chain(self.of_kind(PlaceKind::Volcano)).collect();
        peaks.sort_by_key(|peak| -world.terrain.elevation_m.nearest(peak.near) as i32);
        peaks
            .into_iter()
            .take(RIVAL_PEAKS)
            .max_by_key(|peak| peak.settled(&point_sampler).height_m as i32)
            .cloned()
    }

    fn deepest(&self) -> Option<NamedPlace> {
        let height_m = &self.world.terrain.elevation_m;
        let cell = (0..height_m.len()).min_by(|&a, &b| height_m[a].total_cmp(&height_m[b]))?;
        self.named_for(self.world.grid.direction(cell), &WATERS)
    }

    /// A spot that bears the name of the least area around it, if that is of one of some kinds.
    fn named_for(&self, at: DVec3, kinds: &[PlaceKind]) -> Option<NamedPlace> {
        let is_sea = kinds == WATERS;
        let holds = |area: &&NamedPlace| {
            kinds.contains(&area.kind) && area.region().is_some_and(|of| of.holds(at, is_sea))
        };
        let area = self
            .places
            .iter()
            .filter(holds)
            .min_by(|a, b| a.area_km2().total_cmp(&b.area_km2()))?;
        let kind = if is_sea { PlaceKind::Sea } else { PlaceKind::Hills };
        Some(NamedPlace {
            name: area.name.clone(),
            ..NamedPlace::point(kind, at, SiteKind::Fixed, 0.1 * RADIUS_KM)
        })
    }
}
