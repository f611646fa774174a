//! Ends each stream at the sea, the lake, the ice or the pan that it runs into, and starts it again
//! where it comes out.

use std::collections::{HashMap, HashSet};

use terrella_planet::sphere::TileId;
use terrella_planet::{Planet, Water};

use super::reach::{OUTLET_SILL_M, RiverEnd, RiverReach, Vertex};
use super::turning::turn_at_margins;
use crate::ground::Corners;
use crate::refine::LevelContext;
use crate::{DetailTile, ground};

#[derive(Clone, Copy)]
pub(super) enum Captor {
    Lake {
        level_m: f32,
    },
    /// With water at all the samples around.
    Sea,
    Ice,
    SaltPan,
}

/// By the bits of a vertex's place.
pub(super) type Captors = HashMap<[u64; 3], Captor>;

/// What a finished tile has over the ends of its own reaches.
pub(super) fn captors(planet: &Planet, tile: &DetailTile, reaches: &[RiverReach]) -> Captors {
    let over = |(Vertex { place, .. }, reach): (&Vertex, &RiverReach)| {
        let (id, at) = TileId::locate(place.direction, tile.id.level);
        (id == tile.id).then_some(())?;
        let ground = ground::read(planet, tile, at, place.direction);
        let captor = if ground.water.is_lake() {
            Captor::Lake { level_m: ground.surface_m }
        } else if ground.water == Water::Sea {
            let depths_m = Corners::new(tile, at).of(&tile.depth_m);
            depths_m.iter().all(|&&depth_m| depth_m > 0.0).then_some(())?;
            Captor::Sea
        } else if ground.cover.glacier >= 128 {
            // On coarse samples a marginal stream lies within a sample of the ice.
            (!reach.is_marginal || ground.water != Water::River).then_some(Captor::Ice)?
        } else {
            (ground.is_salt_pan() && ground.river_discharge_m3s == 0.0)
                .then_some(Captor::SaltPan)?
        };
        Some((place.bits(), captor))
    };
    reaches
        .iter()
        .flat_map(|reach| [(&reach.from, reach), (&reach.to, reach)])
        .filter_map(over)
        .collect()
}

/// The reaches that flow in the open. A lake keeps a stream that would have to climb out of it, and what
/// is left of that stream rises again as a spring.
pub(super) fn in_the_open(
    scale: &LevelContext,
    mut reaches: Vec<RiverReach>,
    captors: &Captors,
) -> Vec<RiverReach> {
    end_at_coast(&mut reaches, captors);
    let captor = |vertex: &Vertex| captors.get(&vertex.place.bits()).copied();
    turn_at_margins(scale, &mut reaches, |vertex| matches!(captor(vertex), Some(Captor::Ice)));
    reaches.retain_mut(|reach| {
        let onward_m = reach.surface_m(&reach.to);
        match (captor(&reach.from), captor(&reach.to)) {
            (None | Some(Captor::Sea), None | Some(Captor::Sea)) => {}
            (None | Some(Captor::Sea), Some(Captor::Ice | Captor::SaltPan)) => {
                reach.ends = RiverEnd::Sink
            }
            (None | Some(Captor::Sea), Some(Captor::Lake { level_m })) => {
                (reach.to.floor_m, reach.base_level_m) = (level_m, reach.base_level_m.min(level_m));
                reach.ends = RiverEnd::Lake;
            }
            (Some(Captor::Lake { level_m }), None | Some(Captor::Sea))
                if onward_m <= level_m + OUTLET_SILL_M =>
            {
                (reach.from.floor_m, reach.base_level_m) =
                    (level_m, reach.base_level_m.min(level_m));
            }
            (Some(_), _) => return false,
        }
        true
    });
    reaches
}

/// Drops the drowned end of each valley. A river that comes ashore again, over a bar or a headland,
/// is left whole.
fn end_at_coast(reaches: &mut Vec<RiverReach>, captors: &Captors) {
    let is_sea = |vertex: &Vertex| matches!(captors.get(&vertex.place.bits()), Some(Captor::Sea));
    let mut drowned: HashMap<[u64; 3], Vec<[u64; 3]>> = HashMap::new();
    for reach in reaches.iter().filter(|reach| is_sea(&reach.from)) {
        drowned.entry(reach.to.place.bits()).or_default().push(reach.from.place.bits());
    }
    if drowned.is_empty() {
        return;
    }
    let on_land = reaches.iter().filter(|reach| !is_sea(&reach.from));
    let mut upstream: Vec<[u64; 3]> = on_land.map(|reach| reach.from.place.bits()).collect();
    let mut kept = HashSet::new();
    while let Some(start) = upstream.pop() {
        kept.insert(start);
        upstream.extend(drowned.remove(&start).into_iter().flatten());
    }
    reaches.retain_mut(|reach| {
        if is_sea(&reach.to) && !kept.contains(&reach.to.place.bits()) {
            (reach.to.floor_m, reach.base_level_m, reach.ends) = (0.0, 0.0, RiverEnd::Sea);
        }
        kept.contains(&reach.from.place.bits())
    });
}
