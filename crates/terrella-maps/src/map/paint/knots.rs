//! What is smooth under a block, such as the coarse climate, read every few pixels and interpolated.

use glam::{DVec3, IVec2, Vec2, Vec3};
use rayon::prelude::*;
use terrella_planet::climate::{Column, Months, sea_ice_margin_k};

use super::raster::{Block, Subpixel};
use crate::map::Floes;

/// Knots are at most so many pixels apart. On the ground they are at most so many cells apart, for
/// the sake of painted climates, and at most a sixth of the climate's own spacing.
const WIDEST_STEP_PX: f64 = 8.0;
const WIDEST_STEP_CELLS: f64 = 3.0;
const WIDEST_STEP_RADIANS: f64 = 0.009;
/// Where a projection spreads its knots this many times wider than usual, they are not used.
const MOST_SPREAD: f64 = 1.5;
/// Sea that is this far from freezing at four knots is open between them.
const OPEN_MARGIN_K: f32 = 0.5;
/// Sea that is this far from it has no ice within a step.
const WARM_MARGIN_K: f32 = 6.0;

pub struct ClimateLattice<'a> {
    block: &'a Block<'a>,
    /// With none, only ice that lasts the year counts.
    month: Option<usize>,
    broad_floes: Floes,
    /// The octaves that are too fine for knots.
    pub fine_floes: Floes,
    /// Knots are 2 to this power of pixels apart.
    step_log2: u32,
    /// From the first knot to the block's first pixel. Knots keep their places on the frame, so
    /// that blocks join.
    inset: IVec2,
    stride: usize,
    knots: Vec<ClimateNode>,
    /// For the square to the right of each knot and below it.
    squares: Vec<Square>,
}

struct ClimateNode {
    place: DVec3,
    is_on_map: bool,
    column: Column,
    /// As [`ClimateLattice::sea`] gives it.
    sea: Vec3,
}

#[derive(Clone, Copy, PartialEq)]
enum Square {
    Unusable,
    MayFreeze,
    NeverFreezes,
}

impl<'a> ClimateLattice<'a> {
    pub fn new(block: &'a Block, month: Option<usize>) -> Self {
        let frame = &block.raster.frame;
        let world = &block.raster.reader.world;
        let widest_arc = WIDEST_STEP_RADIANS.min(WIDEST_STEP_CELLS * world.grid.spacing_radians());
        let pixel_arc = f64::from(block.raster.pixel_m()) / world.grid.radius_m();
        let step_log2 = ((widest_arc / pixel_arc).clamp(1.0, WIDEST_STEP_PX) as u32).ilog2();
        let inset = block.first & ((1 << step_log2) - 1);
        let size = IVec2::new(block.stride as i32, (block.places.len() / block.stride) as i32);
        let counts: IVec2 = ((size - 1 + inset) >> step_log2) + 2;
        let stride = counts.x as usize;
        let count = counts.element_product() as usize;
        let [broad_floes, fine_floes] = Floes::split(pixel_arc * f64::from(1 << step_log2));
        let knots = Vec::new();
        let squares = vec![Square::Unusable; count];
        let mut made = Self {
            block,
            month,
            broad_floes,
            fine_floes,
            step_log2,
            inset,
            stride,
            knots,
            squares,
        };
        // Knots at every pixel would save nothing.
        if step_log2 == 0 {
            return made;
        }

        let read = |knot: usize| {
            let pixel = IVec2::new((knot % stride) as i32, (knot / stride) as i32) << step_log2;
            let (place, is_on_map) = frame.place_at((block.first - inset + pixel).as_dvec2() + 0.5);
            let column = world.climate.column(place);
            ClimateNode { place, is_on_map, sea: made.sea_under(&column, place), column }
        };
        made.knots = (0..count).into_par_iter().with_min_len(stride).map(read).collect();
        for (square, near) in made.squares.iter_mut().zip(made.knots.windows(stride + 2)) {
            let corners @ [a, b, c, d] = [&near[0], &near[1], &near[stride], &near[stride + 1]];
            let diagonal2 =
                a.place.distance_squared(d.place).max(b.place.distance_squared(c.place));
            let is_small = diagonal2 < 2.0 * (MOST_SPREAD * widest_arc).powi(2);
            if is_small && corners.iter().all(|knot| knot.is_on_map) {
                let is_open = |knot: &&ClimateNode| {
                    sea_ice_margin_k(knot.sea.x, knot.sea.y, 0.0) < -OPEN_MARGIN_K
                };
                *square = if corners.iter().all(is_open) {
                    Square::NeverFreezes
                } else {
                    Square::MayFreeze
                };
            }
        }
        made
    }

    fn sea_under(&self, column: &Column, place: DVec3) -> Vec3 {
        let sea = column.at(0.0, 0.0, 1.0);
        let month_c =
            self.month.map_or_else(|| sea.warmest_month_c(), |month| sea.temperature_c[month]);
        let mean_c = sea.mean_temperature_c();
        let is_warm = sea_ice_margin_k(month_c, mean_c, 0.0) < -WARM_MARGIN_K;
        Vec3::new(month_c, mean_c, if is_warm { 0.0 } else { self.broad_floes.at(place) })
    }

    /// The knot above a pixel and to its left, and how many pixels away it is.
    #[inline(always)]
    fn knot_before(&self, index: usize) -> (usize, IVec2) {
        let index = index as u32;
        let stride = self.block.stride as u32;
        let pixel = IVec2::new((index % stride) as i32, (index / stride) as i32) + self.inset;
        let knot = pixel >> self.step_log2;
        (knot.y as usize * self.stride + knot.x as usize, pixel - (knot << self.step_log2))
    }

    /// The knots around a spot, with their weights.
    #[inline(always)]
    fn around(&self, spot: Subpixel) -> Option<([&ClimateNode; 4], [f32; 4])> {
        let (knot, past) = self.knot_before(spot.index);
        (self.squares[knot] != Square::Unusable).then_some(())?;
        let Vec2 { x, y } = (past.as_vec2() + spot.offset_px) / (1 << self.step_log2) as f32;
        let weights = [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y];
        let near = &self.knots[knot..][..self.stride + 2];
        Some(([&near[0], &near[1], &near[self.stride], &near[self.stride + 1]], weights))
    }

    #[inline(always)]
    pub fn sea_may_freeze(&self, index: usize) -> bool {
        self.squares[self.knot_before(index).0] != Square::NeverFreezes
    }

    /// At sea level: the month's temperature, the year's mean, and the broad octaves of the floes.
    #[inline(always)]
    pub fn sea(&self, spot: Subpixel, place: DVec3) -> Vec3 {
        match self.around(spot) {
            Some(([a, b, c, d], w)) => {
                (a.sea * w[0] + b.sea * w[1]) + (c.sea * w[2] + d.sea * w[3])
            }
            None => self.sea_under(&self.block.raster.reader.world.climate.column(place), place),
        }
    }

    #[inline(always)]
    pub fn column(&self, spot: Subpixel, place: DVec3) -> Column {
        let Some((knots, weights)) = self.around(spot) else {
            return self.block.raster.reader.world.climate.column(place);
        };
        Column {
            sea_level_c: mix(knots, weights, |column| &column.sea_level_c),
            lapse_k_per_m: mix(knots, weights, |column| &column.lapse_k_per_m),
            rain_mm: mix(knots, weights, |column| &column.rain_mm),
        }
    }
}

#[inline(always)]
fn mix(
    [a, b, c, d]: [&ClimateNode; 4],
    weights: [f32; 4],
    part: impl Fn(&Column) -> &Months,
) -> Months {
    let a = part(&a.column);
    let b = part(&b.column);
    let c = part(&c.column);
    let d = part(&d.column);
    let mut mixed = [0.0; 12];
    for (m, mixed) in mixed.iter_mut().enumerate() {
        *mixed = (a[m] * weights[0] + b[m] * weights[1]) + (c[m] * weights[2] + d[m] * weights[3]);
    }
    mixed
}
