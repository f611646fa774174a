//! Roads, sea lanes and journeys.
//!
//! A way is found among the world's cells, by links that the simple world shows to be sound. Its
//! [`Alignment`] is then fitted to finer ground, leg by leg, wherever it is looked at closely.

mod alignment;
mod crossings;
mod finder;
mod itinerary;
mod journey;
pub(super) mod lanes;
mod named_crossings;
pub(super) mod network;
mod roads;
mod router;
mod shores;
#[cfg(test)]
mod tests;
mod trade_ways;

pub(crate) use finder::evenly;
pub use itinerary::{Day, Event};
pub use journey::{Journey, Travel, journey};
pub use roads::Road;
pub(super) use shores::{CoastChart, CoastCheck, is_all_around};

/// What a way keeps to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TravelMedium {
    Land,
    Sea,
    /// The sea, with the great rivers and their lakes.
    Waterways,
}
