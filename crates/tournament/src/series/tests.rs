use super::{FinalTable, Series, SeriesRules, read};

/// Each letter is a player, from first place on.
fn nights(tables: &[&str]) -> Vec<FinalTable> {
    let night = |table: &&str| FinalTable {
        places: (1..).zip(table.chars().map(String::from)).collect(),
        ..FinalTable::default()
    };
    tables.iter().map(night).collect()
}

fn totals(rules: SeriesRules, tables: &[&str]) -> String {
    let rows = Series::of("", rules, &nights(tables)).rows;
    rows.iter().map(|row| format!("{}{}{}", row.rank, row.name, row.points)).collect::<Vec<_>>().join(" ")
}

#[test]
fn places_earn_the_tables_points() {
    let rows = Series::of("", SeriesRules::default(), &nights(&["ABCDEFGHIJKLMNOP"])).rows;
    let points: Vec<_> = rows.iter().map(|row| row.points).collect();
    assert_eq!(points, [30, 24, 19, 15, 12, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 1]);
}

#[test]
fn the_best_count_but_all_break_ties() {
    let season = [["BA"].as_slice(), &["ab"; 24], &["B"]].concat();
    assert_eq!(totals(SeriesRules::default(), &season), "1A720 2B588");
    let row = &Series::of("", SeriesRules::default(), &nights(&season)).rows[0];
    assert_eq!(
        row.results.iter().filter(|finish| finish.dropped).map(|finish| finish.event).collect::<Vec<_>>(),
        [1]
    );

    let one = || SeriesRules { best: 1, ..SeriesRules::default() };
    assert_eq!(totals(one(), &["A", "B", "CB"]), "1B30 2A30 2C30");
    assert_eq!(
        totals(SeriesRules { points: vec![2, 1], best: 9, ..SeriesRules::default() }, &["BA", "CA"]),
        "1B2 1C2 3A2"
    );
}

#[test]
fn players_who_tie_are_listed_alphabetically() {
    assert_eq!(totals(SeriesRules::default(), &["P", "Ł", "k"]), "1k30 1Ł30 1P30");
}

#[test]
fn every_kind_of_table_reads_the_same_and_whoever_did_not_play_is_left_out() {
    for text in [
        "rank,name\n1,Žagar\n3,Wren\n",
        "1,Žagar\n3,Wren",
        "rank,name,score,performance,games\n1,Žagar,2,1000,1\n2,Idle,0,,0\n3,Wren,0,0,1",
        "Winter night;\n\nNAME;Place\nŽagar;1.\n;\nWren;3rd",
        "Rank,Title,Username,Rating,Score,Performance,Team,Sheet\n1,FM,Žagar,2000,4,2100,,\n2,,Idle,1900,0,,,\n3,,Wren,1500,0,1500,,",
        r#"{"rank":1,"score":4,"username":"Žagar","performance":2100}

           {"rank":2,"score":0,"username":"Idle"}
           {"rank":3,"score":0,"username":"Wren","performance":1500}"#,
        r#"[{"rank":1,"name":"Žagar","games":[{}]},{"rank":2,"name":"Idle","games":[]},{"rank":3,"name":"Wren"}]"#,
        "Rank  Name   Score  Performance  Sheet\n   1  Žagar      4         2100  2 2\n   3  Wren       0         1500  0 0\n",
    ] {
        assert_eq!(read("", text).unwrap().places, [(1, "Žagar".into()), (3, "Wren".into())], "{text}");
    }
}

#[test]
fn a_wrong_table_is_named_with_its_line() {
    for (text, error) in [
        ("rank,name\n1,Žagar\n2,Z\u{30c}AGAR", "line 3: ŽAGAR is in this table twice"),
        ("rank,name\n1,Γιάννης\n2,ΓΙΑΝΝΗΣ", "line 3: ΓΙΑΝΝΗΣ is in this table twice"),
        ("[Event \"Arena\"]", "it is a PGN"),
        ("rank,name\n0,A", "line 2: a rank is"),
        ("{\"rank\":1,\"username\":\"A\"}\n\n{\"rank\":2}", "line 3: a player needs a name"),
        ("{\"rank\":1,\"username\":\"A\"}\n{\"rank\"", "line 2: it is not NDJSON"),
        ("name,score,x\nA,3,4", "it is not a final table"),
        ("rank,name\n", "it has no players"),
    ] {
        let found = read("", text).unwrap_err();
        assert!(found.starts_with(error), "{found}");
    }
}

#[test]
fn every_output_marks_what_is_dropped_and_keeps_names_as_text() {
    let night = |title: &str, place| FinalTable {
        title: title.into(),
        places: vec![(place, "=<b>".into())],
        ..FinalTable::default()
    };
    let series = Series::of(
        "<i>",
        SeriesRules { best: 1, ..SeriesRules::default() },
        &[night("\"x", 2), FinalTable::default(), night("@y", 1)],
    );
    assert_eq!(series.csv(), "rank,name,points,\"\"\"x\",,'@y\n1,'=<b>,30,[24],,30\n");
    assert!(series.text().contains("   1  =<b>      30 (24)    -   30\n"), "{}", series.text());
    let page = series.html().unwrap();
    assert!(
        page.contains(">(24)<")
            && page.contains("title=\"&#34;x\"")
            && !page.contains("<b>")
            && !page.contains("<i>")
    );
}

#[test]
fn another_name_counts_as_its_owners_and_only_once_in_an_event() {
    let rules = |aliases: &[(&str, &str)]| {
        let aliases = aliases.iter().map(|&(alias, own)| (alias.into(), own.into())).collect();
        SeriesRules { points: vec![5, 3, 1], aliases, ..SeriesRules::default() }.checked()
    };
    assert_eq!(totals(rules(&[("x", "A")]).unwrap(), &["XB", "BA", "AXB"]), "1A13 2B9");
    assert!(rules(&[("X", "A"), ("A", "B")]).unwrap_err().starts_with("A is both"));
    assert!(rules(&[("X", "A"), ("x", "B")]).unwrap_err().contains("twice"));
}

#[test]
fn a_name_may_be_in_two_columns_and_a_tied_player_may_have_no_rank() {
    let places = read("", "Platz;Name;Vorname\n1;Wren;Jo\n;Wren;Al\n3;Kite;Bo").unwrap().places;
    assert_eq!(places, [(1, "Wren, Jo".into()), (1, "Wren, Al".into()), (3, "Kite, Bo".into())]);
}
