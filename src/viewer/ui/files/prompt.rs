//! The questions that come before anything would be lost. Enter gives the first answer.

use bevy_egui::egui::{Align, Context, Key, Layout, Modifiers};

use super::state::FileQuestion;
use super::{Intent, proceed, save, save_as};
use crate::viewer::Globe;
use crate::viewer::ui::widgets::{Button, words};
use crate::viewer::ui::{Workbench, widgets};

#[derive(Clone, Copy)]
enum PromptAnswer {
    Save,
    SaveAs,
    GoAhead,
    KeepMarkers,
    GoBack,
}

/// A title, some words, and the answers with the safest first.
type Prompt = (&'static str, String, Vec<(PromptAnswer, &'static str)>);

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
        is_unsaved.then_some((PromptAnswer::Save, "Save first")),
        can_carry.then_some((PromptAnswer::KeepMarkers, "Keep markers")),
        Some((PromptAnswer::GoAhead, go_ahead)),
    ];
    (title, format!("{text}{export}"), answers.into_iter().flatten().collect())
}

fn ask(ctx: &Context, (title, text, answers): Prompt) -> Option<PromptAnswer> {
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
            chosen = Button::new("Go back")
                .quiet()
                .clicked(ui)
                .then_some(PromptAnswer::GoBack)
                .or(chosen);
        });
    });
    // A button that has the focus has already taken Enter as its click.
    let is_entered = ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    let first = answers.first().map(|&(answer, _)| answer);
    chosen.or(first.filter(|_| is_entered)).or(is_dismissed.then_some(PromptAnswer::GoBack))
}

pub fn show(ctx: &Context, bench: &mut Workbench, globe: &mut Globe) {
    let prompt = match &bench.files.asking {
        None => return,
        Some(FileQuestion::Leave(intent)) => before_leaving(bench, intent),
        Some(FileQuestion::Replace(path)) => (
            "The file has changed",
            format!(
                "Another program has changed {} since you opened or saved it.",
                words::file_name(path)
            ),
            vec![(PromptAnswer::SaveAs, "Save a copy…"), (PromptAnswer::GoAhead, "Replace it")],
        ),
    };
    let Some(answer) = ask(ctx, prompt) else { return };
    match (bench.files.asking.take(), answer) {
        (Some(FileQuestion::Leave(intent)), PromptAnswer::Save) => {
            bench.files.saving.then = Some(intent);
            save(bench);
        }
        (Some(FileQuestion::Leave(intent)), PromptAnswer::GoAhead) => {
            proceed(bench, globe, intent, false)
        }
        (Some(FileQuestion::Leave(intent)), PromptAnswer::KeepMarkers) => {
            proceed(bench, globe, intent, true)
        }
        (Some(FileQuestion::Replace(path)), PromptAnswer::GoAhead) => {
            bench.files.saving.replace(path)
        }
        (_, PromptAnswer::SaveAs) => save_as(bench),
        _ => bench.files.saving.then = None,
    }
}
