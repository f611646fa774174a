//! A people for each language, with a way of life that suits its land.

use std::collections::BTreeMap;

use super::farming::Farming;
use super::sites::Site;
use super::teller::Teller;
use crate::gazetteer::Gazetteer;
use crate::world_state::PlaceKind;

pub(super) struct People {
    /// As in "the Vashari".
    pub name: String,
    /// Such as "horse herders".
    pub life: &'static str,
    pub is_nomadic: bool,
    /// Each ends a sentence that begins with their name.
    pub customs: [String; 2],
}

/// By the home of their language. `towns` has the greatest first.
pub(super) fn of(gazetteer: &Gazetteer, towns: &[Site]) -> BTreeMap<usize, People> {
    let mut homes: BTreeMap<usize, Vec<&Site>> = BTreeMap::new();
    towns.iter().for_each(|site| homes.entry(site.home).or_default().push(site));
    homes.into_iter().map(|(home, towns)| (home, People::of(gazetteer, &towns))).collect()
}

/// Of the people whose language is spoken at a place.
pub(super) fn name_at(gazetteer: &Gazetteer, at: glam::DVec3) -> String {
    let world = &gazetteer.world;
    let home = crate::gazetteer::people_at(world, at) as u32;
    let word =
        gazetteer.word_at(at, PlaceKind::Peak, world.recipe.seed_for("peoples").key() ^ home);
    if word.ends_with(['a', 'e', 'i', 'o', 'u', 'y', 'ä', 'ö', 'ü']) { word } else { word + "i" }
}

impl People {
    fn of(gazetteer: &Gazetteer, towns: &[&Site]) -> Self {
        use Farming::*;
        let mut counts: BTreeMap<Option<Farming>, usize> = BTreeMap::new();
        towns.iter().for_each(|site| *counts.entry(site.farming).or_default() += 1);
        let farming =
            counts.into_iter().max_by_key(|&(_, count)| count).and_then(|(farming, _)| farming);
        let is_seafaring = 3 * towns.iter().filter(|site| site.is_port()).count() > 2 * towns.len();
        let (life, custom) = match farming {
            _ if is_seafaring => (
                "seafarers",
                "[bury their dead in boats|paint eyes on their prows|will not name a child until it has been to sea|reckon wealth in oars|give the first fish of the year back to the water]",
            ),
            Some(Horses) => (
                "horse herders",
                "[seal a bargain over mare's milk|raise mounds over their chiefs|teach children to ride before they walk]",
            ),
            Some(Camels) => (
                "caravaneers",
                "[feed any stranger for three days before asking a name|hold a well to be common to all|travel by night and know the stars by name]",
            ),
            Some(Reindeer) | None => (
                "hunters and herders",
                "[count their age in winters|beg the pardon of what they kill|keep one fire alight all year]",
            ),
            Some(Sheep) => (
                "shepherds",
                "[whistle to one another across the valleys|wear their clan's pattern in their wool|spend the summer at the high pastures]",
            ),
            Some(Rice) => (
                "rice growers",
                "[share out water by a calendar that the temples keep|plant to the beat of a drum|build their granaries finer than their houses]",
            ),
            Some(Yams) => (
                "forest gardeners",
                "[trace descent through their mothers|send news by drum|leave a grove uncut by every village]",
            ),
            Some(Dates) => (
                "oasis farmers",
                "[measure water by the hour|plant a palm at every birth|sleep on their roofs in summer]",
            ),
            Some(Vines) => (
                "vine growers",
                "[settle lawsuits in the open square|pour the first cup on the ground|lay down a jar at each child's birth]",
            ),
            Some(Millet) => (
                "farmers and drovers",
                "[pay a bride price in cattle|keep singers who know every family's line|dance for the first rain]",
            ),
            Some(Wheat | Barley) => (
                "ploughmen",
                "[walk their boundaries every spring|keep the last sheaf over the door|leave the land to the youngest child|light fires on the hills at midsummer|tell their bees of every death]",
            ),
        };
        let tell = &mut Teller::on(
            gazetteer.world.recipe.seed_for("customs").key(),
            &towns[0].home.to_string(),
        );
        let any = "[never speak the names of the dead|swear oaths on bread|choose their judges by lot|wear white for mourning|cut their hair only when widowed|settle blood with a fixed price|hold a guest sacred until sunrise|take a new name at marriage|keep accounts on knotted cords|think it rude to haggle]";
        Self {
            name: name_at(gazetteer, towns[0].place.near),
            life,
            is_nomadic: !is_seafaring && matches!(farming, Some(Horses | Camels | Reindeer)),
            customs: [custom, any].map(|pattern| tell.say(pattern)),
        }
    }
}
