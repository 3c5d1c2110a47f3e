//! Hears every clock in range, for as long as is wanted.
//!
//! Linux asks the adapter to filter repeated advertisements. Some adapters go by the address alone, and so report a
//! clock once in each scan, whatever it says next. So the scan is started again whenever a clock goes quiet.

use std::collections::HashMap;
use std::future::ready;
use std::time::Duration;

use bluer::{AdapterEvent, Address, DeviceEvent, DeviceProperty, ErrorKind};
use futures_util::StreamExt;
use futures_util::stream::{BoxStream, SelectAll};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval};

use super::{Radio, ScannedClock};
use crate::{Error, Result};

/// A clock advertises at least every 1.28 s.
const QUIET_AFTER: Duration = Duration::from_millis(1400);
/// A scan's own events are never read, and pile up until it ends.
const LONGEST_SCAN: Duration = Duration::from_mins(1);
const CHECK_EVERY: Duration = Duration::from_millis(250);
const GIVE_UP_AFTER: Duration = Duration::from_secs(3);

pub struct Scanner {
    radio: Radio,
    /// These two outlast each scan, whose own events would begin with whatever BlueZ remembers.
    adapter_events: BoxStream<'static, AdapterEvent>,
    advertisers: SelectAll<BoxStream<'static, Address>>,
    /// The adapter scans for as long as this is held.
    scan: Option<BoxStream<'static, AdapterEvent>>,
    started: Instant,
    /// When each clock was last heard in this scan.
    heard: HashMap<Address, Instant>,
    /// When the adapter was last known to be scanning.
    worked: Instant,
    checks: Interval,
}

impl Scanner {
    pub async fn start(radio: Radio) -> Result<Self> {
        let mut checks = interval(CHECK_EVERY);
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut scanner = Self {
            adapter_events: radio.adapter.events().await?.boxed(),
            radio,
            advertisers: SelectAll::new(),
            scan: None,
            started: Instant::now(),
            heard: HashMap::new(),
            worked: Instant::now(),
            checks,
        };
        for address in scanner.radio.adapter.device_addresses().await? {
            scanner.watch(address).await;
        }
        scanner.scan_afresh().await?;
        Ok(scanner)
    }

    /// The next advertisement. It fails once the adapter or bluetoothd has gone.
    pub async fn next(&mut self) -> Result<ScannedClock> {
        loop {
            let address = tokio::select! {
                event = self.adapter_events.next() => {
                    let AdapterEvent::DeviceAdded(address) = event.ok_or(Error::ScanEnded)? else { continue };
                    self.watch(address).await;
                    address
                }
                Some(address) = self.advertisers.next() => address,
                _ = self.checks.tick() => {
                    self.check().await?;
                    continue;
                }
            };
            if let Some(clock) = self.radio.last_heard(address).await {
                self.heard.insert(address, Instant::now());
                return Ok(clock);
            }
        }
    }

    async fn watch(&mut self, address: Address) {
        let Ok(events) = async { self.radio.adapter.device(address)?.events().await }.await else { return };
        let advertised = events.filter_map(move |DeviceEvent::PropertyChanged(property)| {
            let is_from_the_radio = matches!(
                property,
                DeviceProperty::Rssi(_) | DeviceProperty::ServiceData(_) | DeviceProperty::Name(_)
            );
            ready(is_from_the_radio.then_some(address))
        });
        self.advertisers.push(advertised.boxed());
    }

    async fn check(&mut self) -> Result<()> {
        // It has to be asked, as bluetoothd dies without a word.
        let is_scanning = self.scan.is_some() && self.radio.adapter.is_discovering().await.unwrap_or(false);
        if is_scanning {
            self.worked = Instant::now();
        } else if self.worked.elapsed() > GIVE_UP_AFTER {
            return Err(Error::ScanEnded);
        }
        let is_filtered = self.heard.values().any(|at| at.elapsed() > QUIET_AFTER);
        if is_filtered || self.scan.is_none() || self.started.elapsed() > LONGEST_SCAN {
            // BlueZ may turn a scan down while it is making a connection.
            if let Err(Error::Scan(bluer::Error { kind: ErrorKind::InProgress, .. })) =
                self.scan_afresh().await
            {
                self.worked = Instant::now();
            }
        }
        Ok(())
    }

    async fn scan_afresh(&mut self) -> Result<()> {
        // bluer stops the old scan before it starts the new one.
        self.scan = None;
        self.heard.clear();
        self.scan = Some(self.radio.adapter.discover_devices().await.map_err(Error::Scan)?.boxed());
        (self.started, self.worked) = (Instant::now(), Instant::now());
        Ok(())
    }
}
