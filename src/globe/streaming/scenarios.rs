//! Flights through the streamer, with real worker threads and cheap tiles.

use std::collections::BTreeMap;
use std::sync::Arc;

use crossbeam_channel::{Receiver, unbounded};
use glam::{DVec2, DVec3};
use terrella_detail::HeightScale;
use terrella_planet::sphere::Face;

use super::patch::PatchId;
use super::*;

const RADIUS_M: f64 = 6_371_000.0;
const PLACE: DVec3 = DVec3::new(0.8, 0.36, 0.48);
const ORBIT_M: f64 = 2e7;

fn level_tile(id: TileId, height_m: f32) -> PackedTile {
    let words = vec![0; SLOT_SAMPLES * SLOT_SAMPLES];
    let heights = HeightScale { base_m: height_m, step_m: 1.0 };
    PackedTile { id, heights, shape: words.clone(), cover: words }
}

/// Looking straight down, with a field of view of about 50°.
fn above(place: DVec3, altitude_m: f64) -> Viewpoint {
    let (right, up) = place.any_orthonormal_pair();
    Viewpoint {
        eye: place * (RADIUS_M + altitude_m),
        forward: -place,
        sides: [right, -right, up, -up].map(|axis| (axis - 0.47 * place).normalize()),
        reach: 600.0,
        exaggeration: 1.0,
        has_shadows: false,
    }
}

/// A streamer, and what an atlas that took all its uploads would hold.
struct SimulatedFlight {
    streamer: Streamer,
    atlas: BTreeMap<u32, (TileId, f32)>,
    height_m: f32,
    /// The height of the world before this one.
    earlier_m: f32,
}

impl SimulatedFlight {
    fn new(budget_tiles: usize) -> Self {
        Self::making(budget_tiles, 10.0, |_| ())
    }

    fn making(
        budget: usize,
        height_m: f32,
        first: impl Fn(TileId) + Send + Sync + 'static,
    ) -> Self {
        let tree = Quadtree { radius_m: RADIUS_M, simple_levels: 8..=9, finest_level: 19 };
        let roots = TileId::all_at(8).map(|id| level_tile(id, height_m)).collect();
        let make = Arc::new(move |TileRequest { id, .. }| {
            first(id);
            level_tile(id, height_m)
        });
        let streamer = Streamer::new(tree, roots, budget * TILE_BYTES, 1, make, Waker::default());
        Self { streamer, atlas: BTreeMap::new(), height_m, earlier_m: height_m }
    }

    /// Its one worker makes a tile for each permit, and says which.
    fn gated(height_m: f32) -> (Self, crossbeam_channel::Sender<()>, Receiver<TileId>) {
        let (permit, permits) = unbounded();
        let (report, started) = unbounded();
        let flight = Self::making(200, height_m, move |id| {
            let _ = report.send(id);
            let _ = permits.recv();
        });
        (flight, permit, started)
    }

    /// One frame, checked for everything that must hold in any frame.
    fn frame(&mut self, viewpoint: &Viewpoint) {
        self.streamer.update(viewpoint, 0.1);
        for Upload { slot, tile } in self.streamer.take_uploads() {
            assert!(slot < self.streamer.slot_count());
            self.atlas.insert(slot, (tile.id, tile.heights.base_m));
        }
        let patches = self.streamer.patches();
        for source in patches.iter().flat_map(|patch| [patch.fine, patch.coarse]) {
            assert_eq!(self.atlas[&source.slot], (source.id, source.heights.base_m));
            assert!([self.height_m, self.earlier_m].contains(&source.heights.base_m));
        }
        let altitude_m = viewpoint.eye.length() - RADIUS_M;
        for side in viewpoint.sides {
            let seen = viewpoint.eye.normalize() * RADIUS_M + side * 0.4 * altitude_m.min(2e6);
            let (face, chart) = Face::locate(seen);
            let covers = |id: PatchId| id.face == face && (chart / id.size()).as_uvec2() == id.at;
            assert_eq!(patches.iter().filter(|patch| covers(patch.id)).count(), 1);
        }
        let counts = self.streamer.counts();
        assert!(counts.bytes <= counts.bytes_budget);
    }

    fn settle(&mut self, viewpoint: &Viewpoint) -> Counts {
        for _ in 0..20_000 {
            self.frame(viewpoint);
            if self.streamer.is_settled() {
                return self.streamer.counts();
            }
            self.streamer.wait_for_tile();
        }
        panic!("never settled: {:?}", self.streamer.counts());
    }
}

#[test]
fn approaching_loads_ever_finer_tiles_and_leaving_evicts_them() {
    let mut flight = SimulatedFlight::new(200);
    assert_eq!(flight.settle(&above(PLACE, ORBIT_M)).resident, 0);
    let levels = [2e6, 2e5, 2e4, 2e3].map(|m| flight.settle(&above(PLACE, m)).deepest_level);
    assert_eq!(levels, [11, 14, 18, 19]);
    assert_eq!(flight.streamer.surface_m(PLACE), 10.0);

    let near = flight.streamer.counts();
    flight.settle(&above(PLACE, 1.3e4));
    let wavering = flight.settle(&above(PLACE, 1e4));
    let backed_off = flight.settle(&above(PLACE, 1.3e4));
    assert_eq!((backed_off.evicted, backed_off.made), (wavering.evicted, wavering.made));

    let gone = flight.settle(&above(PLACE, ORBIT_M));
    assert!(near.resident > 10);
    assert_eq!((gone.resident, gone.evicted), (0, gone.made));
}

#[test]
fn the_whole_simple_world_arrives_unasked_and_stays() {
    let mut flight = SimulatedFlight::new(8);
    while flight.streamer.counts().simple_resident < 30 {
        flight.frame(&above(PLACE, ORBIT_M));
        flight.streamer.wait_for_tile();
    }
    let counts = flight.settle(&above(-PLACE, 1e4));
    assert_eq!((counts.simple_resident, counts.simple_total), (30, 30));
}

#[test]
fn the_tile_at_the_centre_of_the_view_is_made_first() {
    let (mut flight, _permit, started) = SimulatedFlight::gated(10.0);
    let centre = Face(0).direction(DVec2::new(0.44, 0.56));
    flight.frame(&above(centre, 3e6));
    assert_eq!(started.recv().unwrap(), TileId::locate(centre, 9).0);
}

#[test]
fn a_fast_spin_cancels_what_it_leaves_behind() {
    let (mut flight, permit, _started) = SimulatedFlight::gated(10.0);
    (0..24).for_each(|_| permit.send(()).unwrap());
    while flight.streamer.counts().simple_resident < 30 {
        flight.frame(&above(PLACE, ORBIT_M));
        flight.streamer.wait_for_tile();
    }
    let place =
        |step: i32| DVec3::new(f64::from(step).cos(), f64::from(step).sin(), 0.3).normalize();
    (0..=40).for_each(|step| flight.frame(&above(place(step), 1e6)));
    assert!(flight.streamer.counts().cancelled >= 38);
    drop(permit);
    let spun = flight.settle(&above(place(40), 1e6));
    let direct = SimulatedFlight::new(200).settle(&above(place(40), 1e6));
    assert!(spun.made <= direct.made + 1 && spun.deepest_level == direct.deepest_level);
}

#[test]
fn a_full_budget_is_kept_and_the_camera_still_gets_new_ground() {
    let mut flight = SimulatedFlight::new(14);
    for step in 0..12 {
        let place = (PLACE + DVec3::Z * 0.004 * f64::from(step)).normalize();
        let counts = flight.settle(&above(place, 3e4));
        assert!(counts.deepest_level >= 13, "{counts:?}");
    }
    let counts = flight.streamer.counts();
    assert!(counts.bytes_peak == counts.bytes_budget && counts.evicted > 0);
}

#[test]
fn a_new_world_in_mid_flight_shows_nothing_of_the_old_and_frees_its_workers() {
    let (mut old, permit, started) = SimulatedFlight::gated(500.0);
    old.frame(&above(PLACE, 1e5));
    started.recv().unwrap();
    let SimulatedFlight { atlas, streamer, .. } = old;
    drop((streamer, permit));
    let mut new = SimulatedFlight { atlas, ..SimulatedFlight::new(200) };
    assert_eq!(new.settle(&above(PLACE, 1e5)).deepest_level, 15);
    assert!(started.recv().is_err(), "the old worker went on to another tile");
}

#[test]
fn a_worker_that_panics_costs_one_tile() {
    let cursed = TileId::locate(PLACE, 12).0;
    let mut flight = SimulatedFlight::making(200, 10.0, move |id| assert_ne!(id, cursed));
    let counts = flight.settle(&above(PLACE, 1e4));
    assert_eq!((counts.failed, counts.deepest_level), (1, 11));
    assert_eq!(flight.settle(&above(-PLACE, 1e4)).deepest_level, 19);
}

#[test]
fn a_changed_world_fades_in_over_the_old_one_and_is_never_blurrier() {
    let mut flight = SimulatedFlight::new(200);
    let near = above(PLACE, 2e4);
    let mut before = flight.settle(&near);
    // The same size of world, then a larger one, then a smaller.
    for (height_m, finest_simple) in [(20.0, 9), (30.0, 10), (40.0, 8)] {
        let tree = Quadtree { simple_levels: 8..=finest_simple, ..flight.streamer.tree.clone() };
        let roots = TileId::all_at(8).map(|id| level_tile(id, height_m)).collect();
        flight.streamer.change_world(
            tree,
            roots,
            Arc::new(move |TileRequest { id, .. }| level_tile(id, height_m)),
            &|_| true,
        );
        flight.earlier_m = flight.height_m;
        flight.height_m = height_m;
        let mut has_blended = false;
        while !flight.streamer.is_settled() {
            flight.frame(&near);
            assert_eq!(flight.streamer.counts().deepest_level, before.deepest_level);
            let blends = |p: &DrawnPatch| p.fine.id == p.coarse.id && p.fine.slot != p.coarse.slot;
            has_blended |= flight.streamer.patches().iter().any(|p| blends(p) && p.fade < 1.0);
            flight.streamer.wait_for_tile();
        }
        let mut shown = flight.streamer.patches().iter().flat_map(|p| [p.fine, p.coarse]);
        assert!(has_blended && shown.all(|source| source.heights.base_m == height_m));
        assert_eq!(flight.streamer.surface_m(PLACE), f64::from(height_m));
        before = flight.streamer.counts();
    }
}

#[test]
fn only_the_tiles_that_have_changed_are_made_again() {
    let mut flight = SimulatedFlight::new(200);
    let near = above(PLACE, 2e4);
    let before = flight.settle(&near);
    let changed = TileId::locate(PLACE, before.deepest_level).0;
    let (asked, requests) = crossbeam_channel::unbounded();
    let height_m = flight.height_m;
    let make = Arc::new(move |TileRequest { id, .. }| {
        asked.send(id).unwrap();
        level_tile(id, height_m)
    });
    let roots = TileId::all_at(8).map(|id| level_tile(id, height_m)).collect();
    let tree = flight.streamer.tree.clone();
    let simple = tree.simple_levels.clone();
    flight.streamer.change_world(tree, roots, make, &|id| id == changed);
    flight.settle(&near);
    // The simple world's backlog may not have been finished before.
    let made: Vec<TileId> = requests.try_iter().filter(|id| !simple.contains(&id.level)).collect();
    assert_eq!(made, [changed]);
}

#[test]
fn a_still_view_foresees_which_tiles_get_children() {
    let mut flight = SimulatedFlight::new(400);
    let (asked, requests) = unbounded();
    let height_m = flight.height_m;
    let make = Arc::new(move |request: TileRequest| {
        let _ = asked.send(request);
        level_tile(request.id, height_m)
    });
    let roots = TileId::all_at(8).map(|id| level_tile(id, height_m)).collect();
    flight.streamer.change_world(flight.streamer.tree.clone(), roots, make, &|_| true);
    flight.settle(&Viewpoint { sides: [-PLACE; 4], ..above(PLACE, 2e4) });
    let streamed: Vec<TileRequest> = requests.try_iter().filter(|made| made.id.level > 9).collect();
    let childless: Vec<_> = streamed.iter().filter(|made| !made.expects_children).collect();
    assert!(childless.len() * 3 > streamed.len());
    assert!(childless.iter().all(|leaf| streamed.iter().all(|made| made.id.parent() != leaf.id)));
}
