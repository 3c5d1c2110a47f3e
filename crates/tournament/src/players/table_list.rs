//! A list with a header.

use super::headings::{self, Column, DOUBTFUL, NATIONAL};
use super::person::{self, TITLES};
use super::{List, Wanted, births};
use crate::table::{Found, Row, Table, folded, is_nothing, rating};
use crate::{Import, MOST_PLAYERS, Person, quoted};

/// Besides FIDE's for play over the board.
const OTHER_TITLES: [&str; 8] = ["AGM", "AIM", "AFM", "ACM", "NM", "WNM", "LM", "BOT"];
const COURTESIES: [&str; 9] = ["mr", "mrs", "ms", "dr", "ing", "mag", "mgr", "sr", "sra"];
/// With those that are no players.
const MOST_ROWS: usize = 2 * MOST_PLAYERS;
/// No rating is lower, so such a number is something else.
const LOWEST_RATING: u32 = 100;
/// As [`folded`] leaves them. `m` is left out, as in Spanish it is a woman.
const MEN: &str = "male man boy h homme hombre herr mannlich masculino masculin maschio muzh muzhskoi muz moski ch a andras";
const WOMEN: &str = "w f female woman girl femme mujer frau weiblich femenino feminino feminin femmina v vrouw k kobieta z \
    zena zenski zenska zh zhen zhenskii g th gunaika";

pub fn read(
    mut table: Table<Column>,
    wanted: Wanted,
    list: &mut List,
    import: &mut Import,
) -> Result<(), String> {
    for (number, line) in table.titles() {
        import.note_ignored(
            format!("line {number}"),
            format!("{} is above the header", quoted(line.trim_end_matches([';', ',', '\t']))),
        );
    }
    let contents = survey(&table)?;
    choose_columns(&mut table, &contents, wanted, import);
    let sexes = table.columns().iter().find(|found| found.column == Column::Sex);
    let m_is_woman = sexes.is_some_and(|found| contents[found.index].has_h && !contents[found.index].has_f);
    let (mut born, mut rows) = (Vec::new(), 0);
    table.read(|row| {
        rows += 1;
        if rows > MOST_ROWS {
            return Err(super::wrong_length());
        }
        let name = name(row);
        // A footer, a group's heading or a number with no player yet.
        let is_lone_cell = name.is_empty() && row.cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
        if is_lone_cell || headings::is_label(&name) {
            let text = quoted(row.cells.join(" ").trim());
            import.note_ignored(format!("line {}", row.line), format!("{text} is no player"));
            return Ok(());
        }
        list.add(person(row, name, m_is_woman, import)?)?;
        born.push((row.line, row.get(Column::Birth).chars().take(100).collect()));
        Ok(())
    })?;
    if let Wanted::Everything(this_year) = wanted {
        for (person, birth) in list.people.iter_mut().zip(births::read(&born, Some(this_year))?) {
            person.birth = birth;
        }
    }
    Ok(())
}

/// What the cells of a column have in common.
#[derive(Clone, Copy, Default)]
struct Contents {
    has_any: bool,
    has_other_than_titles: bool,
    has_other_than_ratings: bool,
    has_h: bool,
    has_f: bool,
}

fn survey(table: &Table<Column>) -> Result<Vec<Contents>, String> {
    let mut columns = vec![Contents::default(); table.headings().len()];
    for row in table.rows().take(MOST_ROWS) {
        for (contents, cell) in columns.iter_mut().zip(row?.cells).filter(|(_, cell)| !cell.is_empty()) {
            let is_title = |titles: &[&str]| titles.iter().any(|title| title.eq_ignore_ascii_case(&cell));
            contents.has_any = true;
            contents.has_other_than_titles |= !is_title(&TITLES) && !is_title(&OTHER_TITLES);
            contents.has_other_than_ratings = contents.has_other_than_ratings
                || !rating(&cell).is_ok_and(|rating| rating == 0 || (LOWEST_RATING..=4000).contains(&rating));
            contents.has_h |= cell.eq_ignore_ascii_case("h") || cell.eq_ignore_ascii_case("hombre");
            contents.has_f |= cell.eq_ignore_ascii_case("f");
        }
    }
    Ok(columns)
}

/// Keeps those that are to be read, and tells of them all.
fn choose_columns(table: &mut Table<Column>, contents: &[Contents], wanted: Wanted, import: &mut Import) {
    let is_unheaded_titles = |&index: &usize| {
        table.headings()[index].is_empty()
            && contents[index].has_any
            && !contents[index].has_other_than_titles
    };
    let unheaded = (0..contents.len()).find(is_unheaded_titles).map(|index| Found {
        column: Column::Title,
        rank: 1,
        index,
    });
    let mut chosen: Vec<Found<Column>> = Vec::new();
    for found in table.columns().iter().copied().chain(unheaded) {
        let is_first = chosen.iter().all(|earlier| earlier.column != found.column);
        let is_usable = match found.column {
            Column::Name | Column::Last | Column::First | Column::SecondLast | Column::Particle => is_first,
            Column::Rating if is_first && found.rank < DOUBTFUL => true,
            Column::Rating => {
                found.rank <= NATIONAL || is_first && !contents[found.index].has_other_than_ratings
            }
            _ if wanted == Wanted::NameAndRating => false,
            // Only FIDE's own list calls it just a number.
            Column::FideId if found.rank == DOUBTFUL => is_first && table.has(Column::Federation),
            Column::Title => true,
            _ => is_first,
        };
        chosen.extend(is_usable.then_some(found));
    }
    for (index, heading) in table.headings().iter().enumerate() {
        let part = if heading.is_empty() {
            format!("column {}", index + 1)
        } else {
            format!("column {}", quoted(heading))
        };
        match chosen.iter().position(|found| found.index == index) {
            Some(place) => {
                let column = chosen[place].column;
                let is_second = chosen[..place].iter().any(|earlier| earlier.column == column);
                import.note_used(
                    part,
                    format!(
                        "{}{}",
                        meaning(column),
                        if is_second { ", for those who have no other" } else { "" }
                    ),
                );
            }
            None if !contents[index].has_any => {}
            None if table.columns().iter().any(|found| found.index == index) => {
                import.note_ignored(part, "it is not needed");
            }
            None => import.note_ignored(
                part,
                if heading.is_empty() { "it has no heading" } else { "Flagfall has no use for it" },
            ),
        }
    }
    let has_ratings = |&index: &usize| contents[index].has_any && !contents[index].has_other_than_ratings;
    if let Some(index) = (0..contents.len())
        .find(has_ratings)
        .filter(|&index| chosen.iter().all(|found| found.column != Column::Rating && found.index != index))
    {
        import.note(format!("Nobody is rated. If column {} has the ratings, head it Rating", index + 1));
    }
    table.set_columns(chosen);
}

fn meaning(column: Column) -> &'static str {
    match column {
        Column::Name => "name",
        Column::Last => "last name",
        Column::First => "first name",
        Column::SecondLast | Column::Particle => "part of the last name",
        Column::Rating => "rating",
        Column::Title => "title",
        Column::Federation | Column::Country => "federation",
        Column::FideId => "FIDE id",
        Column::Sex => "sex",
        Column::Birth => "date of birth",
    }
}

fn name(row: &Row<Column>) -> String {
    let last = [Column::Particle, Column::Last, Column::SecondLast].map(|column| row.get(column)).join(" ");
    let [name, first] = [Column::Name, Column::First].map(|column| row.get(column));
    if row.get(Column::Last).is_empty() {
        // The plain column has the last name.
        person::whole_name([row.get(Column::Particle), name].join(" ").trim(), "", first)
    } else {
        person::whole_name(name, last.trim(), first)
    }
}

/// Without the date of birth. A title, a federation or a sex that cannot be read is left out.
fn person(row: &Row<Column>, name: String, m_is_woman: bool, import: &mut Import) -> Result<Person, String> {
    let mut rating = rating(row.get(Column::Rating))?;
    for cell in row.all(Column::Rating).skip(1) {
        match self::rating(cell).ok().filter(|&other| other == 0 || other >= LOWEST_RATING) {
            _ if rating > 0 => break,
            Some(other) => rating = other,
            None => import.note_ignored(format!("the rating {}", quoted(cell)), "it is not one"),
        }
    }
    let mut or_left_out = |column, cell: &str, read: Option<String>| {
        read.unwrap_or_else(|| {
            import
                .note_ignored(format!("the {} {}", meaning(column), quoted(cell)), "a TRF has no such thing");
            String::new()
        })
    };
    let filled =
        |column| row.all(column).find(|cell| cell.contains(char::is_alphanumeric)).unwrap_or_default();
    let [title, federation, country, sex] =
        [Column::Title, Column::Federation, Column::Country, Column::Sex].map(filled);
    // A country may also be a name, or a code of two letters.
    let (federation, is_code) =
        if federation.is_empty() { (country, [0, 3].contains(&country.len())) } else { (federation, true) };
    let is_courtesy = COURTESIES.contains(&folded(title).as_str());
    Ok(Person {
        name,
        sex: or_left_out(Column::Sex, sex, self::sex(sex, m_is_woman).map(String::from)),
        title: or_left_out(Column::Title, title, person::title(title).ok().filter(|_| !is_courtesy)),
        rating,
        federation: or_left_out(
            Column::Federation,
            federation,
            person::federation(federation).ok().filter(|_| is_code),
        ),
        fide_id: Some(filled(Column::FideId)).filter(|cell| !is_nothing(cell)).unwrap_or_default().into(),
        birth: String::new(),
    })
}

fn sex(cell: &str, m_is_woman: bool) -> Option<&'static str> {
    let plain = folded(cell);
    let lists = |words: &str| words.split_whitespace().any(|word| word == plain);
    match plain.as_str() {
        "" | "x" => Some(""),
        "m" => Some(if m_is_woman { "w" } else { "m" }),
        // In Latin letters it could be a girl, or the French for a boy.
        "g" if cell.is_ascii() => None,
        _ if lists(WOMEN) => Some("w"),
        _ => lists(MEN).then_some("m"),
    }
}
