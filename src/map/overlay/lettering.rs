//! Words in any script, as outlines. Latin, Greek and Cyrillic come from a built-in font, so that
//! they look the same everywhere; other scripts come from the system's fonts.

use std::sync::Arc;

use cosmic_text::fontdb::{Database, Source};
use cosmic_text::{
    Attrs, Buffer, CacheKeyFlags, Command, Family, FontSystem, Metrics, Shaping, SwashCache, Weight,
};
use glam::DVec2;
use tiny_skia::{Path, PathBuilder, Transform};

const FAMILY: &str = "Terrella lettering";
const LINE_HEIGHT: f64 = 1.25;
/// The built-in font is light; an outline this thick, in ems, brings it to a map's usual weight.
const EMBOLDENING: f64 = 0.035;

pub(crate) struct Text {
    /// From its top left corner; `None` if it is blank.
    path: Option<Path>,
    pub size: DVec2,
    pub emboldening: f64,
    /// Whether the fonts had every letter.
    pub is_complete: bool,
}

impl Text {
    pub fn path_at(&self, corner: DVec2) -> Option<Path> {
        self.path.clone()?.transform(Transform::from_translate(corner.x as f32, corner.y as f32))
    }
}

pub(crate) struct Fonts {
    system: FontSystem,
    has_system_fonts: bool,
    outlines: SwashCache,
}

impl Fonts {
    pub fn new() -> Self {
        Self::with(Database::new(), false)
    }

    fn with(mut fonts: Database, has_system_fonts: bool) -> Self {
        let built_in = |bytes: &'static [u8]| Source::Binary(Arc::new(bytes));
        // Other fonts are searched for one of the same weight, so this one has to pass as regular.
        for id in fonts.load_font_source(built_in(epaint_default_fonts::UBUNTU_LIGHT)) {
            let Some(mut face) = fonts.face(id).cloned() else { continue };
            face.weight = Weight::NORMAL;
            face.families.iter_mut().for_each(|family| family.0 = FAMILY.to_owned());
            fonts.remove_face(id);
            fonts.push_face_info(face);
        }
        fonts.load_font_source(built_in(epaint_default_fonts::NOTO_EMOJI_REGULAR));
        let system = FontSystem::new_with_locale_and_db("en-US".to_owned(), fonts);
        Self { system, has_system_fonts, outlines: SwashCache::new() }
    }

    pub fn set(&mut self, words: &str, size: f64) -> Text {
        let text = self.shape(&words.replace(char::is_control, " "), size);
        if text.is_complete || self.has_system_fonts {
            return text;
        }
        let mut fonts = Database::new();
        fonts.load_system_fonts();
        *self = Self::with(fonts, true);
        self.set(words, size)
    }

    fn shape(&mut self, words: &str, size: f64) -> Text {
        let mut buffer = Buffer::new_empty(Metrics::relative(size as f32, LINE_HEIGHT as f32));
        let style = Attrs::new()
            .family(Family::Name(FAMILY))
            .cache_key_flags(CacheKeyFlags::DISABLE_HINTING);
        buffer.set_text(words, &style, Shaping::Advanced, None);
        buffer.shape_until_scroll(&mut self.system, false);

        let (mut path, mut extent, mut is_complete) = (PathBuilder::new(), DVec2::ZERO, true);
        for line in buffer.layout_runs() {
            extent = extent
                .max(DVec2::new(line.line_w.into(), (line.line_top + line.line_height).into()));
            for glyph in line.glyphs {
                is_complete &= glyph.glyph_id != 0;
                let x = glyph.x + glyph.font_size * glyph.x_offset;
                let y = line.line_y + glyph.y - glyph.font_size * glyph.y_offset;
                let key = glyph.physical((0.0, 0.0), 1.0).cache_key;
                for &command in
                    self.outlines.get_outline_commands(&mut self.system, key).unwrap_or(&[])
                {
                    match command {
                        Command::MoveTo(to) => path.move_to(x + to.x, y - to.y),
                        Command::LineTo(to) => path.line_to(x + to.x, y - to.y),
                        Command::QuadTo(a, to) => {
                            path.quad_to(x + a.x, y - a.y, x + to.x, y - to.y)
                        }
                        Command::CurveTo(a, b, to) => {
                            path.cubic_to(x + a.x, y - a.y, x + b.x, y - b.y, x + to.x, y - to.y);
                        }
                        Command::Close => path.close(),
                    }
                }
            }
        }
        Text { path: path.finish(), size: extent, emboldening: size * EMBOLDENING, is_complete }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn european_scripts_and_every_unit_need_no_system_font() {
        let mut fonts = Fonts::new();
        let text = fonts.set("Köppen Αθήνα Київ −40 °C m³/s", 20.0);
        assert!(text.is_complete && !fonts.has_system_fonts);
        let ink = text.path.unwrap().bounds();
        assert!(ink.left() >= 0.0 && f64::from(ink.right()) <= text.size.x && ink.width() > 200.0);
    }
}
