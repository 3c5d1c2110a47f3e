use flagfall_engine::{Moment, Phase};
use flagfall_protocol::AwayCause;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::tests::random_keys;
use crate::{Action, Lever, LeverKind, Panel, PanelSettings, Side};

const WALL_MS: i64 = 1_800_000_000_000;

fn ms(millis: u64) -> Moment {
    Moment::from_millis(millis)
}

fn wired(down: Side, settings: PanelSettings, now: u64) -> Panel {
    let mut panel = Panel::new(Lever::new(LeverKind::OneSensor, down), settings);
    panel.advance(ms(now));
    panel.start_recording(7, WALL_MS + now.cast_signed());
    panel
}

/// `millis command` steps, separated by semicolons.
fn play(panel: &mut Panel, steps: &str) {
    for step in steps.split(';') {
        let (millis, action) = step.trim().split_once(' ').unwrap();
        panel
            .act_for(&Sender::named("test"), None, ms(millis.parse().unwrap()), &action.parse().unwrap())
            .ok();
    }
}

/// Black has been thinking for 3 s at the checkpoint, which is at 10 s.
fn running() -> Panel {
    let mut panel = wired(Side::Right, PanelSettings::default(), 0);
    play(&mut panel, "1000 control 1m freeze; 2000 start; 7000 lever left");
    panel.advance(ms(10_000));
    panel
}

fn saved(panel: &Panel, gap: Gap) -> Saved {
    let memory = serde_json::from_str(&serde_json::to_string(&panel.memory()).unwrap()).unwrap();
    Saved {
        played: ReplayedGame::again(panel.record().unwrap()),
        memory,
        answers: panel.answers().clone(),
        gap,
    }
}

fn restarted(before: &Panel, down: Side, settings: PanelSettings, now: u64) -> Panel {
    let mut panel = wired(down, settings, now);
    panel.restore(&saved(before, Gap::SameBoot { checkpoint: before.game().now(), crashed: false }));
    assert_replays(&panel);
    panel
}

fn assert_replays(panel: &Panel) {
    let played = ReplayedGame::again(panel.record().unwrap());
    assert!(played.intact);
    let at_zero = |panel: &Panel| {
        (panel.game().clone().moved_to(Moment::ZERO), panel.white_side(), panel.sound_is_on())
    };
    assert_eq!(at_zero(&played.panel), at_zero(panel));
}

fn standing(panel: &Panel) -> (Phase, [i64; 2], Option<(u128, AwayCause)>) {
    let left = left_ms(panel.game());
    (
        panel.game().phase(),
        [left.white, left.black],
        panel.away().map(|away| (away.time.as_millis(), away.cause)),
    )
}

#[test]
fn a_brief_gap_is_charged_to_the_side_to_move() {
    let panel = restarted(&running(), Side::Left, PanelSettings::default(), 14_999);
    assert_eq!(standing(&panel), (Phase::Running, [55_000, 52_001], None));
    assert_eq!(panel.game_id(), running().game_id());
}

#[test]
fn a_long_gap_or_a_moved_lever_pauses_at_the_checkpoint() {
    for (down, now, away) in
        [(Side::Left, 15_000, (5000, AwayCause::Long)), (Side::Right, 10_100, (100, AwayCause::Lever))]
    {
        let mut panel = restarted(&running(), down, PanelSettings::default(), now);
        assert_eq!(standing(&panel), (Phase::Paused, [55_000, 57_000], Some(away)));
        assert_eq!(panel.game().turn(), Color::Black);
        assert_eq!(restarted(&panel, down, PanelSettings::default(), 20_000).away(), panel.away());
        play(&mut panel, "30000 start; 31000 pause");
        assert_eq!(standing(&panel), (Phase::Paused, [55_000, 56_000], None));
        assert_replays(&panel);
    }
}

#[test]
fn after_a_reboot_the_gap_is_never_less_than_the_uptime() {
    for (checkpoint_ms, away) in [(WALL_MS - 60_000, 62_000), (WALL_MS + 3_600_000, 2000)] {
        let mut panel = wired(Side::Left, PanelSettings::default(), 2000);
        panel.restore(&saved(&running(), Gap::Reboot { checkpoint_ms }));
        assert_eq!(standing(&panel), (Phase::Paused, [55_000, 57_000], Some((away, AwayCause::Reboot))));
        assert_replays(&panel);
    }
}

#[test]
fn the_displays_tell_how_long_the_clock_was_away() {
    let mut panel = restarted(&running(), Side::Left, PanelSettings::default(), 93_000);
    panel.advance(ms(94_000));
    let [left, right] = ["GAP", "1.23"].map(|text| crate::segments::digits(text, 4));
    let windows = panel.face().windows;
    assert_eq!((windows.left.digits, windows.right.digits), (left, right));
}

#[test]
fn flags_refusals_and_idle_presses_are_recorded_at_their_own_times() {
    let mut panel = running();
    play(&mut panel, "11000 reset; 90000 lever right");
    let record = panel.record().unwrap();
    let lines: Vec<_> = (record.entries.iter().skip(4))
        .map(|entry| {
            format!("{} {} {}: {}", entry.wall_ms - WALL_MS, entry.move_number, entry.sender.name, entry.text)
        })
        .collect();
    assert_eq!(
        lines,
        [
            "7000 1 test: press white",
            "11000 1 test: reset: the clock is running: pause it first",
            "67000 1 clock: Black's flag falls",
            "67000 1 clock: proposes 1-0 (flag)",
            "90000 1 test: Black's end of the lever goes down, to no effect",
        ]
    );
}

#[test]
fn the_option_and_manual_settings_survive() {
    let mut before = wired(Side::Right, PanelSettings::default(), 0);
    play(
        &mut before,
        "0 options dgt2000; 0 tap plus 2; 0 tap ok; 0 tap plus; 0 tap ok 5; 0 tap plus 2; 0 tap start",
    );
    let mut panel = restarted(&before, Side::Right, PanelSettings::default(), 1000);
    assert_eq!((panel.option_number(), panel.game().control().to_string()), (Some(3), "1h vs 2h".into()));
    play(&mut panel, "1000 control 1m; 1000 tap power; 1000 tap ok; 1000 tap start");
    assert_eq!(panel.game().control().to_string(), "1h vs 2h");
}

#[test]
fn an_edited_config_wins_but_not_over_a_game_in_play() {
    let mut before = running();
    play(&mut before, "10000 default-time 15m; 10000 first-move 30s");
    let mut edited = PanelSettings { control: Some("3+2".parse().unwrap()), ..PanelSettings::default() };
    edited.rules.default_time = Some(Duration::from_mins(30));
    edited.rules.penalties.blitz = Duration::from_mins(2);
    let mut panel = restarted(&before, Side::Left, edited.clone(), 10_000);
    assert_eq!(panel.game().rules(), before.game().rules());
    play(&mut panel, "11000 result 1-0; 12000 reset");
    edited.rules.first_move = Some(Duration::from_secs(30));
    assert_eq!(panel.game().rules(), edited.rules);
    assert_replays(&panel);
}

#[test]
fn a_flood_of_refusals_leaves_room_for_the_game() {
    let mut panel = running();
    for _ in 0..30_000 {
        play(&mut panel, "10000 start");
    }
    play(&mut panel, "11000 lever right");
    assert_eq!(panel.record_mark().1, 20_001);
    assert_replays(&panel);
}

fn any_action() -> impl Strategy<Value = Action> {
    let commands = "control 2/10s+1s, 5s; control 3s vs 9s+2s; start; start; start; pause; reset; undo; \
        add white 7s; set black 2s; moves white 3; amend 20s d2s; illegal black; revoke illegal black; berserk black; \
        result 1/2; result none; dismiss; default-time 4s; first-move 2s; arrive white; turn black; sound on; \
        start-in 2s; white-side right; swap all; penalty blitz 5s; options dgt2000; tap start; lever left; lever right";
    let commands: Vec<Action> = commands.split("; ").map(|text| text.parse().unwrap()).collect();
    prop_oneof![random_keys::action(), select(commands)]
}

proptest! {
    #[test]
    fn a_record_always_gives_its_game_back(
        kind in select(&[LeverKind::Simulated, LeverKind::OneSensor, LeverKind::Buttons]),
        steps in vec((prop_oneof![0..300_000_000_u64, 0..4_000_000_000_u64], any_action(), 0..25), 1..150),
    ) {
        let start = |down, now| {
            let mut panel = Panel::new(Lever::new(kind, down), PanelSettings::default());
            panel.advance(now);
            panel.start_recording(1, WALL_MS);
            panel
        };
        let mut panel = start(Side::Right, Moment::ZERO);
        for (nanos, action, chance) in steps {
            let (checkpoint, now) = (panel.game().now(), panel.game().now() + Duration::from_nanos(nanos));
            if chance == 0 {
                let saved = saved(&panel, Gap::SameBoot { checkpoint, crashed: true });
                let mut unbroken = panel.clone();
                unbroken.game.advance(now);
                panel = start(if kind == LeverKind::OneSensor { panel.lever().down() } else { Side::Right }, now);
                panel.restore(&saved);
                prop_assert_eq!(panel.game().clone().moved_to(now), unbroken.game.moved_to(now));
            }
            panel.act(now, action).ok();
            if chance < 3 {
                assert_replays(&panel);
            }
        }
        assert_replays(&panel);
    }
}
