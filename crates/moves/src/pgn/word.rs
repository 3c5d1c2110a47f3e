//! What a word among the moves is.

/// In any language's letters, or figurines: whatever names a square, castles or passes.
pub fn is_move(word: &str) -> bool {
    let names_a_square =
        word.as_bytes().windows(2).any(|pair| matches!(pair, [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8']));
    let castles = ["O-O", "0-0", "o-o"].iter().any(|castling| word.starts_with(castling));
    names_a_square && word.len() <= 16 && !word.trim_end_matches(',').contains(',')
        || castles
        || ["--", "Z0"].contains(&word)
}

pub fn is_glyph(word: &str) -> bool {
    let nag = word.strip_prefix('$').is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()));
    nag || ["e.p.", "ep", "N", "D"].contains(&word)
        || !word.contains(|letter: char| letter.is_alphanumeric() || ")}]".contains(letter))
}

/// For a king's move to one of the four centre squares, whether that square is light.
pub fn king_to_centre(word: &str) -> Option<bool> {
    let way = word.strip_prefix(['K', '♔', '♚'])?.trim_end_matches(['+', '#', '!', '?']);
    let squares = [("e4", true), ("d5", true), ("d4", false), ("e5", false)];
    squares.into_iter().find(|(square, _)| way.ends_with(square)).map(|(_, is_light)| is_light)
}
