//! What the user has yet to be told.

use std::time::{Duration, Instant};

use terrella_planet::terrain::import::{OVERRIDING_FLAGS, PLACING_FLAGS, PROJECTING_FLAG};

use crate::viewer::ui::widgets::words;

const NEWS_LASTS: Duration = Duration::from_secs(5);
const MOST_NOTICES: usize = 4;

#[derive(PartialEq)]
pub(super) enum NoticeKind {
    /// Goes by itself at this time.
    News(Instant),
    /// Goes with its world.
    Note,
    /// Has this heading.
    Failure(&'static str),
}

#[derive(Default)]
pub struct Notices(pub(super) Vec<(NoticeKind, String)>);

impl Notices {
    pub fn tell(&mut self, news: impl Into<String>) {
        self.0.retain(|(kind, _)| !matches!(kind, NoticeKind::News(_)));
        self.push(NoticeKind::News(Instant::now() + NEWS_LASTS), news.into());
    }

    pub fn fail(&mut self, heading: &'static str, cause: impl ToString) {
        bevy::log::warn!("{heading}: {}", cause.to_string());
        self.withdraw(heading);
        self.push(NoticeKind::Failure(heading), words::capitalised(&cause.to_string()));
    }

    pub fn withdraw(&mut self, heading: &'static str) {
        self.0.retain(|(kind, _)| *kind != NoticeKind::Failure(heading));
    }

    pub fn show_notes(&mut self, notes: &[String]) {
        self.0.retain(|(kind, _)| *kind != NoticeKind::Note);
        if !notes.is_empty() {
            let notes: Vec<String> = notes.iter().map(|note| words::capitalised(note)).collect();
            let in_the_window = "open the picture again";
            self.push(
                NoticeKind::Note,
                notes
                    .join("\n")
                    .replace(OVERRIDING_FLAGS, in_the_window)
                    .replace(PLACING_FLAGS, in_the_window)
                    .replace(PROJECTING_FLAG, in_the_window),
            );
        }
    }

    /// Stays until it is dismissed, or until other land comes.
    pub fn note(&mut self, note: String) {
        self.push(NoticeKind::Note, note);
    }

    pub fn retract(&mut self, note: &str) {
        self.0.retain(|(_, text)| text != note);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, text)| text.as_str())
    }

    fn push(&mut self, kind: NoticeKind, text: String) {
        self.0.push((kind, text));
        self.0.drain(..self.0.len().saturating_sub(MOST_NOTICES));
    }
}
