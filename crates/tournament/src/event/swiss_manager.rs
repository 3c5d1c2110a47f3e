//! The pairing file from which Swiss-Manager merges results into an event that it already has.

use flagfall_engine::Color;

use super::{Bye, Event};

const HEADER: &str = "Runde;Brett;IdentW;IdentS;NrW;NrS;ErgW;ErgS;Kontumaz;Erg;Mnr;ErgEloW;ErgEloS";

/// The finished games of one round, or of all. It has only numbers, so no name can become a formula.
pub fn swiss_manager_results(event: &Event, only: Option<u32>) -> String {
    let mut lines = vec![HEADER.to_owned()];
    for (number, round) in
        (1..).zip(&event.rounds).filter(|&(number, _)| only.is_none_or(|only| only == number))
    {
        let games = round.games.iter().map(|game| {
            let result = game.result?;
            let [white, black] =
                Color::ALL.map(|color| ["0", "0,5", "1"][result.half_points(color) as usize]);
            let forfeit = if result.is_forfeit() { "K" } else { "" };
            Some(format!("{};{};{white};{black};{forfeit};{white}:{black}{forfeit}", game.white, game.black))
        });
        let byes = round
            .byes
            .iter()
            .filter(|&(_, &bye)| bye == Bye::Pairing)
            .map(|(player, _)| Some(format!("{player};-1;1;1;;1:1")));
        lines.extend(
            (1..)
                .zip(games.chain(byes))
                .filter_map(|(board, row): (u32, _)| Some(format!("{number};{board};0;0;{};0;;", row?))),
        );
    }
    lines.join("\r\n") + "\r\n"
}
