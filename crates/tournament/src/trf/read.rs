//! Reads a whole file, and checks its lines against each other.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use flagfall_engine::{Color, Control, Outcome};

use super::line::{self, Entry, Line};
use super::{FIRST_ROUND, ROUND_WIDTH, control};
use crate::event::standings::{CAPPED_FROM, points};
use crate::{
    Bye, Cell, Decider, Event, EventGame, EventPlayer, EventResult, MOST_ROUNDS, Round, System, date,
};

/// By player, with the line's number.
type Lines = BTreeMap<u32, (usize, Line)>;

pub fn is_trf(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("001 "))
}

pub fn read(text: &str) -> Result<Event, String> {
    let (mut event, mut lines) = (Event { numbered: true, ..Event::default() }, Lines::new());
    let mut headers = BTreeMap::new();
    for (at, text) in (1..).zip(text.lines()) {
        let (code, rest) = text.split_at_checked(3).unwrap_or((text, ""));
        match code.to_uppercase().as_str() {
            "001" => {
                let line = line::read(text).map_err(|problem| format!("line {at}: {problem}"))?;
                if let Some((first, Line { number, .. })) = lines.insert(line.number, (at, line)) {
                    return Err(format!("line {at}: player {number} is on line {first} too"));
                }
            }
            // These are written afresh.
            code @ ("012" | "022" | "032" | "042" | "052" | "062" | "072" | "102" | "132" | "142" | "222"
            | "XXR") => {
                headers.insert(code.to_owned(), (at, rest));
            }
            code if code.len() == 3
                && code.bytes().all(|byte| byte.is_ascii_alphanumeric())
                && rest.starts_with(' ')
                && code != "DDD" =>
            {
                event.other_records.push(text.trim_end().to_owned());
            }
            _ if text.trim_start().starts_with("001 ") => {
                return Err(format!("line {at}: a player's record must begin in column 1"));
            }
            // Rulers, comments and blank lines.
            _ => {}
        }
    }
    if lines.is_empty() {
        return Err("it has no player: a TRF has a line beginning with 001 for each".into());
    }
    read_rounds(&mut event, &lines)?;
    check_points(&event, &lines)?;
    read_headers(&mut event, &headers)?;
    event.seat_all();
    Ok(event)
}

fn bye(code: char) -> Bye {
    match code {
        'H' | '=' | 'D' => Bye::Half,
        'F' => Bye::Full,
        'U' | '+' | '1' | 'W' => Bye::Pairing,
        _ => Bye::Zero,
    }
}

fn read_rounds(event: &mut Event, lines: &Lines) -> Result<(), String> {
    let paired = lines
        .values()
        .filter_map(|(_, line)| line.rounds.iter().rposition(|entry| entry.opponent != 0))
        .max()
        .map_or(0, |last| last + 1);
    for (&number, (_, line)) in lines {
        let to_come =
            (1..).zip(&line.rounds).skip(paired).filter_map(|(round, entry)| Some((round, bye(entry.code?))));
        let requested_byes =
            to_come.map(|(round, bye)| (round, if bye == Bye::Pairing { Bye::Full } else { bye })).collect();
        event.players.insert(
            number,
            EventPlayer { person: line.person.clone(), requested_byes, ..EventPlayer::default() },
        );
    }
    let mut scores: BTreeMap<u32, u32> = lines.keys().map(|&number| (number, 0)).collect();
    for index in 0..paired {
        let entry = |line: &Line| line.rounds.get(index).copied().unwrap_or(Entry::BLANK);
        let mut round = Round::default();
        for (&number, (at, line)) in lines {
            let (own, here) =
                (entry(line), |problem: String| format!("line {at}, round {}: {problem}", index + 1));
            if own.opponent == 0 {
                round.byes.extend(own.code.map(|code| (number, bye(code))));
                continue;
            }
            let (there, other) = lines
                .get(&own.opponent)
                .filter(|_| own.opponent != number)
                .ok_or_else(|| here(format!("player {number} cannot meet player {}", own.opponent)))?;
            let game = game(number, own, entry(other))
                .map_err(|problem| here(format!("{problem}; see line {there}")))?;
            round.games.extend(Some(game).filter(|_| number < own.opponent));
        }
        // A TRF has no boards, so they go by FIDE's order: the higher score, the sum, and the higher-ranked player.
        round.games.sort_by_cached_key(|game| {
            let [higher, lower] = {
                let mut both = [game.white, game.black].map(|number| (Reverse(scores[&number]), number));
                both.sort_unstable();
                both
            };
            (higher.0, lower.0, higher.1)
        });
        for (number, score) in &mut scores {
            *score += entry(&lines[number].1).code.map_or(0, |code| Cell::Bye(bye(code)).half_points());
        }
        event.rounds.push(round);
    }
    Ok(())
}

/// The game of which player `number`'s line has `own` and the opponent's has `other`.
fn game(number: u32, own: Entry, other: Entry) -> Result<EventGame, String> {
    let opponent = own.opponent;
    if other.opponent != number {
        return Err(format!("player {number} meets player {opponent}, who does not meet player {number}"));
    }
    let color = match (own.color, other.color) {
        (Some(own), Some(other)) if own == other => {
            return Err(format!("players {number} and {opponent} both have {own}"));
        }
        (own, other) => own.or(other.map(|color| !color)),
    };
    let side = color.unwrap_or(if number < opponent { Color::White } else { Color::Black });
    let codes = (own.code.unwrap_or(' '), other.code.unwrap_or(' '));
    let penalty = match codes {
        ('0', '0') | ('L', 'L') => Some(None),
        ('=', '0') | ('D', 'L') => Some(Some(side)),
        ('0', '=') | ('L', 'D') => Some(Some(!side)),
        _ => None,
    };
    let outcome = match codes {
        _ if penalty.is_some() => None,
        (' ', ' ') => None,
        ('1', '0') | ('W', 'L') => Some(Outcome::Win(side)),
        ('0', '1') | ('L', 'W') => Some(Outcome::Win(!side)),
        ('=', '=') | ('D', 'D') => Some(Outcome::Draw),
        ('+', '-' | 'Z' | ' ') => Some(Outcome::WinByForfeit(side)),
        ('-' | 'Z' | ' ', '+') => Some(Outcome::WinByForfeit(!side)),
        ('-' | 'Z', '-' | 'Z') => Some(Outcome::DoubleForfeit),
        (own, other) => {
            return Err(format!(
                "player {number}'s result {own:?} does not go with player {opponent}'s {other:?}"
            ));
        }
    };
    if color.is_none() && !matches!(outcome, Some(Outcome::WinByForfeit(_) | Outcome::DoubleForfeit)) {
        return Err(format!("the game of players {number} and {opponent} has no colors"));
    }
    let (white, black) = if side == Color::White { (number, opponent) } else { (opponent, number) };
    let (result, mut link) =
        (penalty.map(EventResult::Penalty).or(outcome.map(Into::into)), crate::Link::default());
    if result.is_some() {
        link.rule(outcome);
    }
    Ok(EventGame {
        white,
        black,
        result,
        unrated: "WDL".contains(codes.0),
        decided_by: result.and(Some(Decider::Arbiter)),
        link,
        ..EventGame::default()
    })
}

/// Programs differ on whether byes in rounds still to be played are counted yet.
fn check_points(event: &Event, lines: &Lines) -> Result<(), String> {
    let over = event.rounds.iter().take_while(|round| round.is_over()).count();
    for ((at, line), (player, mut cells)) in
        lines.values().zip(event.players.values().zip(event.cells().into_values()))
    {
        let counted = points(&cells[..event.rounds_counted()]);
        cells.extend(player.requested_byes.values().map(|&bye| Cell::Bye(bye)));
        if let Some(stated) = line
            .half_points
            .filter(|&stated| !(over..=cells.len()).any(|rounds| points(&cells[..rounds]) == stated))
        {
            let [stated, counted] = [stated, counted].map(|halves| f64::from(halves) / 2.0);
            return Err(format!(
                "line {at}: it gives {stated} points, but its results come to {counted}, at 1 for a win and ½ for a draw"
            ));
        }
    }
    Ok(())
}

/// Whether the file that an event was read from says what kind of event it is.
pub fn names_system(event: &Event) -> bool {
    let mut kinds = event
        .other_records
        .iter()
        .filter_map(|record| record.strip_prefix("092").or(record.strip_prefix("192")));
    kinds.any(|kind| !kind.trim().is_empty())
}

fn read_headers(event: &mut Event, headers: &BTreeMap<String, (usize, &str)>) -> Result<(), String> {
    let header = |code: &str| {
        headers.get(code).map(|&(at, text)| (at, text.trim())).filter(|(_, text)| !text.is_empty())
    };
    let text = |code| {
        header(code)
            .map(|(_, text)| text.replace(char::is_control, " ").chars().take(200).collect())
            .unwrap_or_default()
    };
    let record = |code| {
        event
            .other_records
            .iter()
            .find_map(|record| record.strip_prefix(code))
            .unwrap_or_default()
            .to_lowercase()
    };
    let (kind, in_words) = (record("092") + &record("192"), record("122"));
    let (paired, settings) = (event.round(), &mut event.settings);
    (settings.name, settings.city, settings.federation, settings.arbiter) =
        (text("012"), text("022"), text("032"), text("102"));
    if kind.contains("robin") || kind.contains("berger") {
        settings.system = System::RoundRobin;
    }
    if let Some((at, text)) = header("042") {
        // Only the edition of the tie-break rules hangs on it.
        let readings = date::readings(text);
        let start = readings
            .first()
            .filter(|&&first| readings.iter().all(|&other| (other < CAPPED_FROM) == (first < CAPPED_FROM)));
        settings.start =
            Some(*start.ok_or_else(|| {
                format!("line {at}: the date {text:?} is not clear; write it as YYYY/MM/DD")
            })?);
    }
    let end = header("052").and_then(|(_, text)| date::readings(text).first().copied());
    settings.end = end.filter(|&end| settings.start.is_none_or(|start| start <= end));
    let coded = header("222").and_then(|(_, code)| control::read(code));
    settings.control = coded
        .or_else(|| in_words.parse::<Control>().ok())
        .map(|control| control.to_string())
        .unwrap_or_default();
    settings.rounds = paired;
    for (at, text) in ["142", "XXR"].into_iter().filter_map(header) {
        let rounds = text.parse().ok().filter(|rounds| (paired..=MOST_ROUNDS).contains(rounds));
        settings.rounds = rounds.ok_or_else(|| {
            format!("line {at}: the number of rounds is {text:?}, but must be from {paired} to {MOST_ROUNDS}")
        })?;
    }
    if let Some((at, text)) = header("062")
        && let Some(stated) = text
            .split(|letter: char| !letter.is_ascii_digit())
            .next()
            .and_then(|count| count.parse::<usize>().ok())
        && stated > event.players.len()
    {
        return Err(format!(
            "line {at}: it gives {stated} players, but the file has {}; is it cut short?",
            event.players.len()
        ));
    }
    let dates: Vec<char> =
        headers.get("132").map(|(_, text)| text.chars().skip(FIRST_ROUND - 3).collect()).unwrap_or_default();
    for (round, text) in event.rounds.iter_mut().zip(dates.chunks(ROUND_WIDTH)) {
        round.date = date::readings(&text.iter().collect::<String>()).first().copied();
    }
    Ok(())
}
