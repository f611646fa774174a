//! The globe and its renderer with no window.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use image::RgbaImage;
use terrella_places::document::Disclosed;
use terrella_places::{Marker, WorldState};
use terrella_planet::{Error, Progress, Result};

use super::globe::{Globe, Screen};
use crate::cli::launch::{Launch, LoadWorld};
use crate::globe::GpuBudget;
use crate::globe::background::Waker;
use crate::globe::prepared_world::{PreparedWorld, Stage};
use crate::globe::render::{Adapter, Compiling, PIECE_SIDE, RenderFrame, Renderer};

pub(super) const DEFAULT_SIZE: [u32; 2] = [1280, 720];
/// The picture, its copy without alpha, and its file.
const BYTES_A_PIXEL: u64 = 10;

pub(super) struct Headless {
    pub globe: Globe,
    pub markers: Arc<Vec<Marker>>,
    /// How many secrets its pictures leave out.
    pub secrets_note: Option<String>,
    /// Cancels [`Self::settle`].
    pub progress: Progress,
    renderer: Renderer,
    fault: Arc<OnceLock<String>>,
}

impl Headless {
    pub fn new(
        adapter: &Adapter,
        budget: GpuBudget,
        world: Arc<WorldState>,
        screen: Screen,
    ) -> Result<Self> {
        let (gpu, fault) = adapter.open()?;
        let mut globe = Globe::new(budget, Waker::default());
        globe.screen = screen;
        globe.amendments = world.amendments.clone();
        globe.display.labels = false;
        globe.display.near_towns = false;
        globe.show(PreparedWorld::new(world, Stage::Finished));
        let (markers, progress) = Default::default();
        Ok(Self {
            globe,
            markers,
            secrets_note: None,
            progress,
            renderer: Renderer::new(gpu, Compiling::InPlace),
            fault,
        })
    }

    /// Makes or opens the world, and sets the view that was asked for.
    pub fn launch(
        launch: Launch,
        load: LoadWorld,
        adapter: &Adapter,
        budget: GpuBudget,
    ) -> Result<Self> {
        let screen = screen_of(launch.view.size(DEFAULT_SIZE))?;
        let (world, mut annotations) = load(&launch.source)?;
        let at =
            launch.view.at.as_ref().map(|at| at.find(&world, &annotations.markers)).transpose()?;
        annotations.view.at = at.or(annotations.view.at);
        let flags = launch.view.standing(&world, &annotations.markers, at);
        let mut headless = Self::new(adapter, budget, Arc::new(world), screen)?;
        headless.globe.follow_flags(&flags, annotations.view);
        let looks = &launch.view.looks;
        headless
            .show_markers(Arc::new(annotations.markers), looks.with_secrets && !looks.for_players);
        Ok(headless)
    }

    pub fn show_markers(&mut self, markers: Arc<Vec<Marker>>, with_secrets: bool) {
        let radius_km = self.globe.camera.pose().radius_m / 1000.0;
        let disclosed = Disclosed::of(&markers, &self.globe.amendments, radius_km, with_secrets);
        self.secrets_note = disclosed.note();
        self.globe.amendments = disclosed.amendments;
        self.globe.labels.show(&disclosed.markers.into(), None, false);
        self.markers = markers;
    }

    /// Loads all the detail that the view wants.
    pub fn settle(&mut self) -> Result<()> {
        loop {
            let is_moving = self.globe.advance(f64::INFINITY);
            self.globe.take_frame().into_iter().for_each(|mut f| self.renderer.load(&mut f));
            self.renderer.finish();
            self.check()?;
            self.progress.creep();
            self.progress.check()?;
            match self.globe.shown.as_ref().map(|shown| &shown.streamer) {
                Some(streamer) if is_moving || !streamer.is_settled() => streamer.wait_for_tile(),
                _ if self.globe.is_naming() => std::thread::sleep(Duration::from_millis(5)),
                _ => return Ok(()),
            }
        }
    }

    pub fn draw(&mut self, frame: Option<RenderFrame>) -> Result<()> {
        if let Some(frame) = frame {
            self.renderer.draw(frame);
        }
        self.renderer.finish();
        self.check()
    }

    /// What is loaded now. Alpha is 255 on the ground and 0 in the sky.
    pub fn picture(&mut self) -> Result<RgbaImage> {
        self.picture_in_pieces(PIECE_SIDE)
    }

    pub fn picture_in_pieces(&mut self, piece_side: u32) -> Result<RgbaImage> {
        let picture = match self.globe.take_frame() {
            Some(frame) => self.renderer.picture(frame, piece_side, &self.progress),
            None => self.renderer.read(),
        };
        self.check().and(picture)
    }

    fn check(&self) -> Result<()> {
        let failed = |fault| Err(Error::Graphics(format!("drawing failed: {fault}")));
        self.fault.get().map_or(Ok(()), failed)
    }
}

/// Refuses a size that there is no memory for.
pub(super) fn screen_of([width, height]: [u32; 2]) -> Result<Screen> {
    let bytes = u64::from(width) * u64::from(height) * BYTES_A_PIXEL;
    terrella_planet::base::memory::reserve(bytes, "a picture of this size")?;
    Ok(Screen::of_size(width, height))
}
