//! Changing a world: other strokes, another sea level or another climate, on the same land.

use crate::terrain::sculpt::FineStrokes;
use std::sync::Arc;

use glam::DVec3;

use super::past_climate::formative_flow;
use super::{PastClimate, Planet, ReliefStatistics};
use crate::climate::{Climate, has_same_forcing};
use crate::hydrology::Hydrology;
use crate::sphere::Field;
use crate::terrain::sculpt::SculptCanvas;
use crate::{Brush, Error, LatLon, Progress, Recipe, Result, Sculpting, Stroke};

/// Of the time that a stroke takes.
const SHAPING_SHARE: f32 = 0.2;

/// How a world came from the one that was made.
pub(super) struct Revision {
    /// It has no revision of its own.
    pub base: Planet,
    pub sculpting: Sculpting,
    /// The base's terrain with the strokes on it, before the sea moved.
    pub canvas: SculptCanvas,
}

impl Planet {
    /// The same land with other strokes, another sea level, or other climate and water settings. To
    /// undo a stroke, ask again without it. A recipe that would remake the land is refused.
    ///
    /// The cells' heights depend only on the world as it was first made and on the sculpting. The
    /// climate and the fine ground stay as this world has them, wherever the change
    /// does not really reach.
    pub fn revised(
        &self,
        recipe: &Recipe,
        sculpting: &Sculpting,
        progress: &Progress,
    ) -> Result<Self> {
        self.revise(recipe, sculpting, progress, None::<fn(Self)>)
    }

    /// Like [`Self::revised`], but as soon as the land is shaped, `show_land` gets it with the old
    /// climate and rough rivers, only to look at. It is not called if the land is the same, or if all
    /// is undone.
    pub fn revised_in_steps(
        &self,
        recipe: &Recipe,
        sculpting: &Sculpting,
        progress: &Progress,
        show_land: impl FnOnce(Self),
    ) -> Result<Self> {
        self.revise(recipe, sculpting, progress, Some(show_land))
    }

    /// A stroke to time: a range of 1,000 km, running north from the middle of the greatest basin.
    pub fn trial_stroke(&self) -> Stroke {
        const LENGTH_KM: f64 = 1000.0;
        let water = &self.hydrology;
        let cells = 0..self.grid.cell_count();
        let mouth =
            cells.clone().max_by(|&a, &b| water.basin_km2[a].total_cmp(&water.basin_km2[b]));
        let basin = cells.filter(|&cell| Some(water.basin[cell]) == mouth.map(|c| water.basin[c]));
        let middle =
            basin.map(|cell| self.grid.direction(cell)).sum::<DVec3>().normalize_or(DVec3::X);
        let (sin, cos) = libm::sincos((LENGTH_KM / self.recipe.radius_km).min(2.0));
        let end = middle * cos + LatLon::of(middle).east_north().1 * sin;
        Stroke::new(Brush::Range, vec![LatLon::of(middle), LatLon::of(end)])
    }

    pub fn is_revised(&self) -> bool {
        self.revision.is_some()
    }

    /// The planet as it was made.
    pub fn base(&self) -> &Self {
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
        if self.recipe == *recipe && self.sculpting() == sculpting {
            return Ok(self.clone());
        }
        super::reserve_memory(recipe)?;
        let mut planet = self.clone();
        if sculpting.is_empty() && self.base().recipe == *recipe {
            planet = self.base().clone();
        }
        // Settings first, so that new land is shaped by the climate that it will have.
        if planet.recipe != *recipe {
            planet = planet.with_settings(recipe, progress)?;
        }
        if planet.sculpting() != sculpting {
            planet = planet.with_sculpting(sculpting, progress, show_land)?;
        }
        progress.advance(1.0)?;
        Ok(Self { stage_cpu_s: Vec::new(), ..planet }.with_fine_strokes(Some(self)))
    }

    /// What another recipe for the same land would have made.
    pub fn remade(&self, recipe: &Recipe, progress: &Progress) -> Result<Self> {
        recipe.validate()?;
        let mut planet = Self { recipe: recipe.clone(), past_climate: None, ..self.base().clone() };
        progress.begin("Running the seasons", 0.0..0.45)?;
        planet.climate = Climate::simulate(recipe, &planet.terrain, progress)?.into();
        progress.begin("Draining the land", 0.45..1.0)?;
        planet.hydrology = planet.drained(PastClimate::formative_m3s, progress)?.into();
        Ok(planet)
    }

    fn with_settings(&self, recipe: &Recipe, progress: &Progress) -> Result<Self> {
        let mut planet = Self { recipe: recipe.clone(), ..self.clone() };
        if !has_same_forcing(recipe, &self.recipe) {
            progress.begin("Running the seasons", 0.0..0.45)?;
            planet.past_climate.get_or_insert_with(|| PastClimate::of(self).into());
            planet.climate = Climate::simulate(recipe, &self.terrain, progress)?.into();
        }
        progress.begin("Draining the land", 0.45..1.0)?;
        planet.hydrology = planet.drained(PastClimate::formative_m3s, progress)?.into();
        planet.revision.get_or_insert_with(|| {
            let canvas = SculptCanvas::new(self.terrain.clone());
            Revision { base: self.clone(), sculpting: Sculpting::default(), canvas }.into()
        });
        Ok(planet)
    }

    fn with_sculpting(
        &self,
        sculpting: &Sculpting,
        progress: &Progress,
        show_land: Option<impl FnOnce(Self)>,
    ) -> Result<Self> {
        let recipe = &self.recipe;
        let canvas = self.canvas_with(&sculpting.strokes, progress)?;
        if sculpting.shapes_cells_like(self.sculpting(), recipe) {
            return Ok(self.with_revision(sculpting, canvas));
        }
        let terrain = canvas.flooded(sculpting.sea_level_m as f32, recipe);
        // The sea's level moves no ground.
        let unflooded =
            self.revision.as_ref().map_or(&self.terrain, |before| &before.canvas.terrain);
        let moved_m = Field::from_fn(&self.grid, |cell| {
            (canvas.terrain.elevation_m[cell] - unflooded.elevation_m[cell]).abs()
        });
        let regions = ReliefStatistics::new(recipe, &terrain.elevation_m)
            .with_grain_of(&self.regions, &moved_m);
        let revision = Revision { base: self.base().clone(), sculpting: sculpting.clone(), canvas };
        let mut planet = Self {
            terrain,
            regions: regions.into(),
            revision: Some(revision.into()),
            ..self.clone()
        };
        if let Some(show_land) = show_land
            && self.terrain.elevation_m[..] != planet.terrain.elevation_m[..]
        {
            let hydrology = self.hydrology.patched(&self.terrain, &planet.terrain).into();
            show_land(Self { hydrology, ..planet.clone() }.with_fine_strokes(None));
        }

        progress.begin("Running the seasons", 0.2..0.55)?;
        planet.climate =
            self.climate.after_edit(recipe, &self.terrain, &planet.terrain, progress)?.into();
        if let Some(past) = &mut planet.past_climate {
            Arc::make_mut(past).renew_weather(&self.climate, &planet.climate, |cell| moved_m[cell]);
        }
        progress.begin("Draining the land", 0.55..1.0)?;
        let renewed = |past: &PastClimate, cell: usize, m3s: f32| {
            formative_flow(past.renewed_m3s(cell, self.hydrology.discharge_m3s[cell], m3s), m3s)
        };
        planet.hydrology = planet.drained(renewed, progress)?.into();
        if let Some(past) = &mut planet.past_climate {
            Arc::make_mut(past)
                .renew_rivers(&self.hydrology.discharge_m3s, &planet.hydrology.discharge_m3s);
        }
        Ok(planet)
    }

    /// For sculpting that leaves its cells as they are.
    pub(super) fn with_revision(&self, sculpting: &Sculpting, canvas: SculptCanvas) -> Self {
        let revision = Revision { base: self.base().clone(), sculpting: sculpting.clone(), canvas };
        Self { revision: Some(revision.into()), ..self.clone() }
    }

    /// Makes the fine strokes of its sculpting ready, with what an earlier planet knows of them.
    pub(super) fn with_fine_strokes(self, earlier: Option<&Self>) -> Self {
        let alike = earlier.filter(|earlier| earlier.has_same_cells(&self));
        let kept = alike.map_or(&[][..], |earlier| &earlier.fine_strokes.0);
        Self { fine_strokes: FineStrokes::of(self.sculpting(), &self.recipe, kept), ..self }
    }

    /// Whether the two are known to differ at most in their fine strokes.
    pub fn has_same_cells(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.hydrology, &other.hydrology)
            && Arc::ptr_eq(&self.climate, &other.climate)
            && Arc::ptr_eq(&self.terrain, &other.terrain)
            && self.recipe == other.recipe
    }

    fn drained(
        &self,
        formative_m3s: impl Fn(&PastClimate, usize, f32) -> f32 + Sync,
        progress: &Progress,
    ) -> Result<Hydrology> {
        Hydrology::drain(
            &self.recipe,
            &self.terrain,
            &self.climate,
            self.formative_normals(),
            |cell, m3s| {
                self.past_climate.as_ref().map_or(m3s, |past| formative_m3s(past, cell, m3s))
            },
            progress,
        )
    }

    /// Goes back to the last stroke that this world shares with those asked for, and on from there.
    pub(super) fn canvas_with(
        &self,
        strokes: &[Stroke],
        progress: &Progress,
    ) -> Result<SculptCanvas> {
        let ours = &self.sculpting().strokes;
        let shared = ours.iter().zip(strokes).take_while(|(ours, asked)| ours == asked).count();
        let kept = (self.revision.as_ref().filter(|_| shared > 0))
            .and_then(|revision| revision.canvas.taken_back(ours.len() - shared));
        let (mut canvas, rest) = match kept {
            Some(canvas) => (canvas, &strokes[shared..]),
            None => (SculptCanvas::new(self.base().terrain.clone()), strokes),
        };
        let share = |done: usize| SHAPING_SHARE * done as f32 / rest.len() as f32;
        for (done, stroke) in rest.iter().enumerate() {
            progress.begin("Shaping the land", share(done)..share(done + 1))?;
            canvas.draw(stroke, &self.recipe, progress)?;
        }
        Ok(canvas)
    }
}
