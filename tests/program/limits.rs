//! Clients that send too much, too fast, or nothing at all.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use tungstenite::Message;

use crate::support::Clock;

/// Sends `request`, and returns all that comes back until the clock hangs up.
fn exchange(clock: &Clock, request: &str) -> String {
    let mut stream = TcpStream::connect(clock.address()).unwrap();
    stream.set_read_timeout(Some(Duration::from_mins(1))).unwrap();
    stream.write_all(request.as_bytes()).ok();
    let mut reply = Vec::new();
    if let Err(error) = stream.read_to_end(&mut reply) {
        assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);
    }
    String::from_utf8_lossy(&reply).into_owned()
}

#[test]
fn oversized_garbled_and_unfinished_requests_are_turned_away() {
    let clock = Clock::start(&["--no-ble"]);
    let post = |route, length| {
        format!(
            "POST /api/v1/{route} HTTP/1.1\r\nAuthorization: {}\r\nContent-Length: {length}\r\n\r\n",
            clock.bearer()
        )
    };
    let cases = [
        ("\0\u{1}garbage\r\n\r\n".to_owned(), "HTTP/1.1 400"),
        (format!("GET / HTTP/1.1\r\nX: {}", "x".repeat(17_000)), "HTTP/1.1 431"),
        (post("load", 17 << 20), "HTTP/1.1 413"),
        (post("load", 1).replace("Bearer ", "Bearer x"), "HTTP/1.1 401"),
        (post("command", 5), "HTTP/1.1 408"),
        ("GET / HTT".to_owned(), ""),
    ];
    std::thread::scope(|scope| {
        for (request, status) in &cases {
            scope.spawn(|| assert_eq!(exchange(&clock, request).get(..12).unwrap_or_default(), *status));
        }
    });
    assert_eq!(clock.state()["seq"], 0);
}

#[test]
fn a_flood_of_commands_is_refused_and_other_senders_are_not() {
    let clock = Clock::start(&["--no-ble"]);
    let stream = TcpStream::connect(clock.address()).unwrap();
    let mut page = tungstenite::client(format!("ws://{}/panel", clock.address()), stream).unwrap().0;
    let mut ask = |message: String| {
        page.send(Message::text(message)).unwrap();
        std::iter::repeat_with(|| page.read().unwrap().to_string())
            .find(|text| text.contains("\"reply\""))
            .unwrap()
    };
    ask(format!(r#"{{"token": "{}"}}"#, clock.bearer().trim_start_matches("Bearer ")));
    let replies = std::iter::repeat_with(|| ask(r#"{"command": "pause"}"#.into()));
    let refused_after = replies.take(20_000).position(|reply| reply.contains("too many commands"));
    assert!(refused_after >= Some(300), "{refused_after:?}");
    clock.play("start");
}
