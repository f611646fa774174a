//! The three ready-made sizes of planet.

use super::Recipe;
use crate::Choice;

/// A number of cells and a radius that go together, so that a cell is about 20 km wide.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::EnumMessage, strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Size {
    /// 128 cells along a face's edge, radius 1,593 km
    Small,
    /// 256 cells, radius 3,186 km
    Medium,
    /// 512 cells, radius 6,371 km, like the Earth
    Large,
}

impl Size {
    fn cells_and_radius_km(self) -> (u32, f64) {
        match self {
            Self::Small => (128, 1593.0),
            Self::Medium => (256, 3186.0),
            Self::Large => (512, 6371.0),
        }
    }
}

impl Recipe {
    /// Sets `cells` and `radius_km` together.
    pub fn set_size(&mut self, size: Size) {
        (self.cells, self.radius_km) = size.cells_and_radius_km();
    }

    /// The ready-made size that `cells` and `radius_km` amount to, if any.
    pub fn size(&self) -> Option<Size> {
        let mut sizes = Size::ALL.iter().copied();
        sizes.find(|size| size.cells_and_radius_km() == (self.cells, self.radius_km))
    }
}
