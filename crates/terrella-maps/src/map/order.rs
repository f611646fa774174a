//! What every map and export is asked, besides its own options.

use terrella_places::document::Disclosed;
use terrella_places::{Marker, WorldState};
use terrella_planet::Detail;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Order<P> {
    pub product: P,
    /// With none, the coarsest level that is at least as fine as a pixel.
    pub detail: Option<Detail>,
    /// The year whose towns and realms are shown, if it is not the present.
    #[serde(default)]
    pub year: Option<i32>,
    #[serde(skip)]
    pub with_secrets: bool,
}

impl<P> Order<P> {
    /// What it may show.
    pub fn disclosed(&self, world: &WorldState, markers: &[Marker]) -> Disclosed {
        Disclosed::of(
            markers,
            &world.in_year(self.year).amendments,
            world.recipe.radius_km,
            self.with_secrets,
        )
    }
}
