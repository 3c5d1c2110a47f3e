use super::*;

fn read(text: &str) -> Result<String, ControlError> {
    text.parse::<Control>().map(|control| control.to_string())
}

#[test]
fn canonical_spellings_print_as_they_are() {
    for text in [
        "5m",
        "0.5s",
        "3m+2s",
        "5m bronstein 3s",
        "25m delay 5s",
        "90m+30s, 30m+30s",
        "40/2h, 0s+10s",
        "2h, 1h repeat",
        "40/2h, 20/1h",
        "1h byoyomi 3x30s",
        "0s byoyomi 1x30s",
        "1h canadian 25/10m",
        "1h canadian 5m",
        "hourglass 1m",
        "gong 10s",
        "25m upcount",
        "40/10m, 0s+1s vs 40/7m, 0s+1s",
        "40/2h, 1h vs 5m",
        "3m+2s nofreeze",
        "5m freeze",
        "99h",
    ] {
        assert_eq!(read(text).as_deref(), Ok(text));
    }
}

#[test]
fn equal_controls_have_one_spelling() {
    for (text, canonical) in [
        ("3+2", "3m+2s"),
        ("3+0", "3m"),
        ("150", "2h30m"),
        ("601", "10m1s"),
        ("5400+30", "90m+30s"),
        ("1H30M Delay 5", "90m delay 5s"),
        ("5m vs 5m nofreeze", "5m"),
        ("40/2h repeat", "40/2h"),
    ] {
        assert_eq!(read(text).as_deref(), Ok(canonical));
    }
}

#[test]
fn unplayable_controls_are_refused() {
    use ControlError::*;
    for (text, error) in [
        ("0+0", NoTime),
        ("5m vs 0s", NoTime),
        ("gong 0s", NoTime),
        ("0s upcount", NoTime),
        ("5m, 0s repeat", EmptyRepeat),
        ("40/2h, 20/0s", EmptyRepeat),
        ("5m byoyomi 3x0s", EmptyRepeat),
        ("5m byoyomi 0x30s", ByoyomiCount),
        ("0/5m", MoveCount),
        ("5m canadian 0/5m", MoveCount),
        ("5m+2s byoyomi 1x30s", OvertimeAfterBonus),
        ("2h, 1h vs 2h", SidesDiffer),
        ("2h, 1h vs 40/2h, 1h", SidesDiffer),
        ("2h, 1h repeat vs 2h, 1h, 1h", SidesDiffer),
        ("hourglass 1m vs 1m", SidesDiffer),
        (&["1m"; 17].join(","), TooManyPeriods),
        ("50h, 49h1s", TooMuchTime),
        ("99999999999999999999+1", TooMuchTime),
        (&"5".repeat(600), TooLong),
    ] {
        assert_eq!(read(text), Err(error), "{text}");
    }
}

#[test]
fn errors_name_the_place_and_the_way_out() {
    for (text, message) in [
        ("180+2", "180 could be minutes or seconds: write 3m+2s or 180m+2s"),
        ("[TimeControl \"90+30\"]", "90 could be minutes or seconds: write 1m30s+30s or 90m+30s"),
        ("1h byoyomi 30s", "expected periods such as 3x30s at character 12 of the control, found \"30s\""),
        ("5 fortnights", "\"fortnights\" is not a word or sign that is known in a control"),
        ("1:30+30", "1:30 could be hours or minutes: write 1h30m or 1m30s"),
        ("3 min 2 sec", "the seconds could be an increment: write 3m2s or 3m+2s"),
        ("1.30h", "1.30 could be a decimal or not: write 78m or 1h30m"),
        ("1.30", "1.30 could be a decimal or not: write 1m18s, 1m30s or 1h30m"),
        ("5 0", "0 is not another period: for no increment, write \"+ 0s\""),
        ("3 2", "2 could be an increment or another period: write \"+ 2s per move\" or \"then 2m\""),
        ("2h + 1h", "1h is too long for an increment: for another period, write \"then 1h\""),
    ] {
        assert_eq!(read(text).unwrap_err().to_string(), message);
    }
}

#[test]
fn explains_each_period() {
    let control: Control = "40/90m+30s, 30m+30s".parse().unwrap();
    assert_eq!(
        control.explanation()[..3],
        [
            "Each player has 90 minutes for 40 moves, with 30 seconds added for every move (Fischer).",
            "On completing those moves, the player gets 30 minutes more, with 30 seconds added for every move (Fischer).",
            "A flag stops both clocks.",
        ]
    );
}

#[test]
fn pace_follows_the_time_for_sixty_moves() {
    for (text, pace) in [
        ("10m", Pace::Blitz),
        ("5+5", Pace::Blitz),
        ("10m1s", Pace::Rapid),
        ("5m delay 6s", Pace::Rapid),
        ("29m59s+30s", Pace::Rapid),
        ("30+30", Pace::Standard),
        ("40/45m, 15m", Pace::Standard),
        ("60/45m, 15m", Pace::Rapid),
        ("20/20m", Pace::Standard),
        ("2h vs 5m", Pace::Blitz),
        ("gong 10s", Pace::Blitz),
    ] {
        assert_eq!(text.parse::<Control>().unwrap().pace(), pace, "{text}");
    }
}

/// Each line is `typed => meant`, or `typed => refused`.
#[test]
fn controls_as_people_type_them() {
    let files = [
        include_str!("../../../../tests/cases/spellings.txt"),
        include_str!("../../../../tests/cases/more-spellings.txt"),
    ];
    let cases =
        files.iter().flat_map(|file| file.lines()).filter(|line| !line.starts_with('#') && !line.is_empty());
    let wrong: Vec<_> = cases
        .map(|line| line.split_once(" => ").unwrap())
        .filter(|&(typed, meant)| read(typed).ok() != (meant != "refused").then(|| read(meant).unwrap()))
        .map(|(typed, _)| format!("{typed}: {:?}", read(typed)))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
