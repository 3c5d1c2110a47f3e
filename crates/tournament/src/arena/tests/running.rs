use serde_json::json;

use super::{arena, change, enter, pair};
use crate::arena::{Arena, ArenaPhase, PlayerStatus};

fn sheets(arena: &Arena) -> String {
    arena
        .standings()
        .iter()
        .map(|row| format!("{}{}{:?}", row.rank, row.name, row.sheet))
        .collect::<Vec<_>>()
        .join(" ")
}

fn statuses(arena: &Arena) -> Vec<PlayerStatus> {
    arena.players.iter().map(|player| player.status).collect()
}

#[test]
fn a_correction_rescores_all_that_follows_and_a_late_game_does_not_count() {
    let mut arena =
        arena(&[2000, 1900], json!({ "minutes": 10, "back_by_itself": true, "gather_seconds": 0 }));
    for (game, result) in [(1, "1-0"), (2, "0-1"), (3, "1-0")] {
        pair(&mut arena, 0);
        enter(&mut arena, 0, game, result);
    }
    assert_eq!(sheets(&arena), "1A[2, 2, 4] 2B[0, 0, 0]");
    assert_eq!(pair(&mut arena, 0), "4BA");
    let (mut in_time, mut late) = (arena.clone(), arena);
    enter(&mut in_time, 599_999, 4, "1/2");
    enter(&mut late, 600_000, 4, "1/2");
    assert_eq!(
        (sheets(&in_time), sheets(&late)),
        ("1A[2, 2, 4, 2] 2B[0, 0, 0, 1]".into(), "1A[2, 2, 4] 2B[0, 0, 0]".into())
    );

    change(
        &mut late,
        700_000,
        json!({ "do": "result", "game": 4, "result": "1/2", "late": false, "plies": 60 }),
    )
    .unwrap();
    enter(&mut late, 700_000, 2, "1/2");
    assert_eq!(sheets(&late), "1A[2, 1, 2, 1] 2B[0, 1, 0, 1]");
    change(
        &mut late,
        700_000,
        json!({ "do": "result", "game": 1, "result": "1-0", "plies": 14, "white_berserk": true }),
    )
    .unwrap();
    change(&mut late, 700_000, json!({ "do": "cancel", "game": 2 })).unwrap();
    assert_eq!(sheets(&late), "1A[3, 2, 2] 2B[0, 0, 1]");
}

#[test]
fn pairing_closes_by_the_control() {
    for (control, closes) in [("30s", 570_000), ("3+2", 510_000), ("10+0", 480_000)] {
        let arena = arena(&[0, 0], json!({ "minutes": 10, "control": control }));
        assert_eq!([closes - 1, closes].map(|now| pair(&mut arena.clone(), now)), ["1AB", ""]);
        assert_eq!(
            [-1, closes, 600_000].map(|now| arena.phase(now)),
            [ArenaPhase::Gathering, ArenaPhase::Closing, ArenaPhase::Over]
        );
    }
}

#[test]
fn a_missed_first_move_is_a_loss_that_pauses_and_the_rest_must_say_back() {
    let mut arena = arena(&[2000, 1900, 1800, 1700], json!({}));
    assert_eq!(pair(&mut arena, 0), "1AB 2DC");
    change(&mut arena, 0, json!({ "do": "pause", "player": 3 })).unwrap();
    enter(&mut arena, 1, 1, "-/-");
    enter(&mut arena, 1, 2, "1-0");
    assert_eq!(
        statuses(&arena),
        [PlayerStatus::Paused, PlayerStatus::Resting, PlayerStatus::Paused, PlayerStatus::Resting]
    );
    assert_eq!(sheets(&arena), "1B[2] 2D[2] 3A[0] 4C[0]");
    let mut corrected = arena.clone();
    enter(&mut corrected, 2, 1, "1/2");
    assert_eq!((statuses(&corrected)[0], corrected.games[0].plies), (PlayerStatus::Resting, 40));
    assert_eq!(pair(&mut arena, 60_000), "");
    for player in [2, 4] {
        change(&mut arena, 60_000, json!({ "do": "back", "player": player })).unwrap();
    }
    assert_eq!(pair(&mut arena, 60_000), "3BD");
    assert!(
        change(&mut arena, 60_000, json!({ "do": "reopen", "game": 1 }))
            .unwrap_err()
            .contains("another game since")
    );
    enter(&mut arena, 61_000, 3, "1-0");
    change(&mut arena, 62_000, json!({ "do": "reopen", "game": 3 })).unwrap();
    assert_eq!(
        (statuses(&arena)[1], sheets(&arena)),
        (PlayerStatus::Playing, "1B[2] 2D[2] 3A[0] 4C[0]".into())
    );
}

#[test]
fn a_name_is_one_player_in_any_case_and_has_one_phone() {
    let mut arena = arena(&[2000, 1900], json!({}));
    assert_eq!(arena.join(" a ", 0, "key", 0).unwrap(), "A phone is signed in as A");
    assert!(arena.join("A", 2100, "key", 0).unwrap().ends_with("now rated 2100 (was 2000)"));
    assert!(arena.clone().join("Other", 0, "key", 0).unwrap_err().to_string().contains("as A already"));
    assert!(arena.clone().join("A", 0, "other", 0).unwrap_err().to_string().contains("another phone"));
    assert!(
        change(&mut arena, 0, json!({ "do": "add-player", "name": "b" })).unwrap_err().contains("already")
    );
    let (people, import) = crate::read_players("Name;Elo\nC;1800\n", crate::Wanted::NameAndRating).unwrap();
    arena.add_all(&people, &import, 0).unwrap();
    change(&mut arena, 0, json!({ "do": "remove-player", "player": 2 })).unwrap();
    assert!(change(&mut arena, 0, json!({ "do": "back", "player": 2 })).is_err());
    assert_eq!((pair(&mut arena, 0), sheets(&arena)), ("1AC".into(), "1A[] 1C[]".into()));
    assert!(
        change(&mut arena, 0, json!({ "do": "remove-player", "player": 3 }))
            .unwrap_err()
            .contains("pause them")
    );
}

#[test]
fn setting_the_time_of_day_changes_no_countdown() {
    let mut arena = arena(&[2000, 1900], json!({}));
    pair(&mut arena, 5);
    arena.games[0].move_by_ms = Some(60_005);
    arena.shift(1_000_000);
    assert_eq!((arena.ends_ms(), arena.games[0].move_by_ms), (Some(5_200_000), Some(1_060_005)));
}

#[test]
fn a_start_that_is_called_off_too_late_ends_nothing() {
    let mut arena = arena(&[2000, 1900], json!({}));
    assert!(change(&mut arena, 0, json!({ "do": "call-off" })).unwrap_err().contains("too late"));
    assert_eq!(arena.phase(0), ArenaPhase::Running);
    change(&mut arena, -1, json!({ "do": "call-off" })).unwrap();
    assert_eq!(arena.starts_ms, None);
}

#[test]
fn particulars_are_kept_with_no_result_and_a_known_count_is_not_replaced() {
    let mut arena = arena(&[2000, 1900], json!({}));
    pair(&mut arena, 0);
    arena.games[0].link.seen.plies = 15;
    change(&mut arena, 0, json!({ "do": "particulars", "game": 1, "white_berserk": true })).unwrap();
    change(&mut arena, 0, json!({ "do": "cancel", "game": 1 })).unwrap();
    enter(&mut arena, 0, 1, "1-0");
    assert_eq!((arena.games[0].plies, sheets(&arena)), (15, "1A[3] 2B[0]".into()));
    change(&mut arena, 0, json!({ "do": "particulars", "game": 1, "plies": 13 })).unwrap();
    assert_eq!(sheets(&arena), "1A[2] 2B[0]");
}

#[test]
fn every_entry_can_be_undone() {
    let mut playing = arena(&[2000, 1900], json!({}));
    pair(&mut playing, 0);
    change(&mut playing, 0, json!({ "do": "pause", "player": 2 })).unwrap();
    let mut ended = playing.clone();
    change(&mut ended, 0, json!({ "do": "result", "game": 1, "result": "1-0", "plies": 21 })).unwrap();
    let gist = |arena: &Arena| {
        let game = &arena.games[0];
        (game.ended_ms.is_some(), game.result, game.tally(), game.late, game.overruled, sheets(arena))
    };
    let entries = [
        json!({ "do": "result", "game": 1, "result": "-/+", "late": true }),
        json!({ "do": "particulars", "game": 1, "plies": 3, "black_berserk": true }),
        json!({ "do": "cancel", "game": 1 }),
        json!({ "do": "reopen", "game": 1 }),
    ];
    for (before, entries) in [(&playing, &entries[..3]), (&ended, &entries[..])] {
        for entry in entries {
            let mut arena = before.clone();
            change(&mut arena, 1, entry.clone()).unwrap();
            change(&mut arena, 2, json!({ "do": "undo", "game": 1 })).unwrap();
            assert_eq!(gist(&arena), gist(before), "{entry}");
            assert_eq!(arena.players[1].pausing, before.players[1].pausing, "{entry}");
        }
    }
}
