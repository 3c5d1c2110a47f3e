//! Takes paired clients' commands, each once, and keeps the replies.

use std::collections::VecDeque;

use bluer::Address;
use flagfall_panel::record::{Kind, Record};
use flagfall_panel::{Action, Sender};
use flagfall_protocol::Code;
use flagfall_protocol::bluetooth::{Assembler, AssemblyError, RefusalCode, Reply, Request, Status};
use tokio::sync::Mutex;

use super::NetworkAccess;
use super::per_client::PerClient;
use crate::owner::Handle;

/// How many of each client's requests are remembered.
const REMEMBERED: usize = 64;
const CHANNEL: &str = "bluetooth ";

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
    answered: VecDeque<(Request, Answer)>,
    latest: Answer,
}

impl Client {
    fn remember(&mut self, request: Request, answer: Answer) {
        self.answered.truncate(REMEMBERED - 1);
        self.answered.push_front((request, answer));
    }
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
    /// Held while a command is carried out, so that its repeat waits for it.
    clients: Mutex<PerClient<Client>>,
}

impl CommandHandler {
    pub fn new(clock: Handle, network: NetworkAccess) -> Self {
        // A client that lost its reply to a restart will ask again.
        let mut clients = PerClient::<Client>::default();
        for (address, request) in clock.current().record().iter().flat_map(carried_out) {
            let answer = Answer::done(request.id);
            clients.get(address).remember(request, answer);
        }
        Self { clock, network, clients: Mutex::new(clients) }
    }

    pub async fn answer_for(&self, address: Address) -> Answer {
        self.clients.lock().await.known(address).map(|client| client.latest.clone()).unwrap_or_default()
    }

    /// When the last write of a request returns, its reply is ready.
    pub async fn write(&self, kind: RequestKind, address: Address, bytes: &[u8]) {
        let mut clients = self.clients.lock().await;
        let client = clients.get(address);
        client.latest = match client.assembler.take(bytes) {
            Ok(None) => Answer::default(),
            Ok(Some(request)) => self.answer_once(kind, address, client, request).await,
            Err(why @ AssemblyError::TooLong) => Answer::refused(client.assembler.id(), Code::TooLong, &why),
            Err(why) => Answer::refused(client.assembler.id(), Code::Malformed, &why),
        };
    }

    async fn answer_once(
        &self,
        kind: RequestKind,
        address: Address,
        client: &mut Client,
        request: Request,
    ) -> Answer {
        match client.answered.iter().find(|(earlier, _)| earlier.id == request.id) {
            Some((earlier, answer)) if *earlier == request => return answer.clone(),
            Some(_) => {
                return Answer::refused(
                    request.id,
                    Code::IdInUse,
                    "that id has been used for another command",
                );
            }
            None => {}
        }
        if let RequestKind::Network = kind {
            // Not remembered, as it holds a password. Joining twice comes to the same.
            return match self.network.join(&self.clock, &request.text).await {
                Ok(()) => Answer::done(request.id),
                Err(why) => Answer::refused(request.id, why.code.unwrap_or(Code::Refused), &why.error),
            };
        }
        let action = match request.text.parse::<Action>() {
            Ok(action) => action,
            // Not remembered: it changed nothing, and must not push out a request that did.
            Err(error) => return Answer::refused(request.id, Code::Malformed, &error),
        };
        let game = Some(request.game).filter(|&game| game != 0);
        let answer = match self.clock.act(sender(address, &request), game, action).await {
            Ok(_) => Answer::done(request.id),
            Err(why) => Answer::refused(request.id, why.code(), &why),
        };
        client.remember(request, answer.clone());
        answer
    }
}

fn sender(address: Address, Request { id, game, text }: &Request) -> Sender {
    Sender { name: format!("{CHANNEL}{address}").into(), receipt: Some(format!("{id} {game} {text}").into()) }
}

/// The requests that a record shows to have been carried out, oldest first.
fn carried_out(record: &Record) -> Vec<(Address, Request)> {
    let read = |sender: &Sender| {
        let (id, rest) = sender.receipt.as_ref()?.split_once(' ')?;
        let (game, text) = rest.split_once(' ')?;
        let request = Request { id: id.parse().ok()?, game: game.parse().ok()?, text: text.to_owned() };
        Some((sender.name.strip_prefix(CHANNEL)?.parse().ok()?, request))
    };
    let done = record.entries.iter().filter(|entry| entry.kind != Kind::Refused);
    let mut requests: Vec<_> = done.filter_map(|entry| read(&entry.sender)).collect();
    requests.dedup();
    requests
}
