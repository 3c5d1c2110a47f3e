use super::*;

fn wired(kind: LeverKind) -> Panel {
    Panel::new(
        Lever::new(kind, Side::Right),
        PanelSettings { control: Some(Control::default()), remote_press: true, ..PanelSettings::default() },
    )
}

#[test]
fn with_buttons_the_last_pressed_is_blacks_and_each_game_starts_afresh() {
    let mut panel = wired(LeverKind::Buttons);
    play(&mut panel, "0 lever left");
    assert_eq!(panel.white_side(), Side::Right);
    play(&mut panel, "0 reset");
    assert_eq!(panel.white_side(), Side::Left);
}

#[test]
fn a_press_command_rocks_a_simulated_lever_but_leaves_a_real_one_at_odds() {
    for (kind, mismatch) in
        [(LeverKind::Simulated, false), (LeverKind::Buttons, false), (LeverKind::OneSensor, true)]
    {
        let mut panel = wired(kind);
        play(&mut panel, "0 start; 10 press white");
        assert_eq!(panel.face().windows.left.marks.mismatch, mismatch);
        play(&mut panel, "20 pause; 20 reset");
        assert_eq!(panel.white_side(), Side::Left);
    }
}

#[test]
fn a_flag_blinks_a_dash_on_its_own_side() {
    let mut panel = after("0 control 1s; 0 start");
    let mut first_digits = |millis| {
        panel.advance(Moment::from_millis(millis));
        Side::ALL.map(|side| panel.face().windows[side].digits[0].segments)
    };
    assert_eq!(
        [first_digits(999), first_digits(1000), first_digits(1500)],
        [[0, 0], [segments::MIDDLE, 0], [0, 0]]
    );
}

/// The owner sleeps until `next_frame`, so any change before it would reach the display late.
#[test]
fn the_face_changes_only_when_it_says_it_will() {
    let controls = [
        "21s",
        "3s delay 2s",
        "0s delay 2s",
        "hourglass 19s",
        "gong 2s",
        "2s upcount",
        "2s, 2s+1s",
        "0s byoyomi 3x2s",
    ];
    let keys =
        ["400 lever left", "400 down ok", "400 down start", "400 down plus; 400 tap power", "400 result 1-0"];
    for control in controls {
        for (keys, tenths) in
            keys.into_iter().zip([true, false].into_iter().cycle()).chain([(keys[0], false)])
        {
            let style = Style { tenths, ..Style::default() };
            let mut panel =
                Panel::simulated(PanelSettings { style, sound: Sound::On, ..PanelSettings::default() });
            play(&mut panel, &format!("0 control {control}; 70 start; {keys}"));
            let (mut face, mut wake) = (panel.face(), Some(Moment::ZERO));
            for now in (400..6000).step_by(5).map(Moment::from_millis) {
                panel.advance(now);
                if wake.is_some_and(|wake| wake <= now) {
                    (face, wake) =
                        (panel.face(), panel.next_frame().into_iter().chain(panel.deadline()).min());
                }
                assert_eq!(panel.face(), face, "{control}, {keys}, at {now:?}");
            }
        }
    }
}

/// The segments of the left display in both halves of a blink, from `millis` on.
fn blinking(mut panel: Panel, millis: u64) -> [Vec<u8>; 2] {
    [millis, millis + 500].map(|millis| {
        panel.advance(Moment::from_millis(millis));
        panel.face().windows.left.digits.iter().map(|digit| digit.segments).collect()
    })
}

#[test]
fn each_mark_has_its_segment() {
    let text = |text| segments::digits(text, 4).iter().map(|digit| digit.segments).collect::<Vec<_>>();
    let with_first = |first, rest| [vec![first], text(rest)[1..].to_vec()].concat();
    for (steps, millis, on, off) in [
        ("0 control 5m", 0, text("5.00."), text("5.00")),
        ("0 control 5m; 0 start", 0, text("5.00."), text("5.00.")),
        ("0 control 3+2; 0 start; 0 press white", 0, with_first(0x08, "3.04"), with_first(0x08, "3.04")),
        ("0 control 1s, 5m; 0 start; 1000 press white", 1000, text("-5.00"), text("-5.00")),
        ("0 control 1s, 15m; 0 start; 1000 press white", 1000, text("1.5.00"), text("1.5.00")),
        ("0 default-time 0; 0 start; 0 press white", 0, with_first(0x01, "5.00"), text("5.00")),
        ("0 start; 0 lever left; 0 lever right; 0 undo", 0, text("5.00"), text("5.00.")),
        ("0 radios off; 0 start; 0 press white", 0, text("5.0.0"), text("5.0.0")),
        ("0 radios off", 1500, text("5.0.0"), text("rAd")),
        ("0 result +/-", 1500, text("5.00"), text("rF 1")),
        ("0 tap power; 0 tap plus 2; 0 tap ok 2", 0, text("000"), text("0 0")),
    ] {
        assert_eq!(blinking(after(steps), millis), [on, off], "{steps}");
    }
}

#[test]
fn the_buzzer_sounds_at_ten_seconds_the_last_five_and_the_flag() {
    let beeps = |steps| {
        let (mut panel, mut was_on) = (after(steps), false);
        let starts = (0..13_000).step_by(50).filter(|&millis| {
            panel.advance(Moment::from_millis(millis));
            !std::mem::replace(&mut was_on, panel.face().buzzer) && was_on
        });
        starts.collect::<Vec<_>>()
    };
    assert_eq!(beeps("0 control 12s; 0 sound on; 0 start"), [2000, 7000, 8000, 9000, 10_000, 11_000, 12_000]);
    assert_eq!(beeps("0 control 12s; 0 start"), [0; 0]);
    assert_eq!(beeps("0 control 0s byoyomi 3x11s; 0 start"), [1000, 6000, 7000, 8000, 9000, 10_000, 12_000]);
}

#[test]
fn a_real_lever_refuses_a_press_command_unless_the_config_allows_it() {
    let settings = PanelSettings { control: Some(Control::default()), ..PanelSettings::default() };
    let mut panel = Panel::new(Lever::new(LeverKind::Buttons, Side::Right), settings);
    play(&mut panel, "0 start");
    assert_eq!(panel.act(Moment::ZERO, "press white".parse().unwrap()), Err(Refusal::RemotePress));
}

#[test]
fn the_passkey_is_on_the_segments_alone_and_only_while_the_window_is_open() {
    let tell = |panel: &mut Panel| {
        panel.act(panel.game.now(), Action::Report(HardwareReport::Passkey(12_345))).unwrap();
    };
    let shown = |panel: &Panel| Side::ALL.map(|side| panel.face().windows[side].digits.clone());
    let passkey = ["012", "345"].map(|half| segments::digits(half, 4));
    let mut panel = after("0 down ok; 0 tap power; 0 up ok");
    tell(&mut panel);
    play(&mut panel, "0 tap ok");
    assert!(panel.is_pairing() && shown(&panel) != passkey);
    tell(&mut panel);
    assert_eq!(shown(&panel), passkey);
    assert_eq!(panel.screen(Style::default()).left.text, "PAIr");
    assert_ne!(shown(&panel.clone().without_passkey()), passkey);
    panel.advance(Moment::from_millis(59_999));
    assert!(panel.is_pairing());
    panel.advance(Moment::from_millis(60_000));
    assert!(!panel.is_pairing());
}

#[test]
fn radios_that_could_not_be_blocked_are_never_shown_as_off() {
    let mut panel = after("0 radios off");
    let mut shown = |faults| {
        panel.set_faults(faults);
        panel.advance(Moment::from_millis(2000));
        let BySide { left, right } = panel.face().windows;
        (left.marks.radios_off, right.digits)
    };
    assert_eq!(shown(Faults::default()), (true, segments::digits("oFF", 4)));
    assert_eq!(shown(Faults::only(Fault::Radios)), (false, segments::digits("Err", 4)));
    play(&mut panel, "2000 down ok; 2000 tap power; 2000 up ok; 2000 tap plus");
    assert!(panel.prompt().unwrap().contains("could not be blocked"));
}

#[test]
fn pairing_never_opens_in_a_game_or_with_the_radios_off_and_a_start_closes_it() {
    let gesture = "5 down ok; 5 tap power; 5 up ok; 5 tap ok";
    for before in ["0 start", "0 start; 1 pause", "0 radios off"] {
        assert!(!after(&format!("{before}; {gesture}")).is_pairing(), "{before}");
    }
    assert!(after(&format!("0 start; 1 result 1-0; {gesture}")).is_pairing());
    assert!(!after(&format!("{gesture}; 6 start")).is_pairing());
}
