//! The one place where secrets are taken out, for every export, picture and players' save.

use std::sync::Arc;

use terrella_planet::LatLon;
use terrella_planet::base::units::counted;

use super::Marker;
use crate::world_state::{Amendments, KeptRoad};

/// A road that ends this near to a secret marker gives it away.
const ROAD_END_KM: f64 = 0.5;

/// The markers and the changes to the gazetteer that a reader may see.
pub struct Disclosed {
    pub markers: Vec<Marker>,
    /// A road that leads to a secret is marked as secret here, or is left out.
    pub amendments: Arc<Amendments>,
    pub hidden_markers: usize,
    pub hidden_roads: usize,
}

impl Disclosed {
    pub fn of(
        markers: &[Marker],
        amendments: &Amendments,
        radius_km: f64,
        with_secrets: bool,
    ) -> Self {
        let secrets: Vec<_> = markers
            .iter()
            .filter(|marker| marker.is_secret)
            .map(|marker| marker.place.direction())
            .collect();
        let is_by_secret = |end: &LatLon| {
            secrets.iter().any(|secret| secret.distance(end.direction()) * radius_km < ROAD_END_KM)
        };
        let marked = |road: &KeptRoad| {
            let mut ends = road.path.first().into_iter().chain(road.path.last());
            KeptRoad { is_secret: road.is_secret || ends.any(is_by_secret), ..road.clone() }
        };
        let roads: Vec<KeptRoad> = amendments
            .roads
            .iter()
            .map(marked)
            .filter(|road| with_secrets || !road.is_secret)
            .collect();
        let shown: Vec<Marker> =
            markers.iter().filter(|marker| with_secrets || !marker.is_secret).cloned().collect();
        Self {
            hidden_markers: markers.len() - shown.len(),
            hidden_roads: amendments.roads.len() - roads.len(),
            markers: shown,
            amendments: Amendments { roads, ..amendments.clone() }.into(),
        }
    }

    /// How many were left out, if any were.
    pub fn note(&self) -> Option<String> {
        let counts = [(self.hidden_markers, "secret marker"), (self.hidden_roads, "secret road")];
        counted(&counts).map(|secrets| format!("Left out {secrets}."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_road_is_left_out_if_it_is_secret_or_ends_at_a_secret() {
        let [town, lair, port] = [0.0, 1.0, 2.0].map(|lon| LatLon::new(0.0, lon));
        let markers =
            [Marker::new("Town", town), Marker { is_secret: true, ..Marker::new("Lair", lair) }];
        let roads = [([town, lair], false), ([town, port], false), ([port, town], true)];
        let roads = roads.map(|(path, is_secret)| KeptRoad { path: path.into(), is_secret }).into();
        let amendments = Amendments { roads, ..Amendments::default() };
        let for_players = Disclosed::of(&markers, &amendments, 6371.0, false);
        assert_eq!(for_players.amendments.roads, amendments.roads[1..2]);
        assert_eq!(for_players.note().unwrap(), "Left out 1 secret marker and 2 secret roads.");
        let own = Disclosed::of(&markers, &amendments, 6371.0, true);
        assert!(own.amendments.roads.iter().map(|road| road.is_secret).eq([true, false, true]));
    }
}
