//! Tells every clock of the round something, and lists those with which that went wrong.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};

use crate::daemon::{now, wall_ms};
use crate::engine::span::{MILLISECOND, units_down};
use crate::engine::{Command, Moment, Refusal};
use crate::hall::Hall;
use crate::hall::errands::clearing;
use crate::hall::room::{Road, Sighting};
use crate::tournament::{Event, Game};
use crate::web::Failure;
use crate::wire::{Errand, Live, Stage};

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
    /// How many games are on boards with no clock in the hall.
    without_clock: usize,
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
        let current = self.event.current()?;
        let (event, number) = (&current.event, current.event.round());
        let round = event.rounds.last().ok_or_else(|| Failure::Refused("no round has been paired".into()))?;
        if task == Task::Set && event.settings.control.is_empty() {
            return Err(Failure::Refused("the event has no time control: give one in its settings".into()));
        }
        if self.has_arena_on() {
            return Err(Failure::Refused("an Arena is using the clocks".into()));
        }
        let open = (1..).zip(&round.games).filter(|(_, game)| game.result.is_none());
        let (clocked, without): (Vec<_>, Vec<_>) =
            open.partition(|&(board, _)| self.room.lock().has_clock_at(board));
        let mut outcome = Outcome { without_clock: without.len(), ..Outcome::default() };
        // One radio tells its clocks in turn. All the radios, and all the network's clocks, go at once.
        let mut queues = HashMap::<Result<Road, u32>, Vec<Call>>::new();
        for (board, game) in clocked {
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
        self.event.change(who, |event| self.note(event, number, task, starts_ms)).await?;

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
        let mut restarted = Vec::new();
        for (board, answer) in answers.into_iter().flatten() {
            match answer {
                Ok(()) => {
                    outcome.done += 1;
                    restarted.extend(
                        event
                            .game(number, board)
                            .filter(|game| task == Task::Set && game.begun)
                            .map(|_| board),
                    );
                }
                Err(problem) => outcome.problems.push(Problem { board, problem }),
            }
        }
        for board in restarted {
            let forget = |event: &mut Event| {
                let game = event.game_mut(number, board)?;
                (game.on_clock, game.begun) = (None, false);
                Ok(format!("Board {board} is to begin again"))
            };
            self.event.change("hall", forget).await?;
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
        let is_own = self.room.lock().state_of(*board, game.on_clock.as_ref()).is_some();
        let (control, token) = (&event.settings.control, token.clone());
        let errand = match task {
            Task::Set => {
                Errand::Commands { texts: setting_up(event, &live, is_own, way.is_simulated())?, token }
            }
            Task::Pause => Errand::Commands { texts: vec!["pause".into()], token },
            Task::Start => match live.phase {
                Stage::Running | Stage::Over if is_own => return Ok(()),
                Stage::Paused if game.held => {
                    return Err("it was paused before the room was, and is left so".into());
                }
                _ if !is_own
                    && !control.is_empty()
                    && !live.control.is_empty()
                    && live.control != *control =>
                {
                    return Err(format!("it is set to {}, and has not been started", live.control));
                }
                phase if !is_own && phase != Stage::Ready => {
                    return Err("another game is on it than was set up for this round".into());
                }
                _ => Errand::StartIn { millis: units_down(start.since(now()), MILLISECOND), token },
            },
        };
        let read_back = match self.order(way, errand).await.map_err(|why| why.to_string()) {
            Err(why) if task == Task::Pause && means_stopped(&why) => return Ok(()),
            answer => answer?.map(|details| details.live),
        };
        match read_back.filter(|_| task == Task::Set) {
            Some(live) if live.control != *control || live.phase != Stage::Ready => {
                Err(format!("it reads back {} ({})", live.control, live.phase))
            }
            None if task == Task::Set => Err("it was set, but could not be read back".into()),
            _ => Ok(()),
        }
    }

    fn note(&self, event: &mut Event, number: u32, task: Task, starts_ms: i64) -> Result<String, String> {
        let is_same = event.round() == number;
        let round = event.rounds.last_mut().filter(|_| is_same).ok_or("the round has changed meanwhile")?;
        // A start that is called off before it comes, or that nothing has come of, is no start.
        let is_under_way = round.paused || round.games.iter().any(|game| game.begun || game.claim.is_some());
        round.started_ms = round.started_ms.filter(|&started| match task {
            Task::Set => true,
            Task::Pause => started <= wall_ms(),
            Task::Start => started <= wall_ms() && is_under_way,
        });
        for (board, game) in (1..).zip(&mut round.games) {
            let is_paused =
                || self.room.lock().confirmed(board).is_some_and(|live| live.phase == Stage::Paused);
            game.held = match task {
                Task::Start => false,
                Task::Pause if !round.paused => is_paused(),
                _ => game.held,
            };
        }
        round.paused = task == Task::Pause || task == Task::Set && round.paused;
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
}

/// Whether a clock refused a pause only because no time is running on it.
fn means_stopped(answer: &str) -> bool {
    [Refusal::NotRunning, Refusal::Over, Refusal::InMenu].iter().any(|refusal| answer == refusal.to_string())
}

/// Never wipes a game that may be this round's.
fn setting_up(event: &Event, live: &Live, is_own: bool, is_simulated: bool) -> Result<Vec<String>, String> {
    let has_started = event.rounds.last().is_some_and(|round| round.started_ms.is_some());
    match live.phase {
        _ if is_simulated && !is_own => {}
        Stage::Running => {
            return Err("it is running; if that is not this round's game, pause it first".into());
        }
        _ if is_own && live.plies() > 0 => return Err("this round's game is on it".into()),
        Stage::Paused | Stage::Frozen if has_started && live.plies() > 0 => {
            return Err("a game is paused on it; if that is not this round's, reset it first".into());
        }
        _ => {}
    }
    let settings = &event.settings;
    let default_time = settings.check_in.then(|| Duration::from_mins(settings.default_minutes.into()));
    let control = settings.control.parse().map_err(|error| format!("the time control: {error}"))?;
    let setting = [Command::Control(control), Command::DefaultTime(default_time), Command::FirstMove(None)];
    Ok(clearing(live.phase).iter().chain(&setting).map(ToString::to_string).collect())
}

#[cfg(test)]
mod tests {
    /// A room may mix versions, so these words must stay.
    #[test]
    fn a_pause_is_not_needed_only_if_the_clock_itself_says_so() {
        let answers = [
            "the clock is not running",
            "the game is over: `result none` reopens it and `reset` sets up the next",
            "the clock is in its menu: choose an option there, or send `control`",
            "bluetoothd is not running",
        ];
        assert_eq!(answers.map(super::means_stopped), [true, true, true, false]);
    }
}
