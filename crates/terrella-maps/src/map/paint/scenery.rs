//! The natural colour of a block's ground, in batches of one kind. What land takes from the world
//! and from noise is found once for each pixel, and interpolated for spots within a pixel.

use glam::{DVec3, IVec2, Vec2, Vec3, Vec4};
use terrella_detail::Ground;
use terrella_detail::cover::{CoverInputs, SlopeSample};
use terrella_planet::base::simd::{BATCH, Batch3, apply, gathered, vectorised};
use terrella_planet::climate::{LocalClimate, sea_ice_margin_k};
use terrella_planet::sphere::{Face, locate_batch};
use terrella_planet::{Planet, Water};

use super::knots::ClimateLattice;
use super::raster::{Block, Subpixel};
use crate::map::natural::LandColouring;
use crate::map::{Province, Provinces, natural};

pub struct NaturalColours<'a> {
    block: &'a Block<'a>,
    month: Option<usize>,
    knots: ClimateLattice<'a>,
    /// Blank at sea, and empty if all is sea.
    settings: Vec<PixelSurroundings>,
    plain: Province,
}

#[derive(Clone, Copy, Default)]
struct PixelSurroundings {
    /// The world's own height, its factor on rain, the height of its valley floors, and the
    /// province's fertility.
    land: Vec4,
    /// The province's redness, darkness, tone and mosaic.
    province: Vec4,
}

impl<'a> NaturalColours<'a> {
    /// It covers all but `margin` pixels around the block.
    pub fn new(block: &'a Block, provinces: &Provinces, month: Option<usize>, margin: u32) -> Self {
        let fill = |first: usize, row: &mut [PixelSurroundings]| {
            let places = &block.places[first..];
            let grounds = &block.grounds[first..];
            let mut land = Vec::with_capacity(row.len());
            land.extend((0..row.len()).filter(|&x| grounds[x].water != Water::Sea));
            let mut cells = CellRowReader::new(&block.raster.reader.world);
            for xs in land.chunks(BATCH) {
                let places = gathered(places, xs);
                let (faces, charts) = locate_batch(&places);
                let provinces = provinces.at_batch(&Batch3::from_fn(|i| places[i]));
                for (i, &x) in xs.iter().enumerate() {
                    let Province { redness, darkness, chance, .. } = provinces[i];
                    let (low, share) = cells.world.grid.between_cells(charts[i]);
                    row[x] = PixelSurroundings {
                        land: cells.between(faces[i], low, share).with_w(chance.fertility),
                        province: Vec4::new(redness, darkness, chance.tone, chance.mosaic),
                    };
                }
            }
        };
        let is_all_sea = block.grounds.iter().all(|ground| ground.water == Water::Sea);
        let settings = if is_all_sea { Vec::new() } else { block.rows_within(margin, fill) };
        Self {
            block,
            month,
            knots: ClimateLattice::new(block, month),
            settings,
            plain: provinces.plain(),
        }
    }

    /// The albedo of a lake.
    pub fn lake(&self, spot: Subpixel) -> Vec3 {
        let (place, ground) = self.block.at(spot);
        let climate = self.climate(spot, (place, &ground), &self.setting(spot));
        natural::water_or_ice(place, &ground, &climate, self.month)
    }

    /// The albedos of up to a batch of spots at sea.
    pub fn sea(&self, spots: &[Subpixel]) -> [Vec3; BATCH] {
        sea(self, spots)
    }

    /// The albedos of up to a batch of spots on land.
    pub fn land(&self, spots: &[Subpixel]) -> [Vec3; BATCH] {
        land(self, spots)
    }

    #[inline(always)]
    fn setting(&self, spot: Subpixel) -> PixelSurroundings {
        let own = self.settings[spot.index];
        let mut setting = own;
        if spot.offset_px != Vec2::ZERO {
            for (side, share) in self.block.toward(spot) {
                if self.block.grounds[side].water != Water::Sea {
                    setting.land += (self.settings[side].land - own.land) * share;
                    setting.province += (self.settings[side].province - own.province) * share;
                }
            }
        }
        setting
    }

    #[inline(always)]
    fn climate(
        &self,
        spot: Subpixel,
        (place, ground): (DVec3, &Ground),
        setting: &PixelSurroundings,
    ) -> LocalClimate {
        let [world_height_m, rain_factor, ..] = setting.land.to_array();
        self.knots.column(spot, place).at(ground.surface_m, world_height_m.max(0.0), rain_factor)
    }
}

#[apply(vectorised)]
fn sea(scenery: &NaturalColours, spots: &[Subpixel]) -> [Vec3; BATCH] {
    let block = scenery.block;
    let knots = &scenery.knots;
    let [mut depths_m, mut sands] = [[0.0; BATCH]; 2];
    let mut albedos = [Vec3::ZERO; BATCH];
    let mut may_freeze = false;
    for (i, spot) in spots.iter().enumerate().take(BATCH) {
        let ground = &block.grounds[spot.index];
        depths_m[i] = ground.depth_m;
        sands[i] = f32::from(ground.cover.sand);
        may_freeze |= knots.sea_may_freeze(spot.index);
    }
    for i in 0..BATCH {
        albedos[i] = natural::water_colour(depths_m[i], sands[i] / 255.0);
    }
    if !may_freeze {
        return albedos;
    }
    let mut places = [DVec3::X; BATCH];
    let mut seas = [Vec3::ZERO; BATCH];
    for (i, &spot) in spots.iter().enumerate().take(BATCH) {
        places[i] = block.at(spot).0;
        seas[i] = knots.sea(spot, places[i]);
    }
    let mut margins_k = [0.0; BATCH];
    for i in 0..BATCH {
        margins_k[i] = sea_ice_margin_k(seas[i].x, seas[i].y, depths_m[i]);
    }
    if margins_k[..spots.len()].iter().any(|&margin_k| margin_k > 0.0) {
        let floes = knots.fine_floes.at_batch(&Batch3::from_fn(|i| places[i]));
        for i in 0..BATCH {
            albedos[i] = natural::pack_ice(seas[i].z + floes[i], margins_k[i], albedos[i]);
        }
    }
    albedos
}

/// One place's steps wait on one another, so each is taken for all the places in turn.
#[apply(vectorised)]
fn land(scenery: &NaturalColours, spots: &[Subpixel]) -> [Vec3; BATCH] {
    let block = scenery.block;
    let month = scenery.month;
    let count = spots.len().min(BATCH);
    let blank = LocalClimate { temperature_c: [0.0; 12], rainfall_mm: [0.0; 12] };
    let mut grounds = [Ground::default(); BATCH];
    let mut climates = [blank; BATCH];
    let mut provinces = [scenery.plain; BATCH];
    let mut lies =
        [SlopeSample { slope: 0.0, spacing_m: block.raster.grain_m(), floor_m: 0.0 }; BATCH];
    for i in 0..count {
        let (place, ground) = block.at(spots[i]);
        let setting = scenery.setting(spots[i]);
        grounds[i] = ground;
        climates[i] = scenery.climate(spots[i], (place, &ground), &setting);
        let Province { redness, darkness, chance, .. } = &mut provinces[i];
        (*redness, *darkness, chance.tone, chance.mosaic) = setting.province.into();
        lies[i].floor_m = setting.land.z;
        chance.fertility = setting.land.w;
    }
    for i in 0..count {
        lies[i].slope = block.gradient(spots[i].index).length();
    }
    let mut sites = [CoverInputs::default(); BATCH];
    for i in 0..count {
        sites[i] = CoverInputs::new(&grounds[i], &climates[i], month, lies[i], provinces[i].chance);
    }
    let mut layers = [sites[0].layers(); BATCH];
    for i in 0..BATCH {
        layers[i] = sites[i].layers();
    }
    let first =
        LandColouring::under(layers[0], sites[0], (&grounds[0], &climates[0], month), provinces[0]);
    let mut lands = [first; BATCH];
    let mut albedos = [Vec3::ZERO; BATCH];
    for i in 1..count {
        lands[i] = LandColouring::under(
            layers[i],
            sites[i],
            (&grounds[i], &climates[i], month),
            provinces[i],
        );
    }
    for i in 0..BATCH {
        albedos[i] = lands[i].colour();
    }
    albedos
}

/// Reads the world's cells along a row of pixels, most of which lie among the same four as the last.
struct CellRowReader<'w> {
    world: &'w Planet,
    last: Option<(Face, IVec2)>,
    corners: [Vec4; 4],
}

impl<'w> CellRowReader<'w> {
    fn new(world: &'w Planet) -> Self {
        Self { world, last: None, corners: [Vec4::ZERO; 4] }
    }

    /// The first three parts of [`PixelSurroundings::land`], bilinear.
    #[inline]
    fn between(&mut self, face: Face, low: IVec2, share: Vec2) -> Vec4 {
        if self.last != Some((face, low)) {
            let steps = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
            // A cell that the last four share is not read again.
            let before = self.last.filter(|last| last.0 == face).map(|last| last.1);
            self.corners = steps.map(|step| match before.map(|before| low + step - before) {
                Some(IVec2 { x: x @ 0..=1, y: y @ 0..=1 }) => self.corners[(2 * y + x) as usize],
                _ => self.read(face, low + step),
            });
            self.last = Some((face, low));
        }
        let [a, b, c, d] = self.corners;
        a.lerp(b, share.x).lerp(c.lerp(d, share.x), share.y)
    }

    fn read(&self, face: Face, at: IVec2) -> Vec4 {
        let world = self.world;
        let grid = &self.world.grid;
        let inside = at.clamp(IVec2::ZERO, IVec2::splat(grid.edge_cells() - 1));
        let cell =
            grid.wrapped_cell(face, at.x, at.y).unwrap_or(grid.cell(face, inside.x, inside.y));
        let height_m = world.terrain.elevation_m.wrapped(face, at.x, at.y);
        let rain_factor = world.climate.rain_factor.wrapped(face, at.x, at.y);
        Vec4::new(height_m, rain_factor, world.cell_floor_m(cell), 0.0)
    }
}
