//! The name, the address, flashing, switching off, and a mistake in the card's file.

use super::*;
use crate::segments::digits;

fn wired(settings: PanelSettings) -> Panel {
    Panel::new(Lever::new(LeverKind::TwoSensors, Side::Right), settings)
}

fn ready() -> Panel {
    wired(PanelSettings { control: "5m".parse().ok(), host_name: "pi".into(), ..PanelSettings::default() })
}

fn report(panel: &mut Panel, report: HardwareReport) {
    panel.act(panel.game.now(), Action::Report(report)).unwrap();
}

fn shown_at(panel: &mut Panel, millis: u64) -> String {
    panel.advance(Moment::from_millis(millis));
    let screen = panel.screen(panel.settings.style);
    format!("{}|{}", screen.left.text, screen.right.text)
}

fn segments_at(panel: &mut Panel, millis: u64) -> [Vec<segments::Digit>; 2] {
    panel.advance(Moment::from_millis(millis));
    Side::ALL.map(|side| panel.face().windows[side].digits.clone())
}

const MENU: &str = "0 down ok; 0 tap power; 0 up ok";

#[test]
fn the_menu_shows_the_name_and_then_the_address_round_and_round() {
    let mut panel = ready();
    play(&mut panel, &format!("0 name St. Ives 12; {MENU}; 0 tap plus 3; 0 tap ok"));
    assert!(panel.is_showing_address());
    report(&mut panel, HardwareReport::NetworkAddress("10.42.0.117:8064".parse().ok()));
    let pages = [0, 2000, 4000, 6000, 8000].map(|at| shown_at(&mut panel, at));
    assert_eq!(pages, ["St- |Ives", " 12 |    ", "10.|42.", "0.|117", "St- |Ives"]);
    report(&mut panel, HardwareReport::NetworkAddress("10.42.0.117:18064".parse().ok()));
    assert_eq!(shown_at(&mut panel, 8000), "P 1|8064");
    tap(&mut panel, Key::Start, 1);
    assert_eq!((shown_at(&mut panel, 8000).as_str(), panel.game.phase()), ("5.00|5.00", Phase::Ready));
}

#[test]
fn a_clock_with_no_name_shows_the_one_that_a_hall_hears() {
    let mut panel = ready();
    play(&mut panel, &format!("{MENU}; 0 tap minus 2; 0 tap ok"));
    report(&mut panel, HardwareReport::Address([0, 0, 0, 0, 0xc1, 0x0c]));
    assert_eq!([0, 2000].map(|at| shown_at(&mut panel, at)), ["C10C|    ", "no|nEt"]);
    report(&mut panel, HardwareReport::NetworkAddress("192.0.2.1:8064".parse().ok()));
    assert_eq!(shown_at(&mut panel, 6000), "pi  |    ");
}

#[test]
fn switching_off_is_offered_only_between_games_and_on_a_wired_clock() {
    let keys = format!("{MENU}; 0 tap minus; 0 tap ok");
    let after = |mut panel: Panel, steps: &str| {
        play(&mut panel, steps);
        panel.is_switching_off()
    };
    for (before, switches) in [
        ("0 sound off", true),
        ("0 start; 0 result 1-0", true),
        ("0 start", false),
        ("0 start; 0 pause", false),
    ] {
        assert_eq!(after(ready(), &format!("{before}; {keys}")), switches, "{before}");
    }
    assert!(!after(Panel::simulated(PanelSettings::default()), &keys));
    for arbiter in ["start", "start-in 5s"] {
        assert!(!after(ready(), &format!("{MENU}; 0 tap minus; 0 {arbiter}; 0 tap ok")), "{arbiter}");
    }
}

#[test]
fn nothing_starts_a_game_on_a_clock_that_is_switching_off_unless_it_cannot() {
    let mut panel = ready();
    play(&mut panel, &format!("{MENU}; 0 tap minus; 0 tap ok; 0 down start; 0 up start"));
    for command in ["start", "start-in 5s", "control 3m", "options"] {
        assert_eq!(panel.act(Moment::ZERO, command.parse().unwrap()), Err(Refusal::SwitchingOff));
    }
    assert_eq!((shown_at(&mut panel, 0).as_str(), panel.game.phase()), ("byE|", Phase::Ready));
    report(&mut panel, HardwareReport::CannotSwitchOff);
    assert_eq!([0, 1000].map(|at| shown_at(&mut panel, at)), ["oFF|Err", "5.00|5.00"]);
}

#[test]
fn the_display_flashes_for_ten_seconds_and_never_in_a_game() {
    let lit = [digits("8.8.8.8.", 4), digits("8.8.8.8.", 4)];
    let mut panel = ready();
    report(&mut panel, HardwareReport::Identify);
    let flashes = [0, 500, 9000, 10_000].map(|at| segments_at(&mut panel, at) == lit);
    assert_eq!(flashes, [true, false, true, false]);
    for (before, after) in [("start", "sound off"), ("start-in 5s", "sound off"), ("sound off", "start")] {
        let mut panel = ready();
        play(&mut panel, &format!("0 {before}"));
        report(&mut panel, HardwareReport::Identify);
        play(&mut panel, &format!("0 {after}"));
        assert_ne!(segments_at(&mut panel, 0), lit, "{before}, {after}");
    }
}

#[test]
fn a_given_name_stands_until_the_configs_is_edited() {
    let named = |name: &str| wired(PanelSettings { name: name.parse().ok(), ..PanelSettings::default() });
    let mut panel = named("A");
    play(&mut panel, "0 name Board 7");
    for (configured, expected) in [("A", "Board 7"), ("B", "B")] {
        let mut restarted = named(configured);
        restarted.recall(&panel.memory());
        assert_eq!(restarted.name_on_network(), expected);
    }
}

#[test]
fn a_mistake_in_the_cards_file_takes_turns_with_the_option_but_not_with_a_game() {
    let mut panel = wired(PanelSettings { mistake_in_line: Some(12), ..PanelSettings::default() });
    let mistake = [digits("FILE", 4), digits("L 12", 4)];
    assert_eq!([0, 2000, 4000].map(|at| segments_at(&mut panel, at) == mistake), [false, true, false]);
    play(&mut panel, "4000 tap ok");
    assert_eq!(segments_at(&mut panel, 6000), mistake);
    play(&mut panel, "6000 start; 6000 pause");
    assert!((6..12).all(|second| segments_at(&mut panel, second * 1000) != mistake));
}
