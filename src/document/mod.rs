//! What a user makes of a world.

mod annotations;

pub use annotations::{Annotations, Marker, View};
