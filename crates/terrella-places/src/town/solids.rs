//! Raises a plan into three dimensions.

use glam::{DVec2, Vec3};

use super::geometry::{middle, resampled, strip};
use super::harbour::PIER_WIDTH_M;
use super::layout::TownLayout;
use super::ramparts::WALL_HEIGHT_M;
use super::solid::{Solid, SolidShape, WallFinish};
use super::{Building, BuildingUse, TownBrief};

/// Walls go this far into the ground, which may be drawn a little lower than it was read.
const FOOTING_M: f32 = 2.0;
const PARAPET_M: f32 = 1.1;
// Albedos.
const THATCH: Vec3 = Vec3::new(0.2, 0.15, 0.075);
const TILE: Vec3 = Vec3::new(0.2, 0.088, 0.052);
const SLATE: Vec3 = Vec3::new(0.075, 0.078, 0.088);
const SHINGLE: Vec3 = Vec3::new(0.12, 0.095, 0.07);
const PLASTER: Vec3 = Vec3::new(0.52, 0.45, 0.34);
const ADOBE: Vec3 = Vec3::new(0.42, 0.3, 0.18);
const STONE: Vec3 = Vec3::new(0.29, 0.27, 0.23);
const TIMBER: Vec3 = Vec3::new(0.13, 0.085, 0.05);
const CANVAS: Vec3 = Vec3::new(0.55, 0.5, 0.4);

pub(super) fn of(layout: &TownLayout) -> Vec<Solid> {
    let TownLayout { brief, site, plan, .. } = layout;
    let stone = STONE.lerp(ADOBE, 0.7 * brief.aridity);
    let block =
        |corners: [DVec2; 4], [foot_m, eaves_m]: [f32; 2], finish: WallFinish, colour: Vec3| {
            let ridge_m = eaves_m - PARAPET_M * f32::from(finish == WallFinish::Battlements);
            Solid {
                shape: SolidShape::Box { corners, hip: 0.0 },
                foot_m,
                floor_m: (foot_m + FOOTING_M).min(eaves_m),
                eaves_m,
                ridge_m,
                finish,
                wall: colour,
                roof: 0.85 * colour,
            }
        };
    let mut solids = Vec::new();
    plan.buildings.iter().for_each(|building| raise(layout, building, stone, &mut solids));
    for &ends in plan.walls.iter().flat_map(|wall| wall.array_windows::<2>()) {
        for &piece in resampled(&ends, if plan.is_ruin { 4.0 } else { 14.0 }).array_windows() {
            let [low_m, high_m] = heights_m(layout, &piece);
            let left = if plan.is_ruin {
                (0.45 + 0.7 * brief.noise(piece[0], 13.0) as f32).max(0.05)
            } else {
                1.0
            };
            solids.push(block(
                strip(piece, plan.wall_width_m),
                [low_m - FOOTING_M, high_m + left * WALL_HEIGHT_M],
                if plan.is_ruin { WallFinish::Masonry } else { WallFinish::Battlements },
                stone,
            ));
        }
    }
    for &([from, to], width_m) in &plan.bridges {
        let along = (to - from).normalize_or(DVec2::X) * 3.0;
        let [water_m, _] = heights_m(layout, &resampled(&[from, to], 5.0));
        let deck_m = heights_m(layout, &[from - along, to + along])[0].max(water_m + 1.0) + 0.6;
        let colour = if brief.is_town() { stone } else { TIMBER };
        solids.push(Solid {
            ridge_m: deck_m - 0.5,
            ..block(
                strip([from - along, to + along], width_m),
                [deck_m - 1.2, deck_m],
                WallFinish::Masonry,
                colour,
            )
        });
        let piers = resampled(&[from, to], 12.0)
            .into_iter()
            .map(|at| strip([at - 0.4 * along, at + 0.4 * along], width_m + 1.2));
        solids.extend(piers.map(|pier| {
            block(pier, [water_m - FOOTING_M, deck_m - 0.7], WallFinish::Masonry, colour)
        }));
    }
    for (index, quay) in plan.quays.iter().enumerate() {
        let is_stone = index == 0 && brief.is_town();
        for &ends in quay.array_windows() {
            let water_m = heights_m(layout, &ends)[0];
            solids.push(block(
                strip(ends, if is_stone { 7.0 } else { PIER_WIDTH_M }),
                [water_m - FOOTING_M, water_m + 1.5],
                if is_stone { WallFinish::Masonry } else { WallFinish::Plain },
                if is_stone { stone } else { 1.4 * TIMBER },
            ));
        }
    }
    for boat in &plan.boats {
        let centre = middle(boat);
        let water_m = site.height(centre);
        let (along, length_m) = (boat[1] - boat[0]).normalize_and_length();
        let hull = [
            boat[0].midpoint(boat[3]),
            boat[0].lerp(boat[1], 0.4),
            boat[1].midpoint(boat[2]),
            boat[3].lerp(boat[2], 0.4),
        ];
        let side_m = 0.1 * length_m as f32;
        solids.push(Solid {
            ridge_m: water_m + 0.6 * side_m,
            roof: 2.0 * TIMBER,
            ..block(hull, [water_m - 0.5, water_m + side_m], WallFinish::Plain, TIMBER)
        });
        let top_m = water_m + 0.85 * length_m as f32;
        solids.push(Solid {
            shape: SolidShape::Drum { centre, radii_m: [0.18, 0.1] },
            ..block(hull, [water_m, top_m], WallFinish::Plain, TIMBER)
        });
        let yard = [centre - 0.3 * length_m * along, centre + 0.3 * length_m * along];
        solids.push(block(strip(yard, 0.4), [top_m - 2.0, top_m - 1.4], WallFinish::Plain, CANVAS));
    }
    solids
}

/// The lowest and the highest ground under some points.
fn heights_m(layout: &TownLayout, points: &[DVec2]) -> [f32; 2] {
    points
        .iter()
        .map(|&at| layout.site.height(at))
        .fold([f32::MAX, f32::MIN], |[low, high], own| [low.min(own), high.max(own)])
}

/// The walls, their finish, the roof and its pitch, by the climate, the people and the purse.
fn materials(
    brief: &TownBrief,
    building: &Building,
    is_poor: bool,
) -> (Vec3, WallFinish, Vec3, f32) {
    let chance = |topic: u32| brief.chance_at(topic, building.outline[0]) as f32;
    let has_windows =
        !matches!(building.purpose, BuildingUse::Barn | BuildingUse::Stable | BuildingUse::Granary);
    let windows = if has_windows { WallFinish::Windows } else { WallFinish::Plain };
    let limewash = PLASTER * Vec3::new(1.0, 0.86 + 0.2 * chance(151), 0.7 + 0.5 * chance(151));
    if chance(150) * 0.4 + 0.4 < brief.aridity {
        return (ADOBE.lerp(limewash, 0.6 * chance(152)), windows, 1.1 * ADOBE, 0.0);
    }
    let is_wooden = chance(152) < brief.cold.max(0.6 * brief.tropics) || !has_windows;
    let is_framed =
        brief.tropics < 0.3 && brief.habit(5) < 0.6 && chance(153) < 0.65 && has_windows;
    let good_roof = if brief.habit(6) + 0.35 * f64::from(chance(154) - 0.5)
        < 0.3 + 0.6 * f64::from(brief.cold) - f64::from(brief.tropics)
    {
        SLATE
    } else {
        TILE
    };
    let roof = if is_poor && chance(155) < 0.8 {
        THATCH
    } else if is_wooden && brief.cold > 0.5 {
        SHINGLE
    } else {
        good_roof
    };
    let pitch = if roof == THATCH { 1.1 } else { 1.0 - 0.5 * brief.aridity.max(brief.tropics) };
    (
        if is_wooden { 1.3 * TIMBER } else { limewash },
        if is_framed && !is_wooden { WallFinish::HalfTimbered } else { windows },
        roof,
        pitch,
    )
}

/// A building's floor is level with the ground at its middle, and its walls go down to the lowest corner.
fn raise(layout: &TownLayout, building: &Building, stone: Vec3, solids: &mut Vec<Solid>) {
    use BuildingUse::*;
    let brief = layout.brief;
    let outline = &building.outline;
    let centre = middle(outline);
    let chance = |topic: u32| brief.chance_at(topic, centre) as f32;
    let (low_m, floor_m) = (heights_m(layout, outline)[0], layout.site.height(centre));
    let purpose = building.purpose;
    let (mut wall, mut finish, roof, pitch) = materials(
        brief,
        building,
        !purpose.is_grand() && (!brief.is_town() || layout.remoteness(centre) > 1.0),
    );
    let is_fortified = matches!(purpose, Tower | Keep);
    if purpose.is_grand() {
        wall = stone * if is_fortified { 1.0 } else { 1.4 };
        finish = match purpose {
            Tower | Keep => WallFinish::Battlements,
            Temple | Belfry => WallFinish::Masonry,
            _ => WallFinish::Windows,
        };
    }
    let eaves_m = floor_m + building.height_m;
    let mut solid = Solid {
        shape: SolidShape::Drum { centre, radii_m: [centre.distance(outline[0]) as f32; 2] },
        foot_m: low_m - FOOTING_M,
        floor_m,
        eaves_m,
        ridge_m: eaves_m - PARAPET_M,
        finish,
        wall: wall * (0.85 + 0.3 * chance(156)),
        roof: roof.lerp(SHINGLE, 0.7 * chance(160).powi(2)) * (0.65 + 0.6 * chance(157)),
    };
    if layout.plan.is_ruin {
        solid = Solid {
            eaves_m: floor_m + building.height_m * (0.2 + 0.5 * chance(158)),
            ridge_m: low_m - FOOTING_M,
            finish: WallFinish::Masonry,
            wall: 0.8 * stone,
            roof: 0.5 * stone,
            ..solid
        };
    }
    if let Ok(mut corners) = <[DVec2; 4]>::try_from(&outline[..]) {
        let [front_m, side_m] = [1, 3].map(|next| corners[0].distance(corners[next]) as f32);
        if side_m > 1.15 * front_m {
            corners.rotate_left(1);
        }
        let hip = if purpose == Belfry {
            1.0
        } else if is_fortified || chance(159) > 0.15 + 0.6 * brief.tropics {
            0.0
        } else {
            0.6
        };
        let rise_m = 0.5
            * front_m.min(side_m)
            * if purpose == Belfry { 4.0 * pitch.max(0.2) } else { pitch };
        let ridge_m = if is_fortified || layout.plan.is_ruin {
            solid.ridge_m
        } else if rise_m > 0.0 {
            eaves_m + rise_m.min(7.5 + 20.0 * hip)
        } else {
            eaves_m - 0.5
        };
        return solids.push(Solid { shape: SolidShape::Box { corners, hip }, ridge_m, ..solid });
    }
    let radius_m = centre.distance(outline[0]) as f32;
    let is_open = is_fortified && (purpose == Keep || pitch == 0.0 || brief.habit(7) < 0.5);
    let cap = |radii_m: [f32; 2], foot_m: f32, rise_m: f32, colour: Vec3| Solid {
        shape: SolidShape::Drum { centre, radii_m },
        foot_m,
        eaves_m: foot_m + rise_m,
        finish: WallFinish::Plain,
        wall: colour,
        roof: colour,
        ..solid
    };
    match () {
        () if layout.plan.is_ruin => {}
        () if is_open => solids.push(cap([radius_m, 0.0], eaves_m - PARAPET_M, 0.1, 0.85 * stone)),
        () if purpose == Temple => solids.extend(
            [([1.0, 0.85], 0.0, 0.5), ([0.85, 0.5], 0.5, 0.35), ([0.5, 0.0], 0.85, 0.15)].map(
                |(radii, foot, rise)| {
                    cap(
                        radii.map(|share| share * radius_m),
                        eaves_m + foot * radius_m,
                        rise * radius_m,
                        solid.roof,
                    )
                },
            ),
        ),
        () => solids.push(cap([1.15 * radius_m, 0.0], eaves_m - 0.2, 1.6 * radius_m, solid.roof)),
    }
    solids.push(Solid {
        finish: if finish == WallFinish::Battlements && !is_open {
            WallFinish::Masonry
        } else {
            solid.finish
        },
        ..solid
    });
}
