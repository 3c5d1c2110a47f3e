//! One tag, such as `[White "Heron, Grey"]`.

use super::is_line_end;

const LONGEST: usize = 4096;

pub struct Tag<'a> {
    pub name: &'a [u8],
    pub value: Vec<u8>,
    /// In the file.
    pub length: usize,
}

fn without_spaces(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|byte| b" \t".contains(byte)).count()..]
}

/// `rest` begins with its bracket.
pub fn read(rest: &[u8]) -> Option<Tag<'_>> {
    let rest = &rest[..rest.len().min(LONGEST)];
    let open = rest.iter().take_while(|&&byte| !is_line_end(byte)).position(|&byte| byte == b'"')?;
    let ends_line = |after: &[u8]| {
        let beyond = without_spaces(after).strip_prefix(b"]").map(without_spaces);
        beyond.is_some_and(|beyond| beyond.first().is_none_or(|&byte| is_line_end(byte)))
    };
    // Programs forget to escape quotes, so the value runs to the first quote that a bracket follows.
    let (mut value, mut at) = (Vec::new(), open + 1);
    loop {
        match rest.get(at..)? {
            [b'\\', escaped @ (b'"' | b'\\'), after @ ..] if !ends_line(after) => {
                value.push(*escaped);
                at += 2;
            }
            [b'"', after @ ..] if without_spaces(after).starts_with(b"]") => {
                let length = rest.len() - without_spaces(after).len() + 1;
                return Some(Tag { name: rest[1..open].trim_ascii(), value, length });
            }
            [byte, ..] if !is_line_end(*byte) => {
                value.push(*byte);
                at += 1;
            }
            _ => return None,
        }
    }
}

/// The names of the tags that follow one another here, up to a blank line or anything else.
pub fn names_in_block(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let tag = read(Some(rest).filter(|rest| rest.starts_with(b"["))?)?;
        let after = without_spaces(&rest[tag.length..]);
        rest = without_spaces(
            [&b"\r\n"[..], b"\n", b"\r"].iter().find_map(|end| after.strip_prefix(*end)).unwrap_or(after),
        );
        Some(tag.name)
    })
}
