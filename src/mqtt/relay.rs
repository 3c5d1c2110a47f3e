//! A relay: publishes what its receiver hears, and runs the hall's errands.

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::sync::Arc;

use anyhow::Result;
use rumqttc::{AsyncClient, Event as Mqtt, LastWill, Packet, QoS};
use tokio::sync::Semaphore;

use super::broker::RETRY_AFTER;
use super::{Broker, ClockState, Order, Reply, Status, decode, encode};
use crate::receiver::{self, Event, MOST_CLOCKS, Receiver};
use crate::shared::Shared;

struct Relay {
    topic: String,
    /// `None` while the broker is away. Nothing is kept for it: every clock is heard again within seconds.
    client: Shared<Option<AsyncClient>>,
    clocks: Shared<HashMap<String, ClockState>>,
    troubles: Shared<BTreeMap<String, String>>,
}

/// Runs until dropped, and then the broker tells the hall by the last will.
pub async fn relay(broker: Broker, name: &str, settings: receiver::Settings) -> Infallible {
    let topic = format!("{}/{name}", broker.prefix);
    let relay = Arc::new(Relay {
        topic,
        client: Shared::default(),
        clocks: Shared::default(),
        troubles: Shared::default(),
    });
    let listening = relay.clone();
    let receiver = Arc::new(Receiver::start(settings, move |event| listening.pass_on(event)));
    let mut logged = String::new();
    loop {
        let Err(error) = relay.serve(&broker, &receiver).await;
        let was_connected = relay.client.lock().take().is_some();
        if std::mem::replace(&mut logged, error.to_string()) != logged || was_connected {
            tracing::warn!("no broker: {error}; trying again");
        }
        tokio::time::sleep(RETRY_AFTER).await;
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
        let trouble = self.troubles.lock().iter().map(|(road, why)| format!("{road}: {why}")).next();
        self.publish("status", true, encode(Status { online: true, trouble }));
    }

    fn pass_on(&self, event: Event) {
        let mut clocks = self.clocks.lock();
        let state = match event {
            Event::Heard(report) if clocks.len() < MOST_CLOCKS || clocks.contains_key(&report.id) => {
                let state = ClockState { lost: false, report: *report };
                clocks.insert(state.report.id.clone(), state.clone());
                state
            }
            Event::Lost(id) => match clocks.remove(&id) {
                Some(state) => ClockState { lost: true, ..state },
                None => return,
            },
            Event::Heard(_) => return,
            Event::Trouble(road, why) => return self.note_trouble(&road, why.as_ref()),
        };
        self.publish(&format!("clocks/{}", state.report.id), true, encode(&state));
    }

    fn note_trouble(&self, road: &str, why: Option<&String>) {
        let before = match why.cloned() {
            Some(why) => self.troubles.lock().insert(road.to_owned(), why),
            None => self.troubles.lock().remove(road),
        };
        if before.as_ref() != why {
            tracing::warn!("{road}: {}", why.map_or("working", String::as_str));
            self.publish_status();
        }
    }

    async fn serve(self: &Arc<Self>, broker: &Broker, receiver: &Arc<Receiver>) -> Result<Infallible> {
        let offline = encode(Status { online: false, trouble: None });
        let (client, mut events) = broker.connect(Some(LastWill::new(
            format!("{}/status", self.topic),
            offline,
            QoS::AtLeastOnce,
            true,
        )));
        let errands = Arc::new(Semaphore::new(MOST_CLOCKS));
        loop {
            match events.poll().await? {
                Mqtt::Incoming(Packet::ConnAck(_)) => {
                    client.try_subscribe(format!("{}/errands", self.topic), QoS::AtMostOnce)?;
                }
                Mqtt::Incoming(Packet::SubAck(_)) => {
                    tracing::info!("relaying to {}", self.topic);
                    *self.client.lock() = Some(client.clone());
                    self.publish_status();
                }
                // A retained errand would be a command from some other day.
                Mqtt::Incoming(Packet::Publish(message)) if !message.retain => {
                    let order =
                        decode::<Order>(&message.payload).zip(errands.clone().try_acquire_owned().ok());
                    let Some((Order { ticket, clock, errand }, permit)) = order else { continue };
                    let (relay, receiver) = (self.clone(), receiver.clone());
                    tokio::spawn(async move {
                        relay.publish(
                            "answers",
                            false,
                            encode(Reply::new(ticket, receiver.run(&clock, errand).await)),
                        );
                        drop(permit);
                    });
                }
                _ => {}
            }
        }
    }
}
