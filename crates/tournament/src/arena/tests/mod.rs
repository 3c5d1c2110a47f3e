mod files;
mod pairing;
mod running;
mod scoring;

use serde_json::{Value, json};

use super::{Arena, ArenaPlayer, ArenaSettings};

/// One that starts at time 0, with a player of each of these ratings, named A, B and so on.
fn arena(ratings: &[u32], settings: Value) -> Arena {
    let settings = serde_json::from_value::<ArenaSettings>(settings).unwrap().checked().unwrap();
    let player =
        |(name, &rating): (char, &u32)| ArenaPlayer { name: name.into(), rating, ..ArenaPlayer::default() };
    Arena {
        settings,
        players: ('A'..).zip(ratings).map(player).collect(),
        starts_ms: Some(0),
        ..Arena::default()
    }
}

fn change(arena: &mut Arena, now: i64, change: Value) -> Result<String, String> {
    let mut copy = arena.clone();
    let logged =
        copy.apply(serde_json::from_value(change).unwrap(), false, now).map_err(|why| why.to_string())?;
    *arena = copy;
    Ok(logged)
}

fn enter(arena: &mut Arena, now: i64, game: usize, result: &str) {
    change(arena, now, json!({ "do": "result", "game": game, "result": result })).unwrap();
}

/// The new games, each as its board, White and Black.
fn pair(arena: &mut Arena, now: i64) -> String {
    let before = arena.games.len();
    arena.pair(&arena.free_boards(now), now);
    let games = arena.games[before..].iter();
    let games =
        games.map(|game| format!("{}{}{}", game.board, arena.name_of(game.white), arena.name_of(game.black)));
    games.collect::<Vec<_>>().join(" ")
}
