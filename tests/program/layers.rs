//! Holds the source to the table in `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

const TABLE: &str = include_str!("../../docs/architecture.md");
/// Small helpers that any module with I/O may use.
const HELPERS: [&str; 2] = ["shared", "text_file"];
const IMPURE: [&str; 5] = ["tokio", "tracing", "Instant", "SystemTime", "::now("];
const IMPURE_STD: [&str; 6] = ["env", "fs", "io", "net", "process", "thread"];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Some(path.with_extension("rs")).filter(|file| file.exists()).into_iter().collect(),
    }
}

fn names(cell: &str) -> Vec<&str> {
    cell.split('`').skip(1).step_by(2).collect()
}

/// The first name of each path that begins with `root`, as `a` and `c` of `root::{a::{b}, c}`.
fn reached<'a>(code: &'a str, root: &str) -> Vec<&'a str> {
    let mut paths = Vec::new();
    for rest in code.split(&format!("{root}::")).skip(1) {
        let Some(group) = rest.strip_prefix('{') else {
            paths.push(rest);
            continue;
        };
        let mut depth = 0;
        let is_between = |letter| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            letter == ',' && depth == 0
        };
        paths.extend(group.split(';').next().unwrap().split(is_between));
    }
    let first =
        |path: &'a str| path.trim().split(|letter: char| !letter.is_alphabetic() && letter != '_').next();
    paths.into_iter().filter_map(first).filter(|name| !name.is_empty()).collect()
}

#[test]
fn every_name_of_a_grouped_import_is_seen() {
    let code = "use crate::{a::{x, y}, b,\n c,\n};\nf(crate::d::z, e);";
    assert_eq!(reached(code, "crate"), ["a", "b", "c", "d"]);
}

#[test]
fn each_module_uses_only_what_the_table_says_and_the_pure_ones_no_io() {
    let (root, mut is_pure, mut checked) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), true, 0);
    for row in TABLE.lines().filter(|line| line.starts_with("| `") && !line.contains("Anything")) {
        let cells: Vec<_> = row.split('|').collect();
        for module in names(cells[1]) {
            is_pure &= module != "daemon";
            let is_a_test = |file: &PathBuf| {
                file.strip_prefix(&root)
                    .unwrap()
                    .iter()
                    .any(|part| part == "tests" || part == "tests.rs" || part == "properties.rs")
            };
            for file in sources(&root.join(module)).into_iter().filter(|file| !is_a_test(file)) {
                let text = fs::read_to_string(&file).unwrap();
                let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
                let depth =
                    file.strip_prefix(&root).unwrap().iter().count() - usize::from(file.ends_with("mod.rs"));
                let upwards = vec!["super"; depth].join("::");
                for used in [reached(code, "crate"), reached(code, &upwards)].concat() {
                    let is_allowed = used == module
                        || names(cells[3]).contains(&used)
                        || !is_pure && HELPERS.contains(&used);
                    assert!(is_allowed, "{} uses {used}", file.display());
                }
                let impure = IMPURE.iter().find(|word| code.contains(*word));
                let impure = impure.or(IMPURE_STD.iter().find(|name| reached(code, "std").contains(name)));
                assert_eq!(impure.filter(|_| is_pure), None, "{}", file.display());
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}
