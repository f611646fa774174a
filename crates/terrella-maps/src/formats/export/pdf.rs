//! A map as a page or a spread of PDF, with its names as text in embedded fonts.
//!
//! krilla would embed the fonts too, but brings a second copy of four font and path crates, and 44 CPU s
//! of building, to replace 70 lines.

use crate::map::paint::print_layout::{POINTS_AN_INCH, PrintedPage};
use glam::DVec2;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::io::Write;
use std::sync::Arc;

use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::types::{
    CidFontType, FontFlags, LineCapStyle, LineJoinStyle, PageLayout, SystemInfo, UnicodeCmap,
};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};
use subsetter::GlyphRemapper;
use tiny_skia::{Path, PathSegment, Point};

use super::Picture;
use crate::map::overlay::{FontFile, Ink, MapMark, Pen, TextRun};

const DEFLATE_LEVEL: u8 = 5;
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// The part of a font that the map uses.
struct Subset {
    file: Arc<FontFile>,
    ids: GlyphRemapper,
    /// By the new id: the letters, and the advance in thousandths of an em.
    glyphs: BTreeMap<u16, (String, f32)>,
}

struct PdfContent {
    content: Content,
    /// In hundredths; `None` if all is opaque.
    opacities: Option<BTreeSet<u8>>,
    /// Whether colours are written as greys, which a press prints with its black ink alone.
    is_black: bool,
    fonts: Vec<Subset>,
}

pub(super) fn write(picture: &Picture, title: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
    let size = picture.page.frame.size.as_dvec2();
    let whole = || {
        vec![PrintedPage {
            size,
            trim: [DVec2::ZERO, size],
            origin: DVec2::ZERO,
            columns: [0.0, size.x],
        }]
    };
    let pages = picture.page.print.map_or_else(whole, |print| print.pages(size));
    let scale = (POINTS_AN_INCH / picture.page.dpi.unwrap_or(POINTS_AN_INCH)) as f32;
    let mut pdf = Pdf::new();
    let mut last = Ref::new(1);
    let mut next = || last.bump();
    let [catalog, tree, ground, info] = [(); 4].map(|()| next());
    let jpeg = picture.ground_jpeg()?;
    if let Some((jpeg, pixels)) = &jpeg {
        let mut image = pdf.image_xobject(ground, jpeg);
        image
            .width(pixels.x as i32)
            .height(pixels.y as i32)
            .bits_per_component(8)
            .filter(Filter::DctDecode);
        image.color_space().device_rgb();
    }
    let is_translucent = picture
        .marks
        .iter()
        .any(|mark| mark.halo.iter().chain([&mark.ink]).any(|ink| ink.opacity < 1.0));
    let opacities = is_translucent.then(BTreeSet::new);
    let mut drawing = PdfContent {
        content: Content::new(),
        opacities,
        is_black: picture.is_black,
        fonts: Vec::new(),
    };
    let refs: Vec<[Ref; 2]> = pages.iter().map(|_| [next(), next()]).collect();
    for (page, [_, contents]) in pages.iter().zip(&refs) {
        let content = drawing.page(picture, page, scale, jpeg.is_some());
        pdf.stream(*contents, &compress_to_vec_zlib(&content, DEFLATE_LEVEL))
            .filter(Filter::FlateDecode);
    }
    let fonts: Vec<Ref> = drawing
        .fonts
        .iter()
        .map(|font| font.embed(&mut pdf, &mut next))
        .collect::<io::Result<_>>()?;
    let names: Vec<String> = (0..fonts.len()).map(|index| format!("f{index}")).collect();

    pdf.catalog(catalog).pages(tree).page_layout(if pages.len() > 1 {
        PageLayout::TwoPageLeft
    } else {
        PageLayout::SinglePage
    });
    pdf.pages(tree).kids(refs.iter().map(|[page, _]| *page)).count(pages.len() as i32);
    pdf.document_info(info).title(TextStr(title.unwrap_or("Map"))).creator(TextStr("Terrella"));
    for (printed, &[page, contents]) in pages.iter().zip(&refs) {
        let in_points = |corners: [DVec2; 2]| {
            let [low, high] = corners.map(|corner| corner.as_vec2() * scale);
            Rect::new(low.x, low.y, high.x, high.y)
        };
        let paper = in_points([DVec2::ZERO, printed.size]);
        let mut page = pdf.page(page);
        page.parent(tree)
            .media_box(paper)
            .bleed_box(paper)
            .trim_box(in_points(printed.trim))
            .contents(contents);
        let mut resources = page.resources();
        resources.x_objects().pairs(jpeg.as_ref().map(|_| (Name(b"ground"), ground)));
        resources
            .fonts()
            .pairs(names.iter().map(|name| Name(name.as_bytes())).zip(fonts.iter().copied()));
        let mut states = resources.ext_g_states();
        for &hundredths in drawing.opacities.iter().flatten() {
            let opacity = f32::from(hundredths) / 100.0;
            let mut state = states.insert(Name(format!("o{hundredths}").as_bytes())).dict();
            state.pair(Name(b"CA"), opacity).pair(Name(b"ca"), opacity);
        }
    }
    out.write_all(&pdf.finish())
}

impl PdfContent {
    /// `scale` is the points in a pixel.
    fn page(
        &mut self,
        picture: &Picture,
        page: &PrintedPage,
        scale: f32,
        has_ground: bool,
    ) -> Vec<u8> {
        let size = picture.page.frame.size.as_vec2();
        let origin = page.origin.as_vec2() * scale;
        let [left, right] = page.columns.map(|column| column as f32);
        let content = &mut self.content;
        content.transform([
            scale,
            0.0,
            0.0,
            -scale,
            origin.x,
            page.size.y as f32 * scale - origin.y,
        ]);
        content.rect(left, 0.0, right - left, size.y).clip_nonzero().end_path();
        content.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
        if has_ground {
            content
                .save_state()
                .transform([size.x, 0.0, 0.0, -size.y, 0.0, size.y])
                .x_object(Name(b"ground"))
                .restore_state();
        }
        let is_on_page = |mark: &&MapMark| {
            mark.path.bounds().right() >= left && mark.path.bounds().left() <= right
        };
        picture
            .marks
            .iter()
            .filter(is_on_page)
            .for_each(|mark| self.add(mark, picture.page.print.is_some()));
        std::mem::replace(&mut self.content, Content::new()).finish().into_vec()
    }

    fn add(&mut self, mark: &MapMark, is_printed: bool) {
        let Some(words) = &mark.words else { return self.path(&mark.path, mark.pen, mark.ink) };
        if let Some(halo) = mark.halo {
            self.path(&mark.path, Pen::Line { width: words.halo_width() }, halo);
        }
        // A printer would report it as a hairline.
        if !is_printed {
            self.path(
                &mark.path,
                Pen::Line { width: words.text.font.emboldening() as f32 },
                mark.ink,
            );
        }
        self.text(words, mark.ink);
    }

    fn set_colour(&mut self, Ink { colour, opacity, .. }: Ink, is_stroke: bool) {
        let hundredths = (100.0 * opacity).round() as u8;
        let [red, green, blue] = colour.map(|level| (f32::from(level) / 0.255).round() / 1000.0);
        if let Some(opacities) = &mut self.opacities {
            opacities.insert(hundredths);
            self.content.set_parameters(Name(format!("o{hundredths}").as_bytes()));
        }
        match (self.is_black, is_stroke) {
            (true, true) => self.content.set_stroke_gray(green),
            (true, false) => self.content.set_fill_gray(green),
            (false, true) => self.content.set_stroke_rgb(red, green, blue),
            (false, false) => self.content.set_fill_rgb(red, green, blue),
        };
    }

    fn path(&mut self, path: &Path, pen: Pen, ink: Ink) {
        self.set_colour(ink, pen != Pen::Fill);
        let content = &mut self.content;
        match pen {
            Pen::Fill => {}
            Pen::Line { width } => _ = content.set_line_width(width).set_dash_pattern([], 0.0),
            Pen::Dashed { width, dash, gap } => {
                _ = content.set_line_width(width).set_dash_pattern([dash, gap], 0.0)
            }
        }
        let tidy = |Point { x, y }: Point| [x, y].map(|pixels| (20.0 * pixels).round() / 20.0);
        let mut last = Point::zero();
        let two_thirds = |from: Point, to: Point| {
            Point::from_xy((from.x + 2.0 * to.x) / 3.0, (from.y + 2.0 * to.y) / 3.0)
        };
        for segment in path.segments() {
            let (handles, to) = match segment {
                PathSegment::MoveTo(to) | PathSegment::LineTo(to) => (None, to),
                PathSegment::QuadTo(handle, to) => {
                    (Some([two_thirds(last, handle), two_thirds(to, handle)]), to)
                }
                PathSegment::CubicTo(first, second, to) => (Some([first, second]), to),
                PathSegment::Close => {
                    content.close_path();
                    continue;
                }
            };
            let [x, y] = tidy(to);
            match handles.map(|handles| handles.map(tidy)) {
                Some([[x1, y1], [x2, y2]]) => content.cubic_to(x1, y1, x2, y2, x, y),
                None if matches!(segment, PathSegment::MoveTo(_)) => content.move_to(x, y),
                None => content.line_to(x, y),
            };
            last = to;
        }
        match pen {
            Pen::Fill => content.fill_even_odd(),
            _ => content.stroke(),
        };
    }

    /// The whole name goes with its glyphs, so that it is found however far apart they are.
    fn text(&mut self, TextRun { text, seats }: &TextRun, ink: Ink) {
        self.set_colour(ink, false);
        let content = &mut self.content;
        let size = text.font.size() as f32;
        content
            .begin_marked_content_with_properties(Name(b"Span"))
            .properties()
            .actual_text(TextStr(&text.words));
        content.begin_text();
        for (glyph, seat) in text.glyphs.iter().zip(seats) {
            let index = self
                .fonts
                .iter()
                .position(|font| font.file.name == glyph.file.name)
                .unwrap_or_else(|| {
                    self.fonts.push(Subset {
                        file: glyph.file.clone(),
                        ids: GlyphRemapper::new(),
                        glyphs: BTreeMap::new(),
                    });
                    self.fonts.len() - 1
                });
            let font = &mut self.fonts[index];
            let origin = seat.origin.as_vec2();
            let along = seat.along.as_vec2();
            let id = font.ids.remap(glyph.id);
            font.glyphs.entry(id).or_insert_with(|| {
                (text.words[glyph.bytes.clone()].to_owned(), 1000.0 * glyph.advance as f32 / size)
            });
            content.set_font(Name(format!("f{index}").as_bytes()), size);
            content
                .set_text_matrix([along.x, along.y, along.y, -along.x, origin.x, origin.y])
                .show(Str(&id.to_be_bytes()));
        }
        content.end_text().end_marked_content();
    }
}

impl Subset {
    fn embed(&self, pdf: &mut Pdf, next: &mut dyn FnMut() -> Ref) -> io::Result<Ref> {
        let [font, descendant, descriptor, letters, file] = [(); 5].map(|()| next());
        let failed = |error| {
            io::Error::other(format!("the font {} cannot be embedded: {error}", self.file.name))
        };
        let bytes =
            subsetter::subset(self.file.font.data(), self.file.index, &self.ids).map_err(failed)?;
        let is_cff = bytes.starts_with(b"OTTO");
        let name = format!("TERREL+{}", self.file.name);
        let name = Name(name.as_bytes());
        pdf.type0_font(font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(letters);
        let mut cid = pdf.cid_font(descendant);
        cid.subtype(if is_cff { CidFontType::Type0 } else { CidFontType::Type2 })
            .base_font(name)
            .system_info(IDENTITY)
            .font_descriptor(descriptor);
        if !is_cff {
            cid.cid_to_gid_map_predefined(Name(b"Identity"));
        }
        let mut widths = cid.widths();
        let mut cmap = UnicodeCmap::new(Name(b"Letters"), IDENTITY);
        for (&id, (text, advance)) in &self.glyphs {
            widths.same(id, id, advance.round());
            cmap.pair_with_multiple(id, text.chars());
        }
        widths.finish();
        cid.finish();
        pdf.cmap(letters, &cmap.finish());
        let mut about = pdf.font_descriptor(descriptor);
        about
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(-500.0, -400.0, 1500.0, 1100.0))
            .italic_angle(0.0);
        about.ascent(750.0).descent(-250.0).cap_height(650.0).stem_v(80.0);
        about.pair(Name(if is_cff { b"FontFile3" } else { b"FontFile2" }), file);
        about.finish();
        let packed = compress_to_vec_zlib(&bytes, DEFLATE_LEVEL);
        pdf.stream(file, &packed)
            .filter(Filter::FlateDecode)
            .pairs(is_cff.then_some((Name(b"Subtype"), Name(b"OpenType"))));
        Ok(font)
    }
}
