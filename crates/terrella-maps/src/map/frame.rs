//! Which place each pixel of a map shows.

use std::f64::consts::PI;

use glam::{DMat3, DVec2, DVec3, IVec2, UVec2};
use rayon::prelude::*;
use terrella_planet::sphere::arc_between;
use terrella_planet::{Error, LatLon, Result};

use super::{Bounds, Projection};

/// The most pixels along either side of a picture or a grid.
pub const MAX_SIDE: u32 = 32_768;
const DEFAULT_SIDE: f64 = 2048.0;
/// However flat a pixel is, detail finer than its width over this is of no use to it.
const MOST_SAMPLES_ACROSS: f64 = 16.0;
const ROWS_A_TASK: usize = 8;

/// What is asked of a frame. Whatever is not given follows from the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Framing {
    pub projection: Projection,
    pub centre: Option<LatLon>,
    pub bounds: Option<Bounds>,
    pub square_km: Option<f64>,
    pub width: Option<u32>,
    pub height: Option<u32>,
}

/// A rectangle of pixels laid over a flat chart of the planet. Positions are in pixels from its top
/// left corner, so that a pixel's centre is half a pixel in.
#[derive(Clone, Copy, Debug)]
pub struct MapFrame {
    pub size: UVec2,
    chart: Chart,
    /// Turns the chart's own sphere, centred on 0°N 0°E, into the planet.
    turn: DMat3,
    /// The chart's point at the top left corner, and what a pixel right and a pixel down add to it.
    corner: DVec2,
    step: DVec2,
    /// The area shown, on a sphere of radius 1.
    pub steradians: f64,
    /// The window, if pixels are even steps of longitude and latitude.
    pub degrees: Option<Bounds>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Chart {
    Map(Projection),
    /// A cube's flat face, as seen from the planet's centre.
    CubeFace,
}

impl Framing {
    /// Finds what needs no planet to find.
    pub fn validate(&self) -> Result<()> {
        Error::unless_within("width", self.width, 1..=MAX_SIDE)?;
        Error::unless_within("height", self.height, 1..=MAX_SIDE)?;
        self.centre.map(LatLon::checked).transpose()?;
        self.bounds.map_or(Ok(()), Bounds::validate)?;
        if self.square_km.is_none() {
            return Ok(());
        }
        Error::refuse_if(self.centre.is_none(), "--square-km needs --centre LAT,LON")?;
        Error::refuse_if(self.bounds.is_some(), "give either --square-km or --bounds, not both")?;
        Error::refuse_if(
            !self.projection.is_azimuthal(),
            "a square is azimuthal or orthographic; for another projection, use --bounds",
        )
    }

    pub fn is_projected(&self) -> bool {
        self.projection != Projection::Equirectangular
    }

    pub fn is_sized(&self) -> bool {
        self.width.is_some() || self.height.is_some()
    }
}

impl MapFrame {
    /// The frame of a map, for a planet of the given radius.
    pub fn of(framing: &Framing, radius_m: f64) -> Result<Self> {
        let side = framing.square_km.map(|km| km * 1000.0 / radius_m);
        let most_km = (radius_m * 2.0 / 1000.0).floor();
        Error::unless_within("square-km", framing.square_km, 0.01..=most_km)?;
        let projection = framing.projection;
        let turn = turn_to(framing.centre.unwrap_or_else(|| match framing.bounds {
            Some(bounds) if projection.is_azimuthal() => bounds.at(0.5, 0.5),
            Some(bounds) => LatLon::new(0.0, bounds.at(0.5, 0.5).lon),
            None => LatLon::default(),
        }));
        let degrees = match (framing.bounds, framing.centre) {
            _ if projection != Projection::Equirectangular || side.is_some() => None,
            (bounds, None) => bounds.or(Some(Bounds::WORLD)),
            (bounds, Some(LatLon { lat: 0.0, lon })) => {
                let west = (lon + 360.0) % 360.0 - 180.0;
                bounds.or(Some(Bounds { west, east: west + 360.0, ..Bounds::WORLD }))
            }
            _ => None,
        };
        if let Some(bounds) = degrees {
            let extent = DVec2::new(bounds.width(), bounds.height());
            return Ok(Self::equirectangular(bounds, size_for(framing, extent)?));
        }

        let (low, high, steradians) = match (side, framing.bounds) {
            (Some(side), _) => (DVec2::splat(-side / 2.0), DVec2::splat(side / 2.0), side * side),
            (None, Some(bounds)) => {
                let (low, high) = enclose(bounds, projection, turn)?;
                (low, high, bounds.steradians())
            }
            (None, None) => (-projection.reach(), projection.reach(), 4.0 * PI),
        };
        let size = size_for(framing, high - low)?;
        // Where both sides are given, more of the map shows; it is never stretched.
        let step = ((high - low) / size.as_dvec2()).max_element() * DVec2::new(1.0, -1.0);
        let corner = low.midpoint(high) - step * size.as_dvec2() / 2.0;
        let chart = Chart::Map(projection);
        Ok(Self { size, chart, turn, corner, step, steradians, degrees: None })
    }

    pub fn equirectangular(bounds: Bounds, size: UVec2) -> Self {
        let extent = DVec2::new(bounds.width(), -bounds.height());
        Self {
            size,
            chart: Chart::Map(Projection::Equirectangular),
            turn: DMat3::IDENTITY,
            corner: DVec2::new(bounds.west, bounds.north).map(f64::to_radians),
            step: extent.map(f64::to_radians) / size.as_dvec2(),
            steradians: bounds.steradians(),
            degrees: Some(bounds),
        }
    }

    /// `axes` are the planet's directions out through the face, to its right and to its top.
    pub fn cube_face(axes: DMat3, side: u32) -> Self {
        let step = DVec2::new(2.0, -2.0) / f64::from(side);
        let size = UVec2::splat(side);
        let corner = DVec2::new(-1.0, 1.0);
        let steradians = 4.0 * PI / 6.0;
        Self { size, chart: Chart::CubeFace, turn: axes, corner, step, steradians, degrees: None }
    }

    /// The same ground, with `count` samples along each side and the outer ones on its very edges.
    pub fn with_corner_samples(self, count: u32) -> Self {
        let step = self.step * self.size.as_dvec2() / f64::from(count - 1);
        Self { size: UVec2::splat(count), corner: self.corner - step / 2.0, step, ..self }
    }

    /// What lies between two corners, which are in shares of its size.
    pub fn part(self, [low, high]: [DVec2; 2], size: UVec2) -> Self {
        let degrees = self.degrees.map(|whole| {
            let first = whole.at(low.x, 1.0 - low.y);
            let last = whole.at(high.x, 1.0 - high.y);
            Bounds { west: first.lon, north: first.lat, east: last.lon, south: last.lat }
        });
        let extent = self.step * self.size.as_dvec2();
        let steradians = self.steradians * (high - low).element_product();
        let corner = self.corner + extent * low;
        let step = extent * (high - low) / size.as_dvec2();
        Self { size, corner, step, steradians, degrees, ..self }
    }

    /// The same scale and middle, in a size that is near its own.
    pub fn cropped(self, size: impl Fn(UVec2) -> UVec2) -> Self {
        let size = size(self.size);
        let corner = self.corner + self.step * (self.size.as_dvec2() - size.as_dvec2()) / 2.0;
        Self { size, corner, ..self }
    }

    /// The same ground in another number of pixels.
    pub fn resized(self, size: UVec2) -> Self {
        Self { size, step: self.step * self.size.as_dvec2() / size.as_dvec2(), ..self }
    }

    /// The place at a position, and whether the position is on the map.
    pub fn place_at(&self, position: DVec2) -> (DVec3, bool) {
        let point = self.corner + self.step * position;
        let (place, is_on_map) = match self.chart {
            Chart::Map(projection) => projection.inverse(point),
            Chart::CubeFace => (DVec3::new(1.0, point.x, point.y).normalize(), true),
        };
        let wraps = self.degrees.is_some() || self.is_cube_face();
        let is_within = |map: Projection| point.abs().cmple(map.reach() + self.step.abs()).all();
        let is_within = wraps || matches!(self.chart, Chart::Map(map) if is_within(map));
        (self.turn * place, is_on_map && is_within)
    }

    /// [`Self::place_at`] for the centre of each pixel of a rectangle, row by row.
    pub fn places(&self, first: IVec2, size: UVec2) -> (Vec<DVec3>, Vec<bool>) {
        let width = size.x as usize;
        let count = size.element_product() as usize;
        let centre = |x: usize, y: usize| first.as_dvec2() + DVec2::new(x as f64, y as f64) + 0.5;
        let mut places = vec![DVec3::ZERO; count];
        let mut is_on_map = vec![true; count];
        // Each column has one longitude and each row one latitude, so they need few sines.
        let sines = |x: usize, y: usize, axis: usize| {
            libm::sincos((self.corner + self.step * centre(x, y))[axis].to_degrees().to_radians())
        };
        let longitudes: Option<Vec<_>> =
            self.degrees.map(|_| (0..width).map(|x| sines(x, 0, 0)).collect());
        let rows = places.par_chunks_mut(width).zip(is_on_map.par_chunks_mut(width)).enumerate();
        rows.with_min_len(ROWS_A_TASK).for_each(|(y, (places, is_on_map))| match &longitudes {
            Some(longitudes) => {
                let (sin_lat, cos_lat) = sines(0, y, 1);
                for (place, (sin_lon, cos_lon)) in places.iter_mut().zip(longitudes) {
                    *place = DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat);
                }
            }
            None => {
                (0..width).for_each(|x| (places[x], is_on_map[x]) = self.place_at(centre(x, y)))
            }
        });
        (places, is_on_map)
    }

    /// Where a place is drawn, which may be outside the frame; `None` if it is hidden.
    pub fn position_of(&self, place: DVec3) -> Option<DVec2> {
        let Chart::Map(projection) = self.chart else { return None };
        let mut point = projection.forward(self.turn.transpose() * place)?;
        if self.degrees.is_some() {
            let middle = self.corner.x + self.step.x * f64::from(self.size.x) / 2.0;
            point.x += 2.0 * PI * ((middle - point.x) / (2.0 * PI)).round();
        }
        Some((point - self.corner) / self.step)
    }

    pub fn middle(&self) -> DVec2 {
        self.size.as_dvec2() / 2.0
    }

    /// Where the middle of the whole map is, and a distance from there that is past its edge.
    pub fn whole_map(&self) -> (DVec2, f64) {
        let reach =
            if let Chart::Map(projection) = self.chart { projection.reach() } else { DVec2::ONE };
        (-self.corner / self.step, 1.1 * (reach / self.step).length())
    }

    /// The ground that the middle pixel spans, across and down, on a sphere of radius 1.
    pub fn pixel_arcs(&self) -> DVec2 {
        let at = |offset: DVec2| self.place_at(self.middle() + offset * 0.005).0;
        let arc = |axis: DVec2| at(axis).distance(at(-axis)) * 100.0;
        DVec2::new(arc(DVec2::X), arc(DVec2::Y))
    }

    /// A pixel's height, which picks the level of detail. On an equal-area world map it is the
    /// typical one, since the middle's is not.
    pub fn pixel_arc(&self) -> f64 {
        let height = match self.chart {
            Chart::Map(
                Projection::Equirectangular | Projection::Mollweide | Projection::Robinson,
            ) => self.step.y.abs(),
            _ => self.pixel_arcs().y,
        };
        height.max(self.degrees.map_or(0.0, |_| self.pixel_arcs().x / MOST_SAMPLES_ACROSS))
    }

    pub fn has_corners_off_the_map(&self) -> bool {
        [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
            .into_iter()
            .any(|corner| !self.place_at(corner * self.size.as_dvec2()).1)
    }

    /// A place, and an arc around it within which the whole frame lies.
    pub fn cap(&self) -> (DVec3, f64) {
        let centre = self.place_at(self.middle()).0;
        let spot =
            |i: i32| DVec2::new((i % 17).into(), (i / 17).into()) / 16.0 * self.size.as_dvec2();
        let arcs = (0..17 * 17).map(|i| arc_between(self.place_at(spot(i)).0, centre));
        (centre, (arcs.fold(0.0, f64::max) * 1.1).min(PI))
    }

    pub fn holds(&self, position: DVec2) -> bool {
        position.cmpge(DVec2::ZERO).all() && position.cmple(self.size.as_dvec2()).all()
    }

    pub fn is_cube_face(&self) -> bool {
        self.chart == Chart::CubeFace
    }

    pub fn is_orthographic(&self) -> bool {
        self.chart == Chart::Map(Projection::Orthographic)
    }
}

fn turn_to(centre: LatLon) -> DMat3 {
    let (east, north) = centre.east_north();
    DMat3::from_cols(centre.direction(), east, north)
}

/// The least rectangle of the chart that holds a window.
fn enclose(bounds: Bounds, projection: Projection, turn: DMat3) -> Result<(DVec2, DVec2)> {
    let shares = || (0..=64).map(|step| (f64::from(step) / 64.0).clamp(1e-9, 1.0 - 1e-9));
    let (low, high) = (shares().flat_map(|x| shares().map(move |y| bounds.at(x, y))))
        .filter_map(|place| projection.forward(turn.transpose() * place.direction()))
        .map(|point| point.clamp(-projection.reach(), projection.reach()))
        .fold((DVec2::MAX, DVec2::MIN), |(low, high), point| (low.min(point), high.max(point)));
    if low.cmplt(high).all() {
        Ok((low, high))
    } else {
        Err(Error::Invalid("this projection cannot show those bounds".to_owned()))
    }
}

/// A side that is not given follows from the shape.
fn size_for(framing: &Framing, extent: DVec2) -> Result<UVec2> {
    let size = match (framing.width.map(f64::from), framing.height.map(f64::from)) {
        (Some(width), Some(height)) => DVec2::new(width, height),
        (Some(width), None) => extent * width / extent.x,
        (None, Some(height)) => extent * height / extent.y,
        (None, None) => extent * DEFAULT_SIDE / extent.max_element(),
    };
    let size = size.round().max(DVec2::ONE);
    if size.max_element() <= f64::from(MAX_SIDE) {
        Ok(size.as_uvec2())
    } else {
        Err(Error::Invalid(format!(
            "the map would be {} by {} pixels, and neither side can be over {MAX_SIDE}",
            size.x, size.y
        )))
    }
}

#[cfg(test)]
mod tests {
    use terrella_planet::Choice;

    use super::*;

    const RADIUS_M: f64 = 6_371_000.0;

    #[test]
    fn a_window_across_180_runs_from_its_west_to_its_east() {
        let bounds = Some("170,-5,-170,5".parse().unwrap());
        let frame =
            MapFrame::of(&Framing { bounds, width: Some(20), ..Framing::default() }, RADIUS_M)
                .unwrap();
        assert_eq!(frame.size, UVec2::new(20, 10));
        let last = DVec2::new(19.5, 0.5);
        let place = LatLon::new(4.5, -170.5).direction();
        assert!(frame.place_at(last).0.distance(place) < 1e-12);
        assert!(frame.position_of(place).unwrap().distance(last) < 1e-9);
    }

    #[test]
    fn the_centre_is_in_the_middle_of_every_projection_with_north_up_and_east_right() {
        for centre in [LatLon::new(0.0, 150.0), LatLon::new(40.0, -100.0)] {
            for &projection in Projection::ALL {
                let framing = Framing { projection, centre: Some(centre), ..Framing::default() };
                let frame = MapFrame::of(&framing, RADIUS_M).unwrap();
                assert!(frame.place_at(frame.middle()).0.distance(centre.direction()) < 1e-9);
                let north_east = LatLon::new(centre.lat + 1.0, centre.lon + 1.0).direction();
                let offset = frame.position_of(north_east).unwrap() - frame.middle();
                assert!(offset.x > 0.0 && offset.y < 0.0, "{projection:?}");
            }
        }
    }

    #[test]
    fn a_rectangle_of_places_is_each_of_its_pixels() {
        for &projection in Projection::ALL {
            let centre = Some(LatLon::new(0.0, 150.0));
            let framing = Framing { projection, centre, width: Some(40), ..Framing::default() };
            let frame = MapFrame::of(&framing, RADIUS_M).unwrap();
            let (places, is_on_map) = frame.places(IVec2::splat(-2), UVec2::new(30, 20));
            for (i, found) in (0..).zip(places.into_iter().zip(is_on_map)) {
                assert_eq!(found, frame.place_at(IVec2::new(i % 30, i / 30).as_dvec2() - 1.5));
            }
        }
    }

    #[test]
    fn a_square_has_square_metres_at_any_latitude() {
        for lat in [0.0, 60.0, 90.0] {
            let centre = Some(LatLon::new(lat, 179.9));
            let framing = Framing {
                projection: Projection::Azimuthal,
                centre,
                square_km: Some(100.0),
                ..Framing::default()
            };
            let frame = MapFrame::of(&framing, RADIUS_M).unwrap().with_corner_samples(101);
            let at = |x: f64, y: f64| frame.place_at(DVec2::new(x, y) + 0.5).0 * RADIUS_M;
            for (x, y) in [(0.0, 0.0), (50.0, 50.0), (99.0, 0.0)] {
                assert!((at(x, y).distance(at(x + 1.0, y)) - 1000.0).abs() < 0.1);
                assert!((at(x, y).distance(at(x, y + 1.0)) - 1000.0).abs() < 0.1);
            }
        }
    }
}
