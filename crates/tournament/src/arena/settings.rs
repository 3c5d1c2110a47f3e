use flagfall_engine::{Color, Control};
use flagfall_protocol::Side;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{MOST_PLAYERS, Scoring};
use crate::{BOARDS, series};

/// What is left out takes its default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ArenaSettings {
    pub name: String,
    /// In the canonical notation.
    pub control: String,
    pub minutes: u32,
    /// How many there are.
    pub boards: u32,
    /// The hall's number for the first of them.
    pub first_board: u32,
    /// The side of each clock that is White's, as seen from its front.
    pub white_side: Side,
    /// 0 turns the countdown off.
    pub first_move_seconds: u32,
    pub gather_seconds: u32,
    /// Whether players wait again after a game without saying "back".
    pub back_by_itself: bool,
    pub scoring: Scoring,
    /// The name of the series that it counts for, or empty for none.
    pub series: String,
    pub series_rules: series::SeriesRules,
    /// Whether it is kept out of its series.
    pub trial: bool,
}

impl Default for ArenaSettings {
    fn default() -> Self {
        Self {
            name: String::new(),
            control: "3m+2s".into(),
            minutes: 70,
            boards: 10,
            first_board: 1,
            white_side: Side::Left,
            first_move_seconds: 60,
            gather_seconds: 10,
            back_by_itself: false,
            scoring: Scoring::default(),
            series: "Season".into(),
            series_rules: series::SeriesRules::default(),
            trial: false,
        }
    }
}

impl ArenaSettings {
    pub fn checked(self) -> Result<Self, String> {
        let control: Control = self.control.parse().map_err(|error| format!("the time control: {error}"))?;
        if control.has_gong() {
            return Err("an Arena counts the presses, and under a gong there are none".into());
        }
        let ranges = [
            ("the length in minutes", self.minutes, 1, 1440),
            ("the number of boards", self.boards, 1, u32::try_from(MOST_PLAYERS / 2).unwrap_or(0)),
            ("the first board", self.first_board, 1, *BOARDS.end()),
            ("the first-move countdown in seconds", self.first_move_seconds, 0, 600),
            ("the gathering time in seconds", self.gather_seconds, 0, 600),
        ];
        for (what, value, least, most) in ranges {
            if !(least..=most).contains(&value) {
                return Err(format!("{what} must be from {least} to {most}, not {value}"));
            }
        }
        let [name, series] = [&self.name, &self.series].map(|text| text.trim().to_owned());
        if [&name, &series].iter().any(|text| text.chars().count() > 200 || text.contains(char::is_control)) {
            return Err("a name must be one line of 200 characters at most".into());
        }
        let series_rules = self.series_rules.clone().checked()?;
        let settings = Self { name, series, series_rules, control: control.to_string(), ..self };
        if settings.minutes * 60 <= settings.closing_seconds() {
            return Err(format!(
                "pairing closes {} s before the end, so the Arena must be longer",
                settings.closing_seconds()
            ));
        }
        Ok(settings)
    }

    pub fn board_numbers(&self) -> std::ops::Range<u32> {
        self.first_board..self.first_board + self.boards
    }

    pub(super) fn countdown_ms(&self) -> Option<i64> {
        Some(super::ms(self.first_move_seconds)).filter(|&countdown| countdown > 0)
    }

    /// How long before the end the pairing closes.
    pub(super) fn closing_seconds(&self) -> u32 {
        let base = self
            .control
            .parse::<Control>()
            .map_or(0, |control| control.side(Color::White).period(0).time.as_secs());
        u32::try_from((base / 2).clamp(30, 120)).unwrap_or(0)
    }
}
