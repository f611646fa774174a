//! What happens far from any boundary: hotspots, seamounts, sagging basins and the scoops of ice.

use glam::Vec3;

use super::landforms::Landforms;
use super::plates::Plates;
use crate::base::math::lerp;
use crate::terrain::profiles::spindle;
use crate::terrain::tools::geometry::{RADIUS_KM, TerrainRng, revolve, travel};
use crate::terrain::tools::strokes::RidgeNode;

/// The plate carries each volcano off its hotspot, and it sinks as it ages.
pub(super) fn raise_hotspots(
    count: u32,
    plates: &Plates,
    forms: &mut Landforms,
    rng: &mut TerrainRng,
) {
    for _ in 0..count {
        let mut spot = rng.place();
        let is_on_land = forms.inland_at(spot) > 0.0;
        let mut pole = plates.at(spot).spin.normalize_or(spot);
        let (length_km, summit_m) = if is_on_land {
            (rng.size(200.0, 700.0), rng.size(1500.0, 3200.0))
        } else {
            (rng.size(700.0, 4500.0), rng.between(4800.0, 7600.0))
        };
        let dome = |radius_km, height| [RidgeNode { place: spot, radius_km, height }];
        forms.swells.add(dome(rng.between(450.0, 850.0), rng.between(400.0, 1100.0)));
        let mut km = 0.0;
        let mut track = Vec::new();
        let scatter_km = if is_on_land { 170.0 } else { 55.0 };
        while km < length_km && (is_on_land || forms.inland_at(spot) < -200.0) {
            let youth = 1.0 - km / length_km;
            let height = summit_m * lerp(0.4, 1.0, youth * youth) * rng.between(0.6, 1.05);
            let place = travel(spot, rng.heading(spot), rng.between(0.0, scatter_km));
            forms.volcanoes.add([RidgeNode { place, radius_km: 35.0 + 0.013 * height, height }]);
            track.push(spot);
            let step_km = rng.size(40.0, 260.0);
            km += step_km;
            spot = revolve(spot, pole, step_km / RADIUS_KM);
            // Now and then a plate changes course, and the chain has a bend.
            if rng.chance(0.04) {
                pole = (pole + rng.place() * 0.7).normalize_or(pole);
            }
        }
        forms.rises.add_path(&track, |along| (330.0, lerp(1500.0, 600.0, along)));
    }
}

/// Clusters of drowned volcanoes, some on a plateau of flood lava.
pub(super) fn scatter_seamounts(forms: &mut Landforms, rng: &mut TerrainRng) {
    for _ in 0..70 {
        let Some(from) = rng.place_where(|place| forms.inland_at(place) < -600.0) else { return };
        let heading = rng.heading(from);
        let km = rng.size(400.0, 2200.0);
        let path = rng.wander(from, heading, km, 110.0, 0.8);
        if rng.chance(0.3) {
            let radius_km = rng.size(220.0, 600.0);
            let height_m = rng.between(1200.0, 2600.0);
            forms.rises.add_path(&path, |along| (radius_km, height_m * spindle(along)));
        }
        for place in path {
            let place = travel(place, rng.heading(place), rng.size(20.0, 450.0));
            let height = rng.size(700.0, 3400.0);
            forms.volcanoes.add([RidgeNode { place, radius_km: 25.0 + 0.014 * height, height }]);
        }
    }
}

pub(super) fn sink_hollows(land_share: f32, forms: &mut Landforms, rng: &mut TerrainRng) {
    let mut sink = |count: f32, polar: f32, sizes_km: [f32; 2], length: f32, depths_m: [f32; 2]| {
        for _ in 0..(count * land_share) as usize {
            let fits = |place: Vec3| place.z.abs() >= polar && forms.inland_at(place) > 350.0;
            let Some(from) = rng.place_where(fits) else { return };
            let radius_km = rng.size(sizes_km[0], sizes_km[1]);
            let heading = rng.heading(from);
            let path = rng.wander(from, heading, radius_km * length, radius_km / 2.0, 1.0);
            let depth_m = rng.size(depths_m[0], depths_m[1]);
            let beat = rng.wobble(0.3);
            forms.hollows.add_path(&path, |along| {
                (radius_km * beat.between(0.5, 1.1, along), depth_m * spindle(along))
            });
        }
    };
    // Basins that sag, anywhere; then troughs that ice sheets scooped, poleward of 43°.
    sink(30.0, 0.0, [160.0, 420.0], 2.0, [70.0, 200.0]);
    sink(40.0, 0.68, [60.0, 140.0], 4.5, [90.0, 260.0]);
}
