//! Makes games of the players' lines, and checks those against each other.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use flagfall_engine::{Color, Outcome};

use super::line::{Entry, Line};
use crate::event::{Tenths, in_points};
use crate::{Bye, Cell, Decider, Event, EventGame, EventPlayer, EventResult, Round};

/// By player, with the line's number.
pub type Lines = BTreeMap<u32, (usize, Line)>;

fn bye(code: char) -> Bye {
    match code {
        'H' | '=' | 'D' => Bye::Half,
        'F' => Bye::Full,
        'U' | '+' | '1' | 'W' => Bye::Pairing,
        _ => Bye::Zero,
    }
}

pub fn read(event: &mut Event, lines: &Lines) -> Result<(), String> {
    let paired = lines
        .values()
        .filter_map(|(_, line)| line.rounds.iter().rposition(|entry| entry.opponent != 0))
        .max()
        .map_or(0, |last| last + 1);
    crate::check_size(lines.len(), paired, crate::MOST_SEATS_READ)?;
    for (&number, (_, line)) in lines {
        let to_come = (1..)
            .zip(&line.rounds)
            .skip(paired)
            .filter_map(|(round, entry)| Some((round, bye(entry.code.filter(|&code| code != ' ')?))));
        let requested_byes =
            to_come.map(|(round, bye)| (round, if bye == Bye::Pairing { Bye::Full } else { bye })).collect();
        event.players.insert(
            number,
            EventPlayer { person: line.person.clone(), requested_byes, ..EventPlayer::default() },
        );
    }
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
            let game = game(number, own, entry(other), index + 1 == paired)
                .map_err(|problem| here(format!("{problem}; see line {there}")))?;
            round.games.extend(Some(game).filter(|_| number < own.opponent));
        }
        event.rounds.push(round);
    }
    Ok(())
}

/// The game of which player `number`'s line has `own` and the opponent's has `other`.
fn game(number: u32, own: Entry, other: Entry, is_last_round: bool) -> Result<EventGame, String> {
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
        // So Lichess writes a game that is being played.
        ('Z', 'Z') if is_last_round && color.is_some() => None,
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

/// A TRF has no boards, so they go by FIDE's order: the higher score, the sum, and the higher-ranked player.
pub fn put_in_order(event: &mut Event) {
    let score = |(number, cells): (u32, Vec<Cell>)| (number, event.scores(&event.players[&number], &cells));
    let scores: BTreeMap<_, _> = event.cells().into_iter().map(score).collect();
    for (index, round) in event.rounds.iter_mut().enumerate() {
        round.games.sort_by_cached_key(|game| {
            let before = |number: u32| (Reverse(scores[&number][..index].iter().sum::<Tenths>()), number);
            let (higher, lower) =
                (before(game.white).min(before(game.black)), before(game.white).max(before(game.black)));
            (higher.0, lower.0, higher.1)
        });
    }
}

/// Programs differ on whether bonuses, and byes in rounds still to be played, are counted yet.
pub fn check_points(event: &Event, lines: &Lines) -> Result<(), String> {
    let over = event.rounds.iter().take_while(|round| round.is_over()).count();
    for ((at, line), (player, mut cells)) in
        lines.values().zip(event.players.values().zip(event.cells().into_values()))
    {
        cells.extend(player.requested_byes.values().map(|&bye| Cell::Bye(bye)));
        let scores = event.scores(player, &cells);
        let after = |rounds: usize| scores[..rounds].iter().sum::<Tenths>();
        let is_right = |stated: Tenths| {
            (over..=cells.len()).any(|rounds| {
                [0, player.bonus(rounds), player.bonus(usize::MAX)].contains(&(stated - after(rounds)))
            })
        };
        if let Some(stated) = line.points.filter(|&stated| !is_right(stated)) {
            let [stated, counted] = [stated, after(event.rounds_counted())].map(in_points);
            let scoring = if event.points.is_usual() {
                "1 for a win and ½ for a draw. Other scoring needs a record 162 or XXS"
            } else {
                "the file's own points for each result"
            };
            return Err(format!(
                "line {at}: it gives {stated} points, but its results come to {counted}, at {scoring}"
            ));
        }
    }
    Ok(())
}
