//! Keeps a copy of unsaved work up to date, and offers what an earlier run left.

use std::path::PathBuf;

use bevy_egui::egui::{Label, RichText, Ui};

use super::{Intent, LastWorld, open, request};
use crate::Error;
use crate::document::{Document, Work};
use crate::formats::recovery::{Journal, Recovery};
use crate::viewer::Globe;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::widgets::{Button, Task, theme, words};

pub(super) struct Keeper {
    root: Option<PathBuf>,
    /// Away with the task, while there is one.
    copy: Option<Recovery>,
    task: Option<Task<(Option<Recovery>, Option<Error>)>>,
    /// What the copy holds, and the number of the world that is with it.
    kept: Option<(Work, Option<u64>)>,
    /// A copy whose work has been restored, to remove once this window has its own.
    restored: Option<Recovery>,
    /// Whether the user has chosen to lose the work.
    pub is_given_up: bool,
    has_failed: bool,
    abandoned: Vec<(Recovery, String)>,
    last_world: Option<LastWorld>,
}

impl Keeper {
    pub fn new(root: Option<PathBuf>, last_world: Option<LastWorld>) -> Self {
        Self {
            abandoned: root.as_deref().map(Recovery::abandoned_in).unwrap_or_default(),
            root,
            copy: None,
            task: None,
            kept: None,
            restored: None,
            is_given_up: false,
            has_failed: false,
            last_world: last_world
                .filter(|last| !matches!(last, LastWorld::File(path) if !path.exists())),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn has_offers(&self) -> bool {
        !self.abandoned.is_empty() || self.last_world.is_some()
    }

    /// For when another document has been opened, perhaps from a copy.
    pub fn take_over(&mut self, copy: Option<Recovery>) {
        (self.restored, self.last_world) = (copy, None);
    }

    /// Returns an error when the copy stops being kept, and not again while that lasts.
    pub fn follow(&mut self, document: &Document, globe: &Globe) -> Option<Error> {
        self.last_world.take_if(|_| document.can_undo());
        let mut news = None;
        if let Some(outcome) = Task::finish(&mut self.task) {
            let (copy, error) = outcome.unwrap_or_else(|error| (None, Some(error)));
            let had_failed = std::mem::replace(&mut self.has_failed, error.is_some());
            (self.copy, news) = (copy, error.filter(|_| !had_failed));
        }
        let world = document.plan().world_to_revise(globe.generator.built());
        let is_wanted = document.has_unsaved_work() && !self.is_given_up;
        let wanted =
            is_wanted.then(|| (document.work().clone(), world.as_ref().map(|&(id, _)| id)));
        let Some(root) = self.root.clone().filter(|_| self.task.is_none() && wanted != self.kept)
        else {
            return news;
        };
        self.kept = wanted;
        let journal = is_wanted.then(|| Journal::of(document, globe.view()));
        let (copy, restored) = (self.copy.take(), self.restored.take());
        self.task = Some(Task::start(&globe.waker, move |_| {
            let Some(journal) = journal else {
                copy.into_iter().chain(restored).for_each(Recovery::remove);
                return Ok((None, None));
            };
            let copy = copy.map_or_else(|| Recovery::create_in(&root), Ok)?;
            let error = copy.write(journal, world).err();
            restored.filter(|_| error.is_none()).into_iter().for_each(Recovery::remove);
            Ok((Some(copy), error))
        }));
        news
    }
}

/// A card for unsaved work that an earlier run left, or else for the last world.
pub fn offers(ui: &mut Ui, bench: &mut Workbench, globe: &mut Globe) {
    let keeper = &mut bench.files.keeper;
    if let Some((_, name)) = keeper.abandoned.last() {
        let text = format!("Terrella closed before your changes to {name} were saved.");
        let answer = card(ui, "Unsaved work", &text, &["Restore", "Delete it", "Later"]);
        match answer.and_then(|answer| Some((answer, keeper.abandoned.pop()?.0))) {
            Some(("Restore", copy)) => {
                bench.files.opening = Some(Task::start(&globe.waker, |progress| {
                    Ok(Intent::Open(Box::new(copy.read(progress)?), Some(copy)))
                }));
            }
            Some(("Delete it", copy)) => copy.remove(),
            _ => {}
        }
    } else if let Some(last) = &keeper.last_world {
        let text = match last {
            LastWorld::File(path) => words::file_name(path),
            LastWorld::Recipe(recipe) => format!("Seed {}", recipe.seed),
        };
        let answer = card(ui, "Your last world", &text, &["Open it again", "Not now"]);
        match keeper.last_world.take_if(|_| answer.is_some()).filter(|_| answer != Some("Not now"))
        {
            Some(LastWorld::File(path)) => open(bench, globe, path),
            Some(LastWorld::Recipe(recipe)) => request(bench, globe, Intent::Generate(recipe)),
            None => {}
        }
    }
}

/// Returns the answer that was clicked.
fn card(ui: &mut Ui, title: &str, text: &str, answers: &[&'static str]) -> Option<&'static str> {
    let mut chosen = None;
    theme::card().show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(RichText::new(title).font(theme::strong(13.0)).color(theme::TEXT));
        ui.add(Label::new(text).wrap());
        ui.horizontal(|ui| {
            for (index, &answer) in answers.iter().enumerate() {
                let button = Button::new(answer);
                let button = if index == 0 { button.primary() } else { button.quiet() };
                chosen = button.clicked(ui).then_some(answer).or(chosen);
            }
        });
    });
    chosen
}
