//! Holds the frame time while the view moves, by measuring it: first with fewer pixels and
//! effects, and then with another quality. At rest the picture is whole.

use terrella_planet::Choice;

use crate::globe::display::Quality;

/// The shares of the pixels that a moving picture may have, each way.
const SCALES: [f64; 5] = [1.0, 0.85, 0.7, 0.6, 0.5];
/// No pixels are given up for more frames than this, however quick the display.
const MOST_FRAMES_A_SECOND: f64 = 60.0;
/// A virtual display may report less, which is no rate at all.
const LEAST_DISPLAY_HZ: f64 = 20.0;
/// In the display's frames: a longer one has missed it, and one this long at the least scale calls for
/// a lower quality.
const LATE_PERIODS: f64 = 1.5;
const HOPELESS_PERIODS: f64 = 3.0;
/// A quality that was only tried is given up after so many frames in a row at this scale or less.
const STRAINED_SCALE: f64 = 0.6;
const STRAINED_FRAMES: u32 = 30;
/// Each time that a quality is given up, the wait for the next trial grows by this factor, up to this.
const QUALITY_BACKOFF: u32 = 4;
const MOST_QUALITY_PATIENCE: u32 = 15_360;
/// So many frames in a row change the scale, and the quality. One alone may be a stall.
const LATE_FRAMES: u32 = 2;
const HOPELESS_FRAMES: u32 = 20;
/// A display hides how much time is to spare, so more is tried after so many frames in time; and
/// after twice as many, each time that fails.
const FIRST_PATIENCE: u32 = 60;
const MOST_PATIENCE: u32 = 3840;
/// A pause this long is rest.
const REST_S: f64 = 0.2;

pub(crate) struct Pace {
    /// The best that the machine is known to manage.
    pub quality: Quality,
    /// The qualities above this one are on trial.
    trusted: Quality,
    /// Of one frame of the display.
    period_s: f64,
    step: usize,
    was_moving: bool,
    still_s: f64,
    /// Frames in a row.
    late: u32,
    timely: u32,
    strained: u32,
    patience: u32,
    quality_patience: u32,
    is_on_trial: bool,
}

impl Pace {
    pub fn new(first_guess: Quality) -> Self {
        Self {
            quality: first_guess,
            trusted: first_guess,
            period_s: 1.0 / MOST_FRAMES_A_SECOND,
            step: 0,
            was_moving: false,
            still_s: REST_S,
            late: 0,
            timely: 0,
            strained: 0,
            patience: FIRST_PATIENCE,
            quality_patience: FIRST_PATIENCE,
            is_on_trial: false,
        }
    }

    pub fn set_display_hz(&mut self, hz: f64) {
        let hz = if hz < LEAST_DISPLAY_HZ { MOST_FRAMES_A_SECOND } else { hz };
        self.period_s = 1.0 / hz.min(MOST_FRAMES_A_SECOND);
    }

    /// The share of the pixels that this frame has, each way.
    pub fn scale(&self) -> f64 {
        if self.still_s < REST_S { SCALES[self.step] } else { 1.0 }
    }

    /// `last_frame_s` is infinite for a still picture. Returns whether a sharper frame is to come.
    pub fn advance(&mut self, is_moving: bool, last_frame_s: f64, chooses_quality: bool) -> bool {
        let is_moving = is_moving && last_frame_s.is_finite();
        if std::mem::replace(&mut self.was_moving, is_moving) && is_moving {
            if last_frame_s > LATE_PERIODS * self.period_s {
                self.count_late(last_frame_s, chooses_quality);
            } else {
                self.count_timely(chooses_quality);
            }
            self.strained = if SCALES[self.step] <= STRAINED_SCALE { self.strained + 1 } else { 0 };
            if chooses_quality && self.quality > self.trusted && self.strained >= STRAINED_FRAMES {
                self.lower_quality();
                self.step = 0;
            }
        }
        self.still_s = if is_moving { 0.0 } else { self.still_s + last_frame_s };
        self.scale() < 1.0
    }

    fn count_late(&mut self, frame_s: f64, chooses_quality: bool) {
        let least = SCALES.len() - 1;
        let is_hopeless = frame_s > HOPELESS_PERIODS * self.period_s;
        self.late = if self.step < least || is_hopeless { self.late + 1 } else { 0 };
        self.timely = 0;
        if self.step < least && self.late >= LATE_FRAMES {
            // The cost goes by the pixels.
            let fitting = SCALES[self.step] * (LATE_PERIODS * self.period_s / frame_s).sqrt();
            self.step = SCALES.iter().position(|&scale| scale <= fitting).unwrap_or(least);
            if std::mem::take(&mut self.is_on_trial) {
                self.patience = (2 * self.patience).min(MOST_PATIENCE);
            }
            self.late = 0;
        } else if self.late >= HOPELESS_FRAMES && chooses_quality {
            self.lower_quality();
        }
    }

    fn lower_quality(&mut self) {
        if let Some(lower) = (self.quality as usize).checked_sub(1) {
            self.quality = Quality::ALL[lower];
            self.quality_patience =
                (QUALITY_BACKOFF * self.quality_patience).min(MOST_QUALITY_PATIENCE);
        }
        self.trusted = self.trusted.min(self.quality);
        self.late = 0;
        self.strained = 0;
    }

    fn count_timely(&mut self, chooses_quality: bool) {
        self.late = 0;
        self.timely += 1;
        if self.timely < if self.step > 0 { self.patience } else { self.quality_patience } {
            return;
        }
        self.timely = 0;
        self.is_on_trial = true;
        if self.step > 0 {
            self.step -= 1;
        } else if chooses_quality && self.quality < Quality::High {
            self.quality = Quality::ALL[self.quality as usize + 1];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fly(pace: &mut Pace, whole_ms: [f64; 4], chooses_quality: bool) -> f64 {
        fly_for(5000, 60.0, pace, whole_ms, chooses_quality)
    }

    /// Moves on a machine whose whole frames take so long at each quality. Returns the share of
    /// frames that were late.
    fn fly_for(
        frames: u32,
        hz: f64,
        pace: &mut Pace,
        whole_ms: [f64; 4],
        chooses_quality: bool,
    ) -> f64 {
        pace.set_display_hz(hz);
        let is_late = |_: &u32| {
            let frame_ms = whole_ms[pace.quality as usize] * pace.scale().powi(2);
            let shown_s = (frame_ms * hz / 1000.0).ceil() / hz;
            pace.advance(true, shown_s, chooses_quality);
            assert!(pace.scale() >= 0.5);
            shown_s > 1.5 / hz
        };
        (0..frames).filter(is_late).count() as f64 / f64::from(frames)
    }

    #[test]
    fn a_slow_machine_moves_with_fewer_pixels_and_rests_with_all() {
        let mut pace = Pace::new(Quality::Medium);
        assert!(fly(&mut pace, [10.0, 30.0, 90.0, 300.0], true) < 0.01);
        assert_eq!((pace.quality, pace.scale()), (Quality::Medium, 0.7));
        assert!(pace.advance(false, 0.1, true));
        assert!(!pace.advance(false, 0.15, true) && pace.scale() == 1.0);
    }

    #[test]
    fn the_quality_follows_the_frame_time_and_not_the_first_guess() {
        let mut pace = Pace::new(Quality::Low);
        fly(&mut pace, [2.0, 4.0, 9.0, 12.0], true);
        assert_eq!((pace.quality, pace.scale()), (Quality::High, 1.0));
        fly(&mut pace, [100.0, 300.0, 900.0, 3000.0], false);
        assert_eq!((pace.quality, pace.scale()), (Quality::High, 0.5));
        fly(&mut pace, [100.0, 300.0, 900.0, 3000.0], true);
        assert_eq!(pace.quality, Quality::Low);
    }

    #[test]
    fn a_quality_that_was_won_in_orbit_is_given_up_in_a_forest() {
        let mut pace = Pace::new(Quality::Medium);
        fly_for(70, 60.0, &mut pace, [2.0, 4.0, 9.0, 12.0], true);
        assert_eq!(pace.quality, Quality::High);
        let forest_ms = [8.0, 15.0, 110.0, 300.0];
        fly_for(60, 60.0, &mut pace, forest_ms, true);
        assert_eq!((pace.quality, pace.scale()), (Quality::Medium, 1.0));
        assert!(fly(&mut pace, forest_ms, true) < 0.03 && pace.quality == Quality::Medium);
    }

    #[test]
    fn a_display_of_30_hz_costs_no_pixels() {
        let mut pace = Pace::new(Quality::High);
        assert_eq!(fly_for(500, 30.0, &mut pace, [2.0, 4.0, 9.0, 12.0], true), 0.0);
        assert_eq!((pace.quality, pace.scale()), (Quality::High, 1.0));
    }

    #[test]
    fn the_quality_comes_back_after_a_busy_spell() {
        let mut pace = Pace::new(Quality::High);
        fly_for(45, 60.0, &mut pace, [900.0; 4], true);
        assert_eq!(pace.quality, Quality::Low);
        fly(&mut pace, [2.0, 4.0, 9.0, 12.0], true);
        assert_eq!((pace.quality, pace.scale()), (Quality::High, 1.0));
    }

    #[test]
    fn one_stall_costs_no_pixels() {
        let mut pace = Pace::new(Quality::High);
        for frame_s in [0.016, 0.016, 0.25, 0.016, 0.25, 0.016] {
            assert!(!pace.advance(true, frame_s, true));
        }
    }
}
