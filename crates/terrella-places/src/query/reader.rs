//! The value of any layer at any place.

use std::sync::OnceLock;

use glam::{DVec3, Vec2};
use terrella_detail::{CoverReader, Ground, GroundCover, Sampler};
use terrella_planet::climate::{KOPPEN_CLASSES, koppen_class};
use terrella_planet::sphere::Field;
use terrella_planet::{LatLon, Water};

use crate::gazetteer::people_per_km2;
use crate::{Layer, Probe, WorldState, lore};

/// The classes of the `ice` layer.
pub const ICE_NAMES: [&str; 5] = ["none", "snow", "sea ice", "glacier", "frozen lake"];

const LORE_LAYERS: [Layer; 4] = [Layer::Bedrock, Layer::Ore, Layer::Farming, Layer::Peoples];

/// Reads the layers at one level, for probes and exports alike.
pub struct Reader {
    pub world: WorldState,
    pub sampler: Sampler,
    pub spacing_m: f64,
    pub level: u8,
    /// People a km², made when it is first needed.
    pub people: OnceLock<Box<dyn Fn(DVec3) -> f32 + Send + Sync>>,
    /// Each cell's class in each of [`LORE_LAYERS`], made when it is first needed.
    pub classes: [OnceLock<Option<Field<u8>>>; LORE_LAYERS.len()],
}

impl Reader {
    pub fn new(world: &WorldState, level: u8) -> Self {
        let spacing_m = world.grid.level_spacing_m(level);
        Self {
            world: world.clone(),
            sampler: Sampler::new(world, level),
            spacing_m,
            level,
            people: OnceLock::new(),
            classes: Default::default(),
        }
    }

    /// Makes what a layer needs, which must be done before it is read in parallel.
    pub fn prepare(&self, layer: Layer) {
        if layer == Layer::Population {
            self.people.get_or_init(|| Box::new(people_per_km2(&self.world)));
        }
        self.classes_of(layer);
    }

    fn classes_of(&self, layer: Layer) -> Option<&Field<u8>> {
        let slot = LORE_LAYERS.iter().position(|&known| known == layer)?;
        self.classes[slot].get_or_init(|| lore::classes(&self.world, layer)).as_ref()
    }

    pub fn probe(&self, place: LatLon, ground: &Ground) -> Probe {
        let direction = place.direction();
        let months = |layer: Layer| -> [f32; 12] {
            std::array::from_fn(|month| self.value(layer, Some(month), direction, ground))
        };
        let class = self.value(Layer::Climate, None, direction, ground) as usize;
        let koppen = class.checked_sub(1).map(|index| KOPPEN_CLASSES[index]);
        let wind_from_deg = |month: usize| {
            let wind = self.flow_m_s(Layer::Wind, Some(month), direction);
            libm::atan2f(wind.x, wind.y).to_degrees() + 180.0
        };
        Probe {
            lat: place.lat,
            lon: place.lon,
            elevation_m: ground.elevation_m,
            surface_m: ground.surface_m,
            water: ground.water,
            wetland: ground.is_wetland(),
            salt_pan: ground.is_salt_pan(),
            depth_m: (ground.surface_m - ground.elevation_m).max(0.0),
            discharge_m3s: ground.discharge_m3s,
            monthly_discharge_m3s: self.sampler.monthly_discharge_m3s(direction, ground),
            climate: koppen.map(|(code, _)| code),
            climate_name: koppen.map(|(_, name)| name),
            temperature_c: months(Layer::Temperature),
            rainfall_mm: months(Layer::Rainfall),
            ice: months(Layer::Ice).map(|class| ICE_NAMES[class as usize]),
            wind_m_s: months(Layer::Wind),
            wind_from_deg: std::array::from_fn(wind_from_deg),
            cover: self.cover(place, ground),
            spacing_m: self.spacing_m as f32,
        }
    }

    fn cover(&self, place: LatLon, ground: &Ground) -> GroundCover {
        let direction = place.direction();
        let step = self.spacing_m / self.world.grid.radius_m();
        let rise_m = |way: DVec3| {
            self.sampler.ground((direction + way * step).normalize()).surface_m - ground.surface_m
        };
        let (east, north) = place.east_north();
        let slope = Vec2::new(rise_m(east), rise_m(north)).length() / self.spacing_m as f32;
        CoverReader::new(&self.world, self.spacing_m as f32).cover(
            direction,
            ground,
            &self.sampler.climate(direction, ground),
            slope,
        )
    }

    /// A layer's value, as a data grid holds it. Month 0 is January, and no month is the year.
    pub fn value(&self, layer: Layer, month: Option<usize>, at: DVec3, ground: &Ground) -> f32 {
        let climate = || self.sampler.climate(at, ground);
        let is_sea = ground.water == Water::Sea;
        match (layer, month) {
            (Layer::Elevation, _) => ground.elevation_m,
            (Layer::Surface | Layer::Relief, _) => ground.surface_m,
            (Layer::Temperature, Some(month)) => climate().temperature_c[month],
            (Layer::Temperature, None) => climate().mean_temperature_c(),
            (Layer::Rainfall, Some(month)) => climate().rainfall_mm[month],
            (Layer::Rainfall, None) => climate().annual_rain_mm(),
            (Layer::Climate | Layer::Basins, _) if is_sea => 0.0,
            (Layer::Climate, _) => koppen_class(&climate()).into(),
            (Layer::Basins, _) => self.basin(at) as f32,
            (Layer::Population, _) if is_sea || ground.water.is_lake() => 0.0,
            (Layer::Population, _) => {
                self.people.get_or_init(|| Box::new(people_per_km2(&self.world)))(at)
            }
            (Layer::Bedrock | Layer::Ore | Layer::Farming | Layer::Peoples, _) => {
                let classes = self.classes_of(layer).filter(|_| !is_sea);
                classes.map_or(0, |classes| {
                    self.commonest(at, |cell| {
                        Some(classes[cell].into()).filter(|&class| class != 0)
                    })
                    .max(1)
                }) as f32
            }
            (Layer::Rivers, _) => ground.discharge_m3s,
            (Layer::Water, _) => (ground.water as u8).into(),
            (Layer::Ice, _) => {
                let climate = climate();
                let ice = |month: usize| ground.ice(&climate, month) as u8;
                month.map_or_else(|| (0..12).map(ice).min().unwrap_or(0), ice).into()
            }
            (Layer::Roughness, _) => self.world.terrain.roughness.sample(at),
            (Layer::Plates, _) => {
                self.commonest(at, |c| Some(self.world.terrain.plate[c].into())) as f32
            }
            (Layer::Currents, _) if !is_sea => 0.0,
            (Layer::Wind | Layer::Currents, _) => self.flow_m_s(layer, month, at).length(),
        }
    }

    /// East and north components of the currents, or else of the wind; for the year, their mean.
    pub fn flow_m_s(&self, layer: Layer, month: Option<usize>, at: DVec3) -> Vec2 {
        let in_month = |month: usize| match layer {
            Layer::Currents => self.world.climate.current_m_s(at, month),
            _ => self.world.climate.wind_m_s(at, month),
        };
        month.map_or_else(|| (0..12).map(in_month).sum::<Vec2>() / 12.0, in_month)
    }

    /// A finer coast can put land in a cell of sea; it joins the basin beside it.
    fn basin(&self, at: DVec3) -> u32 {
        self.commonest(at, |cell| Some(self.world.hydrology.basin[cell]).filter(|&id| id != 0))
    }

    /// The id that weighs most among the cells around, so that borders curve instead of following
    /// the cells' sides. 0 if no cell has one.
    fn commonest(&self, at: DVec3, id_of: impl Fn(usize) -> Option<u32>) -> u32 {
        let grid = &self.world.grid;
        let own = grid.cell_at(at);
        let own_id = id_of(own);
        if grid.neighbours(own).all(|cell| id_of(cell) == own_id) {
            return own_id.unwrap_or(0);
        }
        let reach = 1.5 * grid.spacing_m() / grid.radius_m();
        let mut votes: Vec<(u32, f64)> = Vec::with_capacity(9);
        for cell in grid.neighbours(own).chain([own]) {
            let Some(id) = id_of(cell) else { continue };
            let nearness =
                (1.0 - grid.direction(cell).distance_squared(at) / reach / reach).max(0.0);
            match votes.iter_mut().find(|vote| vote.0 == id) {
                Some(vote) => vote.1 += nearness * nearness,
                None => votes.push((id, nearness * nearness)),
            }
        }
        votes.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(id, _)| id)
    }
}
