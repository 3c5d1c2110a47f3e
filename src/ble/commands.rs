//! Takes paired clients' commands, each once, and keeps the replies.

use std::collections::VecDeque;

use bluer::Address;
use tokio::sync::Mutex;

use super::per_client::PerClient;
use crate::daemon::{Handle, Rejection};
use crate::engine::Refusal;
use crate::panel::Sender;
use crate::panel::record::{Kind, Record};
use crate::wire::bluetooth::command::{Assembler, Request, Status, reply};

/// How many of each client's requests are remembered.
const REMEMBERED: usize = 64;
const CHANNEL: &str = "bluetooth ";

#[derive(Default)]
struct Client {
    assembler: Assembler,
    answered: VecDeque<(Request, Vec<u8>)>,
    reply: Vec<u8>,
}

impl Client {
    fn remember(&mut self, request: Request, answer: Vec<u8>) {
        self.answered.truncate(REMEMBERED - 1);
        self.answered.push_front((request, answer));
    }
}

pub struct Desk {
    clock: Handle,
    /// Held while a command is carried out, so that its repeat waits for it.
    clients: Mutex<PerClient<Client>>,
}

impl Desk {
    pub fn new(clock: Handle) -> Self {
        // A client that lost its reply to a restart will ask again.
        let mut clients = PerClient::<Client>::default();
        for (address, request) in clock.current().record().iter().flat_map(carried_out) {
            let answer = reply(request.id, Status::Done, "");
            clients.get(address).remember(request, answer);
        }
        Self { clock, clients: Mutex::new(clients) }
    }

    pub async fn reply_for(&self, address: Address) -> Vec<u8> {
        self.clients.lock().await.known(address).map(|client| client.reply.clone()).unwrap_or_default()
    }

    /// When the last write of a request returns, its reply is ready.
    pub async fn write(&self, address: Address, bytes: &[u8]) {
        let mut clients = self.clients.lock().await;
        let client = clients.get(address);
        client.reply = match client.assembler.take(bytes) {
            Ok(None) => Vec::new(),
            Ok(Some(request)) => self.answer_once(address, client, request).await,
            Err(garbled) => reply(client.assembler.id(), Status::Malformed, &garbled.to_string()),
        };
    }

    async fn answer_once(&self, address: Address, client: &mut Client, request: Request) -> Vec<u8> {
        match client.answered.iter().find(|(earlier, _)| earlier.id == request.id) {
            Some((earlier, answer)) if *earlier == request => return answer.clone(),
            Some(_) => {
                return reply(request.id, Status::IdInUse, "that id has been used for another command");
            }
            None => {}
        }
        let action = match request.text.parse() {
            Ok(action) => action,
            // Not remembered: it changed nothing, and must not push out a request that did.
            Err(error) => return reply(request.id, Status::Malformed, &format!("{error}")),
        };
        let game = Some(request.game).filter(|&game| game != 0);
        let answer = match self.clock.act(sender(address, &request), game, action).await {
            Ok(_) => reply(request.id, Status::Done, ""),
            Err(why @ Rejection::Refused(Refusal::OtherGame)) => {
                reply(request.id, Status::OtherGame, &why.to_string())
            }
            Err(why) => reply(request.id, Status::Refused, &why.to_string()),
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
