//! A regular grid of a whole number of pixels a cell, as a virtual tabletop needs.

use glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};

use super::Canvas;
use super::hexes::{Cell, rule};
use crate::map::frame::Frame;

/// The shape of a tabletop's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Lattice {
    /// Hexes with flat tops, in columns
    Hex,
    Square,
}

#[derive(Clone, Copy)]
pub(crate) struct Tabletop {
    pub lattice: Lattice,
    /// From side to side.
    pub cell_px: f64,
}

impl Tabletop {
    /// From one column to the next, and one row to the next.
    fn pitch(self) -> DVec2 {
        let across = if self.lattice == Lattice::Hex { 0.75f64.sqrt() } else { 1.0 };
        DVec2::new(across, 1.0) * self.cell_px
    }

    /// What the first column and row add to their pitch.
    fn overhang(self) -> DVec2 {
        if self.lattice == Lattice::Hex { self.pitch() / DVec2::new(3.0, 2.0) } else { DVec2::ZERO }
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
            let shift = self.overhang() * DVec2::new(0.5, (cell.x % 2).into());
            (cell, (cell.as_dvec2() + 0.5) * self.pitch() + shift)
        })
    }

    /// Numbered by column and then row, from 1.
    pub fn cells(self, frame: &Frame) -> Vec<Cell> {
        let digits = (self.counts(frame.size).max_element().ilog10() as usize + 1).max(2);
        let cell = |(cell, centre): (UVec2, DVec2)| {
            let (centre, is_on_map) = frame.place_at(centre);
            is_on_map.then(|| Cell {
                number: format!("{:0digits$}{:0digits$}", cell.x + 1, cell.y + 1),
                centre,
            })
        };
        self.centres(frame.size).filter_map(cell).collect()
    }

    pub fn draw(self, canvas: &mut Canvas) {
        let corners: &[[f64; 2]] = match self.lattice {
            Lattice::Hex => &[
                [-4.0, 0.0],
                [-2.0, -3.0],
                [2.0, -3.0],
                [4.0, 0.0],
                [2.0, 3.0],
                [-2.0, 3.0],
                [-4.0, 0.0],
            ],
            Lattice::Square => &[[-3.0, -3.0], [3.0, -3.0], [3.0, 3.0], [-3.0, 3.0], [-3.0, -3.0]],
        };
        let outline = |(_, centre): (UVec2, DVec2)| {
            corners
                .iter()
                .map(|&sixths| centre + DVec2::from(sixths) * self.pitch() / 6.0)
                .collect()
        };
        let outlines: Vec<Vec<DVec2>> = self.centres(canvas.frame.size).map(outline).collect();
        rule(canvas, &outlines, self.cell_px);
    }

    /// The figures to type into a virtual tabletop. `cell` is a cell's width on the ground.
    pub fn figures(self, size: UVec2, cell: &str) -> String {
        let (UVec2 { x: columns, y: rows }, cell_px) = (self.counts(size), self.cell_px);
        let shape = match self.lattice {
            Lattice::Hex => "hexes in columns (flat tops, the second column lower)",
            Lattice::Square => "squares",
        };
        format!(
            "For a virtual tabletop: {shape}, {cell_px} pixels from side to side, {columns} columns \
             by {rows} rows, no offset. The picture is {} by {} pixels, and a cell is {cell}.",
            size.x, size.y
        )
    }
}
