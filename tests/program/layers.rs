//! Holds the source to the table in `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

const TABLE: &str = include_str!("../../docs/architecture.md");
/// Small helpers that any module with I/O may use.
const HELPERS: [&str; 2] = ["shared", "text_file"];
const IMPURE: [&str; 9] =
    ["tokio", "tracing", "std::fs", "std::io", "std::net", "std::thread", "Instant", "SystemTime", "::now("];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Some(path.with_extension("rs")).filter(|file| file.exists()).into_iter().collect(),
    }
}

fn names(cell: &str) -> Vec<&str> {
    cell.split('`').skip(1).step_by(2).collect()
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
                let uses = code.replace("crate::{", "crate::");
                for used in uses.split("crate::").skip(1).filter_map(|rest| {
                    rest.split(|letter: char| !letter.is_alphabetic() && letter != '_').next()
                }) {
                    let is_allowed = used == module
                        || names(cells[3]).contains(&used)
                        || !is_pure && HELPERS.contains(&used);
                    assert!(is_allowed, "{} uses {used}", file.display());
                }
                let impure = IMPURE.iter().find(|word| is_pure && code.contains(*word));
                assert_eq!(impure, None, "{}", file.display());
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}
