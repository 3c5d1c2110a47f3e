//! Setting a room up: finding which clock is which, numbering its boards, and putting its clocks on Wi-Fi.

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request};
use flagfall_protocol::Code;
use flagfall_protocol::bluetooth::WifiNetwork;
use flagfall_serve::http::{ApiError, read_json};
use flagfall_serve::time::now;
use flagfall_tournament::BOARDS;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::Hall;
use crate::auth::Arbiter;
use crate::replies::{Done, Reply};
use crate::report::Transport;
use crate::request::ClockRequest;
use crate::room::{Room, Sighting};
use crate::roster::Roster;
use crate::routes::missing;

fn check_number(board: u32) -> Result<(), ApiError> {
    let (first, last) = (BOARDS.start(), BOARDS.end());
    let refusal = || ApiError::bad_request(format!("boards are numbered from {first} to {last}"));
    BOARDS.contains(&board).then_some(()).ok_or_else(refusal)
}

fn heard_as(room: &Room, id: &str) -> Result<Sighting, ApiError> {
    let is_it =
        |sighting: &&Sighting| sighting.report.id == id || sighting.report.also.as_deref() == Some(id);
    let heard = room.heard(now()).into_iter().find(is_it).cloned();
    heard.ok_or_else(|| ApiError::Missing(format!("clock {id:.100} to be heard")))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Enrolment {
    id: String,
    /// Whether it may take the place of another clock.
    #[serde(default)]
    replace: bool,
    /// Whether to refuse a clock that is at another board, which is otherwise moved.
    #[serde(default)]
    spare_only: bool,
}

/// Enrol a clock that is being heard
#[utoipa::path(
    put, path = "/api/v1/boards/{board}/clock", security(("token" = [])),
    params(("board" = u32, Path)),
    request_body = Enrolment,
    responses((status = OK, description = "Done", body = Done)),
)]
pub async fn enrol(
    Arbiter(hall): Arbiter,
    board: Result<Path<u32>, PathRejection>,
    request: Request,
) -> Reply<Done> {
    let (Path(board), Enrolment { id, replace, spare_only }) = (board?, read_json(request).await?);
    check_number(board)?;
    hall.change_roster(|roster, room| {
        let clock = heard_as(room, &id)?.report;
        let present = roster.clocks.get(&clock.id).map(|clock| clock.board);
        let is_there = present == Some(board);
        if let Some(other) = present.filter(|_| spare_only && !is_there) {
            return Err(ApiError::refused(format!(
                "that clock has been enrolled at board {other} meanwhile"
            )));
        }
        if let Some(other) =
            roster.clocks.values().find(|other| other.board == board && !replace && !is_there)
        {
            return Err(ApiError::refused(format!("board {board} has the clock {:?}", other.name)));
        }
        roster.enrol(board, &clock.id, &clock.name);
        Ok(())
    })
    .await?;
    Ok(Json(Done {}))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ClockId {
    id: String,
}

/// Make a clock that is being heard flash its display
#[utoipa::path(
    post, path = "/api/v1/hall/flash", security(("token" = [])),
    request_body = ClockId,
    responses((status = OK, description = "Done", body = Done)),
)]
pub async fn flash(Arbiter(hall): Arbiter, request: Request) -> Reply<Done> {
    let ClockId { id } = read_json(request).await?;
    let sighting = heard_as(&hall.room.lock(), &id)?;
    hall.ask(&sighting, ClockRequest::Flash).await?;
    Ok(Json(Done {}))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BoardNumber {
    number: u32,
}

/// Give a board a number that is free
///
/// Its names, its clock and that clock's pairing go with it. It is refused during a game.
#[utoipa::path(
    put, path = "/api/v1/boards/{board}/number", security(("token" = [])),
    params(("board" = u32, Path)),
    request_body = BoardNumber,
    responses((status = OK, description = "Done", body = Done)),
)]
pub async fn renumber(
    Arbiter(hall): Arbiter,
    board: Result<Path<u32>, PathRejection>,
    request: Request,
) -> Reply<Done> {
    let (Path(board), BoardNumber { number }) = (board?, read_json(request).await?);
    check_number(number)?;
    hall.change_roster(|roster, room| {
        if !roster.boards.contains_key(&board) {
            return Err(missing(board));
        } else if number == board {
            return Ok(());
        } else if roster.boards.contains_key(&number) {
            return Err(ApiError::refused(format!(
                "there is a board {number} already: renumber or remove it first"
            )));
        } else if room.has_unfinished_game(board) {
            return Err(ApiError::Refused(Code::Unfinished, format!("board {board}'s game is unfinished")));
        }
        roster.renumber(board, number);
        Ok(())
    })
    .await?;
    Ok(Json(Done {}))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NetworkChoice {
    /// Its SSID. By default, the network in the hall's config.
    network: Option<String>,
    /// Empty for an open network. That of the network in the hall's config may be left out.
    #[serde(default)]
    password: String,
}

impl Hall {
    fn chosen_network(
        &self,
        NetworkChoice { network, password }: &NetworkChoice,
    ) -> Result<WifiNetwork, ApiError> {
        let own = self.wifi.as_ref().filter(|own| network.as_deref().is_none_or(|name| name == own.name()));
        match (own, network.as_deref().or(own.map(WifiNetwork::name))) {
            (Some(own), _) if password.is_empty() => Ok(own.clone()),
            (_, Some(name)) => WifiNetwork::new(name, password).map_err(ApiError::bad_request),
            (_, None) => Err(ApiError::bad_request("name a network, as the hall's config has none")),
        }
    }

    async fn give_network(&self, board: u32, network: WifiNetwork) -> Result<(), ApiError> {
        let is_bonded = |sighting: &Sighting, _: &Roster| {
            sighting.report.paired && Transport::of(&sighting.report.id) == Transport::Bluetooth
        };
        let (sighting, _) = self.best_sighting(board, is_bonded, "must be paired over Bluetooth first")?;
        let reading = self.ask(&sighting, ClockRequest::Join { network }).await?;
        let Some(token) = reading.and_then(|reading| reading.token).filter(|token| !token.is_empty()) else {
            return Ok(());
        };
        self.change_roster(|roster, _| {
            roster.await_on_network(&sighting.report.id, token).ok_or_else(|| missing(board))
        })
        .await
    }
}

/// Have that clock join a Wi-Fi network
///
/// The clock must be paired over Bluetooth. The reply comes when the clock has stored the network. Once it has
/// joined, the hall follows and commands it there.
#[utoipa::path(
    put, path = "/api/v1/boards/{board}/network", security(("token" = [])),
    params(("board" = u32, Path)),
    request_body = NetworkChoice,
    responses((status = OK, description = "Done", body = Done)),
)]
pub async fn give_network(
    Arbiter(hall): Arbiter,
    board: Result<Path<u32>, PathRejection>,
    request: Request,
) -> Reply<Done> {
    let (board, choice) = (hall.existing(board)?, read_json(request).await?);
    // To the end, so that a phone that drops off the network cannot lose the token.
    let (network, tasks) = (hall.chosen_network(&choice)?, hall.tasks.clone());
    let giving = tasks.spawn_to_end(async move { hall.give_network(board, network).await });
    giving.await.map_err(anyhow::Error::from)??;
    Ok(Json(Done {}))
}
