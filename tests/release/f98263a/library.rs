//! The library as f98263a offered it. It has only to compile.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Add, Not};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Duration;

use flagfall::{
    Color, Command, CommandError, Control, ControlError, Game, Moment, Outcome, Phase, Reading, Refusal,
};

/// Compiles if the type has those traits, and the ones that all the types have.
macro_rules! has {
    ($type:ty: $($traits:tt)*) => {
        const _: () = {
            const fn check<T>()
            where
                T: Clone + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static,
                T: $($traits)*,
            {
            }
            check::<$type>();
        };
    };
}

has!(Color: Copy + Hash + Display + Not<Output = Color>);
has!(Command: Display + FromStr<Err = CommandError>);
has!(CommandError: Error + From<ControlError>);
has!(Control: Default + Display + FromStr<Err = ControlError>);
has!(ControlError: Error);
has!(Game: Sized);
has!(Moment: Copy + Default + Hash + Ord + Add<Duration, Output = Moment>);
has!(Outcome: Copy + Hash + Display);
has!(Phase: Copy + Hash);
has!(Reading: Copy + Default);
has!(Refusal: Copy + Error);

const _: fn() -> ExitCode = flagfall::main;

const _: fn(Control) -> Game = Game::new;
const _: fn(&Game) -> &Control = Game::control;
const _: fn(&Game) -> Phase = Game::phase;
const _: fn(&Game) -> Color = Game::turn;
const _: fn(&Game, Color) -> Reading = Game::reading;
const _: fn(&Game) -> Option<Color> = Game::first_flag;
const _: fn(&Game) -> Option<Outcome> = Game::result;
const _: fn(&Game) -> Option<Outcome> = Game::proposed_result;
const _: fn(&Game) -> Option<Moment> = Game::deadline;
const _: fn(&mut Game, Moment) -> bool = Game::advance;
const _: fn(&mut Game, Moment, Command) -> Result<(), Refusal> = Game::apply;

const _: [Moment; 2] = [Moment::ZERO, Moment::from_millis(1)];
const _: fn(u64) -> Moment = Moment::from_millis;
const _: fn(Moment, Moment) -> Duration = Moment::since;

const _: fn(Reading) -> [Duration; 3] = |reading| [reading.remaining, reading.delay, reading.over];
const _: fn(Reading) -> (u32, usize) = |reading| (reading.moves, reading.period);
const _: fn(Reading) -> [bool; 2] = |reading| [reading.overtime, reading.berserk];
const _: fn(Reading) -> Option<Duration> = |reading| reading.flag;

// The one enum that may be matched with no wildcard, so it cannot grow.
const _: fn(Color) = |(Color::White | Color::Black)| ();

const _: &[Phase] = &[Phase::Ready, Phase::Running, Phase::Paused, Phase::Frozen, Phase::Over];

const _: &[Outcome] = &[Outcome::Draw, Outcome::DoubleForfeit];
const _: &[fn(Color) -> Outcome] = &[Outcome::Win, Outcome::WinByForfeit];

const _: &[Command] =
    &[Command::Start, Command::Pause, Command::Reload, Command::Reset, Command::Undo, Command::Dismiss];
const _: &[fn(Control) -> Command] = &[Command::Control, Command::Amend];
const _: &[fn(Color) -> Command] = &[
    Command::Press,
    Command::Illegal,
    Command::Berserk,
    Command::Arrive,
    Command::RevokeIllegal,
    Command::RevokeBerserk,
    Command::Turn,
];
const _: &[fn(Color, Duration) -> Command] = &[Command::Set, Command::Add, Command::Deduct];
const _: &[fn(Option<Duration>) -> Command] = &[Command::DefaultTime, Command::FirstMove];
const _: fn(Option<Outcome>) -> Command = Command::Result;
const _: fn(Color, u32) -> Command = Command::Moves;

const _: &[CommandError] = &[CommandError::TooLong];
const _: fn(String) -> CommandError = CommandError::Unknown;
const _: fn(ControlError) -> CommandError = CommandError::Control;
const _: fn(CommandError) -> Option<(&'static str, String)> = |error| match error {
    CommandError::Expected { what, found, .. } => Some((what, found)),
    _ => None,
};

const _: &[ControlError] = &[
    ControlError::NoTime,
    ControlError::EmptyRepeat,
    ControlError::SidesDiffer,
    ControlError::OvertimeAfterBonus,
    ControlError::MoveCount,
    ControlError::ByoyomiCount,
    ControlError::TooManyPeriods,
    ControlError::TooMuchTime,
    ControlError::TooLong,
];
const _: &[fn(String) -> ControlError] = &[ControlError::UnknownWord, ControlError::Unclear];
const _: fn(ControlError) -> Option<(&'static str, usize, String)> = |error| match error {
    ControlError::Expected { what, column, found, .. } => Some((what, column, found)),
    _ => None,
};
const _: fn(ControlError) -> Option<[String; 3]> = |error| match error {
    ControlError::AmbiguousUnit { number, as_seconds, as_minutes, .. } => {
        Some([number, as_seconds, as_minutes])
    }
    _ => None,
};

const _: &[Refusal] = &[
    Refusal::Unfinished,
    Refusal::Running,
    Refusal::AlreadyRunning,
    Refusal::NotRunning,
    Refusal::Frozen,
    Refusal::Over,
    Refusal::NoResult,
    Refusal::Gong,
    Refusal::TooMuchTime,
    Refusal::TooManyMoves,
    Refusal::NotStarted,
    Refusal::Started,
    Refusal::NoPress,
    Refusal::NoProposal,
    Refusal::NoBerserk,
    Refusal::AmendGong,
    Refusal::HistoryFull,
];
const _: &[fn(Color) -> Refusal] = &[
    Refusal::OutOfTurn,
    Refusal::Flagged,
    Refusal::NothingToReload,
    Refusal::NothingToRevoke,
    Refusal::PeriodSpent,
    Refusal::BerserkTooLate,
];
const _: fn(Color, Duration) -> Refusal = Refusal::NotEnoughTime;
// Hidden from the documentation, but public.
const _: &[Refusal] = &[Refusal::InMenu, Refusal::OtherGame, Refusal::RemotePress, Refusal::NoBluetooth];
