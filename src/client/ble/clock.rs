//! One clock, over a connection.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use bluer::gatt::WriteOp;
use bluer::gatt::remote::{Characteristic, CharacteristicWriteRequest};
use bluer::{Address, Device};
use futures_util::StreamExt;
use tokio::sync::mpsc;

use crate::client::Message;
use crate::wire::Live;
use crate::wire::bluetooth::command::{Request, read_reply};
use crate::wire::bluetooth::{self as wire, history, state};

/// A clock that restarts leaves the link up and its subscribers with nothing, so silence is checked.
const CHECK_AFTER: Duration = Duration::from_secs(3);

pub struct Clock {
    pub(super) device: Device,
    pub(super) characteristics: BTreeMap<u128, Characteristic>,
    /// By another program, whose link must be left alone.
    pub(super) was_connected: bool,
}

impl Clock {
    fn characteristic(&self, uuid: u128) -> Result<&Characteristic> {
        self.characteristics.get(&uuid).context("the device does not offer a clock's service")
    }

    async fn read(&self, uuid: u128) -> Result<Vec<u8>> {
        self.characteristic(uuid)?.read().await.context("the clock has stopped answering")
    }

    async fn control(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.read(wire::CONTROL).await?).into_owned())
    }

    pub async fn state(&self) -> Result<Live> {
        let control = self.control().await?;
        decoded(&self.read(wire::STATE).await?, control)
    }

    pub fn address(&self) -> Address {
        self.device.address()
    }

    /// An empty command changes nothing, but only a paired client gets as far as being told so.
    pub async fn takes_commands(&self) -> bool {
        self.exchange(&Request { id: fastrand::u32(..), game: 0, text: String::new() }).await.is_ok()
    }

    pub async fn game(&self) -> Result<u16> {
        state::game_id(&self.read(wire::GAME).await?).context("the clock names no game")
    }

    /// The newest page, and then each time the one before.
    pub async fn history_page(&self) -> Result<history::Page> {
        history::decode(&self.read(wire::HISTORY).await?).context("the clock's history is cut short")
    }

    /// Sends a command for the game that is on the clock now.
    pub async fn command(&self, text: &str) -> Result<()> {
        self.command_in(self.game().await?, text).await
    }

    pub async fn command_in(&self, game: u16, text: &str) -> Result<()> {
        let request = Request { id: getrandom::u32()?, game, text: text.to_owned() };
        // The clock applies a request once however often it comes, so a doubtful one is simply sent again.
        let reply = match self.exchange(&request).await {
            Ok(reply) => reply,
            Err(_) => self.exchange(&request).await?,
        };
        reply.map_err(|reason| anyhow!("refused: {reason}"))
    }

    async fn exchange(&self, request: &Request) -> Result<Result<(), String>> {
        let with_response = CharacteristicWriteRequest { op_type: WriteOp::Request, ..Default::default() };
        for write in request.writes() {
            self.characteristic(wire::COMMAND)?.write_ext(&write, &with_response).await.with_context(|| {
                let address = self.device.address();
                format!("cannot write to the clock. If it has forgotten this computer: bluetoothctl remove {address}")
            })?;
        }
        let reply = self.read(wire::COMMAND).await.ok().and_then(|reply| read_reply(request.id, &reply));
        reply.context("the clock did not reply, so check whether the command took effect")
    }

    /// Passes on each state until the connection is lost.
    pub async fn follow(&self, messages: &mpsc::Sender<Message>) -> Result<Infallible> {
        let mut notifications = pin!(self.characteristic(wire::STATE)?.notify().await?);
        let mut controls = pin!(self.characteristic(wire::CONTROL)?.notify().await?);
        let mut live = self.state().await?;
        loop {
            messages.send(live.clone().try_into()?).await.ok().context("nobody is watching")?;
            let sent = live.clone();
            while (live.seq, &live.control) == (sent.seq, &sent.control) {
                tokio::select! {
                    bytes = notifications.next() => {
                        let next = decoded(&bytes.context("the clock has disconnected")?, live.control.clone())?;
                        // A read may have overtaken it.
                        if next.seq.wrapping_sub(live.seq) % 256 < 128 {
                            live = next;
                        }
                    }
                    // BlueZ reports our own reads here too, and a notification may be cut short.
                    Some(start) = controls.next() => if start != live.control.as_bytes() {
                        live = self.state().await?;
                    },
                    () = tokio::time::sleep(CHECK_AFTER) => live = self.state().await?,
                }
            }
        }
    }

    /// An adapter holds only a few links, so none is left open.
    pub async fn close(self) {
        if !self.was_connected {
            self.device.disconnect().await.ok();
        }
    }
}

fn decoded(bytes: &[u8], control: String) -> Result<Live> {
    state::decode(bytes, control).context("the clock's state is of a version that this program does not know")
}
