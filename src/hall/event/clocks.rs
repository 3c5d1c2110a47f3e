//! Tells every clock of the round something, and lists those with which that went wrong.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};

use crate::daemon::{now, wall_ms};
use crate::engine::span::{MILLISECOND, units_down};
use crate::engine::{Command, Moment};
use crate::hall::Hall;
use crate::hall::room::{Road, Sighting};
use crate::tournament::{Event, Game};
use crate::web::Failure;
use crate::wire::{Errand, Live};

const LEAD: Duration = Duration::from_secs(3);
/// Connecting, telling and letting go, with room to spare.
const PER_BLUETOOTH_CLOCK: Duration = Duration::from_secs(6);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Task {
    Set,
    /// Also resumes.
    Start,
    Pause,
}

#[derive(Default, Serialize)]
pub struct Outcome {
    /// How many clocks did as they were told, or had no need to.
    done: usize,
    problems: Vec<Problem>,
    /// In Unix time.
    starts_ms: Option<i64>,
}

#[derive(Serialize)]
struct Problem {
    board: u32,
    problem: String,
}

struct Call<'a> {
    board: u32,
    game: &'a Game,
    way: Sighting,
    token: Option<String>,
}

impl Hall {
    pub(super) async fn tell_clocks(&self, who: String, task: Task) -> Result<Outcome, Failure> {
        let current = self.office.current()?;
        let (event, number) = (&current.event, current.event.round());
        let round = event.rounds.last().ok_or_else(|| Failure::Refused("no round has been paired".into()))?;
        if task == Task::Set && event.settings.control.is_empty() {
            return Err(Failure::Refused("the event has no time control: give one in its settings".into()));
        }
        let mut outcome = Outcome::default();
        // One radio tells its clocks in turn. All the radios, and all the network's clocks, go at once.
        let mut queues = HashMap::<Result<Road, u32>, Vec<Call>>::new();
        for (board, game) in (1..)
            .zip(&round.games)
            .filter(|(board, game)| game.result.is_none() && self.room.lock().has_clock_at(*board))
        {
            match self.way_to_command(board) {
                Ok((way, token)) => {
                    let queue = if way.report.exact { Err(board) } else { Ok(way.road.clone()) };
                    queues.entry(queue).or_default().push(Call { board, game, way, token });
                }
                Err(why) => outcome.problems.push(Problem { board, problem: why.to_string() }),
            }
        }
        let longest =
            queues.iter().filter(|(queue, _)| queue.is_ok()).map(|(_, calls)| calls.len()).max().unwrap_or(0);
        let lead = if queues.is_empty() {
            Duration::ZERO
        } else {
            LEAD + PER_BLUETOOTH_CLOCK * u32::try_from(longest).unwrap_or(0)
        };
        let (start, starts_ms) =
            (now() + lead, wall_ms().saturating_add_unsigned(units_down(lead, MILLISECOND)));
        outcome.starts_ms = (task == Task::Start).then_some(starts_ms);
        self.change_event(who, |event| note(event, number, task, starts_ms)).await?;

        self.room.lock().visits_are_held = true;
        let in_turn = async |calls: &Vec<Call>| {
            let mut answers = Vec::new();
            for call in calls {
                answers.push((call.board, self.tell(call, event, task, start).await));
            }
            answers
        };
        let answers = join_all(queues.values().map(in_turn)).await;
        self.room.lock().visits_are_held = false;
        for (board, answer) in answers.into_iter().flatten() {
            match answer {
                Ok(()) => outcome.done += 1,
                Err(problem) => outcome.problems.push(Problem { board, problem }),
            }
        }
        outcome.problems.sort_by_key(|problem| problem.board);
        Ok(outcome)
    }

    async fn tell(
        &self,
        Call { board, game, way, token }: &Call<'_>,
        event: &Event,
        task: Task,
        start: Moment,
    ) -> Result<(), String> {
        let live = self.room.lock().confirmed(*board).cloned().unwrap_or_else(|| way.report.live.clone());
        let (control, token) = (&event.settings.control, token.clone());
        let errand = match task {
            Task::Set => Errand::Commands {
                texts: setting_up(event, game, &live, way.report.id.starts_with("demo:"))?,
                token,
            },
            Task::Pause => Errand::Commands { texts: vec!["pause".into()], token },
            Task::Start => match live.phase.as_str() {
                "running" if game.on_clock => return Ok(()),
                "ready" if !control.is_empty() && !live.control.is_empty() && live.control != *control => {
                    return Err(format!("it is set to {}, and has not been started", live.control));
                }
                phase if phase != "ready" && !game.on_clock => {
                    return Err("it has not been set up for this game".into());
                }
                _ => Errand::StartIn { millis: units_down(start.since(now()), MILLISECOND), token },
            },
        };
        let read_back = match self.order(way, errand).await.map_err(|why| why.to_string()) {
            Err(why) if task == Task::Pause && why.contains("not running") => return Ok(()),
            answer => answer?.map(|details| details.live),
        };
        match read_back.filter(|_| task == Task::Set) {
            Some(live) if live.control != *control || live.phase != "ready" => {
                Err(format!("it reads back {} ({})", live.control, live.phase))
            }
            None if task == Task::Set => Err("it was set, but could not be read back".into()),
            _ => Ok(()),
        }
    }
}

fn note(event: &mut Event, number: u32, task: Task, starts_ms: i64) -> Result<String, String> {
    let is_same = event.round() == number;
    let round = event.rounds.last_mut().filter(|_| is_same).ok_or("the round has changed meanwhile")?;
    // A start that is called off before it comes is no start.
    round.started_ms = round.started_ms.filter(|&started| started <= wall_ms() || task == Task::Set);
    Ok(match task {
        Task::Set => format!("Round {number}: the clocks are set"),
        Task::Pause => format!("Round {number} is paused"),
        Task::Start if round.started_ms.is_some() => format!("Round {number} is resumed"),
        Task::Start => {
            round.started_ms = Some(starts_ms);
            round.date = Some(jiff::ZonedDateTime::now().date());
            format!("Round {number} is started")
        }
    })
}

/// Never wipes a game that may be this round's.
fn setting_up(event: &Event, game: &Game, live: &Live, is_simulated: bool) -> Result<Vec<String>, String> {
    let clearing: &[&str] = match live.phase.as_str() {
        "running" if is_simulated && !game.on_clock => &["pause", "reset"],
        "running" => return Err("it is running; if that is not this round's game, pause it first".into()),
        "paused" | "frozen" if game.on_clock && live.plies() > 0 => {
            return Err("this round's game is on it".into());
        }
        "paused" | "frozen" => &["reset"],
        _ => &[],
    };
    let settings = &event.settings;
    let default_time =
        Command::DefaultTime(settings.check_in.then(|| Duration::from_mins(settings.default_minutes.into())));
    Ok(clearing
        .iter()
        .map(ToString::to_string)
        .chain([format!("control {}", settings.control), default_time.to_string()])
        .collect())
}
