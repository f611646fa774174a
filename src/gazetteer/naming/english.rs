//! The English in a name: the word for its kind, or a whole name that the place suggests.

use super::Dice;
use crate::World;
use crate::climate::plants::moisture;
use crate::gazetteer::Place;
use crate::gazetteer::settle::Site;
use crate::world::Kind;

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
pub(super) fn share(kind: Kind) -> f32 {
    match kind {
        Kind::Realm | Kind::Continent | Kind::Capital => 0.0,
        Kind::City | Kind::Town | Kind::Village | Kind::River | Kind::Island => 0.06,
        Kind::Bridge | Kind::Ford | Kind::Ferry => 0.03,
        Kind::Desert | Kind::Ocean | Kind::IceSheet | Kind::Marsh => 0.45,
        _ => 0.25,
    }
}

/// For an invented word, and for an English one. `*` stands for it.
fn forms(kind: Kind) -> [&'static str; 2] {
    match kind {
        Kind::Ocean => ["* Ocean", "* Ocean|* Deep"],
        Kind::Sea => ["* Sea|Sea of *", "* Sea"],
        Kind::Gulf => ["Gulf of *|Gulf of *|* Gulf", "* Gulf|* Bight"],
        Kind::Bay => ["* Bay|Bay of *", "* Bay|* Sound"],
        Kind::Strait => ["Strait of *|* Strait", "* Narrows|* Channel"],
        Kind::Island => ["*|*|* Island", "* Isle|* Island"],
        Kind::Archipelago => ["* Islands|* Isles|* Archipelago", "* Isles|* Islands"],
        Kind::Peninsula => ["* Peninsula", "* Reach|* Horn"],
        Kind::Range => ["* Mountains|* Mountains|* Range", "* Mountains|* Peaks|* Range|* Teeth"],
        Kind::Hills => ["* Hills|* Uplands|* Highlands", "* Hills|* Downs|* Fells"],
        Kind::Plateau => ["* Plateau|Plateau of *", "* Table|* Plateau"],
        Kind::Plain => ["* Plain|Plains of *|* Lowlands", "* Plains|* Levels"],
        Kind::Desert => ["* Desert", "* Waste|* Desert|* Sands"],
        Kind::Forest => ["* Forest|Forest of *", "* Wood|* Forest|* Wilds"],
        Kind::Marsh => ["* Marshes|* Swamp", "* Fens|* Mire|* Marsh"],
        Kind::IceSheet => ["* Ice|* Icefield", "* Ice|* Waste"],
        Kind::Lake => ["Lake *", "* Lake|* Mere|* Water"],
        Kind::River => ["* River", "* River"],
        Kind::Peak => ["Mount *", "* Peak|* Horn|* Spire"],
        Kind::Volcano => ["Mount *", "* Forge|* Cone|* Furnace"],
        Kind::Pass => ["* Pass", "* Gap|* Gate|* Pass"],
        Kind::Cape => ["Cape *", "* Head|* Point"],
        Kind::Fjord => ["* Fjord", "* Fjord|* Firth"],
        Kind::Canyon => ["* Canyon|* Gorge", "* Canyon|* Chasm"],
        Kind::Bridge => ["* Bridge", "* Bridge"],
        Kind::Ford => ["* Ford", "* Ford"],
        Kind::Ferry => ["* Ferry", "* Ferry"],
        Kind::Delta => ["* Delta", "* Mouths"],
        _ => ["*", "*"],
    }
}

pub(super) fn titled(kind: Kind, word: &str, dice: &mut Dice) -> String {
    dice.one_of(forms(kind)[0]).replace('*', word)
}

pub(super) fn name(world: &World, place: &Place, dice: &mut Dice) -> String {
    use Kind::*;
    let cell = world.grid.cell_at(place.near);
    let mean_c = world.climate.mean_temperature_c[cell];
    let is_dry = moisture(world.climate.annual_rain_mm[cell], mean_c.max(0.0)) < 0.35;
    let moods = match place.kind {
        Ocean | Sea | Gulf | Bay | Strait | Cape | Island | Archipelago if mean_c > 14.0 => {
            WARM_WATER
        }
        Ocean | Sea | Gulf | Bay | Strait | Cape | Island | Archipelago => COLD_WATER,
        Range | Peak | Volcano | Pass if dice.share() < 0.5 => HIGH,
        _ if mean_c < -5.0 => FROZEN,
        _ if is_dry => PARCHED,
        _ if mean_c < 6.0 => COLD,
        _ if mean_c > 22.0 => STEAMING,
        _ => MILD,
    };
    let mood = dice.one_of(moods);
    let endings = match place.site {
        _ if !place.kind.is_settlement() => {
            return dice.one_of(forms(place.kind)[1]).replace('*', mood);
        }
        Site::Port => "haven|port|mouth|strand| Harbour| Quay",
        Site::Riverside => "ford|bridge|meet|weir| Ferry| Crossing",
        _ => "well|gate|field|hold|stead| Cross",
    };
    format!("{mood}{}", dice.one_of(endings))
}
