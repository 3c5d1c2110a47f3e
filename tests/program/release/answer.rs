//! What a request, a WebSocket or a run of the program gives back.

use serde_json::Value;
use tungstenite::Message;
use ureq::http::Request;

use crate::support::{Clock, run};

pub struct Answer {
    /// The status, and the media type if there is one.
    pub facts: Vec<String>,
    pub succeeded: bool,
    pub body: String,
}

impl Answer {
    pub fn to_request(server: &Clock, method: &str, path: &str, bearer: Option<String>, body: &str) -> Self {
        let agent: ureq::Agent =
            ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let mut request = Request::builder().method(method).uri(format!("http://{}{path}", server.address()));
        if let Some(bearer) = bearer {
            request = request.header("Authorization", bearer);
        }
        let mut response = match method {
            "GET" => agent.run(request.body(()).unwrap()),
            _ => agent.run(request.body(body).unwrap()),
        }
        .unwrap();
        let status = response.status();
        let mut facts = vec![format!("status: {}", status.as_u16())];
        facts.extend(response.body().mime_type().map(|kind| format!("media type: {kind}")));
        let origins = response.headers().get("Access-Control-Allow-Origin");
        facts.extend(origins.map(|origins| format!("origins: {}", origins.to_str().unwrap())));
        Self { facts, succeeded: status.is_success(), body: response.body_mut().read_to_string().unwrap() }
    }

    pub fn on_socket(server: &Clock, path: &str, first: &str, number: usize) -> Self {
        let message = server.connect(path).and_then(|mut subscription| {
            if !first.is_empty() {
                subscription.0.send(Message::text(first)).unwrap();
            }
            let mut messages =
                std::iter::repeat_with(|| subscription.0.read().map_err(|why| why.to_string()));
            messages.nth(number - 1).unwrap()
        });
        let status = message.as_ref().map_or_else(String::as_str, |_| "101");
        Self {
            facts: vec![format!("status: {status}")],
            succeeded: message.is_ok(),
            body: message.map(|message| message.to_string()).unwrap_or_default(),
        }
    }

    pub fn of_program(arguments: &[&str]) -> Self {
        let ran = run(arguments, "");
        Self {
            facts: vec![format!("exit status: {}", ran.status)],
            succeeded: ran.status == 0,
            body: ran.out,
        }
    }

    /// The body, or each of its lines. None if it is not JSON.
    pub fn values(&self) -> Vec<Value> {
        serde_json::Deserializer::from_str(&self.body)
            .into_iter()
            .collect::<Result<_, _>>()
            .unwrap_or_default()
    }

    pub fn field(&self, pointer: &str) -> Option<Value> {
        self.values().first()?.pointer(pointer).filter(|value| !value.is_null()).cloned()
    }
}
