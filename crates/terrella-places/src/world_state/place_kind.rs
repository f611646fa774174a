//! The kinds of named place.

use serde::{Deserialize, Serialize};
use terrella_planet::Choice;

/// What a named place is.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PlaceKind {
    /// One of the greatest waters
    Ocean,
    /// A part of an ocean, or water that land encloses
    Sea,
    /// A great inlet
    Gulf,
    /// A lesser inlet
    Bay,
    /// A narrow way between two waters
    Strait,
    /// One of the greatest lands
    Continent,
    /// A lesser land
    Island,
    /// A group of islands
    Archipelago,
    /// Land that juts into the sea
    Peninsula,
    /// A chain of mountains
    Range,
    /// Lower rough country
    Hills,
    /// High, level land
    Plateau,
    /// Low, open land
    Plain,
    /// Dry land
    Desert,
    /// Wooded land
    Forest,
    /// Wet land
    Marsh,
    /// Land under lasting ice
    #[serde(rename = "ice sheet")]
    IceSheet,
    /// Still water inland
    Lake,
    /// Running water, from its source to its mouth
    River,
    /// A summit
    Peak,
    /// A summit with a crater
    Volcano,
    /// A way over a range
    Pass,
    /// A headland
    Cape,
    /// A drowned valley with walls
    Fjord,
    /// A river's gorge
    Canyon,
    /// Where a river splits to meet the sea
    Delta,
    /// Land under one rule
    Realm,
    /// A realm's seat
    Capital,
    /// A town of 10,000 or more
    City,
    /// A market town
    Town,
    /// A small settlement
    Village,
    /// A built crossing
    Bridge,
    /// A shallow crossing
    Ford,
    /// A crossing by boat
    Ferry,
    /// A town that the user put on a shore
    Port,
    /// A stronghold
    Castle,
    /// A lone tower
    Tower,
    /// What is left of a building
    Ruin,
    /// A way underground
    Dungeon,
    /// Any other point
    Pin,
    /// A name with no sign
    Label,
    /// Low land between hills
    Valley,
    /// Any other area
    Region,
    /// An area that is cleared of generated people
    Wilderness,
    /// A road that the user drew
    Road,
    /// Any other line
    Line,
    /// Where a battle of the past was fought
    Battlefield,
}

impl PlaceKind {
    /// As `terrella places` prints it.
    pub fn word(self) -> String {
        Choice::word(self).replace('-', " ")
    }

    /// Whether people live in it.
    pub fn is_settlement(self) -> bool {
        matches!(self, Self::Capital | Self::City | Self::Town | Self::Village | Self::Port)
    }

    /// Whether people built it, so that roads lead there.
    pub fn is_built(self) -> bool {
        self.is_settlement() || matches!(self, Self::Castle | Self::Tower | Self::Ruin)
    }

    /// Whether it is a feature of the land or the sea.
    pub fn is_geography(self) -> bool {
        !matches!(
            self,
            Self::Realm | Self::Road | Self::Dungeon | Self::Pin | Self::Label | Self::Battlefield
        ) && !self.is_built()
            && !self.is_crossing()
    }

    /// Whether it takes a road over water.
    pub fn is_crossing(self) -> bool {
        matches!(self, Self::Bridge | Self::Ford | Self::Ferry)
    }
}
