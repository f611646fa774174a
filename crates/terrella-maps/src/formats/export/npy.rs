//! NumPy's `.npy` format, version 1.

use std::io;
use std::io::Write;

use glam::UVec2;

/// Writes float32 rows, from the top.
pub(super) fn write(
    out: &mut impl Write,
    size: UVec2,
    mut bands: impl Iterator<Item = io::Result<Vec<f32>>>,
) -> io::Result<()> {
    let shape = format!("({}, {})", size.y, size.x);
    let description = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}");
    // Padded so that the values start at byte 128.
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{description:<117}")?;
    bands.try_for_each(|band| out.write_all(bytemuck::cast_slice(&band?)))
}
