//! The question that comes before unsaved markers, or a running export, would be lost.

use bevy_egui::egui::{Align, Context, Layout};

use super::{Intent, finished_world, proceed, save};
use crate::viewer::Globe;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::widgets::{self, Button};

#[derive(Clone, Copy)]
enum Answer {
    Save,
    Discard,
    Keep,
    Cancel,
}

pub fn show(ctx: &Context, bench: &mut Workbench, globe: &mut Globe) {
    let Some(intent) = &bench.files.asking else { return };
    let has_markers = bench.document.has_unsaved_markers();
    let (title, mut text) = match (has_markers, intent) {
        (false, _) => ("Stop the export?", ""),
        (true, Intent::Quit) => {
            ("Save your markers?", "Your changes will be lost when Terrella closes. ")
        }
        (true, _) => (
            "Save your markers?",
            "Your changes will be lost when another world replaces this one. ",
        ),
    };
    let stops_export = matches!(intent, Intent::Quit) && bench.exporter.is_busy();
    let both = format!("{text}An export is still running, and will leave no file.");
    if stops_export {
        text = &both;
    }
    let keep = Button::new("Keep markers").hint("Carry them over to the new world");
    let answers = [
        (has_markers && finished_world(globe).is_some())
            .then(|| (Answer::Save, Button::new("Save first").primary())),
        matches!(intent, Intent::Generate(_)).then_some((Answer::Keep, keep)),
        Some((Answer::Discard, Button::new(if has_markers { "Discard" } else { "Stop and quit" }))),
        Some((Answer::Cancel, Button::new("Go back").quiet())),
    ];
    let mut answer = None;
    let is_dismissed = widgets::dialog(ctx, title, 380.0, |ui| {
        ui.label(text);
        ui.add_space(10.0);
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            for (meaning, button) in answers.into_iter().flatten() {
                answer = button.clicked(ui).then_some(meaning).or(answer);
            }
        });
    });
    let Some(answer) = answer.or(is_dismissed.then_some(Answer::Cancel)) else { return };
    let Some(intent) = bench.files.asking.take() else { return };
    match answer {
        Answer::Save => {
            bench.files.after_saving = Some(intent);
            save(bench, globe);
        }
        Answer::Discard => proceed(bench, globe, intent, bench.document.markers.clone()),
        Answer::Keep => proceed(bench, globe, intent, Vec::new()),
        Answer::Cancel => {}
    }
}
