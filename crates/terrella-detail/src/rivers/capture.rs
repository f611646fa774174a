//! Ends each stream at the lake, the ice or the pan that it runs into, and starts it again where it comes out.

use std::collections::HashMap;

use terrella_planet::Planet;
use terrella_planet::sphere::TileId;

use super::reach::{OUTLET_SILL_M, RiverEnd, RiverReach, Vertex};
use crate::{DetailTile, ground};

#[derive(Clone, Copy)]
pub(super) enum Captor {
    Lake {
        level_m: f32,
    },
    /// Ice, or a salt pan.
    Sink,
}

/// By the bits of a vertex's place.
pub(super) type Captors = HashMap<[u64; 3], Captor>;

/// What a finished tile has over the ends of its own reaches.
pub(super) fn captors(planet: &Planet, tile: &DetailTile, reaches: &[RiverReach]) -> Captors {
    let over = |Vertex { place, .. }: &Vertex| {
        let (id, at) = TileId::locate(place.direction, tile.id.level);
        (id == tile.id).then_some(())?;
        let ground = ground::read(planet, tile, at, place.direction);
        let captor = if ground.water.is_lake() {
            Captor::Lake { level_m: ground.surface_m }
        } else {
            let is_sunk = ground.is_salt_pan() && ground.river_discharge_m3s == 0.0;
            (ground.cover.glacier >= 128 || is_sunk).then_some(Captor::Sink)?
        };
        Some((place.bits(), captor))
    };
    reaches.iter().flat_map(|reach| [&reach.from, &reach.to]).filter_map(over).collect()
}

/// The reaches that flow in the open. A lake keeps a stream that would have to climb out of it, and what
/// is left of that stream rises again as a spring.
pub(super) fn in_the_open(mut reaches: Vec<RiverReach>, captors: &Captors) -> Vec<RiverReach> {
    let captor = |vertex: &Vertex| captors.get(&vertex.place.bits()).copied();
    reaches.retain_mut(|reach| {
        let onward_m = reach.surface_m(&reach.to);
        match (captor(&reach.from), captor(&reach.to)) {
            (None, None) => {}
            (None, Some(Captor::Sink)) => reach.ends = RiverEnd::Sink,
            (None, Some(Captor::Lake { level_m })) => {
                (reach.to.floor_m, reach.base_level_m) = (level_m, reach.base_level_m.min(level_m));
                reach.ends = RiverEnd::Lake;
            }
            (Some(Captor::Lake { level_m }), None) if onward_m <= level_m + OUTLET_SILL_M => {
                (reach.from.floor_m, reach.base_level_m) =
                    (level_m, reach.base_level_m.min(level_m));
            }
            (Some(_), _) => return false,
        }
        true
    });
    reaches
}
