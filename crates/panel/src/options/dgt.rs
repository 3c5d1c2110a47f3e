//! The option lists of the DGT 2000 and 2010.

use super::form::Ask::{Each, Once};
use super::form::{Ask, Form, Method};
use crate::field::Slot::{Block, ByoyomiPeriods, ByoyomiTime, Moves, PerMove, Time};

#[derive(Clone, Copy)]
pub enum Row {
    Fixed(&'static str),
    /// A time that could not be confirmed from DGT's own documents.
    Unconfirmed(&'static str),
    Manual(Form),
}

use Row::{Fixed, Manual, Unconfirmed};

const fn manual(name: &'static str, method: Method, asks: &'static [Ask]) -> Row {
    Manual(Form { name, method, asks })
}

const TIMES: Ask = Each(Time(0));
const SECOND: Ask = Once(Time(1));
const THIRD: Ask = Once(Time(2));

const ONE_PERIOD: Row = manual("one period", Method::Plain, &[TIMES]);
const TWO_PERIODS: Row = manual("two periods", Method::Plain, &[TIMES, SECOND]);
const THREE_PERIODS: Row = manual("three periods", Method::Plain, &[TIMES, SECOND, THIRD]);
const REPEATING: Row = manual("repeating period", Method::Repeat, &[TIMES, SECOND]);
const FIDE_RAPID: Row = manual("FIDE rapid", Method::FischerAfter, &[TIMES, Each(PerMove)]);
const FIDE_TOURNAMENT: Row = manual("FIDE tournament", Method::FischerAfter, &[TIMES, SECOND, Once(PerMove)]);
const FISCHER_IN_SECOND: Row =
    manual("Fischer in period 2", Method::FischerAtEnd, &[TIMES, SECOND, Once(PerMove)]);
const FISCHER_IN_THIRD: Row =
    manual("Fischer in period 3", Method::FischerAtEnd, &[TIMES, SECOND, THIRD, Once(PerMove)]);
const BRONSTEIN: Row = manual("Bronstein", Method::Bronstein, &[TIMES, Each(PerMove)]);
const FISCHER: Row = manual("Fischer", Method::Fischer, &[TIMES, Each(PerMove)]);
const TOURNAMENT: Row = manual(
    "Fischer tournament",
    Method::Tournament,
    &[TIMES, Once(PerMove), Once(Moves(0)), SECOND, Once(Moves(1)), THIRD, Once(Moves(2)), Once(Time(3))],
);
const BYOYOMI: Row = manual("byo-yomi", Method::Byoyomi, &[TIMES, Once(ByoyomiTime), Once(ByoyomiPeriods)]);
const CANADIAN: Row = manual("Canadian", Method::Canadian, &[TIMES, Once(Block)]);
const HOURGLASS: Row = manual("hourglass", Method::Hourglass, &[TIMES]);
const GONG: Row = manual("gong", Method::Gong, &[Once(Time(0))]);
const UPCOUNT: Row = manual("upcount", Method::Upcount, &[TIMES]);

pub const DGT_2000: [Row; 32] = [
    Fixed("5m"),
    Unconfirmed("25m"),
    ONE_PERIOD,
    Unconfirmed("2h, 1h"),
    TWO_PERIODS,
    Unconfirmed("2h, 1h, 30m"),
    THREE_PERIODS,
    Unconfirmed("2h, 1h repeat"),
    REPEATING,
    Unconfirmed("20m, 0s+10s"),
    Unconfirmed("25m, 0s+10s"),
    Unconfirmed("1h, 0s+30s"),
    Unconfirmed("2h, 0s+30s"),
    FIDE_RAPID,
    Unconfirmed("2h, 30m, 0s+30s"),
    Unconfirmed("2h, 1h, 0s+30s"),
    FIDE_TOURNAMENT,
    Unconfirmed("5m bronstein 3s"),
    Unconfirmed("25m bronstein 10s"),
    BRONSTEIN,
    Unconfirmed("3m+2s"),
    Unconfirmed("25m+10s"),
    FISCHER,
    Unconfirmed("40/90m+30s, 30m+30s"),
    TOURNAMENT,
    Unconfirmed("1h byoyomi 1x20s"),
    Unconfirmed("2h byoyomi 1x30s"),
    BYOYOMI,
    Unconfirmed("hourglass 1m"),
    HOURGLASS,
    Unconfirmed("gong 10s"),
    GONG,
];

pub const DGT_2010: [Row; 36] = [
    Fixed("5m"),
    Fixed("25m"),
    ONE_PERIOD,
    Fixed("2h, 30m"),
    TWO_PERIODS,
    Fixed("2h, 1h, 30m"),
    THREE_PERIODS,
    Fixed("2h, 1h repeat"),
    REPEATING,
    Unconfirmed("25m, 5m+10s"),
    Unconfirmed("2h, 15m+30s"),
    FISCHER_IN_SECOND,
    Unconfirmed("2h, 1h, 15m+30s"),
    FISCHER_IN_THIRD,
    Fixed("3m+2s"),
    Fixed("25m+10s"),
    Fixed("90m+30s"),
    FISCHER,
    Fixed("90m+30s, 15m+30s"),
    Unconfirmed("90m+30s, 30m+30s"),
    TOURNAMENT,
    Fixed("5m bronstein 3s"),
    Unconfirmed("25m bronstein 10s"),
    Unconfirmed("1h55m bronstein 5s"),
    BRONSTEIN,
    Unconfirmed("1h byoyomi 1x20s"),
    Unconfirmed("2h byoyomi 1x30s"),
    BYOYOMI,
    Fixed("1h canadian 5m"),
    CANADIAN,
    Unconfirmed("hourglass 1m"),
    HOURGLASS,
    Fixed("gong 10s"),
    GONG,
    Unconfirmed("25m upcount"),
    UPCOUNT,
];
