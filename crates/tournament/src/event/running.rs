//! An event among the hall's others: creating and changing it, its boards, and its versions.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{Event, EventChange, EventGame, EventPlayer, Pairings, PlayerAction, System};
use crate::{Asked, Competition, Competitions, Draft, Import, Logged, Refusal, Versions, trf};

impl Competition for Event {
    const KIND: &str = "event";

    fn all(running: &Competitions) -> &BTreeMap<u32, Arc<Self>> {
        &running.events
    }

    fn all_mut(running: &mut Competitions) -> &mut BTreeMap<u32, Arc<Self>> {
        &mut running.events
    }

    fn name(&self) -> &str {
        &self.settings.name
    }

    fn versions(&self) -> Versions {
        self.versions
    }

    fn versions_mut(&mut self) -> &mut Versions {
        &mut self.versions
    }

    fn stamp(&mut self, before: &Self) {
        let version = self.versions.current;
        let mark = |stamp: &mut u32, differs: bool| *stamp = if differs { version } else { *stamp };
        mark(&mut self.versions.settings, self.settings != before.settings);
        let keeps_number =
            |(number, was): (_, &EventPlayer)| self.players.get(number).is_some_and(|now| now.id == was.id);
        let is_renumbered = !before.players.iter().all(keeps_number);
        mark(&mut self.renumbered, is_renumbered);
        let by_id: HashMap<_, _> = before.players.values().map(|player| (player.id, player)).collect();
        for player in self.players.values_mut() {
            let was = by_id.get(&player.id);
            mark(&mut player.edited, was.is_none_or(|was| was.person != player.person));
            let is_as_before = |was: &&EventPlayer| {
                was.fixed_board == player.fixed_board && was.requested_byes == player.requested_byes
            };
            let is_rearranged = !was.is_some_and(is_as_before);
            mark(&mut player.arranged, is_rearranged);
        }
        let mut is_paired_anew = self.rounds.len() != before.rounds.len();
        for (number, round) in (1..).zip(&mut self.rounds) {
            for game in &mut round.games {
                let was = before
                    .game(number, game.board)
                    .filter(|was| (was.white, was.black) == (game.white, game.black));
                is_paired_anew |= was.is_none();
                mark(&mut game.paired, was.is_none());
                mark(&mut game.changed, was.is_none_or(|was| was.result != game.result));
            }
        }
        mark(&mut self.versions.schedule, is_paired_anew);
    }

    fn is_finished(&self, _: i64) -> bool {
        self.round() >= self.rounds_planned() && !self.is_in_play()
    }

    fn is_under_way(&self, _: i64) -> bool {
        self.is_in_play() && self.rounds.last().is_some_and(super::Round::is_under_way)
    }

    fn last_board(&self) -> u32 {
        self.boards().last().copied().unwrap_or(0)
    }

    fn from_format_1(json: &serde_json::Value) -> serde_json::Result<Self> {
        crate::format_1::event(json)
    }
}

impl Event {
    pub(crate) fn give_ids(&mut self) {
        for player in self.players.values_mut().filter(|player| player.id == 0) {
            self.last_id += 1;
            player.id = self.last_id;
        }
    }

    /// What a Swiss engine is to be given for the next round. A round robin needs none.
    pub fn for_engine(&self) -> Result<Option<String>, Refusal> {
        let mut prepared = self.clone();
        prepared.prepare_pairing()?;
        Ok((self.settings.system == System::Swiss).then(|| trf::for_engine(&prepared.numbered_by_seed())))
    }

    /// Adds the next round. A Swiss needs what the engine was given, and its answer.
    pub fn pair(&mut self, by_engine: Option<(&str, &Pairings)>) -> Logged {
        if self.for_engine()?.as_deref() != by_engine.map(|(given, _)| given) {
            return Err(Refusal::Changed(
                "the event has changed while it was being paired: try again".into(),
            ));
        }
        self.prepare_pairing()?;
        match by_engine {
            Some((_, pairings)) => self.pair_swiss(pairings)?,
            None => self.pair_round_robin()?,
        }
        let how = if by_engine.is_some() { "by the Dutch system" } else { "from the Berger tables" };
        Ok(format!("Round {} is paired {how}", self.round()))
    }

    /// The same phone may ask again, in case the answer was lost.
    pub fn sign_in(&mut self, number: u32, key: &str) -> Logged {
        let other = self
            .players
            .iter()
            .find(|&(&other, player)| other != number && player.phone.as_deref() == Some(key));
        if let Some((_, other)) = other {
            return Err(format!("this phone is signed in as {} already", other.person.name).into());
        }
        let player = self.player_mut(number)?;
        let name = &player.person.name;
        match &player.phone {
            Some(own) if own == key => Ok(String::new()),
            Some(_) => {
                Err(format!("another phone is signed in as {name}; the arbiter can sign it out").into())
            }
            None => {
                player.phone = Some(key.into());
                Ok(format!("A phone is signed in as {name}"))
            }
        }
    }
}

impl Draft<'_> {
    pub fn create_event(&mut self, who: &str, mut event: Event, import: &Import) -> Logged {
        event.give_ids();
        let Import { players, rated, .. } = import;
        let what = format!(
            "The event is created, with {players} players, {rated} of them rated, and {} rounds paired{}",
            event.round(),
            import.remarks()
        );
        let id = self.create(who, event, &what)?;
        let remark = self.take_boards_of_round(id);
        Ok(self.remark(&remark))
    }

    pub fn change_event(&mut self, asked: &Asked, change: EventChange) -> Logged {
        self.change_pairings(asked, |event| event.apply(change, asked.based_on))
    }

    /// For a change that may bring new players, or put games on other boards.
    pub fn change_pairings(&mut self, asked: &Asked, change: impl FnOnce(&mut Event) -> Logged) -> Logged {
        let (id, before) = self.get::<Event>(asked.id)?;
        let logged = self.change(asked, |event: &mut Event| change(event).inspect(|_| event.give_ids()))?;
        let (_, event) = self.get::<Event>(Some(id))?;
        let board = |game: &EventGame| game.board;
        if event.round() == before.round() && event.games().map(board).eq(before.games().map(board)) {
            return Ok(logged);
        }
        let remark = self.take_boards_of_round(id);
        Ok(self.remark(&remark))
    }

    /// Takes those that are free. Returns what to add to the log.
    pub(crate) fn take_boards_of_round(&mut self, id: u32) -> String {
        let Some(event) = self.running.events.get(&id).filter(|event| event.is_in_play()).cloned() else {
            return String::new();
        };
        let mut held = BTreeMap::<u32, Vec<u32>>::new();
        for game in event.games() {
            match self.running.holder(game.board, self.now.wall_ms).filter(|&holder| holder != id) {
                Some(holder) => held.entry(holder).or_default().push(game.board),
                None => self.give_board(game.board, id),
            }
        }
        let remark = |(&holder, boards): (&u32, &Vec<u32>)| {
            let which = match boards[..] {
                [board] => format!("Board {board} is"),
                _ => format!("{} of its boards are", boards.len()),
            };
            format!(
                ". {which} in use by {}. Give this event another first board, or close the other",
                self.running.title(holder)
            )
        };
        held.iter().map(remark).collect()
    }

    /// A claim or an objection. Checking in is a command to the clock, and changes nothing here.
    pub fn act_for_player(&mut self, asked: &Asked, player: u32, action: PlayerAction) -> Logged {
        let (id, event) = self.get::<Event>(asked.id)?;
        let (game, color) = event.open_game(player, asked.based_on)?;
        let absence =
            event.check_absence(game, color, self.running.owns(id, game.board), self.room.get(&game.board));
        let now_ms = self.now.wall_ms;
        self.change(asked, |event: &mut Event| match action {
            PlayerAction::Claim => event.claim(game.board, player, absence, now_ms),
            PlayerAction::Object => event.object(game.board, player),
            PlayerAction::CheckIn => Err("there is no checking in now".into()),
        })
    }
}
