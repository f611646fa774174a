//! Takes the flow from a stream whose water a lake or a landform has captured. Its valley stays, as a wind gap.

use super::reach::{RiverReach, Vertex};

/// The shares of its flow that a beheaded stream has gathered again in each reach after the dry one.
/// Any more of them would reach past the apron.
const REGAINED: [f32; 2] = [0.12, 0.45];

/// Where a stream has lost its flow, and the greatest that arrives there all the same.
struct BeheadedStream {
    vertex: (u32, u64),
    bank_key: u32,
    arriving_m3s: f32,
}

impl BeheadedStream {
    fn below(reach: &RiverReach) -> Self {
        Self { vertex: reach.to.identity(), bank_key: reach.bank_key, arriving_m3s: 0.0 }
    }
}

/// Dries the captured reaches among those with at least `least_m3s`. Their streams start again below them.
pub(crate) fn behead(
    reaches: &mut [RiverReach],
    least_m3s: f32,
    is_captured: impl Fn(usize, &RiverReach) -> bool,
) {
    let mut heads = Vec::new();
    for (index, reach) in reaches.iter_mut().enumerate() {
        if reach.discharge_m3s >= least_m3s && is_captured(index, reach) {
            reach.discharge_m3s = 0.0;
            heads.push(BeheadedStream::below(reach));
        }
    }
    for share in REGAINED {
        if heads.is_empty() {
            return;
        }
        heads.sort_unstable_by_key(|head| head.vertex);
        let at = |heads: &[BeheadedStream], vertex: &Vertex| {
            let first = heads.partition_point(|head| head.vertex < vertex.identity());
            let count = heads[first..].iter().take_while(|head| head.vertex == vertex.identity());
            first..first + count.count()
        };
        for reach in reaches.iter().filter(|reach| reach.discharge_m3s > 0.0) {
            for index in at(&heads, &reach.to) {
                heads[index].arriving_m3s = heads[index].arriving_m3s.max(reach.discharge_m3s);
            }
        }
        let mut next = Vec::new();
        for reach in reaches.iter_mut().filter(|reach| reach.discharge_m3s > 0.0) {
            let here = &heads[at(&heads, &reach.from)];
            if let Some(head) = here.iter().find(|head| head.bank_key == reach.bank_key) {
                reach.discharge_m3s =
                    head.arriving_m3s.max(share * reach.discharge_m3s).min(reach.discharge_m3s);
                next.push(BeheadedStream::below(reach));
            }
        }
        heads = next;
    }
}
