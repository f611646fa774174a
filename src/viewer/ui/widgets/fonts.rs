//! The built-in fonts, and the system's for any script that they lack.

use std::collections::BTreeSet;

use bevy_egui::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use bevy_egui::egui::{Context, FontData, FontDefinitions, FontFamily};
use cosmic_text::fontdb::{Database, FaceInfo, Stretch, Style};
use cosmic_text::skrifa::{FontRef, MetadataProvider};

use super::{Task, theme};
use crate::globe::background::Waker;

const REGULAR: &[u8] = include_bytes!("../../../../assets/fonts/Inter-Regular.otf");
const BOLD: &[u8] = include_bytes!("../../../../assets/fonts/Inter-SemiBold.otf");
const ICONS: &[u8] = include_bytes!("../../../../assets/fonts/lucide.ttf");

pub fn bold() -> FontFamily {
    FontFamily::Name("bold".into())
}

/// Takes effect in the next frame.
pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    let symbols = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    for (name, bytes) in [("regular", REGULAR), ("bold", BOLD), ("icons", ICONS)] {
        fonts.font_data.insert(name.to_owned(), FontData::from_static(bytes).into());
    }
    for (family, name) in [(FontFamily::Proportional, "regular"), (bold(), "bold")] {
        let names = [name, "icons"].map(str::to_owned).into_iter().chain(symbols.clone());
        fonts.families.insert(family, names.collect());
    }
    ctx.set_fonts(fonts);
}

/// Reads the system's fonts only when a character needs one, and keeps only those that it needs.
#[derive(Default)]
pub struct Fallback {
    tried: BTreeSet<char>,
    search: Option<Task<Vec<FontInsert>>>,
}

impl Fallback {
    /// Returns whether the texts were read: they are not while a search is under way.
    pub fn cover<'a>(
        &mut self,
        ctx: &Context,
        waker: &Waker,
        texts: impl Iterator<Item = &'a str>,
    ) -> bool {
        if let Some(found) = Task::finish(&mut self.search) {
            found.into_iter().flatten().for_each(|font| ctx.add_font(font));
            ctx.request_repaint();
            return false;
        }
        if self.search.is_some() {
            return false;
        }
        let missing: Vec<char> = (texts.filter(|text| !text.is_ascii()).flat_map(str::chars))
            .filter(|&c| !c.is_control() && self.tried.insert(c))
            .filter(|&c| !ctx.fonts_mut(|fonts| fonts.has_glyph(&theme::body(), c)))
            .collect();
        if !missing.is_empty() {
            self.search = Some(Task::start(waker, |_| Ok(system_fonts_with(missing))));
        }
        true
    }
}

fn system_fonts_with(mut missing: Vec<char>) -> Vec<FontInsert> {
    let mut system = Database::new();
    system.load_system_fonts();
    let mut faces: Vec<&FaceInfo> = system.faces().collect();
    faces.sort_by_key(|face| {
        let is_odd = face.style != Style::Normal || face.stretch != Stretch::Normal;
        let name = &face.post_script_name;
        (is_odd, face.weight.0.abs_diff(400), face.monospaced, !name.contains("Sans"), name)
    });
    let mut found = Vec::new();
    for face in faces {
        let data = system.with_face_data(face.id, |bytes, index| {
            let font = FontRef::from_index(bytes, index).ok()?;
            let characters = font.charmap();
            let outlines = font.outline_glyphs();
            let before = missing.len();
            missing.retain(|&c| characters.map(c).and_then(|glyph| outlines.get(glyph)).is_none());
            (missing.len() < before)
                .then(|| FontData { index, ..FontData::from_owned(bytes.into()) })
        });
        let families = [FontFamily::Proportional, FontFamily::Monospace, bold()]
            .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
        let name = &face.post_script_name;
        found.extend(data.flatten().map(|data| FontInsert::new(name, data, families.into())));
        if missing.is_empty() {
            break;
        }
    }
    found
}
