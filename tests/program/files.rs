//! The commands that read a text or a file and end.

use crate::support::run;

#[test]
fn control_prints_the_canonical_spelling_and_then_words() {
    let ran = run(&["control", "25m", "delay", "5"], "");
    assert!(ran.out.starts_with("25m delay 5s\nEach player has 25 minutes, with a delay of 5 seconds"));
    let refused = run(&["control", "180+2"], "");
    assert_eq!((refused.status, refused.out.as_str()), (2, ""));
    assert!(refused.err.contains("write 3m+2s or 180m+2s"));
}

#[test]
fn a_flag_with_no_command_is_told_where_it_goes() {
    let refused = run(&["--control", "3+2"], "");
    assert_eq!(refused.status, 2);
    assert!(refused.err.contains("flags come after a command, as in `flagfall run"), "{}", refused.err);
    assert!(!run(&["run", "--contrl", "3+2"], "").err.contains("flags come after"));
}

#[test]
fn replay_reports_a_refusal_and_goes_on() {
    let ran = run(&["replay", "-"], "0 start\n1 press black\n2 show");
    assert_eq!((ran.status, ran.states().len()), (0, 1));
    assert_eq!(ran.err, "flagfall: standard input: line 2: refused: it is not Black's move\n");
}

#[test]
fn replay_stops_at_a_malformed_line() {
    for (line, cause) in [
        ("2 jump", "unknown command \"jump\""),
        ("2", "expected a command"),
        ("start", "a line starts with seconds"),
        ("2,5 start", "a line starts with seconds"),
        ("-2 start", "a line starts with seconds"),
        ("99999999999999999999 show", "a line starts with seconds"),
        ("0.5 show", "the time is earlier"),
        ("2 control 0+0", "the control gives a player no time"),
    ] {
        let ran = run(&["replay", "-"], format!("1 show\n\n{line}\n9 show"));
        assert_eq!((ran.status, ran.states().len()), (2, 1), "{line}");
        assert!(ran.err.contains(&format!("line 3: {cause}")), "{}", ran.err);
    }
}

#[test]
fn a_script_saved_on_windows_reads_like_a_clean_one() {
    let clean = run(&["replay", "-"], "0 control 3+2\n0 start\n5 press white\n6 show\n");
    let saved = "\u{feff}# Runde 1\r\n0\tCONTROL 3+2 \r\n\r\n 0 Start\r\n5.0  press White # e4\r\n6 SHOW";
    assert_eq!(clean.states()[0]["white"]["remaining_ms"], 179_000);
    assert_eq!(run(&["replay", "-"], saved).out, clean.out);
}

#[test]
fn every_example_config_is_valid() {
    let files = std::fs::read_dir("config").unwrap().map(|entry| entry.unwrap().path());
    let examples: Vec<_> = files.filter(|file| !file.ends_with("card.txt")).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let (kind, verdict) =
            if example.ends_with("hall.toml") { ("--hall", "a hall") } else { ("--", "a clock on GPIO") };
        let ran = run(&["check-config", kind, example.to_str().unwrap()], "");
        assert!(ran.out.contains(&format!("is valid: {verdict}")), "{}", ran.err);
    }
}

#[test]
fn run_and_check_config_name_the_same_line() {
    let config = "\u{feff}[lever]\r\nkind = \"buttons\"\r\nleft = 4\r\nright = 4\r\n";
    for arguments in [&["check-config", "/dev/stdin"][..], &["run", "--config", "/dev/stdin"]] {
        let ran = run(arguments, config);
        let message = "line 4: pin 4 is used twice: for lever.left and for lever.right\n    right = 4\n";
        assert_eq!((ran.status, ran.err), (2, format!("flagfall: /dev/stdin, {message}")));
    }
}

#[test]
fn replay_takes_a_clubs_options_and_rules_from_a_config() {
    let config = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &config,
        "[options]\nlist = 'none'\nown = ['3|2']\n[rules]\npenalty_blitz = '30 s'\nfirst_move = '20s'",
    )
    .unwrap();
    let script = "0 options\n0 tap ok\n0 start\n1 illegal white\n20 show";
    let state = run(&["replay", "--config", config.path().to_str().unwrap(), "-"], script).states().remove(0);
    assert_eq!(
        (&state["black"]["remaining_ms"], &state["proposed_result"]),
        (&212_000.into(), &"-/+".into())
    );
}

#[test]
fn the_manuals_tables_and_label_are_what_the_program_prints() {
    for list in ["dgt2000", "dgt2010"] {
        let table = format!("```text\n{}```", run(&["options", list], "").out);
        assert!(include_str!("../../docs/options.md").contains(&table), "paste in `flagfall options {list}`");
    }
    let label = run(&["options", "--label"], "").out;
    assert!(
        label == include_str!("../../docs/label.html"),
        "run `flagfall options --label > docs/label.html`"
    );
}

#[test]
fn a_wrong_argument_or_file_is_answered_with_what_to_give() {
    for (arguments, input, remedy) in [
        ("series --points a -", "", "give whole numbers, such as 10,6,3,1"),
        ("series --best all -", "", "give a whole number"),
        ("scan --seconds 0", "", "give a whole number from 1 to 600"),
        ("hall --demo many", "", "give a whole number from 1 to 2000"),
        ("watch --to <clock>", "", "give the clock's address, such as"),
        ("games --state-dir tests/cases", "", "no clock has stored games in tests/cases; give --to or"),
        ("replay -", "# nothing\n", "standard input: it has no command"),
        ("arena standings -", "a,b,c,d,e,f,g\n", "neither PGN nor CSV with the columns white,black"),
    ] {
        let ran = run(&arguments.split(' ').collect::<Vec<_>>(), input);
        assert_eq!((ran.status, ran.out.as_str()), (2, ""), "{arguments}");
        assert!(ran.err.contains(remedy), "{}", ran.err);
    }
}

#[test]
fn a_script_with_too_many_repairs_is_refused_where_they_become_too_many() {
    let script = "0 start\n".to_owned() + &"0 add white 1s\n".repeat(9999) + &"0 amend 5m\n".repeat(80_000);
    let ran = run(&["replay", "-"], script);
    assert!(ran.status == 2 && ran.err.contains("line 10201: it has too many repairs"), "{}", ran.err);
}
