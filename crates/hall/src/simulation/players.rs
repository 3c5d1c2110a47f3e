//! The two at a board. They know only their sides of the clock, and they are careless.

use flagfall_engine::{Color, Outcome, Phase};
use flagfall_protocol::Side;
use flagfall_tournament::arena::ArenaChange;
use flagfall_tournament::{Asked, PlayerAction};

use super::clock::Clock;
use super::hall::Hall;
use super::truth::{Pairing, Truth, listed};
use super::{CONTROL, Dice};

/// No game is over so soon that a hall that is watching could miss the whole of it.
const SHORTEST_MS: u64 = 15_000;

pub struct Table {
    pub clock: Clock,
    pub sitting: Option<Sitting>,
}

pub struct Sitting {
    pub pairing: Pairing,
    /// Who wins, if it comes to that.
    pub outcome: Outcome,
    pub since: u64,
    /// When White and Black come to the board.
    arrive: [u64; 2],
    /// From then on nobody moves, until a flag falls.
    thinks_from: u64,
    second_press: Option<u64>,
    /// The clock's game that is theirs.
    on_clock: Option<u16>,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Playing,
    Finished,
    /// They have reset the clock, for a game that is nobody's.
    Friendly,
}

/// White always sits on the left.
fn side(color: Color) -> Side {
    if color == Color::White { Side::Left } else { Side::Right }
}

/// The same result by the other's colors, if the clock has them the wrong way round.
fn by_sides(outcome: Outcome, clock: &Clock) -> Outcome {
    match outcome {
        Outcome::Win(color) if clock.panel.white_side() != side(Color::White) => Outcome::Win(!color),
        outcome => outcome,
    }
}

impl Table {
    pub fn new(clock: Clock) -> Self {
        Self { clock, sitting: None }
    }

    pub fn has_finished(&self, pairing: Pairing) -> bool {
        self.sitting
            .as_ref()
            .is_some_and(|sitting| sitting.pairing == pairing && sitting.stage != Stage::Playing)
    }

    pub fn needs_clock(&self) -> bool {
        self.sitting.as_ref().is_none_or(|sitting| sitting.stage == Stage::Playing)
    }

    pub fn play(&mut self, hall: &mut Hall, truth: &mut Truth, dice: &mut Dice) {
        let (board, clock) = (self.clock.board, &mut self.clock);
        let is_here = |game: &super::truth::Listed| {
            game.pairing.board == board
                && game.is_latest
                && hall.running.owns(game.pairing.competition, board)
        };
        let Some(game) = listed(&hall.running).into_iter().find(is_here) else {
            self.sitting = None;
            return;
        };
        self.sitting.take_if(|sitting| sitting.pairing != game.pairing);
        let sitting = self.sitting.get_or_insert_with(|| Sitting::new(game.pairing, dice));
        let is_arena = hall.running.arenas.contains_key(&game.pairing.competition);
        if clock.panel.game().phase() == Phase::Ready
            && truth.of(game.pairing).moved == [None; 2]
            && dice.mishap(40)
        {
            // The last game's players enter their result at last.
            clock.act("result 0-1", dice);
        }
        if dice.mishap(600) {
            clock.lose_power(dice);
        }
        let round = hall.running.events.get(&game.pairing.competition).and_then(|event| event.rounds.last());
        let has_started = round.is_none_or(|round| round.started_ms.is_some());
        clock.panel.advance(dice.now());
        let state = clock.panel.state_without_extras();
        if let Some(loser) = state.first_flag.filter(|_| sitting.on_clock == Some(clock.panel.game_id())) {
            truth.of(game.pairing).flags.push(by_sides(Outcome::Win(!loser), clock));
        }
        match sitting.stage {
            Stage::Playing if game.has_ended && !dice.mishap(2) => {}
            Stage::Playing if !has_started => {}
            Stage::Playing => sitting.play(clock, is_arena, truth, dice),
            Stage::Finished => sitting.linger(clock, truth, dice),
            Stage::Friendly if dice.one_in(5) => {
                clock.act("result 1-0", dice);
                sitting.stage = Stage::Finished;
                sitting.second_press = None;
            }
            Stage::Friendly => clock.act(&format!("lever {}", (!clock.panel.lever().down()).word()), dice),
        }
        let (asked, player) = (
            Asked { id: Some(game.pairing.competition), ..Asked::default() },
            game.pairing.players[dice.random.usize(..2)],
        );
        if is_arena && game.has_ended {
            hall.change(dice, |draft| draft.change_arena(&asked, ArenaChange::Back { player })).ok();
        } else if !is_arena && dice.mishap(4) {
            // Whether or not it is true, and the opponent's phone is off.
            hall.change(dice, |draft| draft.act_for_player(&asked, player, PlayerAction::Claim)).ok();
        }
    }
}

impl Sitting {
    fn new(pairing: Pairing, dice: &mut Dice) -> Self {
        let outcome = dice
            .random
            .choice([Outcome::Win(Color::White), Outcome::Win(Color::Black), Outcome::Draw])
            .unwrap();
        let arrive =
            [(); 2].map(|()| dice.ms + 5000 + if dice.mishap(8) { dice.random.u64(..70_000) } else { 0 });
        let thinks_from = if dice.mishap(8) { dice.ms + 15_000 } else { u64::MAX };
        Self {
            pairing,
            outcome,
            since: dice.ms,
            arrive,
            thinks_from,
            second_press: None,
            on_clock: None,
            stage: Stage::Playing,
        }
    }

    fn play(&mut self, clock: &mut Clock, is_arena: bool, truth: &mut Truth, dice: &mut Dice) {
        let (game, history) = (clock.panel.game().clone(), truth.of(self.pairing));
        let state = clock.panel.state_without_extras();
        // Whoever's time is running, as they see it.
        let mover = if clock.panel.white_side() == side(Color::White) { game.turn() } else { !game.turn() };
        let is_there = self.arrive[usize::from(mover == Color::Black)] <= dice.ms;
        let is_over = self.second_press.is_some_and(|second| second + SHORTEST_MS <= dice.ms)
            && self.thinks_from > dice.ms;
        match game.phase() {
            _ if !is_there => {}
            Phase::Running | Phase::Paused
                if state.plies() > 0 && self.on_clock != Some(clock.panel.game_id()) =>
            {
                clock.act("pause; reset; lever right", dice);
            }
            Phase::Ready if state.control != CONTROL => clock.act(&format!("control {CONTROL}"), dice),
            Phase::Ready if dice.mishap(8) => clock.act("lever left", dice),
            Phase::Ready if is_arena || self.since + 25_000 < dice.ms => clock.act("start", dice),
            Phase::Running if state.plies() < 2 && history.moved[1].is_none() && dice.mishap(30) => {
                // A false start.
                history.moved = [None; 2];
                clock.act("pause; reset; lever right", dice);
            }
            Phase::Running if is_over && dice.one_in(2) => {
                self.stage = Stage::Finished;
                // Some forget to enter it, and some enter a win as a forfeit.
                if dice.mishap(15) {
                    clock.act(dice.random.choice(["pause", "result +/-", "result -/+"]).unwrap(), dice);
                } else {
                    self.enter(clock, truth, dice);
                }
            }
            Phase::Running if self.thinks_from > dice.ms && state.first_flag.is_none() => {
                // A lever that is the wrong way round is rocked.
                if clock.panel.lever().down() == side(mover) {
                    clock.act(&format!("lever {}", side(!mover).word()), dice);
                }
                clock.act(&format!("lever {}", side(mover).word()), dice);
                history.moved[usize::from(mover == Color::Black)].get_or_insert(dice.ms);
                if state.plies() > 0 {
                    self.second_press.get_or_insert(dice.ms);
                }
            }
            Phase::Paused if dice.one_in(10) => clock.act("start", dice),
            _ => {}
        }
        if game.phase() == Phase::Ready || state.plies() == 0 {
            (self.on_clock, self.second_press) = (Some(clock.panel.game_id()), None);
        }
    }

    fn enter(&self, clock: &mut Clock, truth: &mut Truth, dice: &Dice) {
        truth.of(self.pairing).entered.push(self.outcome);
        clock.act(&format!("result {}", by_sides(self.outcome, clock)), dice);
    }

    fn linger(&mut self, clock: &mut Clock, truth: &mut Truth, dice: &mut Dice) {
        let is_own = self.second_press.is_some()
            && clock.panel.game().phase() == Phase::Over
            && clock.panel.state_without_extras().plies() > 1;
        if is_own && dice.mishap(20) {
            self.outcome = Outcome::Draw;
            self.enter(clock, truth, dice);
        } else if is_own && dice.mishap(30) {
            clock.act("result none", dice);
            self.stage = Stage::Playing;
        } else if dice.mishap(12) {
            clock.act("pause; reset; start", dice);
            self.stage = Stage::Friendly;
        }
    }
}
