//! New words that sound like a list of others: a Markov chain on their letters.

use super::{NameRng, capitalised};

const LONGEST: usize = 12;
/// After this many names that were taken, it looks back one letter and not two, which gives more.
const PATIENCE: u32 = 12;

pub(super) fn word(words: &[String], attempt: u32, rng: &mut NameRng) -> String {
    let memory = if attempt < PATIENCE { 2 } else { 1 };
    // Spaces stand before and after each word.
    let padded = |word: &String| format!("  {} ", word.trim().to_lowercase()).chars().collect();
    let models: Vec<Vec<char>> = words.iter().map(padded).collect();
    let mut letters = vec![' '; 2];
    while letters.len() < LONGEST + 2 {
        let last = &letters[letters.len() - memory..];
        let follows = |three: &&[char]| three[2 - memory..2] == *last;
        let threes = models.iter().flat_map(|model| model.windows(3));
        let next: Vec<char> = threes.filter(follows).map(|three| three[2]).collect();
        match next.get(rng.index(next.len())) {
            Some(' ') if letters.len() < 6 && rng.share() < 0.8 => letters.truncate(2),
            Some(' ') | None => break,
            Some(&letter) => letters.push(letter),
        }
    }
    capitalised(&letters[2..].iter().collect::<String>())
}
