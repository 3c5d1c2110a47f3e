//! The hall's side of the broker.

use std::collections::HashMap;
use std::convert::Infallible;
use std::time::Duration;

use anyhow::Result;
use flagfall_serve::Shared;
use rumqttc::{AsyncClient, Event, Packet, Publish, QoS, SubscribeFilter};
use tokio::sync::oneshot;

use super::broker::RETRY_AFTER;
use super::messages::{AnswerMessage, ClockMessage, RelayStatus, RequestMessage, decode, encode};
use super::{Broker, is_topic_level};
use crate::report::ClockReport;
use crate::request::{Answer, ClockRequest, RequestError};

/// Long enough for a Bluetooth request that has to wait for another.
const ANSWER_WITHIN: Duration = Duration::from_mins(1);

pub enum RelayEvent<'a> {
    /// `current` is false for what the broker had kept, which may be of any age.
    Heard {
        relay: &'a str,
        report: Box<ClockReport>,
        current: bool,
    },
    Relay {
        relay: &'a str,
        online: bool,
        trouble: Option<String>,
    },
    /// Why the broker cannot be reached, or `None` when it can.
    Broker(Option<String>),
}

pub struct Relays {
    broker: Broker,
    client: Shared<Option<AsyncClient>>,
    /// By ticket, with the relay that was asked.
    waiting: Shared<HashMap<u32, (String, oneshot::Sender<AnswerMessage>)>>,
}

impl Relays {
    pub fn new(broker: Broker) -> Self {
        Self { broker, client: Shared::default(), waiting: Shared::default() }
    }

    pub async fn listen(&self, listener: impl Fn(RelayEvent)) -> Infallible {
        loop {
            let Err(error) = self.session(&listener).await;
            *self.client.lock() = None;
            self.waiting.lock().clear();
            listener(RelayEvent::Broker(Some(error.to_string())));
            tokio::time::sleep(RETRY_AFTER).await;
        }
    }

    async fn session(&self, listener: &impl Fn(RelayEvent)) -> Result<Infallible> {
        let (client, mut events) = self.broker.connect(None);
        loop {
            match events.poll().await? {
                Event::Incoming(Packet::ConnAck(_)) => {
                    let filter = |leaf| {
                        SubscribeFilter::new(format!("{}/+/{leaf}", self.broker.prefix), QoS::AtMostOnce)
                    };
                    client.try_subscribe_many(["status", "clocks/+", "answers"].map(filter))?;
                }
                Event::Incoming(Packet::SubAck(_)) => {
                    *self.client.lock() = Some(client.clone());
                    listener(RelayEvent::Broker(None));
                }
                Event::Incoming(Packet::Publish(message)) => {
                    self.read(&message).into_iter().for_each(listener);
                }
                _ => {}
            }
        }
    }

    fn read<'a>(&self, message: &'a Publish) -> Option<RelayEvent<'a>> {
        let topic = message.topic.strip_prefix(&self.broker.prefix)?.strip_prefix('/')?;
        match topic.split_once('/').filter(|(relay, _)| is_topic_level(relay))? {
            (relay, "status") => {
                let RelayStatus { online, trouble } = decode(&message.payload)?;
                self.waiting.lock().retain(|_, (asked, _)| online || asked != relay);
                Some(RelayEvent::Relay { relay, online, trouble })
            }
            (_, "answers") => {
                let reply: AnswerMessage = decode(&message.payload)?;
                let (_, asker) = self.waiting.lock().remove(&reply.ticket)?;
                asker.send(reply).ok();
                None
            }
            (relay, _) => {
                let clock: ClockMessage = decode(&message.payload)?;
                let (lost, report) = (clock.lost, clock.into_report()?);
                report.is_valid().then(|| RelayEvent::Heard {
                    relay,
                    report: Box::new(report),
                    current: !lost && !message.retain,
                })
            }
        }
    }

    pub async fn run(&self, relay: &str, clock: &str, request: ClockRequest) -> Answer {
        self.ask(relay, clock, request).await?.into_answer()
    }

    pub async fn time_ms(&self, relay: &str, clock: &str) -> Option<u64> {
        self.ask(relay, clock, ClockRequest::Time).await.ok()?.time_ms
    }

    async fn ask(
        &self,
        relay: &str,
        clock: &str,
        request: ClockRequest,
    ) -> Result<AnswerMessage, RequestError> {
        let client =
            self.client.lock().clone().ok_or_else(|| RequestError::failed("the broker cannot be reached"))?;
        let ((asker, answer), ticket) = (oneshot::channel(), fastrand::u32(..));
        // Whoever asked may have given up.
        self.waiting.lock().retain(|_, (_, asker)| !asker.is_closed());
        self.waiting.lock().insert(ticket, (relay.to_owned(), asker));
        let payload = encode(RequestMessage { ticket, clock: clock.to_owned(), request });
        // The broker must not keep it: a command that came late would do harm.
        let sent = client.publish(
            format!("{}/{relay}/errands", self.broker.prefix),
            QoS::AtMostOnce,
            false,
            payload,
        );
        let answer =
            tokio::time::timeout(ANSWER_WITHIN, async { sent.await.ok().and(answer.await.ok()) }).await;
        self.waiting.lock().remove(&ticket);
        answer.ok().flatten().ok_or_else(|| {
            RequestError::Unsure(format!(
                "the relay {relay} did not answer, so check whether that took effect"
            ))
        })
    }
}
