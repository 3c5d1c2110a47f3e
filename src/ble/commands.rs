//! Takes paired clients' commands, each once, and keeps the replies.

use std::collections::VecDeque;

use bluer::Address;
use tokio::sync::Mutex;

use super::per_client::PerClient;
use crate::daemon::{Handle, Rejection};
use crate::engine::Refusal;
use crate::wire::bluetooth::command::{Assembler, Request, Status, reply};

/// How many of each client's requests are remembered.
const REMEMBERED: usize = 64;

#[derive(Default)]
struct Client {
    assembler: Assembler,
    answered: VecDeque<(Request, Vec<u8>)>,
    reply: Vec<u8>,
}

pub struct Desk {
    clock: Handle,
    /// Held while a command is carried out, so that its repeat waits for it.
    clients: Mutex<PerClient<Client>>,
}

impl Desk {
    pub fn new(clock: Handle) -> Self {
        Self { clock, clients: Mutex::default() }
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
            Ok(Some(request)) => self.answer_once(client, request).await,
            Err(garbled) => reply(client.assembler.id(), Status::Malformed, &garbled.to_string()),
        };
    }

    async fn answer_once(&self, client: &mut Client, request: Request) -> Vec<u8> {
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
        let answer = match self.clock.act_in(Some(request.game).filter(|&game| game != 0), action).await {
            Ok(_) => reply(request.id, Status::Done, ""),
            Err(why @ Rejection::Refused(Refusal::OtherGame)) => {
                reply(request.id, Status::OtherGame, &why.to_string())
            }
            Err(why) => reply(request.id, Status::Refused, &why.to_string()),
        };
        client.answered.truncate(REMEMBERED - 1);
        client.answered.push_front((request, answer.clone()));
        answer
    }
}
