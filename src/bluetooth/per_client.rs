use std::collections::VecDeque;

use bluer::Address;

/// More than any adapter has links.
const MOST_CLIENTS: usize = 32;

/// A value for each recent client. Addresses cost nothing to make up, so the longest silent is dropped.
#[derive(Default)]
pub struct PerClient<T>(VecDeque<(Address, T)>);

impl<T: Default> PerClient<T> {
    /// Makes no entry, so a stranger's reading cannot push a client out.
    pub fn known(&self, client: Address) -> Option<&T> {
        self.0.iter().find(|&&(address, _)| address == client).map(|(_, value)| value)
    }

    pub fn get(&mut self, client: Address) -> &mut T {
        let known =
            self.0.iter().position(|&(address, _)| address == client).and_then(|index| self.0.remove(index));
        self.0.truncate(MOST_CLIENTS - 1);
        self.0.push_front(known.unwrap_or_else(|| (client, T::default())));
        &mut self.0[0].1
    }
}
