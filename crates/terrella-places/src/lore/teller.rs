//! Repeatable choices of words and years.

use std::collections::BTreeMap;
use terrella_planet::base::hash::Seed;

use crate::gazetteer::{NameRng, NamedPlace};
use crate::world_state::chronicle::ToldEvent;

/// A stream of choices about one topic of one place, so that no other topic can shift them.
pub(super) struct Teller(NameRng);

impl Teller {
    pub fn on(key: u32, topic: &str) -> Self {
        Self(NameRng(key ^ Seed::from_text(topic).key()))
    }

    pub fn share(&mut self) -> f32 {
        self.0.share()
    }

    pub fn key(&mut self) -> u32 {
        self.share();
        self.0.0
    }

    pub fn is_likely(&mut self, chance: f32) -> bool {
        self.share() < chance
    }

    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + (self.share() * (high - low).max(0) as f32) as i32
    }

    pub fn pick<'a, T>(&mut self, from: &'a [T]) -> Option<&'a T> {
        from.get(self.0.index(from.len()))
    }

    /// Keeps one of the choices in each `[one|another]`, which may be nested.
    pub fn say(&mut self, pattern: &str) -> String {
        let mut text = pattern.to_owned();
        while let Some((start, end)) =
            text.find(']').and_then(|end| Some((text[..end].rfind('[')?, end)))
        {
            let chosen = self.0.one_of(&text[start + 1..end]).to_owned();
            text.replace_range(start..=end, &chosen);
        }
        text
    }

    pub fn event(&mut self, year: i32, kind: &str, pattern: &str) -> ToldEvent {
        ToldEvent { year, kind: kind.to_owned(), text: self.say(pattern), trace: None }
    }

    /// With what a place's page says of it.
    pub fn marked(&mut self, event: ToldEvent, place: &NamedPlace, pattern: &str) -> ToldEvent {
        ToldEvent { trace: Some((place.id.to_string(), self.say(pattern))), ..event }
    }
}

/// How a text stands for a place.
pub(super) fn link(place: &NamedPlace) -> String {
    format!("{{{}}}", place.id)
}

/// Such as "a, b and c".
pub(super) fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let words: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// Each once, the commonest first.
pub(super) fn commonest<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    words.for_each(|word| *counts.entry(word).or_default() += 1);
    let mut words: Vec<&str> = counts.keys().copied().collect();
    words.sort_by_key(|word| std::cmp::Reverse(counts[word]));
    words
}
