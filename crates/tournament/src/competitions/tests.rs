use flagfall_engine::Moment;
use serde_json::{from_value, json};

use super::*;
use crate::{EventSettings, Now, PlayerAction, RoomSnapshot, RoundCommand, RoundTask, System};

#[derive(Default)]
struct Hall {
    running: Competitions,
    watches: Watches,
}

impl Hall {
    /// The times are in seconds: since boot, of the boot by the time of day, and awake.
    fn at<T>(&mut self, [up, booted, awake]: [i64; 3], change: impl FnOnce(&mut Draft) -> T) -> T {
        let steady = Moment::from_millis(awake.unsigned_abs() * 1000);
        let (now, room) =
            (Now { wall_ms: (booted + up) * 1000, booted_ms: booted * 1000, steady }, RoomSnapshot::new());
        let mut draft = Draft::new(&self.running, &mut self.watches, &room, now);
        let outcome = change(&mut draft);
        if let Some(commit) = draft.finish() {
            self.running = commit.running;
        }
        outcome
    }
}

fn start_round(draft: &mut Draft) -> Result<(), Refusal> {
    let (asked, day) = (Asked::default(), jiff::civil::date(2027, 1, 1));
    let settings = EventSettings { system: System::RoundRobin, ..EventSettings::default() };
    draft.create_event("", Event::read(settings, "A\nB", day).unwrap())?;
    draft.change_pairings(&asked, |event| event.pair(None))?;
    draft.plan_round(&asked, RoundCommand { task: RoundTask::Start, board: None }, 0, day).map(drop)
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
        hall.at(times, |draft| draft.step());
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
        hall.at([awake + if awake < 20 { 0 } else { 600 }, 0, awake], |draft| draft.step());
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
