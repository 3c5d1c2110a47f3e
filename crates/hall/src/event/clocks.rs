//! Tells every clock of a round something, and lists those with which that went wrong.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use flagfall_engine::span::{MILLISECOND, units_down};
use flagfall_serve::http::ApiError;
use flagfall_serve::time::{now_ms, wall_ms};
use flagfall_tournament::{Answer, Asked, Event, Order, RoundCommand, RoundTask};
use futures_util::future::join_all;
use serde::Serialize;
use utoipa::ToSchema;

use crate::Hall;
use crate::commands::for_rules;
use crate::offset::Offset;
use crate::report::Route;
use crate::request::ClockRequest;
use crate::room::Sighting;

const LEAD: Duration = Duration::from_secs(3);
/// Connecting, telling and letting go, with room to spare.
const PER_BLUETOOTH_CLOCK: Duration = Duration::from_secs(6);
/// Of the slowest clock, on top of the lead: a start takes two requests, and each may need a new connection.
const ROUND_TRIPS: u32 = 4;

#[derive(Serialize, ToSchema)]
pub struct RoundReport {
    /// How many clocks did as they were told, or had no need to.
    done: usize,
    problems: Vec<BoardProblem>,
    /// How many games are on boards with no clock in the hall, or are run by hand.
    without_clock: usize,
    /// In Unix time.
    starts_ms: Option<i64>,
}

#[derive(Serialize, ToSchema)]
struct BoardProblem {
    board: u32,
    problem: String,
}

/// One radio tells its clocks in turn. All the radios, and all the network's clocks, go at once.
#[derive(PartialEq, Eq, Hash)]
enum Queue {
    Radio(Route),
    /// By its board.
    Alone(u32),
}

impl Queue {
    fn of(board: u32, sighting: Option<&Sighting>) -> Self {
        sighting
            .filter(|way| way.report.is_advertisement())
            .map_or(Self::Alone(board), |way| Self::Radio(way.route.clone()))
    }
}

/// When a round's clocks are to start.
struct Start {
    /// By the hall's own time, and in Unix time.
    at_ms: u64,
    wall_ms: i64,
    /// By the route and id under which each clock was measured.
    offsets: HashMap<(Route, String), Offset>,
}

impl Hall {
    /// `asked` names the event.
    pub(super) async fn tell_clocks(
        self: &Arc<Self>,
        asked: Asked,
        command: RoundCommand,
    ) -> Result<RoundReport, ApiError> {
        let start = match command.task {
            RoundTask::Start => {
                Some(self.choose_start(&self.running.get::<Event>(asked.id)?.1, command).await)
            }
            RoundTask::Set | RoundTask::Pause => None,
        };
        let (starts_ms, today) =
            (start.as_ref().map(|start| start.wall_ms), jiff::ZonedDateTime::now().date());
        let (plan, _) = self
            .change(move |draft| draft.plan_round(&asked, command, starts_ms.unwrap_or(0), today))
            .await?;

        let mut queues = HashMap::<Queue, Vec<&Order>>::new();
        for order in &plan.orders {
            queues.entry(Queue::of(order.board, self.way_to(order.board).as_ref())).or_default().push(order);
        }
        let in_turn = async |orders: &Vec<&Order>| {
            let mut answers = Vec::new();
            for order in orders {
                let answer = match &start {
                    Some(start) => self.start_clock(order, start).await,
                    None => self.carry_out(order).await,
                };
                answers.push((order.board, answer));
            }
            answers
        };
        self.room.lock().holds_on_reads += 1;
        let answers = join_all(queues.values().map(in_turn)).await.concat();
        self.room.lock().holds_on_reads -= 1;

        let (report, _) = self.change(move |draft| Ok(draft.take_round_answers(plan, answers))).await?;
        let problems =
            report.problems.into_iter().map(|(board, problem)| BoardProblem { board, problem }).collect();
        Ok(RoundReport { done: report.done, problems, without_clock: report.without_clock, starts_ms })
    }

    fn way_to(&self, board: u32) -> Option<Sighting> {
        self.sighting_for_commands(board).ok().map(|(sighting, _)| sighting)
    }

    /// As soon as every clock can have been told.
    async fn choose_start(&self, event: &Event, command: RoundCommand) -> Start {
        let boards = event.games().filter(|game| game.result.is_none()).map(|game| game.board);
        let boards = boards.filter(|board| {
            !event.by_hand.contains(board) && command.board.is_none_or(|only| only == *board)
        });
        let ways: Vec<_> = boards.filter_map(|board| Some((board, self.way_to(board)?))).collect();
        let mut on_radio = HashMap::<Queue, u32>::new();
        for (board, way) in ways.iter().filter(|(_, way)| way.report.is_advertisement()) {
            *on_radio.entry(Queue::of(*board, Some(way))).or_default() += 1;
        }
        let measure = async |(_, way): &(u32, Sighting)| {
            Some(((way.route.clone(), way.report.id.clone()), self.measure_offset(way).await?))
        };
        let offsets: HashMap<_, _> = join_all(ways.iter().map(measure)).await.into_iter().flatten().collect();
        let slowest = offsets.values().map(|offset| offset.round_trip()).max().unwrap_or_default();
        let lead =
            LEAD + PER_BLUETOOTH_CLOCK * on_radio.into_values().max().unwrap_or(0) + slowest * ROUND_TRIPS;
        let lead_ms = if ways.is_empty() { 0 } else { units_down(lead, MILLISECOND) };
        Start { at_ms: now_ms() + lead_ms, wall_ms: wall_ms().saturating_add_unsigned(lead_ms), offsets }
    }

    async fn start_clock(&self, order: &Order, start: &Start) -> Answer {
        let (way, envelope) = match self.way_for(order) {
            Ok(way) => way,
            Err(why) => return Answer::Failed(why),
        };
        let offset = start.offsets.get(&(way.route.clone(), way.report.id.clone()));
        let (millis, at_ms) =
            (start.at_ms.saturating_sub(now_ms()), offset.map(|offset| offset.on_clock(start.at_ms)));
        for_rules(&way, self.ask_and_track(&way, ClockRequest::StartIn { millis, at_ms, envelope }).await)
    }
}
