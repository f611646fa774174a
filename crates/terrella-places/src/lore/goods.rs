//! What a town has to sell.

use terrella_planet::climate::plants::{growing_warmth_c, moisture};

use super::farming::Farming;
use super::geology::Bedrock;
use super::sites::Site;
use crate::world_state::PlaceKind;

/// A town has a craft of its own from this size.
const CRAFT_PEOPLE: u64 = 4000;
/// Each raw good, and what a town makes of it.
const CRAFTS: [(&str, &str); 14] = [
    ("wool", "broadcloth"),
    ("flax", "linen"),
    ("cotton", "printed cloth"),
    ("silk", "brocade"),
    ("hides", "leather"),
    ("iron", "blades"),
    ("copper", "bronze"),
    ("tin", "pewter"),
    ("silver", "plate"),
    ("gems", "jewellery"),
    ("barley", "beer"),
    ("olive oil", "soap"),
    ("timber", "barrels"),
    ("camel hair", "carpets"),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum GoodOrigin {
    Mine,
    Field,
    Herd,
    Wood,
    Water,
    Quarry,
    /// Of this.
    Craft(&'static str),
}

#[derive(Clone, Copy)]
pub(super) struct Good {
    pub name: &'static str,
    pub origin: GoodOrigin,
}

fn of_farming(farming: Farming) -> (&'static [&'static str], GoodOrigin) {
    match farming {
        Farming::Wheat => {
            (&["wheat", "wheat", "cheese", "flax", "cider", "woad"], GoodOrigin::Field)
        }
        Farming::Barley => {
            (&["barley", "rye", "oats", "flax", "butter", "honey"], GoodOrigin::Field)
        }
        Farming::Vines => {
            (&["wine", "wine", "olive oil", "figs", "almonds", "saffron"], GoodOrigin::Field)
        }
        Farming::Rice => (&["rice", "rice", "tea", "silk", "sugar"], GoodOrigin::Field),
        Farming::Millet => (&["millet", "cotton", "indigo", "sesame"], GoodOrigin::Field),
        Farming::Yams => {
            (&["yams", "pepper", "cloves", "cinnamon", "palm oil", "cocoa"], GoodOrigin::Field)
        }
        Farming::Dates => (&["dates", "dates", "cotton", "melons"], GoodOrigin::Field),
        Farming::Sheep => (&["wool", "wool", "hides"], GoodOrigin::Herd),
        Farming::Horses => (&["horses", "horses", "felt", "wool"], GoodOrigin::Herd),
        Farming::Camels => (&["camels", "camel hair", "incense"], GoodOrigin::Herd),
        Farming::Reindeer => (&["furs", "furs", "hides"], GoodOrigin::Herd),
    }
}

/// What it is best known for comes first.
pub(super) fn of(site: &Site) -> Vec<Good> {
    let tell = &mut site.tell("goods");
    let warmth_c = growing_warmth_c(&site.climate);
    let wetness = moisture(site.climate.annual_rain_mm(), warmth_c);
    let mut goods: Vec<Good> = site
        .ore
        .map(|ore| Good { name: ore.into(), origin: GoodOrigin::Mine })
        .into_iter()
        .collect();
    let mut add = |chance: f32, (names, origin): (&[&'static str], GoodOrigin)| {
        let name =
            tell.pick(names).copied().filter(|&name| goods.iter().all(|good| good.name != name));
        let is_had = tell.is_likely(chance);
        goods.extend(name.filter(|_| is_had).map(|name| Good { name, origin }));
    };
    site.farming.into_iter().for_each(|farming| add(1.0, of_farming(farming)));
    let catch: &[&str] = match warmth_c {
        _ if !site.is_port() => &["eels", "smoked fish"],
        ..6.0 => &["dried cod", "whale oil", "sealskin"],
        ..14.0 => &["herring", "herring", "oysters", "amber"],
        _ if wetness < 0.45 => &["salt", "pearls", "sponges"],
        _ => &["salt fish", "tunny", "pearls", "purple dye"],
    };
    add(
        if site.is_port() {
            0.8
        } else {
            0.6 * f32::from(site.by(&[PlaceKind::Lake, PlaceKind::Marsh]).is_some())
        },
        (catch, GoodOrigin::Water),
    );
    let woods: &[&str] = if warmth_c < 8.0 {
        &["timber", "pitch"]
    } else if warmth_c < 21.0 {
        &["timber", "timber", "charcoal"]
    } else {
        &["teak", "ebony"]
    };
    add(
        f32::from(wetness > 0.85 && site.climate.warmest_month_c() > 12.0)
            * if site.by(&[PlaceKind::Forest]).is_some() { 0.8 } else { 0.3 },
        (woods, GoodOrigin::Wood),
    );
    site.outfields.into_iter().for_each(|farming| add(0.6, of_farming(farming)));
    let stone: &[&str] = match site.bedrock {
        Some(Bedrock::Schist) => &["slate", "marble"],
        Some(Bedrock::Granite | Bedrock::Basalt) => &["millstones"],
        Some(Bedrock::Andesite) => &["sulphur", "obsidian", "alum"],
        Some(Bedrock::Limestone) => &["building stone", "lime"],
        Some(Bedrock::Sandstone) => &["glass", "whetstones"],
        _ => &["pottery", "bricks"],
    };
    add(0.25, (stone, GoodOrigin::Quarry));
    goods.truncate(3);
    let made = |good: &Good| match good.name {
        "timber" | "teak" if site.is_port() => {
            Some(Good { name: "ships", origin: GoodOrigin::Craft(good.name) })
        }
        _ => CRAFTS
            .iter()
            .find(|&&(raw, _)| raw == good.name)
            .map(|&(raw, name)| Good { name, origin: GoodOrigin::Craft(raw) }),
    };
    if let Some(craft) =
        goods.iter().find_map(made).filter(|_| site.place.population >= CRAFT_PEOPLE)
    {
        goods.insert(0, craft);
    }
    goods
}
