//! `flagfall watch`.

use std::convert::Infallible;
use std::io::{IsTerminal, Write, stderr, stdout};
use std::time::{Duration, Instant};

use anyhow::Result;
use flagfall_client::bluetooth::{BluetoothClock, Radio};
use flagfall_client::{HttpClock, Received, Target};
use flagfall_panel::segments;
use flagfall_protocol::{Color, Side, State, format_time};
use flagfall_serve::stop_signal;
use tokio::sync::mpsc;

use super::{Failure, Remote, block_on};

const REDRAW_EVERY: Duration = Duration::from_millis(100);
const RETRY_AFTER: Duration = Duration::from_secs(1);
const COLUMN: usize = 39;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    remote: Remote,
    /// Print a line of JSON for each change, instead of drawing the clock
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    Ok(block_on(watch(arguments))?)
}

async fn watch(arguments: &Arguments) -> Result<()> {
    let told_to_stop = stop_signal()?;
    let mut source = Source { remote: &arguments.remote, radio: None, clock: None };
    let mut view = View { json: arguments.json, latest: None, lost: false, drawn: String::new() };
    let outcome = tokio::select! {
        failure = view.follow(&mut source) => failure.map(drop),
        () = told_to_stop => Ok(()),
    };
    source.close().await;
    outcome
}

struct Source<'a> {
    remote: &'a Remote,
    radio: Option<Radio>,
    clock: Option<BluetoothClock>,
}

impl Source<'_> {
    async fn follow(
        &mut self,
        messages: &mpsc::Sender<Received>,
    ) -> Result<Infallible, flagfall_client::Error> {
        self.close().await;
        match &self.remote.to {
            Target::Url(url) => HttpClock::new(url.clone()).follow(messages).await,
            Target::Bluetooth(name) => {
                let radio = match self.radio.take() {
                    Some(radio) => radio,
                    None => Radio::open(self.remote.adapter.as_deref()).await?,
                };
                self.clock.insert(self.radio.insert(radio).connect(name).await?).follow(messages).await
            }
        }
    }

    async fn close(&mut self) {
        if let Some(clock) = self.clock.take() {
            clock.close().await;
        }
    }
}

struct View {
    json: bool,
    latest: Option<(State, Instant)>,
    lost: bool,
    drawn: String,
}

impl View {
    /// A clock that was never reached is an error. One that is lost is waited for.
    async fn follow(&mut self, source: &mut Source<'_>) -> Result<Infallible> {
        let (sender, mut messages) = mpsc::channel(1);
        loop {
            let mut connection = std::pin::pin!(source.follow(&sender));
            let why = loop {
                tokio::select! {
                    biased;
                    Some(message) = messages.recv() => self.take(message)?,
                    Err(why) = &mut connection => break why,
                    () = tokio::time::sleep(REDRAW_EVERY), if !self.json => self.draw()?,
                }
            };
            let Some((state, received)) = &mut self.latest else { return Err(why.into()) };
            if !std::mem::replace(&mut self.lost, true) {
                *state = state.after(received.elapsed());
                if self.json {
                    writeln!(stderr(), "flagfall: {why}; trying again")?;
                }
            }
            self.draw()?;
            tokio::time::sleep(RETRY_AFTER).await;
        }
    }

    fn take(&mut self, message: Received) -> Result<()> {
        (self.latest, self.lost) = (Some((message.state, Instant::now())), false);
        if self.json { Ok(writeln!(stdout(), "{}", message.json)?) } else { self.draw() }
    }

    fn draw(&mut self) -> Result<()> {
        let Some((state, received)) = self.latest.as_ref().filter(|_| !self.json) else { return Ok(()) };
        let picture =
            picture(&state.after(if self.lost { Duration::ZERO } else { received.elapsed() }), self.lost);
        if picture != self.drawn {
            let home = if stdout().is_terminal() { "\x1b[H\x1b[J" } else { "" };
            write!(stdout(), "{home}{picture}")?;
            self.drawn = picture;
        }
        Ok(())
    }
}

/// Anyone can send a name or a state, and a terminal would obey the control characters in it.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, "?")
}

fn picture(state: &State, is_stale: bool) -> String {
    let mut sides = Color::ALL.map(|color| {
        let player = state.player(color);
        let marker = if state.is_running() && state.turn == color { "▶ " } else { "" };
        let flag = if player.flag { ", FLAG" } else { "" };
        let title = format!("{marker}{}, moves: {}{flag}", color.word().to_uppercase(), player.moves);
        [vec![title, String::new()], large(&format_time(player.shown_ms()))].concat()
    });
    if state.white_side == Side::Right {
        sides.reverse();
    }
    let rows = sides[0]
        .iter()
        .zip(&sides[1])
        .map(|(left, right)| format!(" {left:COLUMN$} {right}").trim_end().to_owned());
    let notes = [
        Some(state.control.clone()),
        Some(state.phase.to_string()),
        state.result.map(|result| result.to_string()),
        state.proposed_result.as_ref().map(|result| format!("proposed: {result}")),
        is_stale.then(|| "STALE: the clock is not answering".to_owned()),
    ];
    let notes = plain(&notes.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    format!("\n{}\n\n {notes}\n", rows.collect::<Vec<_>>().join("\n"))
}

/// Five rows of block characters.
fn large(text: &str) -> Vec<String> {
    // Each cell is lit by any of these segments.
    let cells = [["af", "a", "ab"], ["f", "", "b"], ["efg", "g", "bcg"], ["e", "", "c"], ["de", "d", "cd"]];
    let cells = cells.map(|row| row.map(segments::named));
    let digits = segments::digits(text, text.chars().filter(|&character| character != ':').count());
    let row = |(index, masks): (usize, [u8; 3])| {
        let mut row = String::new();
        for digit in &digits {
            for (mask, width) in masks.into_iter().zip([1, 2, 1]) {
                row += &if digit.segments & mask == 0 { " " } else { "█" }.repeat(width);
            }
            row += if !digit.colon {
                " "
            } else if index % 2 == 1 {
                " ▪ "
            } else {
                "   "
            };
        }
        row
    };
    cells.into_iter().enumerate().map(row).collect()
}
