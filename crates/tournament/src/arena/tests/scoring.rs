use crate::arena::sheet::{Fire, GameResult, Scoring, Sheet};

/// Each game is `W`, `D` or `L`, then its plies unless 40, then `b` for berserk.
fn points(scoring: Scoring, games: &str) -> String {
    let mut sheet = Sheet::default();
    for game in games.split(' ') {
        let result = match &game[..1] {
            "W" => GameResult::Win,
            "D" => GameResult::Draw,
            _ => GameResult::Loss,
        };
        sheet.add(
            scoring,
            result,
            game[1..].trim_end_matches('b').parse().unwrap_or(40),
            game.ends_with('b'),
            1500,
        );
    }
    assert_eq!(sheet.score, sheet.entries.iter().map(|entry| entry.points).sum::<u32>());
    sheet.entries.iter().map(|entry| entry.points.to_string()).collect()
}

#[test]
fn each_row_of_the_table_holds_at_its_boundaries() {
    for (games, expected) in [
        ("L Lb W W L", "00220"),
        ("W W D", "222"),
        ("W W W W", "2244"),
        ("W13b", "2"),
        ("W14b", "3"),
        ("W W W13b W14b", "2245"),
        ("D19", "0"),
        ("D20", "1"),
        ("Db", "1"),
        ("W W D19 W", "2202"),
        ("W W D20 W", "2222"),
        ("D D59", "10"),
        ("D D60 D59", "110"),
        ("D L L D", "1000"),
        ("D W D", "121"),
        ("D19 D", "00"),
        ("W W D D", "2220"),
        ("W L W W", "2022"),
    ] {
        assert_eq!(points(Scoring::default(), games), expected, "{games}");
    }
}

#[test]
fn each_setting_changes_only_its_own_rule() {
    let games = "W W Wb D D W L W D D";
    for (scoring, expected) in [
        (Scoring::default(), "2252020210"),
        (Scoring { fire: Fire::UntilLoss, ..Scoring::default() }, "2252240210"),
        (Scoring { fire: Fire::Off, ..Scoring::default() }, "2231020210"),
        (Scoring { no_draw_streaks: true, ..Scoring::default() }, "2252120211"),
        (Scoring { no_berserk: true, ..Scoring::default() }, "2242020210"),
    ] {
        assert_eq!(points(scoring, games), expected, "{scoring:?}");
    }
}

#[test]
fn a_performance_is_rounded_after_every_game_with_halves_up() {
    let performance = |games: &[(GameResult, u32)]| {
        let mut sheet = Sheet::default();
        for &(result, rating) in games {
            sheet.add(Scoring::default(), result, 40, false, rating);
        }
        sheet.performance.unwrap()
    };
    // The plain mean is 1500⅓.
    assert_eq!(
        performance(&[(GameResult::Win, 1000), (GameResult::Loss, 2001), (GameResult::Draw, 1500)]),
        1501
    );
    assert_eq!(performance(&[(GameResult::Loss, 400), (GameResult::Loss, 401)]), -99);
}
