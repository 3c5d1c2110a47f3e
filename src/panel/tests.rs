use super::*;

/// Plays `millis command` steps, separated by semicolons.
fn play(panel: &mut Panel, steps: &str) {
    for step in steps.split(';') {
        let (millis, action) = step.trim().split_once(' ').unwrap();
        panel.act(Moment::from_millis(millis.parse().unwrap()), action.parse().unwrap()).unwrap();
    }
}

fn after(steps: &str) -> Panel {
    let mut panel = Panel::default();
    play(&mut panel, steps);
    panel
}

fn wired(kind: LeverKind) -> Panel {
    Panel::new(Control::default(), Lever::new(kind, Side::Right), Style::default())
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
        assert_eq!(panel.face().left.marks.mismatch, mismatch);
        play(&mut panel, "20 pause; 20 reset");
        assert_eq!(panel.white_side(), Side::Left);
    }
}

#[test]
fn a_flag_blinks_a_dash_on_its_own_side() {
    let mut panel = after("0 control 1s; 0 start");
    let mut first_digits = |millis| {
        panel.advance(Moment::from_millis(millis));
        Side::ALL.map(|side| panel.face()[side].digits[0].segments)
    };
    assert_eq!(
        [first_digits(999), first_digits(1000), first_digits(1500)],
        [[0, 0], [segments::MIDDLE, 0], [0, 0]]
    );
}

/// The owner sleeps until `next_frame`, so any change before it would reach the display late.
#[test]
fn the_face_changes_only_when_it_says_it_will() {
    for control in
        ["21s", "3s delay 2s", "0s delay 2s", "hourglass 19s", "gong 2s", "2s upcount", "2s, 2s+1s"]
    {
        for tenths in [false, true] {
            let mut panel = Panel { style: Style { digits: 4, tenths }, ..Panel::default() };
            play(&mut panel, &format!("0 control {control}; 70 start; 400 lever left"));
            let (mut face, mut wake) = (panel.face(), Some(Moment::ZERO));
            for now in (400..6000).map(Moment::from_millis) {
                panel.advance(now);
                if wake.is_some_and(|wake| wake <= now) {
                    (face, wake) =
                        (panel.face(), panel.next_frame().into_iter().chain(panel.deadline()).min());
                }
                assert_eq!(panel.face(), face, "{control} at {now:?}");
            }
        }
    }
}
