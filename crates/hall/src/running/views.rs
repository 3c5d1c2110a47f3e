//! What pages are sent of an event or an Arena. Each version is made once, however many ask, and only if any does.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use anyhow::Result;
use axum::body::Bytes;
use flagfall_serve::Shared;
use flagfall_tournament::Competition;
use serde::Serialize;

use super::patch;

/// Pages ask every second, so a page that is further behind than this has been away.
const VERSIONS_KEPT: usize = 8;
/// Fewer are kept of a very large event.
const BYTES_KEPT: usize = 16 << 20;
/// The views of any more are dropped, and made again if they are asked for.
const COMPETITIONS_KEPT: usize = 8;

pub trait Viewed: Competition {
    /// With no secret in it. Patches need the standings `by_player`, as a list by rank changes all over.
    fn view(&self, id: u32, by_player: bool) -> impl Serialize;
}

/// Each has a lock of its own, so that making one holds up nothing else.
#[derive(Default)]
pub struct Views(Shared<VecDeque<(u32, Arc<Shared<Made>>)>>);

#[derive(Default)]
struct Made {
    whole: Option<(u32, Bytes)>,
    /// By version, oldest first.
    by_player: VecDeque<(u32, Bytes)>,
    /// By the versions from and to. Only those to one version are kept.
    patches: HashMap<(Option<u32>, u32), Bytes>,
}

impl Views {
    pub fn forget(&self) {
        self.0.lock().clear();
    }

    fn of(&self, id: u32) -> Arc<Shared<Made>> {
        let mut all = self.0.lock();
        let own = all.iter().position(|&(each, _)| each == id).and_then(|index| all.remove(index));
        let made = own.map(|(_, made)| made).unwrap_or_default();
        all.push_front((id, made.clone()));
        all.truncate(COMPETITIONS_KEPT);
        made
    }

    pub fn whole(&self, id: u32, competition: &impl Viewed) -> Result<Bytes> {
        let (made, version) = (self.of(id), competition.versions().current);
        let mut made = made.lock();
        let known = made.whole.take().filter(|&(own, _)| own == version);
        let whole = known.map_or_else(|| bytes(&competition.view(id, false)), |(_, whole)| Ok(whole))?;
        Ok(made.whole.insert((version, whole)).1.clone())
    }

    /// From a version that is not known, it is the whole view.
    pub fn patch(&self, id: u32, competition: &impl Viewed, since: Option<u32>) -> Result<Bytes> {
        let (made, version) = (self.of(id), competition.versions().current);
        let mut made = made.lock();
        let find =
            |made: &Made, wanted| made.by_player.iter().find(|&&(own, _)| Some(own) == wanted).cloned();
        let (since, before) = find(&made, since).unzip();
        if let Some(known) = made.patches.get(&(since, version)) {
            return Ok(known.clone());
        }
        let now = if let Some((_, now)) = find(&made, Some(version)) {
            now
        } else {
            let now = bytes(&competition.view(id, true))?;
            let kept = (BYTES_KEPT / now.len()).clamp(2, VERSIONS_KEPT);
            let too_many = (made.by_player.len() + 1).saturating_sub(kept);
            made.by_player.drain(..too_many);
            made.by_player.push_back((version, now.clone()));
            now
        };
        let now = str::from_utf8(&now)?;
        let patch = match before {
            Some(before) => patch::between(str::from_utf8(&before)?, now).unwrap_or_else(|| "{}".into()),
            None => patch::whole(now),
        };
        let reply = Bytes::from(["{\"patch\":", &patch, "}"].concat());
        made.patches.retain(|&(_, to), _| to == version);
        made.patches.insert((since, version), reply.clone());
        Ok(reply)
    }
}

fn bytes(value: &impl Serialize) -> Result<Bytes> {
    Ok(serde_json::to_vec(value)?.into_boxed_slice().into())
}
