//! Town plans on a map: fields, streets, roofs and walls.

use std::sync::Arc;

use glam::DVec2;
use terrella_places::gazetteer::Gazetteer;
use terrella_places::town::{
    Building, BuildingUse, Crop, Parcel, TownPlan, bounds, middle, nearest_side, strip,
};
use terrella_planet::base::hash::{hash2, unit as share};

use super::{Ink, MapCanvas, MapLayer};
use crate::map::frame::MapFrame;
use crate::map::lines::stepped;
use crate::map::{Rgb, Style, mix, rgb};

/// Plans are drawn once a nominal pixel is no wider than this.
const COARSEST_PIXEL_M: f64 = 9.0;
/// Roofs have ridges and shadows once it is no wider than this.
const FINE_PIXEL_M: f64 = 1.9;
/// In nominal pixels: between furrows, and between the trees of an orchard.
const FURROW: f64 = 4.2;
const ORCHARD: f64 = 7.5;
/// So many outlines are one mark, which keeps each mark within a few bands of rows.
const OUTLINES_A_MARK: usize = 200;

/// The colours of one style.
struct PlanColours {
    street: Rgb,
    roofs: [Rgb; 3],
    grand: Rgb,
    /// Ripe, green and wet, with their opacity.
    crops: [Rgb; 3],
    crop_opacity: f32,
    yards: (Rgb, f32),
}

impl PlanColours {
    fn of(style: Style) -> Self {
        let (street, roofs, grand, crops, crop_opacity, yards) = match style {
            Style::Atlas => (
                0xfffdf6,
                [0xd9a08a, 0xd39680, 0xdfab96],
                0x8a4a44,
                [0xf0e6b4, 0xcfe0a8, 0xbfdcc0],
                0.75,
                (0xf2e6d8, 0.9),
            ),
            Style::Parchment => (
                0xf4e8c6,
                [0xc79c70, 0xbb8c62, 0xd0aa80],
                0x8c5a44,
                [0xdcc384, 0xb9bb80, 0xa9b88c],
                0.5,
                (0xd9c596, 0.6),
            ),
            Style::Ink => (0xffffff, [0xffffff; 3], 0x000000, [0xffffff; 3], 0.0, (0xffffff, 0.0)),
            _ => (
                0xcdbd9c,
                [0x9a5c40, 0x86553f, 0x77685c],
                0x59555a,
                [0xb5a463, 0x74893f, 0x5f8548],
                0.92,
                (0x7d7d4e, 0.9),
            ),
        };
        Self {
            street: rgb(street),
            roofs: roofs.map(rgb),
            grand: rgb(grand),
            crops: crops.map(rgb),
            crop_opacity,
            yards: (rgb(yards.0), yards.1),
        }
    }
}

/// A plan, as it lies on a map.
#[derive(Clone)]
pub struct MappedPlan {
    pub plan: Arc<TownPlan>,
    frame: MapFrame,
    /// The ground in one of the map's pixels.
    pub pixel_m: f64,
}

impl MappedPlan {
    /// Those in view, the greatest first, if the scale allows. `unit` is the pixels in a nominal one.
    pub fn in_view(gazetteer: &Gazetteer, frame: MapFrame, unit: f64) -> Vec<Self> {
        let pixel_m = frame.pixel_arc() * gazetteer.world.grid.radius_m();
        let (centre, radians) = frame.cap();
        let plans = if pixel_m * unit < COARSEST_PIXEL_M {
            gazetteer.plans_near(centre, radians)
        } else {
            Vec::new()
        };
        plans.into_iter().map(|plan| Self { plan, frame, pixel_m }).collect()
    }

    pub fn position(&self, at: DVec2) -> DVec2 {
        self.frame.position_of(self.plan.frame.place(at)).unwrap_or_default()
    }

    pub fn line(&self, line: &[DVec2]) -> Vec<DVec2> {
        line.iter().map(|&at| self.position(at)).collect()
    }

    /// Closed, so that it can be stroked.
    pub fn ring(&self, outline: &[DVec2]) -> Vec<DVec2> {
        outline.iter().chain(outline.first()).map(|&at| self.position(at)).collect()
    }

    /// The plan's point at a position on the map.
    pub fn flat(&self, position: DVec2) -> DVec2 {
        self.plan.frame.flat(self.frame.place_at(position).0)
    }

    /// Whether the plan has the roads at a position.
    pub fn covers(&self, position: DVec2) -> bool {
        self.flat(position).abs().max_element() < self.plan.reach_m - 40.0
    }

    fn shows(&self, points: &[DVec2]) -> bool {
        let [low, high] = bounds(points);
        low.cmplt(self.frame.size.as_dvec2()).all() && high.cmpgt(DVec2::ZERO).all()
    }

    pub fn draw(&self, canvas: &mut MapCanvas, style: Style) {
        let colours = &PlanColours::of(style);
        self.draw_fields(canvas, colours);
        self.draw_streets(canvas, colours);
        self.draw_buildings(canvas, colours);
        self.widen_streets(canvas, colours);
        self.draw_waterfront(canvas, colours);
        self.draw_walls(canvas, colours);
    }

    fn draw_fields(&self, canvas: &mut MapCanvas, colours: &PlanColours) {
        let pen = |opacity: f32| {
            MapLayer::Fields
                .ink(canvas.inks.ink, if colours.crop_opacity == 0.0 { 1.0 } else { opacity })
        };
        let (furrow_ink, hedge_ink) = (pen(0.3), pen(0.6));
        let (unit, weight) = (canvas.symbol_unit(), canvas.weight);
        for parcel in &self.plan.parcels {
            let ring = self.ring(&parcel.outline);
            if !self.shows(&ring) {
                continue;
            }
            let luck = share(hash2(1, parcel.outline[0].x as i32, parcel.outline[0].y as i32));
            let [ripe, green, wet] = colours.crops;
            let colour = match parcel.crop {
                Crop::Plough => mix(ripe, green, 0.6 * luck * luck),
                Crop::Meadow | Crop::Paddy => mix(wet, green, luck),
                _ => mix(green, ripe, 0.4 * luck),
            };
            if colours.crop_opacity > 0.0 {
                canvas.fill(ring.clone(), MapLayer::Fields.ink(colour, colours.crop_opacity));
            }
            match parcel.crop {
                Crop::Plough => canvas.dashed(
                    &self.furrows(parcel, FURROW * unit * f64::from(0.8 + 0.5 * luck)),
                    0.4 * weight,
                    [22.0, 5.0],
                    furrow_ink,
                ),
                Crop::Terraces | Crop::Paddy => canvas.line(
                    &self.furrows(parcel, 2.0 * FURROW * unit),
                    0.45 * weight,
                    furrow_ink,
                ),
                Crop::Orchard => {
                    let trees: Vec<Vec<DVec2>> = self
                        .furrows(parcel, ORCHARD * unit)
                        .iter()
                        .flat_map(|row| stepped(row, ORCHARD * unit).into_iter().rev().skip(1))
                        .map(|at| vec![at, at + 0.01])
                        .collect();
                    canvas.line(&trees, 3.9 * unit, hedge_ink);
                    canvas.line(&trees, 2.9 * unit, MapLayer::Fields.ink(green, 1.0));
                }
                Crop::Meadow | Crop::Pasture => {}
            }
            if parcel.is_hedged {
                canvas.dashed(&[ring], 0.95 * weight, [0.6, 2.2], hedge_ink);
            } else {
                canvas.line(&[ring], 0.4 * weight, furrow_ink);
            }
        }
        let (yard, opacity) = colours.yards;
        let streets = self.plan.streets.iter().filter(|street| !street.is_main && opacity > 0.0);
        let lanes: Vec<Vec<DVec2>> = streets
            .flat_map(|street| street.line.split(|&at| !self.plan.is_cleared(at)))
            .map(|run| self.line(run))
            .collect();
        canvas.line(&lanes, 20.0 / self.pixel_m, MapLayer::Fields.ink(yard, opacity));
    }

    /// Lines along a field, so many pixels apart.
    fn furrows(&self, parcel: &Parcel, apart_px: f64) -> Vec<Vec<DVec2>> {
        let (centre, step_m) = (middle(&parcel.outline), apart_px * self.pixel_m);
        let reach = (parcel.outline.iter().map(|at| at.distance(centre)).fold(0.0, f64::max)
            / step_m) as i32;
        let furrow = |row: i32| {
            let at = |step: i32| {
                centre
                    + parcel.along.rotate(DVec2::new(0.25 * f64::from(step), row.into()) * step_m)
            };
            let mut inside = (-4 * reach..=4 * reach)
                .map(at)
                .filter(|&at| nearest_side(&parcel.outline, at).0 < -0.45 * step_m);
            Some(self.line(&[inside.next()?, inside.next_back()?]))
        };
        (-reach..=reach).filter_map(furrow).collect()
    }

    /// The middle lines of its streets, by their widths in pixels.
    pub fn streets(&self) -> Vec<(f64, Vec<DVec2>)> {
        let streets = self
            .plan
            .streets
            .iter()
            .map(|street| (street.width_m / self.pixel_m, self.line(&street.line)));
        streets.filter(|(_, line)| self.shows(line)).collect()
    }

    fn draw_streets(&self, canvas: &mut MapCanvas, colours: &PlanColours) {
        let streets = self.streets();
        let squares: Vec<Vec<DVec2>> =
            self.plan.squares.iter().map(|square| self.ring(square)).collect();
        let edge = MapLayer::Roads.ink(
            if colours.crop_opacity == 0.0 {
                canvas.inks.ink
            } else {
                mix(canvas.inks.ink, colours.street, 0.35)
            },
            1.0,
        );
        let kerb = (0.45 * canvas.weight).max(canvas.least_line);
        for (ink, kerbs) in [(edge, 2.0 * kerb), (MapLayer::Roads.ink(colours.street, 1.0), 0.0)] {
            for (width, line) in &streets {
                canvas.line(
                    std::slice::from_ref(line),
                    (width - 2.0 * kerb).max(0.8 * canvas.unit) + kerbs,
                    ink,
                );
            }
        }
        squares
            .into_iter()
            .for_each(|square| canvas.fill(square, MapLayer::Roads.ink(colours.street, 1.0)));
    }

    /// In a great city they would be lost among the roofs, so they are drawn again, wider than life.
    fn widen_streets(&self, canvas: &mut MapCanvas, colours: &PlanColours) {
        let nominal_m = self.pixel_m * canvas.unit;
        for (width, line) in self.streets().into_iter().filter(|_| nominal_m > FINE_PIXEL_M) {
            let nominal = 0.1 + 0.05 * (width * self.pixel_m).powi(2);
            canvas.line(
                &[line],
                width.max(nominal.min(3.0) * canvas.unit),
                MapLayer::Buildings.ink(colours.street, 1.0),
            );
        }
    }

    fn outlined(&self, canvas: &mut MapCanvas, rings: &[Vec<DVec2>], colour: Rgb, width: f64) {
        for some in rings.chunks(OUTLINES_A_MARK) {
            canvas.fill_rings(some, MapLayer::Buildings.ink(colour, 1.0));
            canvas.line(some, width * canvas.weight, pen(canvas));
        }
    }

    fn draw_waterfront(&self, canvas: &mut MapCanvas, colours: &PlanColours) {
        let plan = &self.plan;
        let quays: Vec<Vec<DVec2>> = plan.quays.iter().map(|quay| self.line(quay)).collect();
        let width = 4.0 / self.pixel_m;
        canvas.line(&quays, width + 1.3 * canvas.weight, pen(canvas));
        canvas.line(&quays, width, MapLayer::Buildings.ink(colours.street, 1.0));
        for &(ends, width_m) in &plan.bridges {
            let [a, b, c, d] = strip(ends, width_m + 1.0);
            canvas.fill(self.ring(&[a, b, c, d]), MapLayer::Buildings.ink(colours.street, 1.0));
            canvas.line(
                &[self.line(&[a, b]), self.line(&[c, d])],
                1.1 * canvas.weight,
                pen(canvas),
            );
        }
        let hull = |&[a, b, c, d]: &[DVec2; 4]| {
            self.ring(&[
                a.lerp(d, 0.2),
                a.lerp(b, 0.25),
                a.lerp(b, 0.65),
                b.midpoint(c),
                d.lerp(c, 0.65),
                d.lerp(c, 0.25),
                a.lerp(d, 0.8),
            ])
        };
        self.outlined(
            canvas,
            &plan.boats.iter().map(hull).collect::<Vec<_>>(),
            colours.roofs[1],
            0.5,
        );
    }

    fn draw_walls(&self, canvas: &mut MapCanvas, colours: &PlanColours) {
        let walls: Vec<Vec<DVec2>> = self.plan.walls.iter().map(|wall| self.line(wall)).collect();
        let width = (self.plan.wall_width_m / self.pixel_m).max(2.2 * canvas.unit);
        if self.plan.is_ruin {
            return canvas.dashed(&walls, width, [1.6, 1.8], pen(canvas));
        }
        canvas.line(&walls, width, pen(canvas));
        let is_tower = |building: &&Building| building.purpose == BuildingUse::Tower;
        let towers = self
            .plan
            .buildings
            .iter()
            .filter(is_tower)
            .map(|tower| self.position(middle(&tower.outline)));
        let towers: Vec<Vec<DVec2>> = towers.map(|at| vec![at, at + 0.01]).collect();
        canvas.line(
            &towers,
            (2.9 * self.plan.wall_width_m / self.pixel_m).max(2.1 * width),
            pen(canvas),
        );
        let walk = width - 3.0 * canvas.weight;
        if walk > canvas.unit {
            canvas.line(
                &walls,
                walk,
                MapLayer::Buildings
                    .ink(mix(colours.street, canvas.inks.ink, 0.3 * colours.crop_opacity), 1.0),
            );
            canvas.line(
                &towers,
                2.9 * width - 3.0 * canvas.weight,
                MapLayer::Buildings
                    .ink(mix(colours.street, canvas.inks.ink, 0.3 * colours.crop_opacity), 1.0),
            );
        }
    }

    fn draw_buildings(&self, canvas: &mut MapCanvas, colours: &PlanColours) {
        let nominal_m = self.pixel_m * canvas.unit;
        let (is_fine, is_bare) = (nominal_m < FINE_PIXEL_M, colours.crop_opacity == 0.0);
        let rings =
            self.plan.buildings.iter().map(|building| (building, self.ring(&building.outline)));
        let mut shown: Vec<(&Building, Vec<DVec2>)> =
            rings.filter(|(_, ring)| self.shows(ring)).collect();
        shown.sort_by_key(|(_, ring)| ring[0].y as i32);
        if is_fine && !is_bare && !self.plan.is_ruin {
            let shadow = |(building, ring): &(&Building, Vec<DVec2>)| {
                ring.iter()
                    .map(|at| at + f64::from(building.height_m).sqrt() * 0.4 / self.pixel_m)
                    .collect()
            };
            let shadows: Vec<Vec<DVec2>> = shown.iter().map(shadow).collect();
            shadows.chunks(OUTLINES_A_MARK).for_each(|some| {
                canvas.fill_rings(some, MapLayer::Buildings.ink(canvas.inks.ink, 0.28))
            });
        }
        let tone = |building: &Building| match building.purpose {
            purpose if purpose.is_grand() || building.name.is_some() => 3,
            _ => hash2(2, building.outline[0].x as i32, building.outline[0].y as i32) as usize % 3,
        };
        // Small houses are blots of ink, and their outlines would only run together.
        let blot = (nominal_m as f32 / 6.0 - 0.3).clamp(0.0, 0.6);
        let roofs = colours.roofs.map(|roof| {
            if is_bare && !is_fine {
                canvas.inks.ink
            } else {
                mix(roof, canvas.inks.ink, 0.4 * blot)
            }
        });
        for (own, colour) in roofs.into_iter().chain([colours.grand]).enumerate() {
            let rings: Vec<Vec<DVec2>> = shown
                .iter()
                .filter(|(building, _)| tone(building) == own)
                .map(|(_, ring)| ring.clone())
                .collect();
            match own {
                _ if self.plan.is_ruin => {
                    canvas.dashed(&rings, 1.4 * canvas.weight, [3.0, 1.9], pen(canvas))
                }
                3.. => self.outlined(canvas, &rings, colour, 0.9),
                _ => self.outlined(canvas, &rings, colour, (0.75 / nominal_m).min(0.7)),
            }
        }
        if is_fine && !self.plan.is_ruin {
            let roofs: Vec<[Vec<DVec2>; 2]> =
                shown.iter().filter_map(|(_, ring)| ridge_and_shaded_side(ring)).collect();
            for some in roofs.chunks(OUTLINES_A_MARK) {
                let [ridges, shaded]: [Vec<Vec<DVec2>>; 2] =
                    [0, 1].map(|part| some.iter().map(|roof| roof[part].clone()).collect());
                if !is_bare {
                    canvas.fill_rings(&shaded, MapLayer::Buildings.ink(canvas.inks.ink, 0.2));
                }
                canvas.line(&ridges, 0.35 * canvas.weight, pen(canvas));
            }
        }
    }
}

fn pen(canvas: &MapCanvas) -> Ink {
    MapLayer::Buildings.ink(canvas.inks.ink, 1.0)
}

/// Of a roof with four corners, lit from the top left.
fn ridge_and_shaded_side(ring: &[DVec2]) -> Option<[Vec<DVec2>; 2]> {
    let [a, b, c, d, _] = *ring else { return None };
    let [a, b, c, d] =
        if a.distance(d) > 1.15 * a.distance(b) { [b, c, d, a] } else { [a, b, c, d] };
    let ridge = [a.midpoint(d), b.midpoint(c)];
    let eaves = if (a - d).element_sum() > 0.0 { [b, a] } else { [c, d] };
    Some([ridge.into(), [ridge, eaves].concat()])
}
