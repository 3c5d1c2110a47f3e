//! A relay: publishes what its receiver hears, and carries out the hall's requests.

use std::collections::{BTreeMap, HashMap};
use std::future::pending;
use std::pin::pin;
use std::sync::Arc;

use anyhow::Result;
use flagfall_serve::{MOST_CLOCKS, Shared, Tasks};
use rumqttc::{AsyncClient, Event as Mqtt, LastWill, Outgoing, Packet, QoS};
use tokio::sync::Semaphore;

use super::Broker;
use super::broker::RETRY_AFTER;
use super::messages::{AnswerMessage, ClockMessage, RelayStatus, RequestMessage, decode, encode};
use crate::receiver::{Receiver, ReceiverEvent, ReceiverSettings};
use crate::report::ClockReport;
use crate::request::ClockRequest;

/// Under way at once.
const MOST_REQUESTS: u32 = 2000;

struct Relay {
    topic: String,
    /// `None` while the broker is away. Nothing is kept for it: every clock is heard again within seconds.
    client: Shared<Option<AsyncClient>>,
    clocks: Shared<HashMap<String, ClockReport>>,
    troubles: Shared<BTreeMap<String, String>>,
}

/// Runs until `tasks` stop and the requests under way are answered. If it dies, its last will tells the hall.
pub async fn relay(broker: Broker, name: String, settings: ReceiverSettings, tasks: Tasks) {
    let topic = format!("{}/{name}", broker.prefix);
    let relay = Arc::new(Relay {
        topic,
        client: Shared::default(),
        clocks: Shared::default(),
        troubles: Shared::default(),
    });
    let listening = relay.clone();
    let receiver = Arc::new(Receiver::start(settings, &tasks, move |event| listening.pass_on(event)));
    let mut logged = String::new();
    while let Err(error) = relay.serve(&broker, &receiver, &tasks).await {
        let was_connected = relay.client.lock().take().is_some();
        if std::mem::replace(&mut logged, error.to_string()) != logged || was_connected {
            tracing::warn!("no broker: {error}; trying again");
        }
        if tasks.stopping().run_until_cancelled(tokio::time::sleep(RETRY_AFTER)).await.is_none() {
            return;
        }
    }
}

impl Relay {
    /// A state that finds the queue full is dropped, and the next heartbeat makes up for it.
    fn publish(&self, leaf: &str, retain: bool, payload: Vec<u8>) {
        if let Some(client) = &*self.client.lock() {
            client.try_publish(format!("{}/{leaf}", self.topic), QoS::AtMostOnce, retain, payload).ok();
        }
    }

    fn publish_status(&self) {
        let trouble = self.troubles.lock().iter().map(|(part, why)| format!("{part}: {why}")).next();
        self.publish("status", true, encode(RelayStatus { online: true, trouble }));
    }

    fn pass_on(&self, event: ReceiverEvent) {
        let mut clocks = self.clocks.lock();
        let (report, lost) = match event {
            ReceiverEvent::Heard(report) if clocks.len() < MOST_CLOCKS || clocks.contains_key(&report.id) => {
                clocks.insert(report.id.clone(), ClockReport::clone(&report));
                (*report, false)
            }
            ReceiverEvent::Lost(id) => match clocks.remove(&id) {
                Some(report) => (report, true),
                None => return,
            },
            ReceiverEvent::Heard(_) => return,
            ReceiverEvent::Trouble(part, why) => return self.note_trouble(&part, why.as_ref()),
        };
        self.publish(&format!("clocks/{}", report.id), true, encode(ClockMessage::new(report, lost)));
    }

    fn note_trouble(&self, part: &str, why: Option<&String>) {
        let before = match why.cloned() {
            Some(why) => self.troubles.lock().insert(part.to_owned(), why),
            None => self.troubles.lock().remove(part),
        };
        if before.as_ref() != why {
            tracing::warn!("{part}: {}", why.map_or("working", String::as_str));
            self.publish_status();
        }
    }

    async fn serve(self: &Arc<Self>, broker: &Broker, receiver: &Arc<Receiver>, tasks: &Tasks) -> Result<()> {
        let offline = encode(RelayStatus { online: false, trouble: None });
        let (client, mut events) = broker.connect(Some(LastWill::new(
            format!("{}/status", self.topic),
            offline.clone(),
            QoS::AtLeastOnce,
            true,
        )));
        let permits = Arc::new(Semaphore::new(MOST_REQUESTS as usize));
        let mut signing_off = pin!(async {
            tasks.stopping().cancelled().await;
            let _all_answered = permits.acquire_many(MOST_REQUESTS).await;
            // The broker sends no last will after an orderly end.
            self.publish("status", true, offline);
            client.disconnect().await.ok();
            pending().await
        });
        loop {
            let event = tokio::select! {
                never = &mut signing_off => never,
                event = events.poll() => event?,
            };
            match event {
                Mqtt::Outgoing(Outgoing::Disconnect) => return Ok(()),
                Mqtt::Incoming(Packet::ConnAck(_)) => {
                    client.try_subscribe(format!("{}/errands", self.topic), QoS::AtMostOnce)?;
                }
                Mqtt::Incoming(Packet::SubAck(_)) => {
                    tracing::info!("relaying to {}", self.topic);
                    *self.client.lock() = Some(client.clone());
                    self.publish_status();
                }
                // A retained request would be a command from some other day.
                Mqtt::Incoming(Packet::Publish(message)) if !message.retain => {
                    let message_and_permit = decode::<RequestMessage>(&message.payload)
                        .zip(permits.clone().try_acquire_owned().ok());
                    let Some((RequestMessage { ticket, clock, request }, permit)) = message_and_permit else {
                        continue;
                    };
                    let (relay, receiver) = (self.clone(), receiver.clone());
                    tasks.spawn_to_end(async move {
                        let answer = match request {
                            ClockRequest::Time => {
                                AnswerMessage::with_time(ticket, receiver.time_ms(&clock).await)
                            }
                            request => AnswerMessage::new(ticket, receiver.run(&clock, request).await),
                        };
                        relay.publish("answers", false, encode(answer));
                        drop(permit);
                    });
                }
                _ => {}
            }
        }
    }
}
