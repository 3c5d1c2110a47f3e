//! An enum's word is the one that serde gives it, so that each is spelt in one place.

use alloc::string::String;

use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Deserializer};

pub fn parse<T: DeserializeOwned>(word: &str) -> Option<T> {
    T::deserialize(StrDeserializer::<Error>::new(word)).ok()
}

/// For an optional field whose words a later version may add to.
pub fn if_known<'de, D: Deserializer<'de>, T: DeserializeOwned>(field: D) -> Result<Option<T>, D::Error> {
    Ok(Option::<String>::deserialize(field)?.and_then(|word| parse(&word)))
}

macro_rules! display_as_word {
    ($name:ty) => {
        /// Its word in JSON.
        impl core::fmt::Display for $name {
            fn fmt(&self, formatter: &mut core::fmt::Formatter) -> core::fmt::Result {
                serde::Serialize::serialize(self, formatter)
            }
        }
    };
}
pub(crate) use display_as_word;
