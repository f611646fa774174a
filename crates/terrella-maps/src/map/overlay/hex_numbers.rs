//! Numbers a page's hexes from its own corner: by column from the left, and then by row from the top.

use std::collections::HashMap;

use glam::{DVec2, IVec2};

use super::hexes::HexCell;
use crate::map::frame::MapFrame;

/// The next hex of a column is within this share of a step of where the last step points.
const MOST_SWERVE: f64 = 0.45;

/// Keeps the hexes whose middles are on the page, in the order of their new numbers.
pub fn number_from_corner(cells: Vec<HexCell>, frame: &MapFrame, cell_px: f64) -> Vec<HexCell> {
    let on_page =
        |cell: HexCell| Some((frame.position_of(cell.centre).filter(|&at| frame.holds(at))?, cell));
    let (points, cells): (Vec<DVec2>, Vec<HexCell>) = cells.into_iter().filter_map(on_page).unzip();
    let places = columns_and_rows(&points, frame.middle(), cell_px);
    let most = places.iter().flatten().max().copied().unwrap_or(1);
    let digits = (most.ilog10() as usize + 1).max(2);
    let mut numbered: Vec<([u32; 2], HexCell)> = places.into_iter().zip(cells).collect();
    numbered.sort_by_key(|&(place, _)| place);
    let cell = |([column, row], cell): ([u32; 2], HexCell)| HexCell {
        number: format!("{column:0digits$}{row:0digits$}"),
        ..cell
    };
    numbered.into_iter().map(cell).collect()
}

/// From 1. The planet's grid lies at any angle to a page, so a column is the line of hexes that is
/// nearest to upright.
fn columns_and_rows(points: &[DVec2], middle: DVec2, cell_px: f64) -> Vec<[u32; 2]> {
    let bucket = |point: DVec2| (point / (2.0 * cell_px)).floor().as_ivec2();
    let mut buckets: HashMap<IVec2, Vec<usize>> = HashMap::new();
    (0..points.len())
        .for_each(|index| buckets.entry(bucket(points[index])).or_default().push(index));
    let near = |point: DVec2| {
        let around =
            (0..9).filter_map(|i| buckets.get(&(bucket(point) + IVec2::new(i % 3, i / 3) - 1)));
        let mut near: Vec<usize> = around.flatten().copied().collect();
        near.sort_by(|&a, &b| points[a].distance(point).total_cmp(&points[b].distance(point)));
        near
    };
    let central = near(middle).first().map_or(middle, |&index| points[index]);
    let steps = near(central).into_iter().skip(1).take(6).map(|index| points[index] - central);
    let steps = steps.map(|step| step * step.y.signum());
    let down = steps
        .max_by(|a, b| a.normalize().y.total_cmp(&b.normalize().y))
        .unwrap_or(DVec2::Y * cell_px);

    let mut firsts: Vec<usize> = (0..points.len()).collect();
    firsts.sort_by(|&a, &b| points[a].dot(down).total_cmp(&points[b].dot(down)));
    let mut is_taken = vec![false; points.len()];
    let mut columns = Vec::<Vec<usize>>::new();
    for first in firsts {
        let mut next = Some(first);
        let mut step = down;
        let mut column = Vec::new();
        while let Some(index) = next.filter(|&index| !std::mem::replace(&mut is_taken[index], true))
        {
            column.push(index);
            let aim = points[index] + step;
            next = near(aim)
                .first()
                .copied()
                .filter(|&of| points[of].distance(aim) < MOST_SWERVE * step.length());
            step = next.map_or(step, |next| points[next] - points[index]);
        }
        columns.extend(Some(column).filter(|column| !column.is_empty()));
    }
    let across = |column: &Vec<usize>| {
        column.iter().map(|&index| points[index].perp_dot(down)).sum::<f64>() / column.len() as f64
    };
    columns.sort_by(|a, b| across(a).total_cmp(&across(b)));
    let mut places = vec![[0; 2]; points.len()];
    for (column, number) in columns.iter().zip(1..) {
        let top = (points[column[0]].y / down.y.max(1.0)) as u32 + 1;
        column.iter().zip(top..).for_each(|(&index, row)| places[index] = [number, row]);
    }
    places
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn neighbours_have_neighbouring_numbers_at_any_angle() {
        for degrees in [0.0f64, 11.0, 29.0, 31.0, 47.0] {
            let axis = |turn: f64| DVec2::from_angle((degrees + turn).to_radians()) * 40.0;
            let all = (0..6400)
                .map(|i| axis(0.0) * f64::from(i % 80 - 40) + axis(60.0) * f64::from(i / 80 - 40));
            let on_page = |at: &DVec2| at.min_element() > 0.0 && at.max_element() < 700.0;
            let points: Vec<DVec2> = all.map(|at| at + 353.0).filter(on_page).collect();
            let places = columns_and_rows(&points, DVec2::splat(350.0), 40.0);
            assert_eq!(places.iter().collect::<HashSet<_>>().len(), points.len());
            assert!(places.iter().any(|of| of[0] == 1) && places.iter().any(|of| of[1] == 1));
            for (a, b) in (0..points.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let apart = [0, 1].map(|axis| places[a][axis].abs_diff(places[b][axis]));
                assert!(
                    points[a].distance(points[b]) > 41.0 || apart[0] <= 1 && apart[1] <= 1,
                    "{degrees}"
                );
            }
        }
    }
}
