//! Maps whose options are saved with the world by name.

use terrella_places::Marker;
use terrella_places::world_state::{Amendments, SavedPage};
use terrella_planet::{Error, Result};

use super::{MapOptions, Order};

impl Order<MapOptions> {
    /// Whether it has secrets is never saved, and must be asked for each time.
    pub fn saved_as(&self, name: &str) -> Result<SavedPage> {
        Error::unless_within(
            "the length of a page's name",
            Some(name.trim().chars().count()),
            1..=Marker::LONGEST_NAME,
        )?;
        self.product.validate()?;
        serde_json::to_value(self)
            .map(SavedPage::from)
            .map_err(|error| Error::Invalid(error.to_string()))
    }

    pub fn of_page(amendments: &Amendments, name: &str) -> Result<Self> {
        let is_it = |own: &&String| own.to_lowercase() == name.trim().to_lowercase();
        let page = amendments
            .pages
            .get(name)
            .or_else(|| amendments.pages.get(amendments.pages.keys().find(is_it)?));
        let page = page.ok_or_else(|| {
            let names: Vec<String> =
                amendments.pages.keys().map(|name| format!("{name:?}")).collect();
            let has = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            Error::Invalid(format!("this world has no page called {name:?}; it has {has}"))
        })?;
        let order: Self = serde::Deserialize::deserialize(&*page.0).map_err(|error| {
            Error::Invalid(format!("the page {name:?} cannot be read: {error}"))
        })?;
        Error::unless_within("a page's month", order.product.colouring.month, 0..=11)?;
        order.product.validate().map(|()| order)
    }
}
