//! What arbiters, players and clocks may do to an event. Each returns what the log should say.
//!
//! After an error the event may be half changed, so work on a copy.

use flagfall_engine::Control;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Bye, Decider, Event, EventGame, EventPlayer, EventSettings, MOST_PLAYERS, MOST_ROUNDS, Person, Score,
    System,
};

pub(super) type Logged = Result<String, String>;

/// An arbiter's change to an event.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
pub enum EventChange {
    Settings {
        settings: EventSettings,
    },
    AddPlayer {
        person: Person,
    },
    EditPlayer {
        player: u32,
        person: Person,
    },
    RemovePlayer {
        player: u32,
    },
    Withdraw {
        player: u32,
    },
    Reinstate {
        player: u32,
    },
    /// `None` takes the request back.
    Bye {
        player: u32,
        round: u32,
        bye: Option<Bye>,
    },
    /// `None` takes the result back.
    Result {
        round: u32,
        board: u32,
        result: Option<Score>,
        /// White's and Black's numbers, in case the round has been paired again since the arbiter looked.
        players: Option<[u32; 2]>,
    },
    /// Takes that round's pairings back, if it is the last and has no results.
    Unpair {
        round: u32,
    },
    /// Lets another phone speak for that player.
    ReleasePhone {
        player: u32,
    },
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

/// Which of the fields of two values differ, and how.
pub(super) fn differences(before: &impl Serialize, now: &impl Serialize) -> String {
    let (before, now) =
        (serde_json::to_value(before).unwrap_or_default(), serde_json::to_value(now).unwrap_or_default());
    let changed = now.as_object().into_iter().flatten().filter(|&(name, value)| before[name] != *value);
    let lines: Vec<_> = changed.map(|(name, value)| format!("{name} {} → {value}", before[name])).collect();
    if lines.is_empty() { "no change".into() } else { lines.join(", ") }
}

impl Event {
    pub fn apply(&mut self, change: EventChange) -> Logged {
        let logged = self.carry_out(change)?;
        Ok(logged + &self.restore_games())
    }

    fn carry_out(&mut self, change: EventChange) -> Logged {
        match change {
            EventChange::Settings { settings } => self.change_settings(settings.checked()?),
            EventChange::AddPlayer { person } => self.add_player(person.checked()?),
            EventChange::EditPlayer { player, person } => {
                let person = person.checked()?;
                let before = std::mem::replace(&mut self.player(player)?.person, person.clone());
                Ok(format!("Player {player}, {}: {}", person.name, differences(&before, &person)))
            }
            EventChange::RemovePlayer { player } if self.rounds.is_empty() => {
                let name = self.player(player)?.person.name.clone();
                self.players.remove(&player);
                self.numbered = false;
                Ok(format!("{name} is taken off the list"))
            }
            EventChange::RemovePlayer { .. } => {
                Err("once a round is paired, a player can only be withdrawn".into())
            }
            EventChange::Withdraw { player } => {
                self.player(player)?.withdrawn = true;
                Ok(format!("{} is withdrawn", self.name_of(player)))
            }
            EventChange::Reinstate { player } => {
                self.player(player)?;
                self.excuse(player, self.round());
                Ok(format!("{} is reinstated", self.name_of(player)))
            }
            EventChange::Bye { player, round, bye } => self.request_bye(player, round, bye),
            EventChange::Result { round, board, result, players } => {
                let game = self.game_mut(round, board)?;
                if players.is_some_and(|players| players != [game.white, game.black]) {
                    return Err("that round has been paired again; look at the board's game anew".into());
                }
                self.decide(round, board, result, Decider::Arbiter)
            }
            EventChange::Unpair { round } => self.unpair(round),
            EventChange::ReleasePhone { player } => {
                self.player(player)?.phone = None;
                Ok(format!("{}'s phone is signed out", self.name_of(player)))
            }
        }
    }

    fn player(&mut self, number: u32) -> Result<&mut EventPlayer, String> {
        self.players.get_mut(&number).ok_or_else(|| format!("there is no player {number}"))
    }

    pub fn game(&self, round: u32, board: u32) -> Option<&EventGame> {
        self.rounds.get(round.checked_sub(1)? as usize)?.games.get(board.checked_sub(1)? as usize)
    }

    pub fn game_mut(&mut self, round: u32, board: u32) -> Result<&mut EventGame, String> {
        let game = self
            .rounds
            .get_mut(round.wrapping_sub(1) as usize)
            .and_then(|round| round.games.get_mut(board.wrapping_sub(1) as usize));
        game.ok_or_else(|| format!("round {round} has no board {board}"))
    }

    fn change_settings(&mut self, settings: EventSettings) -> Logged {
        if settings.system != self.settings.system && !self.rounds.is_empty() {
            return Err("the system cannot be changed once a round is paired".into());
        } else if (1..self.round()).contains(&settings.rounds) {
            return Err(format!("{} rounds have been paired already", self.round()));
        }
        let before = std::mem::replace(&mut self.settings, settings);
        // An imported file's own words for these would now be untrue.
        let (control, system) =
            (self.settings.control != before.control, self.settings.system != before.system);
        let outdated = [("122", control), ("092", system), ("192", system)];
        self.other_records
            .retain(|record| !outdated.iter().any(|&(code, is)| is && record.starts_with(code)));
        Ok(format!("Settings: {}", differences(&before, &self.settings)))
    }

    fn add_player(&mut self, person: Person) -> Logged {
        let number = self.players.keys().max().map_or(1, |last| last + 1);
        if number as usize > MOST_PLAYERS {
            return Err(format!("an event may have {MOST_PLAYERS} players at most"));
        } else if self.settings.system == System::RoundRobin && !self.rounds.is_empty() {
            return Err("nobody can join a round robin once it is paired".into());
        } else if self.players.values().any(|player| player.person.is_same_as(&person)) {
            return Err(format!("{} is on the list already", person.name));
        }
        self.numbered &= !self.rounds.is_empty();
        self.players.insert(number, EventPlayer { person, ..EventPlayer::default() });
        Ok(format!("{} is entered", self.name_of(number)))
    }

    fn request_bye(&mut self, player: u32, round: u32, bye: Option<Bye>) -> Logged {
        if self.settings.system == System::RoundRobin {
            return Err("a round robin has no byes to ask for".into());
        } else if round <= self.round() {
            return Err(format!("round {round} is paired, and a bye must be asked for beforehand"));
        } else if round > self.rounds_planned() {
            return Err(format!("there is no round {round}"));
        }
        let byes = &mut self.player(player)?.requested_byes;
        let worth = match bye {
            None => "no",
            Some(Bye::Zero) => "a zero-point",
            Some(Bye::Half) => "a half-point",
            Some(Bye::Full) => "a full-point",
            Some(Bye::Pairing) => return Err("only the pairing gives that bye".into()),
        };
        byes.remove(&round);
        byes.extend(bye.map(|bye| (round, bye)));
        Ok(format!("{} has {worth} bye in round {round}", self.name_of(player)))
    }

    fn unpair(&mut self, round: u32) -> Logged {
        let is_last = round == self.round();
        let last = self
            .rounds
            .last()
            .filter(|_| is_last)
            .ok_or("only the last round's pairings can be taken back")?;
        if last.games.iter().any(|game| game.result.is_some() && game.decided_by != Some(Decider::Withdrawal))
        {
            return Err(format!("round {round} has results; take those back first"));
        }
        self.rounds.pop();
        for player in self.players.values_mut() {
            player.excused.remove(&round);
        }
        Ok(format!("The pairings of round {round} are taken back"))
    }

    /// Changes that one game and nothing else. Who is withdrawn follows from the results.
    pub fn decide(&mut self, round: u32, board: u32, result: Option<Score>, by: Decider) -> Logged {
        let (out_before, is_past) = (self.out(), round < self.round());
        let game = self.game_mut(round, board)?;
        if is_past && result.is_none() {
            return Err("a later round has been paired, so this game needs some result".into());
        }
        let before = std::mem::replace(&mut game.result, result);
        let overrules_clock = by == Decider::Arbiter && before.is_some() && game.on_clock.is_some();
        (game.decided_by, game.claim) = ((result.is_some() || overrules_clock).then_some(by), None);
        let (white, black) = (game.white, game.black);
        for number in [white, black].into_iter().filter(|_| before != result) {
            self.player(number)?.excused.remove(&round);
        }
        let word = |result: Option<Score>| result.map_or("no result", |score| score.0.word());
        let was = before
            .filter(|_| before != result)
            .map(|_| format!(" (was {})", word(before)))
            .unwrap_or_default();
        let out = self.out();
        let leaving =
            out.difference(&out_before).map(|&number| format!("; {} is withdrawn", self.name_of(number)));
        let returning =
            out_before.difference(&out).map(|&number| format!("; {} is back", self.name_of(number)));
        let (white, black, effects) =
            (self.name_of(white), self.name_of(black), leaving.chain(returning).collect::<String>());
        Ok(format!("Round {round}, board {board}, {white} – {black}: {}{was}{effects}", word(result)))
    }
}
