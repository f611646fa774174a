//! What the flat map shows.

use bevy_egui::egui::{PointerButton, Rect, Response};
use glam::DVec2;
use terrella_maps::map::paint::MapView;
use terrella_maps::map::{MapOptions, Order};
use terrella_places::Marker;
use terrella_planet::LatLon;

use crate::globe::background::Same;
use crate::viewer::ui::widgets::{MapTexture, WorldQuery, to_point};

/// The room that the flat map has taken.
pub enum FlatMapRoom {
    /// With the room that is left under it, if it shows and a card fits there.
    Beside(Option<Rect>),
    Fills(Rect),
}

type FlatMapQuestion = (Order<MapOptions>, MapView, Same<Vec<Marker>>);

#[derive(Default)]
pub struct FlatMap {
    pub(super) shows_page: bool,
    /// The logarithm of how many times larger it is than what would just fit.
    pub(super) closeness: f64,
    /// From the map's middle to what is in the middle of its room, in shares of its size.
    pan: DVec2,
    pub(super) whole: WorldQuery<FlatMapQuestion, (FlatMapQuestion, MapTexture)>,
    pub(super) closeup: WorldQuery<FlatMapQuestion, (FlatMapQuestion, MapTexture)>,
    /// Places all over it, the middle one first, while it has the window.
    pub in_view: Vec<LatLon>,
    /// Under the pointer, when it was last over the map.
    pub metres_per_point: Option<f64>,
    /// Whether the pointer was dragging something on the page in the last frame.
    pub(super) is_arranging: bool,
}

impl FlatMap {
    pub fn show_page(&mut self, shows_page: bool) {
        if shows_page != self.shows_page {
            *self = Self { shows_page, ..Self::default() };
        }
    }

    /// Follows the wheel and any drag that pans. Returns the whole map's top left and its size.
    pub(super) fn steer(
        &mut self,
        room: Rect,
        shape: DVec2,
        response: &Response,
        pans: bool,
    ) -> [DVec2; 2] {
        let room_size = to_point(room.size().to_pos2());
        let middle = to_point(room.center());
        let size_at = |closeness: f64| shape * (room_size / shape).min_element() * closeness.exp();
        if let Some(pointer) = response.hover_pos().map(to_point) {
            let turn = response.ctx.input(|input| {
                f64::from(input.smooth_scroll_delta.y) * ZOOM_A_POINT
                    + f64::from(input.zoom_delta()).ln()
            });
            let closeness = (self.closeness + turn)
                .clamp(0.0, if self.shows_page { 8f64.ln() } else { MOST_ZOOM.ln() });
            self.pan +=
                (pointer - middle) * (size_at(self.closeness).recip() - size_at(closeness).recip());
            self.closeness = closeness;
        }
        let size = size_at(self.closeness);
        if pans || !response.dragged_by(PointerButton::Primary) {
            self.pan -= to_point(response.drag_delta().to_pos2()) / size;
        }
        let most = (0.5 - 0.5 * room_size / size).max(DVec2::ZERO);
        self.pan = self.pan.clamp(-most, most);
        [middle - size * (0.5 + self.pan), size]
    }
}

pub(super) const MOST_ZOOM: f64 = 8000.0;
pub(super) const ZOOM_A_POINT: f64 = 0.004;
