//! An arbiter, whose page may be well out of date.

use flagfall_tournament::arena::{Arena, ArenaChange};
use flagfall_tournament::{
    Asked, BasedOn, Competition, Competitions, Event, EventChange, EventSettings, Person, PlayerRef, Refusal,
    RoundCommand, RoundTask, System, Wanted, read_players,
};
use serde_json::{Value, from_value, json};

use super::clock::Clock;
use super::hall::Hall;
use super::players::Table;
use super::truth::{Listed, Truth, listed};
use super::{BOARDS, CONTROL, Dice, Kind};

const NAMES: &str = "Name,Rating\nHeron,1500\nIbis,1600\nKite,1700\nRook,1800\nTern,1900\nWren,2000";
/// A game that has no result after this long gets one by hand.
const PATIENCE_MS: u64 = 75_000;

pub struct Arbiter {
    /// What is still to be created.
    to_create: Vec<Kind>,
    is_chief: bool,
    page: Competitions,
}

impl Arbiter {
    pub fn chief(kind: Kind) -> Self {
        let to_create =
            if kind == Kind::Crowd { vec![Kind::Arena, Kind::Event, Kind::Event] } else { vec![kind] };
        Self { to_create, is_chief: true, page: Competitions::default() }
    }

    pub fn deputy() -> Self {
        Self { to_create: Vec::new(), is_chief: false, page: Competitions::default() }
    }

    fn asked(&self, id: u32) -> Asked {
        let version = self
            .page
            .events
            .get(&id)
            .map_or_else(|| self.page.arenas[&id].versions(), |event| event.versions());
        Asked {
            id: Some(id),
            based_on: BasedOn(Some(version.current)),
            who: format!("arbiter {}", u8::from(self.is_chief)),
        }
    }

    pub fn work(&mut self, hall: &mut Hall, tables: &mut [Table], truth: &mut Truth, dice: &mut Dice) {
        if hall.is_up(dice) && (dice.is_calm || dice.one_in(if self.is_chief { 2 } else { 8 })) {
            self.page = hall.running.clone();
        }
        self.to_create.pop_if(|&mut kind| create(kind, hall, dice).is_ok());
        for (id, event) in self.page.events.clone() {
            // Nobody sets or starts the clocks while a finished game is waiting for its result.
            let is_waiting = |game: &Listed| {
                !game.has_ended && tables.iter().any(|table| table.has_finished(game.pairing))
            };
            if !listed(&hall.running).iter().any(is_waiting) {
                self.run_event(id, &event, hall, truth, dice);
            }
        }
        for (id, arena) in self.page.arenas.clone() {
            let asked = self.asked(id);
            if arena.players.is_empty() {
                hall.change(dice, |draft| {
                    let (people, import) = read_players(NAMES, Wanted::NameAndRating)?;
                    draft.change(&asked, |arena: &mut Arena| arena.add_all(&people, &import, 0))
                })
                .ok();
            } else if arena.starts_ms.is_none() {
                let in_seconds = if self.page.events.is_empty() { 0 } else { dice.random.u32(..100) };
                hall.change(dice, |draft| draft.change_arena(&asked, ArenaChange::Start { in_seconds })).ok();
            }
        }
        for game in listed(&self.page).into_iter().filter(|game| game.is_latest) {
            self.attend(game, hall, tables, truth, dice);
        }
        let table = &mut tables[dice.random.usize(..BOARDS as usize)];
        if hall.is_up(dice) && table.needs_clock() && !table.clock.is_reachable(dice) && dice.mishap(20) {
            table.clock = Clock::new(table.clock.board, dice);
            dice.tell(format_args!("board {} gets a spare", table.clock.board));
            hall.enrol(table.clock.board, &table.clock.id, dice);
        }
    }

    fn change(&self, id: u32, change: Value, hall: &mut Hall, truth: &mut Truth, dice: &mut Dice) -> bool {
        let asked = self.asked(id);
        let outcome = hall.change(dice, |draft| match draft.get::<Event>(Some(id)) {
            Ok(_) => draft.change_event(&asked, from_value(change).unwrap()),
            Err(_) => draft.change_arena(&asked, from_value(change).unwrap()),
        });
        if matches!(outcome, Err(Refusal::Changed(_))) {
            truth.count("stale changes");
        }
        outcome.is_ok()
    }

    fn run_event(&self, id: u32, event: &Event, hall: &mut Hall, truth: &mut Truth, dice: &mut Dice) {
        let (round, asked) = (event.rounds.last(), self.asked(id));
        let players = [(); 2].map(|()| dice.random.u32(1..=6));
        let mut tell =
            |task, dice: &mut Dice| hall.tell_round(&asked, RoundCommand { task, board: None }, dice);
        if round.is_none_or(flagfall_tournament::Round::is_over) {
            if dice.one_in(3)
                && self.change(
                    id,
                    json!({ "do": "pair-by-hand", "round": event.round() + 1 }),
                    hall,
                    truth,
                    dice,
                )
            {
                truth.count("rounds");
            }
        } else if round.is_some_and(|round| round.started_ms.is_none()) && self.is_chief {
            let is_set = event.games().all(|game| game.link.on_clock().is_some());
            tell(if is_set || dice.mishap(4) { RoundTask::Start } else { RoundTask::Set }, dice);
        } else if round.is_some_and(|round| round.paused_ms.is_some()) && dice.one_in(5) {
            tell(RoundTask::Start, dice);
        } else if dice.mishap(40) {
            tell(dice.random.choice([RoundTask::Set, RoundTask::Start, RoundTask::Pause]).unwrap(), dice);
        } else if round.is_some_and(|round| round.started_ms.is_none()) && dice.mishap(10) {
            let changes = [
                json!({ "do": "unpair", "round": event.round() }),
                json!({ "do": "swap", "round": event.round(), "players": players }),
            ];
            self.change(id, dice.random.choice(changes).unwrap(), hall, truth, dice);
        }
        if dice.mishap(10) {
            self.edit(id, event, players[0], hall, truth, dice);
        }
    }

    /// Each edit counts something up from what the page shows, so one that overwrites another's is noticed.
    fn edit(&self, id: u32, seen: &Event, number: u32, hall: &mut Hall, truth: &mut Truth, dice: &mut Dice) {
        let (player, before) = (&seen.players[&number], hall.running.events[&id].clone());
        let change = if dice.one_in(2) {
            let person = Person { rating: player.person.rating + 1, ..player.person.clone() };
            let player =
                if dice.one_in(2) { PlayerRef::Number(number) } else { PlayerRef::Id { id: player.id } };
            EventChange::EditPlayer { player, person }
        } else {
            EventChange::Settings {
                settings: EventSettings { city: seen.settings.city.clone() + "x", ..seen.settings.clone() },
            }
        };
        let asked = self.asked(id);
        if hall.change(dice, |draft| draft.change_event(&asked, change)).is_ok() {
            let total = |event: &Event| {
                event.settings.city.len()
                    + event.players.values().map(|player| player.person.rating as usize).sum::<usize>()
            };
            let names = |event: &Event| {
                event
                    .players
                    .values()
                    .map(|player| (player.id, player.person.name.clone()))
                    .collect::<Vec<_>>()
            };
            let after = &hall.running.events[&id];
            truth.require(total(after) == total(&before) + 1, "an edit has undone another");
            truth.require(names(after) == names(&before), "an edit has landed on another player");
        }
    }

    /// Enters a result that has not come, enters one by a slip, or takes one back.
    fn attend(&self, game: Listed, hall: &mut Hall, tables: &[Table], truth: &mut Truth, dice: &mut Dice) {
        let (id, pairing) = (game.pairing.competition, game.pairing);
        let sitting = tables
            .iter()
            .filter_map(|table| table.sitting.as_ref())
            .find(|sitting| sitting.pairing == pairing);
        let is_in_trouble = hall.findings.troubles.contains_key(&(id, pairing.board)) && dice.one_in(40);
        let is_overdue = sitting.map_or(!dice.is_calm && is_in_trouble, |sitting| {
            sitting.since + PATIENCE_MS < dice.ms || is_in_trouble
        });
        let is_event = self.page.events.contains_key(&id);
        let (mut change, is_final) = match () {
            () if !game.has_ended && is_overdue || dice.mishap(400) => {
                (json!({ "do": "result", "result": dice.random.choice(["1-0", "0-1", "1/2", "+/-"]) }), true)
            }
            () if game.has_ended && dice.mishap(70) => (json!({ "do": "undo" }), false),
            () if game.has_ended && dice.mishap(150) && is_event => {
                (json!({ "do": "result", "result": null }), false)
            }
            () if game.has_ended && dice.mishap(150) && !is_event => (json!({ "do": "reopen" }), false),
            () => return,
        };
        if is_event {
            (change["round"], change["board"]) = (pairing.number.into(), pairing.board.into());
        } else {
            change["game"] = pairing.number.into();
        }
        truth.check(&hall.running, dice);
        if self.change(id, change, hall, truth, dice) {
            truth.acknowledge(pairing, &hall.running, is_final);
            truth.count("results by hand");
        }
    }
}

fn create(kind: Kind, hall: &mut Hall, dice: &mut Dice) -> Result<String, Refusal> {
    if kind == Kind::Arena {
        let settings = json!({ "control": CONTROL, "minutes": 2, "boards": BOARDS, "first_move_seconds": 20, "gather_seconds": 3 });
        return hall.change(dice, |draft| draft.create_arena("chief", from_value(settings).unwrap()));
    }
    let settings = EventSettings {
        system: System::Swiss,
        rounds: 3,
        control: CONTROL.into(),
        keep_absentees: true,
        white_side: Some(flagfall_protocol::Side::Left),
        ..EventSettings::default()
    };
    let (event, import) = Event::read(settings, NAMES, jiff::civil::date(2027, 1, 15)).unwrap();
    hall.change(dice, |draft| draft.create_event("chief", event, &import))
}
