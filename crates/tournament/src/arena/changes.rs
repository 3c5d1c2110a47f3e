//! What arbiters and players may do to an Arena.

use serde::Deserialize;
use utoipa::ToSchema;

use super::results::Particulars;
use super::{Arena, ArenaGame, ArenaPhase, ArenaPlayer, ArenaSettings, MOST_PLAYERS, PlayerStatus, ms};
use crate::versions::differences;
use crate::{BasedOn, Import, Logged, Person, Refusal, Score, name};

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
    /// It is refused once the Arena has started.
    CallOff,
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
    /// The same with no result, for a game that has ended or has not.
    Particulars {
        game: usize,
        plies: Option<u32>,
        white_berserk: Option<bool>,
        black_berserk: Option<bool>,
        late: Option<bool>,
    },
    Cancel {
        game: usize,
    },
    /// Puts back what the arbiter's last entry for that game replaced.
    Undo {
        game: usize,
    },
    Reopen {
        game: usize,
    },
    Board {
        board: u32,
        open: bool,
    },
    /// Whether the hall is to leave that board's clock alone, and give it games whatever that does.
    ByHand {
        board: u32,
        by_hand: bool,
    },
}

impl ArenaChange {
    pub(super) fn game(&self) -> Option<usize> {
        match *self {
            Self::Result { game, .. }
            | Self::Particulars { game, .. }
            | Self::Cancel { game }
            | Self::Undo { game }
            | Self::Reopen { game } => Some(game),
            _ => None,
        }
    }
}

impl Arena {
    /// Refuses a change to something that is no longer as the arbiter saw it.
    pub(super) fn check(&self, change: &ArenaChange, based_on: BasedOn) -> Result<(), Refusal> {
        let (changed, what) = match (change, change.game()) {
            (_, Some(game)) => (self.game(game)?.changed, "that game has changed"),
            (ArenaChange::Settings { .. }, _) => (self.versions.settings, "the settings have been changed"),
            (ArenaChange::Start { .. } | ArenaChange::End | ArenaChange::CallOff, _) => {
                (self.versions.schedule, "the start has been changed")
            }
            (&ArenaChange::EditPlayer { player, .. }, _) => {
                let player = self.players.get((player as usize).wrapping_sub(1));
                (player.map_or(0, |player| player.edited), "that player has been edited")
            }
            // The rest say all that they mean, whatever has happened meanwhile.
            _ => (0, ""),
        };
        self.versions.check(based_on, changed, what)
    }

    /// `is_on_clock` says whether the game that it is about can be seen on its clock now.
    pub(super) fn apply(&mut self, change: ArenaChange, is_on_clock: bool, now: i64) -> Logged {
        match change {
            ArenaChange::Settings { settings } => self.set(settings.checked()?, now),
            ArenaChange::Start { in_seconds } => self.start(in_seconds, now),
            ArenaChange::CallOff if self.phase(now) != ArenaPhase::Gathering => {
                Err("it is too late to call the start off, as the Arena has started".into())
            }
            ArenaChange::End | ArenaChange::CallOff => self.end(now),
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
            ArenaChange::Result { game, result, plies, white_berserk, black_berserk, late } => self.rule(
                game,
                result.0,
                Particulars { plies, berserk: [white_berserk, black_berserk], late },
                is_on_clock,
                now,
            ),
            ArenaChange::Particulars { game, plies, white_berserk, black_berserk, late } => {
                self.amend(game, Particulars { plies, berserk: [white_berserk, black_berserk], late })
            }
            ArenaChange::Cancel { game } => self.cancel(game, now),
            ArenaChange::Undo { game } => self.undo(game, now),
            ArenaChange::Reopen { game } => self.overrule(game, now),
            ArenaChange::Board { board, .. } | ArenaChange::ByHand { board, .. }
                if !self.settings.board_numbers().contains(&board) =>
            {
                Err(format!("there is no board {board}").into())
            }
            ArenaChange::ByHand { board, by_hand } => {
                // No clock tells any more whether White has moved.
                for game in self.games.iter_mut().filter(|game| game.board == board) {
                    game.move_by_ms.take_if(|_| by_hand);
                }
                Ok(crate::room::run_by_hand(&mut self.by_hand, board, by_hand))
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

    pub fn game(&self, number: usize) -> Result<&ArenaGame, Refusal> {
        self.games.get(number.wrapping_sub(1)).ok_or_else(|| format!("there is no game {number}").into())
    }

    pub(super) fn player_mut(&mut self, number: u32) -> Result<&mut ArenaPlayer, Refusal> {
        let player = self.players.get_mut((number as usize).wrapping_sub(1));
        player
            .filter(|player| !player.name.is_empty())
            .ok_or_else(|| format!("there is no player {number}").into())
    }

    fn set(&mut self, settings: ArenaSettings, now: i64) -> Logged {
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

    fn start(&mut self, in_seconds: u32, now: i64) -> Logged {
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

    fn end(&mut self, now: i64) -> Logged {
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
    fn vacant(&self, name: &str, rating: u32, own: Option<u32>) -> Result<String, Refusal> {
        let name = name::tidied(name)?;
        match self.named(&name).filter(|&holder| Some(holder) != own) {
            Some(holder) => Err(format!("{} is on the list already", self.name_of(holder)).into()),
            None => Ok(super::files::checked_rating(rating).map(|_| name)?),
        }
    }

    fn add(&mut self, name: &str, rating: u32, now: i64) -> Result<(u32, String), Refusal> {
        let name = self.vacant(name, rating, None)?;
        if self.phase(now) == ArenaPhase::Over {
            return Err("the Arena is over".into());
        } else if self.players.len() >= MOST_PLAYERS {
            return Err(format!("an Arena has {MOST_PLAYERS} players at most").into());
        }
        let line = format!("{name} joins");
        self.players.push(ArenaPlayer { name, rating, since_ms: now, ..ArenaPlayer::default() });
        Ok((u32::try_from(self.players.len()).unwrap_or(0), line))
    }

    /// From a list of players, as for any event.
    pub fn add_all(&mut self, people: &[Person], import: &Import, now: i64) -> Logged {
        people.iter().try_for_each(|person| self.add(&person.name, person.rating, now).map(drop))?;
        Ok(format!("{} players join{}", people.len(), import.remarks()))
    }

    /// A phone takes a name from the list that has none, or else adds one. The same phone may ask again, in case the
    /// answer was lost.
    pub fn join(&mut self, name: &str, rating: u32, phone: &str, now: i64) -> Logged {
        let listed = self.named(&name::tidied(name)?);
        let own = (1..).zip(&self.players).find(|(_, player)| player.phone.as_deref() == Some(phone));
        if let Some((_, other)) = own.filter(|&(number, _)| Some(number) != listed) {
            return Err(format!("this phone is signed in as {} already", other.name).into());
        }
        let (is_repeat, is_over) = (own.is_some(), self.phase(now) == ArenaPhase::Over);
        let (number, line) = match listed {
            Some(number) => (number, format!("A phone is signed in as {}", self.name_of(number))),
            None => self.add(name, rating, now)?,
        };
        let player = self.player_mut(number)?;
        if player.phone.get_or_insert_with(|| phone.into()) != phone {
            return Err(format!(
                "another phone is signed in as {}; the arbiter can sign it out",
                player.name
            )
            .into());
        } else if is_over || [0, player.rating].contains(&rating) {
            return Ok(if is_repeat { String::new() } else { line });
        }
        let was = std::mem::replace(&mut player.rating, super::files::checked_rating(rating)?);
        Ok(format!("{line}, who is now rated {rating} (was {was})"))
    }

    /// Later players keep their numbers, so the entry stays, with no name.
    fn remove(&mut self, number: u32) -> Logged {
        let removed = ArenaPlayer { status: PlayerStatus::Paused, ..ArenaPlayer::default() };
        let name = std::mem::replace(self.player_mut(number)?, removed).name;
        if self.games.iter().any(|game| game.color_of(number).is_some()) {
            return Err(format!("{name} has been paired, so pause them instead").into());
        }
        Ok(format!("{name} is taken off the list"))
    }

    /// Pauses a player, or with `false` says that they are back.
    fn pause(&mut self, number: u32, pause: bool, now: i64) -> Logged {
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
            (PlayerStatus::Playing, _) => return Err(format!("{} is in a game", player.name).into()),
            (PlayerStatus::Waiting, false) => {
                return Err(format!("{} is waiting already", player.name).into());
            }
            (PlayerStatus::Paused, true) => return Err(format!("{} has paused already", player.name).into()),
        };
        Ok(format!("{} {what}", player.name))
    }
}
