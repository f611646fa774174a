//! The globe and its renderer with no window: `terrella render`.

use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use image::buffer::ConvertBuffer;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage, RgbaImage};

use super::display::Quality;
use super::globe::{Globe, Means, Screen};
use super::planet::{Planet, Stage};
use super::render::{Adapter, Compiling, Frame, Renderer};
use crate::formats::draft::Draft;
use crate::streaming::Waker;
use crate::viewer::launch::{Launch, LoadWorld};
use crate::{Error, Result, World};

pub(super) const DEFAULT_SIZE: [u32; 2] = [1280, 720];
/// Tiles enough for the highest quality, looking at the horizon.
const STILL_TILES: u32 = 1100;
const JPEG_QUALITY: u8 = 90;

pub(super) struct Headless {
    pub globe: Globe,
    renderer: Renderer,
    fault: Arc<OnceLock<String>>,
}

impl Headless {
    pub fn new(adapter: &Adapter, means: Means, world: Arc<World>, screen: Screen) -> Result<Self> {
        let (gpu, fault) = adapter.open()?;
        let mut globe = Globe::new(means, Waker::default());
        (globe.screen, globe.amendments, globe.display.labels) =
            (screen, world.amendments.clone(), false);
        globe.show(Planet::new(world, Stage::Finished));
        Ok(Self { globe, renderer: Renderer::new(gpu, Compiling::InPlace), fault })
    }

    /// Makes or opens the world, and sets the view that was asked for.
    pub fn launch(
        launch: Launch,
        load: LoadWorld,
        adapter: &Adapter,
        means: Means,
    ) -> Result<Self> {
        let [width, height] = launch.view.size(DEFAULT_SIZE);
        crate::base::memory::reserve(u64::from(width * height) * 80, "a picture of this size")?;
        let (world, mut annotations) = load(&launch.source)?;
        let at =
            launch.view.at.as_ref().map(|at| at.find(&world, &annotations.markers)).transpose()?;
        annotations.view.at = at.or(annotations.view.at);
        let mut headless =
            Self::new(adapter, means, Arc::new(world), Screen::of_size(width, height))?;
        headless.globe.follow_flags(&launch.view, annotations.view);
        headless.globe.labels.show(
            &Arc::new(annotations.markers),
            None,
            launch.view.looks.for_players,
        );
        Ok(headless)
    }

    /// Loads all the detail that the view wants.
    pub fn settle(&mut self) -> Result<()> {
        loop {
            let is_moving = self.globe.advance(f64::INFINITY);
            Frame::take(&mut self.globe).into_iter().for_each(|mut f| self.renderer.load(&mut f));
            self.renderer.finish();
            self.check()?;
            match self.globe.shown.as_ref().map(|shown| &shown.streamer) {
                Some(streamer) if is_moving || !streamer.is_settled() => streamer.wait_for_tile(),
                _ if self.globe.is_naming() => std::thread::sleep(Duration::from_millis(5)),
                _ => return Ok(()),
            }
        }
    }

    pub fn draw(&mut self, frame: Option<Frame>) -> Result<()> {
        if let Some(frame) = frame {
            self.renderer.draw(frame);
        }
        self.renderer.finish();
        self.check()
    }

    /// What is loaded now. Alpha is 255 on the ground and 0 in the sky.
    pub fn picture(&mut self) -> Result<RgbaImage> {
        let frame = Frame::take(&mut self.globe);
        self.draw(frame)?;
        self.renderer.read()
    }

    fn check(&self) -> Result<()> {
        let failed = |fault| Err(Error::Graphics(format!("drawing failed: {fault}")));
        self.fault.get().map_or(Ok(()), failed)
    }
}

/// Writes the window's picture, once its detail has loaded.
pub(crate) fn write_picture(launch: Launch, load: LoadWorld, path: &Path) -> Result<()> {
    let adapter = Adapter::find()?;
    let means = Means {
        quality: Quality::High,
        tile_budget_bytes: adapter.budget_bytes(STILL_TILES),
        worker_threads: rayon::current_num_threads(),
    };
    let mut headless = Headless::launch(launch, load, &adapter, means)?;
    headless.globe.shown.iter_mut().for_each(|shown| shown.streamer.skip_backlog());
    headless.settle()?;
    if headless.globe.counts().failed > 0 {
        let fault = "some of the ground hit a fault in Terrella; please report this command";
        return Err(Error::Graphics(fault.to_owned()));
    }
    let picture: RgbImage = headless.picture()?.convert();
    let mut bytes = Cursor::new(Vec::new());
    let encoded = match ImageFormat::from_path(path) {
        Ok(ImageFormat::Jpeg) => {
            picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))
        }
        _ => picture.write_to(&mut bytes, ImageFormat::Png),
    };
    encoded.map_err(|error| Error::bad_file(path, error))?;
    Draft::write_file(path, bytes.get_ref())
}
