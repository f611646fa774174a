//! The user's fine strokes, laid on finished tiles.
//!
//! A stroke changes each sample by that sample's place and values alone, so seams stay exact. What it
//! must know of its surroundings, such as a lake's level or the way round a hill, is worked out once,
//! as its *fit*.

mod brooks;
mod fit;
mod forms;
mod lay;
mod lines;
mod routing;
mod spot;
#[cfg(test)]
mod tests;

pub(crate) use fit::BaseTiles;
pub(crate) use lay::lay;
pub(crate) use lines::turn_rivers;
