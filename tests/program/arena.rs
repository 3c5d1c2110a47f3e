//! `flagfall arena standings` and `flagfall series`.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::run;

const GAMES: &str = "\u{feff}white;black;white_rating;black_rating;result;plies;berserk\r\n\
    Grey Heron;Tern;1600;1500;1-0;30;\r\nWren;Grey Heron;1400;1600;0-1;30;\r\nGrey Heron;Tern;1600;1500;1/2-1/2;30;\r\n";

#[test]
fn two_wins_and_a_draw_score_six() {
    let ran = run(&["arena", "standings", "--json", "-"], GAMES);
    let first = &serde_json::from_str::<Value>(&ran.out).unwrap()[0];
    let fields = ["name", "score", "performance", "sheet"].map(|field| first[field].to_string());
    assert_eq!((fields.join(" "), ran.err), ("\"Grey Heron\" 6 1800 [2,2,2]".into(), String::new()));
    assert!(run(&["arena", "standings", "--fire", "off", "-"], GAMES).out.contains("Grey Heron      5"));
}

#[test]
fn a_series_reads_each_of_our_own_tables_and_refuses_one_twice() {
    let dir = TempDir::new().unwrap();
    let save = |name: &str, text: &str| {
        fs::write(dir.path().join(name), text).unwrap();
        dir.path().join(name).to_str().unwrap().to_owned()
    };
    let bare = save("bare.csv", "rank,name\n1,TERN\n");
    let ours = [&[][..], &["--json"], &["--csv"]].map(|format| {
        let night = save(
            &format!("night{}", format.concat()),
            &run(&[&["arena", "standings", "-"], format].concat(), GAMES).out,
        );
        let table = run(&["series", "--csv", &night, &bare], "").out;
        assert!(table.ends_with("\n1,Tern,54,24,30\n2,Grey Heron,30,30,\n3,Wren,19,19,\n"), "{table}");
        night
    });
    let twice = run(&["series", &bare, &bare.replace("/bare", "/./bare")], "");
    assert!(twice.status == 2 && twice.err.contains("the same file is given twice"), "{}", twice.err);
    let copied = run(&["series", &ours[0], &ours[1]], "");
    assert!(copied.status == 2 && copied.err.contains("the same event is given twice"), "{}", copied.err);
    let alike =
        run(&["series", "--json", "--points", "10,1", &bare, &save("alike.csv", "rank,name\n1,TERN\n")], "");
    assert!(alike.out.contains("\"points\":20") && alike.err.contains("both count"), "{}", alike.err);
}
