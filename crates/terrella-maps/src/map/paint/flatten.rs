//! Printers refuse live transparency, so each translucent ink is mixed with what lies under it.

use glam::{DVec2, Vec3};
use terrella_planet::Result;

use super::backdrop::Backdrop;
use super::painter::{APRON, Painter};
use super::{MapPage, MapSource};
use crate::map::overlay::{MapLayer, MapMark, Pen};
use crate::map::{Colouring, Rgb, mix};

const THUMBNAIL_PX: f64 = 256.0;
/// So many of a mark's points are looked under.
const PROBES: usize = 64;

/// A small picture of a painted ground.
pub(super) fn thumbnail(
    source: &MapSource,
    colouring: &Colouring,
    page: &MapPage,
) -> Result<Backdrop> {
    let shape = page.frame.size.as_dvec2();
    let size = (shape * THUMBNAIL_PX / shape.max_element()).ceil().as_uvec2();
    let raster = MapSource { detail: None, ..*source }.raster(page.frame.resized(size))?;
    let painter = Painter::new(colouring, &raster, 1.0);
    let pixels = raster.band(0..size.y, APRON, [u8::MAX; 4], |block| painter.paint(block))?;
    Ok(Backdrop {
        size,
        colours: pixels.into_iter().map(|[red, green, blue, _]| [red, green, blue]).collect(),
        grain: 0.0,
    })
}

/// In black and white every ink becomes solid instead.
pub(super) fn flatten(marks: &mut [MapMark], ground: &Backdrop, size: DVec2, is_black: bool) {
    // An atlas fills its seas over the ground.
    let sea = marks
        .iter()
        .find(|mark| mark.ink.stratum == MapLayer::Water && mark.pen == Pen::Fill)
        .map(|mark| mark.ink.colour);
    for mark in marks {
        let points = mark.path.points();
        let probes = points.iter().step_by(points.len().div_ceil(PROBES).max(1));
        let colours: Vec<Vec3> = probes
            .map(|at| {
                Vec3::from(ground.at(DVec2::new(at.x.into(), at.y.into()) / size).map(f32::from))
            })
            .collect();
        let under: Rgb = (colours.iter().sum::<Vec3>() / colours.len() as f32)
            .to_array()
            .map(|level| level as u8);
        let is_lane = mark.ink.stratum == MapLayer::Roads && matches!(mark.pen, Pen::Dashed { .. });
        let under = sea.filter(|_| is_lane).unwrap_or(under);
        for ink in [&mut mark.ink].into_iter().chain(&mut mark.halo) {
            ink.colour = if is_black {
                [if ink.colour[1] < 128 { 0 } else { u8::MAX }; 3]
            } else {
                mix(under, ink.colour, ink.opacity)
            };
            ink.opacity = 1.0;
        }
    }
}
