//! The season's table as text, CSV and a page that needs no other file. Dropped results are in brackets.

use std::fmt::Write;

use super::{Finish, Row, Series};
use crate::tournament::table::{as_text, write_csv};

const STYLE: &str = include_str!("page.css");

impl Finish {
    fn marked(&self, [open, close]: [char; 2]) -> String {
        if self.dropped { format!("{open}{}{close}", self.points) } else { self.points.to_string() }
    }
}

impl Series {
    /// One for each event.
    fn cells<'a>(&self, row: &'a Row) -> impl Iterator<Item = Option<&'a Finish>> {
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
        let row = |row: &Row| {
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

    pub fn html(&self) -> String {
        let (mut head, mut body, mut events) = (String::new(), String::new(), String::new());
        for (event, title) in (1..).zip(self.events.iter().map(|title| escaped(title))) {
            write!(head, r#"<th scope="col" title="{title}">{event}</th>"#).ok();
            writeln!(events, "<li>{title}</li>").ok();
        }
        for row @ Row { rank, name, points, .. } in &self.rows {
            write!(
                body,
                r#"<tr><td>{rank}</td><th scope="row">{}</th><td class="points">{points}</td>"#,
                escaped(name)
            )
            .ok();
            for finish in self.cells(row) {
                match finish {
                    Some(Finish { place, points, dropped: true, .. }) => {
                        write!(body, r#"<td title="Place {place}, dropped" class="dropped">({points})</td>"#)
                    }
                    Some(Finish { place, points, .. }) => {
                        write!(body, r#"<td title="Place {place}" class="place-{place}">{points}</td>"#)
                    }
                    None => write!(body, "<td></td>"),
                }
                .ok();
            }
            body += "</tr>\n";
        }
        let explanation =
            if self.events.is_empty() { "No event has ended yet.".into() } else { self.explanation() };
        let standings = format!(
            r#"<div tabindex="0" role="region" aria-label="Standings"><table>
<thead><tr><th scope="col">Rank</th><th scope="col">Name</th><th scope="col">Points</th>{head}</tr></thead>
<tbody>
{body}</tbody>
</table></div>
<p>{explanation}</p>
<ol>
{events}</ol>"#
        );
        page(&self.title, &standings)
    }

    /// A page that says why there is no table.
    pub fn html_instead(why: &str) -> String {
        page("Series", &format!("<p>No table: {}.</p>", escaped(why)))
    }
}

fn page(title: &str, content: &str) -> String {
    let title = escaped(title);
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{STYLE}</style>
<main>
<h1>{title}</h1>
{content}
</main>
</html>
"#
    )
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
