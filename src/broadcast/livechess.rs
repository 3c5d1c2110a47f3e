//! The API that clients of DGT's LiveChess 2 speak. A board's number is its serial number.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};

use super::air::Update;
use super::{Air, Board};
use crate::daemon;
use crate::receiver::MOST_CLOCKS;
use crate::web::{READABLE_ANYWHERE, socket};
use crate::wire::{Counting, Player};

/// The list of every board is one message.
const LONGEST_REPLY: usize = 1 << 20;

pub fn routes() -> Router<Arc<Air>> {
    Router::new().route("/api/v1.0", get(connect)).route("/api/v1.0/eboards", get(list))
}

async fn list(State(air): State<Arc<Air>>) -> impl IntoResponse {
    (READABLE_ANYWHERE, Json(eboards(&air)))
}

fn eboards(air: &Air) -> Value {
    let eboard = |board: &Arc<Board>| {
        json!({
            "serialnr": board.number.to_string(),
            "source": board.clock,
            "state": if board.stale { "NOTRESPONDING" } else { "ACTIVE" },
            "battery": board.battery(),
            "comment": null,
            // A clock cannot see the pieces.
            "board": null,
            "flipped": false,
            "clock": clock(board),
        })
    };
    air.boards().iter().map(eboard).collect()
}

/// A silent clock has no reading: a client would show the last as if it were live.
fn clock(board: &Board) -> Value {
    let Some(live) = board.live_at(daemon::now()).filter(|_| !board.stale) else { return Value::Null };
    let seconds = |player: &Player| player.remaining_ms.div_ceil(1000);
    let run = live.is_running().then(|| live.turn == "white");
    json!({ "white": seconds(&live.white), "black": seconds(&live.black), "run": run, "time": daemon::wall_ms() })
}

/// Whether a client that only counts the mover down would soon be wrong.
fn needs_repeating(board: &Board) -> bool {
    board.live.as_ref().is_some_and(|live| {
        !board.stale && live.is_running() && (live.counting != Counting::Down || live.mover().delay_ms > 0)
    })
}

async fn connect(State(air): State<Arc<Air>>, upgrade: WebSocketUpgrade) -> Response {
    socket::limited(upgrade).max_write_buffer_size(LONGEST_REPLY).on_upgrade(async move |socket| {
        Client { socket, air, feeds: BTreeSet::new() }.run().await;
    })
}

struct Client {
    socket: WebSocket,
    air: Arc<Air>,
    /// Each feed's board and id.
    feeds: BTreeSet<(u32, i64)>,
}

impl Client {
    async fn run(mut self) -> Option<()> {
        let mut viewer = self.air.viewer();
        viewer.next().await;
        let mut seconds = tokio::time::interval(Duration::from_secs(1));
        seconds.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            let boards = tokio::select! {
                update = viewer.next() => match update {
                    Update::One(board) => vec![board],
                    Update::All(_) => self.subscribed(),
                },
                _ = seconds.tick() => self.subscribed().into_iter().filter(|board| needs_repeating(board)).collect(),
                received = self.socket.recv() => {
                    if let Message::Text(text) = received?.ok()? {
                        self.answer(&serde_json::from_str(&text).unwrap_or_default()).await?;
                    }
                    continue;
                }
            };
            for board in boards {
                let ids: Vec<_> = self
                    .feeds
                    .range((board.number, i64::MIN)..=(board.number, i64::MAX))
                    .map(|&(_, id)| id)
                    .collect();
                for id in ids {
                    self.feed(id, &board).await?;
                }
            }
        }
    }

    /// A board that is not on air counts as silent.
    fn board(&self, number: u32) -> Arc<Board> {
        self.air.board(number).unwrap_or_else(|| Arc::new(Board { number, stale: true, ..Board::default() }))
    }

    fn subscribed(&self) -> Vec<Arc<Board>> {
        let numbers: BTreeSet<_> = self.feeds.iter().map(|&(number, _)| number).collect();
        numbers.into_iter().map(|number| self.board(number)).collect()
    }

    async fn send(&mut self, response: &str, id: Value, param: Value) -> Option<()> {
        socket::send(
            &mut self.socket,
            &json!({ "response": response, "id": id, "time": daemon::wall_ms(), "param": param }),
        )
        .await
    }

    async fn feed(&mut self, id: i64, board: &Board) -> Option<()> {
        self.send(
            "feed",
            id.into(),
            json!({ "serialnr": board.number.to_string(), "flipped": false, "clock": clock(board) }),
        )
        .await
    }

    async fn answer(&mut self, request: &Value) -> Option<()> {
        let (id, param) = (request["id"].clone(), &request["param"]);
        let problem = match request["call"].as_str() {
            Some("eboards") => return self.send("call", id, eboards(&self.air)).await,
            Some("unsubscribe") => {
                let feed = param["id"].as_i64().or(param.as_i64());
                self.feeds.retain(|&(_, each)| Some(each) != feed);
                return self.send("call", id, Value::Null).await;
            }
            Some("subscribe") => match self.subscribe(param) {
                Ok((number, feed)) => {
                    self.send("call", id, Value::Null).await?;
                    return self.feed(feed, &self.board(number)).await;
                }
                Err(problem) => problem,
            },
            _ => "expected JSON whose call is eboards, subscribe or unsubscribe",
        };
        self.send("error", id, json!({ "message": problem })).await
    }

    fn subscribe(&mut self, param: &Value) -> Result<(u32, i64), &'static str> {
        if param["feed"] != "eboardevent" {
            return Err("the only feed is eboardevent");
        }
        let id = param["id"].as_i64().ok_or("a feed's id must be a whole number")?;
        let serial = &param["param"]["serialnr"];
        let number = serial.as_str().map_or_else(|| serial.to_string(), str::to_owned).parse().ok();
        let number = number
            .filter(|&number| self.air.board(number).is_some())
            .ok_or("there is no board with that serialnr")?;
        self.feeds.retain(|&(_, each)| each != id);
        if self.feeds.len() >= MOST_CLOCKS {
            return Err("there are too many feeds on this connection");
        }
        self.feeds.insert((number, id));
        Ok((number, id))
    }
}
