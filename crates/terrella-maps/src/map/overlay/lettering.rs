//! Words in any script, as outlines. Latin, Greek and Cyrillic come from built-in fonts, so that
//! they look the same everywhere; other scripts come from the system's fonts.

use crate::map::MapFont;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use cosmic_text::fontdb::{Database, ID, Source};
use cosmic_text::{
    Attrs, Buffer, CacheKeyFlags, Command, Family, FontSystem, LayoutGlyph, Metrics, Shaping,
    Style, SwashCache, Weight,
};
use glam::DVec2;
use terrella_planet::base::units::printable;
use tiny_skia::{Path, PathBuilder};

const USER_ALIAS: &str = "Terrella user";
const LINE_HEIGHT: f64 = 1.25;
/// Letters past this, the end of Cyrillic, may join their neighbours.
const LAST_SEPARATE_LETTER: char = '\u{52f}';

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Typeface {
    Plain,
    Book,
    Italic,
}

impl Typeface {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Book, Self::Italic];

    pub fn file(self) -> &'static [u8] {
        match self {
            Self::Plain => epaint_default_fonts::UBUNTU_LIGHT,
            Self::Book => include_bytes!("../../../assets/fonts/Alegreya-Medium.ttf"),
            Self::Italic => include_bytes!("../../../assets/fonts/Alegreya-MediumItalic.ttf"),
        }
    }

    /// A name that no font of the system has.
    fn alias(self) -> &'static str {
        ["Terrella plain", "Terrella book", "Terrella italic"][self as usize]
    }

    /// An outline this thick, in ems, brings it to a map's usual weight.
    fn emboldening(self) -> f64 {
        if self == Self::Plain { 0.035 } else { 0.008 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Font {
    pub typeface: Typeface,
    quarter_pixels: u32,
}

impl Font {
    pub fn new(typeface: Typeface, size_px: f64) -> Self {
        Self { typeface, quarter_pixels: ((4.0 * size_px).round() as u32).max(1) }
    }

    pub fn size(self) -> f64 {
        f64::from(self.quarter_pixels) / 4.0
    }

    pub fn emboldening(self) -> f64 {
        self.size() * self.typeface.emboldening()
    }
}

/// What a document needs to embed a font.
pub struct FontFile {
    pub name: String,
    /// Of the font in its collection.
    pub index: u32,
    pub font: Arc<cosmic_text::Font>,
}

pub struct Glyph {
    /// From its own origin; `None` if it is blank.
    pub outline: Option<Path>,
    /// From the text's top left corner.
    pub origin: DVec2,
    pub advance: f64,
    /// The part of the words that it stands for.
    pub bytes: Range<usize>,
    pub id: u16,
    pub file: Arc<FontFile>,
}

pub struct Text {
    pub words: String,
    pub font: Font,
    pub glyphs: Vec<Glyph>,
    pub size: DVec2,
    pub user_font: Option<MapFont>,
    /// Whether the fonts had every letter.
    pub is_complete: bool,
    /// Whether its letters may be spread out or set on a curve.
    pub is_separable: bool,
}

pub struct Fonts {
    system: FontSystem,
    has_system_fonts: bool,
    of_user: Option<MapFont>,
    outlines: SwashCache,
    files: HashMap<ID, Arc<FontFile>>,
}

impl Fonts {
    #[expect(clippy::new_without_default, reason = "it loads fonts, which is no cheap default")]
    pub fn new() -> Self {
        Self::of_user(None)
    }

    /// With a font that takes the place of every typeface, for the letters that it has.
    pub fn of_user(font: Option<MapFont>) -> Self {
        Self::with(Database::new(), false, font)
    }

    fn with(mut fonts: Database, has_system_fonts: bool, of_user: Option<MapFont>) -> Self {
        let built_in = |bytes: &'static [u8]| Source::Binary(Arc::new(bytes));
        // Other fonts are searched for one of the same weight, so these have to pass as regular.
        let own = of_user.iter().map(|font| (Source::Binary(font.bytes.clone()), USER_ALIAS));
        for (source, alias) in
            Typeface::ALL.map(|face| (built_in(face.file()), face.alias())).into_iter().chain(own)
        {
            for id in fonts.load_font_source(source) {
                let Some(mut face) = fonts.face(id).cloned() else { continue };
                face.weight = Weight::NORMAL;
                face.style = Style::Normal;
                face.families.iter_mut().for_each(|family| family.0 = alias.to_owned());
                fonts.remove_face(id);
                fonts.push_face_info(face);
            }
        }
        fonts.load_font_source(built_in(epaint_default_fonts::NOTO_EMOJI_REGULAR));
        let system = FontSystem::new_with_locale_and_db("en-US".to_owned(), fonts);
        Self {
            system,
            has_system_fonts,
            of_user,
            outlines: SwashCache::new(),
            files: HashMap::new(),
        }
    }

    pub fn set(&mut self, words: &str, font: Font) -> Arc<Text> {
        let text = self.shape(printable(words), font);
        if text.is_complete || self.has_system_fonts {
            return text.into();
        }
        let mut fonts = Database::new();
        fonts.load_system_fonts();
        *self = Self::with(fonts, true, self.of_user.take());
        self.set(words, font)
    }

    fn shape(&mut self, words: String, font: Font) -> Text {
        let mut buffer =
            Buffer::new_empty(Metrics::relative(font.size() as f32, LINE_HEIGHT as f32));
        let style = Attrs::new()
            .family(Family::Name(if self.of_user.is_some() {
                USER_ALIAS
            } else {
                font.typeface.alias()
            }))
            .cache_key_flags(CacheKeyFlags::DISABLE_HINTING);
        buffer.set_text(&words, &style, Shaping::Advanced, None);
        buffer.shape_until_scroll(&mut self.system, false);
        let mut glyphs = Vec::new();
        let mut size = DVec2::ZERO;
        for line in buffer.layout_runs() {
            size =
                size.max(DVec2::new(line.line_w.into(), (line.line_top + line.line_height).into()));
            glyphs.extend(line.glyphs.iter().filter_map(|glyph| self.glyph(glyph, line.line_y)));
        }
        let is_separable = words.chars().all(|c| c <= LAST_SEPARATE_LETTER || "’–…".contains(c));
        Text {
            is_complete: glyphs.iter().all(|glyph| glyph.id != 0),
            is_separable,
            user_font: self.of_user.clone(),
            words,
            font,
            glyphs,
            size,
        }
    }

    fn glyph(&mut self, glyph: &LayoutGlyph, baseline: f32) -> Option<Glyph> {
        let key = glyph.physical((0.0, 0.0), 1.0).cache_key;
        let mut path = PathBuilder::new();
        for &command in self.outlines.get_outline_commands(&mut self.system, key).unwrap_or(&[]) {
            match command {
                Command::MoveTo(to) => path.move_to(to.x, -to.y),
                Command::LineTo(to) => path.line_to(to.x, -to.y),
                Command::QuadTo(a, to) => path.quad_to(a.x, -a.y, to.x, -to.y),
                Command::CurveTo(a, b, to) => path.cubic_to(a.x, -a.y, b.x, -b.y, to.x, -to.y),
                Command::Close => path.close(),
            }
        }
        let font = self.system.get_font(glyph.font_id, glyph.font_weight)?;
        let face = self.system.db().face(glyph.font_id)?;
        let file =
            || FontFile { name: face.post_script_name.clone(), index: face.index, font }.into();
        let x = glyph.x + glyph.font_size * glyph.x_offset;
        let y = baseline + glyph.y - glyph.font_size * glyph.y_offset;
        Some(Glyph {
            outline: path.finish(),
            origin: DVec2::new(x.into(), y.into()),
            advance: glyph.w.into(),
            bytes: glyph.start..glyph.end,
            id: glyph.glyph_id,
            file: self.files.entry(glyph.font_id).or_insert_with(file).clone(),
        })
    }
}
