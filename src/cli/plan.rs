//! `terrella plan`

use std::path::PathBuf;

use clap::Args;
use clap::builder::BoolishValueParser;
use terrella_places::Marker;
use terrella_places::document::Whereabouts;
use terrella_places::gazetteer::Gazetteer;
use terrella_places::town::{TownPlan, middle};
use terrella_planet::base::units::printable;
use terrella_planet::{Error, LatLon, Result};

use super::terminal;
use crate::World;

/// A place that is given for a building may be this far from it.
const NEAR_BUILDING_M: f64 = 30.0;

#[derive(Args)]
pub(super) struct PlanCommand {
    /// A saved world
    #[arg(value_name = "WORLD")]
    world: PathBuf,
    /// A settlement, castle, tower or ruin
    #[arg(value_name = "PLACE")]
    place: Whereabouts,
    /// Give it a wall, or take it away
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    walls: Option<bool>,
    /// The same for a castle
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    castle: Option<bool>,
    /// The same for a harbour, if it has a shore
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    harbour: Option<bool>,
    /// Each number gives other streets; it starts with 0
    #[arg(long, value_name = "N")]
    reroll: Option<u32>,
    /// The building that --name, --note and --secret are for: its number in the list, or its coordinates
    #[arg(long, value_name = "N|LAT,LON")]
    building: Option<String>,
    /// Its name, of up to 200 characters
    #[arg(long, value_name = "TEXT", requires = "building")]
    name: Option<String>,
    /// Anything about it
    #[arg(long, value_name = "TEXT", requires = "building")]
    note: Option<String>,
    /// Whether its name and note are left out of exports
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true, requires = "building")]
    secret: Option<bool>,
}

impl PlanCommand {
    pub fn run(self) -> Result<()> {
        Error::unless_within(
            "the length of a name",
            self.name.as_ref().map(|name| name.chars().count()),
            0..=Marker::LONGEST_NAME,
        )?;
        let (mut world, annotations) =
            terminal::with_progress(|progress| World::load(&self.world, progress))?;
        let at = self.place.find(&world.0, &annotations.markers)?;
        let plan_in = |world: &World| {
            let gazetteer = Gazetteer::of(&world.0.disclosing(&annotations.markers, true));
            gazetteer.planned_at(at).map(|place| gazetteer.town_plan(&place))
        };
        let mut plan = plan_in(&world)?;
        let before = world.plan_choices(&plan.id);
        let mut choices = before.clone();
        choices.has_walls = self.walls.or(choices.has_walls);
        choices.has_castle = self.castle.or(choices.has_castle);
        choices.has_harbour = self.harbour.or(choices.has_harbour);
        choices.reroll = self.reroll.unwrap_or(choices.reroll);
        if let Some(building) = &self.building {
            let note = plan.note_in(&mut choices, find_building(&plan, building)?);
            note.name = self.name.unwrap_or(note.name.clone());
            note.note = self.note.unwrap_or(note.note.clone());
            note.is_secret = self.secret.unwrap_or(note.is_secret);
        }
        if choices != before {
            world = world.with_plan_choices(&plan.id, choices)?;
            plan = plan_in(&world)?;
            terminal::with_progress(|progress| world.save(&self.world, &annotations, progress))?;
        }
        (1..).zip(&plan.notables).try_for_each(|(number, &index)| {
            let building = &plan.buildings[index];
            let at = LatLon::of(plan.frame.place(middle(&building.outline)));
            let name = printable(building.name.as_deref().unwrap_or_default());
            terminal::print(
                format!(
                    "{number:3} {name:30} {:10} {at:.5}  {}",
                    <&str>::from(building.purpose),
                    printable(&building.note)
                )
                .trim_end(),
            )
        })
    }
}

fn find_building(plan: &TownPlan, text: &str) -> Result<usize> {
    let found = match text.trim().parse::<usize>() {
        Ok(number) => plan.notables.get(number.wrapping_sub(1)).copied(),
        Err(_) => {
            plan.building_at(plan.frame.flat(text.parse::<LatLon>()?.direction()), NEAR_BUILDING_M)
        }
    };
    found.ok_or_else(|| {
        Error::Invalid(format!(
            "{} has no building {text:?}; its list has {}",
            plan.name,
            plan.notables.len()
        ))
    })
}
