//! A textured globe in glTF 2.0. Its radius is 1; +Y is north, +Z is 0°N 0°E and +X is 0°N 90°E.

use std::io;

use glam::{DVec3, UVec2, Vec3};
use serde_json::json;
use terrella_places::query::Reader;
use terrella_planet::files::draft::Finished;
use terrella_planet::{Bounds, Choice, Error, LatLon, Result, Water};

use super::gltf::{CLAMP, GltfBuffer, LINEAR, REPEAT, TRILINEAR};
use super::{ExportJob, GlobeOptions};
use crate::formats::export::picture_file::write_png_rows;
use crate::map::frame::MapFrame;
use crate::map::paint::{MapPage, Picture};
use crate::map::{Colouring, MapOptions};

const COLUMNS: u32 = 512;
const ROWS: u32 = COLUMNS / 2;
const DEFAULT_EXAGGERATION: f64 = 10.0;
const DEFAULT_TEXTURE_WIDTH: u32 = 4096;
const GLOSS_WIDTH: u32 = 2048;

/// The two sets of axes are a rotation apart, so nothing is mirrored.
pub(super) fn from_engine_axes(engine: DVec3) -> DVec3 {
    DVec3::new(engine.z, engine.x, engine.y)
}

fn to_engine_axes(planet: DVec3) -> Vec3 {
    DVec3::new(planet.y, planet.z, planet.x).as_vec3()
}

pub(super) fn write(job: &ExportJob, options: &GlobeOptions) -> Result<Vec<Finished>> {
    let mut buffer = GltfBuffer::new(job)?;
    let width = options.texture_width.unwrap_or(DEFAULT_TEXTURE_WIDTH);
    let in_memory = |error: io::Error| error.downcast().unwrap_or_else(|e| Error::io(job.path, e));
    job.progress.begin("Painting the globe", 0.0..0.85)?;
    let colour = colour_png(job, options.colouring, width).map_err(in_memory)?;
    job.progress.begin("Shaping the globe", 0.85..1.0)?;
    let gloss = gloss_png(job, width.min(GLOSS_WIDTH)).map_err(in_memory)?;
    let mesh = GlobeMesh::of(job, options.exaggeration.unwrap_or(DEFAULT_EXAGGERATION));

    let recipe = job.world.recipe();
    let document = json!({
        "nodes": [{ "mesh": 0, "name": recipe.seed, "extras": { "radius_km": recipe.radius_km } }],
        "meshes": [{ "name": "globe", "primitives": [{
            "attributes": {
                "POSITION": buffer.vectors(&mesh.positions),
                "NORMAL": buffer.vectors(&mesh.normals),
                "TEXCOORD_0": buffer.texture_coordinates(&mesh.texture_coordinates),
            },
            "indices": buffer.triangles(&mesh.triangles),
            "material": 0,
        }] }],
        "materials": [{ "name": options.colouring.layer.word(), "pbrMetallicRoughness": {
            "baseColorTexture": { "index": 0 },
            "metallicRoughnessTexture": { "index": 1 },
            "metallicFactor": 0.0,
        } }],
        "textures": [{ "source": 0, "sampler": 0 }, { "source": 1, "sampler": 0 }],
        "samplers": [{ "wrapS": REPEAT, "wrapT": CLAMP, "magFilter": LINEAR, "minFilter": TRILINEAR }],
        "images": [buffer.image("colour", &colour), buffer.image("roughness", &gloss)],
    });
    buffer.write(job, document)
}

fn world_frame(width: u32) -> MapFrame {
    MapFrame::equirectangular(Bounds::WORLD, UVec2::new(width, width / 2))
}

fn colour_png(job: &ExportJob, colouring: Colouring, width: u32) -> io::Result<Vec<u8>> {
    let page = MapPage::plain(world_frame(width));
    let mut png = Vec::new();
    Picture::new(job, &MapOptions { colouring, ..MapOptions::default() }, page, false)
        .map_err(io::Error::other)?
        .write_png(&mut png)?;
    Ok(png)
}

/// The material's roughness, so that water glints and land does not.
fn gloss_png(job: &ExportJob, width: u32) -> io::Result<Vec<u8>> {
    let raster = job.raster(world_frame(width)).map_err(io::Error::other)?;
    let roughness =
        |water: Water| if matches!(water, Water::Dry | Water::River) { 245 } else { 110 };
    let mut png = Vec::new();
    write_png_rows(png::Encoder::new(&mut png, width, width / 2), |out| {
        raster.bands().try_for_each(|rows| {
            let band =
                raster.band(rows, 0, 0, |block| block.map(|i| roughness(block.grounds[i].water)));
            out.write_all(&band.map_err(io::Error::other)?)
        })
    })?;
    Ok(png)
}

/// Rows of vertices from the north pole down. The first and last columns lie together on 180°.
struct GlobeMesh {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    texture_coordinates: Vec<[f32; 2]>,
    triangles: Vec<[u32; 3]>,
}

impl GlobeMesh {
    fn of(job: &ExportJob, exaggeration: f64) -> Self {
        let lattice = || (0..=ROWS).flat_map(|y| (0..=COLUMNS).map(move |x| (x, y)));
        let index = |x: u32, y: u32| y * (COLUMNS + 1) + x;
        let place = |(x, y): (u32, u32)| match y {
            0 => DVec3::Z,
            ROWS => DVec3::NEG_Z,
            _ => {
                let degrees = |steps: u32| f64::from(steps) * 360.0 / f64::from(COLUMNS);
                LatLon::new(90.0 - degrees(y), degrees(x % COLUMNS) - 180.0).direction()
            }
        };
        let places: Vec<DVec3> = lattice().map(place).collect();
        let grid = &job.world.grid;
        let grounds = Reader::new(job.world, grid.level()).sampler.grounds(&places);
        let per_metre = exaggeration / grid.radius_m();
        let positions: Vec<Vec3> = (places.iter().zip(grounds))
            .map(|(&at, ground)| at * (1.0 + f64::from(ground.surface_m) * per_metre).max(0.1))
            .map(to_engine_axes)
            .collect();

        let at = |x: u32, y: u32| positions[index(x % COLUMNS, y) as usize];
        let normal = |(x, y): (u32, u32)| match y {
            0 | ROWS => at(x, y).normalize(),
            _ => (at(x + 1, y) - at(x + COLUMNS - 1, y))
                .cross(at(x, y - 1) - at(x, y + 1))
                .normalize(),
        };
        let quad = |(x, y): (u32, u32)| {
            let upper = (y > 0).then(|| [index(x, y), index(x, y + 1), index(x + 1, y)]);
            let lower =
                (y + 1 < ROWS).then(|| [index(x + 1, y), index(x, y + 1), index(x + 1, y + 1)]);
            upper.into_iter().chain(lower)
        };
        let share = |(x, y): (u32, u32)| [x as f32 / COLUMNS as f32, y as f32 / ROWS as f32];
        Self {
            normals: lattice().map(normal).collect(),
            texture_coordinates: lattice().map(share).collect(),
            triangles: lattice().filter(|&(x, y)| x < COLUMNS && y < ROWS).flat_map(quad).collect(),
            positions,
        }
    }
}
