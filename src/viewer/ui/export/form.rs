//! The choices on the export page, which are kept between runs.

use serde::{Deserialize, Serialize};
use terrella_maps::{Arrangement, Feature, Lattice, MapFont, Names, Paper, Printing, Style};
use terrella_places::town::TownPlan;
use terrella_planet::base::units::Quantity;
use terrella_planet::{LatLon, Projection, Units};

use super::area::{AreaShape, ExportArea};
use super::product_kind::ProductKind;

pub const FEATURES: [Feature; 4] =
    [Feature::Rivers, Feature::Lakes, Feature::Coasts, Feature::Markers];

pub const PLACE_FEATURES: [Feature; 4] =
    [Feature::Geography, Feature::Towns, Feature::Roads, Feature::Realms];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Automatic,
    World,
    Simple,
    Regional,
    Spacing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    pub product: ProductKind,
    /// An index into the product's formats.
    pub format: usize,
    pub area: ExportArea,
    pub world_projection: Projection,
    pub region_projection: Projection,
    /// The middle of a map of the whole world.
    pub world_centre: LatLon,
    pub width: u32,
    pub heightmap_width: u32,
    /// `None` follows from the shape.
    pub height: Option<u32>,
    pub level: Level,
    pub spacing_m: f64,
    pub is_shaded: bool,
    pub hex_km: f64,
    pub has_hexes: bool,
    pub has_markers: bool,
    pub has_legend: bool,
    pub has_scale_bar: bool,
    /// Whether a heightmap has the water's surface in place of its bed.
    pub has_level_water: bool,
    pub tiles: u32,
    pub has_masks: bool,
    /// Which of [`FEATURES`] are written.
    pub features: [bool; 4],
    pub exaggeration: f64,
    /// Which of [`PLACE_FEATURES`] are written.
    pub place_features: [bool; 4],
    pub style: Style,
    /// Like `with_secrets`, it is for one world, and is not kept between runs.
    #[serde(skip)]
    pub title: String,
    #[serde(skip)]
    pub with_secrets: bool,
    pub has_frame: bool,
    pub has_compass: bool,
    pub has_key: bool,
    pub has_arms: bool,
    pub line_weight: f64,
    /// The name of a size; empty for a picture of so many pixels.
    pub paper: String,
    pub dpi: u32,
    pub grid: Option<Lattice>,
    pub cell_px: u32,
    pub has_numbers: bool,
    /// Whether vectors have the user's own places.
    pub has_own_places: bool,
    /// Whether they have the plans of towns, and whether a heightmap has their ground and masks.
    pub has_plans: bool,
    pub has_towns: bool,
    pub printing: Printing,
    pub names: Names,
    pub name_density: f64,
    #[serde(skip)]
    pub font: Option<MapFont>,
    #[serde(skip)]
    pub arrangement: Arrangement,
}

const UNREAL_WIDTHS: [u32; 5] = [505, 1009, 2017, 4033, 8129];
const DEFAULT_HEX_KM: f64 = 50.0;
const DEFAULT_HEX_MI: f64 = 30.0;

impl Form {
    /// Their size, if there are any on the planet's own grid.
    pub fn hexes(&self, units: Units) -> Option<f64> {
        self.has_hexes.then_some(self.hex_km(units))
    }

    pub fn paper(&self) -> Option<Paper> {
        self.paper.parse().ok().filter(|_| {
            self.grid.is_none() && matches!(self.product, ProductKind::Map | ProductKind::Key)
        })
    }

    /// Whether the page or the grid sets the number of pixels.
    pub fn is_sized_for_it(&self) -> bool {
        let is_by_cells = self.grid.is_some()
            && self.has_hexes
            && matches!(self.product, ProductKind::Map | ProductKind::Key);
        self.paper().is_some() || is_by_cells
    }

    /// Makes the map a town's page.
    pub fn frame_town(&mut self, plan: &TownPlan) {
        (self.product, self.title, self.arrangement) =
            (ProductKind::Map, plan.name.to_string(), Arrangement::default());
        self.area = ExportArea {
            shape: AreaShape::Square,
            centre: Some(LatLon::of(plan.frame.centre)),
            square_km: plan.page_km(),
            ..self.area
        };
        (self.has_key, self.has_scale_bar, self.has_compass, self.has_frame) =
            (true, true, true, true);
        (self.has_hexes, self.names) = (false, Names::All);
    }

    /// Until a size is chosen, it is a round one in either unit.
    pub fn hex_km(&self, units: Units) -> f64 {
        match (self.hex_km, units) {
            (DEFAULT_HEX_KM, Units::Imperial) => {
                units.of(Quantity::DistanceKm).held(DEFAULT_HEX_MI)
            }
            (km, _) => km,
        }
    }
}

impl Default for Form {
    fn default() -> Self {
        Self {
            product: ProductKind::Map,
            format: 0,
            area: ExportArea::default(),
            world_projection: Projection::Robinson,
            region_projection: Projection::Mercator,
            world_centre: LatLon::default(),
            width: 2048,
            heightmap_width: 1009,
            height: None,
            level: Level::Automatic,
            spacing_m: 100.0,
            is_shaded: true,
            hex_km: DEFAULT_HEX_KM,
            has_hexes: false,
            has_markers: true,
            has_legend: true,
            has_scale_bar: false,
            has_level_water: false,
            tiles: 1,
            has_masks: true,
            features: [true; 4],
            exaggeration: 10.0,
            place_features: [false; 4],
            style: Style::Natural,
            title: String::new(),
            with_secrets: false,
            has_frame: false,
            has_compass: false,
            has_key: false,
            has_arms: false,
            line_weight: 1.0,
            paper: String::new(),
            dpi: 300,
            grid: None,
            cell_px: 70,
            has_numbers: true,
            has_own_places: false,
            has_plans: false,
            has_towns: false,
            printing: Printing::default(),
            names: Names::All,
            name_density: 1.0,
            font: None,
            arrangement: Arrangement::default(),
        }
    }
}

impl Form {
    pub fn shape(&self) -> AreaShape {
        let shapes = self.product.shapes();
        if shapes.contains(&self.area.shape) { self.area.shape } else { shapes[0] }
    }

    pub fn extension(&self) -> &'static str {
        let formats = self.product.formats();
        match (self.product, self.shape()) {
            // A GeoTIFF is in degrees, which a square is not.
            (ProductKind::Data, AreaShape::Square) => "npy",
            _ => formats.get(self.format).unwrap_or(&formats[0]).0,
        }
    }

    /// In RAW, one of Unreal's widths gives way to the nearest that Unity has.
    pub fn heightmap_width(&self) -> u32 {
        let powers = (5..=12).map(|power| (1 << power) + 1);
        let nearest = powers.min_by_key(|side: &u32| side.abs_diff(self.heightmap_width));
        nearest
            .filter(|_| self.extension() == "raw" && UNREAL_WIDTHS.contains(&self.heightmap_width))
            .unwrap_or(self.heightmap_width)
    }

    pub fn takes_projection(&self) -> bool {
        let is_free = matches!(self.product, ProductKind::Map | ProductKind::Key)
            || self.extension() == "npy";
        is_free && self.shape() != AreaShape::Square
    }

    pub fn projection(&self) -> Option<Projection> {
        let chosen = if self.shape() == AreaShape::World {
            self.world_projection
        } else {
            self.region_projection
        };
        self.takes_projection().then_some(chosen)
    }

    pub fn takes_height(&self) -> bool {
        matches!(self.product, ProductKind::Map | ProductKind::Data | ProductKind::Heightmap)
            && self.shape() != AreaShape::Square
            && !self.is_sized_for_it()
    }
}

#[cfg(test)]
mod tests {
    use super::ProductKind::*;
    use super::*;

    #[test]
    fn raw_starts_at_a_size_that_unity_has() {
        let width =
            |format| Form { product: Heightmap, format, ..Form::default() }.heightmap_width();
        assert_eq!([0, 1].map(width), [1009, 1025]);
    }
}
