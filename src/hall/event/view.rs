//! The event as its pages see it. It has no phone's secret and no date of birth.

use serde_json::{Value, json};

use crate::tournament::{Event, Game, Round, standings};

pub fn of(event: &Event) -> Value {
    let out = event.out();
    let players = event.players.iter().map(|(number, player)| {
        let person = &player.person;
        json!({
            "number": number,
            "name": person.name,
            "title": person.title,
            "rating": person.rating,
            "federation": person.federation,
            "out": out.contains(number),
            "requested_byes": player.requested_byes,
            "has_phone": player.phone.is_some(),
        })
    });
    json!({
        "settings": event.settings,
        "rounds_planned": event.rounds_planned(),
        "rounds_counted": event.rounds_counted(),
        "players": players.collect::<Value>(),
        "rounds": event.rounds.iter().map(round).collect::<Value>(),
        "standings": standings(event),
    })
}

fn round(round: &Round) -> Value {
    json!({ "started_ms": round.started_ms, "paused": round.paused, "byes": round.byes, "games": (1..).zip(&round.games).map(game).collect::<Value>() })
}

fn game((board, game): (u32, &Game)) -> Value {
    json!({
        "board": board,
        "white": game.white,
        "black": game.black,
        "result": game.result,
        "decided_by": game.result.and(game.decided_by),
        "claimed_by": game.claim.map(|claim| claim.by),
        "disputed": game.claim.is_some_and(|claim| claim.disputed),
        "on_clock": game.on_clock.is_some(),
    })
}
