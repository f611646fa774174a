//! The questions that come before anything would be lost. Enter gives the first answer.

use std::path::PathBuf;

use bevy_egui::egui::{Align, Context, Key, Layout, Modifiers};

use super::{Intent, proceed, save, save_as};
use crate::viewer::Globe;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::widgets::{self, Button, words};

pub(super) enum Question {
    /// Whether to leave work, or a running export, behind.
    Leave(Intent),
    /// Whether to write over what another program has put in the file.
    Replace(PathBuf),
}

#[derive(Clone, Copy)]
enum Answer {
    Save,
    SaveAs,
    GoAhead,
    KeepMarkers,
    GoBack,
}

/// A title, some words, and the answers with the safest first.
type Prompt = (&'static str, String, Vec<(Answer, &'static str)>);

fn before_leaving(bench: &Workbench, intent: &Intent) -> Prompt {
    let is_unsaved = bench.document.has_unsaved_work();
    let can_carry = matches!(intent, Intent::Generate(_)) && !bench.document.markers().is_empty();
    let stops_export = matches!(intent, Intent::Quit) && bench.exporter.is_busy();
    let (title, text, go_ahead) = match (is_unsaved, intent) {
        (false, Intent::Quit) => ("Stop the export?", "", "Stop and quit"),
        (false, _) => (
            "Keep your markers?",
            "This is other land. The markers are saved with the world that you are leaving.",
            "Leave them",
        ),
        (true, Intent::Quit) => {
            ("Save your work?", "Your changes will be lost when Terrella closes. ", "Discard")
        }
        (true, _) => (
            "Save your work?",
            "Your changes will be lost when another world replaces this one.",
            "Discard",
        ),
    };
    let export =
        if stops_export { "An export is still running, and will leave no file." } else { "" };
    let answers = [
        is_unsaved.then_some((Answer::Save, "Save first")),
        can_carry.then_some((Answer::KeepMarkers, "Keep markers")),
        Some((Answer::GoAhead, go_ahead)),
    ];
    (title, format!("{text}{export}"), answers.into_iter().flatten().collect())
}

fn ask(ctx: &Context, (title, text, answers): Prompt) -> Option<Answer> {
    let mut chosen = None;
    let is_dismissed = widgets::dialog(ctx, title, 400.0, |ui| {
        ui.label(text);
        ui.add_space(10.0);
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            for (index, &(answer, words)) in answers.iter().enumerate() {
                let button =
                    if index == 0 { Button::new(words).primary() } else { Button::new(words) };
                chosen = button.clicked(ui).then_some(answer).or(chosen);
            }
            chosen =
                Button::new("Go back").quiet().clicked(ui).then_some(Answer::GoBack).or(chosen);
        });
    });
    // A button that has the focus has already taken Enter as its click.
    let is_entered = ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    let first = answers.first().map(|&(answer, _)| answer);
    chosen.or(first.filter(|_| is_entered)).or(is_dismissed.then_some(Answer::GoBack))
}

pub fn show(ctx: &Context, bench: &mut Workbench, globe: &mut Globe) {
    let prompt = match &bench.files.asking {
        None => return,
        Some(Question::Leave(intent)) => before_leaving(bench, intent),
        Some(Question::Replace(path)) => (
            "The file has changed",
            format!(
                "Another program has changed {} since you opened or saved it.",
                words::file_name(path)
            ),
            vec![(Answer::SaveAs, "Save a copy…"), (Answer::GoAhead, "Replace it")],
        ),
    };
    let Some(answer) = ask(ctx, prompt) else { return };
    match (bench.files.asking.take(), answer) {
        (Some(Question::Leave(intent)), Answer::Save) => {
            bench.files.saving.then = Some(intent);
            save(bench);
        }
        (Some(Question::Leave(intent)), Answer::GoAhead) => proceed(bench, globe, intent, false),
        (Some(Question::Leave(intent)), Answer::KeepMarkers) => proceed(bench, globe, intent, true),
        (Some(Question::Replace(path)), Answer::GoAhead) => bench.files.saving.replace(path),
        (_, Answer::SaveAs) => save_as(bench),
        _ => bench.files.saving.then = None,
    }
}
