//! The six faces of a cubemap, as OpenGL, Vulkan and Direct3D lay them out, on the globe's axes.

use glam::{DMat3, DVec3};
use terrella_planet::Result;
use terrella_planet::files::draft::{DraftFile, Finished};

use super::globe::from_engine_axes;
use super::{CubemapOptions, ExportJob};
use crate::map::MapOptions;
use crate::map::frame::MapFrame;
use crate::map::paint::{MapPage, Picture};

const DEFAULT_SIDE: u32 = 1024;

/// Each face's suffix, and the directions out through it, to its right and to its top.
const FACES: [(&str, [DVec3; 3]); 6] = [
    ("_px", [DVec3::X, DVec3::NEG_Z, DVec3::Y]),
    ("_nx", [DVec3::NEG_X, DVec3::Z, DVec3::Y]),
    ("_py", [DVec3::Y, DVec3::X, DVec3::NEG_Z]),
    ("_ny", [DVec3::NEG_Y, DVec3::X, DVec3::Z]),
    ("_pz", [DVec3::Z, DVec3::X, DVec3::Y]),
    ("_nz", [DVec3::NEG_Z, DVec3::NEG_X, DVec3::Y]),
];

pub(super) fn write(job: &ExportJob, options: &CubemapOptions) -> Result<Vec<Finished>> {
    let side = options.side_px.unwrap_or(DEFAULT_SIDE);
    let map = MapOptions { colouring: options.colouring, ..MapOptions::default() };
    job.check_room(&FACES.map(|(suffix, _)| job.sibling(suffix)))?;
    let face = |(index, (suffix, axes)): (u8, (&str, [DVec3; 3]))| {
        job.progress
            .begin("Painting a face", f32::from(index) / 6.0..f32::from(index + 1) / 6.0)?;
        let [out, right, top] = axes.map(from_engine_axes);
        let frame = MapFrame::cube_face(DMat3::from_cols(out, right, top), side);
        let picture = Picture::new(job, &map, MapPage::plain(frame), false)?;
        DraftFile::create(&job.sibling(suffix))?.fill(|out| picture.write_pixels(job.format, out))
    };
    (0..).zip(FACES).map(face).collect()
}
