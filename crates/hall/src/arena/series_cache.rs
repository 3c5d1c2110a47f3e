//! Works a series out only when one of its Arenas has changed. Anybody may ask for one, and a result must not wait.

use std::collections::HashMap;

use axum::body::Bytes;
use flagfall_serve::http::ApiError;
use flagfall_tournament::arena::Arena;
use flagfall_tournament::series::{FinalTable, MOST_EVENTS, Series, SeriesRules};
use tokio::sync::Mutex;
use tokio::task::block_in_place;

use super::series::Format;
use crate::Hall;
use crate::store::Store;

/// Requests take turns at this lock, so only one of them is ever ahead of a result at the store's.
#[derive(Default)]
pub struct SeriesCache(Mutex<Known>);

#[derive(Default)]
struct Known {
    /// By id.
    arenas: HashMap<u32, Summary>,
    /// By the series' name in lower case. It is emptied whenever a summary changes.
    written: HashMap<(String, Format), Bytes>,
}

/// What a series needs of an Arena.
#[derive(PartialEq)]
struct Summary {
    series: String,
    /// A trial's count only if the series has nothing else.
    rules: SeriesRules,
    is_trial: bool,
    ends_ms: Option<i64>,
    has_ended: bool,
    table: Option<FinalTable>,
    /// The Arena's, in the store.
    checksum: u32,
}

impl SeriesCache {
    /// Of the Arenas that had ended by that time. `None` if no Arena is of that series.
    pub(super) async fn written(
        &self,
        hall: &Hall,
        name: &str,
        ended_by: i64,
        format: Format,
    ) -> Result<Option<Bytes>, ApiError> {
        let mut known = self.0.lock().await;
        known.refresh(hall, ended_by).await?;
        let key = (name.to_lowercase(), format);
        if !known.written.contains_key(&key)
            && let Some(text) = block_in_place(|| known.series(&key.0).map(|series| format.write(series)))
        {
            known.written.insert(key.clone(), text?.into());
        }
        Ok(known.written.get(&key).cloned())
    }
}

impl Known {
    async fn refresh(&mut self, hall: &Hall, ended_by: i64) -> Result<(), ApiError> {
        let mut listed = hall.read(Store::events::<Arena>).await?;
        listed.truncate(MOST_EVENTS);
        if self.arenas.extract_if(|id, _| !listed.iter().any(|arena| arena.id == *id)).count() > 0 {
            self.written.clear();
        }
        let has_ended = |ends_ms: Option<i64>| ends_ms.is_some_and(|ends| ends <= ended_by);
        for stored in listed {
            let before = self.arenas.get_mut(&stored.id);
            if before.as_ref().is_some_and(|known| {
                known.checksum == stored.checksum && known.has_ended == has_ended(known.ends_ms)
            }) {
                continue;
            }
            // One at a time, so that a result can come in between.
            let Some(arena) = hall.read(|store| store.event::<Arena>(stored.id)).await? else { continue };
            let ends_ms = arena.ends_ms();
            let summary = Summary {
                table: ends_ms
                    .filter(|_| has_ended(ends_ms) && !arena.settings.trial)
                    .and_then(|ends| block_in_place(|| final_table(&arena, ends))),
                is_trial: arena.settings.trial,
                series: arena.settings.series,
                rules: arena.settings.series_rules,
                ends_ms,
                has_ended: has_ended(ends_ms),
                checksum: stored.checksum,
            };
            // A result in an Arena that is still on changes no series.
            let is_same = before.is_some_and(|known| {
                known.checksum = summary.checksum;
                *known == summary
            });
            if !is_same {
                self.written.clear();
                self.arenas.insert(stored.id, summary);
            }
        }
        Ok(())
    }

    /// By the rules of its newest Arena.
    fn series(&self, name: &str) -> Option<Series> {
        let is_of_it =
            |(_, arena): &(&u32, &Summary)| !name.is_empty() && arena.series.to_lowercase() == name;
        let mut arenas: Vec<_> = self.arenas.iter().filter(is_of_it).collect();
        let (_, newest) = arenas.iter().copied().max_by_key(|&(id, arena)| (!arena.is_trial, id))?;
        arenas.sort_by_key(|&(id, arena)| (arena.ends_ms, std::cmp::Reverse(id)));
        let tables: Vec<_> = arenas.iter().filter_map(|(_, arena)| arena.table.clone()).collect();
        Some(Series::of(&newest.series, newest.rules.clone(), &tables))
    }
}

/// `None` if no game was played.
fn final_table(arena: &Arena, ends_ms: i64) -> Option<FinalTable> {
    let played = arena.standings().into_iter().filter(|row| !row.games.is_empty());
    let places: Vec<_> = played.filter_map(|row| Some((row.rank.try_into().ok()?, row.name))).collect();
    let day = jiff::Timestamp::from_millisecond(ends_ms)
        .ok()?
        .to_zoned_datetime(jiff::tz::TimeZone::system())
        .date();
    let title = format!("{day} {}", arena.settings.name).trim_end().to_owned();
    (!places.is_empty()).then_some(FinalTable { title, places, ..FinalTable::default() })
}
