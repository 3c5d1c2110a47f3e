//! Laws that hold for every control and every game.

use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;

use super::control::{Bonus, Ending, Period, Schedule};
use super::{ByColor, Color, Command, Control, Game, Moment, Outcome, Phase, Reading};

fn time() -> impl Strategy<Value = Duration> + Clone {
    prop_oneof![
        1 => Just(Duration::ZERO),
        4 => (1..20_u64).prop_map(Duration::from_secs),
        4 => (1..20_000_u64).prop_map(Duration::from_millis),
        1 => (1..10_000_000_u64).prop_map(Duration::from_millis),
    ]
}

fn bonus() -> impl Strategy<Value = Bonus> {
    prop_oneof![
        Just(Bonus::None),
        time().prop_map(Bonus::Fischer),
        time().prop_map(Bonus::Bronstein),
        time().prop_map(Bonus::Delay),
    ]
}

fn schedule() -> impl Strategy<Value = Schedule> {
    let count = || proptest::option::of(1..5_u32);
    let period = || (count(), time(), bonus()).prop_map(|(moves, time, bonus)| Period { moves, time, bonus });
    let plain = || time().prop_map(|time| Period { moves: None, time, bonus: Bonus::None });
    let overtime = prop_oneof![
        Just(Ending::Upcount),
        (1..4_u32, time()).prop_map(|(count, time)| Ending::Byoyomi { count, time }),
        (count(), time()).prop_map(|(moves, time)| Ending::Canadian { moves, time }),
    ];
    prop_oneof![
        3 => (vec(period(), 1..4), prop_oneof![Just(Ending::Flag), Just(Ending::Repeat)]),
        2 => ((vec(period(), 0..2), plain()).prop_map(|(early, last)| [early, vec![last]].concat()), overtime),
        1 => (vec(plain(), 1), prop_oneof![Just(Ending::Hourglass), Just(Ending::Gong)]),
    ]
    .prop_map(|(periods, ending)| Schedule { periods, ending })
}

fn control() -> impl Strategy<Value = Control> {
    (schedule(), proptest::option::of(schedule()), any::<Option<bool>>()).prop_filter_map(
        "not playable",
        |(white, black, freeze)| {
            let black = black.unwrap_or_else(|| white.clone());
            Control::new(ByColor { white, black }, freeze).ok()
        },
    )
}

fn command() -> impl Strategy<Value = Command> {
    let color = || proptest::sample::select(&Color::ALL);
    prop_oneof![
        20 => color().prop_map(Command::Press),
        5 => Just(Command::Start),
        1 => Just(Command::Pause),
        1 => Just(Command::Reload),
        1 => Just(Command::Reset),
        1 => Just(Command::Undo),
        1 => Just(Command::Dismiss),
        1 => control().prop_map(Command::Amend),
        1 => color().prop_map(Command::Illegal),
        1 => color().prop_map(Command::Berserk),
        1 => color().prop_map(Command::Arrive),
        1 => color().prop_map(Command::RevokeIllegal),
        1 => color().prop_map(Command::RevokeBerserk),
        1 => (color(), 0..12_u32).prop_map(|(color, moves)| Command::Moves(color, moves)),
        1 => proptest::option::of(time()).prop_map(Command::DefaultTime),
        1 => proptest::option::of(time()).prop_map(Command::FirstMove),
        1 => (color(), time()).prop_map(|(color, time)| Command::Set(color, time)),
        1 => (color(), time()).prop_map(|(color, time)| Command::Add(color, time)),
        1 => (color(), time()).prop_map(|(color, time)| Command::Deduct(color, time)),
        1 => proptest::option::weighted(0.2, Just(Outcome::Draw)).prop_map(Command::Result),
    ]
}

/// Thinking times, down to the nanosecond.
fn gap() -> impl Strategy<Value = Duration> {
    prop_oneof![
        (0..4_u64).prop_map(Duration::from_secs),
        (0..9_000_000_000_u64).prop_map(Duration::from_nanos)
    ]
}

fn started(control: &str) -> Game {
    let mut game = Game::new(control.parse().unwrap());
    game.apply(Moment::ZERO, Command::Start).unwrap();
    game
}

fn clocks(game: &Game) -> ([Reading; 2], Color) {
    (Color::ALL.map(|color| game.reading(color)), game.turn())
}

/// Waits for `gap` and presses for the side to move, unless a flag has frozen the game.
fn think_and_press(game: &mut Game, gap: Duration) {
    let outcome = game.apply(game.now() + gap, Command::Press(game.turn()));
    assert_eq!(outcome.is_ok(), game.phase() == Phase::Running);
}

proptest! {
    #[test]
    fn a_printed_control_parses_back(control in control()) {
        prop_assert_eq!(control.to_string().parse(), Ok(control));
    }

    /// One game is woken at every deadline and in between; the other hears of nothing but the commands.
    #[test]
    fn late_delivery_changes_nothing(control in control(), steps in vec((gap(), command()), 1..60)) {
        let (mut prompt, mut late) = (Game::new(control.clone()), Game::new(control));
        for (gap, command) in steps {
            let at = late.now() + gap;
            prompt.advance(late.now() + gap / 3);
            while let Some(deadline) = prompt.deadline().filter(|&deadline| deadline < at) {
                prop_assert!(prompt.advance(deadline), "nothing happened at a deadline");
            }
            prop_assert_eq!(prompt.apply(at, command.clone()), late.apply(at, command));
            prop_assert_eq!(&prompt, &late);
        }
    }

    #[test]
    fn a_refused_command_changes_nothing(control in control(), steps in vec((gap(), command()), 1..60)) {
        let mut game = Game::new(control);
        for (gap, command) in steps {
            game.advance(game.now() + gap);
            let before = game.clone();
            if game.apply(game.now(), command).is_err() {
                prop_assert_eq!(&game, &before);
            }
            for reading in Color::ALL.map(|color| game.reading(color)) {
                prop_assert!(reading.flag.is_none() || reading.remaining.is_zero());
            }
        }
    }

    #[test]
    fn amending_to_the_same_control_changes_nothing(control in control(), steps in vec((gap(), command()), 1..60)) {
        let mut game = Game::new(control);
        for (gap, command) in steps {
            game.apply(game.now() + gap, command).ok();
            let mut amended = game.clone();
            if game.phase() != Phase::Over {
                prop_assert_eq!(amended.apply(game.now(), Command::Amend(game.control().clone())), Ok(()));
                prop_assert_eq!(clocks(&amended), clocks(&game));
            }
        }
    }

    #[test]
    fn amending_gives_the_times_of_the_right_control(wrong in control(), right in control(), gaps in vec(gap(), 1..20)) {
        let [mut amended, mut expected] = [&wrong, &right].map(|control| started(&control.to_string()));
        for &gap in &gaps {
            for game in [&mut amended, &mut expected] {
                game.apply(game.now() + gap, Command::Press(game.turn())).ok();
            }
        }
        let both_played_on = amended.phase() == Phase::Running && expected.phase() == Phase::Running;
        if both_played_on && !wrong.has_gong() && !right.has_gong() {
            amended.apply(amended.now(), Command::Amend(right)).unwrap();
            prop_assert_eq!(clocks(&amended), clocks(&expected));
        }
    }

    #[test]
    fn undo_returns_to_the_instant_before_the_press(
        control in control(),
        steps in vec((gap(), command()), 0..40),
        wait in gap(),
    ) {
        let mut game = started(&control.to_string());
        for (gap, command) in steps {
            game.apply(game.now() + gap, command).ok();
        }
        let before = clocks(&game);
        if game.apply(game.now(), Command::Press(game.turn())).is_ok() {
            game.apply(game.now() + wait, Command::Undo).unwrap();
            prop_assert_eq!((clocks(&game), game.phase()), (before, Phase::Paused));
        }
    }

    #[test]
    fn the_hourglass_conserves_time(white in 1..30_u64, black in 1..30_u64, gaps in vec(gap(), 1..60)) {
        let mut game = started(&format!("hourglass {white}s vs hourglass {black}s"));
        for gap in gaps {
            think_and_press(&mut game, gap);
            let sand = game.reading(Color::White).remaining + game.reading(Color::Black).remaining;
            prop_assert_eq!(sand, Duration::from_secs(white + black));
        }
    }

    #[test]
    fn bronstein_and_simple_delay_flag_at_the_same_instant(
        main in 0..30_u32,
        delay in 1..6_u32,
        gaps in vec(gap(), 0..60),
    ) {
        let [bronstein, simple] = ["bronstein", "delay"].map(|method| {
            let mut game = started(&format!("{main}s {method} {delay}s freeze"));
            for &gap in &gaps {
                think_and_press(&mut game, gap);
            }
            game.advance(game.now() + Duration::from_hours(1));
            game.first_flag().map(|color| (color, game.reading(color).flag))
        });
        prop_assert!(bronstein.is_some());
        prop_assert_eq!(bronstein, simple);
    }

    #[test]
    fn each_player_is_charged_their_own_nanoseconds(gaps in vec(gap(), 1..100)) {
        let mut game = started("1h+2s");
        let mut expected = ByColor::from_fn(|_| Duration::from_secs(3602));
        for gap in gaps {
            expected[game.turn()] += Duration::from_secs(2);
            expected[game.turn()] -= gap;
            think_and_press(&mut game, gap);
        }
        prop_assert_eq!(ByColor::from_fn(|color| game.reading(color).remaining), expected);
    }

    #[test]
    fn no_text_makes_the_parsers_panic(text in "(control |set white )?([0-9]{1,3}|[0-9]{22}|[hms+/,.:*'x é]|vs|delay|byoyomi| min | sec |moves|from move |sd/|g/|rest){0,14}") {
        if let Ok(Command::Control(control)) = text.parse() {
            prop_assert_eq!(control.to_string().parse(), Ok(control));
        }
    }
}
