//! A seeded watershed: land and sea grow from their seeds, over every border that is under a level.

use super::Painting;
use super::graph::{Graph, Superpixel};
use crate::algorithms::UnionFind;
use crate::terrain::import::Shows;

/// A superpixel, and what it shows.
pub(super) type WatershedSeed = (usize, Shows);

pub(super) struct Segments {
    pub graph: Graph,
    of_superpixel: Vec<u32>,
    /// `None` for a segment that no seed has reached.
    pub shows: Vec<Option<Shows>>,
}

impl Segments {
    /// Land and sea never merge. Of two markers in one superpixel, the later holds.
    pub fn flood(painting: &Painting, level: f32, markers: &[WatershedSeed]) -> Self {
        let superpixels = &painting.superpixels.graph;
        let mut sets = UnionFind::new(superpixels.regions.len());
        let mut marks = vec![None; superpixels.regions.len()];
        markers.iter().for_each(|&(superpixel, shows)| marks[superpixel] = Some(shows));
        for merge in painting.merges.iter().take_while(|merge| merge.level < level) {
            let [one, other] = merge.regions.map(|region| sets.find(region));
            let sides = [one, other].map(|root| marks[root as usize]);
            if !matches!(sides, [Some(one), Some(other)] if one != other) {
                marks[sets.union(one, other) as usize] = sides[0].or(sides[1]);
            }
        }
        let (graph, of_superpixel) = superpixels.contracted(sets);
        let mut shows = vec![None; graph.regions.len()];
        for &(superpixel, marked) in markers {
            shows[of_superpixel[superpixel] as usize] = Some(marked);
        }
        Self { graph, of_superpixel, shows }
    }

    pub fn holding(&self, superpixel: usize) -> usize {
        self.of_superpixel[superpixel] as usize
    }

    pub fn is_sea(&self, segment: usize) -> bool {
        self.shows[segment] == Some(Shows::Sea)
    }

    pub fn numbered(&self) -> impl Iterator<Item = (usize, &Superpixel)> {
        self.graph.regions.iter().enumerate()
    }

    pub fn sea(&self) -> Superpixel {
        Superpixel::sum(
            self.numbered().filter(|&(at, _)| self.is_sea(at)).map(|(_, region)| region),
        )
    }
}
