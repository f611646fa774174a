//! The switch that lets secrets into an export.

use bevy_egui::egui::Ui;

use crate::viewer::Globe;
use crate::viewer::ui::Workbench;
use crate::viewer::ui::widgets::rows;

/// Shown only where there is something to choose.
pub(crate) fn secrets_switch(ui: &mut Ui, bench: &mut Workbench, globe: &Globe) {
    if bench.document.has_secrets() && !globe.display.for_players {
        let hint = "Secret places and roads are left out unless this is on";
        rows::switch(ui, "With secrets", hint, &mut bench.preferences.export.with_secrets);
    }
}
