//! How large a map is: in pixels, on paper, and in the weight of its lettering.

use glam::{DVec2, UVec2};
use terrella_planet::{Error, Result};

use super::print_layout::PrintLayout;

use crate::Paper;
use crate::map::PageOptions;
use crate::map::frame::{Framing, MapFrame};
use crate::map::overlay::MapCanvas;
use crate::map::overlay::tabletop::Tabletop;

const DEFAULT_DPI: u32 = 300;
/// On a page of A4, which makes a town's name about 8 points. Larger pages are seen from farther.
const NOMINAL_PIXELS_AN_INCH: f64 = 116.0;
const A4_SQUARE_INCHES: f64 = 96.7;

#[derive(Clone, Copy)]
pub struct MapPage {
    pub frame: MapFrame,
    /// The pixels in one nominal pixel.
    pub unit: f64,
    pub dpi: Option<f64>,
    pub print: Option<PrintLayout>,
    pub tabletop: Option<Tabletop>,
}

impl MapPage {
    pub fn plain(frame: MapFrame) -> Self {
        Self { frame, unit: MapCanvas::unit_for(&frame), dpi: None, print: None, tabletop: None }
    }

    /// The blank paper on each side of the map.
    pub fn border(&self) -> UVec2 {
        self.print.map_or(UVec2::ZERO, |print| print.border())
    }

    pub fn size(&self) -> UVec2 {
        self.frame.size + 2 * self.border()
    }

    pub fn of(options: &PageOptions, radius_m: f64, is_printed: bool) -> Result<Self> {
        let framing = options.framing;
        let natural = MapFrame::of(&framing, radius_m)?;
        let sized = |size: UVec2| {
            MapFrame::of(
                &Framing { width: Some(size.x), height: Some(size.y), ..framing },
                radius_m,
            )
        };
        let is_free = !framing.is_sized() && options.tabletop.is_none();
        let paper = options.paper.or((is_printed && is_free).then_some(Paper::A4));
        let dpi = f64::from(options.dpi.unwrap_or(DEFAULT_DPI));
        if let Some(paper) = paper {
            let shape = natural.size.as_dvec2();
            let inches = paper.inches(natural.size.x > natural.size.y && !options.printing.spread);
            let print = PrintLayout::new(&options.printing, inches, dpi)?;
            let room = print.room();
            // On a page that was asked for, any other map fills it with more of the ground.
            let keeps_shape = natural.degrees.is_some() || options.paper.is_none();
            Error::refuse_if(
                keeps_shape && options.printing.bleed,
                "an equirectangular map keeps its shape, and cannot run off the paper; give it a --projection",
            )?;
            let size = if keeps_shape { shape * (room / shape).min_element() } else { room };
            let unit = dpi / NOMINAL_PIXELS_AN_INCH
                * (inches.element_product() / A4_SQUARE_INCHES).max(1.0).powf(0.2);
            return Ok(Self {
                frame: sized(size.round().max(DVec2::ONE).as_uvec2())?,
                unit,
                dpi: Some(dpi),
                print: Some(print),
                tabletop: None,
            });
        }
        let tabletop = options.tabletop;
        let frame = match tabletop {
            None => natural,
            Some(tabletop) => {
                let arcs = natural.pixel_arcs();
                let mut size = natural.size.as_dvec2();
                // Degrees of longitude are drawn narrower, so that the cells are true at the middle.
                match (natural.degrees, framing.width, framing.height) {
                    (None, ..) | (_, Some(_), Some(_)) => {}
                    (_, Some(_), None) => size.y *= arcs.y / arcs.x,
                    _ => size.x *= arcs.x / arcs.y,
                }
                let cell_km = tabletop.width_px() * natural.pixel_arc() * radius_m / 1000.0;
                let size = size * options.hex_km.map_or(1.0, |km| cell_km / km);
                sized(size.max(DVec2::ONE).as_uvec2())?.cropped(|size| tabletop.fitted(size))
            }
        };
        let dpi = (is_printed || options.dpi.is_some()).then_some(dpi);
        Ok(Self { dpi, tabletop, ..Self::plain(frame) })
    }
}
