//! What arbiters, players and clocks do to an Arena. Each change gives a line for the log, or why it is refused.
//! A refused one may be half made, so callers work on a copy.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{Arena, ArenaGame, ArenaPhase, ArenaPlayer, ArenaSettings, MOST_PLAYERS, PlayerStatus, ms};
use crate::changes::differences;
use crate::{Score, name, read_players};

/// A change to an Arena. What a result leaves out comes from the clock, or stays as it was.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
pub enum ArenaChange {
    Settings {
        settings: ArenaSettings,
    },
    Start {
        #[serde(default)]
        in_seconds: u32,
    },
    /// Before the start it calls that off.
    End,
    AddPlayer {
        name: String,
        #[serde(default)]
        rating: u32,
    },
    EditPlayer {
        player: u32,
        name: String,
        rating: u32,
    },
    RemovePlayer {
        player: u32,
    },
    Pause {
        player: u32,
    },
    Back {
        player: u32,
    },
    ReleasePhone {
        player: u32,
    },
    /// What is left out stays as it was.
    Result {
        game: usize,
        result: Score,
        plies: Option<u32>,
        white_berserk: Option<bool>,
        black_berserk: Option<bool>,
        late: Option<bool>,
    },
    Cancel {
        game: usize,
    },
    Reopen {
        game: usize,
    },
    Board {
        board: u32,
        open: bool,
    },
}

impl Arena {
    pub fn apply(&mut self, change: ArenaChange, now: i64) -> Result<String, String> {
        match change {
            ArenaChange::Settings { settings } => self.set(settings.checked()?, now),
            ArenaChange::Start { in_seconds } => self.start(in_seconds, now),
            ArenaChange::End => self.end(now),
            ArenaChange::AddPlayer { name, rating } => self.add(&name, rating, now).map(|(_, line)| line),
            ArenaChange::EditPlayer { player, name, rating } => {
                let (name, was) =
                    (self.vacant(&name, rating, Some(player))?, self.name_of(player).to_owned());
                let player = self.player_mut(player)?;
                (player.name, player.rating) = (name, rating);
                Ok(format!("{was} is {}, rated {rating}", player.name))
            }
            ArenaChange::RemovePlayer { player } => self.remove(player),
            ArenaChange::Pause { player } => self.pause(player, true, now),
            ArenaChange::Back { player } => self.pause(player, false, now),
            ArenaChange::ReleasePhone { player } => {
                self.player_mut(player)?.phone = None;
                Ok(format!("{}'s phone is signed out", self.name_of(player)))
            }
            ArenaChange::Result { game, result, plies, white_berserk, black_berserk, late } => {
                self.rule(game, result.0, (plies, [white_berserk, black_berserk]), late, now)
            }
            ArenaChange::Cancel { game } => self.cancel(game, now),
            ArenaChange::Reopen { game } => self.reopen(game, true, now),
            ArenaChange::Board { board, .. } if !(1..=self.settings.boards).contains(&board) => {
                Err(format!("there is no board {board}"))
            }
            ArenaChange::Board { board, open: true } => {
                self.closed_boards.remove(&board);
                Ok(format!("Board {board} is in use again"))
            }
            ArenaChange::Board { board, open: false } => {
                self.closed_boards.insert(board);
                Ok(format!("Board {board} is out of use"))
            }
        }
    }

    pub fn game(&self, number: usize) -> Result<&ArenaGame, String> {
        self.games.get(number.wrapping_sub(1)).ok_or_else(|| format!("there is no game {number}"))
    }

    pub(super) fn player_mut(&mut self, number: u32) -> Result<&mut ArenaPlayer, String> {
        let player = self.players.get_mut((number as usize).wrapping_sub(1));
        player.filter(|player| !player.name.is_empty()).ok_or_else(|| format!("there is no player {number}"))
    }

    fn set(&mut self, settings: ArenaSettings, now: i64) -> Result<String, String> {
        let (was_over, before) =
            (self.phase(now) == ArenaPhase::Over, std::mem::replace(&mut self.settings, settings));
        if self.settings.minutes != before.minutes && (was_over || self.phase(now) == ArenaPhase::Over) {
            return Err(if was_over {
                "the Arena is over"
            } else {
                "more minutes than that have been played"
            }
            .into());
        }
        Ok(format!("Settings: {}", differences(&before, &self.settings)))
    }

    fn start(&mut self, in_seconds: u32, now: i64) -> Result<String, String> {
        if self.phase(now) != ArenaPhase::Gathering {
            return Err("the Arena has started already".into());
        } else if in_seconds > 86_400 {
            return Err("the start must be within a day".into());
        }
        self.starts_ms = Some(now + ms(in_seconds));
        Ok(if in_seconds == 0 {
            "The Arena starts".into()
        } else {
            format!("The Arena starts in {in_seconds} s")
        })
    }

    fn end(&mut self, now: i64) -> Result<String, String> {
        match self.phase(now) {
            ArenaPhase::Gathering => self
                .starts_ms
                .take()
                .map(|_| "The start is called off".into())
                .ok_or("the Arena has not started".into()),
            ArenaPhase::Over => Err("the Arena is over".into()),
            ArenaPhase::Running | ArenaPhase::Closing => {
                self.stopped_ms = Some(now);
                Ok("The Arena is ended early".into())
            }
        }
    }

    fn named(&self, name: &str) -> Option<u32> {
        let key = name::key(name);
        (1..).zip(&self.players).find(|(_, player)| name::key(&player.name) == key).map(|(number, _)| number)
    }

    /// The name tidied, if nobody but `own` has it.
    fn vacant(&self, name: &str, rating: u32, own: Option<u32>) -> Result<String, String> {
        let name = name::tidied(name)?;
        match self.named(&name).filter(|&holder| Some(holder) != own) {
            Some(holder) => Err(format!("{} is on the list already", self.name_of(holder))),
            None => super::files::checked_rating(rating).map(|_| name),
        }
    }

    fn add(&mut self, name: &str, rating: u32, now: i64) -> Result<(u32, String), String> {
        let name = self.vacant(name, rating, None)?;
        if self.phase(now) == ArenaPhase::Over {
            return Err("the Arena is over".into());
        } else if self.players.len() >= MOST_PLAYERS {
            return Err(format!("an Arena has {MOST_PLAYERS} players at most"));
        }
        let line = format!("{name} joins");
        self.players.push(ArenaPlayer { name, rating, since_ms: now, ..ArenaPlayer::default() });
        Ok((u32::try_from(self.players.len()).unwrap_or(0), line))
    }

    /// From a list of players, as for any event.
    pub fn add_all(&mut self, list: &str, now: i64) -> Result<String, String> {
        let people = read_players(list)?;
        people.iter().try_for_each(|person| self.add(&person.name, person.rating, now).map(drop))?;
        Ok(format!("{} players join", people.len()))
    }

    /// A phone takes a name from the list that has none, or else adds one.
    pub fn join(&mut self, name: &str, rating: u32, phone: String, now: i64) -> Result<String, String> {
        let (number, line) = match self.named(&name::tidied(name)?) {
            Some(number) => (number, format!("A phone is signed in as {}", self.name_of(number))),
            None => self.add(name, rating, now)?,
        };
        let player = self.player_mut(number)?;
        if player.phone.replace(phone).is_some() {
            return Err(format!(
                "another phone is signed in as {}; the arbiter can sign it out",
                player.name
            ));
        }
        Ok(line)
    }

    /// Later players keep their numbers, so the entry stays, with no name.
    fn remove(&mut self, number: u32) -> Result<String, String> {
        let removed = ArenaPlayer { status: PlayerStatus::Paused, ..ArenaPlayer::default() };
        let name = std::mem::replace(self.player_mut(number)?, removed).name;
        if self.games.iter().any(|game| game.color_of(number).is_some()) {
            return Err(format!("{name} has been paired, so pause them instead"));
        }
        Ok(format!("{name} is taken off the list"))
    }

    /// Pauses a player, or with `false` says that they are back.
    fn pause(&mut self, number: u32, pause: bool, now: i64) -> Result<String, String> {
        let player = self.player_mut(number)?;
        let what = match (player.status, pause) {
            (PlayerStatus::Playing, _) if player.pausing != pause => {
                player.pausing = pause;
                if pause { "will pause after this game" } else { "will play on" }
            }
            (PlayerStatus::Waiting | PlayerStatus::Resting, true) => {
                player.set_status(PlayerStatus::Paused, now);
                "pauses"
            }
            (PlayerStatus::Resting | PlayerStatus::Paused, false) => {
                player.set_status(PlayerStatus::Waiting, now);
                "is back"
            }
            (PlayerStatus::Playing, _) => return Err(format!("{} is in a game", player.name)),
            (PlayerStatus::Waiting, false) => return Err(format!("{} is waiting already", player.name)),
            (PlayerStatus::Paused, true) => return Err(format!("{} has paused already", player.name)),
        };
        Ok(format!("{} {what}", player.name))
    }
}
