//! The parts of an area that a disc cannot reach from its body: what a morphological opening takes
//! away. In the sea they are gulfs, and on land peninsulas.

use terrella_planet::sphere::Field;

use crate::gazetteer::basins::WatershedBasin;
use crate::gazetteer::cells::{components, distances_km};
use crate::gazetteer::land::SurveyGrid;

/// Shares of the disc's radius. A lobe's core lies this far beyond the disc, which parts it from the
/// next along the coast; and it is this wide, or else it belongs to a smaller disc.
const CORE_BEYOND: f32 = 0.35;
const LEAST_HALF_WIDTH: f32 = 0.28;
const FARTHEST_BEYOND: f32 = 5.0;

pub(super) struct Lobe {
    pub cells: Vec<u32>,
    pub heart: usize,
    pub tip: usize,
    /// How far the tip lies beyond the disc, as a share of its radius.
    pub length: f32,
}

/// Each cell's index among some basins.
pub(super) fn labels(land: &SurveyGrid, basins: &[WatershedBasin]) -> Field<Option<u32>> {
    let mut labels = Field::filled(&land.grid, None);
    for (basin, index) in basins.iter().zip(0..) {
        basin.cells.iter().for_each(|&cell| labels[cell as usize] = Some(index));
    }
    labels
}

/// `depth_km` is the distance inside the area. A lobe is a lesser part of one of its `basins`.
pub(super) fn lobes(
    land: &SurveyGrid,
    depth_km: &Field<f32>,
    (basins, labels): (&[WatershedBasin], &Field<Option<u32>>),
    radius_km: f32,
) -> Vec<Lobe> {
    let limit_km = (1.0 + FARTHEST_BEYOND) * radius_km;
    let is_centre = |cell: usize| depth_km[cell] >= radius_km;
    let away_km = distances_km(&land.places, is_centre, |cell| depth_km[cell] > 0.0, limit_km);
    let beyond = |cell: usize| away_km[cell].min(limit_km) / radius_km - 1.0;
    let core = |cell: usize| {
        labels[cell]
            .filter(|&own| beyond(cell) > CORE_BEYOND && is_centre(basins[own as usize].top()))
    };
    let rings =
        (CORE_BEYOND * radius_km / terrella_planet::terrain::cell_km(&land.grid)).round() as usize;
    let mut is_taken = vec![false; land.grid.cell_count()];
    let lobe = |mut cells: Vec<u32>| {
        let own = labels[cells[0] as usize];
        let mut done = 0;
        for _ in 0..rings {
            for index in std::mem::replace(&mut done, cells.len())..done {
                for next in land.grid.around(cells[index] as usize) {
                    let is_mouth =
                        labels[next] == own && (0.0..=CORE_BEYOND).contains(&beyond(next));
                    if is_mouth && !std::mem::replace(&mut is_taken[next], true) {
                        cells.push(next as u32);
                    }
                }
            }
        }
        let most = |of: &dyn Fn(usize) -> f32| {
            cells.iter().map(|&cell| cell as usize).max_by(|&a, &b| of(a).total_cmp(&of(b)))
        };
        let heart = most(&|cell| depth_km[cell] * beyond(cell).min(0.6))?;
        let tip = most(&beyond)?;
        let is_lesser = 5 * cells.len() < 2 * basins[own? as usize].cells.len();
        (is_lesser && depth_km[heart] > LEAST_HALF_WIDTH * radius_km).then(|| Lobe {
            length: beyond(tip),
            cells,
            heart,
            tip,
        })
    };
    components(&land.grid, core).into_iter().filter_map(lobe).collect()
}

/// Remembers the size of the area that each cell was last named in, so that nearly the same ground
/// is not named twice.
pub(super) struct Named(Vec<u32>);

impl Named {
    pub fn new(land: &SurveyGrid) -> Self {
        Self(vec![u32::MAX; land.grid.cell_count()])
    }

    /// Returns whether these cells are new, or far less than what was named there before.
    pub fn add(&mut self, cells: &[u32], heart: usize) -> bool {
        let is_new = self.0[heart] / 3 > cells.len() as u32;
        if is_new {
            cells.iter().for_each(|&cell| self.0[cell as usize] = cells.len() as u32);
        }
        is_new
    }
}
