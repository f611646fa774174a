//! Letters names for the globe on a thread of its own, since it may have to read the system's fonts.

use std::collections::HashMap;
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, unbounded};

use crate::map::overlay::sprites::Sprite;
use crate::map::overlay::{Font, Fonts, Icon, Text};
use crate::streaming::Waker;

/// Past this many lettered names, those that are not in use are dropped.
const NAMES_KEPT: usize = 4000;
/// More would keep the first names waiting behind those of a view that has gone.
const MOST_WAITING: usize = 128;

type Name = (Arc<str>, Font);

pub(super) struct Lettered {
    pub text: Arc<Text>,
    /// One for each glyph that is not blank.
    pub sprites: Vec<Option<Arc<Sprite>>>,
}

pub(super) struct Letterer {
    /// With the round in which each was last asked for. None while it is waited for.
    names: HashMap<Name, (Option<Lettered>, u32)>,
    icons: HashMap<(Icon, u64), Option<Arc<Sprite>>>,
    round: u32,
    waiting: usize,
    requests: Sender<Name>,
    results: Receiver<(Name, Lettered)>,
}

impl Letterer {
    pub fn new(waker: Waker) -> Self {
        let ((requests, names), (outbox, results)) = (unbounded::<Name>(), unbounded());
        std::thread::spawn(move || {
            let (mut fonts, mut glyphs) = (Fonts::new(), HashMap::new());
            for (words, font) in &names {
                let text = fonts.set(&words, font);
                let sprites = text.glyphs.iter().map(|glyph| {
                    let draw = || Sprite::of_glyph(glyph.outline.as_ref()?, font).map(Arc::new);
                    glyphs
                        .entry((glyph.file.name.clone(), glyph.id, font))
                        .or_insert_with(draw)
                        .clone()
                });
                let lettered = Lettered { sprites: sprites.collect(), text };
                if outbox.send(((words, font), lettered)).is_ok() && names.is_empty() {
                    waker.wake();
                }
            }
        });
        Self {
            names: HashMap::new(),
            icons: HashMap::new(),
            round: 0,
            waiting: 0,
            requests,
            results,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.waiting > 0
    }

    /// Takes in what has been lettered. Returns whether there was any.
    pub fn poll(&mut self) -> bool {
        let before = self.waiting;
        for (name, lettered) in self.results.try_iter() {
            self.names.insert(name, (Some(lettered), self.round));
            self.waiting -= 1;
        }
        self.waiting != before
    }

    pub fn start_round(&mut self) {
        if self.names.len() > NAMES_KEPT {
            self.names.retain(|_, (_, round)| *round == self.round);
        }
        self.round = self.round.wrapping_add(1);
    }

    /// If it is not ready, it is asked for.
    pub fn get(&mut self, words: &Arc<str>, font: Font) -> Option<&Lettered> {
        let name = (words.clone(), font);
        if !self.names.contains_key(&name)
            && self.waiting < MOST_WAITING
            && self.requests.send(name.clone()).is_ok()
        {
            self.names.insert(name.clone(), (None, self.round));
            self.waiting += 1;
        }
        let (lettered, round) = self.names.get_mut(&name)?;
        *round = self.round;
        lettered.as_ref()
    }

    pub fn icon(&mut self, icon: Icon, unit: f64) -> Option<Arc<Sprite>> {
        self.icons
            .entry((icon, unit.to_bits()))
            .or_insert_with(|| Sprite::of_icon(icon, unit).map(Arc::new))
            .clone()
    }
}
