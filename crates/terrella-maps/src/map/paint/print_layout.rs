//! Where a map lies on its paper: margins or a bleed, and the fold of a spread.

use glam::{DVec2, UVec2};
use terrella_planet::{Error, Result};

use crate::map::Printing;
use crate::map::paper::INCH_MM;

pub const POINTS_AN_INCH: f64 = 72.0;
const MARGIN_IN: f64 = 0.5;
/// On small paper the usual margin is no more than this share of its shorter side.
const MOST_MARGIN_SHARE: f64 = 0.1;
const GUTTER_IN: f64 = 0.625;
const BLEED_IN: f64 = 0.125;
/// Names keep so far from where the two halves of a map are cut apart.
const CUT_CLEARANCE_IN: f64 = 0.06;
/// Paper up to this wide is a book's, whose presses need heavier lines.
const WIDEST_BOOK_IN: f64 = 7.5;
const LEAST_LINE_PT: [f64; 2] = [0.4, 0.75];
const LEAST_TYPE_PT: f64 = 7.0;

/// Lengths are in the map's pixels.
#[derive(Clone, Copy)]
pub struct PrintLayout {
    /// Of one page, once it is trimmed.
    pub trim: DVec2,
    pub bleed: f64,
    margin: f64,
    /// Only a spread has one.
    gutter: Option<f64>,
    pub least_line: f64,
    pub least_type: f64,
    dpi: f64,
}

/// One page of a PDF, from its top left.
pub struct PrintedPage {
    pub size: DVec2,
    /// The corners of what is left after trimming.
    pub trim: [DVec2; 2],
    /// Where the map's top left corner lies, and the columns of it that this page has.
    pub origin: DVec2,
    pub columns: [f64; 2],
}

impl PrintLayout {
    pub fn new(printing: &Printing, inches: DVec2, dpi: f64) -> Result<Self> {
        let from_mm =
            |mm: Option<f64>, usual_in: f64| (dpi * mm.map_or(usual_in, |mm| mm / INCH_MM)).round();
        let is_book = inches.min_element() <= WIDEST_BOOK_IN;
        let layout = Self {
            trim: inches * dpi,
            bleed: if printing.bleed { BLEED_IN * dpi } else { 0.0 },
            margin: from_mm(
                printing.margin_mm,
                MARGIN_IN.min(MOST_MARGIN_SHARE * inches.min_element()),
            ),
            gutter: printing.spread.then(|| from_mm(printing.gutter_mm, GUTTER_IN)),
            least_line: printing.least_line_pt.unwrap_or(LEAST_LINE_PT[usize::from(is_book)]) * dpi
                / POINTS_AN_INCH,
            least_type: LEAST_TYPE_PT * dpi / POINTS_AN_INCH,
            dpi,
        };
        let left = layout.trim
            - layout.margin
            - DVec2::new(layout.gutter.unwrap_or(layout.margin), layout.margin);
        Error::refuse_if(
            left.min_element() < 0.4 * dpi,
            "the margins leave too little of the paper",
        )
        .map(|()| layout)
    }

    /// The most that the map can take.
    pub fn room(&self) -> DVec2 {
        let pages = DVec2::new(if self.gutter.is_some() { 2.0 } else { 1.0 }, 1.0);
        if self.bleed > 0.0 {
            self.trim * pages + 2.0 * self.bleed
        } else {
            self.trim * pages - 2.0 * self.margin - DVec2::X * 2.0 * self.gutter.unwrap_or(0.0)
        }
    }

    /// The blank paper on each side of the map, in a picture of it.
    pub fn border(&self) -> UVec2 {
        if self.bleed > 0.0 {
            UVec2::ZERO
        } else {
            (DVec2::X * self.gutter.unwrap_or(0.0) + self.margin).as_uvec2()
        }
    }

    /// How far names keep from the map's edges.
    pub fn inset(&self) -> f64 {
        if self.bleed > 0.0 { self.bleed + self.margin } else { 0.0 }
    }

    /// How far they keep from its middle column, in a spread.
    pub fn fold(&self) -> Option<f64> {
        self.gutter
            .map(|gutter| if self.bleed > 0.0 { gutter } else { CUT_CLEARANCE_IN * self.dpi })
    }

    /// For a map of some size. The side by the binding is not trimmed, and so has no bleed.
    pub fn pages(&self, map: DVec2) -> Vec<PrintedPage> {
        let Self { trim, bleed, .. } = *self;
        let Some(gutter) = self.gutter else {
            let size = trim + 2.0 * bleed;
            return vec![PrintedPage {
                size,
                trim: [DVec2::splat(bleed), trim + bleed],
                origin: (size - map) / 2.0,
                columns: [0.0, map.x],
            }];
        };
        let size = trim + DVec2::new(bleed, 2.0 * bleed);
        let gap = if bleed > 0.0 { 0.0 } else { gutter };
        let top = (size.y - map.y) / 2.0;
        let half = map.x / 2.0;
        let corner = DVec2::Y * bleed;
        vec![
            PrintedPage {
                size,
                trim: [DVec2::splat(bleed), trim + bleed],
                origin: DVec2::new(size.x - gap - half, top),
                columns: [0.0, half],
            },
            PrintedPage {
                size,
                trim: [corner, corner + trim],
                origin: DVec2::new(gap - half, top),
                columns: [half, map.x],
            },
        ]
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self {
            trim: self.trim * factor,
            bleed: self.bleed * factor,
            margin: self.margin * factor,
            gutter: self.gutter.map(|gutter| gutter * factor),
            least_line: self.least_line * factor,
            least_type: self.least_type * factor,
            dpi: self.dpi * factor,
        }
    }
}
