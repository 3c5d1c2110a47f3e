//! The records that bear on the standings: points for each result, bonuses and fines, and tie-breaks.

use flagfall_engine::Color::{Black, White};

use super::read::{Report, Use};
use super::record::{self, Record, worth};
use crate::event::{Adjustment, Points, Scored, Tenths, in_points};
use crate::{Bye, Event, Import, System, TieBreak, TieBreaks, quoted};

const WINS: [Scored; 4] =
    [Scored::Win(White), Scored::Win(Black), Scored::ForfeitWin, Scored::Bye(Bye::Full)];
const DRAWS: [Scored; 3] = [Scored::Draw(White), Scored::Draw(Black), Scored::Bye(Bye::Half)];
const LOSSES: [Scored; 2] = [Scored::Loss(White), Scored::Loss(Black)];
const ABSENCES: [Scored; 2] = [Scored::Bye(Bye::Zero), Scored::ForfeitLoss];
const PAIRING_BYE: [Scored; 1] = [Scored::Bye(Bye::Pairing)];

/// The letters of record 162.
const FIDE: [(&str, &[Scored]); 5] =
    [("W", &WINS), ("D", &DRAWS), ("L", &LOSSES), ("A", &ABSENCES), ("P", &PAIRING_BYE)];
/// The codes of record XXS, besides `W` and `D`.
const JAVAFO: [(&str, Scored); 12] = [
    ("WW", Scored::Win(White)),
    ("BW", Scored::Win(Black)),
    ("WD", Scored::Draw(White)),
    ("BD", Scored::Draw(Black)),
    ("WL", Scored::Loss(White)),
    ("BL", Scored::Loss(Black)),
    ("FW", Scored::ForfeitWin),
    ("FL", Scored::ForfeitLoss),
    ("ZPB", Scored::Bye(Bye::Zero)),
    ("HPB", Scored::Bye(Bye::Half)),
    ("FPB", Scored::Bye(Bye::Full)),
    ("PAB", Scored::Bye(Bye::Pairing)),
];
/// The round of a bonus that does not count for pairing.
const AFTER_ALL_ROUNDS: u32 = 999;
const MOST_ADJUSTMENTS: usize = 20;

/// `None` for any other record.
pub fn read(record: &Record, report: &mut Report) -> Result<Option<Use>, String> {
    let points = &mut report.event.points;
    match record.code.as_str() {
        "162" => read_fide_points(record, points)?,
        "XXS" => read_javafo_points(record, points)?,
        // Those of bbpPairings.
        "BBW" => set_with_pairing_bye(points, worth(record.value())?),
        "BBD" => set(points, &DRAWS, worth(record.value())?),
        "BBL" => set(points, &LOSSES, worth(record.value())?),
        "BBZ" => set(points, &ABSENCES[..1], worth(record.value())?),
        "BBF" => set(points, &ABSENCES[1..], worth(record.value())?),
        "BBU" => set(points, &PAIRING_BYE, worth(record.value())?),
        "299" => return read_abnormal_points(record, &mut report.event).map(Some),
        "202" | "212" => return Ok(Some(read_tie_breaks(record, report))),
        _ => return Ok(None),
    }
    Ok(Some(Use::Taken("points for each result".into())))
}

fn set(points: &mut Points, all: &[Scored], tenths: Tenths) {
    for &scored in all {
        *points.of_mut(scored) = tenths;
    }
}

/// That bye is worth a win, unless it has been given a worth of its own.
fn set_with_pairing_bye(points: &mut Points, win: Tenths) {
    if points.of(PAIRING_BYE[0]) == points.for_a_win() {
        set(points, &PAIRING_BYE, win);
    }
    set(points, &WINS, win);
}

fn read_fide_points(record: &Record, points: &mut Points) -> Result<(), String> {
    let text = record.value().to_uppercase();
    let mut values = text.split(char::is_alphabetic);
    if values.next() != Some("") {
        return Err("each number must follow a letter, as in W 3.0".into());
    }
    let mut given: Vec<_> = text.matches(char::is_alphabetic).zip(values).collect();
    given.sort_by_key(|&(letter, _)| letter != "W");
    for (letter, value) in given {
        match FIDE.iter().find(|(own, _)| *own == letter) {
            Some(("W", _)) => set_with_pairing_bye(points, worth(value.trim())?),
            Some((_, all)) => set(points, all, worth(value.trim())?),
            // A game whose result is not known yet stays in progress here.
            None if letter == "X" => {}
            None => return Err(format!("{letter} is none of W, D, L, A, P and X")),
        }
    }
    Ok(())
}

fn read_javafo_points(record: &Record, points: &mut Points) -> Result<(), String> {
    for word in record.value().to_uppercase().split_whitespace() {
        let unknown = || format!("{} is not a code with its points, such as W=3", quoted(word));
        let (code, value) = word.split_once('=').ok_or_else(unknown)?;
        let one = JAVAFO.iter().find(|(own, _)| *own == code).map(|(_, scored)| std::slice::from_ref(scored));
        let several = FIDE[..2].iter().find(|(own, _)| *own == code).map(|&(_, all)| all);
        set(points, one.or(several).ok_or_else(unknown)?, worth(value)?);
    }
    Ok(())
}

fn read_abnormal_points(record: &Record, event: &mut Event) -> Result<Use, String> {
    let (kind, tenths) = (record.columns(5, 5).to_uppercase(), worth(record.columns(13, 17))?);
    let round = record.columns(19, 22);
    let round = match round.parse().unwrap_or(u32::from(!round.is_empty())) {
        0 | AFTER_ALL_ROUNDS => None,
        _ => Some(record::round(round)?),
    };
    let numbers = record::players(record::words(record.columns(23, usize::MAX)), &event.players)?;
    if numbers.is_empty() {
        let all: &[Scored] = match (kind.as_str(), round) {
            ("W", None) => &WINS[..2],
            ("D", None) => &DRAWS[..2],
            ("L", None) => &LOSSES,
            ("+", None) => &WINS[2..3],
            ("F", None) => &WINS[3..],
            ("H", None) => &DRAWS[2..],
            ("Z", None) => &ABSENCES[..1],
            ("-", None) => &ABSENCES[1..],
            _ => return Err("no player is named".into()),
        };
        set(&mut event.points, all, tenths);
        return Ok(Use::Taken("points for each result".into()));
    }
    for number in numbers {
        let replaces = match round {
            _ if kind.is_empty() => None,
            Some(round) => Some(
                event.cell(round, number).ok_or_else(|| format!("round {round} has not been paired"))?.code(),
            ),
            None => return Err("the round of that result is missing".into()),
        };
        let adjustments = &mut event.players.entry(number).or_default().adjustments;
        if adjustments.len() == MOST_ADJUSTMENTS {
            return Err(format!("a player may have {MOST_ADJUSTMENTS} of these at most"));
        }
        adjustments.push(Adjustment { round, replaces, tenths });
    }
    Ok(Use::Taken("points that the arbiter has given or taken".into()))
}

/// Up to the first that is not known, as skipping one would part players wrongly.
fn read_tie_breaks(record: &Record, report: &mut Report) -> Use {
    let mut order = Vec::new();
    for (index, word) in record.words().enumerate() {
        let code = word.to_uppercase().replace(['-', '#'], "/").replace(":GP", "");
        // In a round robin, forfeits count as games anyway.
        let code =
            code.strip_suffix("/P").filter(|_| report.system == Some(System::RoundRobin)).unwrap_or(&code);
        match TieBreak::with_code(code) {
            Some(_) if index == 0 && record.code == "212" => {
                report.import.note(format!(
                    "The standings go by points first, though record 212 begins with {}",
                    quoted(word)
                ));
                order.extend(TieBreak::with_code(code));
            }
            Some(tie_break) => order.extend(Some(tie_break).filter(|tie_break| !order.contains(tie_break))),
            None if code == "PTS" => {}
            None if order.is_empty() => {
                let word = quoted(word);
                report.import.note(format!(
                    "The file's order of tie-breaks is not followed, as Flagfall does not know {word}"
                ));
                return Use::Ignored("its first tie-break is not known".into());
            }
            None => {
                let word = quoted(word);
                report.import.note(format!("The file's order of tie-breaks is not followed from {word} on, as Flagfall does not know that one"));
                break;
            }
        }
    }
    let codes: Vec<_> = order.iter().map(|tie_break| tie_break.code()).collect();
    let what = format!("tie-breaks, {}", if codes.is_empty() { "none".into() } else { codes.join(", ") });
    report.event.settings.tie_breaks = TieBreaks(if order.is_empty() { vec![TieBreak::None] } else { order });
    Use::TakenAndKept(what)
}

pub fn note_limits(event: &Event, import: &mut Import) {
    let points = event.points;
    if !points.is_usual() {
        let [win, draw, loss, _, bye] = FIDE.map(|(_, all)| in_points(points.of(all[0])));
        import.note(format!("A win is worth {win}, a draw {draw}, a loss {loss} and the pairing bye {bye}"));
    }
    if !FIDE.iter().all(|(_, all)| all.iter().all(|&scored| points.of(scored) == points.of(all[0]))) {
        import.note("The points differ by color, or for byes or forfeits. JaVaFo can pair such an event, and gacrux cannot");
    }
}

/// The records that tell another program how the event is scored.
pub fn write(event: &Event) -> Vec<String> {
    let (points, mut records) = (event.points, Vec::new());
    if !points.is_usual() {
        let fide = FIDE.map(|(letter, all)| format!("{letter}{:4.1}", in_points(points.of(all[0]))));
        let javafo = JAVAFO.map(|(code, scored)| format!("{code}={:.1}", in_points(points.of(scored))));
        records.extend([format!("162  {}", fide.join("    ")), format!("XXS {}", javafo.join(" "))]);
    }
    for (&number, player) in &event.players {
        for &Adjustment { round, replaces, tenths } in &player.adjustments {
            let stands = |code| {
                round.and_then(|round| event.cell(round, number)).is_some_and(|cell| cell.code() == code)
            };
            let kind = match replaces {
                Some(code) if !stands(code) => continue,
                Some('1' | 'U') => 'W',
                Some('=') => 'D',
                Some('0') => 'L',
                other => other.unwrap_or(' '),
            };
            let (points, round) = (in_points(tenths), round.unwrap_or(AFTER_ALL_ROUNDS));
            records.push(format!("299 {kind}       {points:5.1}  {round:3} {number:4}"));
        }
    }
    records
}
