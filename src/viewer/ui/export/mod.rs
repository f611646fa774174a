//! Taking the world away. The page fills a [`Form`], which becomes a product and its options.

mod area;
mod arranging;
mod form;
mod options;
mod order;
mod outline;
mod page;
mod photo;
mod product_kind;
mod saved_pages;
mod secrets;
mod state;

use std::path::PathBuf;

use terrella_maps::formats::export::export;
use terrella_places::WorldState;
use terrella_planet::files::inputs::InputFiles;
use terrella_planet::{Error, Progress};

use super::Workbench;
use super::files::Purpose;
use super::widgets::Task;
use crate::viewer::Globe;
use crate::viewer::photo::{Photo, save};
pub use area::view_shares;
pub use arranging::{arrange, arranging_rows};
pub use form::Form;
pub use options::hex_rows;
pub use outline::{draw as outline, handles};
pub use page::{previewed, show as page};
pub use photo::show as photo_mode;
pub use product_kind::ProductKind;
pub use saved_pages::follow_page;
use secrets::secrets_switch;
pub use state::ExportState;

const BUSY: &str = "Another export is still running";

/// An export, a screenshot or a photo. It waits until the world has caught up with the document.
pub fn request(bench: &mut Workbench, globe: &mut Globe, purpose: Purpose, path: PathBuf) {
    if matches!(purpose, Purpose::Export) && bench.exporter.is_busy() {
        return bench.notices.tell(BUSY);
    }
    bench.exporter.waiting.push((purpose, path));
    start_waiting(bench, globe);
}

pub fn start_waiting(bench: &mut Workbench, globe: &mut Globe) {
    if bench.exporter.waiting.is_empty() || globe.generator.progress().is_some() {
        return;
    }
    let waiting = std::mem::take(&mut bench.exporter.waiting);
    let Some(world) = globe.generator.world_of(bench.document.plan()) else {
        return bench.notices.fail("The export failed", "the world has not been made");
    };
    let world = world.amended(bench.document.amendments());
    for (purpose, path) in waiting {
        match purpose {
            Purpose::Export => start_export(bench, globe, world.clone(), path),
            _ => start_picture(bench, globe, purpose, path),
        }
    }
}

fn start_export(bench: &mut Workbench, globe: &Globe, world: WorldState, path: PathBuf) {
    let order = bench.preferences.export.order(&globe.display, bench.preferences.units);
    let markers = bench.document.markers().clone();
    let job = move |progress: &Progress| {
        export(&world, &markers, &order, &path, &InputFiles::default(), progress)
    };
    bench.exporter.task = Some(Task::start(&globe.waker, job));
}

/// A screenshot is the globe's next frame, unless that shows secrets which it must not have.
fn start_picture(bench: &mut Workbench, globe: &mut Globe, purpose: Purpose, path: PathBuf) {
    let with_secrets = bench.preferences.export.with_secrets && !globe.display.for_players;
    let hides_more = bench.document.has_secrets() && !globe.display.for_players && !with_secrets;
    let exporter = &mut bench.exporter;
    let screen_px = (globe.screen.max - globe.screen.min) * globe.screen.pixels_per_point;
    let size = match purpose {
        Purpose::Photo => exporter.photo_mode.size,
        _ if hides_more => screen_px.to_array(),
        _ => {
            let inputs = InputFiles::default().with_picture_of(&bench.document.plan().recipe);
            let frame = globe.screenshot();
            exporter.screenshot = Some(Task::start(&globe.waker, move |_| {
                inputs.refuse_as_output(&path)?;
                let picture =
                    frame.recv().map_err(|_| Error::Graphics("nothing was drawn".to_owned()))??;
                save(&picture, &path).map(|()| (path, None))
            }));
            return;
        }
    };
    let size = size.map(|pixels| pixels.round() as u32);
    exporter.photo =
        Photo::of(globe, bench.document.markers().clone(), with_secrets).map(|photo| {
            Task::start(&globe.waker, move |progress| {
                photo.save(size, &path, progress).map(|note| (path, note))
            })
        });
}
