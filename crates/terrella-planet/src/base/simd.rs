//! `#[apply(vectorised)]` compiles a function once for each width of vector, and picks at run time
//! the widest that the processor has. Rust neither fuses nor reorders float arithmetic, so every
//! width gives the same bits.

use glam::{DVec3, Vec3};
pub use macro_rules_attribute::apply;

pub use crate::vectorised;

#[macro_export]
macro_rules! vectorised {
    ($function:item) => {
        #[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
        $function
    };
}

/// How many scattered places are worked on at once.
pub const BATCH: usize = 16;

/// A batch of vectors, as an array for each axis.
#[derive(Clone, Copy)]
pub struct Batch3<T>(pub [[T; BATCH]; 3]);

impl Batch3<f64> {
    #[inline(always)]
    pub fn from_fn(vector_of: impl Fn(usize) -> DVec3) -> Self {
        let [mut x, mut y, mut z] = [[0.0; BATCH]; 3];
        for i in 0..BATCH {
            (x[i], y[i], z[i]) = vector_of(i).into();
        }
        Self([x, y, z])
    }

    /// The vectors of up to a batch of items. The last is repeated to fill it.
    #[inline(always)]
    pub fn of<I: Copy>(items: &[I], vector_of: impl Fn(I) -> DVec3) -> Self {
        let [mut x, mut y, mut z] = [[0.0; BATCH]; 3];
        for i in 0..BATCH {
            (x[i], y[i], z[i]) = vector_of(items[i.min(items.len() - 1)]).into();
        }
        Self([x, y, z])
    }

    #[inline(always)]
    pub fn get(&self, i: usize) -> DVec3 {
        DVec3::new(self.0[0][i], self.0[1][i], self.0[2][i])
    }

    #[inline(always)]
    pub fn map(&self, change: impl Fn(DVec3) -> DVec3) -> Self {
        Self::from_fn(|i| change(self.get(i)))
    }
}

impl Batch3<f32> {
    #[inline(always)]
    pub fn get(&self, i: usize) -> Vec3 {
        Vec3::new(self.0[0][i], self.0[1][i], self.0[2][i])
    }
}

/// The values at up to a batch of places. The last is repeated to fill it.
#[inline(always)]
pub fn gathered<T: Copy>(row: &[T], places: &[usize]) -> [T; BATCH] {
    let mut values = [row[places[places.len() - 1]]; BATCH];
    values.iter_mut().zip(places).for_each(|(value, &x)| *value = row[x]);
    values
}

/// Lists the places in a row whose values are wanted. It is quick where they are few.
#[inline(always)]
pub fn find_in(row: &[f32], is_wanted: impl Fn(f32) -> bool, found: &mut Vec<usize>) {
    found.clear();
    let (batches, rest) = row.as_chunks::<BATCH>();
    for (batch, values) in batches.iter().enumerate() {
        let mut wanted = 0u32;
        for (i, &value) in values.iter().enumerate() {
            wanted |= u32::from(is_wanted(value)) << i;
        }
        while wanted != 0 {
            found.push(batch * BATCH + wanted.trailing_zeros() as usize);
            wanted &= wanted - 1;
        }
    }
    found.extend((row.len() - rest.len()..row.len()).filter(|&x| is_wanted(row[x])));
}
