//! Deflate (RFC 1951) that looks only for runs of one byte, as zlib's `Z_RLE` does. A shaded map's
//! filtered rows repeat nothing else, so this is both smaller and several times faster. miniz_oxide's
//! own `RLE` strategy gives the same size in 2.9 times the time (125 ms against 44, for 13.5 MB of rows).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Each block has its own Huffman code.
const BLOCK_BYTES: usize = 1 << 16;
const SYMBOLS: usize = 286;
const END_OF_BLOCK: usize = 256;
const SHORTEST_RUN: usize = 3;
const LONGEST_RUN: usize = 258;
const LONGEST_CODE: u32 = 15;
/// A token is a symbol, with a run's extra bits above these.
const SYMBOL_BITS: u32 = 9;

/// Blocks of which none is marked as the last, and which end on a whole byte.
pub(super) fn deflate_runs(bytes: &[u8]) -> Vec<u8> {
    let mut out = Bits::default();
    let mut tokens = Vec::with_capacity(BLOCK_BYTES + 1);
    for block in bytes.chunks(BLOCK_BYTES) {
        find_tokens(block, &mut tokens);
        write_block(&tokens, &mut out);
    }
    // An empty stored block.
    out.push(0, 3);
    out.bytes.extend(&out.held.to_le_bytes()[..out.count.div_ceil(8) as usize]);
    out.bytes.extend([0, 0, 0xff, 0xff]);
    out.bytes
}

fn find_tokens(mut bytes: &[u8], tokens: &mut Vec<u16>) {
    tokens.clear();
    while let [byte, rest @ ..] = bytes {
        tokens.push(u16::from(*byte));
        bytes = rest;
        // Few bytes start a run, so this branch is predicted.
        while bytes.first_chunk().is_some_and(|next| *next == [*byte; SHORTEST_RUN + 1]) {
            let length = bytes.iter().take(LONGEST_RUN).take_while(|&next| next == byte).count();
            tokens.push(run_token(length));
            bytes = &bytes[length..];
        }
    }
    tokens.push(END_OF_BLOCK as u16);
}

/// Lengths have four symbols to an octave, but for the longest, which has its own.
fn run_token(length: usize) -> u16 {
    if length == LONGEST_RUN {
        return SYMBOLS as u16 - 1;
    }
    let excess = length - SHORTEST_RUN;
    let extra_bits = (excess | 4).ilog2() as usize - 2;
    let symbol = END_OF_BLOCK + 1 + 4 * extra_bits + (excess >> extra_bits);
    (symbol | (excess % (1 << extra_bits)) << SYMBOL_BITS) as u16
}

/// Those that follow a symbol's code: a run's extra bits, and one bit for its distance.
fn bits_after(symbol: usize) -> u32 {
    match symbol {
        ..=END_OF_BLOCK => 0,
        _ if symbol == SYMBOLS - 1 => 1,
        _ => 1 + ((symbol - END_OF_BLOCK - 1) as u32 / 4).saturating_sub(1),
    }
}

fn write_block(tokens: &[u16], out: &mut Bits) {
    let symbol_of = |token: u16| usize::from(token) % (1 << SYMBOL_BITS);
    let mut counts = [0; 1 << SYMBOL_BITS];
    tokens.iter().for_each(|&token| counts[symbol_of(token)] += 1);
    let lengths = code_lengths(&counts[..SYMBOLS]);

    // Not the last, dynamic, and how many symbols, distances and code lengths are listed.
    for (value, bits) in [(0, 1), (2, 2), (SYMBOLS as u32 - 257, 5), (2 - 1, 5), (19 - 4, 4)] {
        out.push(value, bits);
    }
    // The three ways to repeat a code length go unused, so that each of the 16 lengths has 4 bits.
    (0..19).for_each(|index| out.push(if index < 3 { 0 } else { 4 }, 3));
    lengths.iter().chain(&[1, 1]).for_each(|&length| out.push(reversed(length, 4), 4));

    let mut codes = [(0, 0, 0); 1 << SYMBOL_BITS];
    let mut next = 0;
    for length in 1..=LONGEST_CODE {
        for symbol in (0..SYMBOLS).filter(|&symbol| lengths[symbol] == length) {
            codes[symbol] = (reversed(next, length), length, length + bits_after(symbol));
            next += 1;
        }
        next *= 2;
    }
    for &token in tokens {
        let (code, length, bits) = codes[symbol_of(token)];
        out.push(code | u32::from(token >> SYMBOL_BITS) << length, bits);
    }
}

/// Huffman's algorithm, on counts that are flattened until no code is too long.
fn code_lengths(counts: &[u32]) -> Vec<u32> {
    let used = counts.iter().enumerate().filter(|(_, count)| **count > 0);
    let mut trees: BinaryHeap<_> = used.map(|(symbol, &count)| Reverse((count, symbol))).collect();
    let mut parents = vec![None; counts.len()];
    while let (Some(Reverse(one)), Some(Reverse(other))) = (trees.pop(), trees.pop()) {
        let joined = parents.len();
        (parents[one.1], parents[other.1]) = (Some(joined), Some(joined));
        parents.push(None);
        trees.push(Reverse((one.0 + other.0, joined)));
    }
    let mut lengths = vec![0; parents.len()];
    for (node, parent) in parents.into_iter().enumerate().rev() {
        lengths[node] = parent.map_or(0, |parent| lengths[parent] + 1);
    }
    lengths.truncate(counts.len());
    if lengths.iter().all(|&length| length <= LONGEST_CODE) {
        lengths
    } else {
        code_lengths(&counts.iter().map(|count| count.div_ceil(2)).collect::<Vec<_>>())
    }
}

/// Huffman codes are sent from their highest bit, and all else from its lowest.
fn reversed(code: u32, length: u32) -> u32 {
    code.reverse_bits() >> (u32::BITS - length)
}

#[derive(Default)]
struct Bits {
    bytes: Vec<u8>,
    held: u64,
    count: u32,
}

impl Bits {
    #[inline(always)]
    fn push(&mut self, value: u32, bits: u32) {
        self.held |= u64::from(value) << self.count;
        self.count += bits;
        if self.count >= u32::BITS {
            self.bytes.extend_from_slice(&(self.held as u32).to_le_bytes());
            self.held >>= u32::BITS;
            self.count -= u32::BITS;
        }
    }
}

#[cfg(test)]
mod tests {
    use terrella_planet::base::hash::hash1;

    use super::*;

    #[test]
    fn runs_of_every_length_and_very_rare_bytes_inflate_again() {
        let runs = (1..600).flat_map(|length| vec![length as u8; length]).collect();
        // Each byte is half as common as the last, which would make codes too long.
        let rare = (1..200_000u32).map(|i| i.trailing_zeros() as u8).collect();
        let noise = (0..100_000).map(|i| hash1(1, i) as u8).collect();
        for bytes in [vec![], vec![7], vec![0; 200_000], runs, rare, noise] {
            let stream = [deflate_runs(&bytes), vec![0x03, 0x00]].concat();
            assert!(miniz_oxide::inflate::decompress_to_vec(&stream).unwrap() == bytes);
        }
    }
}
