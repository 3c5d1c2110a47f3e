//! Cuts a file into games, and each main line into plies.

use std::collections::VecDeque;
use std::ops::Range;

use encoding_rs::WINDOWS_1252;

use super::{Flaw, PgnGame, Ply};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const ENDINGS: [(&str, &str); 6] = [
    ("1-0", "1-0"),
    ("0-1", "0-1"),
    ("1/2-1/2", "1/2-1/2"),
    ("1/2", "1/2-1/2"),
    ("½-½", "1/2-1/2"),
    ("*", "*"),
];

pub fn scan(file: &[u8]) -> Vec<PgnGame> {
    each_game(file).collect()
}

/// One at a time, for a caller that need not keep every ply.
pub fn each_game(file: &[u8]) -> impl Iterator<Item = PgnGame> {
    let mut scanner = Scanner { file, at: 0, counted: (0, 1), games: VecDeque::new(), open: Open::default() };
    std::iter::from_fn(move || {
        // The latest is held back, as whatever follows the last game is part of it.
        while scanner.games.len() < 2 && scanner.at < file.len() {
            scanner.token();
        }
        if scanner.at >= file.len() {
            scanner.finish();
        }
        scanner.games.pop_front()
    })
}

struct Scanner<'a> {
    file: &'a [u8],
    at: usize,
    /// An offset, and its line.
    counted: (usize, usize),
    games: VecDeque<PgnGame>,
    open: Open,
}

/// The game being read.
#[derive(Default)]
struct Open {
    game: PgnGame,
    /// How many variations are open.
    depth: usize,
    first_move_number: Option<usize>,
}

impl Open {
    fn is_a_game(&self) -> bool {
        !self.game.tags.is_empty() || !self.game.plies.is_empty()
    }
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

fn text(bytes: &[u8]) -> String {
    std::str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode(bytes).0.into_owned(), str::to_owned)
}

impl Scanner<'_> {
    fn token(&mut self) {
        let (start, rest) = (self.at, &self.file[self.at..]);
        match rest[0] {
            // Files that were joined have a mark in the middle, and DOS ended a file with 0x1a.
            _ if rest.starts_with(BYTE_ORDER_MARK) => self.at += BYTE_ORDER_MARK.len(),
            ..=b' ' => self.at += 1,
            b';' => self.skip_until(is_line_end),
            b'%' if start == 0 || is_line_end(self.file[start - 1]) => self.skip_until(is_line_end),
            b'[' => self.tag(),
            b'{' => self.comment(),
            b'(' => (self.at, self.open.depth) = (start + 1, self.open.depth + 1),
            b')' if self.open.depth > 0 => (self.at, self.open.depth) = (start + 1, self.open.depth - 1),
            _ => {
                self.at += 1;
                self.skip_until(|byte| byte <= b' ' || b"{}()[];$".contains(&byte));
                if self.open.depth == 0 {
                    self.word(start);
                }
            }
        }
    }

    fn skip_until(&mut self, stop: impl Fn(u8) -> bool) {
        self.at += self.file[self.at..].iter().take_while(|&&byte| !stop(byte)).count();
    }

    fn flaw(&mut self, at: usize, problem: impl Into<String>) {
        // A lone CR ends a line too.
        let ends_line = |&at: &usize| {
            self.file[at] == b'\n' || self.file[at] == b'\r' && self.file.get(at + 1) != Some(&b'\n')
        };
        self.counted =
            (at.max(self.counted.0), self.counted.1 + (self.counted.0..at).filter(ends_line).count());
        self.open.game.flaw.get_or_insert_with(|| Flaw { line: self.counted.1, problem: problem.into() });
    }

    fn close(&mut self, end: usize) {
        if self.open.depth > 0 {
            self.flaw(end.saturating_sub(1), "a variation is not closed");
        }
        let span = self.games.back().map_or(0, |game| game.span.end)..end;
        self.games.push_back(PgnGame { span, ..std::mem::take(&mut self.open).game });
    }

    fn finish(&mut self) {
        if self.open.is_a_game() {
            self.close(self.file.len());
        } else if let Some(last) = self.games.back_mut() {
            last.span.end = self.file.len();
        }
    }

    fn tag(&mut self) {
        let start = self.at;
        let pair = read_tag(&self.file[start..]);
        let repeated = pair.as_ref().is_some_and(|((name, _), _)| {
            name == "Event" && self.open.game.tags.iter().any(|(earlier, _)| earlier == name)
        });
        let game = &self.open.game;
        if game.tags.is_empty() && game.ending.is_none() {
            // Whatever came before was a title.
            self.open = Open::default();
        } else if repeated || game.ending.is_some() || !game.plies.is_empty() {
            self.close(start);
        }
        if let Some((pair, length)) = pair {
            self.open.game.tags.push(pair);
            self.at += length;
        } else {
            self.skip_until(is_line_end);
            self.flaw(start, "a tag is not of the form [Name \"value\"]");
            self.open.game.tags.push(Default::default());
        }
    }

    fn comment(&mut self) {
        let start = self.at;
        // An unclosed comment must not swallow the games after it.
        let ends = |&at: &usize| {
            self.file[at] == b'}'
                || is_line_end(self.file[at]) && self.file[at + 1..].starts_with(b"[Event \"")
        };
        self.at = (start..self.file.len()).find(ends).unwrap_or(self.file.len());
        if self.file.get(self.at) != Some(&b'}') {
            return self.flaw(start, "a comment is not closed");
        }
        self.at += 1;
        if let Some(ply) = self
            .open
            .game
            .plies
            .last_mut()
            .filter(|_| self.open.depth == 0 && self.open.game.ending.is_none())
        {
            ply.clk.extend(commands(self.file, start..self.at, b"[%clk"));
            ply.emt.extend(commands(self.file, start..self.at, b"[%emt"));
        }
    }

    fn word(&mut self, start: usize) {
        let word = text(&self.file[start..self.at]).replace('–', "-");
        if let Some(&(_, ending)) = ENDINGS.iter().find(|(spelling, _)| *spelling == word) {
            self.open.game.ending.get_or_insert(ending);
            return;
        }
        let digits =
            if word.starts_with("0-0") { 0 } else { word.bytes().take_while(u8::is_ascii_digit).count() };
        let (number, rest) = word.split_at(digits);
        let rest = rest.trim_start_matches(['.', '…']);
        if self.open.game.ending.is_some() {
            if number.is_empty() || !word[digits..].starts_with('.') {
                return;
            }
            // Another game, with no tags.
            self.close(start);
        }
        if let Ok(number) = number.parse() {
            self.check_number(start, number, word[digits..].starts_with("...") || word.contains('…'));
        }
        if is_move(rest) {
            self.open.game.plies.push(Ply { end: self.at, ..Ply::default() });
        } else if !is_glyph(rest) {
            self.flaw(start, format!("{:?} is not a move", word.chars().take(40).collect::<String>()));
        } else if let Some(ply) = self.open.game.plies.last_mut()
            && number.is_empty()
            && self.file[ply.end..start].iter().all(u8::is_ascii_whitespace)
        {
            ply.end = self.at;
        }
    }

    /// A move that has been left out would shift every time after it.
    fn check_number(&mut self, at: usize, number: usize, for_black: bool) {
        let game = &self.open.game;
        let plies = game.plies.len();
        let moves = if game.black_moves_first() { plies.div_ceil(2) } else { plies / 2 };
        let expected =
            self.open.first_move_number.get_or_insert(number.saturating_sub(moves)).saturating_add(moves);
        if for_black && plies.is_multiple_of(2) != game.black_moves_first() {
            self.flaw(at, format!("White's move {number} is missing"));
        } else if number != expected {
            self.flaw(at, format!("move {number} stands where move {expected} should"));
        }
    }
}

/// A tag's name and value, and its length.
fn read_tag(rest: &[u8]) -> Option<((String, String), usize)> {
    let line = &rest[..rest.iter().take(4096).take_while(|&&byte| !is_line_end(byte)).count()];
    let open = line.iter().position(|&byte| byte == b'"')?;
    // Programs forget to escape quotes, so the value runs to the first quote that a bracket follows.
    let (mut value, mut at) = (Vec::new(), open + 1);
    loop {
        match line.get(at..)? {
            [b'\\', escaped @ (b'"' | b'\\'), after @ ..] if after.trim_ascii() != b"]" => {
                value.push(*escaped);
                at += 2;
            }
            [b'"', after @ ..] if after.trim_ascii_start().starts_with(b"]") => {
                let length = line.len() - after.trim_ascii_start().len() + 1;
                return Some(((text(line[1..open].trim_ascii()), text(&value)), length));
            }
            [byte, ..] => {
                value.push(*byte);
                at += 1;
            }
            [] => return None,
        }
    }
}

/// Where commands such as `[%clk 1:29:57]` stand. A line may break inside one.
fn commands<'a>(
    file: &'a [u8],
    comment: Range<usize>,
    command: &'a [u8],
) -> impl Iterator<Item = Range<usize>> + 'a {
    comment.clone().filter_map(move |at| {
        let (name, rest) = file[at..comment.end].split_at_checked(command.len())?;
        if !name.eq_ignore_ascii_case(command) || !rest.first()?.is_ascii_whitespace() {
            return None;
        }
        let inside = &rest[..rest
            .iter()
            .take(64)
            .position(|byte| b"[]".contains(byte))
            .filter(|&end| rest[end] == b']')?];
        Some(at..at + command.len() + inside.len() + 1)
    })
}

/// In any language's letters, or figurines: whatever names a square, castles or passes.
fn is_move(word: &str) -> bool {
    let names_a_square =
        word.as_bytes().windows(2).any(|pair| matches!(pair, [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8']));
    let castles = ["O-O", "0-0", "o-o"].iter().any(|castling| word.starts_with(castling));
    names_a_square && word.len() <= 16 && !word.trim_end_matches(',').contains(',')
        || castles
        || ["--", "Z0"].contains(&word)
}

fn is_glyph(word: &str) -> bool {
    let nag = word.strip_prefix('$').is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()));
    nag || ["e.p.", "ep", "N", "D"].contains(&word)
        || !word.contains(|letter: char| letter.is_alphanumeric() || ")}]".contains(letter))
}
