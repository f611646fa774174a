//! How large a map is: in pixels, on paper, and in the weight of its lettering.

use glam::{DVec2, UVec2};

use super::Export;
use crate::map::frame::{Frame, Framing};
use crate::map::overlay::Canvas;
use crate::map::overlay::tabletop::Tabletop;
use crate::{Paper, Result};

const DEFAULT_DPI: u32 = 300;
const DEFAULT_CELL_PX: u32 = 70;
/// On a page of A4, which makes a town's name about 8 points. Larger pages are seen from farther.
const NOMINAL_PIXELS_AN_INCH: f64 = 116.0;
const A4_SQUARE_INCHES: f64 = 96.7;

#[derive(Clone, Copy)]
pub(super) struct Page {
    pub frame: Frame,
    /// The pixels in one nominal pixel.
    pub unit: f64,
    /// With the size of the paper in inches, which the map lies in the middle of.
    pub dpi: Option<(f64, DVec2)>,
    pub tabletop: Option<Tabletop>,
}

impl Page {
    pub fn plain(frame: Frame) -> Self {
        Self { frame, unit: Canvas::unit_for(&frame), dpi: None, tabletop: None }
    }

    pub fn of(export: &Export, radius_m: f64, is_printed: bool) -> Result<Self> {
        let (natural, overlays) = (Frame::of(export, radius_m)?, &export.overlays);
        let sized = |size: UVec2| {
            Frame::of(
                Framing { width: Some(size.x), height: Some(size.y), ..export.into() },
                radius_m,
            )
        };
        let is_free = export.width.or(export.height).is_none() && overlays.grid.is_none();
        let paper = export.paper.or((is_printed && is_free).then_some(Paper::A4));
        let dpi = f64::from(export.dpi.unwrap_or(DEFAULT_DPI));
        if let Some(paper) = paper {
            let (shape, inches) =
                (natural.size.as_dvec2(), paper.inches(natural.size.x > natural.size.y));
            // On a page that was asked for, any other map fills it with more of the ground.
            let keeps_shape = natural.degrees.is_some() || export.paper.is_none();
            let size = if keeps_shape {
                shape * (inches * dpi / shape).min_element()
            } else {
                inches * dpi
            };
            let unit = dpi / NOMINAL_PIXELS_AN_INCH
                * (inches.element_product() / A4_SQUARE_INCHES).max(1.0).powf(0.2);
            return Ok(Self {
                frame: sized(size.round().max(DVec2::ONE).as_uvec2())?,
                unit,
                dpi: Some((dpi, inches)),
                tabletop: None,
            });
        }
        let tabletop = overlays.grid.map(|lattice| Tabletop {
            lattice,
            cell_px: overlays.cell_px.unwrap_or(DEFAULT_CELL_PX).into(),
        });
        let frame = match tabletop {
            None => natural,
            Some(tabletop) => {
                let (arcs, mut size) = (natural.pixel_arcs(), natural.size.as_dvec2());
                // Degrees of longitude are drawn narrower, so that the cells are true at the middle.
                match (natural.degrees, export.width, export.height) {
                    (None, ..) | (_, Some(_), Some(_)) => {}
                    (_, Some(_), None) => size.y *= arcs.y / arcs.x,
                    _ => size.x *= arcs.x / arcs.y,
                }
                let cell_km = tabletop.width_px() * natural.pixel_arc() * radius_m / 1000.0;
                let size = size * overlays.hex_km.map_or(1.0, |km| cell_km / km);
                sized(size.max(DVec2::ONE).as_uvec2())?.cropped(|size| tabletop.fitted(size))
            }
        };
        let dpi =
            (is_printed || export.dpi.is_some()).then_some((dpi, frame.size.as_dvec2() / dpi));
        Ok(Self { dpi, tabletop, ..Self::plain(frame) })
    }
}
