//! A region adjacency graph, and the order in which its regions merge.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::AddAssign;

use glam::{DVec2, DVec3, Vec2, Vec3A};

use crate::algorithms::UnionFind;
use crate::base::math::{lerp, ramp};

/// Between these shares of gaps, a broken line turns into a row of letters or waves, which parts nothing.
const GAP_SHARES: [f32; 2] = [0.04, 0.3];
/// A change of colour keeps this share of its strength, since a coast may fade in places.
const BROKEN_CONTRAST: f32 = 0.7;
/// A region with this share of blue may be a sea.
const LEAST_BLUE_SHARE: f32 = 0.35;
/// What a line's boldness counts for, beside a contrast of colour.
const INK_WEIGHT: f32 = 0.5;
/// Makes open areas merge before a gap in a line is reached. By then the gap is a small part of a long border.
const NARROWNESS_WEIGHT: f32 = 0.03;

/// Sums over a region's pixels.
#[derive(Clone, Copy)]
pub(super) struct Superpixel {
    pub area: f32,
    pub paint: DVec3,
    /// The same two sums, of its blue pixels.
    pub blue_area: f32,
    pub blue_paint: DVec3,
    pub ink: f32,
    /// Its length along the edge of the map.
    pub rim: f32,
    pub centre: DVec2,
    /// Of the box that holds it.
    pub corners: [Vec2; 2],
    /// The pixel that is farthest from any edge, and how far.
    pub heart: usize,
    pub clearance: f32,
}

impl Superpixel {
    pub const EMPTY: Self = Self {
        area: 0.0,
        paint: DVec3::ZERO,
        blue_area: 0.0,
        blue_paint: DVec3::ZERO,
        ink: 0.0,
        rim: 0.0,
        centre: DVec2::ZERO,
        corners: [Vec2::MAX, Vec2::MIN],
        heart: 0,
        clearance: -1.0,
    };

    pub fn absorb(&mut self, other: &Self) {
        self.area += other.area;
        self.paint += other.paint;
        self.blue_area += other.blue_area;
        self.blue_paint += other.blue_paint;
        self.ink += other.ink;
        self.rim += other.rim;
        self.centre += other.centre;
        self.corners =
            [self.corners[0].min(other.corners[0]), self.corners[1].max(other.corners[1])];
        if other.clearance > self.clearance {
            self.heart = other.heart;
            self.clearance = other.clearance;
        }
    }

    pub fn sum<'a>(regions: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Self::EMPTY;
        regions.into_iter().for_each(|region| sum.absorb(region));
        sum
    }

    pub fn centroid(&self) -> Vec2 {
        (self.centre / f64::from(self.area.max(1.0))).as_vec2()
    }

    pub fn rgb(&self) -> Vec3A {
        (self.paint / f64::from(self.area.max(1.0))).as_vec3a()
    }

    /// The colour of its blue part, if that is much of it. A sea may fade into a dark corner.
    pub fn blue(&self) -> Option<Vec3A> {
        (self.blue_area > LEAST_BLUE_SHARE * self.area)
            .then(|| (self.blue_paint / f64::from(self.blue_area)).as_vec3a())
    }
}

/// Sums along the border between two regions.
#[derive(Clone, Copy, Default)]
pub(super) struct SuperpixelBorder {
    pub length: f32,
    pub contrast: f32,
    pub boldness: f32,
    pub narrowness: f32,
    /// The length that lies away from any edge. A wide gap counts for more than its length.
    pub open: f32,
}

impl SuperpixelBorder {
    /// How much it looks like a coast, on average.
    pub fn strength(&self) -> f32 {
        let length = self.length.max(1.0);
        let wholeness = ramp(GAP_SHARES[1], GAP_SHARES[0], self.open / length);
        let edge = lerp(BROKEN_CONTRAST, 1.0, wholeness) * self.contrast
            + wholeness * INK_WEIGHT * self.boldness;
        (edge + NARROWNESS_WEIGHT * self.narrowness) / length
    }

    /// Whatever gaps it has.
    pub fn unbroken_strength(&self) -> f32 {
        (self.contrast + INK_WEIGHT * self.boldness) / self.length.max(1.0)
    }

    pub fn is_mostly_ink(&self) -> bool {
        INK_WEIGHT * self.boldness > self.contrast
    }

    pub fn mean_contrast(&self) -> f32 {
        self.contrast / self.length.max(1.0)
    }

    pub fn mean_boldness(&self) -> f32 {
        self.boldness / self.length.max(1.0)
    }
}

impl AddAssign for SuperpixelBorder {
    fn add_assign(&mut self, other: Self) {
        self.length += other.length;
        self.contrast += other.contrast;
        self.boldness += other.boldness;
        self.narrowness += other.narrowness;
        self.open += other.open;
    }
}

pub(super) struct Graph {
    pub regions: Vec<Superpixel>,
    pub borders: Vec<([u32; 2], SuperpixelBorder)>,
}

/// Two clusters become one, where two of their regions touch.
pub(super) struct Merge {
    pub regions: [u32; 2],
    /// The strength of the clusters' border. It never falls from one merge to the next.
    pub level: f32,
}

impl Graph {
    /// The graph of some sets of regions, and the set of each region.
    pub fn contracted(&self, sets: UnionFind) -> (Self, Vec<u32>) {
        let mut regions = Vec::new();
        let mut set_of_root = vec![None; self.regions.len()];
        let mut set_of = sets.into_roots();
        for (set, region) in set_of.iter_mut().zip(&self.regions) {
            *set = *set_of_root[*set as usize].get_or_insert_with(|| {
                regions.push(Superpixel::EMPTY);
                regions.len() as u32 - 1
            });
            regions[*set as usize].absorb(region);
        }
        let mut borders = BTreeMap::<[u32; 2], SuperpixelBorder>::new();
        for (ends, border) in &self.borders {
            let [one, other] = ends.map(|region| set_of[region as usize]);
            if one != other {
                *borders.entry([one.min(other), one.max(other)]).or_default() += *border;
            }
        }
        (Self { regions, borders: borders.into_iter().collect() }, set_of)
    }

    /// The same, of the connected pieces in which some label is the same.
    pub fn pieces<T: PartialEq>(&self, label: impl Fn(usize) -> T) -> (Self, Vec<u32>) {
        let mut sets = UnionFind::new(self.regions.len());
        for &([one, other], _) in &self.borders {
            if label(one as usize) == label(other as usize) {
                sets.union(one, other);
            }
        }
        self.contracted(sets)
    }

    /// Each border twice, with the region on this side and the region on that.
    pub fn sides(&self) -> impl Iterator<Item = (usize, usize, &SuperpixelBorder)> {
        self.borders.iter().flat_map(|(ends, border)| {
            let [one, other] = ends.map(|region| region as usize);
            [(one, other, border), (other, one, border)]
        })
    }

    /// Agglomerative clustering by average linkage: the weakest border goes first, and a border is as
    /// strong as its mean. So a coast with a gap in it still holds.
    pub fn merges(&self) -> Vec<Merge> {
        // Each cluster's neighbours: their whole border, and the index of its weakest stretch.
        let mut neighbours =
            vec![BTreeMap::<u32, (SuperpixelBorder, usize)>::new(); self.regions.len()];
        let mut queue = BinaryHeap::new();
        // Floats that are not negative sort as their bits do.
        let key = |border: &SuperpixelBorder| border.strength().to_bits();
        for (index, &([one, other], border)) in self.borders.iter().enumerate() {
            neighbours[one as usize].insert(other, (border, index));
            neighbours[other as usize].insert(one, (border, index));
            queue.push(Reverse((key(&border), one, other)));
        }
        let mut merges: Vec<Merge> = Vec::new();
        while let Some(Reverse((queued, one, other))) = queue.pop() {
            let current = neighbours[one as usize].get(&other);
            let Some(&(border, weakest)) = current.filter(|(border, _)| key(border) == queued)
            else {
                continue;
            };
            let level = merges.last().map_or(0.0, |last| last.level).max(border.strength());
            merges.push(Merge { regions: self.borders[weakest].0, level });
            let mut pair = [one, other];
            pair.sort_by_key(|&cluster| neighbours[cluster as usize].len());
            let [gone, kept] = pair;
            for (third, (mut border, mut weakest)) in std::mem::take(&mut neighbours[gone as usize])
            {
                neighbours[third as usize].remove(&gone);
                if third == kept {
                    continue;
                }
                if let Some(&(more, rival)) = neighbours[kept as usize].get(&third) {
                    border += more;
                    weakest = std::cmp::min_by_key(weakest, rival, |&at| key(&self.borders[at].1));
                }
                neighbours[kept as usize].insert(third, (border, weakest));
                neighbours[third as usize].insert(kept, (border, weakest));
                queue.push(Reverse((key(&border), kept, third)));
            }
        }
        merges
    }
}
