//! How a marker looks: a dot and its name, on a map or as sprites for the globe.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, UVec2};
use tiny_skia::Pixmap;

use super::canvas::PAPER;
use super::{Canvas, Fonts, INK, Ink, Mark, Placer, Scene};
use crate::Marker;
use crate::map::{Rgb, rgb};

/// Each ring's radius in nominal pixels, and its colour.
const MAP_DOT: [(f64, Rgb); 3] = [(5.6, PAPER), (4.4, INK), (3.3, rgb(0xc8372d))];
const MAP_LETTERS: f64 = 15.0;
/// The globe is mostly dark, so its marks are pale.
const GLOBE_INKS: [Rgb; 2] = [rgb(0xffffff), rgb(0x10141a)];
const GLOBE_DOT: [(f64, Rgb); 2] = [(5.5, GLOBE_INKS[1]), (3.8, GLOBE_INKS[0])];
const GLOBE_LETTERS: f64 = 14.0;
/// Room for the halo around a name.
const MARGIN: f64 = 2.0;

fn dot(centre: DVec2, unit: f64, rings: &[(f64, Rgb)]) -> Vec<Mark> {
    let ring =
        |&(radius, colour): &(f64, Rgb)| Mark::disc(centre, radius * unit, Ink::label(colour, 1.0));
    rings.iter().filter_map(ring).collect()
}

/// Draws every marker's dot, and the names that there is room for. Returns notes for the user.
pub(crate) fn draw(canvas: &mut Canvas, markers: &[Marker]) -> Vec<String> {
    let (frame, unit) = (canvas.frame, canvas.unit);
    let mut placer = std::mem::replace(&mut canvas.placer, Placer::new(DVec2::ZERO, unit));
    let mut texts = HashMap::new();
    let measure = |name: &Arc<str>| {
        Some(texts.entry(name.clone()).or_insert_with(|| canvas.set(name, MAP_LETTERS * unit)).size)
    };
    let scene = Scene::of(markers, None, Marker::LONGEST_NAME);
    let placed = scene.lay_out(&mut placer, |place| frame.position_of(place), measure);
    canvas.placer = placer;
    canvas.extend(placed.iter().rev().flat_map(|pin| dot(pin.spot, unit, &MAP_DOT)));

    let mut notes = Vec::new();
    for (name, area) in placed.iter().filter_map(|pin| Some((&pin.name, pin.label?))) {
        canvas.extend(Mark::label(&texts[name], area.corner, [INK, PAPER]));
        if !texts[name].is_complete {
            notes.push(format!(
                "No installed font has all the letters of {name:?}, so some are drawn as boxes. \
                 Install a font for that script, such as Noto."
            ));
        }
    }
    let mut unnamed = placed.iter().filter(|pin| pin.label.is_none() && !pin.name.is_empty());
    if let Some(first) = unnamed.next() {
        let others = match unnamed.count() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        notes.push(format!(
            "There is no room for the name {:?}{others}. A map of a smaller area has room for more.",
            first.name
        ));
    }
    notes
}

/// Rows of premultiplied sRGB.
pub(crate) struct Sprite {
    pub size: UVec2,
    pub pixels: Vec<u8>,
}

impl Sprite {
    pub fn dot(unit: f64) -> Self {
        let side = DVec2::splat(2.0 * (GLOBE_DOT[0].0 * unit).ceil());
        Self::of(side, &dot(side / 2.0, unit, &GLOBE_DOT))
    }

    pub fn name(fonts: &mut Fonts, name: &str, unit: f64) -> Self {
        let (text, margin) = (fonts.set(name, GLOBE_LETTERS * unit), DVec2::splat(MARGIN * unit));
        Self::of(text.size + 2.0 * margin, &Mark::label(&text, margin, GLOBE_INKS))
    }

    fn of(size: DVec2, marks: &[Mark]) -> Self {
        let size = size.ceil().as_uvec2().max(UVec2::ONE);
        let painted = Pixmap::new(size.x, size.y).map(|mut pixmap| {
            marks.iter().for_each(|mark| mark.draw(&mut pixmap.as_mut(), 0));
            pixmap.take()
        });
        Self { size, pixels: painted.unwrap_or_default() }
    }
}
