//! What the window has to say: work in progress, news, notes on the world, and failures.

use std::time::{Duration, Instant};

use bevy_egui::egui::{Align2, Context, Label, Order, ProgressBar, Rect, RichText, Sides, Ui};
use terrella_planet::Progress;

use super::notice_list::NoticeKind;
use crate::viewer::Globe;
use crate::viewer::ui::widgets::{Button, icons, theme};
use crate::viewer::ui::{Workbench, files, widgets};

/// A bar moves no oftener, which leaves the processor to the work.
const PROGRESS_STEP: Duration = Duration::from_millis(120);

pub fn show(ctx: &Context, stage: Rect, bench: &mut Workbench, globe: &mut Globe) {
    let now = Instant::now();
    bench.notices.0.retain(|(kind, _)| !matches!(kind, NoticeKind::News(end) if *end <= now));
    let jobs = [
        globe.generator.progress().map(|progress| (progress.stage(), progress.clone())),
        bench.files.opening().map(|progress| ("Opening", progress.clone())),
        bench.files.saving().map(|progress| ("Saving", progress.clone())),
        bench.exporter.progress().map(|progress| ("Exporting", progress.clone())),
    ];
    let is_working = jobs.iter().any(Option::is_some);
    if (!is_working && bench.notices.0.is_empty() && !bench.files.has_offers())
        || bench.files.picker.is_open()
    {
        return;
    }
    // Over the months, or in the middle while there is no globe to hide.
    let (within, corner) = match globe.world() {
        Some(_) => (stage.with_max_y(stage.max.y - 52.0), Align2::CENTER_BOTTOM),
        None => (stage, Align2::CENTER_CENTER),
    };
    widgets::floating("notices", within, corner).order(Order::Foreground).show(ctx, |ui| {
        ui.set_width((stage.width() - 2.0 * widgets::GAP).clamp(240.0, 400.0));
        bench.notices.0.retain(|(kind, text)| !notice(ui, kind, text));
        files::offers(ui, bench, globe);
        jobs.into_iter().flatten().for_each(|(name, progress)| job(ui, name, &progress));
    });
    let ends = bench.notices.0.iter().filter_map(|(kind, _)| match kind {
        NoticeKind::News(end) => Some(*end),
        _ => None,
    });
    if let Some(next) = ends.chain(is_working.then(|| now + PROGRESS_STEP)).min() {
        bench.alarm.ring_at(next, &globe.waker);
    }
}

fn job(ui: &mut Ui, name: &str, progress: &Progress) {
    theme::card().show(ui, |ui| {
        let name =
            RichText::new(if name.is_empty() { "Starting" } else { name }).color(theme::TEXT);
        let sides = Sides::new().shrink_left().truncate();
        if sides.show(ui, |ui| ui.label(name), |ui| Button::new("Cancel").quiet().clicked(ui)).1 {
            progress.cancel();
        }
        ui.add(ProgressBar::new(progress.fraction()).desired_height(4.0).fill(theme::ACCENT));
    });
}

/// Returns whether it was dismissed.
fn notice(ui: &mut Ui, kind: &NoticeKind, text: &str) -> bool {
    let (icon, ink) = match kind {
        NoticeKind::News(_) => (icons::CHECK, theme::LAND),
        NoticeKind::Note => (icons::INFO, theme::ACCENT),
        NoticeKind::Failure(_) => (icons::CIRCLE_ALERT, theme::ERROR),
    };
    let contents = |ui: &mut Ui| {
        ui.spacing_mut().interact_size.y = 17.0;
        ui.label(RichText::new(icon).size(15.0).color(ink));
        ui.vertical(|ui| {
            ui.set_width((ui.available_width() - 24.0).max(1.0));
            if let NoticeKind::Failure(heading) = kind {
                ui.label(RichText::new(*heading).font(theme::strong(13.0)).color(theme::TEXT));
            }
            ui.add(Label::new(text).wrap());
        });
        Button::symbol(icons::X, "Dismiss").clicked(ui)
    };
    theme::card().show(ui, |ui| ui.horizontal_top(contents).inner).inner
}
