//! JSON one level at a time. As a tree of values, a large event would take twenty times the memory of its text.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

pub enum Members<'a> {
    Items(Vec<&'a RawValue>),
    Fields(BTreeMap<String, &'a RawValue>),
}

impl<'a> Members<'a> {
    /// `None` unless it is a list or an object.
    pub fn of(json: &'a str) -> Option<Self> {
        match json.bytes().next()? {
            b'[' => serde_json::from_str(json).ok().map(Self::Items),
            b'{' => serde_json::from_str(json).ok().map(Self::Fields),
            _ => None,
        }
    }
}
