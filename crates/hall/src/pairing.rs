//! How the hall gets the right to command a board's clock: by the passkey on its display, or by its token.

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request};
use flagfall_protocol::Code;
use flagfall_serve::http::{ApiError, read_json, read_passkey};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Hall;
use crate::auth::Arbiter;
use crate::replies::{Done, Reply};
use crate::report::Transport;
use crate::request::ClockRequest;
use crate::room::Sighting;
use crate::roster::Roster;
use crate::routes::missing;

impl Hall {
    async fn keep_token(&self, board: u32, sighting: &Sighting, token: String) -> Result<(), ApiError> {
        self.change_roster(|roster, _| {
            let clock = roster.clocks.get_mut(&sighting.report.id).ok_or_else(|| missing(board))?;
            clock.token = Some(token);
            Ok(())
        })
        .await
    }

    /// Returns whether the clock turns out to be paired already.
    async fn begin_pairing(&self, board: u32, by: Option<Transport>) -> Result<bool, ApiError> {
        let heard_by = |transport| {
            let suits = |sighting: &Sighting, _: &Roster| Transport::of(&sighting.report.id) == transport;
            self.best_sighting(board, suits, "cannot be paired that way")
        };
        let (sighting, _) = match by {
            Some(transport) => heard_by(transport)?,
            None => heard_by(Transport::Bluetooth).or_else(|_| heard_by(Transport::Network))?,
        };
        let is_paired = self.ask(&sighting, ClockRequest::Pair).await?.is_some();
        if !is_paired {
            self.pairing.lock().insert(board, sighting);
        }
        Ok(is_paired)
    }

    async fn finish_pairing(&self, board: u32, digits: u32) -> Result<(), ApiError> {
        // It must go to the radio that began, even if another is now stronger.
        let begun = self.pairing.lock().get(&board).cloned();
        // The clock may have moved to another board since.
        let begun = begun.filter(|sighting| {
            self.room
                .lock()
                .roster()
                .clocks
                .get(&sighting.report.id)
                .is_some_and(|clock| clock.board == board)
        });
        let sighting =
            begun.ok_or_else(|| ApiError::Refused(Code::NotPairing, "pairing has not begun".into()))?;
        let reading = self.ask(&sighting, ClockRequest::Passkey { digits }).await?;
        match reading.and_then(|reading| reading.token) {
            Some(token) => self.keep_token(board, &sighting, token).await,
            None => Ok(()),
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ClockToken {
    token: String,
}

/// Give the hall that clock's token, which it checks
#[utoipa::path(
    put, path = "/api/v1/boards/{board}/token", security(("token" = [])),
    params(("board" = u32, Path)),
    request_body = ClockToken,
    responses((status = OK, description = "Done", body = Done)),
)]
pub async fn give_token(
    Arbiter(hall): Arbiter,
    board: Result<Path<u32>, PathRejection>,
    request: Request,
) -> Reply<Done> {
    let board = hall.existing(board)?;
    let token = read_json::<ClockToken>(request).await?.token.trim().to_owned();
    if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(ApiError::refused("that is not this clock's token"));
    }
    let (sighting, _) = hall.best_sighting(
        board,
        |sighting, _| Transport::of(&sighting.report.id) == Transport::Network,
        "is not on the network, so pair it instead",
    )?;
    hall.ask(&sighting, ClockRequest::CheckToken { token: token.clone() }).await?;
    hall.keep_token(board, &sighting, token).await?;
    Ok(Json(Done {}))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PairingStep {
    /// For the first step. By default Bluetooth if the clock is heard there, and otherwise the network.
    by: Option<Transport>,
    passkey: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Paired {
    /// False while the passkey is needed.
    paired: bool,
}

/// Pair with that clock, over Bluetooth or the network
///
/// Send `{}`, which returns when the clock shows six digits. Then send those as `passkey`.
#[utoipa::path(
    post, path = "/api/v1/boards/{board}/pairing", security(("token" = [])),
    params(("board" = u32, Path)),
    request_body = PairingStep,
    responses((status = OK, description = "Whether it is paired now", body = Paired)),
)]
pub async fn pair(
    Arbiter(hall): Arbiter,
    board: Result<Path<u32>, PathRejection>,
    request: Request,
) -> Reply<Paired> {
    let (board, PairingStep { by, passkey }) = (hall.existing(board)?, read_json(request).await?);
    let Some(typed) = passkey else {
        return Ok(Json(Paired { paired: hall.begin_pairing(board, by).await? }));
    };
    // To the end, so that a phone that drops off the network cannot lose a token that the clock has given.
    let (digits, tasks) = (read_passkey(&typed)?, hall.tasks.clone());
    let finishing = tasks.spawn_to_end(async move { hall.finish_pairing(board, digits).await });
    finishing.await.map_err(anyhow::Error::from)??;
    Ok(Json(Paired { paired: true }))
}
