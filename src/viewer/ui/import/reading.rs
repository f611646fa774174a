//! The import dialog's work, which is done off the main thread.

use std::path::PathBuf;
use std::sync::Arc;

use bevy_egui::egui::{ColorImage, Context, TextureHandle, TextureOptions};
use terrella_planet::algorithms::FlatRaster;
use terrella_planet::terrain::import::{
    Alternative, PLACING_FLAGS, PROJECTING_FLAG, PicturePlacement, SeaOrLandSeed, Shows,
    Understanding, UserMap, seeds_of, stated_radius_km,
};
use terrella_planet::{HeightmapSea, LatLon, Progress, Recipe, Result, updated};

use crate::viewer::ui::widgets::words;

/// As wide as the default world reads a picture, so that the two agree.
const READ_WIDTH: usize = 2048;
const TRACED_PIXELS: usize = 4096;
const SHOWN_PIXELS: usize = 1100;
const THUMBNAIL_PIXELS: usize = 240;
const MOST_OTHERS: usize = 3;
/// Another reading is not worth showing unless this share of its pixels differ.
const LEAST_DIFFERENCE: f32 = 0.004;
/// The coast's colour, where it is drawn over the picture.
const COAST: [u8; 4] = [255, 40, 120, 255];

pub(super) struct OpenedPicture {
    pub path: PathBuf,
    map: UserMap,
    pub texture: TextureHandle,
    pub colours: Arc<FlatRaster<[u8; 4]>>,
    pub first_question: ImportQuestion,
}

#[derive(Clone, PartialEq)]
pub(super) struct ImportQuestion {
    pub recipe: Recipe,
    /// In shares of the picture, so that they stay with it when it is moved.
    pub seeds: Vec<SeaOrLandSeed>,
}

pub(super) struct Understood {
    pub recipe: Recipe,
    pub placement: PicturePlacement,
    pub land: TextureHandle,
    pub coast: TextureHandle,
    pub doubts: Option<String>,
    /// `None` in doubt, and where the user has said how to read it.
    pub rule: Option<String>,
    pub remarks: Vec<String>,
    pub looks_regional: bool,
    /// About where the sea ends, from 0 to 255; `None` for a painted or drawn map.
    pub sea_grey: Option<f64>,
    pub alternatives: Vec<Alternative>,
}

/// Another way to read the picture.
pub(super) struct Other {
    pub alternative: Alternative,
    pub texture: TextureHandle,
}

fn texture(ctx: &Context, colours: &FlatRaster<[u8; 4]>) -> TextureHandle {
    let image = ColorImage::from_rgba_premultiplied(colours.size, colours.values.as_flattened());
    ctx.load_texture("import", image, TextureOptions::LINEAR)
}

fn in_the_window(text: &str) -> String {
    let text = text.replace(PLACING_FLAGS, "choose Part of a world");
    words::capitalised(&text.replace(PROJECTING_FLAG, "choose its projection"))
}

impl ImportQuestion {
    pub fn take_up(&mut self, alternative: &Alternative) {
        match alternative {
            Alternative::Seeds(seeds) => self.seeds.extend(seeds),
            Alternative::SeaGrey(grey) => self.set_sea_grey(*grey),
        }
    }

    pub fn set_sea_grey(&mut self, grey: f64) {
        self.recipe.sea_grey = Some(grey);
        self.recipe.height_range = None;
    }

    pub fn is_corrected(&self) -> bool {
        !self.seeds.is_empty() || self.recipe.sea_grey.is_some()
    }

    pub fn forget_corrections(&mut self) {
        self.seeds.clear();
        self.recipe.sea_grey = None;
        self.recipe.heightmap_sea = HeightmapSea::Auto;
    }
}

impl OpenedPicture {
    pub fn new(ctx: &Context, path: PathBuf, draft: Recipe, progress: &Progress) -> Result<Self> {
        let map = UserMap::read(&path, READ_WIDTH, progress)?;
        let mut recipe = draft;
        if recipe.heightmap.as_ref() != Some(&path) {
            recipe = recipe.with_heightmap(path.clone());
            recipe.radius_km = stated_radius_km(&path).unwrap_or(recipe.radius_km);
        }
        let placement = PicturePlacement::of(&map, &recipe, &mut Vec::new());
        let seeds =
            placement.and_then(|placement| seeds_of(&recipe, placement)).unwrap_or_default();
        let texture = texture(ctx, &map.bytes(SHOWN_PIXELS));
        let colours = Arc::new(map.bytes(TRACED_PIXELS));
        Ok(Self { path, map, texture, colours, first_question: ImportQuestion { recipe, seeds } })
    }

    fn recipe_of(&self, ImportQuestion { recipe, seeds }: &ImportQuestion) -> Result<Recipe> {
        let placement = PicturePlacement::of(&self.map, recipe, &mut Vec::new())?;
        let places = |shows: Shows| {
            let own = seeds.iter().filter(|seed| seed.shows == shows);
            let places: Vec<LatLon> =
                own.map(|seed| LatLon::of(placement.place_at(seed.position))).collect();
            Some(places).filter(|all| !all.is_empty())
        };
        let recipe = updated!(Recipe {
            sea_at: places(Shows::Sea),
            land_at: places(Shows::Land),
            ignore_at: places(Shows::Ornament),
            ..recipe.clone()
        });
        recipe.validate().map(|()| recipe)
    }

    pub fn understand(
        &self,
        ctx: &Context,
        question: &ImportQuestion,
    ) -> std::result::Result<Understood, String> {
        let explained = |error: terrella_planet::Error| in_the_window(&error.to_string());
        let recipe = self.recipe_of(question).map_err(explained)?;
        let understanding = Understanding::new(&self.map, &recipe).map_err(explained)?;
        let size = self.texture.size();
        let land = understanding.heightmap.land().resized(size).map(|share| share > 0.5);
        let doubts = understanding.doubts();
        let rule = Some(&understanding.rule).filter(|rule| !rule.is_empty() && doubts.is_none());
        Ok(Understood {
            recipe,
            placement: understanding.placement,
            land: texture(ctx, &understanding.preview(&self.map, size)),
            coast: texture(ctx, &coast(&land)),
            doubts,
            rule: rule.map(|rule| in_the_window(&format!("{rule}."))),
            remarks: understanding.remarks.iter().map(|remark| in_the_window(remark)).collect(),
            looks_regional: understanding.looks_regional,
            sea_grey: (!understanding.is_painted).then(|| self.sea_grey(&land)),
            alternatives: understanding.doubt.alternatives,
        })
    }

    /// Those alternatives that differ from the present reading and from each other.
    pub fn others(
        &self,
        ctx: &Context,
        question: &ImportQuestion,
        alternatives: Vec<Alternative>,
    ) -> Vec<Other> {
        let size = self.texture.size();
        let size = size.map(|side| (side * THUMBNAIL_PIXELS).div_ceil(size[0].max(size[1])));
        let read = |question: &ImportQuestion| {
            Understanding::new(&self.map, &self.recipe_of(question).ok()?).ok()
        };
        let land_of = |read: &Understanding| read.heightmap.land().resized(size).values;
        let mut seen = Vec::from_iter(read(question).as_ref().map(land_of));
        let other = |alternative: Alternative| {
            let mut question = question.clone();
            question.take_up(&alternative);
            let understanding = read(&question)?;
            let land = land_of(&understanding);
            let difference =
                |seen: &Vec<f32>| seen.iter().zip(&land).map(|(a, b)| (a - b).abs()).sum::<f32>();
            seen.iter()
                .all(|seen| difference(seen) > LEAST_DIFFERENCE * land.len() as f32)
                .then_some(())?;
            seen.push(land);
            Some(Other {
                alternative,
                texture: texture(ctx, &understanding.preview(&self.map, size)),
            })
        };
        alternatives.into_iter().filter_map(other).take(MOST_OTHERS).collect()
    }

    fn sea_grey(&self, land: &FlatRaster<bool>) -> f64 {
        let mut greys: Vec<u8> =
            self.colours.values.iter().step_by(101).map(|colour| colour[1]).collect();
        greys.sort();
        let sea_share = land.values.iter().filter(|&&is_land| !is_land).count() as f64
            / land.values.len() as f64;
        greys[(0.99 * sea_share * (greys.len() - 1) as f64) as usize].into()
    }
}

/// A line on transparency.
fn coast(land: &FlatRaster<bool>) -> FlatRaster<[u8; 4]> {
    FlatRaster::from_fn(land.size, |x, y| {
        let at = y * land.size[0] + x;
        if land.beside(at).any(|next| land.values[next] != land.values[at]) {
            COAST
        } else {
            [0; 4]
        }
    })
}
