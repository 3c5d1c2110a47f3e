//! A tournament chess clock for the Raspberry Pi and other Linux boards.
//!
//! This crate is the `flagfall` program. As a library it offers the timing rules alone: parse a
//! [`Control`], make a [`Game`] of it, and apply each [`Command`] at its [`Moment`].

mod ble;
mod broadcast;
mod cli;
mod client;
mod config;
mod daemon;
mod engine;
mod hall;
mod hardware;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod lab;
mod mqtt;
mod panel;
mod pgn;
mod receiver;
mod script;
mod shared;
mod store;
mod text_file;
mod tournament;
mod web;
mod wire;

#[cfg(test)]
mod testing;

#[doc(hidden)]
pub use cli::main;
pub use engine::{
    Color, Command, CommandError, Control, ControlError, Game, Moment, Outcome, Phase, Reading, Refusal,
};
