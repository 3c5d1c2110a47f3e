use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

const LEFT: Contact = Contact::Lever(Side::Left);
const RIGHT: Contact = Contact::Lever(Side::Right);
const START: Contact = Contact::Key(Key::Start);

fn ms(millis: u64) -> Moment {
    Moment::from_millis(millis)
}

/// With the right end down.
fn debouncer(lever: LeverKind) -> Debouncer {
    let levels = [(LEFT, false), (START, false), (RIGHT, lever == LeverKind::TwoSensors)];
    let wired = if lever == LeverKind::OneSensor { 2 } else { 3 };
    Debouncer::new(lever, Duration::from_millis(5), &levels[..wired])
}

/// Edges at the given times, the first to `closed` and the rest alternating.
fn flips(contact: Contact, closed: bool, times: &[u64]) -> Vec<Edge> {
    times
        .iter()
        .enumerate()
        .map(|(i, &at)| Edge { contact, closed: closed == (i % 2 == 0), at: ms(at) })
        .collect()
}

/// The inputs that the edges make. They must be the same whether the edges arrive at once or, after
/// a stall, contact by contact.
fn inputs(lever: LeverKind, bursts: &[Vec<Edge>]) -> Vec<(Moment, Input)> {
    let mut edges = bursts.concat();
    let mut late = debouncer(lever);
    edges.sort_by_key(|edge| (edge.contact, edge.at));
    for &edge in &edges {
        late.edge(edge);
    }
    let expected = late.advance(ms(1_000_000));

    let (mut prompt, mut found) = (debouncer(lever), Vec::new());
    edges.sort_by_key(|edge| edge.at);
    for next in edges.into_iter().map(Some).chain([None]) {
        while let Some(due) = prompt.due().filter(|&due| next.is_none_or(|edge| due < edge.at)) {
            let horizon = prompt.horizon();
            let inputs = prompt.advance(due);
            assert!(inputs.iter().all(|&(at, _)| at >= horizon), "an input came from behind the horizon");
            found.extend(inputs);
        }
        if let Some(edge) = next {
            prompt.edge(edge);
        }
    }
    assert_eq!(found, expected);
    found
}

fn press(at: u64, side: Side) -> (Moment, Input) {
    (ms(at), Input::Lever(side))
}

#[test]
fn a_press_is_confirmed_after_the_settle_window_and_holds_the_horizon_until_then() {
    let mut debouncer = debouncer(LeverKind::Buttons);
    debouncer.edge(Edge { contact: LEFT, closed: true, at: ms(100) });
    assert_eq!((debouncer.advance(ms(104)), debouncer.horizon()), (vec![], ms(100)));
    assert_eq!((debouncer.advance(ms(105)), debouncer.horizon()), (vec![press(100, Side::Left)], ms(105)));
}

#[test]
fn a_glitch_makes_no_press() {
    for lever in [LeverKind::OneSensor, LeverKind::TwoSensors, LeverKind::Buttons] {
        let spikes = [100, 104, 200, 203, 205, 208];
        let right = flips(RIGHT, lever != LeverKind::TwoSensors, &spikes);
        assert_eq!(inputs(lever, &[flips(LEFT, true, &spikes), right]), []);
    }
}

#[test]
fn an_edge_reported_in_the_wrong_direction_is_still_the_first() {
    let edges = [flips(LEFT, false, &[100]), flips(LEFT, true, &[101, 102]), flips(LEFT, true, &[103])];
    assert_eq!(inputs(LeverKind::OneSensor, &edges), [press(100, Side::Left)]);
}

#[test]
fn a_lone_sensor_rests_and_is_then_read_again() {
    let slow_bounce = flips(LEFT, true, &[100, 110, 120, 130, 140]);
    assert_eq!(inputs(LeverKind::OneSensor, &[slow_bounce]), [press(100, Side::Left)]);
    let instant_reply = flips(LEFT, true, &[100, 130]);
    assert_eq!(
        inputs(LeverKind::OneSensor, &[instant_reply]),
        [press(100, Side::Left), press(130, Side::Right)]
    );
}

#[test]
fn two_sensors_bouncing_at_once_make_one_press_but_an_instant_reply_counts() {
    let both = [flips(RIGHT, false, &[80, 107, 112]), flips(LEFT, true, &[100, 106, 113])];
    assert_eq!(inputs(LeverKind::TwoSensors, &both), [press(100, Side::Left)]);
    let reply = [flips(RIGHT, false, &[80, 130]), flips(LEFT, true, &[100, 115])];
    assert_eq!(inputs(LeverKind::TwoSensors, &reply), [press(100, Side::Left), press(130, Side::Right)]);
}

#[test]
fn an_edge_that_arrives_after_its_level_still_sets_the_time() {
    let mut debouncer = debouncer(LeverKind::OneSensor);
    for at in [101, 100] {
        debouncer.edge(Edge { contact: LEFT, closed: true, at: ms(at) });
    }
    assert_eq!(debouncer.advance(ms(110)), [press(100, Side::Left)]);
}

#[test]
fn a_lever_between_its_sensors_or_on_both_is_stuck_after_a_second() {
    for (contact, closed) in [(RIGHT, false), (LEFT, true)] {
        let mut debouncer = debouncer(LeverKind::TwoSensors);
        let mut stuck_at = |now, edge: Option<Edge>| {
            if let Some(edge) = edge {
                debouncer.edge(edge);
            }
            debouncer.advance(ms(now));
            (debouncer.lever_is_stuck(), debouncer.due())
        };
        assert_eq!(stuck_at(1099, Some(Edge { contact, closed, at: ms(100) })), (false, Some(ms(1100))));
        assert_eq!(stuck_at(1100, None), (true, None));
        assert_eq!(stuck_at(2005, Some(Edge { contact, closed: !closed, at: ms(2000) })), (false, None));
    }
}

#[test]
fn a_lever_pushed_halfway_and_let_go_is_no_press() {
    assert_eq!(inputs(LeverKind::TwoSensors, &[flips(RIGHT, false, &[100, 900])]), []);
}

#[test]
fn overlapping_sensors_charge_the_arrival_and_keep_other_inputs_behind_it() {
    let edges = [flips(LEFT, true, &[100]), flips(START, true, &[110]), flips(RIGHT, false, &[130])];
    assert_eq!(
        inputs(LeverKind::TwoSensors, &edges),
        [press(100, Side::Left), (ms(110), Input::Down(Key::Start))]
    );
}

#[test]
fn a_button_bouncing_as_it_comes_up_does_not_answer_the_opponent() {
    let edges = [flips(LEFT, true, &[100, 300, 320, 340, 370, 420]), flips(RIGHT, true, &[250])];
    assert_eq!(inputs(LeverKind::Buttons, &edges), [press(100, Side::Left), press(250, Side::Right)]);
}

#[test]
fn a_broken_contact_cannot_hold_the_clock_back() {
    let mut chattering = debouncer(LeverKind::TwoSensors);
    for edge in flips(START, true, &(100..2000).collect::<Vec<_>>()) {
        chattering.edge(edge);
        assert_eq!(chattering.advance(edge.at), []);
        assert!(edge.at.since(chattering.horizon()) <= filter::CHATTER_LIMIT);
    }
    let mut shorted = debouncer(LeverKind::TwoSensors);
    shorted.edge(Edge { contact: LEFT, closed: true, at: ms(100) });
    assert_eq!((shorted.advance(ms(350)), shorted.horizon()), (vec![], ms(350)));
}

#[test]
fn the_lever_is_found_where_it_stands() {
    let settle = Duration::from_millis(5);
    for (lever, levels, down) in [
        (LeverKind::OneSensor, &[(RIGHT, false)][..], Side::Left),
        (LeverKind::OneSensor, &[(RIGHT, true)], Side::Right),
        (LeverKind::TwoSensors, &[(LEFT, true), (RIGHT, false)], Side::Left),
        (LeverKind::Buttons, &[(LEFT, true), (RIGHT, false)], Side::Right),
    ] {
        assert_eq!(Debouncer::new(lever, settle, levels).lever_down(), down);
    }
}

/// The times of a change at `start` that bounces with the given gaps.
fn bounce(start: u64, gaps: &[(u64, u64)]) -> Vec<u64> {
    let mut times = vec![start];
    for gap in gaps.iter().flat_map(|&(away, back)| [away, back]) {
        times.push(times[times.len() - 1] + gap);
    }
    times
}

fn gaps(longest: u64, most: usize) -> impl Strategy<Value = Vec<(u64, u64)>> {
    vec((1..=longest, 1..=longest), 0..=most)
}

proptest! {
    #[test]
    fn bounce_never_makes_a_second_press(
        lever in proptest::sample::select(&[LeverKind::OneSensor, LeverKind::TwoSensors, LeverKind::Buttons]),
        moves in vec((gaps(4, 4), gaps(30, 3)), 1..12),
    ) {
        let (mut bursts, mut expected, mut side) = (Vec::new(), Vec::new(), Side::Left);
        for ((closing, opening), at) in moves.iter().zip((1000..).step_by(1000)) {
            let (near, far) = (Contact::Lever(!side), Contact::Lever(side));
            bursts.extend(match lever {
                LeverKind::OneSensor => vec![flips(LEFT, side == Side::Left, &bounce(at, closing))],
                LeverKind::TwoSensors => {
                    vec![flips(near, false, &bounce(at - 20, opening)), flips(far, true, &bounce(at, closing))]
                }
                _ => {
                    vec![flips(far, true, &bounce(at, closing)), flips(far, false, &bounce(at + 200, opening))]
                }
            });
            expected.push(press(at, side));
            side = !side;
        }
        prop_assert_eq!(inputs(lever, &bursts), expected);
    }
}
