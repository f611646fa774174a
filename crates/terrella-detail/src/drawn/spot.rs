//! One sample of ground, as a stroke finds it and leaves it.

use terrella_planet::Water;

use crate::Cover;

/// The fields are those of a [`DetailTile`](crate::DetailTile).
#[derive(Clone, Copy, Debug)]
pub(super) struct StrokeSample {
    pub ground_m: f32,
    pub surface_m: f32,
    pub depth_m: f32,
    pub water: Water,
    pub cover: Cover,
    /// As it was before any paint.
    pub natural_cover: Cover,
    /// Of the nearest stream, which a stroke may take away.
    pub discharge_m3s: f32,
}

impl StrokeSample {
    pub fn is_wet(&self) -> bool {
        self.depth_m > 0.0
    }

    /// Moves the ground, and lets the sea or a lake that is here come and go with it.
    pub fn set_ground(&mut self, ground_m: f32) {
        let rise_m = ground_m - self.ground_m;
        if self.water == Water::River {
            self.surface_m += rise_m;
        } else if self.is_wet() || self.water == Water::Sea {
            let level_m = if self.water == Water::Sea { 0.0 } else { self.surface_m };
            self.depth_m = level_m - ground_m;
            self.surface_m = ground_m.max(level_m);
        } else {
            self.depth_m -= rise_m.max(0.0);
            self.surface_m = ground_m;
        }
        self.ground_m = ground_m;
    }

    /// Ground beside or under still water.
    pub fn set_shore(&mut self, ground_m: f32, level_m: f32, water: Water) {
        self.ground_m = ground_m;
        self.surface_m = ground_m.max(level_m);
        self.depth_m = level_m - ground_m;
        self.water = water;
    }

    /// Takes its stream away, and fills the channel.
    pub fn drain(&mut self) {
        self.discharge_m3s = 0.0;
        if self.water == Water::River {
            self.set_shore(self.surface_m, 0.0, Water::Sea);
        }
    }
}
