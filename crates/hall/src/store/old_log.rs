//! Checks the write-ahead log of a format 1 store. SQLite stops at a damaged frame, and says nothing of the commits
//! after it. The layout is in SQLite's "Database File Format", section 4.

const HEADER: usize = 32;
const FRAME_HEADER: usize = 24;
/// With bit 0 set, the checksums read big-endian words.
const MAGIC: u32 = 0x377f_0682;

/// Whether there is a commit that SQLite will not reach.
pub fn hides_commits(log: &[u8]) -> bool {
    let Some((header, frames)) = log.split_at_checked(HEADER).filter(|(_, frames)| !frames.is_empty()) else {
        return false;
    };
    let number = |bytes: &[u8], at: usize| u32::from_be_bytes([0, 1, 2, 3].map(|byte| bytes[at + byte]));
    let (magic, page_size) = (number(header, 0), number(header, 8) as usize);
    let add = |sums: [u32; 2], bytes: &[u8]| {
        bytes.as_chunks::<8>().0.iter().fold(sums, |[first, second], pair| {
            let [one, two] = [0, 4]
                .map(|at| number(pair, at))
                .map(|word| if magic & 1 == 1 { word } else { word.swap_bytes() });
            let first = first.wrapping_add(one).wrapping_add(second);
            [first, second.wrapping_add(two).wrapping_add(first)]
        })
    };
    let mut sums = add([0, 0], &header[..24]);
    if magic & !1 != MAGIC || sums != [number(header, 24), number(header, 28)] {
        return true;
    }
    let mut is_broken = false;
    frames.chunks_exact(FRAME_HEADER.saturating_add(page_size)).any(|frame| {
        // Frames with another salt are left over from before the last checkpoint.
        let (is_current, is_commit) = (frame[8..16] == header[16..24], number(frame, 4) != 0);
        sums = add(add(sums, &frame[..8]), &frame[FRAME_HEADER..]);
        is_broken |= !is_current || sums != [number(frame, 16), number(frame, 20)];
        is_broken && is_current && is_commit
    })
}
