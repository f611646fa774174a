//! The markers on the globe: the overlay scene laid out for the camera, as sprites to draw.

use std::collections::HashMap;
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, unbounded};
use glam::{DVec2, DVec3, Vec2};

use super::camera::{Pose, Surface};
use crate::Marker;
use crate::map::overlay::pins::Sprite;
use crate::map::overlay::{Fonts, Placed, Placer, Scene};
use crate::streaming::Waker;

const LONGEST_NAME: usize = 40;
/// Past this many lettered names, those that are not in use are dropped.
const NAMES_KEPT: usize = 2000;
/// More would keep the first names waiting behind those of a view that has gone.
const MOST_WAITING: usize = 128;
/// Sprites are for this many pixels a point at most.
const LARGEST_UNIT: f64 = 6.0;

/// A sprite to draw, in pixels from the globe's top left.
#[derive(Clone)]
pub(crate) struct Stamp {
    pub sprite: Arc<Sprite>,
    pub corner: Vec2,
    /// The pin that it belongs to, and how far that is along the line of sight. Where the ground
    /// hides the pin, it hides the sprite.
    pub spot: Vec2,
    pub depth_m: f32,
    pub is_chosen: bool,
}

impl PartialEq for Stamp {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sprite, &other.sprite)
            && (self.corner, self.depth_m, self.is_chosen)
                == (other.corner, other.depth_m, other.is_chosen)
    }
}

/// Letters names at one scale on a thread of its own, since it may have to read the system's fonts.
struct Letterer {
    unit: f64,
    dot: Arc<Sprite>,
    /// None while it is waited for.
    sprites: HashMap<Arc<str>, Option<Arc<Sprite>>>,
    waiting: usize,
    requests: Sender<Arc<str>>,
    results: Receiver<(Arc<str>, Sprite)>,
}

impl Letterer {
    fn new(unit: f64, waker: Waker) -> Self {
        let ((requests, names), (outbox, results)) = (unbounded::<Arc<str>>(), unbounded());
        std::thread::spawn(move || {
            let mut fonts = Fonts::new();
            for name in &names {
                let sprite = Sprite::name(&mut fonts, &name, unit);
                if outbox.send((name, sprite)).is_ok() && names.is_empty() {
                    waker.wake();
                }
            }
        });
        let dot = Arc::new(Sprite::dot(unit));
        Self { unit, dot, sprites: HashMap::new(), waiting: 0, requests, results }
    }

    fn keep(&mut self, (name, sprite): (Arc<str>, Sprite)) {
        self.sprites.insert(name, Some(Arc::new(sprite)));
        self.waiting -= 1;
    }

    fn measure(&mut self, name: &Arc<str>) -> Option<DVec2> {
        if let Some(sprite) = self.sprites.get(name) {
            return sprite.as_ref().map(|sprite| sprite.size.as_dvec2());
        }
        if self.waiting < MOST_WAITING && self.requests.send(name.clone()).is_ok() {
            self.sprites.insert(name.clone(), None);
            self.waiting += 1;
        }
        None
    }
}

#[derive(Default)]
pub(crate) struct Labels {
    waker: Waker,
    markers: Arc<Vec<Marker>>,
    chosen: Option<usize>,
    letterer: Option<Letterer>,
    pub scene: Scene,
    /// In points from the globe's top left.
    pub pins: Vec<(usize, DVec2)>,
    /// Back to front.
    pub stamps: Vec<Stamp>,
}

impl Labels {
    pub fn new(waker: Waker) -> Self {
        Self { waker, ..Self::default() }
    }

    pub fn show(&mut self, markers: &Arc<Vec<Marker>>, chosen: Option<usize>) {
        if !Arc::ptr_eq(markers, &self.markers) || chosen != self.chosen {
            self.scene = Scene::of(markers, chosen, LONGEST_NAME);
            (self.markers, self.chosen) = (markers.clone(), chosen);
            self.waker.wake();
        }
    }

    /// Blocks for the names that are being lettered. Returns whether there were any.
    pub fn wait(&mut self) -> bool {
        let Some(letterer) = &mut self.letterer else { return false };
        let lettered: Vec<_> = letterer.results.iter().take(letterer.waiting).collect();
        lettered.into_iter().map(|result| letterer.keep(result)).count() > 0
    }

    pub(super) fn lay_out(&mut self, pose: &Pose, pixels_per_point: f64, surface: Surface) {
        (self.pins, self.stamps) = Default::default();
        if self.markers.is_empty() {
            return;
        }
        let unit = pixels_per_point.min(LARGEST_UNIT);
        self.letterer.take_if(|letterer| letterer.unit != unit);
        let letterer = self.letterer.get_or_insert_with(|| Letterer::new(unit, self.waker.clone()));
        while let Ok(result) = letterer.results.try_recv() {
            letterer.keep(result);
        }

        let position = |direction: DVec3| direction * (pose.radius_m + surface(direction));
        let project = |direction: DVec3| {
            let may_be_seen = !pose.is_past_horizon(direction * pose.top_radius_m());
            let point = may_be_seen.then(|| pose.project_if_seen(position(direction)))??;
            Some(point * pixels_per_point)
        };
        let (mut placer, mut measured) =
            (Placer::new(pose.size * pixels_per_point, unit), Vec::new());
        let placed = self.scene.lay_out(&mut placer, project, |name| {
            measured.push(name.clone());
            letterer.measure(name)
        });
        if letterer.sprites.len() > NAMES_KEPT + measured.len() {
            measured.sort_unstable();
            letterer.sprites.retain(|name, _| measured.binary_search(name).is_ok());
        }

        for Placed { marker, direction, spot, name, label, .. } in
            placed.into_iter().rev().filter(Placed::is_shown)
        {
            let depth_m = (position(direction) - pose.eye).dot(pose.forward) as f32;
            let stamp = |sprite: &Arc<Sprite>, corner: DVec2| Stamp {
                sprite: sprite.clone(),
                corner: corner.round().as_vec2(),
                spot: spot.as_vec2(),
                depth_m,
                is_chosen: self.chosen == Some(marker),
            };
            self.stamps.push(stamp(&letterer.dot, spot - letterer.dot.size.as_dvec2() / 2.0));
            let lettering = letterer.sprites.get(&name).and_then(Option::as_ref);
            self.stamps
                .extend(lettering.zip(label).map(|(sprite, area)| stamp(sprite, area.corner)));
            self.pins.push((marker, spot / pixels_per_point));
        }
    }
}
