//! An enum's word is the one that serde gives it, so that each is spelt in one place.

use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

pub fn parse<T: DeserializeOwned>(word: &str) -> Option<T> {
    T::deserialize(StrDeserializer::<Error>::new(word)).ok()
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
