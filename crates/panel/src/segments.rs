//! Text as seven-segment digits.

pub const TOP: u8 = 0x01;
pub const MIDDLE: u8 = 0x40;
pub const BOTTOM: u8 = 0x08;
pub const POINT: u8 = 0x80;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Digit {
    /// Bits 0 to 6 are segments a to g: clockwise from the top, then the middle. Bit 7 is the point.
    pub segments: u8,
    /// Whether a colon follows.
    pub colon: bool,
}

/// Sets `text` flush right in `width` digits. A point or colon belongs to the digit before it.
pub fn digits(text: &str, width: usize) -> Vec<Digit> {
    let mut digits = vec![Digit::default(); width];
    for character in text.chars() {
        match (character, digits.last_mut()) {
            ('.', Some(digit)) => digit.segments |= POINT,
            (':', Some(digit)) => digit.colon = true,
            _ => digits.push(Digit { segments: glyph(character), colon: false }),
        }
    }
    digits.split_off(digits.len() - width)
}

/// For a display with one kind of separator. Four digits write hours as `1h45`, which would otherwise
/// look like minutes and seconds.
pub fn replace_colon(digits: &mut [Digit]) {
    let lit = |segments| Digit { segments, colon: false };
    match *digits {
        [tens, hours, a, b] if hours.colon && tens.segments == 0 => {
            digits.copy_from_slice(&[lit(hours.segments), lit(glyph('h')), a, b]);
        }
        [tens, hours, _, _] if hours.colon => {
            digits.copy_from_slice(&[tens, lit(hours.segments), lit(glyph('h')), lit(0)]);
        }
        _ => {
            for digit in digits.iter_mut().filter(|digit| digit.colon) {
                *digit = lit(digit.segments | POINT);
            }
        }
    }
}

/// A letter that has a shape in only one case takes that shape in both.
fn glyph(character: char) -> u8 {
    let lit = match character {
        '0' | 'O' => "abcdef",
        '1' => "bc",
        '2' | 'Z' | 'z' => "abdeg",
        '3' => "abcdg",
        '4' => "bcfg",
        '5' | 'S' | 's' => "acdfg",
        '6' => "acdefg",
        '7' => "abc",
        '8' => "abcdefg",
        '9' => "abcdfg",
        '-' => "g",
        '_' => "d",
        'A' | 'a' => "abcefg",
        'B' | 'b' => "cdefg",
        'C' => "adef",
        'c' => "deg",
        'D' | 'd' => "bcdeg",
        'E' | 'e' => "adefg",
        'F' | 'f' => "aefg",
        'G' | 'g' => "acdef",
        'H' | 'X' | 'x' => "bcefg",
        'h' => "cefg",
        'I' => "ef",
        'i' => "e",
        'J' | 'j' => "bcde",
        'K' | 'k' => "acefg",
        'L' | 'l' => "def",
        'M' | 'm' => "aceg",
        'N' | 'n' => "ceg",
        'o' => "cdeg",
        'P' | 'p' => "abefg",
        'Q' | 'q' => "abcfg",
        'R' | 'r' => "eg",
        'T' | 't' => "defg",
        'U' | 'V' => "bcdef",
        'u' | 'v' => "cde",
        'W' | 'w' => "bdfg",
        'Y' | 'y' => "bcdfg",
        _ => "",
    };
    named(lit)
}

/// The bits of the segments with these letters.
pub fn named(letters: &str) -> u8 {
    letters.bytes().fold(0, |bits, segment| bits | 1 << (segment - b'a'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_have_the_usual_bit_patterns() {
        let bits: Vec<u8> = digits("0123456789", 10).iter().map(|digit| digit.segments).collect();
        assert_eq!(bits, [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f]);
    }

    #[test]
    fn without_a_colon_hours_still_differ_from_minutes() {
        for (text, width, shown) in
            [("1:45", 4, "1h45"), ("1.45", 4, "1.45"), ("12:45", 4, "12h "), ("1:45.30", 6, "1.45.30")]
        {
            let mut found = digits(text, width);
            replace_colon(&mut found);
            assert_eq!(found, digits(shown, width));
        }
    }

    #[test]
    fn separators_take_no_digit_of_their_own() {
        let set =
            |text| digits(text, 4).iter().map(|digit| (digit.segments, digit.colon)).collect::<Vec<_>>();
        assert_eq!(set("1:11"), [(0, false), (6, true), (6, false), (6, false)]);
        assert_eq!(set("11.11"), [(6, false), (0x86, false), (6, false), (6, false)]);
    }
}
