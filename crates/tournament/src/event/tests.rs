use serde_json::json;

use super::*;
use crate::trf::tests::{EVENTFUL, file, read};
use crate::{BasedOn, Wanted, read_players, trf};

fn change(event: &mut Event, change: serde_json::Value) -> Result<String, String> {
    event.apply(serde_json::from_value(change).unwrap(), BasedOn(None)).map_err(|why| why.to_string())
}

fn paired(players: &[&str]) -> Event {
    read(&file("XXR 5\n", players)).unwrap()
}

#[test]
fn tie_breaks_follow_the_edition_of_the_events_date() {
    let table = |date| {
        let mut rows = standings(&read(&file(&format!("042 {date}\n"), &EVENTFUL)).unwrap());
        rows.sort_by_key(|row| row.number);
        rows.iter()
            .map(|row| format!("{} {} {}", row.points, row.buchholz, row.buchholz_cut1))
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(table("2026/02/28"), "3 5 4.5, 1.5 5 4.5, 0 0 0, 0 0 0, 1.5 3.5 2, 0.5 6.5 5");
    assert_eq!(table("1. 3. 2026"), "3 2.5 2, 1.5 5 4.5, 0 0 0, 0 0 0, 1.5 3.5 2, 0.5 6.5 5");
}

#[test]
fn players_of_one_rating_are_numbered_alphabetically_whatever_their_accents() {
    let mut event = paired(&["A:0.0", "B:0.0"]);
    event.players = (1..)
        .zip(
            read_players("Nowak\nŁoś\nde Vries\nČapek\nCzech", Wanted::NameAndRating)
                .unwrap()
                .0
                .into_iter()
                .map(|person| EventPlayer { person, ..EventPlayer::default() }),
        )
        .collect();
    event.numbered = false;
    event.prepare_pairing().unwrap();
    let names: Vec<_> = event.players.values().map(|player| &player.person.name).collect();
    assert_eq!(names, ["Čapek", "Czech", "de Vries", "Łoś", "Nowak"]);
}

#[test]
fn a_forfeit_withdraws_and_a_correction_or_reinstatement_brings_back() {
    let mut event = paired(&["A: 2w_", "B: 1b_", "C: 4w1", "D: 3b0"]);
    let enter = |event: &mut Event, result| {
        change(event, json!({ "do": "result", "round": 1, "board": 1, "result": result })).unwrap()
    };
    assert_eq!(enter(&mut event, "-/-"), "Round 1, board 1, A – B: -/-; A is withdrawn; B is withdrawn");
    change(&mut event, json!({ "do": "reinstate", "player": 1 })).unwrap();
    assert_eq!((event.out(), event.cells()[&1][0].half_points()), ([2].into(), 0));

    change(&mut event, json!({ "do": "bye", "player": 4, "round": 2, "bye": "half" })).unwrap();
    event.prepare_pairing().unwrap();
    assert!(event.clone().pair_swiss(&Pairings::read("2\n1 3\n2 0").unwrap()).is_err());
    event.pair_swiss(&Pairings::read("1\n1 3").unwrap()).unwrap();
    let second = event.rounds[1].clone();
    assert_eq!(enter(&mut event, "1/2"), "Round 1, board 1, A – B: 1/2 (was -/-); B is back");
    assert_eq!((event.round(), &event.rounds[1], event.out()), (2, &second, [].into()));

    event.settings.keep_absentees = true;
    enter(&mut event, "+/-");
    assert!(event.out().is_empty());
}

#[test]
fn a_claim_needs_the_default_time_and_yields_to_the_opponent_and_the_arbiter() {
    let mut event = paired(&["A: 2w_", "B: 1b_", "C: 4w_", "D: 3b_"]);
    event.settings.default_minutes = 15;
    let claim = |event: &mut Event, now| event.claim(1, 2, Ok(()), now).map_err(|why| why.to_string());
    assert_eq!(claim(&mut event, 0).unwrap_err(), "the round has not started");
    event.rounds[0].started_ms = Some(0);
    assert_eq!(claim(&mut event, 899_999).unwrap_err(), "the default time has not passed");
    claim(&mut event, 900_000).unwrap();
    assert!(event.object(1, 2).is_err() && event.object(2, 3).is_err());

    let mut unopposed = event.clone();
    assert_eq!(
        unopposed.uphold_claim(1, Color::Black).unwrap(),
        "Round 1, board 1, A – B: -/+; A is withdrawn"
    );
    assert!(unopposed.object(1, 1).is_err());

    event.object(1, 1).unwrap();
    change(&mut event, json!({ "do": "reject-claim", "round": 1, "board": 1 })).unwrap();
    assert!(claim(&mut event, 999_000).unwrap_err().contains("has been a claim"));
    assert_eq!(event.rounds[0].games[0].result, None);
}

#[test]
fn a_round_robin_forfeits_the_games_of_whoever_has_gone_until_they_are_back() {
    let mut event = read(&file("092 Round Robin\n", &["A:", "B:", "C:", "D:"])).unwrap();
    let pair = |event: &mut Event| event.prepare_pairing().and_then(|()| event.pair_round_robin());
    pair(&mut event).unwrap();
    assert_eq!(pair(&mut event).unwrap_err(), "round 1 has no result at board 1");
    for (board, result) in [(1, "+/-"), (2, "1-0")] {
        change(&mut event, json!({ "do": "result", "round": 1, "board": board, "result": result })).unwrap();
    }
    pair(&mut event).unwrap();
    assert_eq!(event.cells()[&4].iter().map(|cell| cell.code()).collect::<String>(), "--");
    change(&mut event.clone(), json!({ "do": "unpair", "round": 2 })).unwrap();
    let logged =
        change(&mut event, json!({ "do": "result", "round": 1, "board": 1, "result": "0-1" })).unwrap();
    assert!(logged.ends_with("D is back; board 1's forfeit is undone"), "{logged}");
    assert!(event.out().is_empty() && event.rounds[1].games.iter().all(|game| game.result.is_none()));
}

#[test]
fn unpairing_undoes_what_the_pairing_settled() {
    let mut event = paired(&["A: 2w1 3b_", "B: 1b0 0-U", "C: 0-U 1w_"]);
    let wrong_game = json!({ "do": "result", "round": 2, "board": 1, "result": "1-0", "players": [1, 2] });
    assert!(change(&mut event, wrong_game).unwrap_err().contains("paired again"));
    change(&mut event, json!({ "do": "result", "round": 1, "board": 1, "result": "-/-" })).unwrap();
    assert!(event.out().is_empty());
    change(&mut event, json!({ "do": "unpair", "round": 2 })).unwrap();
    assert_eq!(event.out(), [1, 2].into());

    let mut event = Event { numbered: false, ..paired(&["A:", "B:"]) };
    event.prepare_pairing().unwrap();
    change(
        &mut event,
        json!({ "do": "edit-player", "player": 2, "person": { "name": "B", "rating": 2800 } }),
    )
    .unwrap();
    event.prepare_pairing().unwrap();
    assert_eq!(event.name_of(1), "B");
}

#[test]
fn a_report_drops_imported_words_that_the_settings_have_outdated() {
    let mut event = read(&file("092 Swiss\n122 15 min\nXXC black1\nXXR 3\n", &["A:", "B:"])).unwrap();
    let settings = json!({ "system": "round-robin", "control": "90+30" });
    change(&mut event, json!({ "do": "settings", "settings": settings })).unwrap();
    let written = trf::write(&event);
    assert!(
        ["092 Individual: Round-Robin", "122 90m+30s"].iter().all(|line| written.contains(line)),
        "{written}"
    );
}

#[test]
fn another_programs_pairings_are_taken_only_if_its_past_is_ours() {
    let ours = paired(&["A: 2w1", "B: 1b0"]);
    let take = |players: &[&str]| {
        let mut event = ours.clone();
        event.pair_from(&paired(players)).map(|_| (event.players.len(), event.rounds[1].games[0].white))
    };
    assert_eq!(take(&["Á: 2w1 3b_", "B: 1b0 0-U", "Late: 0-Z 1w_"]), Ok((3, 3)));
    assert!(take(&["A: 2w= 2b_", "B: 1b= 1w_"]).unwrap_err().contains("game or result for A in round 1"));
    assert!(take(&["A: 3w1 2b_", "B: 0-Z 1w_", "C: 1b0"]).unwrap_err().contains("game or result for A"));
    assert!(take(&["X: 2w1 2b_", "B: 1b0 1w_"]).unwrap_err().contains("player 1 is \"A\" here"));
    assert!(take(&["A: 2w1", "B: 1b0"]).unwrap_err().contains("no pairings for round 2"));
}

fn seats(event: &Event) -> String {
    let game = |game: &EventGame| {
        format!("{}{}{}", game.board, event.name_of(game.white), event.name_of(game.black))
    };
    let byes = event
        .rounds
        .last()
        .unwrap()
        .byes
        .iter()
        .map(|(&player, &bye)| format!("{}:{}", event.name_of(player), Cell::Bye(bye).code()));
    event.games().map(game).chain(byes).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_arbiter_swaps_players_and_sets_pairings() {
    let event = paired(&["A: 2w_", "B: 1b_", "C: 4w_", "D: 3b_", "E: 0-U", "F: 0-H"]);
    for (asked, expected) in [
        (json!({ "do": "swap", "round": 1, "players": [1, 2] }), "1BA 2CD E:U F:H"),
        (json!({ "do": "swap", "round": 1, "players": [2, 3] }), "1AC 2BD E:U F:H"),
        (json!({ "do": "swap", "round": 1, "players": [5, 1] }), "1EB 2CD A:U F:H"),
        (json!({ "do": "swap", "round": 1, "players": [5, 6] }), "1AB 2CD E:H F:U"),
        (json!({ "do": "pair", "round": 1, "white": 1, "black": 2 }), "1AB 2CD E:U F:H"),
        (json!({ "do": "pair", "round": 1, "white": 2, "black": 1 }), "1BA 2CD E:U F:H"),
        (json!({ "do": "pair", "round": 1, "white": 4, "black": { "id": 1 } }), "1CB 2DA E:U F:H"),
        (json!({ "do": "pair", "round": 1, "white": 5, "black": 3 }), "1AB 2EC D:U F:H"),
        (json!({ "do": "pair", "round": 1, "white": 6, "black": 5 }), "1AB 2CD 3FE"),
    ] {
        let mut event = event.clone();
        change(&mut event, asked.clone()).unwrap();
        assert_eq!(seats(&event), expected, "{asked}");
    }
    let mut event = paired(&["A: 2w1", "B: 1b0", "C: 4w1", "D: 3b0"]);
    assert!(
        change(&mut event, json!({ "do": "swap", "round": 1, "players": [1, 3] }))
            .unwrap_err()
            .contains("has a result")
    );
    change(&mut event, json!({ "do": "pair-by-hand", "round": 2 })).unwrap();
    assert_eq!(seats(&event), "1AC 2BD");
    let logged = change(&mut event, json!({ "do": "pair", "round": 2, "white": 2, "black": 1 })).unwrap();
    assert!(logged.ends_with("those at board 2 have met before"), "{logged}");
}

#[test]
fn a_player_stays_at_a_fixed_board_and_the_rest_fill_up_from_the_first() {
    let mut event = paired(&["A: 2w_", "B: 1b_", "C: 4w_", "D: 3b_", "E: 6w_", "F: 5b_"]);
    change(&mut event, json!({ "do": "fix-board", "player": 6, "board": 1 })).unwrap();
    assert_eq!(seats(&event), "1EF 2AB 3CD");
    assert!(
        change(&mut event, json!({ "do": "fix-board", "player": 1, "board": 1 }))
            .unwrap_err()
            .contains("F is kept")
    );
    change(&mut event, json!({ "do": "settings", "settings": { "rounds": 5, "first_board": 11 } })).unwrap();
    assert_eq!(seats(&event), "1EF 11AB 12CD");
    change(&mut event, json!({ "do": "swap", "round": 1, "players": [6, 4] })).unwrap();
    assert_eq!(seats(&event), "1CF 11ED 12AB");
    event.rounds[0].started_ms = Some(0);
    let logged = change(&mut event, json!({ "do": "fix-board", "player": 6, "board": 30 })).unwrap();
    assert_eq!((logged.ends_with("stay as they are"), seats(&event)), (true, "1CF 11ED 12AB".into()));
}

#[test]
fn an_engine_that_pairs_two_who_are_kept_apart_is_refused() {
    let mut event = paired(&["A:", "B:"]);
    change(&mut event, json!({ "do": "keep-apart", "players": [2, 1], "apart": true })).unwrap();
    assert!(trf::for_engine(&event).contains("260   1   1    1    2\r\nXXP 1 2\r\n"));
    assert!(event.pair_swiss(&Pairings::read("1 1 2").unwrap()).unwrap_err().contains("kept apart"));
}

#[test]
fn penalty_results_score_as_played_games_and_survive_a_report() {
    let mut event = paired(&["A: 2w_", "B: 1b_", "C: 4w_", "D: 3b_", "E: 6w_", "F: 5b_"]);
    for (board, result) in [(1, "0-0"), (2, "½-0"), (3, "0-1/2")] {
        change(&mut event, json!({ "do": "result", "round": 1, "board": board, "result": result })).unwrap();
    }
    let rows = |event: &Event| {
        standings(event).iter().map(|row| format!("{}{}", row.name, row.rounds[0])).collect::<Vec<_>>()
    };
    assert_eq!(rows(&event), ["C4w=", "F5b=", "D3b0", "E6w0", "A2w0", "B1b0"]);
    assert_eq!((rows(&read(&trf::write(&event)).unwrap()), event.out()), (rows(&event), [].into()));
    assert!(swiss_manager_results(&event, None).contains(";3;4;0,5;0;;0,5:0;"));
}

#[test]
fn an_undo_puts_back_a_forfeit_without_withdrawing_whoever_was_reinstated() {
    let mut event = paired(&["A: 2w+", "B: 1b-"]);
    change(&mut event, json!({ "do": "reinstate", "player": 2 })).unwrap();
    let before = (event.cells(), event.out());
    change(&mut event, json!({ "do": "result", "round": 1, "board": 1, "result": "0-1" })).unwrap();
    change(&mut event, json!({ "do": "undo", "round": 1, "board": 1 })).unwrap();
    assert_eq!((event.cells(), event.out()), before);
    assert!(change(&mut event, json!({ "do": "undo", "round": 1, "board": 1 })).is_err());
}

#[test]
fn a_phone_that_signs_in_leaves_a_pairing_valid_and_a_withdrawal_does_not() {
    let mut event = paired(&["A:", "B:", "C:"]);
    let (given, pairings) = (event.for_engine().unwrap().unwrap(), Pairings::read("2 1 2 3 0").unwrap());
    event.sign_in(1, "key").unwrap();
    event.clone().pair(Some((&given, &pairings))).unwrap();
    change(&mut event, json!({ "do": "withdraw", "player": 3 })).unwrap();
    assert!(matches!(event.pair(Some((&given, &pairings))), Err(Refusal::Changed(_))));
}

/// Each player's colors, with every game drawn.
fn round_robin(players: usize, rounds: u32, raised_after: u32) -> Vec<String> {
    let settings = EventSettings { system: System::RoundRobin, ..EventSettings::default() };
    let list = (0..players).map(|player| format!("P{player}")).collect::<Vec<_>>().join("\n");
    let (mut event, _) = Event::read(settings, &list, jiff::civil::date(2027, 1, 1)).unwrap();
    for round in 0..rounds {
        event.settings.rounds = if round >= raised_after { rounds } else { 0 };
        event.pair(None).unwrap();
        let games = event.rounds.last_mut().into_iter().flat_map(|round| &mut round.games);
        games.for_each(|game| game.result = Some(flagfall_engine::Outcome::Draw.into()));
    }
    let pairs: BTreeSet<_> =
        event.rounds.iter().flat_map(|round| &round.games).map(|game| (game.white, game.black)).collect();
    assert_eq!(pairs.len(), players * (players - 1));
    standings(&event).into_iter().map(|row| row.colors.replace('-', "")).collect()
}

#[test]
fn in_several_cycles_nobody_has_one_color_three_times_running() {
    // With four players, the swap does that for two cycles only.
    for (players, cycles) in
        (3..9).flat_map(|half| [(2 * half, 2), (2 * half, 3), (2 * half, 4)]).chain([(4, 2)])
    {
        let colors = round_robin(players, cycles * u32::try_from(players - 1).unwrap(), 0);
        assert!(colors.iter().all(|own| !own.contains("WWW") && !own.contains("BBB")), "{colors:?}");
    }
}

#[test]
fn a_second_cycle_that_is_added_late_still_has_everybody_meet_with_each_color() {
    for (players, raised_after) in [(4, 2), (5, 4), (6, 4), (6, 5)] {
        assert_eq!(
            round_robin(players, 2 * u32::try_from(berger::cycle(players)).unwrap(), raised_after).len(),
            players
        );
    }
}
