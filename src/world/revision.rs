//! Changing a world: other strokes, another sea level or another climate, on the same land.

use std::sync::Arc;

use glam::DVec3;

use super::{Regions, World};
use crate::climate::Climate;
use crate::hydrology::Hydrology;
use crate::terrain::sculpt::Canvas;
use crate::{Brush, Error, LatLon, Progress, Recipe, Result, Sculpting, Stroke};

/// How a world came from the one that was made.
pub(super) struct Revision {
    /// It has no revision of its own.
    pub base: World,
    pub sculpting: Sculpting,
    /// The base's terrain with the strokes on it, before the sea moved.
    pub canvas: Canvas,
    /// Its climate and rivers are only stand-ins.
    pub is_interim: bool,
}

impl World {
    /// The same land with other strokes, another sea level, or other climate and water settings.
    ///
    /// The result depends only on the world as it was first made, the recipe and the sculpting, so
    /// to undo a stroke, ask again without it. A recipe that would remake the land is refused.
    pub fn revised(
        &self,
        recipe: &Recipe,
        sculpting: &Sculpting,
        progress: &Progress,
    ) -> Result<Self> {
        self.revise(recipe, sculpting, progress, None::<fn(Self)>)
    }

    /// Like [`Self::revised`], but as soon as the land is shaped, `show_land` gets it with the old
    /// climate and rough rivers. It is not called if the land is the same, or if all is undone.
    pub(crate) fn revised_in_steps(
        &self,
        recipe: &Recipe,
        sculpting: &Sculpting,
        progress: &Progress,
        show_land: impl FnOnce(Self),
    ) -> Result<Self> {
        self.revise(recipe, sculpting, progress, Some(show_land))
    }

    /// Whether it is what `revised_in_steps` shows first, which is only for looking at.
    pub(crate) fn is_interim(&self) -> bool {
        self.revision.as_ref().is_some_and(|revision| revision.is_interim)
    }

    /// A stroke to time: a range of 1,000 km, running north from the middle of the greatest basin.
    pub(crate) fn trial_stroke(&self) -> Stroke {
        const LENGTH_KM: f64 = 1000.0;
        let (water, cells) = (&self.hydrology, 0..self.grid.cell_count());
        let mouth =
            cells.clone().max_by(|&a, &b| water.basin_km2[a].total_cmp(&water.basin_km2[b]));
        let basin = cells.filter(|&cell| Some(water.basin[cell]) == mouth.map(|c| water.basin[c]));
        let middle =
            basin.map(|cell| self.grid.direction(cell)).sum::<DVec3>().normalize_or(DVec3::X);
        let (sin, cos) = libm::sincos((LENGTH_KM / self.recipe.radius_km).min(2.0));
        let end = middle * cos + LatLon::of(middle).east_north().1 * sin;
        Stroke::new(Brush::Range, vec![LatLon::of(middle), LatLon::of(end)])
    }

    pub(crate) fn base(&self) -> &Self {
        self.revision.as_ref().map_or(self, |revision| &revision.base)
    }

    fn revise(
        &self,
        recipe: &Recipe,
        sculpting: &Sculpting,
        progress: &Progress,
        show_land: Option<impl FnOnce(Self)>,
    ) -> Result<Self> {
        recipe.validate()?;
        if let Some(setting) = self.recipe.land_setting_unlike(recipe) {
            let key = setting.key;
            return Err(Error::Invalid(format!(
                "{key} would remake the land, which is already made"
            )));
        }
        sculpting.validate(recipe)?;
        let is_asked_for = |world: &&Self| {
            world.recipe == *recipe && world.sculpting() == sculpting && !world.is_interim()
        };
        if let Some(world) = [self.base(), self].into_iter().find(is_asked_for) {
            return Ok(world.amended(&self.amendments));
        }
        super::reserve_memory(recipe)?;

        progress.begin("Shaping the land", 0.0..0.2)?;
        let canvas = self.canvas_with(&sculpting.strokes, progress)?;
        let terrain = canvas.flooded(sculpting.sea_level_m as f32, recipe);
        let regions = Arc::new(Regions::new(recipe, &terrain.elevation_m));
        let world_of = |climate: Arc<Climate>, hydrology: Hydrology, is_interim: bool| {
            let (base, sculpting) = (self.base().clone(), sculpting.clone());
            Self {
                recipe: recipe.clone(),
                grid: self.grid.clone(),
                terrain: terrain.clone(),
                regions: regions.clone(),
                climate,
                hydrology: hydrology.into(),
                generator_version: self.generator_version,
                notes: self.notes.clone(),
                stage_cpu_s: Vec::new(),
                names: self.names.handed_down(),
                amendments: self.amendments.clone(),
                revision: Some(
                    Revision { base, sculpting, canvas: canvas.clone(), is_interim }.into(),
                ),
            }
        };
        if let Some(show_land) = show_land
            && self.terrain.elevation_m[..] != terrain.elevation_m[..]
        {
            let rivers = self.hydrology.patched(&self.terrain, &terrain);
            show_land(world_of(self.climate.clone(), rivers, true));
        }

        progress.begin("Running the seasons", 0.2..0.55)?;
        let climate = Climate::simulate(recipe, &terrain, progress)?;
        progress.begin("Draining the land", 0.55..1.0)?;
        let hydrology = Hydrology::drain(recipe, &terrain, &climate, progress)?;
        progress.advance(1.0)?;
        Ok(world_of(climate.into(), hydrology, false))
    }

    /// Goes back to the last stroke that this world shares with those asked for, and on from there.
    fn canvas_with(&self, strokes: &[Stroke], progress: &Progress) -> Result<Canvas> {
        let ours = &self.sculpting().strokes;
        let shared = ours.iter().zip(strokes).take_while(|(ours, asked)| ours == asked).count();
        let kept = (self.revision.as_ref().filter(|_| shared > 0))
            .and_then(|revision| revision.canvas.taken_back(ours.len() - shared));
        let (mut canvas, rest) = match kept {
            Some(canvas) => (canvas, &strokes[shared..]),
            None => (Canvas::new(self.base().terrain.clone()), strokes),
        };
        for (done, stroke) in rest.iter().enumerate() {
            progress.advance(done as f32 / rest.len() as f32)?;
            canvas.draw(stroke, &self.recipe)?;
        }
        Ok(canvas)
    }
}
