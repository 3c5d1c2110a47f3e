//! The event's pages, and its API for arbiters and projectors.

use std::sync::Arc;

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, Request};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;

use super::clocks::{Outcome, Task};
use crate::hall::Hall;
use crate::hall::desk::{self, Arbiter, Reply, Signed, logged};
use crate::tournament::{self, Bye, Change, Event, LIMIT_KIB, Player, Settings, System, trf};
use crate::web::{Failure, PRIVATE_PAGE, embed, file_routes, read_file, read_json};

const FILES: &[(&str, &str)] = embed![
    "event/index.html",
    "event/event.css",
    "event/main.js",
    "event/model.js",
    "event/round.js",
    "event/players.js",
    "event/settings.js",
    "event/tables.js",
    "event/tables.css",
    "event/history.js",
    "event/shell.js",
    "cards/code.js",
    "play/screen.js",
    "projector/paging.js",
    "projector/index.html",
    "projector/projector.js",
    "cards/index.html",
    "cards/cards.js",
    "play/index.html",
    "play/play.js",
];

pub fn routes() -> Router<Arc<Hall>> {
    file_routes(FILES, "", PRIVATE_PAGE)
        .route("/api/v1/events", get(desk::list::<Event>).post(create))
        .route("/api/v1/events/{id}/open", post(reopen))
        .route("/api/v1/event", get(desk::view::<Event>))
        .route("/api/v1/event/version", get(desk::version::<Event>))
        .route("/api/v1/event/changes", get(desk::log::<Event>).post(change))
        .route("/api/v1/event/players/{number}", get(person))
        .route("/api/v1/event/pairings", post(pair))
        .route("/api/v1/event/clocks", post(tell_clocks))
        .route("/api/v1/event/trf", get(report))
        .route("/api/v1/event/swiss-manager", get(swiss_manager))
}

async fn person(Arbiter(hall): Arbiter, number: Result<Path<u32>, PathRejection>) -> Reply {
    let (Path(number), current) = (number?, hall.event.current()?);
    let player =
        current.event.players.get(&number).ok_or_else(|| Failure::Missing(format!("player {number}")))?;
    Ok(Json(json!(player.person)))
}

async fn create(
    Signed(hall, who): Signed,
    settings: Result<Query<Settings>, QueryRejection>,
    request: Request,
) -> Reply {
    let (Query(settings), text) = (settings?, read_file(request, LIMIT_KIB).await?);
    let event = tokio::task::block_in_place(|| new_event(settings, &text)).map_err(Failure::bad_request)?;
    let (_busy, what) = (hall.office.occupy()?, summary(&event));
    Ok(logged(&hall.event.create(who, event, what).await?))
}

/// A TRF's own settings stand, and `given` adds what it lacks.
fn new_event(given: Settings, text: &str) -> Result<Event, String> {
    if !trf::is_trf(text) {
        let players =
            tournament::read_players(text)?.into_iter().map(|person| Player { person, ..Player::default() });
        let start = given.start.or_else(|| Some(jiff::ZonedDateTime::now().date()));
        let settings = Settings { start, ..given }.checked()?;
        return Ok(Event { settings, players: (1..).zip(players).collect(), ..Event::default() });
    }
    let event = trf::read(text)?;
    let (own, or) = (event.settings.clone(), |own: String, given| if own.is_empty() { given } else { own });
    let settings = Settings {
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
    let settings = Settings { rounds, ..Settings { rounds: rounds.max(1), ..settings }.checked()? };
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

async fn reopen(Signed(hall, who): Signed, id: Result<Path<u32>, PathRejection>) -> Reply {
    let (Path(id), _busy) = (id?, hall.office.occupy()?);
    Ok(logged(&hall.event.reopen(who, id).await?))
}

async fn change(Signed(hall, who): Signed, request: Request) -> Reply {
    let change: Change = read_json(request).await?;
    let decided = if let Change::Result { round, board, .. } = change { Some((round, board)) } else { None };
    let what = hall.event.change(who, |event| event.apply(change)).await?;
    if let Some((_, board)) =
        decided.filter(|&(round, _)| hall.event.current().is_ok_and(|current| current.event.round() == round))
    {
        hall.show_result(board);
    }
    Ok(logged(&what))
}

/// From the TRF in the body or, with none, by the event's system.
async fn pair(Signed(hall, who): Signed, request: Request) -> Reply {
    let text = read_file(request, LIMIT_KIB).await?;
    let (_busy, before) = (hall.office.occupy()?, hall.event.current()?);
    let mut event = before.event.clone();
    let how = if text.is_empty() {
        event.prepare_pairing().map_err(Failure::Refused)?;
        if event.settings.system == System::Swiss {
            let pairings = hall.office.engine.pair(&trf::for_engine(&event)).await;
            pairings
                .map_err(|error| format!("{error:#}"))
                .and_then(|pairings| event.pair_swiss(&pairings))
                .map(|()| "by the Dutch system".to_owned())
        } else {
            event.pair_round_robin().map(|()| "from the Berger tables".to_owned())
        }
    } else {
        event
            .pair_from(&trf::read(&text).map_err(Failure::bad_request)?)
            .map(|news| format!("from a TRF{news}"))
    };
    let what = format!("Round {} is paired {}", event.round(), how.map_err(Failure::Refused)?);
    let change = |now: &mut Event| {
        *now = event;
        Ok(what)
    };
    Ok(logged(&hall.event.change_from(&before, who, change).await?))
}

async fn tell_clocks(Signed(hall, who): Signed, request: Request) -> Result<Json<Outcome>, Failure> {
    let task: Task = read_json(request).await?;
    // It waits its turn, as a pause may be urgent; and goes on if the phone that asked goes to sleep.
    let telling = tokio::spawn(async move {
        let _busy = hall.office.busy.lock().await;
        hall.tell_clocks(who, task).await
    });
    Ok(Json(telling.await.map_err(anyhow::Error::from)??))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Purpose {
    #[serde(default)]
    for_pairing: bool,
}

async fn report(
    Arbiter(hall): Arbiter,
    purpose: Result<Query<Purpose>, QueryRejection>,
) -> Result<String, Failure> {
    let write = if purpose?.for_pairing { trf::for_engine } else { trf::write };
    Ok(write(&hall.event.current()?.event))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Only {
    round: Option<u32>,
}

async fn swiss_manager(
    Arbiter(hall): Arbiter,
    only: Result<Query<Only>, QueryRejection>,
) -> Result<String, Failure> {
    Ok(tournament::swiss_manager_results(&hall.event.current()?.event, only?.round))
}
