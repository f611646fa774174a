//! Each layer's colours and legend, defined once for the window and for exports.

pub(crate) mod natural;
