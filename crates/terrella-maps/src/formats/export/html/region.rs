//! The part of a web page's globe that is held in full detail, for a campaign.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use serde_json::{Value, json};
use terrella_places::gazetteer::{Gazetteer, Road};
use terrella_planet::{Error, LatLon, Projection, Result};

use super::encoding::{FINE, jpeg_url, line};
use crate::formats::export::{ExportJob, Picture};
use crate::map::frame::{Framing, MapFrame};
use crate::map::overlay::hex_numbers::number_from_corner;
use crate::map::overlay::{LabelItem, MapCanvas, hexes, names, ways};
use crate::map::paint::MapPage;
use crate::map::{Colouring, Inks, MapOptions, MapOverlays, Style};

/// Every phone takes a texture of this size.
const LONGEST_SIDE: u32 = 4096;
const MOST_HEXES: usize = 20_000;
/// A wider region would be squashed at its edges.
const MOST_RADIANS: f64 = 0.6;
/// Symbols have this size, as on the globe's own picture.
pub const SYMBOL_UNIT: f64 = 1.3;

/// It is orthographic, so that a shader finds a texel by two dot products.
pub struct Region {
    frame: MapFrame,
    centre: LatLon,
    hex_arc: Option<f64>,
}

impl Region {
    pub fn of(
        job: &ExportJob,
        framing: &Framing,
        hex_km: Option<f64>,
        globe_width: u32,
    ) -> Result<Self> {
        let centre =
            framing.centre.or(framing.bounds.map(|bounds| bounds.at(0.5, 0.5))).unwrap_or_default();
        let side = globe_width.min(LONGEST_SIDE);
        let frame = |width, height| {
            let framing = Framing {
                projection: Projection::Orthographic,
                centre: Some(centre),
                width,
                height,
                ..*framing
            };
            MapFrame::of(&framing, job.world.grid.radius_m())
        };
        let wide = frame(Some(side), None)?;
        let frame = if wide.size.y > side { frame(None, Some(side))? } else { wide };
        let most_km = MOST_RADIANS * job.world.recipe.radius_km;
        Error::refuse_if(
            frame.cap().1 > MOST_RADIANS,
            &format!("a web page's region reaches {most_km:.0} km from its middle at most"),
        )?;
        let hex_arc = hex_km.map(|km| km / job.world.recipe.radius_km);
        let hex_count =
            hex_arc.map(|arc| (frame.steradians / (0.75f64.sqrt() * arc * arc)) as usize);
        Error::unless_within("the number of hexes on a web page", hex_count, 0..=MOST_HEXES)?;
        Ok(Self { frame, centre, hex_arc })
    }

    pub fn holds(&self, place: DVec3) -> bool {
        self.frame.position_of(place).is_some_and(|position| self.frame.holds(position))
    }

    /// Its villages, ruins and crossings, and the numbers of its hexes.
    pub fn items(&self, gazetteer: &Gazetteer) -> Vec<Arc<LabelItem>> {
        let cap = self.frame.cap();
        let mut items =
            [names::villages(gazetteer, cap), names::crossings(gazetteer, cap)].concat();
        if let Some(arc) = self.hex_arc {
            let cells = number_from_corner(
                hexes::cells(cap, arc),
                &self.frame,
                arc / self.frame.pixel_arc(),
            );
            items
                .extend(cells.iter().map(|cell| LabelItem::of_hex(&cell.number, cell.centre, arc)));
        }
        items.retain(|item| self.holds(item.at()));
        items
    }

    /// The parts of roads that are in it, as they lie on the fine ground.
    pub fn roads<'g>(
        &self,
        gazetteer: &'g Gazetteer,
        inks: &'static Inks,
    ) -> Vec<(&'g Road, Vec<DVec3>)> {
        let mut parts = Vec::new();
        for (road, runs) in
            ways::traced_roads(&MapCanvas::new(self.frame, 1.0, inks), gazetteer, &[])
        {
            let inside = runs.iter().flat_map(|run| run.split(|&at| !self.frame.holds(at)));
            parts.extend(
                inside
                    .filter(|run| run.len() > 1)
                    .map(|run| (road, run.iter().map(|&at| self.frame.place_at(at).0).collect())),
            );
        }
        parts
    }

    pub fn json(&self, job: &ExportJob, colouring: Colouring, has_plans: bool) -> Result<Value> {
        // A bare map has its towns' plans and no names, but a drawn one would lose its symbols too.
        let is_bare = has_plans && colouring.style == Style::Natural;
        let overlays = MapOverlays { is_bare, towns: is_bare, ..MapOverlays::default() };
        let map = MapOptions { colouring, overlays, ..MapOptions::default() };
        let picture = Picture::new(
            job,
            &map,
            MapPage { unit: 2.0 * SYMBOL_UNIT, ..MapPage::plain(self.frame) },
            false,
        )?;
        let size = self.frame.size.as_dvec2();
        let texel_of = |place: DVec3| self.frame.position_of(place).unwrap_or(DVec2::ZERO) / size;
        let middle = self.centre.direction();
        let (east, north) = self.centre.east_north();
        let aside = (middle + 0.01 * (east + north)).normalize();
        let per_radius = (texel_of(aside) - texel_of(middle)) / aside.dot(east);
        let sides = self.hex_arc.into_iter().flat_map(|arc| hexes::sides(self.frame.cap(), arc));
        let hexes: Vec<Vec<f64>> = sides
            .filter(|side| side.iter().all(|&end| self.holds(end)))
            .map(|side| line(&side, 1, FINE))
            .collect();
        Ok(json!({
            "picture": jpeg_url(job, &picture)?,
            "at": line(&[self.frame.cap().0], 1, FINE),
            "axes": [east * per_radius.x, north * per_radius.y, middle],
            "origin": texel_of(middle),
            "arc": size.max_element() * self.frame.pixel_arc(),
            "pixelArc": self.frame.pixel_arc(),
            "hexArc": self.hex_arc,
            "hexes": hexes,
        }))
    }
}
