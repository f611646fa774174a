//! The 30 Köppen classes.

use super::LocalClimate;

/// Code and name of classes 1 to 30. PLACEHOLDER
pub(crate) const KOPPEN_CLASSES: [(&str, &str); 30] = [("Cfb", "Oceanic"); 30];

/// The class of a land climate, 1 to 30. PLACEHOLDER
pub(crate) fn koppen_class(_climate: &LocalClimate) -> u8 {
    15
}
