use std::sync::Arc;

use terrella_detail::PointSampler;
use terrella_planet::world::samples::mild_world;
use terrella_planet::{LatLon, Water};

use super::geometry::{Footprints, area_m2};
use super::*;
use crate::document::Edit;
use crate::world_state::{Amendment, BuildingNote, PlaceKind, PlanChoices};
use crate::{Marker, MarkerKind, WorldState};

fn world() -> &'static WorldState {
    static WORLD: std::sync::LazyLock<WorldState> =
        std::sync::LazyLock::new(|| mild_world().clone().into());
    &WORLD
}

fn capital_with(population: u64, choices: PlanChoices) -> Arc<TownPlan> {
    let id = Gazetteer::of(world()).of_kind(PlaceKind::Capital).next().unwrap().id.to_string();
    let edits = vec![
        Edit::Amend(id.clone(), Amendment { population: Some(population), ..Amendment::default() }),
        Edit::PlanTown(id.clone(), choices),
    ];
    let gazetteer = Gazetteer::of(&world().edited(&mut Vec::new(), edits));
    gazetteer.town_plan(gazetteer.place(&id).unwrap())
}

#[test]
fn a_town_has_its_parts_on_dry_ground_and_no_two_buildings_overlap() {
    let plan = capital_with(6000, PlanChoices::default());
    assert!((6000 / 8..6000 / 2).contains(&plan.buildings.len()), "{}", plan.buildings.len());
    assert!(
        !plan.walls.is_empty()
            && plan.gates.len() > 1
            && plan.parcels.len() > 10
            && plan.notables.len() > 8
    );
    assert!(area_m2(&plan.squares[0]) > 200.0 && holds(&plan.squares[0], glam::DVec2::ZERO));
    let point_sampler = PointSampler::new(world());
    let mut taken = Footprints::new(plan.reach_m);
    let mut overlapping = 0;
    for building in &plan.buildings {
        overlapping += usize::from(!taken.is_free(&building.outline));
        taken.take(&building.outline);
        assert_eq!(
            point_sampler
                .ground(plan.frame.place(middle(&building.outline)), world().finest_level())
                .water,
            Water::Dry
        );
    }
    assert_eq!(overlapping, 0);
}

#[test]
fn the_author_can_take_the_wall_away_reroll_and_name_a_building_that_outlasts_both() {
    let first = capital_with(3000, PlanChoices::default());
    let house = middle(&first.buildings.last().unwrap().outline) * 0.3;
    let note = BuildingNote {
        at: LatLon::of(first.frame.place(house)),
        name: "The Widow’s".into(),
        note: "Rats".into(),
        is_secret: false,
    };
    let choices = PlanChoices {
        has_walls: Some(false),
        has_castle: Some(false),
        reroll: 1,
        buildings: vec![note],
        ..PlanChoices::default()
    };
    let second = capital_with(3000, choices);
    assert!(second.walls.is_empty() && second.gates.is_empty());
    assert_ne!(first.squares[0], second.squares[0]);
    let named = &second.buildings
        [*second.notables.iter().find(|&&index| second.buildings[index].note == "Rats").unwrap()];
    assert!(
        named.name.as_deref() == Some("The Widow’s")
            && middle(&named.outline).distance(house) < 60.0
    );
}

#[test]
fn castles_towers_and_ruins_have_plans_and_open_country_has_none() {
    let village = Gazetteer::of(world())
        .of_kind(PlaceKind::Town)
        .next()
        .unwrap()
        .settled(&PointSampler::new(world()))
        .at;
    for (kind, has_walls) in
        [(MarkerKind::Castle, true), (MarkerKind::Ruin, true), (MarkerKind::Tower, false)]
    {
        let mut marker = Marker::new("Mine", LatLon::of(village));
        marker.kind = kind;
        let gazetteer = Gazetteer::of(
            &world()
                .edited(&mut Vec::new(), vec![Edit::SetUnpeopled(true)])
                .disclosing(&[marker], true),
        );
        let plan = gazetteer.town_plan(&gazetteer.planned_at(LatLon::of(village)).unwrap());
        assert!(
            plan.buildings.iter().any(|building| building.purpose == BuildingUse::Keep),
            "{kind:?}"
        );
        assert_eq!(!plan.walls.is_empty(), has_walls);
        assert!(gazetteer.planned_at(LatLon::of(-village)).is_err());
    }
}

#[test]
fn the_ground_under_a_house_on_a_slope_is_made_level() {
    let gazetteer = Gazetteer::of(world());
    let relief_m = |town: &&NamedPlace| world().hydrology.relief_m.nearest(town.near) as u32;
    let plan =
        gazetteer.town_plan(gazetteer.of_kind(PlaceKind::Town).max_by_key(relief_m).unwrap());
    let point_sampler = PointSampler::new(world());
    let natural_m =
        |at| point_sampler.ground(plan.frame.place(at), world().level_at_least(13.0)).surface_m;
    let [mut before_m, mut after_m] = [0.0; 2];
    for outline in plan.buildings.iter().map(|building| &building.outline) {
        let [a, b] = [0, 2].map(|corner| outline[corner].lerp(middle(outline), 0.5));
        if (natural_m(a) - natural_m(b)).abs() < 0.2 {
            continue;
        }
        before_m += (natural_m(a) - natural_m(b)).abs();
        after_m += (natural_m(a) + plan.earthwork_m(a) - natural_m(b) - plan.earthwork_m(b)).abs();
    }
    assert!(after_m < 0.7 * before_m, "{after_m} of {before_m}");
}

#[test]
fn a_castle_on_a_mountainside_still_has_its_keep() {
    let point_sampler = PointSampler::new(world());
    let level = world().level_at_least(13.0);
    let cells = 0..world().grid.cell_count();
    let cell = cells.max_by_key(|&cell| {
        world().hydrology.relief_m[cell] as u32
            * u32::from(world().terrain.elevation_m[cell] > 500.0)
    });
    let frame = TownFrame::new(world().grid.direction(cell.unwrap()), world().grid.radius_m());
    let height_m = |at| point_sampler.ground(frame.place(at), level).surface_m;
    let spots = (0..60).map(|step| glam::DVec2::X * 100.0 * f64::from(step));
    let least_rise_m = |at: &glam::DVec2| {
        let rise_m = |from: f64| {
            (height_m(at + glam::DVec2::Y * from) - height_m(at + glam::DVec2::Y * (from + 40.0)))
                .abs()
        };
        rise_m(-40.0).min(rise_m(0.0)) as u32
    };
    let steepest = spots.max_by_key(least_rise_m).unwrap();
    assert!(least_rise_m(&steepest) > 18, "{}", least_rise_m(&steepest));
    let place = LatLon::of(frame.place(steepest));
    let marker = Marker { kind: MarkerKind::Castle, ..Marker::new("Hold", place) };
    let gazetteer = Gazetteer::of(&world().disclosing(&[marker], true));
    let plan = gazetteer.town_plan(&gazetteer.planned_at(place).unwrap());
    assert!(plan.buildings.iter().any(|building| building.purpose == BuildingUse::Keep));
}
