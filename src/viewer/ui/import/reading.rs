//! The import dialog's work, which is done off the main thread.

use std::path::PathBuf;
use std::sync::Arc;

use bevy_egui::egui::{ColorImage, Context, TextureHandle, TextureOptions};
use glam::DVec2;

use crate::base::math::ramp;
use crate::map::{mix, rgb};
use crate::terrain::import::{
    OVERRIDING_FLAGS, PLACING_FLAGS, Placement, Plane, UserMap, stated_radius_km,
};
use crate::viewer::tracing::Tracing;
use crate::viewer::ui::widgets::words;
use crate::{LatLon, Progress, Recipe, Result};

/// As wide as the default world reads a picture, so that the two agree.
const READ_WIDTH: usize = 2048;
const SHOWN_PIXELS: usize = 900;
const SEA: u32 = 0x24507c;
const LOWLAND: u32 = 0x7fa864;
const HIGHLAND: u32 = 0xf0e2c4;
const HIGHLAND_M: f32 = 4000.0;

pub(super) struct Opened {
    pub path: PathBuf,
    map: UserMap,
    pub texture: TextureHandle,
    pub colours: Arc<Plane<[u8; 4]>>,
    pub first_question: Question,
}

#[derive(Clone, PartialEq)]
pub(super) struct Question {
    pub recipe: Recipe,
    /// In shares of the picture, so that they stay with it when it is moved.
    pub seas: Vec<DVec2>,
}

pub(super) struct Understood {
    pub outcome: std::result::Result<(Recipe, Placement), String>,
    pub texture: Option<TextureHandle>,
    pub notes: String,
    /// About where the sea ends, from 0 to 255.
    pub sea_grey: f64,
}

fn texture(ctx: &Context, colours: &Plane<[u8; 4]>) -> TextureHandle {
    let image = ColorImage::from_rgba_premultiplied(colours.size, colours.values.as_flattened());
    ctx.load_texture("import", image, TextureOptions::LINEAR)
}

impl Opened {
    pub fn new(ctx: &Context, path: PathBuf, draft: Recipe, progress: &Progress) -> Result<Self> {
        let map = UserMap::read(&path, READ_WIDTH, progress)?;
        let mut recipe = draft;
        if recipe.heightmap.as_ref() != Some(&path) {
            recipe = recipe.with_heightmap(path.clone());
            recipe.radius_km = stated_radius_km(&path).unwrap_or(recipe.radius_km);
        }
        let placement = Placement::of(&map, &recipe, &mut Vec::new()).ok();
        let places = recipe.sea_at.take().into_iter().flatten();
        let seas =
            places.filter_map(|place| Some(placement?.position(place.direction()))).collect();
        let texture = texture(ctx, &Tracing::colours_of(&map, Some(SHOWN_PIXELS)));
        let colours = Arc::new(Tracing::colours_of(&map, None));
        Ok(Self { path, map, texture, colours, first_question: Question { recipe, seas } })
    }

    pub fn understand(&self, ctx: &Context, question: &Question) -> Understood {
        let in_the_window = |text: String| {
            text.replace(&format!(" To override this, {OVERRIDING_FLAGS}."), "")
                .replace(PLACING_FLAGS, "choose Part of a world")
        };
        match self.try_to_understand(ctx, question) {
            Ok(understood) => Understood { notes: in_the_window(understood.notes), ..understood },
            Err(error) => {
                let outcome = Err(in_the_window(error.to_string()));
                Understood { outcome, texture: None, notes: String::new(), sea_grey: 0.0 }
            }
        }
    }

    fn try_to_understand(
        &self,
        ctx: &Context,
        Question { recipe, seas }: &Question,
    ) -> Result<Understood> {
        let placement = Placement::of(&self.map, recipe, &mut Vec::new())?;
        let places: Vec<LatLon> =
            seas.iter().map(|&at| LatLon::of(placement.place_at(at))).collect();
        let (recipe, mut notes) = (
            Recipe { sea_at: Some(places).filter(|all| !all.is_empty()), ..recipe.clone() },
            Vec::new(),
        );
        recipe.validate()?;
        let (heightmap, _) = self.map.understand(&recipe, &mut notes)?;
        let (land, size) = (heightmap.land(), self.texture.size());
        let position = |x: usize, y: usize| {
            DVec2::new((x as f64 + 0.5) / size[0] as f64, (y as f64 + 0.5) / size[1] as f64)
        };
        let shown = Plane::from_fn(size, |x, y| {
            let read = |plane: &Plane| plane.values[plane.index_at(position(x, y))];
            let height = ramp(0.0, HIGHLAND_M, heightmap.elevation_m().map_or(0.0, read));
            let [red, green, blue] =
                mix(rgb(SEA), mix(rgb(LOWLAND), rgb(HIGHLAND), height), read(&land));
            [red, green, blue, 255]
        });
        let mut greys: Vec<u8> =
            self.colours.values.iter().step_by(101).map(|colour| colour[1]).collect();
        greys.sort();
        let sea_share = 1.0
            - land.values.iter().map(|&share| f64::from(share)).sum::<f64>()
                / land.values.len() as f64;
        Ok(Understood {
            outcome: Ok((recipe, placement)),
            texture: Some(texture(ctx, &shown)),
            notes: notes
                .iter()
                .map(|note| words::capitalised(note.trim_start_matches("Heightmap: ")))
                .collect::<Vec<_>>()
                .join("\n"),
            sea_grey: greys[(0.99 * sea_share * (greys.len() - 1) as f64) as usize].into(),
        })
    }
}
