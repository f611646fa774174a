//! The soft brushes, which change what is there by degrees.

use super::site::{FINEST_KM, Painted, StrokeContext};
use super::{Brush, SculptMark};
use crate::base::math::{lerp, smoothstep};

/// The deviation of the hills that roughening at full strength adds.
const HILLS_M: f32 = 260.0;

/// Raised ground is cut by its rivers. Lowered ground is not filled again by them.
pub(super) fn lift(site: &StrokeContext) -> Painted {
    let cover = site.soft_cover(0.75);
    let hills = site.fractal("hills", 230.0, FINEST_KM, 0.75).over(&site.points);
    let rise_m = site.each(|i| site.height_m() * cover[i] * (1.0 + 0.13 * hills[i]));
    if site.stroke.brush == Brush::Lower {
        return site.each(|i| site.ground_m[i] - rise_m[i]).into();
    }
    let raised_m = site.each(|i| site.ground_m[i] + rise_m[i]);
    let share = |i: usize| smoothstep(0.0, 1.0, rise_m[i] / raised_m[i].max(1.0)) * 0.6;
    site.worn(&raised_m, share).into()
}

/// Land and seabed are smoothed apart, or the deep sea would drag every coast under.
pub(super) fn smooth(site: &StrokeContext) -> Painted {
    let cover = site.soft_cover(0.5);
    let ground_m = &site.ground_m;
    let sigma_km = (0.3 * site.radius_km).clamp(site.cell_km(), 6.0 * site.cell_km());
    let blurred =
        |part: fn(f32) -> f32| site.region.blurred(site.each(|i| part(ground_m[i])), sigma_km);
    let land_m = blurred(|m| m.max(-100.0));
    let sea_m = blurred(|m| m.min(100.0));
    let heights_m = site.each(|i| {
        let smooth_m =
            lerp(land_m[i], sea_m[i].min(land_m[i]), smoothstep(0.0, -300.0, ground_m[i]));
        lerp(ground_m[i], smooth_m, site.amount() * cover[i])
    });
    Painted { roughening: site.each(|i| 1.0 - 0.5 * site.amount() * cover[i]), ..heights_m.into() }
}

pub(super) fn roughen(site: &StrokeContext) -> Painted {
    let cover = site.soft_cover(0.6);
    let warped = site.warped();
    let crags = site.fractal("broken", 150.0, FINEST_KM, 0.85).ridged_over(&warped);
    let hills = site.fractal("hills", 230.0, FINEST_KM, 0.75).over(&site.points);
    let broken_m = site.each(|i| {
        let ground_m = site.ground_m[i];
        let rise_m = site.amount() * cover[i] * HILLS_M * (0.6 + 0.8 * crags[i] + 0.5 * hills[i]);
        // Lowland grows hills, but is not pitted by the sea.
        ground_m
            + if ground_m > 0.0 {
                rise_m.max(-0.6 * ground_m - 5.0)
            } else {
                rise_m.min(60.0 - 0.3 * ground_m)
            }
    });
    let heights_m = site.worn(&broken_m, |i| 0.8 * site.amount() * cover[i]);
    Painted { roughening: site.each(|i| 1.0 + 0.35 * site.amount() * cover[i]), ..heights_m.into() }
}

pub(super) fn weather(site: &StrokeContext) -> Painted {
    let (mark, change) = match site.stroke.brush {
        Brush::Wetter => (SculptMark::Wetting, libm::logf(site.amount())),
        _ => (SculptMark::WarmingK, site.amount()),
    };
    let cover = site.soft_cover(0.6);
    let before = site.marked(mark);
    let after = site.each(|i| before[i] + change * cover[i]);
    Painted { marks: vec![(mark, after)], ..Painted::default() }
}
