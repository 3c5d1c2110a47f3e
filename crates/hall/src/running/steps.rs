//! Has the rules look at the room several times a second, and sends the clocks what they order.

use std::convert::Infallible;
use std::sync::Arc;

use flagfall_serve::http::ApiError;
use flagfall_serve::time::now;
use flagfall_tournament::{Order, Step};

use crate::store::Store;
use crate::{Hall, TICK};

pub async fn step_forever(hall: Arc<Hall>) -> Infallible {
    loop {
        let orders = hall.with_store(Hall::step).await;
        hall.troubles.note("Events", orders.as_ref().err().map(ToString::to_string));
        for order in orders.unwrap_or_default() {
            let hall = hall.clone();
            hall.tasks.clone().spawn_to_end(async move {
                let answer = hall.carry_out(&order).await;
                hall.running.answers.lock().push((order, answer));
            });
        }
        tokio::time::sleep(TICK).await;
    }
}

impl Hall {
    fn step(&self, store: &mut Store) -> Result<Vec<Order>, ApiError> {
        for (order, answer) in std::mem::take(&mut *self.running.answers.lock()) {
            self.running.watches.lock().take_answer(&order, answer, now());
        }
        let mut step = Step::default();
        let stored = self.draft(store, |draft| {
            step = draft.step();
            Ok(())
        });
        if stored.is_err() {
            self.running.watches.lock().forget_step(&step, now());
        }
        self.room.lock().wanted_reads = step.reads.into_iter().collect();
        *self.running.findings.lock() = Arc::new(step.findings);
        stored.map(|()| step.orders)
    }
}
