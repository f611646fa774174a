//! Where on the planet a picture lies.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec2, DVec3};

use super::UserMap;
use super::plane::PictureSampler;
use super::transverse_mercator::TransverseMercator;
use crate::algorithms::FlatRaster;
use crate::sphere::Grid;
use crate::{Bounds, Error, HeightmapProjection, LatLon, Recipe, Result};

/// How a note tells a user of the command line to have a picture placed another way.
pub const PROJECTING_FLAG: &str = "give --heightmap-projection";
pub const PLACING_FLAGS: &str =
    "give --heightmap-bounds W,S,E,N, or --heightmap-centre and --heightmap-width-km";
/// A picture that comes this near to the poles and to meeting itself is of the whole world.
const WHOLE_DEGREES: f64 = 1.0;
/// Stretching by less than this share goes unremarked.
const UNSEEN_STRETCH: f64 = 0.1;
/// Little can be seen of a picture that is fewer cells across than this.
const FEWEST_CELLS: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PicturePlacement {
    /// Equirectangular, with these edges.
    Degrees(Bounds),
    /// Azimuthal equidistant, so that its shape is true; its width and height are arcs.
    Around { centre: LatLon, radians: DVec2 },
    /// An oval of the whole world, whose middle and half sizes are in shares of the picture.
    Projected { projection: HeightmapProjection, middle: DVec2, half: DVec2 },
    /// With its south-western and north-eastern corners.
    Transverse { projection: TransverseMercator, corners_m: [DVec2; 2] },
}

impl PicturePlacement {
    /// By the recipe, or else by the file or its outline, or else over the whole world.
    pub fn of(map: &UserMap, recipe: &Recipe, notes: &mut Vec<String>) -> Result<Self> {
        let refusal = |words: &str| Err(Error::Invalid(words.to_owned()));
        let is_oval = !matches!(
            recipe.heightmap_projection,
            HeightmapProjection::Auto | HeightmapProjection::Equirectangular
        );
        let placement = match (
            recipe.heightmap_bounds,
            recipe.heightmap_centre,
            recipe.heightmap_width_km,
        ) {
            (None, None, None) if is_oval => Self::projected(map, recipe.heightmap_projection),
            (None, None, None) => Self::unaided(map, recipe, notes)?,
            _ if is_oval => {
                return refusal(
                    "heightmap_projection is for a map of the whole world, which has no bounds, centre or width",
                );
            }
            (None, centre, Some(km)) => Self::around(map, recipe, centre.unwrap_or_default(), km)?,
            (None, Some(_), None) => return refusal("heightmap_centre needs heightmap_width_km"),
            (Some(bounds), None, None) => Self::stretched(map, bounds, notes),
            (Some(_), ..) => {
                return refusal("give heightmap_bounds, or a centre and a width, but not both");
            }
        };
        let arc = placement.arcs(placement.place_at(DVec2::splat(0.5)), 0.0).min_element();
        let cell = FRAC_PI_2 / f64::from(recipe.cells);
        if arc < FEWEST_CELLS * cell {
            notes.push(format!(
                "Warning: the heightmap is only {:.1} km across and the world's cells are {:.1} km, so \
                 little or none of it will show. Use more cells or a smaller radius; or to spread it \
                 wider, {PLACING_FLAGS}.",
                arc * recipe.radius_km,
                cell * recipe.radius_km
            ));
        }
        Ok(placement)
    }

    fn unaided(map: &UserMap, recipe: &Recipe, notes: &mut Vec<String>) -> Result<Self> {
        let stated = &map.stated;
        if let Some(name) = &stated.projection {
            return Err(Error::Invalid(format!(
                "the heightmap's projection, {name}, cannot be placed; convert it with \
                 `gdalwarp -t_srs EPSG:4326`, or {PLACING_FLAGS}"
            )));
        } else if let Some((centre, km)) = stated.square {
            return Self::around(map, recipe, centre, km);
        } else if let Some((projection, corners_m)) = stated.transverse {
            return Ok(Self::Transverse { projection, corners_m });
        } else if let Some(bounds) = stated.bounds {
            return Ok(Self::Degrees(bounds));
        }
        let oval = map.oval().filter(|_| recipe.heightmap_projection == HeightmapProjection::Auto);
        if let Some(oval) = oval.filter(|oval| oval.is_true) {
            notes.push(format!(
                "The map's outline shows the {} projection, in which it is read.",
                oval.shape.title()
            ));
            return Ok(Self::projected(map, oval.shape));
        } else if oval.is_some() {
            notes.push(format!(
                "Warning: the map is an oval without the proportions of a known projection, so it is \
                 read as it lies, and the paper is sea. To have it cover the globe, {PROJECTING_FLAG}."
            ));
        }
        Ok(Self::stretched(map, Bounds::WORLD, notes))
    }

    /// Within the outline that was found, or else over the whole picture.
    fn projected(map: &UserMap, projection: HeightmapProjection) -> Self {
        let [min, max] =
            map.outline.map_or([DVec2::ZERO, DVec2::ONE], |outline| [outline.min, outline.max]);
        Self::Projected { projection, middle: min.midpoint(max), half: (max - min) / 2.0 }
    }

    fn around(map: &UserMap, recipe: &Recipe, centre: LatLon, km: f64) -> Result<Self> {
        let shape = map.source_size[0] as f64 / map.source_size[1] as f64;
        let radians = DVec2::new(1.0, 1.0 / shape) * km / recipe.radius_km;
        let most_km = (1.8 * PI * km / radians.length()).floor();
        Error::unless_within("on this planet, heightmap_width_km", Some(km), 0.0..=most_km)?;
        Ok(Self::Around { centre, radians })
    }

    fn stretched(map: &UserMap, bounds: Bounds, notes: &mut Vec<String>) -> Self {
        let [width, height] = map.source_size;
        let shape = width as f64 / height as f64;
        let flat_shape = bounds.width() / bounds.height();
        let true_shape = flat_shape * libm::cos(bounds.at(0.5, 0.5).lat.to_radians());
        if [flat_shape, true_shape].iter().all(|fit| (shape / fit - 1.0).abs() > UNSEEN_STRETCH) {
            let whose = if bounds == Bounds::WORLD { "a whole-world map" } else { "its bounds" };
            notes.push(format!(
                "Warning: the heightmap is {width} × {height} pixels, far from the {}:1 of {whose}, \
                 and was stretched to fit. To place it as a part of the world, {PLACING_FLAGS}.",
                (true_shape * 10.0).round() / 10.0
            ));
        }
        Self::Degrees(bounds)
    }

    pub fn is_whole(self) -> bool {
        matches!(self, Self::Projected { .. })
            || matches!(self, Self::Degrees(of) if (360.0 - of.width()).max(180.0 - of.height()) < WHOLE_DEGREES)
    }

    /// In shares of the picture, from its top left corner. Outside it they pass 0 or 1.
    pub fn position(self, direction: DVec3) -> DVec2 {
        let from_middle = match self {
            Self::Degrees(bounds) => {
                let place = LatLon::of(direction);
                let middle = bounds.at(0.5, 0.5);
                let east = place.lon - middle.lon;
                let east = east - 360.0 * (east / 360.0).round_ties_even();
                DVec2::new(east / bounds.width(), (place.lat - middle.lat) / bounds.height())
            }
            Self::Around { centre, radians } => {
                let (east, north) = centre.east_north();
                let aside = DVec2::new(direction.dot(east), direction.dot(north));
                let arc = libm::atan2(aside.length(), direction.dot(centre.direction()));
                aside.normalize_or(DVec2::X) * arc / radians
            }
            Self::Projected { projection, middle, half } => {
                return middle + projection.forward(direction) * half * DVec2::new(1.0, -1.0);
            }
            Self::Transverse { projection, corners_m: [low, high] } => {
                (projection.forward(direction) - low.midpoint(high)) / (high - low)
            }
        };
        DVec2::new(from_middle.x + 0.5, 0.5 - from_middle.y)
    }

    pub fn place_at(self, position: DVec2) -> DVec3 {
        match self {
            Self::Degrees(bounds) => bounds.at(position.x, 1.0 - position.y).direction(),
            Self::Around { centre, radians } => {
                let (east, north) = centre.east_north();
                let aside = (position - 0.5) * radians;
                let (sin, cos) = libm::sincos(aside.length());
                centre.direction() * cos
                    + (east * aside.x - north * aside.y).normalize_or_zero() * sin
            }
            Self::Projected { projection, middle, half } => {
                projection.inverse((position - middle) / half * DVec2::new(1.0, -1.0))
            }
            Self::Transverse { projection, corners_m: [low, high] } => {
                projection.inverse(low + (high - low) * DVec2::new(position.x, 1.0 - position.y))
            }
        }
    }

    /// The picture's width and height as arcs, at its scale at a place.
    pub(super) fn arcs(self, direction: DVec3, least_parallel: f64) -> DVec2 {
        match self {
            Self::Degrees(bounds) => DVec2::new(
                2.0 * PI
                    * direction.truncate().length().max(least_parallel)
                    * (bounds.width() / 360.0),
                PI * (bounds.height() / 180.0),
            ),
            Self::Around { radians, .. } => radians,
            Self::Projected { half, .. } => DVec2::new(PI, FRAC_PI_2) / half,
            Self::Transverse { projection, corners_m: [low, high] } => {
                (high - low) / projection.radius_m
            }
        }
    }

    /// A plane over the cell at a place: averaged where pixels are smaller than cells, and
    /// interpolated where they are larger.
    pub(super) fn sample(self, plane: &FlatRaster, grid: &Grid, direction: DVec3) -> f32 {
        let is_globe = self.is_whole()
            && matches!(self, Self::Degrees(of) if (of.width() - 360.0).abs() < 1e-6);
        let between = PictureSampler { plane, is_globe };
        let cell_angle = grid.spacing_m() / grid.radius_m();
        let size = DVec2::from(plane.size.map(|length| length as f64));
        let DVec2 { x, y } = self.position(direction).clamp(DVec2::ZERO, DVec2::ONE) * size - 0.5;
        let footprint = cell_angle * size / self.arcs(direction, cell_angle);
        let (columns, rows) = (taps(x, footprint.x), taps(y, footprint.y));
        let count = columns.len() * rows.len();
        if count == 1 {
            return between.cubic(x, y);
        }
        let places = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
        places.map(|(x, y)| between.linear(x, y)).sum::<f32>() / count as f32
    }
}

/// Places that, each a pixel wide, cover a footprint.
fn taps(centre: f64, footprint: f64) -> impl ExactSizeIterator<Item = f64> + Clone {
    let count = ((footprint + 0.75) as usize).clamp(1, 12);
    let gap = if count > 1 { (footprint - 1.0) / (count - 1) as f64 } else { 0.0 };
    (0..count).map(move |i| centre + gap * (i as f64 - (count - 1) as f64 / 2.0))
}
