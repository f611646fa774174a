//! The English in a name: the word for its kind, or a whole name that the place suggests.

use terrella_planet::Planet;
use terrella_planet::climate::plants::moisture;

use super::NameRng;
use crate::gazetteer::NamedPlace;
use crate::gazetteer::place::SiteKind;
use crate::world_state::PlaceKind;

const FROZEN: &str = "White|Frozen|Bitter|Pale|Winter|Rime|Silent|Glass|Hoar|Starless|Howling|Last";
const COLD: &str = "Grey|Raven|Iron|Wolf|Black|Misty|Elk|Lonely|Bleak|Pine|Shadow|Cold|Heron|Storm";
const MILD: &str =
    "Green|Silver|Alder|Hart|Long|Amber|Oaken|Fair|Swan|Willow|Golden|Hazel|Kings|Old";
const PARCHED: &str =
    "Ashen|Red|Burning|Bone|Copper|Thirsty|Salt|Ochre|Glaring|Scorpion|Empty|Brazen";
const STEAMING: &str = "Emerald|Jade|Fever|Serpent|Weeping|Orchid|Thunder|Parrot|Drowned|Tangled";
const COLD_WATER: &str = "Grey|Whale|Shivering|Sunless|Iron|Seal|Widows|Gale|Pale|Wailing|Slate";
const WARM_WATER: &str = "Pearl|Sapphire|Coral|Sunset|Shining|Turtle|Amber|Gentle|Spice|Dawn|Glass";
const HIGH: &str =
    "Broken|Eagle|Cloud|Giants|Jagged|Thunder|Crown|Anvil|Sentinel|Dragon|Sky|Hammer";

/// The share of the names of a kind that are all English.
pub(super) fn share(kind: PlaceKind) -> f32 {
    match kind {
        PlaceKind::Realm | PlaceKind::Continent | PlaceKind::Capital => 0.0,
        PlaceKind::City
        | PlaceKind::Town
        | PlaceKind::Village
        | PlaceKind::River
        | PlaceKind::Island => 0.06,
        PlaceKind::Bridge | PlaceKind::Ford | PlaceKind::Ferry => 0.03,
        PlaceKind::Desert | PlaceKind::Ocean | PlaceKind::IceSheet | PlaceKind::Marsh => 0.45,
        _ => 0.25,
    }
}

/// For an invented word, and for an English one. `*` stands for it.
fn forms(kind: PlaceKind) -> [&'static str; 2] {
    match kind {
        PlaceKind::Ocean => ["* Ocean", "* Ocean|* Deep"],
        PlaceKind::Sea => ["* Sea|Sea of *", "* Sea"],
        PlaceKind::Gulf => ["Gulf of *|Gulf of *|* Gulf", "* Gulf|* Bight"],
        PlaceKind::Bay => ["* Bay|Bay of *", "* Bay|* Sound"],
        PlaceKind::Strait => ["Strait of *|* Strait", "* Narrows|* Channel"],
        PlaceKind::Island => ["*|*|* Island", "* Isle|* Island"],
        PlaceKind::Archipelago => ["* Islands|* Isles|* Archipelago", "* Isles|* Islands"],
        PlaceKind::Peninsula => ["* Peninsula", "* Reach|* Horn"],
        PlaceKind::Range => {
            ["* Mountains|* Mountains|* Range", "* Mountains|* Peaks|* Range|* Teeth"]
        }
        PlaceKind::Hills => ["* Hills|* Uplands|* Highlands", "* Hills|* Downs|* Fells"],
        PlaceKind::Plateau => ["* Plateau|Plateau of *", "* Table|* Plateau"],
        PlaceKind::Plain => ["* Plain|Plains of *|* Lowlands", "* Plains|* Levels"],
        PlaceKind::Desert => ["* Desert", "* Waste|* Desert|* Sands"],
        PlaceKind::Forest => ["* Forest|Forest of *", "* Wood|* Forest|* Wilds"],
        PlaceKind::Marsh => ["* Marshes|* Swamp", "* Fens|* Mire|* Marsh"],
        PlaceKind::IceSheet => ["* Ice|* Icefield", "* Ice|* Waste"],
        PlaceKind::Lake => ["Lake *", "* Lake|* Mere|* Water"],
        PlaceKind::River => ["* River", "* River"],
        PlaceKind::Peak => ["Mount *", "* Peak|* Horn|* Spire"],
        PlaceKind::Volcano => ["Mount *", "* Forge|* Cone|* Furnace"],
        PlaceKind::Pass => ["* Pass", "* Gap|* Gate|* Pass"],
        PlaceKind::Cape => ["Cape *", "* Head|* Point"],
        PlaceKind::Fjord => ["* Fjord", "* Fjord|* Firth"],
        PlaceKind::Canyon => ["* Canyon|* Gorge", "* Canyon|* Chasm"],
        PlaceKind::Bridge => ["* Bridge", "* Bridge"],
        PlaceKind::Ford => ["* Ford", "* Ford"],
        PlaceKind::Ferry => ["* Ferry", "* Ferry"],
        PlaceKind::Delta => ["* Delta", "* Mouths"],
        _ => ["*", "*"],
    }
}

pub(super) fn titled(kind: PlaceKind, word: &str, rng: &mut NameRng) -> String {
    rng.one_of(forms(kind)[0]).replace('*', word)
}

pub(super) fn name(world: &Planet, place: &NamedPlace, rng: &mut NameRng) -> String {
    use PlaceKind::*;
    let cell = world.grid.cell_at(place.near);
    let mean_c = world.climate.mean_temperature_c[cell];
    let is_dry = moisture(world.climate.annual_rain_mm[cell], mean_c.max(0.0)) < 0.35;
    let moods = match place.kind {
        Ocean | Sea | Gulf | Bay | Strait | Cape | Island | Archipelago if mean_c > 14.0 => {
            WARM_WATER
        }
        Ocean | Sea | Gulf | Bay | Strait | Cape | Island | Archipelago => COLD_WATER,
        Range | Peak | Volcano | Pass if rng.share() < 0.5 => HIGH,
        _ if mean_c < -5.0 => FROZEN,
        _ if is_dry => PARCHED,
        _ if mean_c < 6.0 => COLD,
        _ if mean_c > 22.0 => STEAMING,
        _ => MILD,
    };
    let mood = rng.one_of(moods);
    let endings = match place.site {
        _ if !place.kind.is_settlement() => {
            return rng.one_of(forms(place.kind)[1]).replace('*', mood);
        }
        SiteKind::Port => "haven|port|mouth|strand| Harbour| Quay",
        SiteKind::Riverside => "ford|bridge|meet|weir| Ferry| Crossing",
        _ => "well|gate|field|hold|stead| Cross",
    };
    format!("{mood}{}", rng.one_of(endings))
}
