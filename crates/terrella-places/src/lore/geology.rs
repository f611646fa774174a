//! Bedrock and ore, from the setting that the plates gave to each place.

use glam::DVec3;
use terrella_planet::base::hash::{hash1, hash2, smooth_noise, unit};
use terrella_planet::terrain::RADIUS_KM;
use terrella_planet::{LatLon, Planet, Water};

/// Nominal kilometres: how far a volcanic arc lies from its trench, and how far apart deposits may be.
const ARC_KM: f32 = 420.0;
const DEPOSIT_KM: f32 = 210.0;
const OCEAN_FLOOR_M: f32 = -1500.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Bedrock {
    Granite,
    Schist,
    Andesite,
    Basalt,
    Limestone,
    Sandstone,
    Shale,
    Alluvium,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Ore {
    Iron,
    Copper,
    Tin,
    Lead,
    Silver,
    Gold,
    Gems,
    Coal,
    Salt,
}

/// `None` at sea.
pub fn bedrock(planet: &Planet, cell: usize) -> Option<Bedrock> {
    let (grid, terrain) = (&planet.grid, &planet.terrain);
    (!planet.hydrology.network.is_sea(cell)).then_some(())?;
    let at = grid.direction(cell);
    let land = planet.character(at);
    let luck = smooth_noise(planet.recipe.seed_for("bedrock").key(), at * 14.0);
    let around = || {
        let (east, north) = LatLon::of(at).east_north();
        [east, north, -east, -north]
            .map(|way| grid.cell_at((at + way * f64::from(ARC_KM / RADIUS_KM)).normalize()))
    };
    let is_ocean = |cell: &usize| terrain.elevation_m[*cell] < OCEAN_FLOOR_M;
    let is_rugged = land.relief_m > 380.0 + 120.0 * luck.z;
    Some(match () {
        () if land.youth > 0.25
            && around()
                .iter()
                .any(|other| is_ocean(other) && terrain.plate[*other] != terrain.plate[cell]) =>
        {
            Bedrock::Andesite
        }
        () if terrain.rift[cell] > 90
            || terrain.elevation_m[cell] > 0.0 && around().iter().all(is_ocean) =>
        {
            Bedrock::Basalt
        }
        () if land.relief_m < 70.0 && planet.hydrology.discharge_m3s[cell] > 150.0
            || land.relief_m < 25.0 =>
        {
            Bedrock::Alluvium
        }
        () if land.karst > 0.3 => Bedrock::Limestone,
        () if is_rugged && land.plateau < 0.4 && land.folding < 0.5 => {
            if land.hardness > 0.15 {
                Bedrock::Granite
            } else {
                Bedrock::Schist
            }
        }
        () if land.sediment < 0.4 => {
            if luck.y > -0.15 {
                Bedrock::Granite
            } else {
                Bedrock::Schist
            }
        }
        () if land.plateau + land.aridity + luck.x > 0.85 => Bedrock::Sandstone,
        () if luck.y + 0.5 * land.folding > 0.15 => Bedrock::Limestone,
        () => Bedrock::Shale,
    })
}

/// Deposits are patches on a lattice. The rock at a patch's middle decides what it holds.
pub fn ore(planet: &Planet, cell: usize) -> Option<Ore> {
    use Ore::*;
    let grid = &planet.grid;
    (!planet.hydrology.network.is_sea(cell)).then_some(())?;
    if planet.hydrology.lakes.at(cell).is_some_and(|lake| lake.kind() == Water::SaltLake) {
        return Some(Salt);
    }
    let key = planet.recipe.seed_for("ore").key();
    let scale = f64::from(RADIUS_KM / DEPOSIT_KM);
    let at = grid.direction(cell) * scale;
    let corner = at.floor().as_ivec3();
    let hash = hash2(hash1(key, corner.z as u32), corner.x, corner.y);
    let draw = |topic: u32| unit(hash1(hash, topic));
    let middle =
        (at.floor() + 0.35 + 0.3 * DVec3::from([0, 1, 2].map(|axis| f64::from(draw(axis)))))
            .normalize();
    let ragged = at + 0.16 * smooth_noise(key, at * 3.0).as_dvec3();
    (ragged.distance(middle * scale) < f64::from(0.2 + 0.17 * draw(3))).then_some(())?;
    let is_dry = planet.climate.annual_rain_mm[grid.cell_at(middle)] < 450.0;
    let is_rugged = planet.hydrology.relief_m[grid.cell_at(middle)] > 300.0;
    let (chance, kinds): (f32, &[Ore]) = match bedrock(planet, grid.cell_at(middle))? {
        // Porphyry copper and veins of silver and gold lie over a sinking plate.
        Bedrock::Andesite => (0.9, &[Copper, Copper, Silver, Silver, Gold]),
        // Tin comes with the granites of a collision, and banded iron with old shields.
        Bedrock::Granite if is_rugged => (0.6, &[Tin, Tin, Silver, Gems, Copper]),
        Bedrock::Granite => (0.4, &[Iron, Iron, Iron, Gold, Gems]),
        Bedrock::Schist => (0.55, &[Gold, Iron, Iron, Gems, Copper]),
        Bedrock::Basalt => (0.2, &[Copper]),
        Bedrock::Limestone => (0.3, &[Lead, Lead, Silver, Iron]),
        Bedrock::Sandstone | Bedrock::Shale if is_dry => (0.3, &[Salt, Salt, Copper]),
        Bedrock::Sandstone | Bedrock::Shale => (0.3, &[Coal, Coal, Iron, Salt]),
        Bedrock::Alluvium => return None,
    };
    (draw(4) < chance).then(|| kinds[(draw(5) * kinds.len() as f32) as usize])
}
