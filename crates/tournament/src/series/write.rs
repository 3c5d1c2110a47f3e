//! The season's table as text, CSV and a page that needs no other file. Dropped results are in brackets.

use std::fmt::Write;

use askama::Template;

use super::{Finish, Series, SeriesRow};
use crate::table::{as_text, write_csv};

impl Finish {
    fn marked(&self, [open, close]: [char; 2]) -> String {
        if self.dropped { format!("{open}{}{close}", self.points) } else { self.points.to_string() }
    }
}

impl Series {
    /// One for each event.
    fn cells<'a>(&self, row: &'a SeriesRow) -> impl Iterator<Item = Option<&'a Finish>> {
        let mut results = row.results.iter().peekable();
        (1..=self.events.len()).map(move |event| results.next_if(|finish| finish.event == event))
    }

    pub fn text(&self) -> String {
        let width = self.rows.iter().map(|row| row.name.chars().count()).fold("Name".len(), usize::max);
        let wide = self.rules.points_for(1).to_string().len().max(2) + 2;
        let line = |rank: &str, name: &str, points: &str, cells: Vec<String>| {
            let cells: Vec<_> = cells.iter().map(|cell| format!("{cell:>wide$}")).collect();
            format!("{rank:>4}  {name:width$}  {points:>6} {}", cells.join(" ")).trim_end().to_owned() + "\n"
        };
        let mut text =
            line("Rank", "Name", "Points", (1..=self.events.len()).map(|event| event.to_string()).collect());
        for row in &self.rows {
            let cells =
                self.cells(row).map(|finish| finish.map_or("-".into(), |finish| finish.marked(['(', ')'])));
            text += &line(&row.rank.to_string(), &row.name, &row.points.to_string(), cells.collect());
        }
        writeln!(text, "\n{}", self.explanation()).ok();
        for (event, title) in (1..).zip(&self.events) {
            writeln!(text, "{event:4}  {}", title.replace(char::is_control, "?")).ok();
        }
        text
    }

    fn explanation(&self) -> String {
        format!(
            "Each player's best {} count, and dropped results are in brackets. The events:",
            self.rules.best
        )
    }

    /// The brackets are square, as a spreadsheet reads `(5)` as −5.
    pub fn csv(&self) -> String {
        let titles = self.events.iter().map(|title| as_text(title));
        let header = ["rank", "name", "points"].map(String::from).into_iter().chain(titles).collect();
        let row = |row: &SeriesRow| {
            let cells = self
                .cells(row)
                .map(|finish| finish.map(|finish| finish.marked(['[', ']'])).unwrap_or_default());
            [row.rank.to_string(), as_text(&row.name), row.points.to_string()]
                .into_iter()
                .chain(cells)
                .collect()
        };
        write_csv([header].into_iter().chain(self.rows.iter().map(row)))
    }

    pub fn html(&self) -> askama::Result<String> {
        TablePage { title: &self.title, series: self }.render()
    }

    /// A page that says why there is no table.
    pub fn html_instead(why: &str) -> askama::Result<String> {
        NoTablePage { title: "Series", why }.render()
    }
}

#[derive(Template)]
#[template(path = "series-table.html")]
struct TablePage<'a> {
    title: &'a str,
    series: &'a Series,
}

#[derive(Template)]
#[template(path = "series-none.html")]
struct NoTablePage<'a> {
    title: &'a str,
    why: &'a str,
}
