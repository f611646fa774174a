//! The import dialog's two columns.

use bevy_egui::egui::Ui;

pub(crate) const COLUMN_GAP: f32 = 16.0;

/// Unlike egui's own, these do not stretch their contents to their width.
pub(crate) fn two_columns(ui: &mut Ui, mut contents: impl FnMut(&mut Ui, usize)) {
    ui.scope(|ui| {
        let usual_gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, COLUMN_GAP);
        ui.columns(2, |columns| {
            for (nth, column) in columns.iter_mut().enumerate() {
                column.spacing_mut().item_spacing.x = usual_gap;
                column.vertical(|ui| contents(ui, nth));
            }
        });
    });
}
