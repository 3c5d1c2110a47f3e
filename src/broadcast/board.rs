//! A board as the outputs see it.

use serde::{Deserialize, Serialize};

use crate::engine::Moment;
use crate::wire::{Counting, Health, Live, Player, Stage, written};

const LONGEST_NAME: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Board {
    pub number: u32,
    /// Its clock's name.
    pub clock: String,
    pub players: Players,
    /// `None` until its clock has been heard.
    pub live: Option<Live>,
    pub as_of: Moment,
    /// Its clock is silent, so the times are the last known and do not run.
    pub stale: bool,
    pub health: Health,
    /// What is wrong with its game in the PGN.
    pub pgn_trouble: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Players {
    pub white: String,
    pub black: String,
}

impl Players {
    /// Each on one line, and cut to a length that any output can hold.
    pub fn tidied(white: &str, black: &str) -> Self {
        let tidy = |name: &str| {
            name.trim()
                .chars()
                .map(|letter| if letter.is_control() { ' ' } else { letter })
                .take(LONGEST_NAME)
                .collect()
        };
        Self { white: tidy(white), black: tidy(black) }
    }

    pub fn checked(self) -> Result<Self, String> {
        let tidied = Self::tidied(&self.white, &self.black);
        let fits = tidied.white == self.white.trim() && tidied.black == self.black.trim();
        fits.then_some(tidied)
            .ok_or_else(|| format!("a name must be one line of {LONGEST_NAME} characters at most"))
    }
}

/// Flat and with no nulls, as vMix needs. Add fields; never change one.
#[derive(Debug, Serialize)]
pub struct Row {
    pub board: u32,
    pub white: String,
    pub black: String,
    pub white_time: String,
    pub black_time: String,
    pub status: String,
    pub result: String,
    running: String,
    #[serde(rename = "move")]
    move_number: u32,
    control: String,
    clock: String,
    phase: String,
    turn: String,
    white_side: String,
    counting: Counting,
    white_ms: i64,
    black_ms: i64,
    delay_ms: u64,
    white_flag: bool,
    black_flag: bool,
    proposed_result: String,
    stale: bool,
    low_battery: bool,
    battery: String,
    faults: String,
    pgn_trouble: String,
}

impl Board {
    /// `None` too while an option is being chosen, when the state is still that of the game before.
    pub fn live_at(&self, now: Moment) -> Option<Live> {
        self.live
            .as_ref()
            .filter(|live| live.phase != Stage::Setup)
            .map(|live| if self.stale { live.clone() } else { live.after(now.since(self.as_of)) })
    }

    pub fn battery(&self) -> Option<String> {
        self.health.battery_percent.map(|percent| format!("{percent}%"))
    }

    pub fn row(&self, now: Moment) -> Row {
        let live = self.live_at(now);
        let live = live.as_ref();
        let text = |field: fn(&Live) -> Option<&String>| live.and_then(field).cloned().unwrap_or_default();
        let [white, black] = live.map_or_else(Default::default, |live| [live.white, live.black]);
        // A title that shows nothing but the time must still give a stale one away.
        let time = |player: &Player| {
            live.map_or_else(String::new, |_| written(player.signed_ms()) + if self.stale { "?" } else { "" })
        };
        Row {
            board: self.number,
            white: self.players.white.clone(),
            black: self.players.black.clone(),
            white_time: time(&white),
            black_time: time(&black),
            status: self.status(),
            result: text(|live| live.result.as_ref()),
            running: if self.stale {
                String::new()
            } else {
                text(|live| live.is_running().then_some(&live.turn))
            },
            move_number: black.moves.saturating_add(1),
            control: text(|live| Some(&live.control)),
            clock: self.clock.clone(),
            phase: self.live.as_ref().map_or_else(|| "waiting".into(), |live| live.phase.to_string()),
            turn: text(|live| Some(&live.turn)),
            white_side: text(|live| Some(&live.white_side)),
            counting: live.map_or(Counting::Down, |live| live.counting),
            white_ms: white.signed_ms(),
            black_ms: black.signed_ms(),
            delay_ms: live.map_or(0, |live| live.mover().delay_ms),
            white_flag: white.flag,
            black_flag: black.flag,
            proposed_result: text(|live| live.proposed_result.as_ref()),
            stale: self.stale,
            low_battery: self.health.faults.iter().any(|fault| fault == Health::LOW_BATTERY),
            battery: self.battery().unwrap_or_default(),
            faults: self.health.faults.join(", "),
            pgn_trouble: self.pgn_trouble.clone(),
        }
    }

    fn status(&self) -> String {
        let Some(live) = self.live.as_ref().filter(|_| !self.stale) else { return "No signal".into() };
        let side = |color: &str| if color == "white" { "White" } else { "Black" };
        match (live.result.as_deref(), &live.first_flag, live.phase) {
            (_, _, Stage::Setup | Stage::Ready) => "Ready".into(),
            (Some("1/2"), ..) => "½–½".into(),
            (Some(result), ..) => result.replace("-0", "–0").replace("-1", "–1"),
            (_, Some(color), _) => format!("{}’s flag", side(color)),
            (_, _, Stage::Running) => format!("{} to move", side(&live.turn)),
            _ => "Paused".into(),
        }
    }
}
