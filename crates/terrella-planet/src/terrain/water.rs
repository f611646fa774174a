//! The kinds of water.

/// What covers a place. The numbers are those of the `water` layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Water {
    #[default]
    Dry = 0,
    Sea = 1,
    River = 2,
    LargeLake = 3,
    RiftLake = 4,
    SaltLake = 5,
    SmallLake = 6,
    GlacialLake = 7,
}

impl Water {
    #[doc(hidden)]
    pub const ALL: [Self; 8] = [
        Self::Dry,
        Self::Sea,
        Self::River,
        Self::LargeLake,
        Self::RiftLake,
        Self::SaltLake,
        Self::SmallLake,
        Self::GlacialLake,
    ];

    /// The word that `probe` prints.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dry => "dry",
            Self::Sea => "sea",
            Self::River => "river",
            Self::LargeLake => "large lake",
            Self::RiftLake => "rift lake",
            Self::SaltLake => "salt lake",
            Self::SmallLake => "small lake",
            Self::GlacialLake => "glacial lake",
        }
    }

    /// The sea or a lake.
    #[doc(hidden)]
    pub fn is_still(self) -> bool {
        self == Self::Sea || self.is_lake()
    }

    #[doc(hidden)]
    pub fn is_lake(self) -> bool {
        self as u8 >= Self::LargeLake as u8
    }
}
