//! Plateaus, volcanoes and craters.

use super::coasts::{LandCharacter, ragged_km, with_shelf_m};
use super::site::{FINEST_KM, Painted, StrokeContext};
use crate::base::math::{lerp, smoothstep};
use crate::terrain::craters::{BLANKET, ImpactCrater};
use crate::terrain::tools::geometry::chord_km;

pub(super) fn plateau(site: &StrokeContext) -> Painted {
    /// The share of a plateau's height that is the apron of hills below its escarpment.
    const APRON: f32 = 0.32;
    /// Rivers have cut this share as deep into its top as into its edge.
    const TOP_WEAR: f32 = 0.14;
    let country = LandCharacter::of(site);
    // The sounds of a coast would be pits in its top.
    let ragged_km = ragged_km(site, &country, 0.85);
    let broad_km = site.region.blurred(ragged_km.clone(), 2.0 * site.cell_km());
    let inside_km = site.each(|i| {
        lerp(ragged_km[i], ragged_km[i].max(broad_km[i]), smoothstep(0.0, 30.0, broad_km[i]))
    });
    let scale = (site.radius_km / 300.0).min(1.0);
    let hills = &country.hills;
    let apron_km = site.each(|i| inside_km[i] + 50.0 * scale);
    let base_m = with_shelf_m(site, &country, &apron_km);
    let steepness = site.fractal("scarps", 500.0, 100.0, 0.5).over(&country.warped);
    let top_m = site.height_m();
    let shape = site.each(|i| {
        let scarp_km =
            scale * lerp(20.0, 75.0, smoothstep(-1.2, 1.5, steepness[i])) + site.cell_km();
        let apron = smoothstep(-230.0 * scale, scarp_km, inside_km[i] + 22.0 * scale * hills[i]);
        APRON * apron * apron + (1.0 - APRON) * smoothstep(-scarp_km, 0.6 * scarp_km, inside_km[i])
    });
    let raised_m = site.each(|i| {
        let swells_m = (12.0 + 0.012 * top_m).min(0.2 * top_m) * (hills[i] + steepness[i]);
        lerp(base_m[i], top_m + swells_m, shape[i])
    });
    let share = |i: usize| {
        let moved = smoothstep(0.0, 250.0, (raised_m[i] - site.ground_m[i]).abs()).max(shape[i]);
        moved * lerp(1.0, TOP_WEAR, smoothstep(0.0, 130.0 * scale, inside_km[i]))
    };
    site.worn(&raised_m, share).into()
}

/// On land a volcano's height is above the ground, and at sea it is above the water.
pub(super) fn volcanoes(site: &StrokeContext) -> Painted {
    let mut heights_m = site.ground_m.clone();
    let grid = site.region.grid();
    let flows = site.fractal("flows", 1.2 * site.radius_km, FINEST_KM, 0.6).over(&site.points);
    for place in site.path.starts().take_while(|_| !site.region.is_cancelled()) {
        // On a cell's centre, or its summit would be lost between cells.
        let cell = grid.cell_at(place.as_dvec3());
        let centre = grid.direction(cell).as_vec3();
        let depth_m = site.region.index_of(cell).map_or(0.0, |i| (-site.ground_m[i]).max(0.0));
        for (i, height_m) in heights_m.iter_mut().enumerate() {
            let out = chord_km(site.points.get(i), centre) / site.radius_km;
            let cone = |radii: f32| {
                let inside =
                    (1.0 - out * (1.0 + 0.11 * flows[i].clamp(-1.2, 3.0)) / radii).max(0.0);
                inside * inside * (1.6 - 0.6 * inside)
            };
            let pedestal_m = (-site.ground_m[i]).clamp(0.0, depth_m) * (1.45 * cone(3.0)).min(1.0);
            let rise_m = pedestal_m + site.height_m() * (0.88 * cone(1.25) + 0.12 * cone(2.6));
            // Neighbours meet in a saddle, and do not stand on one another.
            *height_m = height_m.max(site.ground_m[i] + rise_m);
        }
    }
    heights_m.into()
}

pub(super) fn craters(site: &StrokeContext) -> Painted {
    let mut heights_m = site.ground_m.clone();
    let radius_km = site.radius_km;
    let rubble = site.fractal("rubble", radius_km.min(240.0), 10.0, 0.65).over(&site.points);
    for centre in site.path.starts().take_while(|_| !site.region.is_cancelled()) {
        let out = site.each(|i| chord_km(site.points.get(i), centre) / radius_km);
        let hit: Vec<f32> =
            (0..out.len()).filter(|&i| out[i] < 1.0).map(|i| heights_m[i]).collect();
        let ground_m = hit.iter().sum::<f32>() / hit.len().max(1) as f32;
        let crater = ImpactCrater { centre, radius_km, depth_m: site.height_m(), ground_m };
        for i in (0..out.len()).filter(|&i| out[i] < 1.2 * BLANKET) {
            heights_m[i] =
                crater.strike(heights_m[i], out[i] * (1.0 + 0.04 * rubble[i]), rubble[i]);
        }
    }
    heights_m.into()
}
