//! The layers of rock, ore, farming and peoples, as a class for each cell.

use strum::VariantArray;
use terrella_planet::sphere::Field;

use super::farming::{Farming, farming};
use super::geology::{Bedrock, Ore, bedrock, ore};
use crate::gazetteer::{people_at, people_per_km2};
use crate::{Layer, WorldState};

/// Emptier land has no people of its own.
const LEAST_PEOPLE_A_KM2: f32 = 0.02;

/// 0 is the sea and 1 is land that has none; the rest follow [`class_names`]. `None` for any other layer.
pub fn classes(world: &WorldState, layer: Layer) -> Option<Field<u8>> {
    let field = |class: &(dyn Fn(usize) -> Option<u8> + Sync)| {
        Field::from_fn(&world.grid, |cell| {
            if world.hydrology.network.is_sea(cell) {
                0
            } else {
                class(cell).map_or(1, |class| class + 2)
            }
        })
    };
    Some(match layer {
        Layer::Bedrock => field(&|cell| Some(bedrock(world, cell)? as u8)),
        Layer::Ore => field(&|cell| Some(ore(world, cell)? as u8)),
        Layer::Farming => field(&|cell| Some(farming(world, cell)? as u8)),
        Layer::Peoples => {
            let people = people_per_km2(world);
            field(&|cell| {
                Some(world.grid.direction(cell))
                    .filter(|&at| people(at) > LEAST_PEOPLE_A_KM2)
                    .map(|at| people_at(world, at) as u8)
            })
        }
        _ => return None,
    })
}

/// From class 2 on. Peoples are too many for a legend.
pub fn class_names(layer: Layer) -> Vec<&'static str> {
    match layer {
        Layer::Bedrock => Bedrock::VARIANTS.iter().map(Into::into).collect(),
        Layer::Ore => Ore::VARIANTS.iter().map(Into::into).collect(),
        Layer::Farming => Farming::VARIANTS.iter().map(Into::into).collect(),
        _ => Vec::new(),
    }
}
