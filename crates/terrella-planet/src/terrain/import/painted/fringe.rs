//! A soft or compressed coast has a fringe of mixed colours, which the sea's seeds do not reach.

use glam::Vec3A;

use super::Painting;

/// A superpixel is fringe if it is no wider than this, in pixels, along its border with the sea.
const WIDEST: f32 = 4.0;
const PASSES: usize = 2;

/// Gives the sea the fringe that is nearer to its colour than to the land's behind.
pub(super) fn trim(painting: &Painting, is_land: &mut [bool]) {
    let graph = &painting.superpixels.graph;
    for _ in 0..PASSES {
        // The length of each one's border with sea and with land, and the sum of their colours along it.
        let mut around = vec![[(0.0, Vec3A::ZERO); 2]; is_land.len()];
        for (own, other, border) in graph.sides().filter(|&(own, ..)| is_land[own]) {
            let (length, rgb) = &mut around[own][usize::from(is_land[other])];
            *length += border.length;
            *rgb += border.length * graph.regions[other].rgb();
        }
        for ((is_land, region), [sea, land]) in is_land.iter_mut().zip(&graph.regions).zip(around) {
            let contrast = |(length, rgb): (f32, Vec3A)| region.rgb().distance(rgb / length);
            if region.area < WIDEST * sea.0 && land.0 > 0.0 {
                *is_land = contrast(land) <= contrast(sea);
            }
        }
    }
}
