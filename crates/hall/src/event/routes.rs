//! The event's API, for arbiters and projectors.

use std::sync::Arc;

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, Request};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use flagfall_serve::http::{ApiError, read_file, read_json};
use flagfall_tournament::{
    Bye, Event, EventChange, EventPlayer, EventSettings, LIMIT_KIB, Person, System, read_players,
    swiss_manager_results, trf,
};
use serde::Deserialize;
use utoipa::{IntoParams, OpenApi};

use super::clocks::{RoundCommand, RoundReport};
use super::view::EventView;
use crate::Hall;
use crate::auth::{Arbiter, Audience, NamedArbiter};
use crate::replies::{EventList, Log, Logged, Reply, Version, logged};

#[derive(OpenApi)]
#[openapi(paths(
    list,
    create,
    reopen,
    view,
    version,
    log,
    change,
    person,
    pair,
    tell_clocks,
    report,
    swiss_manager,
))]
pub struct Api;

pub fn routes() -> Router<Arc<Hall>> {
    Router::new()
        .route("/api/v1/events", get(list).post(create))
        .route("/api/v1/events/{id}/open", post(reopen))
        .route("/api/v1/event", get(view))
        .route("/api/v1/event/version", get(version))
        .route("/api/v1/event/changes", get(log).post(change))
        .route("/api/v1/event/players/{number}", get(person))
        .route("/api/v1/event/pairings", post(pair))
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
    hall.event.list().await
}

/// The present event
///
/// It needs the token if there is a broadcast delay.
#[utoipa::path(
    get, path = "/api/v1/event", security((), ("token" = [])),
    responses((status = OK, description = "With its standings", body = EventView)),
)]
async fn view(Audience(hall): Audience) -> Result<Response, ApiError> {
    hall.event.view()
}

/// Whether the event has changed
///
/// It needs the token if there is a broadcast delay.
#[utoipa::path(
    get, path = "/api/v1/event/version", security((), ("token" = [])),
    responses((status = OK, description = "Its version", body = Version)),
)]
async fn version(Audience(hall): Audience) -> Json<Version> {
    hall.event.version()
}

/// The event's log
#[utoipa::path(
    get, path = "/api/v1/event/changes", security(("token" = [])),
    responses((status = OK, description = "Oldest first", body = Log)),
)]
async fn log(Arbiter(hall): Arbiter) -> Reply<Log> {
    hall.event.log().await
}

/// A player's particulars
#[utoipa::path(
    get, path = "/api/v1/event/players/{number}", security(("token" = [])),
    params(("number" = u32, Path)),
    responses((status = OK, description = "As in the TRF", body = Person)),
)]
async fn person(Arbiter(hall): Arbiter, number: Result<Path<u32>, PathRejection>) -> Reply<Person> {
    let (Path(number), current) = (number?, hall.event.current()?);
    let player =
        current.event.players.get(&number).ok_or_else(|| ApiError::Missing(format!("player {number}")))?;
    Ok(Json(player.person.clone()))
}

/// Create an event from a list of players or a TRF
///
/// A TRF's own settings stand, and those of the query add what it lacks.
#[utoipa::path(
    post, path = "/api/v1/events", security(("token" = [])),
    params(("settings" = EventSettings, Query, explode)),
    request_body(content = String, content_type = "text/plain", example = "Name,Rating"),
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn create(
    NamedArbiter(hall, who): NamedArbiter,
    settings: Result<Query<EventSettings>, QueryRejection>,
    request: Request,
) -> Reply<Logged> {
    let (Query(settings), text) = (settings?, read_file(request, LIMIT_KIB).await?);
    let event = tokio::task::block_in_place(|| new_event(settings, &text)).map_err(ApiError::bad_request)?;
    let (_busy, what) = (hall.runner.try_lock()?, summary(&event));
    Ok(logged(hall.event.create(who, event, what).await?))
}

/// A TRF's own settings stand, and `given` adds what it lacks.
fn new_event(given: EventSettings, text: &str) -> Result<Event, String> {
    if !trf::is_trf(text) {
        let players =
            read_players(text)?.into_iter().map(|person| EventPlayer { person, ..EventPlayer::default() });
        let start = given.start.or_else(|| Some(jiff::ZonedDateTime::now().date()));
        let settings = EventSettings { start, ..given }.checked()?;
        return Ok(Event { settings, players: (1..).zip(players).collect(), ..Event::default() });
    }
    let event = trf::read(text)?;
    let (own, or) = (event.settings.clone(), |own: String, given| if own.is_empty() { given } else { own });
    let settings = EventSettings {
        name: or(own.name, given.name),
        city: or(own.city, given.city),
        federation: or(own.federation, given.federation),
        arbiter: or(own.arbiter, given.arbiter),
        control: or(own.control, given.control),
        start: own.start.or(given.start),
        end: own.end.or(given.end),
        system: if trf::names_system(&event) { own.system } else { given.system },
        rounds: if event.rounds_planned() > event.round() {
            own.rounds
        } else {
            own.rounds.max(given.rounds)
        },
        ..given
    };
    let rounds = settings.rounds;
    // A file that names no number of rounds is taken all the same.
    let settings = EventSettings { rounds, ..EventSettings { rounds: rounds.max(1), ..settings }.checked()? };
    Ok(Event { settings, ..event })
}

/// With what shows that a file has been misread, or does not say.
fn summary(event: &Event) -> String {
    let (players, rated) =
        (event.players.len(), event.players.values().filter(|player| player.person.rating > 0).count());
    let what = format!(
        "The event is created, with {players} players, {rated} of them rated, and {} rounds paired",
        event.round()
    );
    // In a round robin it is the table that says who sits out.
    let more_to_pair = event.settings.system == System::Swiss && event.round() < event.rounds_planned();
    let last = event.rounds.last().filter(|_| more_to_pair);
    match last.map_or(0, |round| round.byes.values().filter(|&&bye| bye == Bye::Zero).count()) {
        0 => what,
        absent => {
            format!("{what}. {absent} sat out the last of those, and will be paired unless you withdraw them")
        }
    }
}

/// Make an earlier event the present one
#[utoipa::path(
    post, path = "/api/v1/events/{id}/open", security(("token" = [])),
    params(("id" = u32, Path)),
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn reopen(
    NamedArbiter(hall, who): NamedArbiter,
    id: Result<Path<u32>, PathRejection>,
) -> Reply<Logged> {
    let (Path(id), _busy) = (id?, hall.runner.try_lock()?);
    Ok(logged(hall.event.reopen(who, id).await?))
}

/// Change the event
#[utoipa::path(
    post, path = "/api/v1/event/changes", security(("token" = [])),
    request_body = EventChange,
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn change(NamedArbiter(hall, who): NamedArbiter, request: Request) -> Reply<Logged> {
    let change: EventChange = read_json(request).await?;
    let decided =
        if let EventChange::Result { round, board, .. } = change { Some((round, board)) } else { None };
    let what = hall.event.change(who, |event| event.apply(change)).await?;
    if let Some((_, board)) =
        decided.filter(|&(round, _)| hall.event.current().is_ok_and(|current| current.event.round() == round))
    {
        hall.show_result(board);
    }
    Ok(logged(what))
}

/// Pair the next round, from the TRF in the body or, with none, by the event's system
#[utoipa::path(
    post, path = "/api/v1/event/pairings", security(("token" = [])),
    request_body(content = Option<String>, content_type = "text/plain"),
    responses((status = OK, description = "Done", body = Logged)),
)]
async fn pair(NamedArbiter(hall, who): NamedArbiter, request: Request) -> Reply<Logged> {
    let text = read_file(request, LIMIT_KIB).await?;
    let (_busy, before) = (hall.runner.try_lock()?, hall.event.current()?);
    let mut event = before.event.clone();
    let how = if text.is_empty() {
        event.prepare_pairing().map_err(ApiError::refused)?;
        if event.settings.system == System::Swiss {
            let pairings = hall.runner.engine.pair(&trf::for_engine(&event)).await;
            pairings
                .map_err(|error| format!("{error:#}"))
                .and_then(|pairings| event.pair_swiss(&pairings))
                .map(|()| "by the Dutch system".to_owned())
        } else {
            event.pair_round_robin().map(|()| "from the Berger tables".to_owned())
        }
    } else {
        event
            .pair_from(&trf::read(&text).map_err(ApiError::bad_request)?)
            .map(|remarks| format!("from a TRF{remarks}"))
    };
    let what = format!("Round {} is paired {}", event.round(), how.map_err(ApiError::refused)?);
    let change = |now: &mut Event| {
        *now = event;
        Ok(what)
    };
    Ok(logged(hall.event.change_from(&before, who, change).await?))
}

/// Set, start or pause the round's clocks
#[utoipa::path(
    post, path = "/api/v1/event/clocks", security(("token" = [])),
    request_body = RoundCommand,
    responses((status = OK, description = "Which did not do as they were told", body = RoundReport)),
)]
async fn tell_clocks(
    NamedArbiter(hall, who): NamedArbiter,
    request: Request,
) -> Result<Json<RoundReport>, ApiError> {
    let command: RoundCommand = read_json(request).await?;
    // It waits its turn, as a pause may be urgent; and goes on if the phone that asked goes to sleep.
    let telling = hall.tasks.clone().spawn_to_end(async move {
        let _busy = hall.runner.busy.lock().await;
        hall.tell_clocks(who, command).await
    });
    Ok(Json(telling.await.map_err(anyhow::Error::from)??))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Purpose {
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
    let write = if purpose?.for_pairing { trf::for_engine } else { trf::write };
    Ok(write(&hall.event.current()?.event))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
struct Only {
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
    Ok(swiss_manager_results(&hall.event.current()?.event, only?.round))
}
