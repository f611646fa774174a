//! Breadth-first flood fill, and connected components.

use super::neighbours::{Connectivity, Neighbours};

/// The first nodes and all that they lead to, the nearest first. `claim(from, to)` says whether the
/// flood goes on to a neighbour, and must say so only once for each.
pub fn flood_fill(
    grid: &impl Neighbours,
    connectivity: Connectivity,
    mut nodes: Vec<usize>,
    mut claim: impl FnMut(usize, usize) -> bool,
) -> Vec<usize> {
    let mut done = 0;
    while let Some(&node) = nodes.get(done) {
        nodes.extend(grid.touching(node, connectivity).filter(|&next| claim(node, next)));
        done += 1;
    }
    nodes
}

/// The groups of touching nodes that share a label. `None` is in no group.
pub fn components<T: PartialEq>(
    grid: &impl Neighbours,
    connectivity: Connectivity,
    label: impl Fn(usize) -> Option<T>,
) -> Vec<Vec<u32>> {
    let mut is_seen = vec![false; grid.node_count()];
    let mut groups = Vec::new();
    for first in 0..grid.node_count() {
        if is_seen[first] {
            continue;
        }
        let own @ Some(_) = label(first) else { continue };
        is_seen[first] = true;
        let group = flood_fill(grid, connectivity, vec![first], |_, next| {
            let joins = !is_seen[next] && label(next) == own;
            is_seen[next] |= joins;
            joins
        });
        groups.push(group.into_iter().map(|node| node as u32).collect());
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::RasterSize;
    use crate::sphere::Grid;

    #[test]
    fn corners_join_groups_only_when_asked_and_rows_do_not_wrap() {
        let label = |node: usize| [0, 2, 3, 7].contains(&node).then_some(());
        let groups = |connectivity| components(&RasterSize([3, 3]), connectivity, label);
        assert_eq!(groups(Connectivity::Sides), [vec![0, 3], vec![2], vec![7]]);
        assert_eq!(groups(Connectivity::SidesAndCorners), [vec![0, 3, 7], vec![2]]);
    }

    #[test]
    fn a_hemisphere_is_one_group_across_the_cubes_edges() {
        let grid = Grid::new(8, 1.0);
        let groups =
            components(&grid, Connectivity::Sides, |cell| Some(grid.direction(cell).z > 0.0));
        assert_eq!(groups.iter().map(Vec::len).collect::<Vec<_>>(), [192, 192]);
    }
}
