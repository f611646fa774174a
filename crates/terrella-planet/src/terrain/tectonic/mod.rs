//! Tectonic worlds. Plates and continents are laid out on a grid of fixed size, and landforms as
//! strokes along their boundaries, so a seed gives the same world at any resolution.

mod belts;
mod boundaries;
mod convergent;
mod crust;
mod divergent;
mod fit;
mod framing;
mod interiors;
mod landforms;
mod plates;
mod regions;
mod surface;

use self::landforms::Landforms;
use self::plates::Plates;
use self::regions::TectonicProvinces;
use self::surface::TectonicSurface;
use super::RawTerrain;
use super::tools::filters::resize;
use super::tools::geometry::{TerrainRng, regrid};
use super::tools::patch::fields_by_patch;
use crate::sphere::Field;
use crate::{Progress, Recipe, Result};

const LAYOUT_CELLS: i32 = 128;
/// How far a rift's floor drops after the rivers have done their work.
const RIFT_DEPTH_M: f32 = 420.0;

/// `coast_km`, if given, is the user's own coasts as kilometres inland.
pub(super) fn draft(
    recipe: &Recipe,
    coast_km: Option<Field<f32>>,
    progress: &Progress,
) -> Result<RawTerrain> {
    let grid = recipe.grid();
    let seed = recipe.seed_for("tectonics");
    let layout = regrid(&grid, LAYOUT_CELLS);
    let given_km = coast_km.as_ref().map(|km| resize(km, &layout));
    let mut plates = Plates::new(recipe, seed.child("plates"), &layout, given_km.as_ref());
    let mut boundaries = boundaries::find(&plates);
    let inland_km = given_km.unwrap_or_else(|| {
        let inland_km = crust::inland_km(recipe, seed.child("crust"), &plates, &boundaries);
        framing::turn_to_suit_maps(&inland_km, &mut plates, &mut boundaries, seed.child("framing"))
    });
    progress.advance(0.1)?;

    let land_share =
        inland_km.iter().filter(|&&km| km > 0.0).count() as f32 / inland_km.len() as f32;
    let mut forms = Landforms::new(inland_km);
    let mut ridge_axes = Vec::new();
    let rng = |purpose: &str| TerrainRng::new(seed.child(purpose));
    for (index, boundary) in boundaries.iter_mut().enumerate() {
        let rng = &mut rng(&format!("boundary {index}"));
        if boundary.converges {
            convergent::build(boundary, &mut forms, rng)
        } else {
            ridge_axes.extend(divergent::build(boundary, &plates, &mut forms, rng))
        }
    }
    let per_land = |count: f32| (count * land_share).round() as usize;
    belts::raise_old_ranges(per_land(60.0), &mut forms, &mut rng("old ranges"));
    divergent::open_failed_rifts(per_land(45.0).min(16), &mut forms, &mut rng("failed rifts"));
    if coast_km.is_none() {
        divergent::strand_fragments(
            6 + recipe.continents as usize,
            &mut forms,
            &mut rng("fragments"),
        );
    }
    interiors::raise_hotspots(recipe.hotspots, &plates, &mut forms, &mut rng("hotspots"));
    interiors::scatter_seamounts(&mut forms, &mut rng("seamounts"));
    interiors::sink_hollows(land_share, &mut forms, &mut rng("hollows"));

    let regions = TectonicProvinces::new(seed, &forms.inland_km, &boundaries, &ridge_axes);
    let mut surface = TectonicSurface::new(recipe, seed, forms, regions);
    surface.fixed_coast_km = coast_km;
    fit::to_recipe(&mut surface, recipe);
    progress.advance(0.2)?;

    let [elevation_m, hollow_m, rift] = fields_by_patch(&grid, |patch| {
        if progress.check().is_err() {
            return [(); 3].map(|()| Vec::new());
        }
        let points = patch.points();
        let warped = surface.warped(&points);
        let mut hollow_m = surface.forms.hollows.over(&warped);
        let rift = surface.forms.rifts.over(&warped);
        hollow_m.iter_mut().zip(&rift).for_each(|(metres, rift)| *metres += RIFT_DEPTH_M * rift);
        [surface.elevation_m(patch, &points, &warped), hollow_m, rift]
    });
    progress.advance(0.4)?;
    Ok(RawTerrain {
        rift: Field::from_fn(&grid, |cell| {
            if elevation_m[cell] > 0.0 { (255.0 * rift[cell]) as u8 } else { 0 }
        }),
        plate: boundaries::plate_map(&boundaries, &layout, &grid),
        hollow_m: Some(hollow_m),
        wildness: Some(surface.regions.wildness),
        elevation_m,
    })
}
