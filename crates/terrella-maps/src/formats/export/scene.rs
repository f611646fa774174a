//! A square of ground with its towns, in glTF 2.0. It is in metres from its middle at sea level: +X is
//! east, +Y is up and +Z is south.

use std::io;

use glam::{DVec2, IVec2, UVec2, Vec3};
use serde_json::{Value, json};
use terrella_detail::Sampler;
use terrella_places::gazetteer::Gazetteer;
use terrella_places::town::{TownFrame, TownPlan};
use terrella_planet::files::draft::Finished;
use terrella_planet::{Error, Result};

use super::gltf::{CLAMP, GltfBuffer, LINEAR, TRILINEAR};
use super::{ExportJob, SceneOptions};
use crate::map::frame::{Framing, MapFrame};
use crate::map::paint::{MapPage, Picture};
use crate::map::{Colouring, MapOptions, MapOverlays};

const DEFAULT_TEXTURE_WIDTH: u32 = 4096;
/// The ground has a vertex so often, unless that would be more than so many along a side.
const VERTEX_M: f64 = 3.0;
const MOST_VERTICES: u32 = 769;

pub(super) fn write(job: &ExportJob, options: &SceneOptions) -> Result<Vec<Finished>> {
    let mut buffer = GltfBuffer::new(job)?;
    let radius_m = job.world.grid.radius_m();
    let framing = Framing {
        width: options.framing.width.or(Some(DEFAULT_TEXTURE_WIDTH)),
        height: None,
        ..options.framing
    };
    let frame = MapFrame::of(&framing, radius_m)?;
    let (centre, radians) = frame.cap();
    let plane = TownFrame::new(centre, radius_m);
    let side_m = 1000.0 * framing.square_km.unwrap_or_default();

    job.progress.begin("Painting the ground", 0.0..0.7)?;
    let overlays = MapOverlays { towns: true, is_bare: true, ..MapOverlays::default() };
    let map = MapOptions {
        colouring: Colouring { is_unshaded: true, ..options.colouring },
        overlays,
        ..MapOptions::default()
    };
    let mut png = Vec::new();
    let in_memory = |error: io::Error| error.downcast().unwrap_or_else(|e| Error::io(job.path, e));
    Picture::new(job, &map, MapPage { unit: 1.0, ..MapPage::plain(frame) }, false)?
        .write_png(&mut png)
        .map_err(in_memory)?;

    job.progress.begin("Building", 0.7..1.0)?;
    let plans = Gazetteer::of(job.world).plans_near(centre, radians);
    let count = ((side_m / VERTEX_M) as u32 + 1).min(MOST_VERTICES);
    let places = frame.with_corner_samples(count).places(IVec2::ZERO, UVec2::splat(count)).0;
    let level = job.world.level_at_least(side_m / f64::from(count));
    let grounds = Sampler::new(job.world, level).grounds(&places);
    let position = |(&place, ground): (&glam::DVec3, terrella_detail::Ground)| {
        let rise_m: f32 = plans.iter().map(|plan| plan.earthwork_m(plan.frame.flat(place))).sum();
        to_engine_axes(plane.flat(place), ground.surface_m + rise_m)
    };
    let positions: Vec<Vec3> = places.iter().zip(grounds).map(position).collect();
    let mut meshes = vec![ground_mesh(&mut buffer, &positions, count)];
    meshes.extend(plans.iter().filter_map(|plan| town_mesh(&mut buffer, plan, plane, side_m)));
    let nodes: Vec<Value> = meshes
        .iter()
        .enumerate()
        .map(|(index, mesh)| json!({ "mesh": index, "name": mesh["name"] }))
        .collect();
    let document = json!({
        "nodes": nodes,
        "meshes": meshes,
        "materials": [
            { "name": "ground", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0.0 } },
            { "name": "buildings", "doubleSided": true, "pbrMetallicRoughness": { "metallicFactor": 0.0 } },
        ],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{ "wrapS": CLAMP, "wrapT": CLAMP, "magFilter": LINEAR, "minFilter": TRILINEAR }],
        "images": [buffer.image("ground", &png)],
    });
    buffer.write(job, document)
}

fn to_engine_axes(at: DVec2, height_m: f32) -> Vec3 {
    Vec3::new(at.x as f32, height_m, -at.y as f32)
}

/// `positions` are `count` rows, from the north-west.
fn ground_mesh(buffer: &mut GltfBuffer, positions: &[Vec3], count: u32) -> Value {
    let lattice = || (0..count).flat_map(|y| (0..count).map(move |x| (x, y)));
    let index = |x: u32, y: u32| y.min(count - 1) * count + x.min(count - 1);
    let at = |x: u32, y: u32| positions[index(x, y) as usize];
    let normal = |(x, y): (u32, u32)| {
        (at(x, y + 1) - at(x, y.saturating_sub(1)))
            .cross(at(x + 1, y) - at(x.saturating_sub(1), y))
            .normalize()
    };
    let quad = |(x, y): (u32, u32)| {
        [
            [index(x, y), index(x, y + 1), index(x + 1, y)],
            [index(x + 1, y), index(x, y + 1), index(x + 1, y + 1)],
        ]
    };
    let share = |(x, y): (u32, u32)| [x, y].map(|step| step as f32 / (count - 1) as f32);
    json!({ "name": "ground", "primitives": [{
        "attributes": {
            "POSITION": buffer.vectors(positions),
            "NORMAL": buffer.vectors(&lattice().map(normal).collect::<Vec<_>>()),
            "TEXCOORD_0": buffer.texture_coordinates(&lattice().map(share).collect::<Vec<_>>()),
        },
        "indices": buffer.triangles(&lattice().filter(|&(x, y)| x.max(y) + 1 < count).flat_map(quad).collect::<Vec<_>>()),
        "material": 0,
    }] })
}

/// It has no normals, so a reader shades it flat. `None` if nothing of it is in the square.
fn town_mesh(
    buffer: &mut GltfBuffer,
    plan: &TownPlan,
    plane: TownFrame,
    side_m: f64,
) -> Option<Value> {
    let moved = |at: DVec2| plane.flat(plan.frame.place(at));
    let solids =
        plan.solids.iter().filter(|solid| moved(solid.centre()).abs().max_element() < 0.5 * side_m);
    let corners = solids.flat_map(|solid| solid.quads()).flat_map(|(quad, colour)| {
        quad.map(|at| (to_engine_axes(moved(at.truncate().as_dvec2()), at.z), colour))
    });
    let (positions, colours): (Vec<Vec3>, Vec<Vec3>) = corners.unzip();
    let triangles: Vec<[u32; 3]> = (0..positions.len() as u32)
        .step_by(4)
        .flat_map(|first| [[0, 1, 2], [0, 2, 3]].map(|steps| steps.map(|step| first + step)))
        .collect();
    (!positions.is_empty()).then(|| {
        json!({ "name": *plan.name, "primitives": [{
            "attributes": { "POSITION": buffer.vectors(&positions), "COLOR_0": buffer.vectors(&colours) },
            "indices": buffer.triangles(&triangles),
            "material": 1,
        }] })
    })
}
