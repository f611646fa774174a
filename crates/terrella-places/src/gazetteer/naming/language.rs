//! Invented languages. Each is spoken around one of about a hundred homes. It takes its sounds from
//! the nearest family, leaves some out, and borrows from the family next to that, so that neighbours
//! resemble one another.

use std::collections::BTreeSet;

use glam::DVec3;
use terrella_planet::Planet;
use terrella_planet::base::hash::{hash1, signed, smooth_noise};
use terrella_planet::sphere::Grid;

use super::{NameRng, capitalised};
use crate::world_state::PlaceKind;

const HOMES_AN_EDGE: u32 = 4;
pub(super) const HOMES: u32 = 6 * HOMES_AN_EDGE * HOMES_AN_EDGE;
const FAMILIES: u32 = 24;
const LONGEST: usize = 11;
/// A prime above the number of any family's words, so that multiplying by it shuffles them.
const SHUFFLE: u64 = 2_654_435_761;
/// Successive attempts move by these shares of the lattice of words: Roberts's sequence, which keeps
/// them far apart.
const ATTEMPT_STEPS: [f64; 2] = [0.754_877_666, 0.569_840_291];

/// The parts of a word, the commonest first. `-` is nothing.
struct Sounds {
    onsets: &'static str,
    vowels: &'static str,
    middles: &'static str,
    codas: &'static str,
    towns: &'static str,
    lands: &'static str,
}

#[rustfmt::skip]
const SOUNDS: [Sounds; 12] = [
    Sounds { onsets: "v s h k t r n sk br g st - f", vowels: "a e o i u y au", middles: "r l n nd rv sk ld m v st",
             codas: "r n k ld st m rn g", towns: "vik dal sund heim stad nes holt by", lands: "mark ia land gard" },
    Sounds { onsets: "c m l v s t b p - r d f", vowels: "a e o i u ia", middles: "r l n v ss nt rr c d ll",
             codas: "- - n s r l", towns: "ona ento ara ino essa ola ium ano", lands: "ia ara ena oria" },
    Sounds { onsets: "k t h m n s y - w r sh", vowels: "a i o u e ai", middles: "k r m n t s w h z",
             codas: "- - - n", towns: "mura ko shi wa nai to ru zen", lands: "ri shu kai no" },
    Sounds { onsets: "z k m h s t q b d sh - j", vowels: "a i u a e aa", middles: "r z h m b sh d l hr",
             codas: "r n m d sh z b t", towns: "ah iya and ur esh im ara un", lands: "an ir esh at" },
    Sounds { onsets: "c g t d b ll m p - br gl tr", vowels: "a e y o i ae ai", middles: "n r dr w l rn th v nn",
             codas: "n th r dd ch l rn s", towns: "wen mor dun ach ryn gal is eth", lands: "edd wy ion ath" },
    Sounds { onsets: "v z k d m b r l st gr pr sl", vowels: "o e a i u", middles: "r v l sn zh d br n st",
             codas: "v n k r l sk d", towns: "ov ica ets in ava ek itz no", lands: "ia ava ina esia" },
    Sounds { onsets: "m k n t b s w - l z nd mb", vowels: "a u o i e", middles: "mb l nd w r k z ng s t",
             codas: "-", towns: "ala ongo esi uma we ika ende oro", lands: "anda ele ona we" },
    Sounds { onsets: "k t m h p - n r v l", vowels: "a o i u e oa ai", middles: "k l n h m r p t v",
             codas: "-", towns: "nui roa ki lea tu hana mo iti", lands: "ki nui ea oa" },
    Sounds { onsets: "t k ch x m p y - tl z n", vowels: "a o i e u ua", middles: "c t l x p tz m ch y",
             codas: "l n c - t x", towns: "pan co tlan ec mal qui tan ac", lands: "an ca tal que" },
    Sounds { onsets: "k t b s - y ch d g kh", vowels: "a u o e i ö ü", middles: "r l rg y t lt n sh z",
             codas: "n r k l t z", towns: "gol tai kent su lik bay an dur", lands: "ar gai ut ai" },
    Sounds { onsets: "l - s th n m v c f r", vowels: "e a i o ia ae", middles: "l r n th s v nd ll m",
             codas: "l n s - r th", towns: "iel ond is ael ir eth ion ys", lands: "ien or ath is" },
    Sounds { onsets: "k h t s v j l p r - m", vowels: "a i u o e ää aa uo", middles: "l kk r v nt ll m t rv",
             codas: "- - n s", towns: "la mi koski sto nen ri vaa kka", lands: "maa la o ia" },
];

pub(super) struct Language {
    onsets: Vec<&'static str>,
    vowels: Vec<&'static str>,
    middles: Vec<&'static str>,
    codas: Vec<&'static str>,
    /// The endings that recur in the names of its towns and of its lands.
    towns: Vec<String>,
    lands: Vec<String>,
    /// The choices for each part of a numbered word, which its whole family shares.
    parts: [Vec<String>; 5],
    key: u32,
}

impl Sounds {
    fn parts(&self) -> [Vec<String>; 5] {
        let list = |sounds: &str| -> Vec<String> {
            let all: BTreeSet<&str> =
                sounds.split(' ').map(|sound| sound.trim_matches('-')).collect();
            all.into_iter().map(str::to_owned).collect()
        };
        let middles = list(self.middles);
        let codas = list(self.codas);
        let joined = |ending: &'static str| -> Vec<String> {
            let [first, second] =
                [0, 1].map(|index| ending.chars().nth(index).is_some_and(is_vowel));
            let short = codas.iter().filter(|coda| second && coda.len() == 1).cloned();
            let joints =
                if first { middles.clone() } else { short.chain([String::new()]).collect() };
            joints.into_iter().map(|joint| joint + ending).collect()
        };
        let tails: BTreeSet<String> =
            self.towns.split(' ').flat_map(joined).chain(codas.clone()).collect();
        let plain_vowels = list(self.vowels).into_iter().filter(|vowel| vowel.chars().count() == 1);
        [
            list(self.onsets),
            list(self.vowels),
            middles.clone(),
            plain_vowels.collect(),
            tails.into_iter().collect(),
        ]
    }
}

fn homes() -> Grid {
    Grid::new(HOMES_AN_EDGE, 1.0)
}

/// The home of the language that is spoken at a place.
pub(crate) fn home(world: &Planet, at: DVec3) -> usize {
    let wander = smooth_noise(world.recipe.seed_for("languages").key(), at * 5.0).as_dvec3();
    homes().cell_at((at + 0.15 * wander).normalize())
}

fn is_vowel(letter: char) -> bool {
    "aeiouyäöü".contains(letter)
}

/// The earlier are the likelier.
fn pick<'a, T: AsRef<str>>(from: &'a [T], rng: &mut NameRng) -> &'a str {
    let share = rng.share();
    from[(share * share.sqrt() * from.len() as f32) as usize].as_ref().trim_matches('-')
}

impl Language {
    pub fn of(world: &Planet, home: usize) -> Self {
        let key = world.recipe.seed_for("languages").key();
        let at = homes().direction(home);
        let nearness = |family: &u32| {
            let seat = [0, 1, 2].map(|axis| f64::from(signed(hash1(key, 3 * family + axis))));
            (-1e6 * DVec3::from(seat).normalize_or_zero().dot(at)) as i32
        };
        let mut families: Vec<u32> = (0..FAMILIES).collect();
        families.sort_by_cached_key(nearness);
        let [own, next] = [0, 1].map(|order| &SOUNDS[families[order] as usize % SOUNDS.len()]);
        let rng = &mut NameRng(hash1(!key, home as u32));
        let mut some = |of: fn(&Sounds) -> &'static str, kept: f32| {
            let mut sounds: Vec<(f32, &str)> = of(own)
                .split(' ')
                .zip(0u8..)
                .map(|(sound, order)| (f32::from(order) + 5.0 * rng.share(), sound))
                .collect();
            sounds.sort_by(|a, b| a.0.total_cmp(&b.0));
            sounds.truncate((kept * sounds.len() as f32).ceil() as usize);
            sounds.into_iter().map(|(_, sound)| sound).collect::<Vec<_>>()
        };
        let owned = |words: Vec<&str>| words.into_iter().map(str::to_owned).collect();
        let mut language = Self {
            onsets: some(|of| of.onsets, 0.85),
            vowels: some(|of| of.vowels, 0.85),
            middles: some(|of| of.middles, 0.85),
            codas: some(|of| of.codas, 0.8),
            towns: owned(some(|of| of.towns, 0.5)),
            lands: owned(some(|of| of.lands, 0.75)),
            parts: own.parts(),
            key,
        };
        language.onsets.extend(next.onsets.split(' ').nth(rng.index(4)));
        language.towns.extend(next.towns.split(' ').nth(rng.index(4)).map(str::to_owned));
        let coined = [
            pick(&language.middles, rng),
            pick(&language.vowels[..3], rng),
            pick(&language.codas, rng),
        ];
        language.towns.insert(1, coined.concat());
        language
    }

    /// A town's name for each slot of a face's lattice. The family's words are laid on that lattice like
    /// tiles on a floor, so namesakes are a whole tile apart: 200 slots or more.
    pub fn numbered_word(&self, [face, x, y]: [u32; 3], attempt: u32) -> Option<String> {
        let count: u64 = self.parts.iter().map(|choices| choices.len() as u64).product();
        let side = count.isqrt();
        let [x, y] = [(x, 0), (y, 1)].map(|(step, axis)| {
            let moved = (f64::from(attempt) * ATTEMPT_STEPS[axis]).fract() * side as f64;
            (u64::from(step) + moved as u64 + u64::from(hash1(self.key, 2 * face + axis as u32)))
                % side
        });
        let mut number = (y * side + x) * SHUFFLE % count;
        let part = |choices: &'_ Vec<String>| {
            let choice = (number % choices.len() as u64) as usize;
            number /= choices.len() as u64;
            choices[choice].clone()
        };
        let word: String = self.parts.iter().map(part).collect();
        (4..=LONGEST).contains(&word.chars().count()).then(|| capitalised(&word))
    }

    pub fn word(&self, kind: PlaceKind, rng: &mut NameRng) -> String {
        let ending = match kind {
            PlaceKind::Realm | PlaceKind::Continent => pick(&self.lands, rng),
            _ if kind.is_settlement() && rng.share() < 0.75 => pick(&self.towns, rng),
            _ => "",
        };
        let mut word = [pick(&self.onsets, rng), pick(&self.vowels, rng)].concat();
        let syllables =
            if ending.is_empty() { 1.0 + 1.25 * rng.share() } else { 1.7 * rng.share() };
        for _ in 0..syllables as usize {
            // One rare vowel is enough for a word.
            word.extend([pick(&self.middles, rng), pick(&self.vowels[..4], rng)]);
        }
        word += match ending.chars().next() {
            None => pick(&self.codas, rng),
            Some(first) if is_vowel(first) => pick(&self.middles, rng),
            Some(_) if ending.chars().nth(1).is_some_and(is_vowel) && rng.share() < 0.6 => {
                Some(pick(&self.codas, rng)).filter(|coda| coda.len() == 1).unwrap_or_default()
            }
            Some(_) => "",
        };
        word += ending;
        let length = word.chars().count();
        if (4..=LONGEST).contains(&length) { capitalised(&word) } else { self.word(kind, rng) }
    }
}
