//! Tells every clock of the round something, and lists those with which that went wrong.

use std::collections::HashMap;
use std::time::Duration;

use flagfall_client::Refusal;
use flagfall_engine::span::{MILLISECOND, units_down};
use flagfall_engine::{Command, Moment};
use flagfall_protocol::{ClockPhase, Code, State};
use flagfall_serve::http::ApiError;
use flagfall_serve::time::{now, wall_ms};
use flagfall_tournament::{Event, EventGame};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Hall;
use crate::commands::{commands_to_clear, game_meant};
use crate::replies::BoardProblem;
use crate::report::Route;
use crate::request::{ClockRequest, Envelope, RequestError};
use crate::room::Sighting;

const LEAD: Duration = Duration::from_secs(3);
/// Connecting, telling and letting go, with room to spare.
const PER_BLUETOOTH_CLOCK: Duration = Duration::from_secs(6);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum RoundCommand {
    Set,
    /// Also resumes.
    Start,
    Pause,
}

#[derive(Default, Serialize, ToSchema)]
pub struct RoundReport {
    /// How many clocks did as they were told, or had no need to.
    done: usize,
    problems: Vec<BoardProblem>,
    /// How many games are on boards with no clock in the hall.
    without_clock: usize,
    /// In Unix time.
    starts_ms: Option<i64>,
}

/// One clock to tell.
struct Recipient<'a> {
    board: u32,
    game: &'a EventGame,
    sighting: Sighting,
    token: Option<String>,
}

/// One radio tells its clocks in turn. All the radios, and all the network's clocks, go at once.
#[derive(PartialEq, Eq, Hash)]
enum Queue {
    Radio(Route),
    /// By its board.
    Alone(u32),
}

impl Hall {
    pub(super) async fn tell_clocks(
        &self,
        who: String,
        command: RoundCommand,
    ) -> Result<RoundReport, ApiError> {
        let current = self.event.current()?;
        let (event, number) = (&current.event, current.event.round());
        let round = event.rounds.last().ok_or_else(|| ApiError::refused("no round has been paired"))?;
        if command == RoundCommand::Set && event.settings.control.is_empty() {
            return Err(ApiError::refused("the event has no time control: give one in its settings"));
        }
        if self.has_arena_on() {
            return Err(ApiError::refused("an Arena is using the clocks"));
        }
        let open = (1..).zip(&round.games).filter(|(_, game)| game.result.is_none());
        let (clocked, without): (Vec<_>, Vec<_>) =
            open.partition(|&(board, _)| self.room.lock().has_clock_at(board));
        let mut report = RoundReport { without_clock: without.len(), ..RoundReport::default() };

        let mut queues = HashMap::<Queue, Vec<Recipient>>::new();
        for (board, game) in clocked {
            match self.sighting_for_commands(board) {
                Ok((sighting, token)) => {
                    let queue = if sighting.report.is_advertisement() {
                        Queue::Radio(sighting.route.clone())
                    } else {
                        Queue::Alone(board)
                    };
                    queues.entry(queue).or_default().push(Recipient { board, game, sighting, token });
                }
                Err(clock) => {
                    report.problems.push(BoardProblem { board, problem: format!("its clock {}", clock.why) });
                }
            }
        }
        let longest = queues
            .iter()
            .filter(|(queue, _)| matches!(queue, Queue::Radio(_)))
            .map(|(_, recipients)| recipients.len())
            .max()
            .unwrap_or(0);
        let lead = if queues.is_empty() {
            Duration::ZERO
        } else {
            LEAD + PER_BLUETOOTH_CLOCK * u32::try_from(longest).unwrap_or(0)
        };
        let (start, starts_ms) =
            (now() + lead, wall_ms().saturating_add_unsigned(units_down(lead, MILLISECOND)));
        report.starts_ms = (command == RoundCommand::Start).then_some(starts_ms);
        self.event.change(who, |event| self.note(event, number, command, starts_ms)).await?;

        self.room.lock().reads_are_held = true;
        let in_turn = async |recipients: &Vec<Recipient>| {
            let mut answers = Vec::new();
            for recipient in recipients {
                answers.push((recipient.board, self.tell(recipient, event, command, start).await));
            }
            answers
        };
        let answers = join_all(queues.values().map(in_turn)).await;
        self.room.lock().reads_are_held = false;
        let mut restarted = Vec::new();
        for (board, answer) in answers.into_iter().flatten() {
            match answer {
                Ok(()) => {
                    report.done += 1;
                    restarted.extend(
                        event
                            .game(number, board)
                            .filter(|game| command == RoundCommand::Set && game.begun)
                            .map(|_| board),
                    );
                }
                Err(problem) => report.problems.push(BoardProblem { board, problem }),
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
        report.problems.sort_by_key(|problem| problem.board);
        Ok(report)
    }

    async fn tell(
        &self,
        Recipient { board, game, sighting, token }: &Recipient<'_>,
        event: &Event,
        command: RoundCommand,
        start: Moment,
    ) -> Result<(), String> {
        let state =
            self.room.lock().confirmed(*board).cloned().unwrap_or_else(|| sighting.report.heard.estimate());
        let is_own = self.room.lock().state_of(*board, game.on_clock.as_ref()).is_some();
        let (control, envelope) =
            (&event.settings.control, Envelope::new(token.clone(), game_meant(sighting, &state)));
        let request = match command {
            RoundCommand::Set => ClockRequest::Commands {
                texts: setting_up(event, &state, is_own, sighting.is_simulated())?,
                envelope,
            },
            // A pause of the room is meant for whatever is being played.
            RoundCommand::Pause => ClockRequest::Commands {
                texts: vec!["pause".into()],
                envelope: Envelope { game: None, ..envelope },
            },
            RoundCommand::Start => match state.phase {
                ClockPhase::Running | ClockPhase::Over if is_own => return Ok(()),
                ClockPhase::Paused if game.held => {
                    return Err("it was paused before the room was, and is left so".into());
                }
                _ if !is_own
                    && !control.is_empty()
                    && !state.control.is_empty()
                    && state.control != *control =>
                {
                    return Err(format!("it is set to {}, and has not been started", state.control));
                }
                phase if !is_own && phase != ClockPhase::Ready => {
                    return Err("another game is on it than was set up for this round".into());
                }
                _ => ClockRequest::StartIn { millis: units_down(start.since(now()), MILLISECOND), envelope },
            },
        };
        let read_back = match self.ask_and_track(sighting, request).await {
            Err(error) if command == RoundCommand::Pause && self.needed_no_pause(sighting, &error).await => {
                return Ok(());
            }
            Err(RequestError::Refused(refusal)) => return Err(refusal.reason),
            Err(why) => return Err(why.to_string()),
            Ok(reading) => reading.map(|reading| reading.state),
        };
        match read_back.filter(|_| command == RoundCommand::Set) {
            Some(state) if state.control != *control || state.phase != ClockPhase::Ready => {
                Err(format!("it reads back {} ({})", state.control, state.phase))
            }
            None if command == RoundCommand::Set => Err("it was set, but could not be read back".into()),
            _ => Ok(()),
        }
    }

    /// Whether a clock refused a pause only because no time is running on it. A clock or a relay of the first
    /// release gives no code, so the clock is asked for its state.
    async fn needed_no_pause(&self, sighting: &Sighting, error: &RequestError) -> bool {
        match error {
            RequestError::Refused(Refusal { code: Some(code), .. }) => {
                matches!(code, Code::NotRunning | Code::Over | Code::InMenu)
            }
            RequestError::Refused(_) | RequestError::Unclassified(_) => {
                let read = self.ask_and_track(sighting, ClockRequest::Read { history: false }).await;
                matches!(read, Ok(Some(read)) if !read.state.is_running())
            }
            RequestError::GameMovedOn | RequestError::Unsure(_) | RequestError::Failed(_) => false,
        }
    }

    fn note(
        &self,
        event: &mut Event,
        number: u32,
        command: RoundCommand,
        starts_ms: i64,
    ) -> Result<String, String> {
        let is_same = event.round() == number;
        let round = event.rounds.last_mut().filter(|_| is_same).ok_or("the round has changed meanwhile")?;
        // A start that is called off before it comes, or that nothing has come of, is no start.
        let is_under_way = round.paused || round.games.iter().any(|game| game.begun || game.claim.is_some());
        round.started_ms = round.started_ms.filter(|&started| match command {
            RoundCommand::Set => true,
            RoundCommand::Pause => started <= wall_ms(),
            RoundCommand::Start => started <= wall_ms() && is_under_way,
        });
        for (board, game) in (1..).zip(&mut round.games) {
            let is_paused =
                || self.room.lock().confirmed(board).is_some_and(|state| state.phase == ClockPhase::Paused);
            game.held = match command {
                RoundCommand::Start => false,
                RoundCommand::Pause if !round.paused => is_paused(),
                _ => game.held,
            };
        }
        round.paused = command == RoundCommand::Pause || command == RoundCommand::Set && round.paused;
        Ok(match command {
            RoundCommand::Set => format!("Round {number}: the clocks are set"),
            RoundCommand::Pause => format!("Round {number} is paused"),
            RoundCommand::Start if round.started_ms.is_some() => format!("Round {number} is resumed"),
            RoundCommand::Start => {
                round.started_ms = Some(starts_ms);
                round.date = Some(jiff::ZonedDateTime::now().date());
                format!("Round {number} is started")
            }
        })
    }
}

/// Never wipes a game that may be this round's.
fn setting_up(event: &Event, state: &State, is_own: bool, is_simulated: bool) -> Result<Vec<String>, String> {
    let has_started = event.rounds.last().is_some_and(|round| round.started_ms.is_some());
    match state.phase {
        _ if is_simulated && !is_own => {}
        ClockPhase::Running => {
            return Err("it is running; if that is not this round's game, pause it first".into());
        }
        _ if is_own && state.plies() > 0 => return Err("this round's game is on it".into()),
        ClockPhase::Paused | ClockPhase::Frozen if has_started && state.plies() > 0 => {
            return Err("a game is paused on it; if that is not this round's, reset it first".into());
        }
        _ => {}
    }
    let settings = &event.settings;
    let default_time = settings.check_in.then(|| Duration::from_mins(settings.default_minutes.into()));
    let control = settings.control.parse().map_err(|error| format!("the time control: {error}"))?;
    let setting = [Command::Control(control), Command::DefaultTime(default_time), Command::FirstMove(None)];
    Ok(commands_to_clear(state.phase).iter().chain(&setting).map(ToString::to_string).collect())
}
