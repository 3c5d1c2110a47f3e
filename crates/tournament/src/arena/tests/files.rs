use std::fmt::Write;

use crate::arena::{Games, Scoring};

const HEADER: &str = "white,black,white_rating,black_rating,result,plies,berserk\n";

fn table(games: Games) -> String {
    let rows = games.standings(Scoring::default()).into_iter();
    rows.map(|row| format!("{} {:?} {}", row.name, row.sheet, row.performance.unwrap()))
        .collect::<Vec<_>>()
        .join("; ")
}

/// A minute's game that began at 18:`minute`, with each side's first clock time. Each move takes three seconds.
fn game(minute: u32, result: &str, first: Option<[u32; 2]>) -> String {
    let mut text = format!(
        "[White \"Tern\"]\n[Black \"Wren\"]\n[Result \"{result}\"]\n[UTCDate \"2026.01.07\"]\n[UTCTime \"18:{minute:02}:00\"]\n\
         [WhiteElo \"1600\"]\n[BlackElo \"1400?\"]\n[TimeControl \"60+0\"]\n\n"
    );
    for ply in 0..14 {
        let left = first.map(|first| first[ply as usize % 2] - ply / 2 * 3);
        let clock = left.map(|left| format!("{{ [%clk 0:{:02}:{:02}] }}", left / 60, left % 60));
        write!(text, "{} {} ", ["Nf3", "Nf6", "Ng1", "Ng8"][ply as usize % 4], clock.unwrap_or_default())
            .unwrap();
    }
    text + result + "\n\n"
}

#[test]
fn csv_is_read_as_people_save_it_and_written_back() {
    let clean =
        format!("{HEADER}\"Heron, Grey\",=1+1,1600,,1-0,14,both\n=1+1,\"Heron, Grey\",0,1600,1/2-1/2,20,\n");
    for text in [
        &clean,
        clean.strip_prefix(HEADER).unwrap(),
        &Games::read(&clean, None).unwrap().csv(),
        "Night;;\n\nResult;WHITE;Black;White Elo;Black Elo;Plies;Berserk\n1:0;Heron, Grey;=1+1;1.600;-;14,0;Both\n;;\n\
         ½–½;=1+1;HERON,  GREY;;1600;20\n*;A;B;;;;",
    ] {
        assert_eq!(
            table(Games::read(text, None).unwrap()),
            "Heron, Grey [3, 1] 1750; =1+1 [0, 1] 1350",
            "{text}"
        );
    }
    assert!(Games::read(&clean, None).unwrap().csv().contains("\n'=1+1,"));
}

#[test]
fn a_wrong_row_is_named() {
    for (rows, error) in [
        ("A,a,1,1,1-0,9,", "line 2: A has both White and Black"),
        ("A,B,1,1,1-0,9,\n\nA,B,1,1,Jan-00,9,", "line 4: a result is"),
        ("A,B,1,1,1-0,,", "line 2: the number of plies is \"\""),
        ("A,B,1,1,1-0,9,yes", "line 2: berserk is"),
        ("A,B,15000,1,1-0,9,", "line 2: a rating is 4000 at most"),
        (",B,1,1,1-0,9,", "line 2: a player needs a name"),
    ] {
        let found = Games::read(&format!("{HEADER}{rows}"), None).unwrap_err();
        assert!(found.starts_with(error), "{found}");
    }
    assert!(Games::read("white,black,result\n", None).unwrap_err().contains("no column `white_rating`"));
}

#[test]
fn lichess_games_are_put_in_order_with_berserk_from_the_first_clock() {
    let newest_first = [
        game(9, "*", None),
        game(6, "1/2-1/2", Some([60, 60])),
        game(4, "1-0", Some([30, 60])),
        game(2, "1-0", Some([60, 30])),
    ];
    let games = Games::read(&(newest_first.concat() + &newest_first[2]), None).unwrap();
    assert_eq!(
        games.notes,
        ["a game that the file repeats is left out", "a game with no result is left out"]
    );
    assert_eq!(table(games), "Tern [2, 3, 0] 1733; Wren [0, 0, 0] 1267");

    let counted = |end: &str| Games::read(&newest_first.concat(), end.parse().ok()).unwrap().played.len();
    assert_eq!([counted("2026-01-07 18:04:35"), counted("2026-01-07 18:04:36")], [1, 2]);
}

#[test]
fn a_pgn_says_when_it_cannot_tell_berserk() {
    let note = |text: &str| Games::read(text, None).unwrap().notes.concat();
    assert!(note(&game(1, "1-0", None)).contains("no clock times"));
    assert!(note(&game(1, "1-0", Some([60, 60])).replace("60+0", "60+2")).contains("berserk does not halve"));
    let error =
        Games::read(&(game(2, "1-0", None) + &game(1, "1-0", None).replace("1600", "x")), None).unwrap_err();
    assert!(error.starts_with("Tern – Wren, from line 12: the rating"), "{error}");
}

#[test]
fn a_games_tag_and_its_moves_must_agree_on_the_result_and_a_game_may_span_two_pieces() {
    let game = |result| format!("[White \"A\"]\n[Black \"B\"]\n[Result \"{result}\"]\n\n1. e4 e5 0-1\n\n");
    assert!(
        Games::read(&game("1-0"), None).unwrap_err().ends_with("its Result is 1-0, but its moves end in 0-1")
    );
    let file = game("*") + &game("0-1") + &game("0-1");
    for cut in 12..file.len() {
        let pieces = [&file[..cut], &file[cut..]].map(|piece| Ok(piece.to_owned()));
        assert_eq!(Games::read_pieces(pieces.into_iter(), None).unwrap().played.len(), 3, "{cut}");
    }
}
