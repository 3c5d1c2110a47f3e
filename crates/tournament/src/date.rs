//! Dates as pairing programs write them.

use jiff::civil::Date;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

pub fn month_named_in(text: &str) -> Option<i16> {
    let names =
        |word: &str, month: &str| word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(month));
    let mut words = text.split(|letter: char| !letter.is_alphabetic());
    words.find_map(|word| (1..).zip(MONTHS).find(|(_, month)| names(word, month))).map(|(number, _)| number)
}

/// The likeliest reading first. `03/04/2026` has two, and `26/03/04` is year first, as in a TRF's round dates.
pub fn readings(text: &str) -> Vec<Date> {
    let numbers: Vec<i16> = text
        .split(|letter: char| !letter.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .take(4)
        .collect();
    let orders = match (month_named_in(text), &numbers[..]) {
        (Some(month), &[year @ 1000..=9999, day, ..] | &[day, year @ 1000..=9999, ..]) => {
            vec![[year, month, day]]
        }
        (None, &[year @ 1000..=9999, month, day, ..]) => vec![[year, month, day]],
        (None, &[day, month, year @ 1000..=9999, ..]) if text.contains('/') => {
            vec![[year, month, day], [year, day, month]]
        }
        (None, &[day, month, year @ 1000..=9999, ..]) => vec![[year, month, day]],
        (None, &[first @ ..100, month, last @ ..100]) => {
            let century = |year| year + if year < 70 { 2000 } else { 1900 };
            let mut both = vec![[century(first), month, last], [century(last), month, first]];
            // With points it is the German order.
            both.rotate_left(text.contains('.').into());
            both
        }
        _ => Vec::new(),
    };
    orders
        .into_iter()
        .filter_map(|[year, month, day]| Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok())
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_what_programs_write() {
        for (text, expected) in [
            ("2005/07/28", "2005-07-28"),
            ("28. 07. 2005", "2005-07-28"),
            ("May 29, 2020", "2020-05-29"),
            ("29th of September 2020", "2020-09-29"),
            ("2026-03-01 10:00", "2026-03-01"),
            ("5/29/2020", "2020-05-29"),
            ("03/04/2026", "2026-04-03 2026-03-04"),
            ("26/03/04", "2026-03-04 2004-03-26"),
            ("31.02.2026", ""),
            ("soon", ""),
        ] {
            assert_eq!(
                super::readings(text).iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
                expected,
                "{text}"
            );
        }
    }
}
