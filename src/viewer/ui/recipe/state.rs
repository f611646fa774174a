//! The recipe that is being edited.

use terrella_places::document::{Document, Edit};
use terrella_planet::{Recipe, updated};

use super::previews::Previews;

const MOST_HISTORY: usize = 24;

pub struct RecipePage {
    pub draft: Recipe,
    /// The last recipe of each seed that was tried, the oldest first.
    pub(crate) history: Vec<Recipe>,
    pub(crate) previews: Previews,
    /// The seeds on offer, while the gallery is open.
    pub(crate) gallery: Vec<Recipe>,
    /// The recipe as text, while that is being edited.
    pub(crate) text: Option<String>,
    pub(crate) is_text_new: bool,
}

impl RecipePage {
    pub fn new(draft: Recipe) -> Self {
        Self {
            history: vec![draft.clone()],
            draft,
            previews: Previews::default(),
            gallery: Vec::new(),
            text: None,
            is_text_new: false,
        }
    }

    /// Makes a recipe the draft, and enters it in the history.
    pub fn set(&mut self, recipe: Recipe) {
        match self.history.iter_mut().find(|known| known.seed == recipe.seed) {
            Some(known) => *known = recipe.clone(),
            None => self.history.push(recipe.clone()),
        }
        self.history.drain(..self.history.len().saturating_sub(MOST_HISTORY));
        self.draft = recipe;
    }

    /// Enters any change to the draft in the document's history.
    pub fn record(&self, document: &mut Document) {
        if self.draft != *document.settings() {
            document.amend(Edit::Settings(Box::new(self.draft.clone())));
        }
    }

    /// Has a recipe's preview taken again, now that its real world is on screen.
    pub fn redraw(&mut self, recipe: &Recipe) {
        self.previews.retire(recipe);
    }

    pub(crate) fn try_seed(&mut self, seed: String) {
        // The seed that is left keeps whatever was done to it.
        self.set(self.draft.clone());
        self.set(updated!(Recipe { seed, ..self.draft.clone() }));
    }
}

/// A word that can be said and remembered.
pub(crate) fn random_seed() -> String {
    use std::hash::{BuildHasher, RandomState};
    const LETTERS: [&[u8]; 2] = [b"bdfghklmnprstvz", b"aeiou"];
    let random = RandomState::new();
    let letter = |place: usize| {
        let letters = LETTERS[place % 2];
        char::from(letters[random.hash_one(place) as usize % letters.len()])
    };
    (0..7).map(letter).collect()
}
