//! A regular grid of a whole number of pixels a cell, as a virtual tabletop needs.

use glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};

use super::MapCanvas;
use super::hexes::{HexCell, rule};
use crate::map::frame::MapFrame;

/// The shape of a tabletop's cells.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::EnumMessage,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Lattice {
    /// Hexes with flat tops, in columns
    Hex,
    Square,
    /// Hexes with pointed tops, in rows
    HexPointed,
    /// The slightly squashed hexes of Roll20's "Hex (H)", with flat tops
    Roll20,
    /// Those of its "Hex (V)", with pointed tops
    Roll20Pointed,
}

/// From one line of hexes to the next and from one hex to the next along it, in cells of 70 pixels. They
/// are what users' scripts have measured; Roll20 does not publish them.
const ROLL20_PITCH: DVec2 = DVec2::new(69.585_127 / 70.0, 79.688_79 / 70.0);
const ROLL20_POINTED_PITCH: DVec2 = DVec2::new(66.965_828 / 70.0, 75.198_562 / 70.0);

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Tabletop {
    pub lattice: Lattice,
    /// What is typed into the tabletop.
    pub cell_px: f64,
}

impl Tabletop {
    pub fn new(lattice: Lattice, cell_px: Option<u32>) -> Self {
        const USUAL_CELL_PX: u32 = 70;
        Self { lattice, cell_px: cell_px.unwrap_or(USUAL_CELL_PX).into() }
    }

    /// Turns the page's axes into those of hexes with flat tops, and back.
    fn upright(self, axes: DVec2) -> DVec2 {
        let is_pointed = matches!(self.lattice, Lattice::HexPointed | Lattice::Roll20Pointed);
        if is_pointed { DVec2::new(axes.y, axes.x) } else { axes }
    }

    /// From one column to the next, and one row to the next.
    fn pitch(self) -> DVec2 {
        let shares = match self.lattice {
            Lattice::Square => DVec2::ONE,
            Lattice::Hex | Lattice::HexPointed => DVec2::new(0.75f64.sqrt(), 1.0),
            Lattice::Roll20 => ROLL20_PITCH,
            Lattice::Roll20Pointed => ROLL20_POINTED_PITCH,
        };
        self.upright(shares * self.cell_px)
    }

    /// From side to side.
    pub fn width_px(self) -> f64 {
        self.pitch().max_element()
    }

    /// What the first column and row add to their pitch.
    fn overhang(self) -> DVec2 {
        match self.lattice {
            Lattice::Square => DVec2::ZERO,
            _ => self.pitch() / self.upright(DVec2::new(3.0, 2.0)),
        }
    }

    /// Columns and rows.
    fn counts(self, size: UVec2) -> UVec2 {
        ((size.as_dvec2() - self.overhang()) / self.pitch()).round().max(DVec2::ONE).as_uvec2()
    }

    /// The nearest size that holds whole cells.
    pub fn fitted(self, size: UVec2) -> UVec2 {
        (self.counts(size).as_dvec2() * self.pitch() + self.overhang()).round().as_uvec2()
    }

    fn centres(self, size: UVec2) -> impl Iterator<Item = (UVec2, DVec2)> {
        let counts = self.counts(size);
        (0..counts.element_product()).map(move |index| {
            let cell = UVec2::new(index / counts.y, index % counts.y);
            let line = self.upright(cell.as_dvec2()).x;
            let shift = self.overhang() * self.upright(DVec2::new(0.5, line % 2.0));
            (cell, (cell.as_dvec2() + 0.5) * self.pitch() + shift)
        })
    }

    /// Numbered by column and then row, from 1.
    pub fn cells(self, frame: &MapFrame) -> Vec<HexCell> {
        let digits = (self.counts(frame.size).max_element().ilog10() as usize + 1).max(2);
        let cell = |(cell, centre): (UVec2, DVec2)| {
            let (centre, is_on_map) = frame.place_at(centre);
            is_on_map.then(|| HexCell {
                number: format!("{:0digits$}{:0digits$}", cell.x + 1, cell.y + 1),
                planet_number: String::new(),
                centre,
            })
        };
        self.centres(frame.size).filter_map(cell).collect()
    }

    pub fn draw(self, canvas: &mut MapCanvas) {
        let corners: &[[f64; 2]] = match self.lattice {
            Lattice::Square => &[[-3.0, -3.0], [3.0, -3.0], [3.0, 3.0], [-3.0, 3.0], [-3.0, -3.0]],
            _ => &[
                [-4.0, 0.0],
                [-2.0, -3.0],
                [2.0, -3.0],
                [4.0, 0.0],
                [2.0, 3.0],
                [-2.0, 3.0],
                [-4.0, 0.0],
            ],
        };
        let outline = |(_, centre): (UVec2, DVec2)| {
            corners
                .iter()
                .map(|&sixths| centre + self.upright(sixths.into()) * self.pitch() / 6.0)
                .collect()
        };
        let outlines: Vec<Vec<DVec2>> = self.centres(canvas.frame.size).map(outline).collect();
        rule(canvas, &outlines, self.width_px());
    }

    /// The figures to type into a virtual tabletop. `cell` is a cell's width on the ground.
    pub fn figures(self, size: UVec2, cell: &str) -> String {
        let UVec2 { x: columns, y: rows } = self.counts(size);
        let cell_px = self.cell_px;
        let is_regular = (self.width_px() - cell_px).abs() < 1e-6;
        let measure = if is_regular { "from side to side" } else { "a cell" };
        let shape = match self.lattice {
            Lattice::Hex => {
                "hexes in columns (flat tops, the second column lower; in Foundry, \"Hexagonal Columns, Even\")"
            }
            Lattice::HexPointed => {
                "hexes in rows (pointed tops, the second row to the right; in Foundry, \"Hexagonal Rows, Even\")"
            }
            Lattice::Roll20 => "Roll20's \"Hex (H)\"",
            Lattice::Roll20Pointed => "Roll20's \"Hex (V)\"",
            Lattice::Square => "squares",
        };
        format!(
            "For a virtual tabletop: {shape}, {cell_px} pixels {measure}, {columns} columns \
             by {rows} rows, no offset. The picture is {} by {} pixels, and at its middle a cell is {cell}.",
            size.x, size.y
        )
    }
}
