//! The size of a printed page.

use serde::{Deserialize, Serialize};
use std::str::FromStr;

use glam::DVec2;
use terrella_planet::base::parse;
use terrella_planet::{Error, Result};

pub const INCH_MM: f64 = 25.4;

/// A page, read from `A4`, `letter-portrait`, `120x190mm` or `6x9in`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Paper {
    mm: DVec2,
    /// Whether it may be turned to suit the map's shape.
    may_turn: bool,
}

impl Paper {
    /// Each name, with the width and height of its upright page in millimetres.
    #[doc(hidden)]
    pub const SIZES: [(&str, [f64; 2]); 11] = [
        ("paperback", [127.0, 203.2]),
        ("a6", [105.0, 148.0]),
        ("a5", [148.0, 210.0]),
        ("a4", [210.0, 297.0]),
        ("a3", [297.0, 420.0]),
        ("a2", [420.0, 594.0]),
        ("a1", [594.0, 841.0]),
        ("a0", [841.0, 1189.0]),
        ("letter", [215.9, 279.4]),
        ("legal", [215.9, 355.6]),
        ("tabloid", [279.4, 431.8]),
    ];
    #[doc(hidden)]
    pub const A4: Self = Self { mm: DVec2::from_array(Self::SIZES[3].1), may_turn: true };

    /// Its width and height in inches, under a map of some shape.
    #[doc(hidden)]
    pub fn inches(self, is_wide: bool) -> DVec2 {
        let is_turned = self.may_turn && is_wide;
        (if is_turned { DVec2::new(self.mm.y, self.mm.x) } else { self.mm }) / INCH_MM
    }
}

/// How a map is made fit for a printer. The defaults meet the usual rules of print on demand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Printing {
    /// Blank paper around the map, or with a bleed, what names keep clear of. By default, 12.7.
    pub margin_mm: Option<f64>,
    /// The margin by the binding of a spread. By default, 15.9, which suits up to 500 pages.
    pub gutter_mm: Option<f64>,
    /// Whether the map runs off the paper, by 3.2 mm on each side that is trimmed.
    pub bleed: bool,
    /// Whether the map lies across two facing pages.
    pub spread: bool,
    /// No line is thinner, in points. By default, 0.75 in a book and 0.4 on a larger sheet.
    pub least_line_pt: Option<f64>,
}

impl Printing {
    pub(crate) fn validate(&self, has_paper: bool) -> Result<()> {
        Error::refuse_if(
            !has_paper && *self != Self::default(),
            "a margin, a gutter, a bleed, a spread and a least line need --paper",
        )?;
        Error::refuse_if(
            self.gutter_mm.is_some() && !self.spread,
            "a gutter is for a --spread; --margin-mm sets the margins of one page",
        )?;
        Error::unless_within("margin-mm", self.margin_mm, 0.0..=200.0)?;
        Error::unless_within("gutter-mm", self.gutter_mm, 0.0..=100.0)?;
        Error::unless_within("least-line-pt", self.least_line_pt, 0.0..=2.0)
    }
}

impl From<Paper> for String {
    fn from(paper: Paper) -> Self {
        let named =
            Paper::SIZES.iter().find(|(_, mm)| paper.may_turn && DVec2::from(*mm) == paper.mm);
        named.map_or(format!("{}x{}mm", paper.mm.x, paper.mm.y), |(name, _)| (*name).to_owned())
    }
}

impl TryFrom<String> for Paper {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl FromStr for Paper {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = parse::word(text);
        let (name, way) = word.split_once('-').unwrap_or((&word, ""));
        let named = Self::SIZES.iter().find(|(own, _)| *own == name);
        match (named.map(|&(_, mm)| DVec2::from(mm)), way) {
            (Some(mm), "" | "portrait") => return Ok(Self { mm, may_turn: way.is_empty() }),
            (Some(mm), "landscape") => {
                return Ok(Self { mm: DVec2::new(mm.y, mm.x), may_turn: false });
            }
            _ => {}
        }
        let text = text.trim().to_lowercase();
        let units = [("mm", 1.0), ("cm", 10.0), ("in", INCH_MM)].into_iter();
        let mut sides = units
            .filter_map(|(unit, mm)| Some((text.strip_suffix(unit)?.split_once(['x', '×'])?, mm)));
        let Some(((width, height), unit_mm)) = sides.next() else {
            let names = Self::SIZES.map(|(name, _)| name).join(", ");
            return Err(Error::Invalid(format!(
                "{text:?} is not a paper size; give one of {names}, with -portrait or -landscape if \
                 you like, or a size such as 120x190mm or 6x9in"
            )));
        };
        let mm = DVec2::new(parse::number(width)?, parse::number(height)?) * unit_mm;
        for side in [mm.x, mm.y] {
            Error::unless_within(
                "a side of the paper, in millimetres,",
                Some(side),
                20.0..=2500.0,
            )?;
        }
        Ok(Self { mm, may_turn: false })
    }
}
