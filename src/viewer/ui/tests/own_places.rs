//! Drawing and naming places, and arranging their page.

use bevy_egui::egui::vec2;
use terrella_maps::map::Order;
use terrella_planet::Brush;

use super::user::User;

#[test]
fn a_forest_is_drawn_painted_and_named_in_one_go() {
    let mut user = User::new();
    user.clicks(&["Places", "Draw a place", "It is", "Forest"]);
    user.paint(&[(0.0, 0.0), (0.0, 20.0), (20.0, 20.0), (20.0, 0.0)]);
    user.wait_to_see("Redraw");
    user.fill("Name", "Mirk");
    user.wait_for_world();
    user.wait("its name", |app| app.globe.gazetteer().is_some_and(|all| all.named("Mirk").is_ok()));
    assert_eq!(user.world().sculpting().strokes[0].brush, Brush::Forest);
    user.undo();
    user.undo();
    assert!(!user.app().bench.document.work().has_additions());
}

#[test]
fn dragging_the_title_saves_a_page_and_undo_puts_it_back() {
    let mut user = User::new();
    user.click("Export");
    user.fill("Title", "The Marches of the Farther West");
    user.click("See the page large");
    user.wait_to_see("The flat map");
    let room = user.control("The flat map").rect();
    let title_at = |user: &mut User| {
        let order = Order::of_page(user.app().bench.document.amendments(), "Page 1").ok()?;
        order.product.overlays.arrangement.title_at
    };
    // The title is in one of the top corners, or between them.
    let top = room.center().y - 0.22 * room.width();
    for share in [0.2, 0.5, 0.8] {
        let from = bevy_egui::egui::pos2(room.left() + share * room.width(), top);
        if title_at(&mut user).is_none() {
            user.window.hover_at(from);
            user.window.drag_at(from);
            for to in [from + vec2(0.0, 20.0), room.center()] {
                user.settle();
                user.window.hover_at(to);
            }
            user.settle();
            user.window.drop_at(room.center());
            user.settle();
        }
    }
    assert!(title_at(&mut user).is_some_and(|[_, y]| (y - 0.5).abs() < 0.1));
    user.undo();
    assert!(
        title_at(&mut user).is_none()
            && user.app().bench.preferences.export.arrangement.title_at.is_none()
    );
}
