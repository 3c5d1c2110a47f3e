//! Many clocks through Mosquitto into one hall, with a viewer.

use std::collections::HashMap;
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rumqttc::{Client, MqttOptions, QoS};
use serde_json::{Value, json};

use crate::process::{Server, flagfall, wait_for};

const MOSQUITTO: &str = "/usr/sbin/mosquitto";
const SECONDS: u32 = 20;

pub fn run() {
    if !std::path::Path::new(MOSQUITTO).exists() {
        return println!("skipped: it needs {MOSQUITTO}");
    }
    let [few, many] = [100, 1000].map(measure);
    println!("time {:.1}×, memory {:.1}×", many.0.div_duration_f64(few.0), many.1 / few.1);
}

/// The hall's processor time while the clocks are pressed, and its peak memory.
fn measure(clocks: u32) -> (Duration, f64) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut broker =
        Command::new(MOSQUITTO).args(["-p", &port.to_string()]).stderr(Stdio::null()).spawn().unwrap();
    wait_for("Mosquitto", || TcpStream::connect(("127.0.0.1", port)).ok());
    let dir = tempfile::tempdir().unwrap();
    let mut hall = flagfall();
    hall.arg("hall");
    let hall = Server::start(hall, dir.path(), &["--no-mdns", "--mqtt", &format!("127.0.0.1:{port}")]);

    let (relay, mut connection) = Client::new(MqttOptions::new("bench", "127.0.0.1", port), 4096);
    thread::spawn(move || connection.iter().take_while(Result::is_ok).count());
    relay
        .publish("flagfall/relays/bench/status", QoS::AtMostOnce, true, r#"{"version":1,"online":true}"#)
        .unwrap();
    let report = |clock: u32, plies: u32| {
        let payload = message(clock, plies).to_string();
        relay
            .publish(format!("flagfall/relays/bench/clocks/net:{clock}"), QoS::AtMostOnce, true, payload)
            .unwrap();
    };
    let mut client = hall.client(1);
    for batch in (1..=clocks).collect::<Vec<_>>().chunks(50) {
        wait_for("the clocks to be heard", || {
            for &clock in batch {
                report(clock, 0);
            }
            (hall.get("hall")["spares"].as_array()?.len() == batch.len()).then_some(())
        });
        for clock in batch {
            client.ask("PUT", &format!("boards/{clock}/clock"), &format!(r#"{{"id":"net:{clock}"}}"#));
        }
    }
    let url = format!("ws://{}/api/v1/boards/ws", hall.address);
    let (mut viewer, _) = tungstenite::client(url, TcpStream::connect(hall.address).unwrap()).unwrap();
    let viewing = thread::spawn(move || {
        let mut latest = HashMap::new();
        while let Ok(message) = viewer.read() {
            let message: Value = serde_json::from_slice(&message.into_data()).unwrap_or_default();
            let rows = message["boards"].as_array().into_iter().flatten();
            latest.extend(rows.map(|row| (row["board"].as_u64(), row.clone())));
        }
        latest
    });

    let (used, began) = (hall.processor_time(), Instant::now());
    for press in 0..clocks * SECONDS {
        thread::sleep(
            (began + Duration::from_secs(1) * press / clocks).saturating_duration_since(Instant::now()),
        );
        report(press % clocks + 1, press / clocks + 1);
    }
    thread::sleep(Duration::from_secs(1));
    let figures = (hall.processor_time().saturating_sub(used), hall.megabytes("VmHWM"));
    let is_final =
        |row: &&Value| row["black_ms"] == 3_600_000 - 1000 * SECONDS / 2 && row["running"] == "white";
    drop(hall);
    let lost = clocks as usize - viewing.join().unwrap().values().filter(is_final).count();
    println!(
        "{clocks} clocks for {SECONDS} s: {lost} final states lost, {:.2?} of processor, {:.1} MB",
        figures.0, figures.1
    );
    broker.kill().unwrap();
    broker.wait().unwrap();
    figures
}

/// What a relay publishes of a clock whose every move has taken a second.
fn message(clock: u32, plies: u32) -> Value {
    let player = |moves: u32| json!({ "remaining_ms": 3_600_000 - 1000 * moves, "delay_ms": 0, "over_ms": 0, "moves": moves, "period": 1, "flag": false, "berserk": false });
    let live = json!({
        "seq": plies, "game": 1, "phase": "running", "turn": if plies.is_multiple_of(2) { "white" } else { "black" },
        "white_side": "left", "control": "1h", "counting": "down", "first_flag": null, "result": null,
        "proposed_result": null, "white": player(plies.div_ceil(2)), "black": player(plies / 2),
    });
    json!({
        "version": 1, "lost": false, "id": format!("net:{clock}"), "name": format!("Board {clock}"), "also": null,
        "live": live, "exact": true, "health": { "battery_percent": null, "faults": [] }, "signal": null, "paired": false,
    })
}
