//! `flagfall options`: the numbered options as a table, or as a label to stick on the clock.

use std::fmt::Write as _;
use std::io::{Write, stdout};
use std::path::PathBuf;

use askama::Template;
use flagfall_panel::{Choice, Model, OptionList};

use super::Failure;
use crate::config::Config;

const DOUBT: &str = "† Not confirmed from DGT's own documents.";

#[derive(clap::Args)]
pub struct Arguments {
    /// dgt2000 or dgt2010 [default: the config's list, or dgt2010]
    #[arg(value_parser = |word: &str| Model::named(word).ok_or("expected dgt2000 or dgt2010"))]
    list: Option<Model>,
    /// A config with a club's own options
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print a one-page label as HTML, with brief instructions
    #[arg(long)]
    label: bool,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let configured =
        Config::load_or_default(arguments.config.as_deref()).map_err(Failure::BadInput)?.panel.options;
    let list = arguments.list.map(|model| configured.with_model(model)).unwrap_or(configured);
    Ok(write!(stdout(), "{}", if arguments.label { Label { list: &list }.render()? } else { table(&list)? })?)
}

fn doubt(choice: &Choice) -> &'static str {
    if matches!(choice, Choice::Fixed { unconfirmed: true, .. }) { " †" } else { "" }
}

fn footnote(list: &OptionList) -> Option<&'static str> {
    list.choices().iter().any(|choice| !doubt(choice).is_empty()).then_some(DOUBT)
}

fn table(list: &OptionList) -> Result<String, std::fmt::Error> {
    let mut table = String::new();
    for (choice, number) in list.choices().iter().zip(1..) {
        write!(table, "{number:02}  {}{}", choice.summary(), doubt(choice))?;
        if let Choice::Manual(form) = choice {
            write!(table, ": {}", form.order())?;
        }
        table.push('\n');
    }
    Ok(table + &footnote(list).map(|note| format!("\n{note}\n")).unwrap_or_default())
}

#[derive(Template)]
#[template(path = "label.html", config = "src/cli/askama.toml")]
struct Label<'a> {
    list: &'a OptionList,
}
