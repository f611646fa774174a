//! What the terrain methods draw with.
//!
//! Lengths here are kilometres on a sphere of Earth's radius. Landforms are laid out on that sphere
//! and scale with the planet, so a seed gives the same map at every size.

mod clusters;
pub(super) mod distances;
pub(super) mod filters;
pub(super) mod fractal;
pub(super) mod geometry;
pub(super) mod patch;
pub(super) mod region;
pub(super) mod strokes;
