//! The one place where secrets are taken out, for every export, picture and players' save.

use crate::WorldState;
use std::collections::BTreeMap;
use std::sync::Arc;

use terrella_planet::LatLon;
use terrella_planet::base::units::counted;

use super::Marker;
use crate::world_state::{Amendment, Amendments, KeptRoad};

/// A road that ends this near to a secret marker gives it away.
const ROAD_END_KM: f64 = 0.5;

/// The markers and the changes to the gazetteer that a reader may see.
pub struct Disclosed {
    pub markers: Vec<Marker>,
    /// A road that leads to a secret is marked as secret here, or is left out.
    pub amendments: Arc<Amendments>,
    pub hidden_markers: usize,
    pub hidden_roads: usize,
    pub hidden_places: usize,
    pub hidden_notes: usize,
}

impl Disclosed {
    pub fn of(
        markers: &[Marker],
        amendments: &Amendments,
        radius_km: f64,
        with_secrets: bool,
    ) -> Self {
        let changed = amendments
            .places
            .values()
            .filter(|change| change.is_secret)
            .filter_map(|change| change.moved_to.or(change.pinned_at));
        let marked = markers.iter().filter(|marker| marker.is_secret).map(|marker| marker.place);
        let secrets: Vec<_> = marked.chain(changed).map(LatLon::direction).collect();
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
        let is_hidden = |(_, change): &(&String, &Amendment)| {
            change.is_secret && !change.is_deleted && !with_secrets
        };
        let hidden: Vec<&String> =
            amendments.places.iter().filter(is_hidden).map(|(id, _)| id).collect();
        // A page's name or its title may tell a secret, and so may what was written of a deleted place.
        let mut disclosed = Amendments { pages: BTreeMap::new(), ..amendments.clone() };
        for (id, _) in amendments
            .places
            .iter()
            .filter(|(_, change)| change.is_deleted || change.is_secret && !with_secrets)
        {
            disclosed
                .places
                .insert(id.clone(), Amendment { is_deleted: true, ..Amendment::default() });
            disclosed.drawn.retain(|(own, _)| own != id);
            disclosed
                .claims
                .retain(|claim| claim.realm.as_ref() != Some(id) || !hidden.contains(&id));
        }
        disclosed.tongues.retain(|id, _| !hidden.contains(&id));
        let hidden_ids: Vec<String> = markers
            .iter()
            .filter(|marker| marker.is_secret && !with_secrets)
            .map(Marker::id)
            .collect();
        let is_gone = |id: &String| {
            hidden.contains(&id) || hidden_ids.contains(id) || amendments.is_deleted(id)
        };
        disclosed.plans.retain(|id, _| !is_gone(id));
        let mut hidden_notes = 0;
        let history = &mut disclosed.history;
        history.texts.retain(|id, _| !is_gone(id));
        history.facts.retain(|id, _| !is_gone(id));
        for event in history.events.values_mut().filter(|_| !with_secrets) {
            hidden_notes += event
                .take_if(|event| event.is_secret || event.places.iter().any(is_gone))
                .iter()
                .count();
        }
        for plan in disclosed.plans.values_mut().filter(|_| !with_secrets) {
            hidden_notes += plan.buildings.extract_if(.., |note| note.is_secret).count();
        }
        Self {
            hidden_notes,
            hidden_markers: markers.len() - shown.len(),
            hidden_roads: amendments.roads.len() - roads.len(),
            hidden_places: hidden.len(),
            amendments: Amendments { roads, markers: shown.clone(), ..disclosed }.into(),
            markers: shown,
        }
    }

    /// How many were left out, if any were.
    pub fn note(&self) -> Option<String> {
        let counts = [
            (self.hidden_markers, "secret marker"),
            (self.hidden_places, "secret place"),
            (self.hidden_roads, "secret road"),
            (self.hidden_notes, "secret note"),
        ];
        counted(&counts).map(|secrets| format!("Left out {secrets}."))
    }
}

impl WorldState {
    /// The world whose places are those that a reader may see, with the markers among them.
    pub fn disclosing(&self, markers: &[Marker], with_secrets: bool) -> Self {
        self.amended(
            &Disclosed::of(markers, &self.amendments, self.recipe.radius_km, with_secrets)
                .amendments,
        )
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
