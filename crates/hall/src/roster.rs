//! What the hall has been told: which clock is at which board, and who plays there.

use std::collections::{BTreeMap, BTreeSet};

use flagfall_serve::broadcast::Players;

pub const BOARDS: std::ops::RangeInclusive<u32> = 1..=9999;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roster {
    pub boards: BTreeMap<u32, Players>,
    /// By id. A clock that is on both Bluetooth and the network has two.
    pub clocks: BTreeMap<String, Enrolled>,
    /// Of clocks that mDNS does not find.
    pub addresses: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enrolled {
    pub board: u32,
    pub name: String,
    pub token: Option<String>,
}

impl Roster {
    /// Puts a clock at a board, in place of any other. One that moves from another board keeps its token.
    pub fn enrol(&mut self, board: u32, id: &str, name: &str) {
        let from = self.clocks.get(id).map(|clock| clock.board);
        self.clocks.retain(|_, clock| clock.board != board || from == Some(board));
        for clock in self.clocks.values_mut().filter(|clock| Some(clock.board) == from) {
            clock.board = board;
        }
        self.clocks.entry(id.to_owned()).or_insert_with(|| Enrolled {
            board,
            name: name.to_owned(),
            token: None,
        });
        self.boards.entry(board).or_default();
    }

    pub fn remove(&mut self, board: u32) {
        self.boards.remove(&board);
        self.clocks.retain(|_, clock| clock.board != board);
    }

    /// Gives each simulated clock the board of its own number, unless that is taken.
    pub fn seat_simulated(&mut self, count: u16) {
        const BIRDS: [&str; 13] = [
            "Heron", "Kestrel", "Magpie", "Osprey", "Plover", "Raven", "Swift", "Tern", "Wren", "Avocet",
            "Bittern", "Curlew", "Dunlin",
        ];
        const KINDS: [&str; 7] = ["Grey", "Golden", "Little", "Northern", "Crested", "Spotted", "Alpine"];
        for board in 1..=u32::from(count) {
            let (id, bird) = (format!("demo:{board}"), |index: u32| {
                format!("{} {}", KINDS[index as usize % 7], BIRDS[index as usize % 13])
            });
            if !self.boards.contains_key(&board) && !self.clocks.contains_key(&id) {
                self.boards.insert(board, Players { white: bird(2 * board), black: bird(2 * board + 1) });
                self.clocks.insert(id, Enrolled { board, name: format!("Demo {board}"), token: None });
            }
        }
    }
}
