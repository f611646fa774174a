//! Turns the regions and the strokes into heights.

use super::landforms::Landforms;
use super::regions::TectonicProvinces;
use crate::Recipe;
use crate::base::hash::Seed;
use crate::base::math::{lerp, ramp, smoothstep};
use crate::sphere::Field;
use crate::terrain::profiles;
use crate::terrain::tools::fractal::{Fractal, Warp};
use crate::terrain::tools::patch::{CellPatch, Points};
use crate::terrain::tools::strokes::OUTLINE_REACH_KM;

const FINEST_KM: f32 = 6.0;

pub(super) struct TectonicSurface {
    pub forms: Landforms,
    pub regions: TectonicProvinces,
    /// How far every coast is moved out to sea, to meet the land share.
    pub advance_km: f32,
    /// The user's own coasts, as kilometres inland. Nothing may move them.
    pub fixed_coast_km: Option<Field<f32>>,
    /// Factors on the heights of mountains and of plains.
    pub mountain_height: f32,
    pub plain_height: f32,
    roughness: f32,
    warp: Warp,
    margins: Fractal,
    shores: Fractal,
    shallows: Fractal,
    uplands: Fractal,
    massifs: Fractal,
    hills: Fractal,
    crags: Fractal,
    deeps: Fractal,
    sounds: Fractal,
    fjords: Fractal,
}

/// Kilometres inside the shoreline and inside the shelf's edge, for each point.
struct CoastDistances {
    shore_km: Vec<f32>,
    shelf_km: Vec<f32>,
}

impl TectonicSurface {
    pub fn new(recipe: &Recipe, seed: Seed, forms: Landforms, regions: TectonicProvinces) -> Self {
        let fractal = |name, largest_km, smallest_km, gain| {
            Fractal::new(seed.child(name), largest_km, smallest_km, gain)
        };
        Self {
            forms,
            regions,
            advance_km: 0.0,
            fixed_coast_km: None,
            mountain_height: 1.0,
            plain_height: 1.0,
            roughness: recipe.roughness as f32,
            warp: Warp::new(seed.child("warp"), 420.0, 50.0, 0.58),
            margins: fractal("margins", 900.0, 100.0, 0.55),
            shores: fractal("shores", 380.0, FINEST_KM, 0.74),
            sounds: fractal("sounds", 800.0, 90.0, 0.45),
            fjords: fractal("fjords", 210.0, 40.0, 0.45),
            shallows: fractal("shallows", 1900.0, 200.0, 0.55),
            uplands: fractal("uplands", 1700.0, 50.0, 0.58),
            massifs: fractal("massifs", 620.0, 70.0, 0.6),
            hills: fractal("hills", 230.0, FINEST_KM, 0.75),
            crags: fractal("crags", 210.0, FINEST_KM, 0.85),
            deeps: fractal("deeps", 1500.0, FINEST_KM * 3.0, 0.7),
        }
    }

    /// The points that strokes are read at, so that no stroke has a drawn look.
    pub fn warped(&self, points: &Points) -> Points {
        self.warp.apply(points, 21.0)
    }

    /// Heights before erosion.
    pub fn elevation_m(&self, patch: &CellPatch, points: &Points, warped: &Points) -> Vec<f32> {
        let stand = patch.read(&self.regions.stand);
        let wildness = patch.read(&self.regions.wildness);
        let ridges = self.forms.ridges.over(warped);
        let coast = self.coast(patch, points, warped, [&stand, &wildness, &ridges]);
        let hills = self.hills.over(points);
        let volcanoes = self.forms.volcanoes.over(warped);
        let mut heights = self.seabed_m(patch, points, warped, &coast, &hills);
        if coast.shelf_km.iter().any(|&km| km > -100.0) {
            let [uplands, massifs] = [&self.uplands, &self.massifs].map(|noise| noise.over(warped));
            let plains = self.plains_m(&coast, [&stand, &wildness, &uplands, &massifs, &hills]);
            let mountains = self.mountains_m(warped, &coast, [&ridges, &massifs, &hills]);
            (0..heights.len()).for_each(|i| heights[i] += plains[i] + mountains[i]);
        }
        for (i, height) in heights.iter_mut().enumerate() {
            // The sea bears some of a volcano's weight, so it grows taller there.
            let scale = lerp(1.0, 0.45 * self.mountain_height, ramp(-2500.0, 0.0, *height));
            *height += volcanoes[i] * scale * (1.0 + 0.12 * hills[i]);
        }
        heights
    }

    fn coast(
        &self,
        patch: &CellPatch,
        points: &Points,
        warped: &Points,
        [stand, wildness, ridges]: [&[f32]; 3],
    ) -> CoastDistances {
        let width_km = patch.read(&self.regions.shelf_km);
        let margins = self.margins.over(points);
        let count = points.count();
        if let Some(fixed) = &self.fixed_coast_km {
            let shore_km = patch.read(fixed);
            let shelf_km = (0..count)
                .map(|i| shore_km[i] + width_km[i] * (0.8 + 0.25 * margins[i]).max(0.2))
                .collect();
            return CoastDistances { shore_km, shelf_km };
        }
        let inland_km = patch.read(&self.forms.inland_km);
        let activity = patch.read(&self.regions.activity);
        let slivers = self.forms.slivers.over(warped);
        let gulfs = self.forms.gulfs.over(warped);
        let shores = self.shores.over(warped);
        let shallows = self.shallows.over(warped);
        let sounds = self.sounds.over(warped);
        let fjords = self.fjords.over(warped);
        let mut shore_km = vec![0.0; count];
        let mut shelf_km = vec![0.0; count];
        for i in 0..count {
            let crust_km = inland_km[i] + self.advance_km + 42.0 * margins[i];
            // The sea floods the lowest platforms, as it does Hudson Bay and the Baltic.
            let dry_km = 330.0
                + 1700.0 * stand[i]
                + 270.0 * shallows[i]
                + 300.0 * activity[i]
                + 2.0 * self.advance_km.max(0.0);
            let sliver_km = slivers[i] + 14.0 * margins[i] + self.advance_km.min(0.0) * 0.3;
            let open_km = 18.0 * margins[i] - gulfs[i] + (self.advance_km - 300.0).max(0.0);
            let wild = self.roughness * wildness[i];
            let fray_km =
                profiles::fray_km(self.roughness, wild) * lerp(1.0, 0.55, activity[i]) * shores[i];
            // Ranges run out to sea as capes and chains of islands.
            let capes_km = (ridges[i] * 0.07).min(110.0);
            let whole_km =
                (crust_km.min(dry_km) + capes_km).max(sliver_km).min(open_km).min(OUTLINE_REACH_KM)
                    + fray_km;
            let inlets = [sounds[i], fjords[i]];
            let closing_km = 0.05 * (crust_km - 500.0).max(0.0);
            shore_km[i] = profiles::with_inlets_km(whole_km, fray_km, wild, inlets, closing_km);
            let edge_km = (crust_km + width_km[i])
                .max(sliver_km + 0.4 * width_km[i])
                .min(open_km + 0.6 * width_km[i]);
            shelf_km[i] = (edge_km + 0.25 * fray_km).max(whole_km + 14.0);
        }
        CoastDistances { shore_km, shelf_km }
    }

    /// The shelf, the slope and the deep floor; 0 on land.
    fn seabed_m(
        &self,
        patch: &CellPatch,
        points: &Points,
        warped: &Points,
        coast: &CoastDistances,
        hills: &[f32],
    ) -> Vec<f32> {
        if coast.shore_km.iter().all(|&km| km >= 0.0) {
            return vec![0.0; hills.len()];
        }
        let floor_m = patch.read(&self.regions.ocean_floor_m);
        let activity = patch.read(&self.regions.activity);
        let rises = self.forms.rises.over(warped);
        let trenches = self.forms.trenches.over(points);
        let deeps = self.deeps.over(warped);
        let depth = |i: usize| {
            let offshore_km = (-coast.shore_km[i]).max(0.0);
            let shelf_km = coast.shelf_km[i];
            let shelf_m = profiles::shelf_m(offshore_km, shelf_km);
            // Sediment buries the floor's own relief near a quiet continent.
            let slope = ramp(0.0, -lerp(330.0, 170.0, activity[i]), shelf_km);
            let descent = profiles::descent(slope);
            let youth = ramp(-5400.0, -3200.0, floor_m[i]);
            let relief_m = 170.0 * deeps[i]
                + lerp(25.0, 170.0, youth) * hills[i]
                + 500.0 * smoothstep(1.3, 2.0, deeps[i]);
            let deep_m =
                floor_m[i] + rises[i] * (1.0 + 0.15 * deeps[i]) + relief_m * lerp(0.5, 1.0, slope);
            lerp(shelf_m, deep_m.min(-600.0), descent) - trenches[i] * smoothstep(0.0, 0.4, slope)
        };
        (0..hills.len()).map(depth).collect()
    }

    fn plains_m(&self, coast: &CoastDistances, country: [&[f32]; 5]) -> Vec<f32> {
        let height = |(i, km): (usize, &f32)| {
            let country = country.map(|values| values[i]);
            self.plain_height * profiles::plain_m(km.max(0.0), country, self.roughness)
        };
        coast.shore_km.iter().enumerate().map(height).collect()
    }

    fn mountains_m(
        &self,
        warped: &Points,
        coast: &CoastDistances,
        [ridges, massifs, hills]: [&[f32]; 3],
    ) -> Vec<f32> {
        let forms = &self.forms;
        let [swells, plateaus, basins, rifts] =
            [&forms.swells, &forms.plateaus, &forms.basins, &forms.rifts]
                .map(|layer| layer.over(warped));
        let crags = self.crags.ridged_over(warped);
        let height = |i: usize| {
            let shore_km = coast.shore_km[i];
            let basin = smoothstep(0.1, 1.1, basins[i] * (1.0 - 0.2 * massifs[i] - 0.1 * hills[i]));
            let base_m =
                (swells[i] * (1.0 + 0.12 * massifs[i]) + plateaus[i]) * (1.0 - 0.7 * basin);
            let cragginess = self.roughness * (0.27 * crags[i] + 0.1 * hills[i]);
            // Sediment drowns the ridges of a high plateau, and parts the massifs of a swell.
            let buried_m = ridges[i].min(2900.0) * 0.78 * ramp(900.0, 3200.0, plateaus[i]);
            let standing_m =
                (ridges[i] - buried_m) * lerp(1.0, 0.75, ramp(900.0, 3200.0, plateaus[i]));
            let crests_m = standing_m * (1.0 + cragginess).max(0.1);
            let knolls_m = (0.3 + cragginess).max(0.0)
                * smoothstep(-0.4, 1.3, massifs[i])
                * swells[i].min(1100.0)
                * ramp(3500.0, 500.0, plateaus[i]);
            let peaks_m = (crests_m + knolls_m) * smoothstep(0.5, 0.0, basin) * (1.0 - rifts[i]);
            let raised_m = base_m * (1.0 - 0.4 * rifts[i]) * smoothstep(-20.0, 160.0, shore_km);
            self.mountain_height * (raised_m + peaks_m * smoothstep(-25.0, 60.0, shore_km))
        };
        (0..hills.len()).map(height).collect()
    }
}
