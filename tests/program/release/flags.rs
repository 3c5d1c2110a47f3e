//! Subcommands, arguments and flags, from `--help` but without its wording.

use super::facts::Facts;
use super::folder::releases;
use crate::support::run;

/// Descriptions are indented further than the longest lead of a flag, which is `  -x, `.
const DEEPEST_ENTRY: usize = 6;

struct Entry<'a> {
    section: &'a str,
    /// Such as `-n, --last <COUNT>`.
    head: &'a str,
    description: Vec<&'a str>,
}

fn entries(help: &str) -> Vec<Entry<'_>> {
    let (mut entries, mut section) = (Vec::<Entry>::new(), "");
    for line in help.lines().filter(|line| !line.trim().is_empty()) {
        let text = line.trim_start();
        match line.len() - text.len() {
            0 => section = text,
            1..=DEEPEST_ENTRY => {
                let (head, rest) = text.split_once("  ").unwrap_or((text, ""));
                entries.push(Entry { section, head, description: vec![rest.trim()] });
            }
            _ => entries.last_mut().into_iter().for_each(|entry| entry.description.push(text)),
        }
    }
    entries
}

fn values(name: &str, description: &[&str]) -> Vec<String> {
    let text = description.join(" ");
    let note = |label: &str| Some(text.rsplit_once(&format!("[{label}: "))?.1.split_once(']')?.0);
    // A default of several words is a description, unless clap has quoted it.
    let default = note("default").filter(|value| !value.contains(' ') || value.starts_with('"'));
    let listed = description.iter().skip_while(|line| **line != "Possible values:");
    let listed = listed.filter_map(|line| line.strip_prefix("- ")?.split(':').next());
    let possible = note("possible values").into_iter().flat_map(|list| list.split(", ")).chain(listed);
    let default = default.map(|value| format!("{name} by default: {value}"));
    possible.map(|value| format!("{name} may be {value}")).chain(default).collect()
}

/// One fact for each way to write it, so that making a value optional is an addition.
fn flag(Entry { head, description, .. }: &Entry) -> Vec<String> {
    let words = head.split([' ', ',']).map(|word| word.trim_end_matches('.')).filter(|word| !word.is_empty());
    let (mut names, value): (Vec<_>, Vec<_>) = words.partition(|word| word.starts_with('-'));
    let name = names.pop().unwrap();
    let mut facts = values(name, description);
    facts.extend(names.iter().map(|short| format!("{short} is {name}")));
    facts.extend(value.first().map(|_| format!("{name} VALUE")));
    facts.extend(value.iter().all(|value| value.starts_with('[')).then(|| name.to_owned()));
    facts
}

fn offered(help: &str) -> Vec<String> {
    let entries = entries(help);
    let mut facts: Vec<_> =
        entries.iter().filter(|entry| entry.head.starts_with('-')).flat_map(flag).collect();
    let arguments: Vec<_> = entries.iter().filter(|entry| entry.head.starts_with(['<', '['])).collect();
    for (entry, place) in arguments.iter().zip(1..) {
        facts.extend(values(&format!("argument {place}"), &entry.description));
        facts.extend(entry.head.ends_with("...").then(|| format!("argument {place} repeats")));
    }
    // These go when something new is required.
    let required = arguments.iter().filter(|entry| entry.head.starts_with('<')).count();
    facts.extend((required..=arguments.len()).map(|count| format!("takes {count} argument(s)")));
    let usage = help.lines().find(|line| line.starts_with("Usage:")).unwrap();
    facts.extend((!usage.contains(" -")).then(|| "needs no flag".to_owned()));
    facts.extend((!usage.ends_with("<COMMAND>")).then(|| "needs no subcommand".to_owned()));
    facts
}

fn explore(command: &[&str], facts: &mut Facts) {
    let help = run(&[&command[1..], &["--help"]].concat(), "").out;
    facts.add(&command.join(" "), offered(&help));
    for entry in entries(&help).iter().filter(|entry| entry.section == "Commands:") {
        facts.add(&command.join(" "), [format!("subcommand {}", entry.head)]);
        if entry.head != "help" {
            explore(&[command, &[entry.head]].concat(), facts);
        }
    }
}

#[test]
fn every_subcommand_and_flag_is_still_there() {
    let mut facts = Facts::default();
    explore(&["flagfall"], &mut facts);
    releases().for_each(|release| release.compare("flags.txt", &facts));
}

#[test]
fn wording_and_layout_are_no_part_of_a_flag() {
    let short = "Usage: x\n\nOptions:\n  -f, --format <F>  How [default: csv] [possible values: csv, json]\n      \
        --dir <DIR>  Where [default: the usual place]\n";
    let long = "Usage: x\n\nOutput:\n  -f, --format <KIND>\n          Which\n\n          Possible values:\n          \
        - csv:  A table\n          - json\n\n          [default: csv]\n\n      --dir <PATH>\n          A place\n";
    assert_eq!(offered(short), offered(long));
    assert!(offered(short).contains(&"--format may be json".to_owned()));
}
