//! Heightmaps for game engines. The whole area is sampled once, into a scratch file, to learn its
//! range of heights; tiles are then cut from that, so their shared edges are the same samples.

mod encode;
mod masks;
mod runoff;
mod sidecar;
mod spool;
mod towns;

use std::io;
use std::path::PathBuf;

use glam::UVec2;
use terrella_detail::Ground;
use terrella_planet::base::memory;
use terrella_planet::files::draft::{DraftFile, Finished};
use terrella_planet::{Error, Result};

use super::{ExportJob, FileFormat, HeightmapOptions};
use crate::map::frame::{MAX_SIDE, MapFrame};
use crate::map::paint::raster::{BAND_ROWS, Block};
use masks::{MaskBuilder, Masks, mask_files};
use spool::Spool;

/// A size that Unity takes.
const DEFAULT_SQUARE_SAMPLES: u32 = 2049;

/// How 16-bit levels stand for metres. Sea level falls between two levels, so no coast moves.
#[derive(Clone, Copy, Debug)]
struct Levels {
    black_m: f64,
    step_m: f64,
}

impl Levels {
    fn spanning(lowest_m: f32, highest_m: f32) -> Self {
        // In whole 4096ths of a metre, which every decimal in the sidecar then gives exactly.
        let step_m = (f64::from(highest_m - lowest_m) / 65_533.0 * 4096.0).ceil().max(1.0) / 4096.0;
        Self { black_m: ((f64::from(lowest_m) / step_m).ceil() - 1.5) * step_m, step_m }
    }

    fn level(self, height_m: f32) -> u16 {
        ((f64::from(height_m) / self.step_m).ceil() - 0.5 - self.black_m / self.step_m) as u16
    }

    fn metres(self, level: f64) -> f64 {
        self.black_m + level * self.step_m
    }

    fn white_m(self) -> f64 {
        self.metres(u16::MAX.into())
    }
}

/// How the area is cut up.
#[derive(Clone, Copy)]
struct TileLayout {
    frame: MapFrame,
    tiles: u32,
    tile_size: UVec2,
}

impl TileLayout {
    /// Each tile's position, and what its files add to their names.
    fn suffixes(self) -> impl Iterator<Item = (UVec2, String)> {
        let positions = (0..self.tiles).flat_map(move |y| (0..self.tiles).map(move |x| (x, y)));
        positions.map(move |(x, y)| {
            (UVec2::new(x, y), if self.tiles > 1 { format!("_x{x}_y{y}") } else { String::new() })
        })
    }

    fn of(job: &ExportJob, options: &HeightmapOptions) -> Result<Self> {
        let frame = MapFrame::of(&options.framing, job.world.grid.radius_m())?;
        let tiles = options.tiles.unwrap_or(1);
        if options.framing.square_km.is_none() {
            return Ok(Self { frame, tiles, tile_size: frame.size });
        }
        let samples = options.framing.width.unwrap_or(DEFAULT_SQUARE_SAMPLES);
        let in_all = tiles * (samples - 1) + 1;
        Error::unless_within("the samples across all the tiles", Some(in_all), 2..=MAX_SIDE + 1)?;
        Ok(Self {
            frame: frame.with_corner_samples(in_all),
            tiles,
            tile_size: UVec2::splat(samples),
        })
    }
}

fn mask_path(job: &ExportJob, name: &str, tile: &str) -> PathBuf {
    job.sibling(&format!("_{name}{tile}")).with_extension("png")
}

/// Tiles and masks are an earlier export's only if its sidecar is there too.
fn check_room(job: &ExportJob, options: &HeightmapOptions, layout: TileLayout) -> Result<()> {
    let has_sidecar = job.path.with_extension("json").exists();
    for (_, tile) in layout.suffixes() {
        let masks = mask_files(options).iter();
        let masks: Vec<PathBuf> = masks.map(|(name, _)| mask_path(job, name, &tile)).collect();
        job.check_room(&masks)?;
        let heights = (!tile.is_empty()).then(|| job.sibling(&tile));
        if let Some(file) = masks.iter().chain(&heights).find(|file| !has_sidecar && file.exists())
        {
            return Err(job.in_the_way(file));
        }
    }
    Ok(())
}

pub(super) fn write(job: &ExportJob, options: &HeightmapOptions) -> Result<Vec<Finished>> {
    let layout = TileLayout::of(job, options)?;
    sidecar::check_room(job, layout)?;
    check_room(job, options, layout)?;
    job.progress.begin("Reading the heights", 0.0..0.8)?;
    let Sampled { heights_m, masks, levels } = sample(job, options, layout.frame)?;

    job.progress.begin("Writing the heightmap", 0.8..1.0)?;
    let mask_files = mask_files(options);
    let file_count = layout.tiles.pow(2) as usize * (1 + mask_files.len());
    let mut files = Vec::new();
    let size = layout.tile_size;
    for (position, tile) in layout.suffixes() {
        let first = position * (size - 1);
        let heights = reported(job, heights_m.rows(first, size), size.y, files.len(), file_count);
        files.push(DraftFile::create(&job.sibling(&tile))?.fill(|out| match job.format {
            FileFormat::Png => encode::png16(out, size, levels, heights),
            FileFormat::Raw => encode::raw16(out, levels, heights),
            _ => encode::exr(out, size, heights),
        })?);
        for (name, bytes) in mask_files.iter().cloned() {
            let path = mask_path(job, name, &tile);
            let rows = reported(job, masks.rows(first, size), size.y, files.len(), file_count);
            files.push(DraftFile::create(&path)?.fill(|out| encode::mask(out, size, bytes, rows))?);
        }
    }
    files.extend(sidecar::write(job, options, layout, levels)?);
    Ok(files)
}

/// The rows of one file among several, which advance the progress as they are taken.
fn reported<T>(
    job: &ExportJob,
    rows: impl encode::RowSource<T>,
    row_count: u32,
    files_done: usize,
    file_count: usize,
) -> impl encode::RowSource<T> {
    (0..).zip(rows).map(move |(done, row)| {
        let share = (files_done as f32 + done as f32 / row_count as f32) / file_count as f32;
        job.progress.advance(share).map_err(io::Error::other).and(row)
    })
}

struct Sampled {
    heights_m: Spool<f32>,
    /// Empty unless they were asked for.
    masks: Spool<Masks>,
    levels: Levels,
}

fn sample(job: &ExportJob, options: &HeightmapOptions, frame: MapFrame) -> Result<Sampled> {
    let raster = job.raster(frame)?;
    let failed = |error| Error::io(job.path, error);
    let mut heights_m = Spool::beside(job.path, frame.size.x).map_err(failed)?;
    let mut masks = Spool::beside(job.path, frame.size.x).map_err(failed)?;
    let height_m = |ground: &Ground| {
        if options.has_level_water { ground.surface_m } else { ground.elevation_m }
    };
    let read = |block: &Block| block.map(|index| height_m(&block.grounds[index]));
    let masker = options.has_masks.then(|| MaskBuilder::new(&raster, options.month));
    if masker.is_some() {
        let band_samples = u64::from(frame.size.x) * u64::from(frame.size.y.min(BAND_ROWS));
        memory::reserve(band_samples * 2 * size_of::<(f32, Masks)>() as u64, "these masks")?;
    }
    let mut lowest_m = f32::MAX;
    let mut highest_m = f32::MIN;
    let built = options.has_towns.then(|| towns::BuiltLand::of(job.world, frame));
    for rows in raster.bands() {
        let (mut band, mut mask_band): (Vec<f32>, Vec<Masks>) = match &masker {
            None => (raster.band(rows.clone(), 0, 0.0, read)?, Vec::new()),
            Some(masker) => {
                let both = |block: &Block| {
                    read(block).into_iter().zip(masker.masks(block, height_m)).collect()
                };
                raster
                    .band(rows.clone(), masker.apron(), (0.0, Masks::default()), both)?
                    .into_iter()
                    .unzip()
            }
        };
        built.iter().for_each(|built| built.add_to(rows.clone(), &mut band, &mut mask_band));
        masks.append(&mask_band).map_err(failed)?;
        lowest_m = band.iter().copied().fold(lowest_m, f32::min);
        highest_m = band.iter().copied().fold(highest_m, f32::max);
        heights_m.append(&band).map_err(failed)?;
    }
    Ok(Sampled { heights_m, masks, levels: Levels::spanning(lowest_m, highest_m) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_keep_every_height_to_half_a_step_and_on_its_side_of_the_coast() {
        for (lowest_m, highest_m) in
            [(-10_912.3, 8848.9), (0.0, 0.0), (-0.001, 3.0), (512.0, 900.0)]
        {
            let levels = Levels::spanning(lowest_m, highest_m);
            let heights = [lowest_m, -1e-6, 0.0, 1e-6, highest_m];
            for height_m in heights.into_iter().filter(|h| (lowest_m..=highest_m).contains(h)) {
                let back_m = levels.metres(levels.level(height_m).into());
                assert!((back_m - f64::from(height_m)).abs() <= levels.step_m / 2.0, "{height_m}");
                assert_eq!(back_m > 0.0, height_m > 0.0);
            }
        }
    }
}
