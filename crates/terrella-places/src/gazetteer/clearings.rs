//! Where the user wants none of the generated people.

use glam::DVec3;
use terrella_planet::sphere::FlatShape;

use crate::WorldState;
use crate::world_state::PlaceKind;

pub(super) struct Clearings {
    pub is_everywhere: bool,
    pub outlines: Vec<FlatShape>,
}

impl Clearings {
    pub fn of(world: &WorldState) -> Self {
        let amendments = &world.amendments;
        let wild =
            amendments.drawn_places().filter(|(_, drawn)| drawn.kind == PlaceKind::Wilderness);
        Self {
            is_everywhere: amendments.is_unpeopled,
            outlines: wild.map(|(_, drawn)| drawn.shape.flat(world.grid.radius_m())).collect(),
        }
    }

    pub fn holds(&self, at: DVec3) -> bool {
        self.is_everywhere || self.outlines.iter().any(|outline| outline.holds(at))
    }
}
