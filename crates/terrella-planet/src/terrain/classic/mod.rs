//! The classic methods. Each gives heights with no sea level yet.

pub(super) mod faults;
pub(super) mod hills;
pub(super) mod midpoint;
