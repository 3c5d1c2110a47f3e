//! `docs/openapi.yaml` is made from the routes. `tests/host/test_openapi.py` holds it to the running programs.

#[test]
fn the_document_is_what_the_routes_say() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/openapi.yaml");
    let remedy = "UPDATE_OPENAPI=1 cargo test --test program openapi";
    // Readers of YAML 1.1 would take a bare `off` for false.
    let yaml = flagfall::lab::openapi().to_yaml().unwrap().replace("- off\n", "- 'off'\n");
    let made = format!("# Made from the source by `{remedy}`.\n{yaml}");
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        std::fs::write(path, &made).unwrap();
    }
    assert!(made == std::fs::read_to_string(path).unwrap(), "it is out of date: run `{remedy}`");
}
