//! What an arbiter may do to an event.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{Bye, Decider, Event, EventGame, EventPlayer, EventSettings, Person, System};
use crate::versions::differences;
use crate::{BOARDS, BasedOn, EventResult, Logged, MOST_PLAYERS, Refusal};

/// A player's pairing number, or their id, which renumbering does not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "a player is a number, or an object with an id")]
pub enum PlayerRef {
    Number(u32),
    Id { id: u32 },
}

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
        player: PlayerRef,
        person: Person,
    },
    RemovePlayer {
        player: PlayerRef,
    },
    Withdraw {
        player: PlayerRef,
    },
    Reinstate {
        player: PlayerRef,
    },
    /// `None` takes the request back.
    Bye {
        player: PlayerRef,
        round: u32,
        bye: Option<Bye>,
    },
    /// `None` takes the result back.
    Result {
        round: u32,
        board: u32,
        result: Option<EventResult>,
        /// White's and Black's numbers, in case the round has been paired again since the arbiter looked.
        players: Option<[u32; 2]>,
    },
    /// Puts back what the arbiter's last `result` for that game replaced.
    Undo {
        round: u32,
        board: u32,
    },
    /// The game goes on, and there can be no other claim in it.
    RejectClaim {
        round: u32,
        board: u32,
    },
    /// Takes that round's pairings back, if it is the last and has no results.
    Unpair {
        round: u32,
    },
    /// Adds that round with no engine, by pairing neighbours in the standings. Put it right with `pair` and `swap`.
    PairByHand {
        round: u32,
    },
    /// Has these two meet in that round. Their opponents so far meet each other.
    Pair {
        round: u32,
        white: PlayerRef,
        black: PlayerRef,
    },
    /// Has these two change places in that round: boards, colors or a bye.
    Swap {
        round: u32,
        players: [PlayerRef; 2],
    },
    /// Whether the Swiss engine must not pair these two.
    KeepApart {
        players: [PlayerRef; 2],
        apart: bool,
    },
    /// `None` lets the player move again.
    FixBoard {
        player: PlayerRef,
        board: Option<u32>,
    },
    /// Whether the hall is to leave that board's clock alone.
    ByHand {
        board: u32,
        by_hand: bool,
    },
    /// Lets another phone speak for that player.
    ReleasePhone {
        player: PlayerRef,
    },
}

impl Event {
    pub fn apply(&mut self, change: EventChange, based_on: BasedOn) -> Logged {
        self.check(&change, based_on)?;
        let logged = self.carry_out(change, based_on)?;
        Ok(logged + &self.restore_games())
    }

    /// The player's number now.
    pub fn number_of(&self, player: PlayerRef, based_on: BasedOn) -> Result<u32, Refusal> {
        match player {
            PlayerRef::Number(number) => {
                self.versions.check(based_on, self.renumbered, "the players have been renumbered")?;
                let known = self.players.contains_key(&number).then_some(number);
                known.ok_or_else(|| format!("there is no player {number}").into())
            }
            PlayerRef::Id { id } => {
                let found = self.players.iter().find(|(_, player)| player.id == id);
                found.map(|(&number, _)| number).ok_or_else(|| "that player is not on the list".into())
            }
        }
    }

    pub fn check_pairings(&self, based_on: BasedOn) -> Result<(), Refusal> {
        self.versions.check(based_on, self.versions.schedule, "the pairings have changed")
    }

    /// Refuses a change to something that is no longer as the arbiter saw it.
    fn check(&self, change: &EventChange, based_on: BasedOn) -> Result<(), Refusal> {
        let check = |changed, what| self.versions.check(based_on, changed, what);
        let check_game = |game: Option<&EventGame>, is_same: bool| {
            check(
                game.map_or(self.versions.schedule, |game| game.paired),
                "that board has been paired again",
            )?;
            check(game.filter(|_| !is_same).map_or(0, |game| game.changed), "that game's result has changed")
        };
        match *change {
            EventChange::Settings { .. } => check(self.versions.settings, "the settings have been changed"),
            EventChange::EditPlayer { player, .. } => {
                check(self.players[&self.number_of(player, based_on)?].edited, "that player has been edited")
            }
            EventChange::Bye { player, .. } | EventChange::FixBoard { player, .. } => {
                let player = &self.players[&self.number_of(player, based_on)?];
                check(player.arranged, "that player's byes or board have been changed")
            }
            EventChange::Result { round, board, result, players } => {
                let game = self.game(round, board);
                if game.zip(players).is_some_and(|(game, players)| players != [game.white, game.black]) {
                    return Err("that round has been paired again; look at the board's game anew".into());
                }
                check_game(game, game.is_some_and(|game| game.result == result))
            }
            EventChange::Undo { round, board } | EventChange::RejectClaim { round, board } => {
                check_game(self.game(round, board), false)
            }
            EventChange::Unpair { .. }
            | EventChange::PairByHand { .. }
            | EventChange::Pair { .. }
            | EventChange::Swap { .. } => self.check_pairings(based_on),
            // The rest say all that they mean, whatever has happened meanwhile.
            _ => check(0, ""),
        }
    }

    fn carry_out(&mut self, change: EventChange, based_on: BasedOn) -> Logged {
        let number = |player| self.number_of(player, based_on);
        match change {
            EventChange::Settings { settings } => self.change_settings(settings.checked()?),
            EventChange::AddPlayer { person } => self.add_player(person.checked()?),
            EventChange::EditPlayer { player, person } => {
                let (player, person) = (number(player)?, person.checked()?);
                let before = std::mem::replace(&mut self.player_mut(player)?.person, person.clone());
                Ok(format!("Player {player}, {}: {}", person.name, differences(&before, &person)))
            }
            EventChange::RemovePlayer { player } => self.remove_player(number(player)?),
            EventChange::Withdraw { player } => {
                let player = self.player_mut(number(player)?)?;
                player.withdrawn = true;
                Ok(format!("{} is withdrawn", player.person.name))
            }
            EventChange::Reinstate { player } => {
                let round = self.round();
                let player = self.player_mut(number(player)?)?;
                player.withdrawn = false;
                player.excused.extend(1..=round);
                Ok(format!("{} is reinstated", player.person.name))
            }
            EventChange::Bye { player, round, bye } => self.request_bye(number(player)?, round, bye),
            EventChange::Result { round, board, result, .. } => self.rule(round, board, result),
            EventChange::Undo { round, board } => self.undo(round, board),
            EventChange::RejectClaim { round, board } => self.reject_claim(round, board),
            EventChange::Unpair { round } => self.unpair(round),
            EventChange::PairByHand { round } => self.pair_by_hand(round),
            EventChange::Pair { round, white, black } => {
                self.set_pairing(round, number(white)?, number(black)?)
            }
            EventChange::Swap { round, players: [one, other] } => {
                self.swap(round, number(one)?, number(other)?)
            }
            EventChange::KeepApart { players: [one, other], apart } => {
                self.keep_apart(number(one)?, number(other)?, apart)
            }
            EventChange::FixBoard { board: Some(board), .. } | EventChange::ByHand { board, .. }
                if !BOARDS.contains(&board) =>
            {
                Err(format!("boards are numbered from 1 to {}", BOARDS.end()).into())
            }
            EventChange::FixBoard { player, board } => self.fix_board(number(player)?, board),
            EventChange::ByHand { board, by_hand } => {
                Ok(crate::room::run_by_hand(&mut self.by_hand, board, by_hand))
            }
            EventChange::ReleasePhone { player } => {
                let player = self.player_mut(number(player)?)?;
                player.phone = None;
                Ok(format!("{}'s phone is signed out", player.person.name))
            }
        }
    }

    fn remove_player(&mut self, number: u32) -> Logged {
        if !self.rounds.is_empty() {
            return Err("once a round is paired, a player can only be withdrawn".into());
        }
        let removed = self.players.remove(&number).unwrap_or_default();
        self.numbered = false;
        self.apart.retain(|ids| !ids.contains(&removed.id));
        Ok(format!("{} is taken off the list", removed.person.name))
    }

    fn change_settings(&mut self, settings: EventSettings) -> Logged {
        if settings.system != self.settings.system && !self.rounds.is_empty() {
            return Err("the system cannot be changed once a round is paired".into());
        } else if (1..self.round()).contains(&settings.rounds) {
            return Err(format!("{} rounds have been paired already", self.round()).into());
        }
        let before = std::mem::replace(&mut self.settings, settings);
        // An imported file's own words for these would now be untrue.
        let (control, system) =
            (self.settings.control != before.control, self.settings.system != before.system);
        let ties = self.settings.tie_break_order() != before.tie_break_order();
        let outdated = [("122", control), ("092", system), ("192", system), ("202", ties), ("212", ties)];
        self.other_records
            .retain(|record| !outdated.iter().any(|&(code, is)| is && record.starts_with(code)));
        let moves = self.settings.first_board.max(1) != before.first_board.max(1);
        let remark = if moves { self.seat_again() } else { String::new() };
        Ok(format!("Settings: {}{remark}", differences(&before, &self.settings)))
    }

    fn add_player(&mut self, person: Person) -> Logged {
        let number = self.players.keys().max().map_or(1, |last| last + 1);
        if number as usize > MOST_PLAYERS {
            return Err(format!("an event may have {MOST_PLAYERS} players at most").into());
        } else if self.settings.system == System::RoundRobin && !self.rounds.is_empty() {
            return Err("nobody can join a round robin once it is paired".into());
        } else if self.players.values().any(|player| player.person.is_same_as(&person)) {
            return Err(format!("{} is on the list already", person.name).into());
        }
        self.numbered &= !self.rounds.is_empty();
        self.players.insert(number, EventPlayer { person, ..EventPlayer::default() });
        Ok(format!("{} is entered", self.name_of(number)))
    }

    fn request_bye(&mut self, player: u32, round: u32, bye: Option<Bye>) -> Logged {
        if self.settings.system == System::RoundRobin {
            return Err("a round robin has no byes to ask for".into());
        } else if round <= self.round() {
            return Err(format!("round {round} is paired, and a bye must be asked for beforehand").into());
        } else if round > self.rounds_planned() {
            return Err(format!("there is no round {round}").into());
        }
        let byes = &mut self.player_mut(player)?.requested_byes;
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
            return Err(format!("round {round} has results; take those back first").into());
        }
        for game in self.rounds.pop().into_iter().flat_map(|round| round.games) {
            self.abandon(&game.link);
        }
        for player in self.players.values_mut() {
            player.excused.remove(&round);
        }
        Ok(format!("The pairings of round {round} are taken back"))
    }
}
