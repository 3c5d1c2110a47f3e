//! Dates of birth. A file has them all in one order, so they are read together.

use jiff::civil::Date;

use crate::table::is_nothing;
use crate::{date, quoted};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Day,
    Month,
    Year,
}

/// By what comes first.
const ORDERS: [Order; 3] = [Order::Day, Order::Month, Order::Year];

/// What a cell means in each of the [`ORDERS`], as a TRF has it.
type Readings = [Option<String>; 3];

/// Each cell comes with its line. Without `this_year`, a year must have four digits.
pub fn read(cells: &[(usize, String)], this_year: Option<i16>) -> Result<Vec<String>, String> {
    let at = |line: usize| move |problem| format!("line {line}: {problem}");
    let all = cells.iter().map(|(line, cell)| readings(cell, this_year).map_err(at(*line)));
    let all = all.collect::<Result<Vec<_>, _>>()?;
    let place = |index: usize| format!("line {} has {}", cells[index].0, quoted(&cells[index].1));
    let misfits = [0, 1, 2].map(|order| all.iter().position(|readings| readings[order].is_none()));
    let mut orders = (0..ORDERS.len()).filter(|&order| misfits[order].is_none());
    let Some(order) = orders.next() else {
        let [first, last] = [misfits[..2].iter().flatten().min(), misfits.iter().flatten().max()];
        let [first, last] = [first, last].map(|index| place(index.copied().unwrap_or(0)));
        return Err(format!(
            "the dates of birth are not all in one order: {first}, but {last}. Write them as 1990/12/31"
        ));
    };
    let others: Vec<_> = orders.collect();
    // Only with slashes do people commonly put the month first.
    let is_unclear = |&index: &usize| {
        cells[index].1.contains('/') && others.iter().any(|&other| all[index][other] != all[index][order])
    };
    match (0..cells.len()).find(is_unclear) {
        Some(index) => Err(format!(
            "{}, and no date of birth tells the day from the month. Write them as 1990/12/31",
            place(index)
        )),
        None => Ok(all.into_iter().map(|mut readings| readings[order].take().unwrap_or_default()).collect()),
    }
}

pub fn read_one(text: &str) -> Result<String, String> {
    let read = read(&[(0, text.trim().to_owned())], None).ok().and_then(|mut all| all.pop());
    read.ok_or_else(|| not_a_date(text))
}

fn not_a_date(cell: &str) -> String {
    format!("a date of birth is written as 1990/12/31 or 1990, not {}", quoted(cell))
}

fn readings(cell: &str, this_year: Option<i16>) -> Result<Readings, String> {
    let in_any_order = |text: Option<String>| ORDERS.map(|_| text.clone());
    let is_year = |year: &i16| (1800..=this_year.unwrap_or(2200)).contains(year);
    let written = |year: i16, month: i16, day: i16| {
        // A TRF has 00 for what is not known.
        let [month_or_first, day_or_first] =
            [month, day].map(|number| i8::try_from(number.max(1)).unwrap_or(0));
        let is_date = is_year(&year)
            && Date::new(year, month_or_first, day_or_first).is_ok()
            && (month > 0 || day == 0);
        is_date.then(|| format!("{year}/{month:02}/{day:02}"))
    };
    let parts: Vec<_> =
        cell.split(|letter: char| !letter.is_ascii_digit()).filter(|part| !part.is_empty()).take(7).collect();
    let number = |part: &str| part.parse::<i16>().unwrap_or(i16::MAX);
    let year = |part: &str| match (part.len(), this_year) {
        (2, Some(now)) => now - (now - number(part)).rem_euclid(100),
        _ => number(part),
    };
    let readings = match parts[..] {
        _ if is_nothing(&cell.replace('0', "")) => in_any_order(Some(String::new())),
        _ if date::month_named_in(cell).is_some() => {
            let month = date::month_named_in(cell).unwrap_or(0);
            in_any_order(match parts[..] {
                [first, day, ..] if first.len() == 4 => written(number(first), month, number(day)),
                [day, last, ..] => written(year(last), month, number(day)),
                [alone] => written(number(alone), month, 0),
                [] => None,
            })
        }
        [days] if days.len() == 5 => {
            return Err(format!(
                "the date of birth is {days}, which is a spreadsheet's count of days; format that column as dates"
            ));
        }
        [all] if all.len() == 8 => {
            in_any_order(written(number(&all[..4]), number(&all[4..6]), number(&all[6..])))
        }
        // A spreadsheet may add decimals to any number.
        [alone] | [alone, "0"] if alone.len() <= 4 => {
            in_any_order(Some(year(alone)).filter(is_year).map(|year| year.to_string()))
        }
        [first, month] | [month, first] if first.len() == 4 => {
            in_any_order(written(number(first), number(month), 0))
        }
        [first, month, day, ..] if first.len() == 4 => {
            in_any_order(written(number(first), number(month), number(day)))
        }
        [first, second, third, ..] => ORDERS.map(|order| match order {
            Order::Day => written(year(third), number(second), number(first)),
            Order::Month => written(year(third), number(first), number(second)),
            Order::Year => written(year(first), number(second), number(third)).filter(|_| third.len() <= 2),
        }),
        _ => in_any_order(None),
    };
    if readings.iter().any(Option::is_some) { Ok(readings) } else { Err(not_a_date(cell)) }
}
