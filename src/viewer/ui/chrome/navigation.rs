//! Opening and closing the pages of the sidebar.

use bevy_egui::egui::Context;

use super::page::SidebarPage;
use crate::viewer::ui::Workbench;

/// In a narrow window, to a card or the flat map.
pub(super) fn gives_way(ctx: &Context, bench: &Workbench) -> bool {
    super::is_narrow(ctx) && (bench.inspection.has_card() || bench.preferences.shows_flat_map)
}

/// Shows a page, closing whatever has taken the sidebar's room.
pub fn open(ctx: &Context, bench: &mut Workbench, page: SidebarPage) {
    if gives_way(ctx, bench) {
        bench.inspection.put_away();
        bench.preferences.shows_flat_map = false;
    }
    bench.preferences.page = Some(page);
}

pub fn toggle(ctx: &Context, bench: &mut Workbench) {
    match bench.preferences.page {
        Some(_) if !gives_way(ctx, bench) => bench.preferences.page = None,
        page => open(ctx, bench, page.unwrap_or(SidebarPage::World)),
    }
}
