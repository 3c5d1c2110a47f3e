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
        ("5m+", "expected a time per move such as 30s at character 4 of the control, found nothing"),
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
