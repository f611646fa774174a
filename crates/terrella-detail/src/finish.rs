//! Turns a window into a tile: sets its water, traces its rivers and dresses its deserts.

use glam::IVec2;
use terrella_planet::base::math::{at_least, at_most, lerp, ramp};
use terrella_planet::base::simd::{apply, vectorised};
use terrella_planet::{Planet, Water};

use super::desert::{Desert, dress};
use super::forms::LandformCanvas;
use super::patch::LatticePatch;
use super::raster::Raster;
use super::refine::{LevelContext, PaddedTile, each_in_room};
use super::river_trace::trace_rivers;
use super::sheet::OUTSIDE;
use super::tile::{Cover, DetailTile, channel_depth_m, channel_half_width_m};

/// In samples: as far as a shoreline is drawn from.
const BANK: f32 = 4.0;

pub(super) fn finish(planet: &Planet, window: &PaddedTile) -> DetailTile {
    let id = window.id;
    let sheet = &window.sheets[0];
    let scale = LevelContext::new(planet, id.level);
    let min = id.origin() - 1;
    let frame = LatticePatch { min, max: min + id.intervals() as i32 + 2, ..sheet.patch };
    let crop = |raster: &Raster| raster.crop(min - sheet.patch.min, frame.size());
    let ground = crop(&sheet.ground_m);
    let plain = crop(&sheet.plain);
    let aridity = crop(&sheet.aridity);
    let exposure = crop(&sheet.exposure);
    let ruggedness = crop(&sheet.ruggedness);
    let room = crop(&sheet.lake_room);
    let mut channel = crop(&sheet.channel);
    let ground_m = flatten(&ground);
    let mut tile = DetailTile {
        id,
        surface_m: Vec::new(),
        depth_m: Vec::new(),
        water: vec![Water::Sea; ground_m.len()],
        river: trace_rivers(&scale, &mut window.reaches.iter(), &frame),
        cover: cover(&ground, &plain, &aridity, &exposure, &ruggedness),
        ground_m,
    };
    let desert = Desert {
        bedded: crop(&sheet.bedded),
        aridity,
        sand: crop(&sheet.sand),
        plain: plain.clone(),
        lake_room: &room,
    };
    dress(&desert, &scale, &frame, &mut tile);

    // Labels cannot be continued past a face's edge as slopes are, so the border repeats the edge.
    let labels = |raster: &Raster| {
        if frame.min.cmpge(sheet.patch.min).all() && frame.max.cmple(sheet.patch.max).all() {
            return crop(raster);
        }
        let mut labels = Raster::uniform(frame.size(), raster.get(IVec2::ZERO));
        if raster.is_uniform() {
            return labels;
        }
        for at in positions(&frame) {
            let inside = (at + min).clamp(sheet.patch.min, sheet.patch.max);
            labels.set(at, raster.get(inside - sheet.patch.min));
        }
        labels
    };
    let slope = crop(&sheet.slope);
    let canvas = LandformCanvas::new(&scale, id, frame, [&plain, &ruggedness, &slope, &room]);
    let mut channel_m3s = labels(&sheet.channel_m3s);
    window.forms.shape_ground(&canvas, &mut tile);
    window.forms.braid(&canvas, [&mut channel, &mut channel_m3s], &mut tile);
    tile.surface_m = tile.ground_m.iter().map(|&ground_m| at_least(ground_m, 0.0)).collect();
    tile.depth_m = tile.ground_m.iter().map(|&ground_m| -ground_m).collect();
    set_lakes(&scale, &room, &labels(&sheet.lake_id), &mut tile);
    if !channel.is_uniformly_at_most(OUTSIDE) {
        set_channels(&scale, &frame, &channel, &channel_m3s, &mut tile);
    }
    window.forms.add_water_and_ice(&canvas, &channel, &mut tile);
    tile
}

/// A patch's positions, in the order of a tile's samples.
fn positions(frame: &LatticePatch) -> impl Iterator<Item = IVec2> + use<> {
    let size = frame.size();
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}

fn flatten(raster: &Raster) -> Vec<f32> {
    (0..raster.size().y as usize).map(|y| raster.row(y)).collect::<Vec<_>>().concat()
}

/// Rounds and clamps, by a sum that vectorises where `as` does not.
#[inline(always)]
fn byte(value: f32) -> u8 {
    (at_most(at_least(value, 0.0), 255.0) + 8_388_608.0).to_bits() as u8
}

fn set_lakes(scale: &LevelContext, room: &Raster, id: &Raster, tile: &mut DetailTile) {
    each_in_room(scale, room, id, -0.7, |at, room, lake| {
        let index = tile.index(at.x - 1, at.y - 1);
        let ground_m = &mut tile.ground_m[index];
        let above_m = *ground_m - lake.level_m;
        let depth_m = if room > 0.0 { -above_m } else { at_most(-above_m, room) };
        if depth_m > tile.depth_m[index] || room > 0.0 {
            tile.depth_m[index] = depth_m;
            tile.surface_m[index] = if depth_m > 0.0 { lake.level_m } else { *ground_m };
            tile.water[index] = lake.kind();
        }
    });
}

fn set_channels(
    scale: &LevelContext,
    frame: &LatticePatch,
    channel: &Raster,
    channel_m3s: &Raster,
    tile: &mut DetailTile,
) {
    for (index, at) in positions(frame).enumerate() {
        let inside = channel.get(at);
        let discharge_m3s = channel_m3s.get(at);
        if inside <= -2.0 || discharge_m3s <= 0.0 || tile.depth_m[index] > 0.0 {
            continue;
        }
        let depth_m = inside * channel_depth_m(discharge_m3s);
        // A bank is the river's shore, even where it stands barely above the sea or a lake.
        let beyond_bank_m = -0.5 * inside * channel_half_width_m(discharge_m3s);
        if depth_m > tile.depth_m[index] || beyond_bank_m < BANK * scale.spacing_m {
            tile.depth_m[index] = depth_m;
            tile.ground_m[index] -= depth_m.max(0.0);
            tile.water[index] = Water::River;
        }
        if inside > 0.0 {
            tile.river[index].discharge_m3s = discharge_m3s;
        }
    }
}

#[apply(vectorised)]
fn cover(
    ground_m: &Raster,
    plain: &Raster,
    aridity: &Raster,
    exposure: &Raster,
    ruggedness: &Raster,
) -> Vec<Cover> {
    let width = ground_m.size().x as usize;
    let height = ground_m.size().y as usize;
    let mut cover: Vec<Cover> = Vec::with_capacity(width * height);
    // Most of the sea is like this.
    let is_even = plain.is_uniformly_at_most(OUTSIDE) && exposure.is_uniform();
    // Whole words first, since stores five bytes apart do not vectorise.
    let mut pairs = vec![0u16; width];
    for y in 0..height {
        if is_even && y > 0 {
            cover.extend_from_within(..width);
            continue;
        }
        let [ground_m, plain, aridity, exposure, ruggedness] =
            [ground_m, plain, aridity, exposure, ruggedness].map(|raster| &raster.row(y)[..width]);
        for (x, pair) in pairs[..width].iter_mut().enumerate() {
            // The flattest floodplains of humid land, and all that lie by the sea, drain badly.
            let soggy = ramp(0.005, 0.002, ruggedness[x]) * ramp(0.4, 0.0, aridity[x]);
            let marsh = at_least(soggy, ramp(6.0, 2.0, ground_m[x]))
                * ramp(0.1, 0.6, plain[x])
                * ramp(0.5, -0.3, exposure[x]);
            // In dry land only the swales reach the water table, so the green comes in patches.
            let dry = ramp(0.1, 0.6, aridity[x]);
            let swale = 0.6 - 0.14 * dry - (0.2 + 0.5 * dry) * exposure[x];
            let watered = lerp(
                at_most(swale, 0.7) * ramp(-0.6 - 0.8 * dry, 0.3 + 0.4 * dry, plain[x]),
                1.0,
                marsh,
            );
            *pair = u16::from(byte(255.0 * watered))
                | u16::from(byte(128.0 + 127.0 * exposure[x])) << 8;
        }
        cover.extend(pairs.iter().map(|pair| {
            let [watered, exposure] = pair.to_le_bytes();
            Cover { watered, exposure, ..Cover::default() }
        }));
    }
    cover
}
