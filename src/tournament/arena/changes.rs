//! What arbiters, players and clocks do to an Arena. Each change gives a line for the log, or why it is refused.
//! A refused one may be half made, so callers work on a copy.

use serde::Deserialize;

use super::{Arena, Game, MOST_PLAYERS, Phase, Player, Settings, Status, ms};
use crate::engine::{Color, Outcome};
use crate::tournament::changes::differences;
use crate::tournament::{Score, name, read_players};

/// Stands for a game that nobody counted: long enough for the berserk point and for a draw's, but not a long one.
const ORDINARY_PLIES: u32 = 40;
pub(super) const MOST_PLIES: u32 = 20_000;

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Change {
    Settings {
        settings: Settings,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub outcome: Outcome,
    pub plies: u32,
    pub berserk: [bool; 2],
}

impl Ending {
    /// If nobody moves, White loses.
    pub fn new(outcome: Outcome, plies: u32, berserk: [bool; 2]) -> Self {
        let nobody_came = outcome == Outcome::DoubleForfeit;
        Self {
            outcome: if nobody_came { Outcome::WinByForfeit(Color::Black) } else { outcome },
            plies,
            berserk,
        }
    }
}

impl Game {
    pub fn ending(&self) -> Option<Ending> {
        Some(Ending::new(self.result?.0, self.plies, [self.white_berserk, self.black_berserk]))
    }
}

impl Arena {
    pub fn apply(&mut self, change: Change, now: i64) -> Result<String, String> {
        match change {
            Change::Settings { settings } => self.set(settings.checked()?, now),
            Change::Start { in_seconds } => self.start(in_seconds, now),
            Change::End => self.end(now),
            Change::AddPlayer { name, rating } => self.add(&name, rating, now).map(|(_, line)| line),
            Change::EditPlayer { player, name, rating } => {
                let (name, was) =
                    (self.vacant(&name, rating, Some(player))?, self.name_of(player).to_owned());
                let player = self.player_mut(player)?;
                (player.name, player.rating) = (name, rating);
                Ok(format!("{was} is {}, rated {rating}", player.name))
            }
            Change::RemovePlayer { player } => self.remove(player),
            Change::Pause { player } => self.pause(player, true, now),
            Change::Back { player } => self.pause(player, false, now),
            Change::ReleasePhone { player } => {
                self.player_mut(player)?.phone = None;
                Ok(format!("{}'s phone is signed out", self.name_of(player)))
            }
            Change::Result { game: number, result, plies, white_berserk, black_berserk, late } => {
                let game = self.game(number)?;
                let unplayed = !matches!(result.0, Outcome::Win(_) | Outcome::Draw);
                let known = (game.result.is_some() || unplayed).then_some(game.plies);
                let berserk = [
                    white_berserk.unwrap_or(game.white_berserk),
                    black_berserk.unwrap_or(game.black_berserk),
                ];
                let ending = Ending::new(result.0, plies.or(known).unwrap_or(ORDINARY_PLIES), berserk);
                let line = self.decide(number, ending, late, now)?;
                self.games[number - 1].by_arbiter = true;
                Ok(line)
            }
            Change::Cancel { game: number } => {
                self.game(number)?;
                self.finish(number, None, now);
                self.games[number - 1].by_arbiter = true;
                Ok(format!("Cancelled: {}", self.title(number)))
            }
            Change::Reopen { game } => self.reopen(game, now),
            Change::Board { board, .. } if !(1..=self.settings.boards).contains(&board) => {
                Err(format!("there is no board {board}"))
            }
            Change::Board { board, open: true } => {
                self.closed_boards.remove(&board);
                Ok(format!("Board {board} is in use again"))
            }
            Change::Board { board, open: false } => {
                self.closed_boards.insert(board);
                Ok(format!("Board {board} is out of use"))
            }
        }
    }

    pub fn game(&self, number: usize) -> Result<&Game, String> {
        self.games.get(number.wrapping_sub(1)).ok_or_else(|| format!("there is no game {number}"))
    }

    fn player_mut(&mut self, number: u32) -> Result<&mut Player, String> {
        let player = self.players.get_mut((number as usize).wrapping_sub(1));
        player.filter(|player| !player.name.is_empty()).ok_or_else(|| format!("there is no player {number}"))
    }

    fn set(&mut self, settings: Settings, now: i64) -> Result<String, String> {
        let (was_over, before) =
            (self.phase(now) == Phase::Over, std::mem::replace(&mut self.settings, settings));
        if self.settings.minutes != before.minutes && (was_over || self.phase(now) == Phase::Over) {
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
        if self.phase(now) != Phase::Gathering {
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
            Phase::Gathering => self
                .starts_ms
                .take()
                .map(|_| "The start is called off".into())
                .ok_or("the Arena has not started".into()),
            Phase::Over => Err("the Arena is over".into()),
            Phase::Running | Phase::Closing => {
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
        if self.phase(now) == Phase::Over {
            return Err("the Arena is over".into());
        } else if self.players.len() >= MOST_PLAYERS {
            return Err(format!("an Arena has {MOST_PLAYERS} players at most"));
        }
        let line = format!("{name} joins");
        self.players.push(Player { name, rating, since_ms: now, ..Player::default() });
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
        let removed = Player { status: Status::Paused, ..Player::default() };
        let name = std::mem::replace(self.player_mut(number)?, removed).name;
        if self.games.iter().any(|game| game.color_of(number).is_some()) {
            return Err(format!("{name} has been paired, so pause them instead"));
        }
        Ok(format!("{name} is taken off the list"))
    }

    /// Pauses a player, or with `false` says that they are back.
    fn pause(&mut self, number: u32, pause: bool, now: i64) -> Result<String, String> {
        let player = self.player_mut(number)?;
        let news = match (player.status, pause) {
            (Status::Playing, _) if player.pausing != pause => {
                player.pausing = pause;
                if pause { "will pause after this game" } else { "will play on" }
            }
            (Status::Waiting | Status::Resting, true) => {
                player.set_status(Status::Paused, now);
                "pauses"
            }
            (Status::Resting | Status::Paused, false) => {
                player.set_status(Status::Waiting, now);
                "is back"
            }
            (Status::Playing, _) => return Err(format!("{} is in a game", player.name)),
            (Status::Waiting, false) => return Err(format!("{} is waiting already", player.name)),
            (Status::Paused, true) => return Err(format!("{} has paused already", player.name)),
        };
        Ok(format!("{} {news}", player.name))
    }

    /// Gives a game its result, or another. With no word on whether it was `late`, its first end decides.
    pub fn decide(
        &mut self,
        number: usize,
        ending: Ending,
        late: Option<bool>,
        now: i64,
    ) -> Result<String, String> {
        let Ending { outcome, plies, berserk } = ending;
        let was = self.game(number)?.result.map(|was| format!(" (was {})", was.0)).unwrap_or_default();
        if plies > MOST_PLIES {
            return Err(format!("a game has {MOST_PLIES} plies at most"));
        }
        self.finish(number, Some(outcome), now);
        let game = &mut self.games[number - 1];
        (game.plies, [game.white_berserk, game.black_berserk], game.late) =
            (plies, berserk, late.unwrap_or(game.late));
        let remarks = [
            (berserk[0], ", White berserk"),
            (berserk[1], ", Black berserk"),
            (game.late, ", too late to count"),
        ];
        let remarks: String =
            remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark)).collect();
        Ok(format!("Result of {}: {outcome}{was} in {plies} plies{remarks}", self.title(number)))
    }

    fn finish(&mut self, number: usize, outcome: Option<Outcome>, now: i64) {
        let (late, game) = (self.phase(now) == Phase::Over, &mut self.games[number - 1]);
        game.result = outcome.map(Score);
        if game.ended_ms.is_some() {
            return;
        }
        (game.ended_ms, game.late, game.move_by_ms) = (Some(now), late, None);
        for (color, player) in Color::ALL.into_iter().zip([game.white, game.black]) {
            let player = &mut self.players[player as usize - 1];
            let status = match () {
                () if player.pausing || outcome == Some(Outcome::WinByForfeit(!color)) => Status::Paused,
                () if self.settings.back_by_itself && outcome.is_some() => Status::Waiting,
                () => Status::Resting,
            };
            player.set_status(status, now);
        }
    }

    fn reopen(&mut self, number: usize, now: i64) -> Result<String, String> {
        let game = self.game(number)?.clone();
        let follows = |later: &Game| {
            later.board == game.board || later.color_of(game.white).or(later.color_of(game.black)).is_some()
        };
        if game.ended_ms.is_none() {
            return Err("that game is still being played".into());
        } else if self.games[number..].iter().any(follows) {
            return Err(
                "its board or a player has had another game since; correct the result, or cancel it".into()
            );
        }
        let Game { board, white, black, paired_ms, on_clock, .. } = game;
        let by_arbiter = on_clock.is_some();
        self.games[number - 1] =
            Game { board, white, black, paired_ms, on_clock, by_arbiter, ..Game::default() };
        for player in [white, black] {
            self.player_mut(player)?.set_status(Status::Playing, now);
        }
        Ok(format!("Being played again: {}", self.title(number)))
    }
}
