//! Blocks: the checksummed pieces that a save is made of, and how a layer is packed into them.

use std::io;
use std::io::Write;

/// A layer is cut into pieces of this size, which are packed apart and so in parallel.
pub(super) const PIECE_BYTES: usize = 1 << 20;

/// No block unpacks to more than this many times its size, so that a small file cannot ask for much
/// memory. The writer pads the rare block that would.
pub(super) const MAX_EXPANSION: usize = 128;

const SKIPPABLE_FRAME: u32 = 0x184d_2a50;

pub(super) fn write(out: &mut impl Write, payload: &[u8]) -> io::Result<()> {
    let len = u32::try_from(payload.len()).map_err(io::Error::other)?;
    out.write_all(&len.to_le_bytes())?;
    out.write_all(&crc32fast::hash(payload).to_le_bytes())?;
    out.write_all(payload)
}

/// Takes the next block off `rest`; `None` if it does not fit or fails its checksum.
pub(super) fn read<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (len, after) = rest.split_first_chunk()?;
    let (checksum, after) = after.split_first_chunk()?;
    let (payload, after) = after.split_at_checked(u32::from_le_bytes(*len) as usize)?;
    *rest = after;
    (crc32fast::hash(payload) == u32::from_le_bytes(*checksum)).then_some(payload)
}

/// Gathers each element's first bytes, then their second bytes and so on, since those are alike, and
/// compresses the result.
pub(super) fn pack(piece: &[u8], element_bytes: usize) -> io::Result<Vec<u8>> {
    let mut planes = Vec::with_capacity(piece.len());
    for plane in 0..element_bytes {
        planes.extend(piece.chunks_exact(element_bytes).map(|element| element[plane]));
    }
    let mut packed = zstd::bulk::compress(&planes, 1)?;
    let shortfall = piece.len().div_ceil(MAX_EXPANSION).saturating_sub(packed.len());
    if shortfall > 0 {
        packed.extend([SKIPPABLE_FRAME, shortfall as u32].map(u32::to_le_bytes).as_flattened());
        packed.resize(packed.len() + shortfall, 0);
    }
    Ok(packed)
}

/// `None` unless the block fills `piece` exactly.
pub(super) fn unpack(packed: &[u8], element_bytes: usize, piece: &mut [u8]) -> Option<()> {
    let planes = zstd::bulk::decompress(packed, piece.len()).ok()?;
    (planes.len() == piece.len()).then_some(())?;
    for (plane, bytes) in planes.chunks(piece.len() / element_bytes).enumerate() {
        for (element, &byte) in piece.chunks_exact_mut(element_bytes).zip(bytes) {
            element[plane] = byte;
        }
    }
    Some(())
}
