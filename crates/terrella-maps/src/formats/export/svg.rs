//! A map as SVG: a layer for each stratum, and names as text.

use std::fmt::Write as _;
use std::io;
use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::{DVec2, IVec2};
use quick_xml::Writer;
use quick_xml::events::BytesText;
use terrella_planet::base::units::printable;
use tiny_skia::{Path, PathSegment, Point};

use super::Picture;
use crate::map::overlay::{Ink, MapMark, Pen, TextRun, Typeface};
use crate::map::{MapFont, Rgb};

const USER_FAMILY: &str = "MapFont";

type Attributes = Vec<(&'static str, String)>;

fn borrowed(attributes: &Attributes) -> impl Iterator<Item = (&str, &str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

pub(super) fn write(picture: &Picture, title: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
    let size = picture.page.frame.size;
    let page = &picture.page;
    let side = |pixels: u32| {
        page.dpi.map_or(pixels.to_string(), |dpi| format!("{:.3}in", f64::from(pixels) / dpi))
    };
    let corner = -page.border().as_ivec2();
    let root = vec![
        ("xmlns", "http://www.w3.org/2000/svg".to_owned()),
        ("xmlns:xlink", "http://www.w3.org/1999/xlink".to_owned()),
        ("xmlns:inkscape", "http://www.inkscape.org/namespaces/inkscape".to_owned()),
        ("width", side(page.size().x)),
        ("height", side(page.size().y)),
        ("viewBox", format!("{} {} {} {}", corner.x, corner.y, page.size().x, page.size().y)),
        ("stroke-linecap", "round".to_owned()),
        ("stroke-linejoin", "round".to_owned()),
    ];
    let mut ground = vec![("width", size.x.to_string()), ("height", size.y.to_string())];
    let element = match picture.ground_jpeg()? {
        None => {
            ground.push(("fill", "#fff".to_owned()));
            "rect"
        }
        Some((jpeg, _)) => {
            ground.push(("preserveAspectRatio", "none".to_owned()));
            ground.push((
                "xlink:href",
                format!("data:image/jpeg;base64,{}", wrapped(&BASE64_STANDARD.encode(jpeg))),
            ));
            "image"
        }
    };
    let contents = |xml: &mut Writer<&mut dyn Write>| {
        if let Some(title) = title {
            xml.create_element("title").write_text_content(BytesText::new(&printable(title)))?;
        }
        xml.create_element("style")
            .write_text_content(BytesText::new(&font_faces(&picture.marks)))?;
        layer(xml, "Ground", |xml| {
            xml.create_element(element).with_attributes(borrowed(&ground)).write_empty().map(drop)
        })?;
        for marks in picture.marks.chunk_by(|a, b| a.ink.stratum == b.ink.stratum) {
            layer(xml, &format!("{:?}", marks[0].ink.stratum), |xml| {
                marks.iter().try_for_each(|of| mark(xml, of))
            })?;
        }
        if corner != IVec2::ZERO {
            let paper = page.size().as_ivec2() + 2;
            let margin = format!(
                "M{},{}h{}v{}h-{2}zM0,0h{}v{}h-{4}z",
                corner.x - 1,
                corner.y - 1,
                paper.x,
                paper.y,
                size.x,
                size.y
            );
            layer(xml, "Paper", |xml| {
                xml.create_element("path")
                    .with_attributes([("fill", "#fff"), ("fill-rule", "evenodd"), ("d", &margin)])
                    .write_empty()
                    .map(drop)
            })?;
        }
        Ok(())
    };
    Writer::new(out)
        .create_element("svg")
        .with_attributes(borrowed(&root))
        .write_inner_content(contents)
        .map(drop)
}

/// Some readers refuse a very long line.
fn wrapped(base64: &str) -> String {
    base64.as_bytes().chunks(4096).map(String::from_utf8_lossy).collect::<Vec<_>>().join(" ")
}

fn layer<W: Write>(
    xml: &mut Writer<W>,
    name: &str,
    contents: impl FnOnce(&mut Writer<W>) -> io::Result<()>,
) -> io::Result<()> {
    let attributes =
        [("id", &*name.to_lowercase()), ("inkscape:groupmode", "layer"), ("inkscape:label", name)];
    xml.create_element("g")
        .with_attributes(attributes)
        .write_inner_content(contents)?
        .get_mut()
        .write_all(b"\n")
}

/// Its family, with others of like width for a reader that ignores embedded fonts, and its style.
fn family(typeface: Typeface) -> [&'static str; 3] {
    const SERIFS: &str = "'Times New Roman', 'Liberation Serif', serif";
    match typeface {
        Typeface::Plain => ["Ubuntu", "Arial, 'Liberation Sans', sans-serif", "normal"],
        Typeface::Book => ["Alegreya", SERIFS, "normal"],
        Typeface::Italic => ["Alegreya", SERIFS, "italic"],
    }
}

fn font_faces(marks: &[MapMark]) -> String {
    let is_used = |face: &Typeface| {
        marks.iter().flat_map(|mark| &mark.words).any(|words| words.text.font.typeface == *face)
    };
    let rule = |face: Typeface| {
        let [name, _, style] = family(face);
        let file = BASE64_STANDARD.encode(face.file());
        format!(
            "@font-face{{font-family:{name};font-style:{style};src:url(data:font/ttf;base64,{file})}}\n"
        )
    };
    match marks.iter().flat_map(|mark| &mark.words).find_map(|words| words.text.user_font.clone()) {
        Some(font) => format!(
            "@font-face{{font-family:{USER_FAMILY};src:url(data:font/ttf;base64,{})}}\n",
            String::from(font)
        ),
        None => Typeface::ALL.into_iter().filter(is_used).map(rule).collect(),
    }
}

fn paint(attributes: &mut Attributes, names: [&'static str; 2], Ink { colour, opacity, .. }: Ink) {
    let [red, green, blue]: Rgb = colour;
    attributes.push((names[0], format!("#{red:02x}{green:02x}{blue:02x}")));
    attributes.extend((opacity < 1.0).then(|| (names[1], format!("{opacity:.2}"))));
}

fn mark<W: Write>(xml: &mut Writer<W>, mark: &MapMark) -> io::Result<()> {
    let mut attributes = Attributes::new();
    match mark.pen {
        Pen::Fill => paint(&mut attributes, ["fill", "fill-opacity"], mark.ink),
        Pen::Line { width } | Pen::Dashed { width, .. } => {
            attributes
                .extend([("fill", "none".to_owned()), ("stroke-width", format!("{width:.2}"))]);
            paint(&mut attributes, ["stroke", "stroke-opacity"], mark.ink);
        }
    }
    if let Some(words) = &mark.words {
        return text(xml, words, mark.halo, attributes);
    }
    attributes.extend(match mark.pen {
        Pen::Dashed { dash, gap, .. } => Some(("stroke-dasharray", format!("{dash:.2} {gap:.2}"))),
        Pen::Fill => Some(("fill-rule", "evenodd".to_owned())),
        Pen::Line { .. } => None,
    });
    attributes.push(("d", path_data(&mark.path)));
    xml.create_element("path")
        .with_attributes(borrowed(&attributes))
        .write_empty()?
        .get_mut()
        .write_all(b"\n")
}

/// One element holds the whole name. A curved one is turned as a whole, and each letter has a span
/// with its own position, since not every reader follows a `textPath`.
fn text<W: Write>(
    xml: &mut Writer<W>,
    words: &TextRun,
    halo: Option<Ink>,
    mut attributes: Attributes,
) -> io::Result<()> {
    let text = &words.text;
    let [name, others, style] = family(words.text.font.typeface);
    // An editor that ignores embedded fonts finds an installed one by its own name.
    let installed = |font: &MapFont| {
        font.family().replace(|letter: char| !letter.is_alphanumeric() && letter != '-', " ")
    };
    let (name, style) = text.user_font.as_ref().map_or((name.to_owned(), style), |font| {
        (format!("{USER_FAMILY}, '{}'", installed(font)), "normal")
    });
    let (Some(first), Some(last)) = (words.seats.first(), words.seats.last()) else {
        return Ok(());
    };
    let along = words.seats[words.seats.len() / 2].along;
    let unturned = |point: DVec2| DVec2::new(along.x, -along.y).rotate(point - first.origin);
    let turn = format!(
        "translate({:.2} {:.2}) rotate({:.2})",
        first.origin.x,
        first.origin.y,
        along.to_angle().to_degrees()
    );
    attributes.extend([
        ("transform", turn),
        ("font-family", format!("{name}, {others}")),
        ("font-style", style.to_owned()),
    ]);
    attributes.extend([
        ("font-size", text.font.size().to_string()),
        ("text-anchor", "middle".to_owned()),
        ("xml:space", "preserve".to_owned()),
    ]);
    if let Some(halo) = halo {
        attributes.extend([
            ("paint-order", "stroke".to_owned()),
            ("stroke-width", format!("{:.2}", words.halo_width())),
        ]);
        paint(&mut attributes, ["stroke", "stroke-opacity"], halo);
    }
    let natural = text.glyphs[text.glyphs.len() - 1].origin.x - text.glyphs[0].origin.x;
    let is_plain = !text.is_separable
        || unturned(last.origin).distance(DVec2::X * natural) < 0.05 && first.along == last.along;
    attributes.extend(
        is_plain.then(|| ("x", format!("{:.2}", 0.5 * text.size.x - text.glyphs[0].origin.x))),
    );
    let spans = |xml: &mut Writer<W>| {
        if is_plain {
            return xml.write_event(quick_xml::events::Event::Text(BytesText::new(&text.words)));
        }
        for (glyph, seat) in text.glyphs.iter().zip(&words.seats) {
            let at = unturned(seat.origin + seat.along * 0.5 * glyph.advance);
            let turn = along.angle_to(seat.along).to_degrees();
            let span = vec![
                ("x", format!("{:.2}", at.x)),
                ("y", format!("{:.2}", at.y)),
                ("rotate", format!("{turn:.1}")),
            ];
            xml.create_element("tspan")
                .with_attributes(borrowed(&span))
                .write_text_content(BytesText::new(&text.words[glyph.bytes.clone()]))?;
        }
        Ok(())
    };
    xml.create_element("text")
        .with_attributes(borrowed(&attributes))
        .write_inner_content(spans)?
        .get_mut()
        .write_all(b"\n")
}

/// In relative steps of tenths of a pixel. Only letters have curves, and they are written as text.
fn path_data(path: &Path) -> String {
    let mut data = String::new();
    let mut last = [0i64; 2];
    for segment in path.segments() {
        let (command, Point { x, y }) = match segment {
            PathSegment::MoveTo(to) => ('m', to),
            PathSegment::LineTo(to) => (' ', to),
            _ => continue,
        };
        let to = [x, y].map(|pixels| (10.0 * pixels).round() as i64);
        let [across, down] = [0, 1].map(|axis| (to[axis] - last[axis]) as f64 / 10.0);
        let _ = write!(data, "{command}{across},{down}");
        last = to;
    }
    data
}
