use flagfall_engine::Moment;
use flagfall_panel::{Panel, PanelSettings};
use serde_json::{from_value, json};

use super::*;
use crate::{
    Answer, BoardClock, EventSettings, Now, PlayerAction, Read, RoomSnapshot, RoundCommand, RoundTask, Shows,
    System,
};

#[derive(Default)]
struct Hall {
    running: Competitions,
    watches: Watches,
    /// At board 1.
    clock: Option<Panel>,
}

impl Hall {
    /// The times are in seconds: since boot, of the boot by the time of day, and awake.
    fn at<T>(&mut self, [up, booted, awake]: [i64; 3], change: impl FnOnce(&mut Draft) -> T) -> T {
        let steady = Moment::from_millis(awake.unsigned_abs() * 1000);
        let now = Now { wall_ms: (booted + up) * 1000, booted_ms: booted * 1000, steady };
        let room: RoomSnapshot = self.clock.iter_mut().map(|panel| (1, as_seen(panel, steady))).collect();
        let mut draft = Draft::new(&self.running, &mut self.watches, &room, now);
        let outcome = change(&mut draft);
        if let Some(commit) = draft.finish() {
            self.running = commit.running;
        }
        outcome
    }

    /// Takes a step each second. The clock does as it is told.
    fn run(&mut self, seconds: std::ops::Range<i64>) {
        for second in seconds {
            let now = Moment::from_millis(second.unsigned_abs() * 1000);
            for order in self.at([second, 0, second], step).orders {
                let panel = self.clock.as_mut().unwrap();
                order.actions.iter().for_each(|action| panel.act(now, action.clone()).unwrap());
                let Read { game, state, .. } = as_seen(panel, now).latest_read.unwrap();
                self.watches.take_answer(&order, Answer::Done(Some((game, state))), now);
            }
        }
    }

    fn enter(&mut self, action: &str) {
        let panel = self.clock.get_or_insert_with(|| Panel::simulated(PanelSettings::default()));
        panel.act(panel.game().now(), action.parse().unwrap()).unwrap();
    }

    fn change_arena(&mut self, second: i64, change: serde_json::Value) {
        let change = from_value(change).unwrap();
        self.at([second, 0, second], |draft| draft.change_arena(&Asked::default(), change)).unwrap();
    }

    /// On one board, where the first game is paired at once.
    fn start_arena(&mut self, players: &[&str]) {
        let settings = from_value(json!({ "boards": 1, "gather_seconds": 0 })).unwrap();
        self.at([0, 0, 0], |draft| draft.create_arena("", settings)).unwrap();
        for name in players {
            self.change_arena(0, json!({ "do": "add-player", "name": name }));
        }
        self.change_arena(0, json!({ "do": "start" }));
        self.run(0..5);
    }

    fn arena_results(&self) -> Vec<Option<String>> {
        self.running.arenas[&1].games.iter().map(|game| game.result.map(String::from)).collect()
    }
}

fn step(draft: &mut Draft) -> Step {
    draft.step()
}

fn as_seen(panel: &mut Panel, now: Moment) -> BoardClock {
    panel.advance(now);
    let (game, state) = (ClockGame { clock: "clock".into(), game: panel.game_id() }, panel.state());
    BoardClock {
        ids: vec![game.clock.clone()],
        shows: Shows::Confirmed(game.clone(), state.clone()),
        latest_read: Some(Read { asked: now, game, state }),
        takes_commands: true,
        is_by_radio: false,
        is_simulated: false,
    }
}

const DAY: jiff::civil::Date = jiff::civil::date(2027, 1, 1);

fn pair_round(draft: &mut Draft) -> Result<(), Refusal> {
    let settings =
        EventSettings { system: System::RoundRobin, control: "5m".into(), ..EventSettings::default() };
    let (event, import) = Event::read(settings, "A\nB", DAY)?;
    draft.create_event("", event, &import)?;
    draft.change_pairings(&Asked::default(), |event| event.pair(None)).map(drop)
}

fn start_round(draft: &mut Draft) -> Result<(), Refusal> {
    pair_round(draft)?;
    draft
        .plan_round(&Asked::default(), RoundCommand { task: RoundTask::Start, board: None }, 0, DAY)
        .map(drop)
}

#[test]
fn an_arena_runs_on_while_the_computer_sleeps_and_not_when_the_time_of_day_is_set() {
    let mut hall = Hall::default();
    hall.at([0, 0, 0], |draft| {
        draft.create_arena("", from_value(json!({ "minutes": 10 })).unwrap()).unwrap();
        draft.change_arena(&Asked::default(), from_value(json!({ "do": "start" })).unwrap()).unwrap();
        draft.step();
    });
    let ends = [[300, 0, 1], [301, 5000, 2]].map(|times| {
        hall.at(times, step);
        hall.running.arenas[&1].ends_ms()
    });
    assert_eq!(ends, [Some(600_000), Some(5_600_000)]);
}

#[test]
fn the_time_to_object_begins_again_after_a_sleep() {
    let mut hall = Hall::default();
    hall.at([0, 0, 0], start_round).unwrap();
    hall.at([0, 0, 0], |draft| draft.act_for_player(&Asked::default(), 1, PlayerAction::Claim)).unwrap();
    let stands = (0..99).find(|&awake| {
        hall.at([awake + if awake < 20 { 0 } else { 600 }, 0, awake], step);
        hall.running.events[&1].rounds[0].is_over()
    });
    assert_eq!(stands, Some(50));
}

#[test]
fn past_the_limit_an_idle_event_is_closed_and_none_that_is_under_way() {
    let mut hall = Hall::default();
    for _ in 0..MOST_RUNNING {
        hall.at([0, 0, 0], start_round).unwrap();
    }
    let mut refused = Hall { running: hall.running.clone(), ..Hall::default() };
    assert!(refused.at([0, 0, 0], start_round).unwrap_err().to_string().contains("close one first"));
    let (asked, result) = (
        Asked { id: Some(7), ..Asked::default() },
        json!({ "do": "result", "round": 1, "board": 1, "result": "1-0" }),
    );
    hall.at([0, 0, 0], |draft| draft.change_event(&asked, from_value(result).unwrap())).unwrap();
    hall.at([0, 0, 0], start_round).unwrap();
    assert_eq!((hall.running.events.len(), hall.running.events.contains_key(&7)), (MOST_RUNNING, false));
}

#[test]
fn only_on_a_clock_that_was_there_from_the_pairing_is_a_first_move_missed() {
    for (is_there, result) in [(true, Some("-/+".to_owned())), (false, None)] {
        let mut hall = Hall::default();
        if is_there {
            hall.enter("control 1m");
        }
        hall.start_arena(&["A", "B"]);
        hall.clock.get_or_insert_with(|| Panel::simulated(PanelSettings::default()));
        hall.run(5..200);
        assert_eq!(hall.arena_results(), [result]);
    }
}

#[test]
fn a_forfeit_on_a_clock_that_has_not_run_is_taken_for_the_last_games() {
    let mut hall = Hall::default();
    hall.enter("control 1m");
    hall.start_arena(&["A", "B"]);
    hall.enter("result -/+");
    hall.run(5..20);
    assert_eq!(hall.arena_results(), [None]);

    let mut hall = Hall::default();
    hall.enter("control 5m");
    hall.at([0, 0, 0], pair_round).unwrap();
    hall.run(0..5);
    hall.enter("result -/+");
    hall.run(5..20);
    let game = &hall.running.events[&1].rounds[0].games[0];
    assert_eq!((game.result, game.link.on_clock().is_some()), (None, true));
}

#[test]
fn a_board_waits_while_the_arbiters_entry_may_be_undone() {
    let mut hall = Hall::default();
    hall.enter("control 1m");
    hall.start_arena(&["A", "B", "C", "D"]);
    hall.change_arena(5, json!({ "do": "result", "game": 1, "result": "1-0" }));
    let paired = (5..99).find(|&second| {
        hall.run(second..second + 1);
        hall.arena_results().len() == 2
    });
    assert_eq!(paired, Some(50));
}

#[test]
fn the_phones_do_not_decide_at_a_board_whose_clock_has_been_taken_away() {
    let mut hall = Hall::default();
    hall.enter("control 1m");
    hall.at([0, 0, 0], start_round).unwrap();
    hall.run(0..5);
    hall.clock = None;
    let claim = hall.at([5, 0, 5], |draft| draft.act_for_player(&Asked::default(), 1, PlayerAction::Claim));
    assert!(claim.unwrap_err().to_string().contains("cannot see your clock"));
}

#[test]
fn closing_an_event_gives_its_boards_to_one_that_waits_for_them() {
    let mut hall = Hall::default();
    hall.at([0, 0, 0], start_round).unwrap();
    hall.at([0, 0, 0], pair_round).unwrap();
    assert!(hall.running.owns(1, 1));
    hall.at([0, 0, 0], |draft| draft.close::<Event>("", 1)).unwrap();
    assert!(hall.running.owns(2, 1));
}

#[test]
fn a_stale_bye_is_refused_and_a_repeated_sign_in_changes_nothing() {
    let mut hall = Hall::default();
    let (event, import) =
        Event::read(EventSettings { rounds: 3, ..EventSettings::default() }, "A\nB", DAY).unwrap();
    hall.at([0, 0, 0], |draft| draft.create_event("", event, &import)).unwrap();
    let version = |hall: &Hall| hall.running.events[&1].versions.current;
    let asked = Asked { based_on: crate::BasedOn(Some(version(&hall))), ..Asked::default() };
    let outcomes = [1, 1, 2].map(|player| {
        let bye = from_value(json!({ "do": "bye", "player": player, "round": 1, "bye": "half" })).unwrap();
        hall.at([0, 0, 0], |draft| draft.change_event(&asked, bye)).is_ok()
    });
    assert_eq!(outcomes, [true, false, true]);
    let [first, again] = [(); 2].map(|()| {
        hall.at([0, 0, 0], |draft| draft.change(&asked, |event: &mut Event| event.sign_in(1, "key")))
            .unwrap();
        version(&hall)
    });
    assert_eq!(first, again);
}
