//! Flow accumulation.

/// `links` gives each node after all that drain into it, with the node that it drains to.
/// `outflow(node, next, inflow)` is what leaves a node, and is what `totals` then holds for it.
#[inline]
pub fn accumulate_flow(
    links: impl Iterator<Item = (usize, Option<usize>)>,
    totals: &mut [f32],
    mut outflow: impl FnMut(usize, Option<usize>, f32) -> f32,
) {
    for (node, next) in links {
        totals[node] = outflow(node, next, totals[node]);
        if let Some(next) = next {
            totals[next] += totals[node];
        }
    }
}
