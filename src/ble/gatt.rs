//! The GATT services.

use bluer::gatt::local::{
    Application, Characteristic, CharacteristicNotifier, CharacteristicNotify, CharacteristicNotifyMethod,
    CharacteristicRead, ReqError, Service,
};
use bluer::{Address, Uuid, UuidExt};
use futures_util::FutureExt;

use crate::daemon::Handle;
use crate::panel::Panel;
use crate::wire::bluetooth as wire;

const DEVICE_INFORMATION: u16 = 0x180a;
const MODEL_NUMBER: u16 = 0x2a24;
const SERIAL_NUMBER: u16 = 0x2a25;
const FIRMWARE_REVISION: u16 = 0x2a26;
const MANUFACTURER_NAME: u16 = 0x2a29;

type Encoder = fn(&Panel) -> Vec<u8>;

pub fn application(clock: &Handle, address: Address) -> Application {
    let live = vec![
        live(wire::STATE, clock, |panel| wire::state(panel).to_vec()),
        live(wire::CONTROL, clock, |panel| panel.game().control().to_string().into_bytes()),
    ];
    let model = if clock.is_simulated() { "Simulated chess clock" } else { "Chess clock" };
    let information = [
        (MANUFACTURER_NAME, "Flagfall".to_owned()),
        (MODEL_NUMBER, model.to_owned()),
        (SERIAL_NUMBER, address.to_string().replace(':', "")),
        (FIRMWARE_REVISION, env!("CARGO_PKG_VERSION").to_owned()),
    ]
    .map(|(number, text)| readable(Uuid::from_u16(number), move || text.clone().into_bytes()));
    let service =
        |uuid, characteristics| Service { uuid, primary: true, characteristics, ..Service::default() };
    Application {
        services: vec![
            service(Uuid::from_u128(wire::SERVICE), live),
            service(Uuid::from_u16(DEVICE_INFORMATION), information.into()),
        ],
        ..Application::default()
    }
}

fn readable(uuid: Uuid, value: impl Fn() -> Vec<u8> + Send + Sync + 'static) -> Characteristic {
    let read = CharacteristicRead {
        read: true,
        // A value longer than the MTU is fetched in pieces, by offset.
        fun: Box::new(move |request| {
            let piece = value().get(request.offset.into()..).map(<[u8]>::to_vec);
            std::future::ready(piece.ok_or(ReqError::InvalidOffset)).boxed()
        }),
        ..CharacteristicRead::default()
    };
    Characteristic { uuid, read: Some(read), ..Characteristic::default() }
}

/// A characteristic that can be read, and notifies whenever its value changes.
fn live(uuid: u128, clock: &Handle, encode: Encoder) -> Characteristic {
    let (reader, clock) = (clock.clone(), clock.clone());
    // Callbacks, because BlueZ's other way of notifying differs between its versions.
    let method = CharacteristicNotifyMethod::Fun(Box::new(move |notifier| {
        tokio::spawn(notify(notifier, clock.clone(), encode));
        std::future::ready(()).boxed()
    }));
    Characteristic {
        notify: Some(CharacteristicNotify { notify: true, method, ..CharacteristicNotify::default() }),
        ..readable(Uuid::from_u128(uuid), move || encode(&reader.current()))
    }
}

/// Each new subscription stops the notifier before it; the newest reaches every subscriber.
async fn notify(mut notifier: CharacteristicNotifier, clock: Handle, encode: Encoder) {
    let mut changes = clock.changes();
    let mut sent = Vec::new();
    loop {
        let panel = tokio::select! {
            () = notifier.stopped() => None,
            panel = changes.next() => panel,
        };
        let Some(value) = panel.as_ref().map(encode) else { return };
        if value != sent && notifier.notify(value.clone()).await.is_err() {
            return;
        }
        sent = value;
    }
}
