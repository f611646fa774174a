//! Splits an area at its necks or its saddles: a watershed, simplified by persistence.
//!
//! Every cell climbs to a summit of some field. A summit keeps its cells only if it stands far enough
//! above the saddle that joins it to a higher one. On heights that gives peaks and passes; on the
//! distance from the shore, seas and straits.

use rayon::prelude::*;
use terrella_planet::algorithms::height_key;
use terrella_planet::sphere::Field;
use terrella_planet::terrain::cell_km;

const NONE: u32 = u32::MAX;

pub(super) struct WatershedBasin {
    /// The highest first.
    pub cells: Vec<u32>,
    /// The cell where it meets a basin with a higher summit, and that basin's index.
    pub saddle: Option<(usize, usize)>,
}

impl WatershedBasin {
    pub fn top(&self) -> usize {
        self.cells[0] as usize
    }
}

/// What decides whether a summit stands alone.
pub(super) struct Standing {
    /// The summit's.
    pub cell: usize,
    pub top: f32,
    pub saddle: f32,
    /// Nominal, and rough.
    pub area_km2: f32,
}

struct MergeTreePeak {
    cell: u32,
    top: f32,
    count: u32,
    /// The saddle's cell, and the summit on its other side.
    way_out: Option<(u32, u32)>,
}

/// Union and find.
fn root(links: &mut [u32], mut of: u32) -> u32 {
    while links[of as usize] != of {
        links[of as usize] = links[links[of as usize] as usize];
        of = links[of as usize];
    }
    of
}

/// The basins of the cells where a field is above 0.
pub(super) fn basins(
    field: &Field<f32>,
    stands_alone: impl Fn(Standing) -> bool,
) -> Vec<WatershedBasin> {
    let inside = (0..field.len()).filter(|&cell| field[cell] > 0.0);
    let mut keys: Vec<u64> = inside.map(|cell| !height_key(field[cell], cell)).collect();
    keys.par_sort_unstable();
    let order: Vec<u32> = keys.into_iter().map(|key| !key as u32).collect();
    let (summit_of, mut summits) = descend(field, &order);

    let cell_km2 = 0.85 * cell_km(field.grid()).powi(2);
    let mut owners: Vec<u32> = (0..summits.len() as u32).collect();
    for index in (0..summits.len()).rev() {
        let MergeTreePeak { cell, top, count, way_out: Some((saddle, other)) } = summits[index]
        else {
            continue;
        };
        let area_km2 = count as f32 * cell_km2;
        if !stands_alone(Standing {
            cell: cell as usize,
            top,
            saddle: field[saddle as usize],
            area_km2,
        }) {
            owners[index] = root(&mut owners, other);
            summits[owners[index] as usize].count += count;
        }
    }

    let mut numbers = vec![NONE; summits.len()];
    let mut kept = Vec::<(u32, Vec<u32>)>::new();
    for cell in order {
        let owner = root(&mut owners, summit_of[cell as usize]);
        if numbers[owner as usize] == NONE {
            numbers[owner as usize] = kept.len() as u32;
            kept.push((owner, Vec::new()));
        }
        kept[numbers[owner as usize] as usize].1.push(cell);
    }
    let basin = |(owner, cells): (u32, Vec<u32>)| {
        let saddle = summits[owner as usize].way_out.map(|(cell, other)| {
            (cell as usize, numbers[root(&mut owners, other) as usize] as usize)
        });
        WatershedBasin { cells, saddle }
    };
    kept.into_iter().map(basin).collect()
}

/// Goes down from the highest cell. Returns each cell's summit, and the summits, highest first.
fn descend(field: &Field<f32>, order: &[u32]) -> (Vec<u32>, Vec<MergeTreePeak>) {
    let mut summit_of = vec![NONE; field.len()];
    let mut summits = Vec::<MergeTreePeak>::new();
    // Summits that are joined above the present level, under the highest of them.
    let mut joined: Vec<u32> = Vec::new();
    for &cell in order {
        let around = field.grid().around(cell as usize);
        let above = || around.into_iter().filter(|&next| summit_of[next] != NONE);
        let Some(uphill) = above().max_by(|&a, &b| field[a].total_cmp(&field[b])) else {
            summit_of[cell as usize] = summits.len() as u32;
            joined.push(summits.len() as u32);
            summits.push(MergeTreePeak {
                cell,
                top: field[cell as usize],
                count: 1,
                way_out: None,
            });
            continue;
        };
        let own = summit_of[uphill];
        for other in above().map(|next| summit_of[next]).filter(|&other| other != own) {
            let ours = root(&mut joined, own);
            let theirs = root(&mut joined, other);
            if ours != theirs {
                let (lower, beyond) = if ours > theirs { (ours, other) } else { (theirs, own) };
                summits[lower as usize].way_out = Some((cell, beyond));
                joined[lower as usize] = ours.min(theirs);
            }
        }
        summit_of[cell as usize] = own;
        summits[own as usize].count += 1;
    }
    (summit_of, summits)
}
