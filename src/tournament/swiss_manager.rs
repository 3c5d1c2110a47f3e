//! The pairing file from which Swiss-Manager merges results into an event that it already has.

use super::{Bye, Event};
use crate::engine::{Color, Outcome};

const HEADER: &str = "Runde;Brett;IdentW;IdentS;NrW;NrS;ErgW;ErgS;Kontumaz;Erg;Mnr;ErgEloW;ErgEloS";

/// Of one round, or of all. It has only numbers, so no name can become a formula.
pub fn swiss_manager_results(event: &Event, only: Option<u32>) -> String {
    let mut lines = vec![HEADER.to_owned()];
    for (number, round) in
        (1..).zip(&event.rounds).filter(|&(number, _)| only.is_none_or(|only| only == number))
    {
        let games = round.games.iter().map(|game| {
            let (white, black, forfeit) = match game.result.map(|score| score.0) {
                None => ("0", "0", ""),
                Some(Outcome::Win(Color::White)) => ("1", "0", ""),
                Some(Outcome::Win(Color::Black)) => ("0", "1", ""),
                Some(Outcome::Draw) => ("0,5", "0,5", ""),
                Some(Outcome::WinByForfeit(Color::White)) => ("1", "0", "K"),
                Some(Outcome::WinByForfeit(Color::Black)) => ("0", "1", "K"),
                Some(Outcome::DoubleForfeit) => ("0", "0", "K"),
            };
            format!("{};{};{white};{black};{forfeit};{white}:{black}{forfeit}", game.white, game.black)
        });
        let byes = round
            .byes
            .iter()
            .filter(|&(_, &bye)| bye == Bye::Pairing)
            .map(|(player, _)| format!("{player};-1;1;1;;1:1"));
        lines.extend(
            (1..)
                .zip(games.chain(byes))
                .map(|(board, row): (u32, _)| format!("{number};{board};0;0;{row};0;;")),
        );
    }
    lines.join("\r\n") + "\r\n"
}
