//! Letters names for the globe on a thread of its own, since it may have to read the system's fonts.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use terrella_maps::map::overlay::sprites::Sprite;
use terrella_maps::map::overlay::{Font, Fonts, Icon, Text};

use crate::globe::background::{Task, Waker};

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

pub(super) struct TextRasteriser {
    /// With the round in which each was last asked for. None while it is waited for.
    names: HashMap<Name, (Option<Lettered>, u32)>,
    icons: HashMap<(Icon, u64), Option<Arc<Sprite>>>,
    round: u32,
    /// Asked for, and not yet handed to a task.
    queue: Vec<Name>,
    task: Option<Task<Vec<(Name, Lettered)>>>,
    glyphs: Arc<Mutex<Option<GlyphCache>>>,
    waker: Waker,
}

/// The fonts, and each glyph that has been drawn.
struct GlyphCache {
    fonts: Fonts,
    sprites: HashMap<(String, u16, Font), Option<Arc<Sprite>>>,
}

impl GlyphCache {
    fn letter(&mut self, (words, font): &Name) -> Lettered {
        let text = self.fonts.set(words, *font);
        let sprites = text.glyphs.iter().map(|glyph| {
            let draw = || Sprite::of_glyph(glyph.outline.as_ref()?, *font).map(Arc::new);
            self.sprites
                .entry((glyph.file.name.clone(), glyph.id, *font))
                .or_insert_with(draw)
                .clone()
        });
        Lettered { sprites: sprites.collect(), text }
    }
}

impl TextRasteriser {
    pub fn new(waker: Waker) -> Self {
        Self {
            names: HashMap::new(),
            icons: HashMap::new(),
            round: 0,
            queue: Vec::new(),
            task: None,
            glyphs: Arc::default(),
            waker,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some() || !self.queue.is_empty()
    }

    /// Takes in what has been lettered. Returns whether there was any.
    pub fn poll(&mut self) -> bool {
        let done = Task::finish(&mut self.task).and_then(Result::ok).unwrap_or_default();
        let has_any = !done.is_empty();
        let round = self.round;
        self.names.extend(done.into_iter().map(|(name, lettered)| (name, (Some(lettered), round))));
        self.start_task();
        has_any
    }

    fn start_task(&mut self) {
        if self.task.is_some() || self.queue.is_empty() {
            return;
        }
        let names = std::mem::take(&mut self.queue);
        let glyphs = self.glyphs.clone();
        self.task = Some(Task::start(&self.waker, move |_| {
            let mut glyphs = glyphs.lock().unwrap_or_else(PoisonError::into_inner);
            let cache = glyphs
                .get_or_insert_with(|| GlyphCache { fonts: Fonts::new(), sprites: HashMap::new() });
            Ok(names.into_iter().map(|name| (name.clone(), cache.letter(&name))).collect())
        }));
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
        if !self.names.contains_key(&name) && self.queue.len() < MOST_WAITING {
            self.names.insert(name.clone(), (None, self.round));
            self.queue.push(name.clone());
            self.start_task();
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
