//! Finds a map on its page: the paper around it, and the projection that its outline shows.

use glam::{DVec2, Vec3};

use crate::HeightmapProjection;
use crate::algorithms::{FlatRaster, Mask};

/// An outline is looked for in a picture of this size.
pub(super) const SEARCH_PIXELS: usize = 1024;
const LEAST_PIXELS: usize = 64;
/// Colours this near to the corners' are paper.
const SAME_PAPER: f32 = 0.07;
/// Blue less red of this much is no paper, and nor is a grey under this.
const SEA_BLUE: f32 = 0.1;
const SEA_GREY: f32 = 0.5;
/// A map spans this share of its page one way, and covers this share of it.
const LEAST_SPAN: f64 = 0.75;
const LEAST_COVER: f64 = 0.3;
/// An outline fits if this share of the rows end within this share of the half width from it.
const FITTING_ROWS: f64 = 0.85;
const FITTING_REACH: f64 = 0.015;
/// A projection fixes the ratio of a map's sides. A line around it may change that by this share.
const TRUE_ASPECT: f64 = 0.02;
const OVAL_ASPECTS: std::ops::Range<f64> = 1.3..2.6;
const PROFILE_STEPS: usize = 256;
const SHAPES: [HeightmapProjection; 4] = [
    HeightmapProjection::Equirectangular,
    HeightmapProjection::Robinson,
    HeightmapProjection::Mollweide,
    HeightmapProjection::Winkel,
];

/// The edge of a map that has paper around it.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    /// The projection whose edge has this shape, however it is stretched.
    pub shape: HeightmapProjection,
    /// Whether it also has that projection's proportions.
    pub is_true: bool,
    /// Of the box that holds it, in shares of the picture.
    pub min: DVec2,
    pub max: DVec2,
    /// Its half widths, from the middle to the top.
    profile: [f32; PROFILE_STEPS + 1],
}

impl Outline {
    pub fn find(picture: &FlatRaster<Option<Vec3>>, has_colour: bool) -> Option<Self> {
        // Blue around a shape is its sea, and so is black in a heightmap.
        let is_sea = |colour: Vec3| {
            colour.z - colour.x > SEA_BLUE || !has_colour && colour.max_element() < SEA_GREY
        };
        if picture.values[0].is_some_and(is_sea) {
            return None;
        }
        let size = DVec2::from(picture.size.map(|side| side as f64));
        let rows = map_rows(&paper(picture)?)?;
        let left = rows.iter().map(|row| row.left).fold(f64::MAX, f64::min);
        let right = rows.iter().map(|row| row.right).fold(0.0, f64::max);
        let [top, bottom] = [rows.first()?.y - 0.5, rows.last()?.y + 0.5];
        // Ice at a pole may be as white as the paper, so the middle is also taken from the widest rows.
        let widest = || rows.iter().filter(|row| row.right - row.left > 0.9 * (right - left));
        let equator = f64::midpoint(widest().next()?.y, widest().next_back()?.y);
        let half_height = (equator - top).max(bottom - equator);
        let has_margins = left.min(top) > 0.0 && right < size.x && bottom < size.y;
        let spans = [[top, bottom], [equator - half_height, equator + half_height]];
        let outlines = spans.into_iter().flat_map(|[top, bottom]| {
            let aspect = (right - left) / (bottom - top);
            let shapes = SHAPES.into_iter();
            shapes
                .filter(move |&shape| {
                    if shape == SHAPES[0] { has_margins } else { OVAL_ASPECTS.contains(&aspect) }
                })
                .map(move |shape| Self {
                    shape,
                    is_true: (aspect / shape.aspect() - 1.0).abs() < TRUE_ASPECT,
                    min: (DVec2::new(left, top) / size).max(DVec2::ZERO),
                    max: (DVec2::new(right, bottom) / size).min(DVec2::ONE),
                    profile: profile(shape),
                })
        });
        let fitted = outlines.map(|outline| (outline.misfit(&rows, size), outline));
        let (misfit, outline) = fitted.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let reach = (FITTING_REACH * (right - left) / 2.0).max(1.5);
        let span = outline.max - outline.min;
        (misfit < reach && span.max_element() > LEAST_SPAN && span.element_product() > LEAST_COVER)
            .then_some(outline)
    }

    /// The distance in pixels within which most rows end on the outline.
    fn misfit(&self, rows: &[RowExtent], size: DVec2) -> f64 {
        let [middle, half] =
            [self.min.midpoint(self.max), (self.max - self.min) / 2.0].map(|shares| shares * size);
        let misfit = |row: &RowExtent| {
            let reach = half.x * self.half_width((row.y - middle.y).abs() / half.y);
            (middle.x - reach - row.left).abs().max((middle.x + reach - row.right).abs())
        };
        let mut misfits: Vec<f64> = rows.iter().map(misfit).collect();
        misfits.sort_by(f64::total_cmp);
        misfits[(FITTING_ROWS * rows.len() as f64) as usize]
    }

    fn half_width(&self, height: f64) -> f64 {
        let step = height.min(1.0) * PROFILE_STEPS as f64;
        let low = (step as usize).min(PROFILE_STEPS - 1);
        let [under, over] = [low, low + 1].map(|at| f64::from(self.profile[at]));
        under + (over - under) * (step - low as f64)
    }

    pub fn is_oval(&self) -> bool {
        self.shape != HeightmapProjection::Equirectangular
    }

    /// Smaller on every side, by a share of its height.
    pub fn inset(self, share: f64) -> Self {
        let margin = (self.max - self.min) * DVec2::new(share / self.shape.aspect(), share);
        Self { min: self.min + margin, max: self.max - margin, ..self }
    }

    pub fn holds(&self, position: DVec2) -> bool {
        let out = (2.0 * (position - self.min) / (self.max - self.min) - 1.0).abs();
        out.y <= 1.0 && out.x <= self.half_width(out.y)
    }
}

fn profile(shape: HeightmapProjection) -> [f32; PROFILE_STEPS + 1] {
    let edge: Vec<DVec2> = shape.edge().collect();
    std::array::from_fn(|step| {
        let height = step as f64 / PROFILE_STEPS as f64;
        let over = edge.partition_point(|point| point.y < height).clamp(1, edge.len() - 1);
        let [from, to] = [edge[over - 1], edge[over]];
        from.lerp(to, ((height - from.y) / (to.y - from.y)).clamp(0.0, 1.0)).x as f32
    })
}

/// All that has the colour of the four corners and is connected to one, if they have one colour.
fn paper(picture: &FlatRaster<Option<Vec3>>) -> Option<Mask> {
    let [width, height] = picture.size;
    let corners = [0, width - 1, (height - 1) * width, height * width - 1];
    let first = picture.values[0];
    let is_like = picture.map(|colour| match (colour, first) {
        (Some(colour), Some(first)) => colour.distance(first) < SAME_PAPER,
        _ => colour.is_none(),
    });
    if width.min(height) < LEAST_PIXELS || corners.iter().any(|&at| !is_like.values[at]) {
        return None;
    }
    let mut paper = is_like.map(|_| false);
    for corner in corners {
        if !paper.values[corner] {
            is_like.component(corner).into_iter().for_each(|at| paper.values[at] = true);
        }
    }
    Some(paper)
}

/// The ends of one row of a map, in pixels.
struct RowExtent {
    y: f64,
    left: f64,
    right: f64,
}

/// Of the piece in the middle of the page, which leaves out a title and a key beside it.
fn map_rows(paper: &Mask) -> Option<Vec<RowExtent>> {
    let middle = Some(paper.index_at(DVec2::splat(0.5))).filter(|&at| !paper.values[at])?;
    let [width, height] = paper.size;
    let mut ends = vec![[usize::MAX, 0]; height];
    for at in paper.component(middle) {
        let [left, right] = &mut ends[at / width];
        *left = (at % width).min(*left);
        *right = (at % width + 1).max(*right);
    }
    let rows = ends.into_iter().enumerate().filter(|(_, [left, right])| left < right);
    Some(
        rows.map(|(y, [left, right])| RowExtent {
            y: y as f64 + 0.5,
            left: left as f64,
            right: right as f64,
        })
        .collect(),
    )
}
