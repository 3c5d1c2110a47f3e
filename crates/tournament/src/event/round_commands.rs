//! Setting, starting and pausing a round's clocks: what to tell each, and what to make of its answer.

use std::sync::Arc;
use std::time::Duration;

use flagfall_engine::Command;
use flagfall_panel::Action;
use flagfall_protocol::{ClockPhase, State};
use jiff::civil::Date;
use serde::Deserialize;
use utoipa::ToSchema;

use super::{Event, EventGame, Round};
use crate::link::{Tally, Use, Watch};
use crate::room::Setup;
use crate::{Answer, Asked, BoardClock, Draft, Order, Refusal, Shows};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum RoundTask {
    Set,
    /// Also resumes.
    Start,
    Pause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
pub struct RoundCommand {
    #[serde(rename = "do")]
    pub task: RoundTask,
    /// Only this one. `set` then begins its game again, and `start` resumes it even if it was paused on purpose.
    pub board: Option<u32>,
}

#[derive(Debug, Default)]
pub struct RoundReport {
    /// How many clocks did as they were told, or had no need to.
    pub done: usize,
    /// By board.
    pub problems: Vec<(u32, String)>,
    /// How many games are on boards with no clock in the hall, or are run by hand.
    pub without_clock: usize,
}

#[derive(Debug)]
pub struct RoundPlan {
    id: u32,
    command: RoundCommand,
    /// The version of the event that it was made from.
    version: u32,
    /// Those of a start have no action, as its time is known only when it is sent.
    pub orders: Vec<Order>,
    /// The boards that this pause is the first to stop.
    newly_paused: Vec<u32>,
    report: RoundReport,
}

impl Draft<'_> {
    /// Notes the command in the event. The plan's orders are to be sent once that is stored.
    pub fn plan_round(
        &mut self,
        asked: &Asked,
        command: RoundCommand,
        starts_ms: i64,
        today: Date,
    ) -> Result<RoundPlan, Refusal> {
        let (id, event) = self.get::<Event>(asked.id)?;
        let round = event.rounds.last().ok_or("no round has been paired")?;
        // A pause may be urgent, and is meant for whatever is being played.
        if command.task != RoundTask::Pause {
            event.check_pairings(asked.based_on)?;
        }
        if command.task == RoundTask::Set && event.settings.control.is_empty() {
            return Err("the event has no time control: give one in its settings".into());
        }
        let is_wanted =
            |game: &&EventGame| game.result.is_none() && command.board.is_none_or(|only| only == game.board);
        if let Some(board) = command.board.filter(|_| !round.games.iter().any(|game| is_wanted(&game))) {
            return Err(format!("board {board} has no game in play").into());
        }
        let (version, report) = (event.versions.current, RoundReport::default());
        let mut plan =
            RoundPlan { id, command, version, orders: Vec::new(), newly_paused: Vec::new(), report };
        for game in round.games.iter().filter(is_wanted) {
            if command.task != RoundTask::Pause {
                self.take_board(game.board, id);
            }
            let clock = self.room.get(&game.board).filter(|_| !event.by_hand.contains(&game.board));
            match clock.map(|clock| self.order_for(&plan, &event, round, game, clock)) {
                None => plan.report.without_clock += 1,
                Some(Ok(None)) => plan.report.done += 1,
                Some(Ok(Some(order))) => plan.orders.push(order),
                Some(Err(problem)) => plan.report.problems.push((game.board, problem)),
            }
        }
        let is_stopped_by_it = |order: &&Order| {
            let phase = self.room.get(&order.board).and_then(BoardClock::state).map(|state| state.phase);
            phase != Some(ClockPhase::Paused)
                && event.game(event.round(), order.board).is_some_and(|game| !game.paused_with_room)
        };
        if command == (RoundCommand { task: RoundTask::Pause, board: None }) {
            plan.newly_paused =
                plan.orders.iter().filter(is_stopped_by_it).map(|order| order.board).collect();
        }
        let has_run = |game: &EventGame| {
            let state = self.room.get(&game.board).and_then(|clock| clock.showing(game.link.on_clock()));
            game.link.has_begun()
                || game.claim.is_some()
                || state.is_some_and(|state| state.phase != ClockPhase::Ready)
        };
        let (is_in_play, now_ms) =
            (round.paused_ms.is_some() || round.games.iter().any(has_run), self.now.wall_ms);
        self.change(asked, |event: &mut Event| event.note(&plan, is_in_play, now_ms, starts_ms, today))?;
        Ok(plan)
    }

    /// Whoever sets or starts a board has their players there, so a round that has only been paired gives way.
    fn take_board(&mut self, board: u32, id: u32) {
        if let Some(holder) = self.running.holder(board, self.now.wall_ms).filter(|&holder| holder != id) {
            let only_paired =
                |event: &&mut Arc<Event>| event.rounds.last().is_some_and(|round| !round.is_under_way());
            let Some(event) = self.running.events.get_mut(&holder).filter(only_paired).map(Arc::make_mut)
            else {
                return;
            };
            let link = event.game_mut(event.round(), board).map(|game| std::mem::take(&mut game.link));
            event.abandon(&link.unwrap_or_default());
        }
        self.give_board(board, id);
    }

    /// `None` if the clock needs no telling.
    fn order_for(
        &self,
        plan: &RoundPlan,
        event: &Event,
        round: &Round,
        game: &EventGame,
        clock: &BoardClock,
    ) -> Result<Option<Order>, String> {
        if !self.running.owns(plan.id, game.board) {
            let owner = self.running.owners.get(&game.board).copied().unwrap_or(0);
            return Err(format!("it is in use by {}", self.running.title(owner)));
        }
        let state = clock.state().ok_or("its clock is silent")?;
        if !clock.takes_commands {
            return Err("its clock takes no commands from the hall: pair it, or give its token".into());
        }
        let is_known = matches!(&clock.shows, Shows::Confirmed(shown, _) if self.running.use_of(&clock.ids, shown) != Use::Free);
        let is_own = clock.showing(game.link.on_clock()).is_some();
        let board = BoardNow {
            event,
            round,
            game,
            clock,
            state,
            is_own,
            is_known,
            is_singled_out: plan.command.board.is_some(),
        };
        Ok(match plan.command.task {
            RoundTask::Set => Some(clock.order(game.board, clock.game_meant(), board.setting_up()?)),
            RoundTask::Start => {
                board.needs_start()?.then(|| clock.order(game.board, clock.game_meant(), Vec::new()))
            }
            RoundTask::Pause => Some(clock.order(game.board, None, vec![Action::Command(Command::Pause)])),
        })
    }

    /// `answers` are by board.
    pub fn take_round_answers(&mut self, plan: RoundPlan, answers: Vec<(u32, Answer)>) -> RoundReport {
        let RoundPlan { id, command, version, newly_paused, mut report, .. } = plan;
        let mut event = self.running.events.get(&id).cloned().unwrap_or_default();
        for (board, answer) in answers {
            let problem = problem_with(&answer, command.task, &event.settings.control);
            let game = event
                .game(event.round(), board)
                .filter(|game| game.paired <= version && game.result.is_none());
            let mut changed = game.cloned().filter(|_| self.running.owns(id, board));
            match (&mut changed, answer) {
                (Some(game), Answer::Done(Some((shown, _))))
                    if command.task != RoundTask::Pause && problem.is_none() =>
                {
                    // That covers its own game, which needs no tying.
                    let is_known = self
                        .room
                        .get(&board)
                        .is_none_or(|clock| self.running.use_of(&clock.ids, &shown) != Use::Free);
                    if !is_known && game.link.has_begun() && command.board.is_some() {
                        self.log(id, "hall", &format!("Board {board} is to begin again"));
                    }
                    if !is_known && (!game.link.has_begun() || command.board.is_some()) {
                        let watch = self.watches.of(board, (id, game.paired));
                        game.link.tie(
                            shown,
                            Tally::default(),
                            watch.is_some_and(Watch::may_have_missed_moves),
                        );
                    }
                }
                (Some(game), Answer::NotRunning | Answer::Failed(_)) if newly_paused.contains(&board) => {
                    game.paused_with_room = false;
                }
                _ => {}
            }
            if let Some(changed) = changed.filter(|changed| Some(changed) != game) {
                let round = event.round();
                Arc::make_mut(&mut event).game_mut(round, board).map(|game| *game = changed).ok();
            }
            report.done += usize::from(problem.is_none());
            report.problems.extend(problem.map(|problem| (board, problem)));
        }
        self.running.events.entry(id).and_modify(|stored| *stored = event);
        report.problems.sort_by_key(|&(board, _)| board);
        report
    }
}

fn problem_with(answer: &Answer, task: RoundTask, control: &str) -> Option<String> {
    match (answer, task) {
        (Answer::Failed(why) | Answer::Unsure(why), _) => Some(why.clone()),
        (Answer::Done(Some((_, state))), RoundTask::Set) => (state.control != control
            || state.phase != ClockPhase::Ready)
            .then(|| format!("it reads back {} ({})", state.control, state.phase)),
        (_, RoundTask::Set) => Some("it was set, but could not be read back".into()),
        _ => None,
    }
}

/// A game of the round, and what its clock shows.
struct BoardNow<'a> {
    event: &'a Event,
    round: &'a Round,
    game: &'a EventGame,
    clock: &'a BoardClock,
    state: &'a State,
    is_own: bool,
    /// Whether what is on the clock is some game of the hall's.
    is_known: bool,
    /// Whether the arbiter has asked for this board alone.
    is_singled_out: bool,
}

impl BoardNow<'_> {
    /// Never wipes a game that may be this round's, unless the arbiter has asked for that and has stopped it.
    fn setting_up(&self) -> Result<Vec<Action>, String> {
        let (state, settings) = (self.state, &self.event.settings);
        let may_be_own = !self.is_known && self.round.is_under_way() && state.plies() > 0;
        match state.phase {
            _ if self.clock.is_simulated && !self.is_own => {}
            ClockPhase::Running => {
                return Err("it is running; if that is not this round's game, pause it first".into());
            }
            _ if self.is_singled_out => {}
            _ if self.is_own && state.plies() > 0 => return Err("this round's game is on it".into()),
            _ if self.game.link.has_begun() => {
                return Err("its game has begun; tap the game to begin it again".into());
            }
            _ if may_be_own => {
                return Err("a game is on it that may be this round's; if it is not, reset it first".into());
            }
            _ => {}
        }
        Ok(self.clock.setting_up(Setup {
            control: settings.control.parse().map_err(|error| format!("the time control: {error}"))?,
            default_time: settings.check_in.then(|| Duration::from_mins(settings.default_minutes.into())),
            first_move: None,
            // Boards are not turned round between games.
            white_side: settings
                .white_side
                .or(Some(state.white_side).filter(|_| state.phase != ClockPhase::Setup)),
        }))
    }

    fn needs_start(&self) -> Result<bool, String> {
        let (state, control) = (self.state, &self.event.settings.control);
        let is_first_start = self.round.started_ms.is_none() && state.plies() == 0;
        match state.phase {
            ClockPhase::Running | ClockPhase::Over if self.is_own => Ok(false),
            ClockPhase::Paused
                if self.is_own && !(self.game.paused_with_room || self.is_singled_out || is_first_start) =>
            {
                Err("it was paused on purpose, and is left so".into())
            }
            _ if self.is_own => Ok(true),
            _ if !control.is_empty() && !state.control.is_empty() && state.control != *control => {
                Err(format!("it is set to {}, and has not been started", state.control))
            }
            ClockPhase::Ready if !self.game.link.has_begun() && !self.is_known => Ok(true),
            _ => Err("another game is on it than was set up for this round".into()),
        }
    }
}

impl Event {
    fn note(
        &mut self,
        plan: &RoundPlan,
        is_in_play: bool,
        now_ms: i64,
        starts_ms: i64,
        today: Date,
    ) -> crate::Logged {
        let number = self.round();
        let round = self.rounds.last_mut().ok_or("no round has been paired")?;
        let has_started = round.started_ms.is_some_and(|started| started <= now_ms);
        if let Some(board) = plan.command.board {
            let what = match plan.command.task {
                RoundTask::Set => "set",
                RoundTask::Start if !has_started => return Err("start the round first".into()),
                RoundTask::Start => "started",
                RoundTask::Pause => "paused",
            };
            self.game_mut(number, board)?.paused_with_room = false;
            return Ok(format!("Round {number}: board {board}'s clock is {what}"));
        }
        for game in round.games.iter_mut().filter(|game| plan.newly_paused.contains(&game.board)) {
            game.paused_with_room = true;
        }
        // A start that is called off before it comes, or that nothing has come of, is no start.
        Ok(match plan.command.task {
            RoundTask::Set => format!("Round {number}: the clocks are set"),
            RoundTask::Pause => {
                round.started_ms.take_if(|_| !has_started);
                round.paused_ms.get_or_insert(now_ms);
                format!("Round {number} is paused")
            }
            RoundTask::Start if has_started && is_in_play => {
                round.paused_for_ms += round.paused_ms.take().map_or(0, |paused| (starts_ms - paused).max(0));
                format!("Round {number} is resumed")
            }
            RoundTask::Start => {
                (round.started_ms, round.date) = (Some(starts_ms), Some(today));
                (round.paused_ms, round.paused_for_ms) = (None, 0);
                format!("Round {number} is started")
            }
        })
    }
}
