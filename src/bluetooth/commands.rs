//! Takes paired clients' commands, each once, and keeps the replies.

use bluer::Address;
use flagfall_engine::Command;
use flagfall_panel::{Action, Input, Intent, Sender};
use flagfall_protocol::Code;
use flagfall_protocol::bluetooth::{Assembler, AssemblyError, RefusalCode, Reply, Request, Status};
use flagfall_serve::Shared;

use super::NetworkAccess;
use super::per_client::PerClient;
use crate::owner::{self, Handle, request_id};

/// What a client reads after a request: the values of the Command and Refusal characteristics.
#[derive(Clone, Default)]
pub struct Answer {
    pub reply: Vec<u8>,
    pub refusal: Vec<u8>,
}

impl Answer {
    fn done(id: u32) -> Self {
        Self {
            reply: Reply { id, status: Status::Done, reason: String::new() }.encode(),
            refusal: Vec::new(),
        }
    }

    fn refused(id: u32, code: Code, why: &(impl ToString + ?Sized)) -> Self {
        let reply = Reply { id, status: code.into(), reason: why.to_string() };
        Self { reply: reply.encode(), refusal: RefusalCode { id, code }.encode() }
    }
}

#[derive(Default)]
struct Client {
    assembler: Assembler,
    latest: Answer,
}

/// The characteristic that a request was written to.
#[derive(Clone, Copy)]
pub enum RequestKind {
    Command,
    Network,
}

pub struct CommandHandler {
    clock: Handle,
    pub network: NetworkAccess,
    /// Never held while a command is carried out, as another client's press would be timed late.
    clients: Shared<PerClient<Client>>,
}

impl CommandHandler {
    pub fn new(clock: Handle, network: NetworkAccess) -> Self {
        Self { clock, network, clients: Shared::default() }
    }

    pub fn answer_for(&self, address: Address) -> Answer {
        self.clients.lock().known(address).map(|client| client.latest.clone()).unwrap_or_default()
    }

    /// When the last write of a request returns, its reply is ready.
    pub async fn write(&self, kind: RequestKind, address: Address, bytes: &[u8]) {
        let (taken, id) = {
            let mut clients = self.clients.lock();
            let client = clients.get(address);
            client.latest = Answer::default();
            (client.assembler.take(bytes), client.assembler.id())
        };
        let answer = match (taken, kind) {
            (Ok(None), _) => return,
            (Ok(Some(request)), RequestKind::Command) => self.command(address, request).await,
            (Ok(Some(request)), RequestKind::Network) => self.join(request).await,
            (Err(why @ AssemblyError::TooLong), _) => Answer::refused(id, Code::TooLong, &why),
            (Err(why), _) => Answer::refused(id, Code::Malformed, &why),
        };
        self.clients.lock().get(address).latest = answer;
    }

    /// Not remembered, as it holds a password. Joining twice comes to the same.
    async fn join(&self, Request { id, text, .. }: Request) -> Answer {
        match self.network.join(&self.clock, &text).await {
            Ok(()) => Answer::done(id),
            Err(why) => Answer::refused(id, why.code.unwrap_or(Code::Refused), &why.error),
        }
    }

    async fn command(&self, address: Address, Request { id, game, text }: Request) -> Answer {
        let action = match text.parse::<Action>() {
            Ok(action) => action,
            Err(error) => return Answer::refused(id, Code::Malformed, &error),
        };
        let sender = Sender::named(format!("bluetooth {address}"));
        // No HTTP key has a space in it.
        let once = request_id(format!("{address} {id}"), &[&game.to_le_bytes(), text.as_bytes()]);
        let is_press = matches!(action, Action::Command(Command::Press(_)) | Action::Input(Input::Lever(_)));
        let meant_for = Some(game).filter(|&game| game != 0).into();
        let request = owner::Request { sender, action, meant_for, once: Some((once, Intent::CarryOut)) };
        // A link carries one write at a time, so waiting for the store could make the opponent's press late.
        let outcome =
            if is_press { self.clock.act(request).await } else { self.clock.act_and_store(request).await };
        outcome.map_or_else(|why| Answer::refused(id, why.code(), &why), |_| Answer::done(id))
    }
}
