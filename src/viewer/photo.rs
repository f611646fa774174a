//! Finished pictures, with all their detail: `terrella render`, and the window's photos.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::buffer::ConvertBuffer;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage};
use terrella_places::{Marker, WorldState};
use terrella_planet::files::draft::DraftFile;
use terrella_planet::files::inputs::InputFiles;
use terrella_planet::{Error, LatLon, Progress, Result};

use super::camera::{Camera, CameraView};
use super::globe::Globe;
use super::headless::{Headless, screen_of};
use crate::cli::launch::{FilmArgs, Launch, LoadWorld};
use crate::globe::display::{Display, Quality};
use crate::globe::render::Adapter;
use crate::globe::{Clock, GpuBudget};

/// Tiles enough for the highest quality, looking at the horizon.
const STILL_TILES: u32 = 1100;
const JPEG_QUALITY: u8 = 90;
/// Water and clouds move as if the frames were played at this rate.
const FRAMES_A_SECOND: f64 = 30.0;

/// The window's view, to be drawn again on another thread.
pub(crate) struct Photo {
    world: Arc<WorldState>,
    camera: Camera,
    display: Display,
    clock: Clock,
    markers: Arc<Vec<Marker>>,
    with_secrets: bool,
    /// Names keep the size that they have in a picture of this height.
    points_high: f64,
}

impl Photo {
    pub fn of(globe: &Globe, markers: Arc<Vec<Marker>>, with_secrets: bool) -> Option<Self> {
        Some(Self {
            world: Arc::new(globe.world()?.amended(&globe.amendments)),
            camera: globe.camera.clone(),
            display: Display {
                quality: Some(Quality::Ultra),
                playing: false,
                live_water: false,
                ..globe.display
            },
            clock: globe.clock,
            markers,
            with_secrets,
            points_high: globe.camera.pose().size.y,
        })
    }

    /// Returns how many secrets it left out.
    pub fn save(self, size: [u32; 2], path: &Path, progress: &Progress) -> Result<Option<String>> {
        InputFiles::default().with_picture_of(self.world.recipe()).refuse_as_output(path)?;
        progress.begin("Developing the photo", 0.0..1.0)?;
        let mut screen = screen_of(size)?;
        let adapter = Adapter::find()?;
        screen.pixels_per_point = screen.max.y / self.points_high;
        screen.max /= screen.pixels_per_point;
        let mut headless = Headless::new(&adapter, still_means(&adapter), self.world, screen)?;
        let globe = &mut headless.globe;
        globe.camera = self.camera;
        globe.display = self.display;
        globe.clock = self.clock;
        headless.show_markers(self.markers, self.with_secrets);
        headless.progress = progress.clone();
        write(&mut headless, path).map(|()| headless.secrets_note)
    }
}

fn still_means(adapter: &Adapter) -> GpuBudget {
    GpuBudget {
        quality: Quality::High,
        streams_simple_world: false,
        tile_budget_bytes: adapter.budget_bytes(STILL_TILES),
        worker_threads: rayon::current_num_threads(),
    }
}

/// Writes the window's picture, or the frames of a video. Returns how many secrets it left out.
pub(crate) fn write_pictures(
    launch: Launch,
    film: &FilmArgs,
    load: LoadWorld,
    path: &Path,
) -> Result<Option<String>> {
    let adapter = Adapter::find()?;
    let inputs = launch.inputs.clone();
    let mut headless = Headless::launch(launch, load, &adapter, still_means(&adapter))?;
    let inputs = headless
        .globe
        .world()
        .into_iter()
        .map(|world| world.recipe())
        .fold(inputs, InputFiles::with_picture_of);
    let Some(frames) = film.frames else {
        inputs.refuse_as_output(path)?;
        return write(&mut headless, path).map(|()| headless.secrets_note);
    };
    (1..=frames as usize)
        .try_for_each(|number| inputs.refuse_as_output(&numbered(path, number)))?;
    for (index, view) in route(&headless, film, frames)?.into_iter().enumerate() {
        headless.globe.camera.move_to(view);
        write(&mut headless, &numbered(path, index + 1))?;
        headless.globe.let_time_pass(1.0 / FRAMES_A_SECOND, true);
    }
    Ok(headless.secrets_note)
}

fn route(headless: &Headless, film: &FilmArgs, frames: u32) -> Result<Vec<CameraView>> {
    let globe = &headless.globe;
    let start = headless.globe.camera.view();
    let Some(world) = globe.world() else { return Ok(Vec::new()) };
    if film.to.is_none() && film.to_altitude_km.or(film.to_pitch).or(film.to_heading).is_none() {
        // The last frame is a step short of the first, so that the video loops.
        let step_deg = -360.0 * crate::globe::sun::spin(world.recipe()) / f64::from(frames);
        let at =
            |frame: u32| LatLon { lon: start.at.lon + step_deg * f64::from(frame), ..start.at };
        return Ok((0..frames).map(|frame| CameraView { at: at(frame), ..start }).collect());
    }
    let end = CameraView {
        at: film.to.as_ref().map_or(Ok(start.at), |to| to.find(world, &headless.markers))?,
        altitude_m: film.to_altitude_km.map_or(start.altitude_m, |km| 1000.0 * km),
        pitch_deg: film.to_pitch.unwrap_or(start.pitch_deg),
        heading_deg: film.to_heading.unwrap_or(start.heading_deg),
    };
    Ok(globe.camera.route_to(end, frames))
}

/// `flight.png` gives `flight-00001.png`.
fn numbered(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number:05}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

fn write(headless: &mut Headless, path: &Path) -> Result<()> {
    headless.globe.shown.iter_mut().for_each(|shown| shown.streamer.skip_backlog());
    headless.settle()?;
    if headless.globe.counts().failed > 0 {
        let fault = "some of the ground hit a fault in Terrella; please report this view";
        return Err(Error::Graphics(fault.to_owned()));
    }
    save(&headless.picture()?.convert(), path)
}

/// As JPEG if the name says so, and else as PNG.
pub(crate) fn save(picture: &RgbImage, path: &Path) -> Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    let encoded = match ImageFormat::from_path(path) {
        Ok(ImageFormat::Jpeg) => {
            picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))
        }
        _ => picture.write_to(&mut bytes, ImageFormat::Png),
    };
    encoded.map_err(|error| Error::bad_file(path, error))?;
    DraftFile::write_file(path, bytes.get_ref())
}
