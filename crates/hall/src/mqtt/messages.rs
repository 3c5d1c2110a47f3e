//! The JSON on the broker. A hall and its relays may be of different versions, so fields are only added.

use flagfall_protocol::State;
use flagfall_protocol::bluetooth::Advertisement;
use flagfall_serve::broadcast::Health;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::report::{ClockReport, Heard};
use crate::request::{Answer, ClockReading, ClockRequest, RequestError};

const VERSION: u32 = 1;
const PROPOSAL: &str = "proposed_result";

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    body: T,
}

pub fn encode(body: impl Serialize) -> Vec<u8> {
    serde_json::to_vec(&Versioned { version: VERSION, body }).unwrap_or_default()
}

/// `None` for anything else that is on the broker.
pub fn decode<T: DeserializeOwned>(payload: &[u8]) -> Option<T> {
    serde_json::from_slice::<Versioned<T>>(payload)
        .ok()
        .filter(|message| message.version == VERSION)
        .map(|message| message.body)
}

#[derive(Serialize, Deserialize)]
pub struct RelayStatus {
    pub online: bool,
    /// Why it cannot hear some clocks.
    pub trouble: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct ClockMessage {
    /// The relay has lost the clock, and this is the last that it heard.
    pub lost: bool,
    id: String,
    name: String,
    also: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    address: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    clock_version: Option<String>,
    /// A state or, unless `exact`, an advertisement in the shape of one, with `?` for any proposed result.
    live: Value,
    exact: bool,
    health: Health,
    signal: Option<i16>,
    paired: bool,
}

impl ClockMessage {
    pub fn new(report: ClockReport, lost: bool) -> Self {
        let (exact, mut shaped) = (!report.is_advertisement(), json!(report.heard.estimate()));
        if !exact && report.heard.has_proposal() {
            shaped[PROPOSAL] = "?".into();
        }
        let ClockReport { id, name, also, address, version: clock_version, health, signal, paired, .. } =
            report;
        Self { lost, id, name, also, address, clock_version, live: shaped, exact, health, signal, paired }
    }

    pub fn into_report(self) -> Option<ClockReport> {
        let Self {
            id,
            name,
            also,
            address,
            clock_version: version,
            live: mut shaped,
            exact,
            health,
            signal,
            paired,
            ..
        } = self;
        let heard = if exact {
            Heard::State(State::deserialize(shaped).ok()?)
        } else {
            let has_proposal = !shaped.get_mut(PROPOSAL).map(Value::take).unwrap_or_default().is_null();
            let told = Advertisement::from_state(&State::deserialize(shaped).ok()?, &health.faults);
            Heard::Advertisement(Advertisement { has_proposal, ..told })
        };
        Some(ClockReport { id, name, also, address, version, heard, health, signal, paired })
    }
}

#[derive(Serialize, Deserialize)]
pub struct RequestMessage {
    /// Random, so that two halls on one broker do not take each other's answers.
    pub ticket: u32,
    pub clock: String,
    #[serde(rename = "errand")]
    pub request: ClockRequest,
}

#[derive(Serialize, Deserialize)]
pub struct AnswerMessage {
    pub ticket: u32,
    #[serde(rename = "details")]
    reading: Option<ClockReading>,
    /// All that the first release sends or reads of a failure.
    error: Option<String>,
    /// The same failure as a `RequestError`. It stays JSON until it is read, as a later version may know more kinds.
    cause: Option<Value>,
    /// The answer to `time`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<u64>,
}

impl AnswerMessage {
    pub fn new(ticket: u32, answer: Answer) -> Self {
        let (error, cause) = answer.as_ref().err().map(|error| (error.to_string(), json!(error))).unzip();
        Self { ticket, error, cause, reading: answer.ok().flatten(), time_ms: None }
    }

    pub fn with_time(ticket: u32, time_ms: Result<u64, RequestError>) -> Self {
        Self { time_ms: time_ms.as_ref().ok().copied(), ..Self::new(ticket, time_ms.map(|_| None)) }
    }

    pub fn into_answer(self) -> Answer {
        let Some(error) = self.error else { return Ok(self.reading) };
        Err(self
            .cause
            .and_then(|cause| RequestError::deserialize(cause).ok())
            .unwrap_or(RequestError::Unclassified(error)))
    }
}

#[cfg(test)]
mod tests {
    use flagfall_client::Refusal;
    use flagfall_protocol::Code;

    use super::*;

    #[test]
    fn an_advertisement_crosses_the_broker_as_the_first_release_sent_it() {
        let player = |remaining_ms, delay_ms, moves, flag| json!({ "remaining_ms": remaining_ms, "delay_ms": delay_ms, "over_ms": 0, "moves": moves, "period": 1, "flag": flag, "berserk": false });
        let released = json!({
            "version": 1, "lost": false, "id": "ble:B8:27:EB:00:C1:0C", "name": "C10C", "also": null,
            "exact": false, "signal": -60, "paired": true,
            "health": { "battery_percent": null, "faults": ["low-battery", "other"] },
            "live": {
                "seq": 9, "phase": "running", "turn": "black", "white_side": "right", "control": "",
                "counting": "down", "first_flag": "white", "result": null, "proposed_result": "?",
                "white": player(0, 0, 4, true), "black": player(61_200, 1500, 3, false),
            },
        });
        let report = decode::<ClockMessage>(released.to_string().as_bytes()).unwrap().into_report().unwrap();
        let Heard::Advertisement(heard) = report.heard else { panic!("taken for a state") };
        assert_eq!((heard.has_proposal, heard.plies, heard.times_ms.black), (true, 7, 61_200));
        assert_eq!(
            serde_json::from_slice::<Value>(&encode(ClockMessage::new(report, false))).unwrap(),
            released
        );
    }

    #[test]
    fn a_refusal_keeps_its_code_and_reads_without_one() {
        let refusal = Refusal { code: Some(Code::NotRunning), reason: "the clock is not running".into() };
        let sent = encode(AnswerMessage::new(7, Err(RequestError::Refused(refusal.clone()))));
        let read = |bytes: &[u8]| decode::<AnswerMessage>(bytes).unwrap().into_answer();
        assert_eq!(read(&sent), Err(RequestError::Refused(refusal)));
        // A hall of the first release goes by this sentence.
        assert_eq!(
            serde_json::from_slice::<Value>(&sent).unwrap()["error"],
            "refused: the clock is not running"
        );
        let released = br#"{"version": 1, "ticket": 7, "details": null, "error": "refused: no"}"#;
        assert_eq!(read(released), Err(RequestError::Unclassified("refused: no".into())));
    }
}
