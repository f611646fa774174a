use rand::RngExt;
use terrella_places::Marker;
use terrella_places::gazetteer::Gazetteer;
use terrella_places::world_state::samples::mild_world;
use terrella_planet::LatLon;
use terrella_planet::base::hash::Seed;

use super::*;
use crate::Style;
use crate::map::Bounds;
use crate::map::frame::MapFrame;

/// On a map of the world, at four pixels a degree.
fn lay_out(items: &[std::sync::Arc<LabelItem>]) -> Vec<Placed> {
    let frame = MapFrame::equirectangular(Bounds::WORLD, glam::UVec2::new(1440, 720));
    names::lay_out(
        &mut MapCanvas::new(frame, 1.0, Style::Atlas.inks()),
        mild_world(),
        items,
        1.0,
        None,
    )
}

fn markers(places: impl Iterator<Item = (f64, f64)>) -> Vec<Marker> {
    places.map(|(lat, lon)| Marker::new("Long Name", LatLon::new(lat, lon))).collect()
}

fn boxes(placed: &Placed) -> &[PixelRect] {
    placed.label.as_ref().map_or(&[], |(_, label)| &label.boxes)
}

fn assert_apart(placed: &[Placed]) {
    let named: Vec<&Placed> = placed.iter().filter(|of| of.label.is_some()).collect();
    for (index, one) in named.iter().enumerate() {
        for other in &named[..index] {
            let is_over = |area: &PixelRect| boxes(other).iter().any(|of| of.overlaps(*area));
            assert!(!boxes(one).iter().any(is_over), "{}, {}", one.item.words, other.item.words);
        }
    }
}

#[test]
fn a_name_tries_the_other_sides_before_it_hides() {
    let markers = markers([(0.0, 0.0), (0.0, 10.0), (40.0, 177.0)].into_iter());
    let placed = lay_out(&LabelItem::of_markers(&markers, None, 40));
    let is_right = |pin: &Placed| boxes(pin)[0].corner.x > pin.spot.x;
    assert_eq!(placed.iter().map(is_right).collect::<Vec<_>>(), [false, true, false]);
}

#[test]
fn in_a_crowd_the_first_are_named_and_no_names_overlap() {
    let mut rng = Seed::from_text("crowd").rng();
    let place = |_| (rng.random_range(-85.0..85.0), rng.random_range(-175.0..175.0));
    let placed = lay_out(&LabelItem::of_markers(&markers((0..10_000).map(place)), Some(9_999), 40));
    assert_eq!(placed[0].item.subject, LabelSubject::Marker(9_999));
    assert!(placed[..5].iter().all(|pin| pin.label.is_some()));
    assert!(placed.iter().filter(|pin| pin.label.is_some()).count() > 80);
    assert_apart(&placed);
}

#[test]
fn no_name_of_a_gazetteer_lies_over_another() {
    let placed = lay_out(&LabelItem::of_places(&Gazetteer::of(mild_world()).places));
    assert!(placed.iter().filter(|of| of.item.group == Group::Geography).count() > 10);
    assert_apart(&placed);
}
