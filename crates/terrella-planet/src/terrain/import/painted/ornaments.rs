//! Drops specks, keys, ships and compass roses from the land, and fills its lakes.

use super::Painting;
use super::flood::WatershedSeed;
use super::graph::Superpixel;
use super::proposal::has_blue_sea;

/// In nominal pixels: the width of the thinnest island, and the side of the least sea. Lakes come
/// from the terrain.
const ISLAND_WIDTH: f32 = 3.6;
const SEA_SIDE: f32 = 30.0;
/// Up to this width, what has this share of ink, or is this light on a blue sea, is lettering.
const LETTER_INK: f32 = 0.25;
const WHITE: f32 = 0.55;
const LETTER_WIDTH: f32 = 7.5;
/// A key fills this share of its box, has writing on this share, and covers at most this much of the map.
const KEY_FILL: f32 = 0.93;
const KEY_INK: f32 = 0.01;
const LARGEST_KEY: f32 = 0.15;
/// Ships and roses cover at most this share of the map, and a drawn one has this share of ink.
const LARGEST_EMBLEM: f32 = 0.012;
const EMBLEM_INK: f32 = 0.35;
/// A rose is as wide as it is tall and balances on its middle. These are the most of its box that it
/// fills and the most that it is askew, in shares of its width: with long points, and with short ones.
const ROSES: [(f32, f32); 2] = [(0.3, 0.1), (0.5, 0.03)];

/// `is_land` has a value for each superpixel. A piece that holds a marker is left as it is.
pub(super) fn remove(
    painting: &Painting,
    is_land: &mut [bool],
    markers: &[WatershedSeed],
    is_drawing: bool,
) {
    let least_sea = (SEA_SIDE * painting.unit).powi(2);
    flip_pieces(painting, is_land, markers, true, |piece, outline| {
        is_ornament(painting, piece, outline, is_drawing)
    });
    flip_pieces(painting, is_land, markers, false, |piece, _| piece.area < least_sea);
}

/// Turns over the connected pieces of land, or of sea, that a test of their region and outline picks.
fn flip_pieces(
    painting: &Painting,
    is_land: &mut [bool],
    markers: &[WatershedSeed],
    of_land: bool,
    is_picked: impl Fn(&Superpixel, f32) -> bool,
) {
    let (pieces, piece_of) = painting.superpixels.graph.pieces(|at| is_land[at]);
    let mut outlines = vec![0.0; pieces.regions.len()];
    pieces.sides().for_each(|(piece, _, border)| outlines[piece] += border.length);
    let mut flips: Vec<bool> = (pieces.regions.iter().zip(outlines))
        .map(|(piece, outline)| outline > 0.0 && is_picked(piece, outline))
        .collect();
    markers.iter().for_each(|&(superpixel, _)| flips[piece_of[superpixel] as usize] = false);
    for (is_land, piece) in is_land.iter_mut().zip(piece_of) {
        *is_land ^= *is_land == of_land && flips[piece as usize];
    }
}

fn is_ornament(painting: &Painting, piece: &Superpixel, outline: f32, is_drawing: bool) -> bool {
    let [least, most] = piece.corners;
    let size = most - least + 1.0;
    let share = piece.area / painting.whole.area;
    let ink = piece.ink / piece.area;
    let width = 2.0 * piece.area / outline;
    // What is drawn on a blue sea has no paint of its own, unless that is white.
    let is_unpainted = !has_blue_sea(painting) || piece.rgb().z > piece.rgb().x;
    let is_white = has_blue_sea(painting) && piece.rgb().min_element() > WHITE;
    let may_be_letter = is_white || is_unpainted && ink > LETTER_INK;
    let is_thread = width < painting.unit * if may_be_letter { LETTER_WIDTH } else { ISLAND_WIDTH };
    let is_key =
        piece.area > KEY_FILL * size.element_product() && ink > KEY_INK && share < LARGEST_KEY;
    let skew = (piece.centroid().distance(least.midpoint(most)) / size.x)
        .max((size.y / size.x - 1.0).abs() / 3.0);
    let fill = piece.area / size.element_product();
    let is_rose = ROSES.iter().any(|&(most_fill, most_skew)| fill < most_fill && skew < most_skew);
    // An island's own coast is ink too.
    let inner_ink = (piece.ink - outline * painting.unit.max(1.0)) / piece.area;
    is_thread
        || is_key
        || share < LARGEST_EMBLEM && (is_rose || is_drawing && inner_ink > EMBLEM_INK)
}
