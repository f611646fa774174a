//! The six faces of a cubemap, as OpenGL, Vulkan and Direct3D lay them out, on the globe's axes.

use glam::{DMat3, DVec3};

use super::Job;
use super::format::Coding;
use super::frame::Frame;
use super::globe::from_engine_axes;
use crate::Result;
use crate::formats::draft::Finished;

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

pub(super) fn write(job: &Job, coding: Coding) -> Result<Vec<Finished>> {
    let side = job.export.width.unwrap_or(DEFAULT_SIDE);
    job.check_room(&FACES.map(|(suffix, _)| job.sibling(suffix)))?;
    let face = |(index, (suffix, axes)): (u8, (&str, [DVec3; 3]))| {
        job.progress
            .begin("Painting a face", f32::from(index) / 6.0..f32::from(index + 1) / 6.0)?;
        let [out, right, top] = axes.map(from_engine_axes);
        let frame = Frame::cube_face(DMat3::from_cols(out, right, top), side);
        job.picture(&job.sibling(suffix), super::Page::plain(frame), coding, &mut Vec::new())
    };
    (0..).zip(FACES).map(face).collect()
}
