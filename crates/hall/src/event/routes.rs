//! The event's API, for arbiters and projectors.

use std::sync::Arc;

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, Request};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use flagfall_serve::http::{ApiError, read_json};
use flagfall_tournament::{
    BasedOn, Draft, Event, EventChange, EventSettings, Import, Person, PlayerRef, RoundCommand,
    swiss_manager_results, trf,
};
use serde::Deserialize;
use tokio::task::block_in_place;
use utoipa::{IntoParams, OpenApi};

use super::clocks::RoundReport;
use super::view::EventView;
use crate::Hall;
use crate::auth::{Arbiter, Audience, NamedArbiter};
use crate::importing::Imported;
use crate::replies::Reply;
use crate::running::refused;
use crate::running::routes::{
    Asking, BoardProblems, EventList, Log, Logged, Meant, Patch, Since, Version, Which,
};

#[derive(OpenApi)]
#[openapi(paths(
    list,
    create,
    preview,
    reopen,
    close,
    patch,
    troubles,
    view,
    version,
    log,
    change,
    person,
    pair,
    preview_pairings,
    tell_clocks,
    report,
    swiss_manager,
))]
pub struct Api;

pub fn routes() -> Router<Arc<Hall>> {
    Router::new()
        .route("/api/v1/events", get(list).post(create))
        .route("/api/v1/events/preview", post(preview))
        .route("/api/v1/events/{id}/open", post(reopen))
        .route("/api/v1/events/{id}/close", post(close))
        .route("/api/v1/event", get(view))
        .route("/api/v1/event/patch", get(patch))
        .route("/api/v1/event/troubles", get(troubles))
        .route("/api/v1/event/version", get(version))
        .route("/api/v1/event/changes", get(log).post(change))
        .route("/api/v1/event/players/{number}", get(person))
        .route("/api/v1/event/pairings", post(pair))
        .route("/api/v1/event/pairings/preview", post(preview_pairings))
        .route("/api/v1/event/clocks", post(tell_clocks))
        .route("/api/v1/event/trf", get(report))
        .route("/api/v1/event/swiss-manager", get(swiss_manager))
}

/// Every event that the hall has had
#[utoipa::path(
    get, path = "/api/v1/events", security(("token" = [])),
    responses((status = OK, description = "Newest first", body = EventList)),
)]
async fn list(Arbiter(hall): Arbiter) -> Reply<EventList> {
    hall.list::<Event>().await
}

/// An event
///
/// It needs the token if there is a broadcast delay.
#[utoipa::path(
    get, path = "/api/v1/event", security((), ("token" = [])),
    params(Which),
    responses((status = OK, description = "With its standings", body = EventView)),
)]
async fn view(Audience(hall): Audience, Asking(which): Asking<Which>) -> Result<Response, ApiError> {
    hall.view::<Event>(which)
}

/// Whether the event has changed
///
/// It needs the token if there is a broadcast delay.
#[utoipa::path(
    get, path = "/api/v1/event/version", security((), ("token" = [])),
    params(Which),
    responses((status = OK, description = "Its version", body = Version)),
)]
async fn version(Audience(hall): Audience, Asking(which): Asking<Which>) -> Json<Version> {
    hall.version::<Event>(which)
}

/// What has changed in the event
///
/// What it patches is the event with its standings in the order of the players' numbers. It needs the token if there
/// is a broadcast delay.
#[utoipa::path(
    get, path = "/api/v1/event/patch", security((), ("token" = [])),
    params(Since),
    responses((status = OK, description = "Up to its present version", body = Patch)),
)]
async fn patch(Audience(hall): Audience, Asking(since): Asking<Since>) -> Result<Response, ApiError> {
    hall.patch::<Event>(since)
}

/// The event's log
#[utoipa::path(
    get, path = "/api/v1/event/changes", security(("token" = [])),
    params(Which),
    responses((status = OK, description = "Oldest first", body = Log)),
)]
async fn log(Arbiter(hall): Arbiter, Asking(which): Asking<Which>) -> Reply<Log> {
    hall.log::<Event>(which).await
}

/// The event's boards that need an arbiter
#[utoipa::path(
    get, path = "/api/v1/event/troubles", security(("token" = [])),
    params(Which),
    responses((status = OK, description = "By board", body = BoardProblems)),
)]
async fn troubles(Arbiter(hall): Arbiter, Asking(which): Asking<Which>) -> Json<BoardProblems> {
    hall.problems::<Event>(which)
}

/// Make an event the open one, even if it was closed
#[utoipa::path(
    post, path = "/api/v1/events/{id}/open", security(("token" = [])),
    params(("id" = u32, Path)),
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn reopen(
    NamedArbiter(hall, who): NamedArbiter,
    id: Result<Path<u32>, PathRejection>,
) -> Reply<Logged> {
    hall.reopen::<Event>(who, id?.0).await
}

/// Close an event, which frees its boards
#[utoipa::path(
    post, path = "/api/v1/events/{id}/close", security(("token" = [])),
    params(("id" = u32, Path)),
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn close(NamedArbiter(hall, who): NamedArbiter, id: Result<Path<u32>, PathRejection>) -> Reply<Logged> {
    hall.close::<Event>(who, id?.0).await
}

/// A player's particulars
#[utoipa::path(
    get, path = "/api/v1/event/players/{number}", security(("token" = [])),
    params(("number" = u32, Path), Meant),
    responses((status = OK, description = "As in the TRF", body = Person)),
)]
async fn person(
    Arbiter(hall): Arbiter,
    number: Result<Path<u32>, PathRejection>,
    Asking(meant): Asking<Meant>,
) -> Reply<Person> {
    let (Path(number), (_, event)) = (number?, hall.running.get::<Event>(meant.id)?);
    let player = event.players.get(&number).ok_or_else(|| ApiError::Missing(format!("player {number}")))?;
    event.number_of(PlayerRef::Number(number), BasedOn(meant.version)).map_err(refused)?;
    Ok(Json(player.person.clone()))
}

/// Create an event from a list of players or a TRF
///
/// It becomes the open one, and the others run on. A TRF's own settings stand, and those of the query add what it lacks.
#[utoipa::path(
    post, path = "/api/v1/events", security(("token" = [])),
    params(("settings" = EventSettings, Query, explode)),
    request_body(content = String, content_type = "text/plain", example = "Name,Rating"),
    responses((status = OK, description = "Done", body = Imported)),
)]
async fn create(
    NamedArbiter(hall, who): NamedArbiter,
    settings: Result<Query<EventSettings>, QueryRejection>,
    request: Request,
) -> Reply<Imported> {
    let (event, import) = read_event(&hall, settings?.0, request).await?;
    let told = import.clone();
    let logged =
        hall.change_logged::<Event>(None, move |draft| draft.create_event(&who, event, &told)).await?;
    Ok(Imported::of(logged, Some(import)))
}

/// What creating an event would make of that file
#[utoipa::path(
    post, path = "/api/v1/events/preview", security(("token" = [])),
    params(("settings" = EventSettings, Query, explode)),
    request_body(content = String, content_type = "text/plain", example = "Name,Rating"),
    responses((status = OK, description = "Nothing is saved", body = Import)),
)]
async fn preview(
    Arbiter(hall): Arbiter,
    settings: Result<Query<EventSettings>, QueryRejection>,
    request: Request,
) -> Reply<Import> {
    Ok(Json(read_event(&hall, settings?.0, request).await?.1))
}

async fn read_event(
    hall: &Hall,
    settings: EventSettings,
    request: Request,
) -> Result<(Event, Import), ApiError> {
    hall.read_upload(request, |text| Event::read(settings, text, jiff::ZonedDateTime::now().date())).await
}

/// Change the event
#[utoipa::path(
    post, path = "/api/v1/event/changes", security(("token" = [])),
    params(Meant),
    request_body = EventChange,
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn change(
    NamedArbiter(hall, who): NamedArbiter,
    Asking(meant): Asking<Meant>,
    request: Request,
) -> Reply<Logged> {
    let change: EventChange = read_json(request).await?;
    hall.change_logged::<Event>(meant.id, move |draft| draft.change_event(&meant.by(who), change)).await
}

/// Pair the next round, from the TRF in the body or, with none, by the event's system
#[utoipa::path(
    post, path = "/api/v1/event/pairings", security(("token" = [])),
    params(Meant),
    request_body(content = Option<String>, content_type = "text/plain"),
    responses((status = OK, description = "Done", body = Imported)),
)]
async fn pair(
    NamedArbiter(hall, who): NamedArbiter,
    Asking(meant): Asking<Meant>,
    request: Request,
) -> Reply<Imported> {
    let (file, import) = hall
        .read_upload(request, |text| {
            if text.is_empty() {
                Ok((None, Import::default()))
            } else {
                read_trf(text).map(|(file, import)| (Some(file), import))
            }
        })
        .await?;
    let (id, event) = hall.running.get::<Event>(meant.id)?;
    let busy = "the hall is still pairing, or telling the clocks something";
    let _turn = hall.runner.turn_of(id).try_lock_owned().map_err(|_| ApiError::refused(busy))?;
    let asked = Meant { id: Some(id), ..meant }.by(who);
    event.check_pairings(asked.based_on).map_err(refused)?;
    let mut by_engine = None;
    if file.is_none()
        && let Some(given) = block_in_place(|| event.for_engine()).map_err(refused)?
    {
        let pairings =
            hall.runner.engine.pair(&given).await.map_err(|error| ApiError::refused(format!("{error:#}")))?;
        by_engine = Some((given, pairings));
    }
    // On the event as it is by then, so that what has no bearing on the pairing is neither lost nor in its way.
    let pair = move |draft: &mut Draft| {
        let mut import = file.as_ref().map(|_| import);
        let logged = draft.change_pairings(&asked, |event| {
            event.check_pairings(asked.based_on)?;
            match file.as_ref().zip(import.as_mut()) {
                Some((file, import)) => event.take_round(file, import),
                None => event.pair(by_engine.as_ref().map(|(given, pairings)| (given.as_str(), pairings))),
            }
        })?;
        Ok((logged, import))
    };
    let ((logged, import), running) = hall.change(pair).await?;
    Ok(Imported::of(Logged::of::<Event>(logged, &running, Some(id)), import))
}

/// What pairing the next round from that TRF would make of it
#[utoipa::path(
    post, path = "/api/v1/event/pairings/preview", security(("token" = [])),
    params(Which),
    request_body(content = String, content_type = "text/plain"),
    responses((status = OK, description = "Nothing is saved", body = Import)),
)]
async fn preview_pairings(
    Arbiter(hall): Arbiter,
    Asking(which): Asking<Which>,
    request: Request,
) -> Reply<Import> {
    let (file, mut import) = hall.read_upload(request, read_trf).await?;
    let (_, event) = hall.running.get::<Event>(which.id)?;
    block_in_place(|| Event::clone(&event).take_round(&file, &mut import)).map_err(refused)?;
    Ok(Json(import))
}

fn read_trf(text: &str) -> Result<(Event, Import), String> {
    trf::read(text).map(|trf::Report { event, import, .. }| (event, import))
}

/// Set, start or pause the round's clocks
#[utoipa::path(
    post, path = "/api/v1/event/clocks", security(("token" = [])),
    params(Meant),
    request_body = RoundCommand,
    responses((status = OK, description = "Which did not do as they were told", body = RoundReport)),
)]
async fn tell_clocks(
    NamedArbiter(hall, who): NamedArbiter,
    Asking(meant): Asking<Meant>,
    request: Request,
) -> Reply<RoundReport> {
    let (command, (id, _)): (RoundCommand, _) =
        (read_json(request).await?, hall.running.get::<Event>(meant.id)?);
    // It waits its turn, as a pause may be urgent; and goes on if the phone that asked goes to sleep.
    let telling = hall.tasks.clone().spawn_to_end(async move {
        let _turn = hall.runner.turn_of(id).lock_owned().await;
        hall.tell_clocks(Meant { id: Some(id), ..meant }.by(who), command).await
    });
    Ok(Json(telling.await.map_err(anyhow::Error::from)??))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Purpose {
    /// By default, the open event.
    id: Option<u32>,
    /// With who sits out the next round.
    #[serde(default)]
    for_pairing: bool,
}

/// The report
#[utoipa::path(
    get, path = "/api/v1/event/trf", security(("token" = [])),
    params(Purpose),
    responses((status = OK, description = "A TRF", content((String = "text/plain")))),
)]
async fn report(
    Arbiter(hall): Arbiter,
    purpose: Result<Query<Purpose>, QueryRejection>,
) -> Result<String, ApiError> {
    let Query(Purpose { id, for_pairing }) = purpose?;
    let write = if for_pairing { trf::for_engine } else { trf::write };
    Ok(write(&hall.running.get::<Event>(id)?.1))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Only {
    /// By default, the open event.
    id: Option<u32>,
    /// Only this round.
    round: Option<u32>,
}

/// Swiss-Manager's results file
#[utoipa::path(
    get, path = "/api/v1/event/swiss-manager", security(("token" = [])),
    params(Only),
    responses((status = OK, description = "Separated by semicolons", content((String = "text/plain")))),
)]
async fn swiss_manager(
    Arbiter(hall): Arbiter,
    only: Result<Query<Only>, QueryRejection>,
) -> Result<String, ApiError> {
    let Query(Only { id, round }) = only?;
    Ok(swiss_manager_results(&hall.running.get::<Event>(id)?.1, round))
}
