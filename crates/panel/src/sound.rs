//! When the buzzer sounds: briefly at 10 s and at each of the last 5, and longer for a flag or the gong.

use std::time::Duration;

use flagfall_engine::{Color, Ending, Moment};

use super::text::Notice;
use super::{Action, BySide, Panel};

const WARNINGS: [u64; 6] = [10, 5, 4, 3, 2, 1];
const WARNING_FOR: Duration = Duration::from_millis(100);
const ALARM_FOR: Duration = Duration::from_millis(700);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sound {
    /// Off for chess; on for the gong, byo-yomi and Canadian overtime, which are played by ear.
    #[default]
    Auto,
    On,
    Off,
}

impl Sound {
    pub const ALL: [Self; 3] = [Self::Auto, Self::On, Self::Off];

    pub fn word(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::On => "on",
            Self::Off => "off",
        }
    }
}

impl Panel {
    pub fn sound_is_on(&self) -> bool {
        let by_ear = |color| {
            matches!(
                self.game.control().side(color).ending,
                Ending::Gong | Ending::Byoyomi { .. } | Ending::Canadian { .. }
            )
        };
        self.settings.sound == Sound::On
            || self.settings.sound == Sound::Auto && Color::ALL.into_iter().any(by_ear)
    }

    pub(super) fn set_sound(&mut self, sound: Sound) {
        self.settings.sound = sound;
        self.record_done(&Action::Sound(sound));
    }

    pub(super) fn toggle_sound(&mut self) {
        let (sound, word) = if self.sound_is_on() { (Sound::Off, "oFF") } else { (Sound::On, "on") };
        self.set_sound(sound);
        self.notify(Notice(BySide { left: Some("Snd"), right: Some(word) }));
    }

    /// The beeps that have yet to end, as things stand.
    fn beeps(&self) -> impl Iterator<Item = (Moment, Moment)> {
        let now = self.game.now();
        let zero = self.game.countdown().map(|left| now + left);
        let warnings = WARNINGS.into_iter().filter_map(move |seconds| {
            let start = zero?.checked_earlier_by(Duration::from_secs(seconds))?;
            Some((start, start + WARNING_FOR))
        });
        let alarm = self.game.alarm().map(|start| (start, start + ALARM_FOR));
        let on = self.sound_is_on();
        warnings.chain(alarm).filter(move |&(_, end)| on && end > now)
    }

    pub(super) fn buzzes(&self) -> bool {
        self.beeps().any(|(start, _)| start <= self.game.now())
    }

    pub(super) fn next_sound_change(&self) -> Option<Moment> {
        self.beeps().map(|(start, end)| if start > self.game.now() { start } else { end }).min()
    }
}
