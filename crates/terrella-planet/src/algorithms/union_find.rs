//! Disjoint sets of indices, with path halving.

pub(crate) struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// The least member of a set stands for it.
    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// Returns the member that stands for both.
    pub fn union(&mut self, one: u32, other: u32) -> u32 {
        let [one, other] = [one, other].map(|member| self.find(member));
        self.parents[one.max(other) as usize] = one.min(other);
        one.min(other)
    }

    /// For each member, the one that stands for its set.
    pub fn into_roots(mut self) -> Vec<u32> {
        (0..self.parents.len() as u32).map(|member| self.find(member)).collect()
    }
}
