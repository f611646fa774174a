//! What people add to a heightmap: level ground under their houses and streets, and masks of both.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};
use terrella_places::WorldState;
use terrella_places::gazetteer::Gazetteer;
use terrella_places::town::TownPlan;
use tiny_skia::Pixmap;

use super::masks::Masks;
use crate::map::Inks;
use crate::map::frame::MapFrame;
use crate::map::overlay::town_plans::MappedPlan;
use crate::map::overlay::{MapCanvas, MapLayer, MapMark, ways};

const ROAD_WIDTH_M: f64 = 5.0;
/// Roads are drawn in red and buildings in green.
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];

pub(super) struct BuiltLand {
    frame: MapFrame,
    plans: Vec<Arc<TownPlan>>,
    marks: Vec<MapMark>,
}

impl BuiltLand {
    pub fn of(world: &WorldState, frame: MapFrame) -> Self {
        let gazetteer = Gazetteer::of(world);
        // A unit so small that every plan and every road is shown.
        let plans = MappedPlan::in_view(&gazetteer, frame, 0.0);
        let mut canvas = MapCanvas::new(frame, 1.0, &Inks::GLOBE);
        let [road, roof] = [(MapLayer::Roads, RED), (MapLayer::Buildings, GREEN)]
            .map(|(layer, colour)| layer.ink(colour, 1.0));
        let pixel_m = frame.pixel_arc() * world.grid.radius_m();
        for (_, runs) in ways::traced_roads(&canvas, &gazetteer, &plans)
            .into_iter()
            .filter(|(road, _)| !road.is_sea_lane)
        {
            canvas.line(&runs, ROAD_WIDTH_M / pixel_m, road);
        }
        for mapped in &plans {
            mapped
                .streets()
                .into_iter()
                .for_each(|(width, line)| canvas.line(&[line], width, road));
            mapped.plan.squares.iter().for_each(|square| canvas.fill(mapped.ring(square), road));
            let walls: Vec<Vec<DVec2>> =
                mapped.plan.walls.iter().map(|wall| mapped.line(wall)).collect();
            canvas.line(&walls, mapped.plan.wall_width_m / pixel_m, roof);
            mapped
                .plan
                .buildings
                .iter()
                .for_each(|building| canvas.fill(mapped.ring(&building.outline), roof));
        }
        Self {
            frame,
            plans: plans.into_iter().map(|mapped| mapped.plan).collect(),
            marks: canvas.into_marks(),
        }
    }

    /// To a band of rows. It may have no masks.
    pub fn add_to(&self, rows: Range<u32>, heights_m: &mut [f32], masks: &mut [Masks]) {
        let size = UVec2::new(self.frame.size.x, rows.len() as u32);
        let places = self.frame.places(IVec2::new(0, rows.start as i32), size).0;
        for plan in &self.plans {
            let reach_squared = 2.0 * (plan.reach_m / plan.frame.radius_m).powi(2);
            for (index, &place) in places
                .iter()
                .enumerate()
                .filter(|(_, place)| place.distance_squared(plan.frame.centre) < reach_squared)
            {
                let at = plan.frame.flat(place);
                heights_m[index] += plan.earthwork_m(at);
                masks
                    .get_mut(index)
                    .filter(|_| plan.is_cleared(at))
                    .into_iter()
                    .for_each(|masks| masks.trees = 0);
            }
        }
        let Some(mut band) = Pixmap::new(size.x, size.y).filter(|_| !masks.is_empty()) else {
            return;
        };
        self.marks
            .iter()
            .filter(|mark| mark.reaches(&rows))
            .for_each(|mark| mark.draw(&mut band.as_mut(), rows.start, false));
        for (masks, pixel) in masks.iter_mut().zip(band.pixels()) {
            masks.built = [pixel.red(), pixel.green()];
            masks.trees = masks.trees.saturating_sub(pixel.alpha());
        }
    }
}
