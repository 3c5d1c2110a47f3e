use flagfall_engine::Control;
use flagfall_protocol::Side;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::TieBreaks;
use crate::{BOARDS, MOST_ROUNDS};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EventSettings {
    pub name: String,
    pub city: String,
    pub federation: String,
    pub arbiter: String,
    #[schema(value_type = Option<String>, format = Date)]
    pub start: Option<Date>,
    #[schema(value_type = Option<String>, format = Date)]
    pub end: Option<Date>,
    pub system: System,
    pub rounds: u32,
    /// In the canonical notation, or empty.
    pub control: String,
    pub default_minutes: u32,
    /// Whether players check in, so that a clock can tell who is absent.
    pub check_in: bool,
    /// Whether a player who loses by forfeit is still paired.
    pub keep_absentees: bool,
    /// Whether Buchholz cut-1 comes before Buchholz, unless `tie_breaks` are given.
    pub cut1_first: bool,
    /// Their names in order, separated by commas. If empty, the system's usual ones.
    #[schema(value_type = String, example = "direct-encounter,buchholz-cut1,wins")]
    pub tie_breaks: TieBreaks,
    /// The hall's number for its top board. 0 means 1.
    pub first_board: u32,
    /// The side of every clock that is White's, as seen from its front. With none, each clock keeps its own.
    pub white_side: Option<Side>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum System {
    #[default]
    Swiss,
    RoundRobin,
}

impl EventSettings {
    pub fn checked(mut self) -> Result<Self, String> {
        for text in [&mut self.name, &mut self.city, &mut self.federation, &mut self.arbiter] {
            *text = text.trim().to_owned();
            if text.chars().count() > 200 || text.contains(char::is_control) {
                return Err("each of an event's names must be one line of 200 characters at most".into());
            }
        }
        if self.rounds == 0 && self.system == System::Swiss {
            return Err("a Swiss needs its number of rounds".into());
        }
        if self.rounds > MOST_ROUNDS {
            return Err(format!("an event has from 1 to {MOST_ROUNDS} rounds"));
        } else if self.default_minutes > 600 {
            return Err("the default time may be 600 minutes at most".into());
        } else if self.end.zip(self.start).is_some_and(|(end, start)| end < start) {
            return Err("the event ends before it starts".into());
        }
        if self.first_board > *BOARDS.end() {
            return Err(format!("the first board is {} at most", BOARDS.end()));
        }
        if !self.control.is_empty() {
            self.control = self
                .control
                .parse::<Control>()
                .map_err(|error| format!("the time control: {error}"))?
                .to_string();
        }
        Ok(self)
    }
}
