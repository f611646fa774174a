//! A picture of a user's map beside the land that was understood in it.

use std::io::Cursor;
use std::path::Path;

use image::{ImageFormat, Rgba, RgbaImage};

use super::draft::DraftFile;
use super::inputs::InputFiles;
use crate::terrain::import::{Understanding, UserMap};
use crate::{Error, Progress, Recipe, Result};

/// Of each half.
const MOST_PIXELS: usize = 1024;

impl Recipe {
    /// Saves a PNG of the recipe's heightmap on the left, and of the land that is read in it on the right.
    pub fn save_reading(&self, path: impl AsRef<Path>, progress: &Progress) -> Result<()> {
        let path = path.as_ref();
        let refuse = |why: &str| Err(Error::Invalid(format!("{}: {why}", path.display())));
        let Some(heightmap) = &self.heightmap else {
            return refuse("there is no heightmap whose reading could be saved");
        };
        if ImageFormat::from_path(path).ok() != Some(ImageFormat::Png) {
            return refuse("a reading is saved as .png");
        }
        InputFiles::default().with_picture_of(self).refuse_as_output(path)?;
        self.validate()?;
        let map = UserMap::for_world(heightmap, self, progress)?;
        let picture = map.bytes(MOST_PIXELS);
        let halves = [&picture, &Understanding::new(&map, self)?.preview(&map, picture.size)];
        let [width, height] = picture.size;
        let both = RgbaImage::from_fn(2 * width as u32, height as u32, |x, y| {
            Rgba(halves[x as usize / width].values[y as usize * width + x as usize % width])
        });
        let mut png = Cursor::new(Vec::new());
        both.write_to(&mut png, ImageFormat::Png)
            .map_err(|error| Error::io(path, std::io::Error::other(error)))?;
        DraftFile::write_file(path, png.get_ref())
    }
}
