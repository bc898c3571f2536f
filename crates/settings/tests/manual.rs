//! Keeps `docs/settings.md` equal to the table. `UPDATE_DOCS=1` rewrites the page.

use std::{env, fs};

use howdah_settings::{Setting, Stance, TABLE};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/settings.md");
const MARK: &str = "<!-- Generated from crates/settings/src/table.rs by \
                    `UPDATE_DOCS=1 cargo test -p howdah-settings` -->\n";

fn row(setting: &Setting) -> String {
    let names: Vec<_> = setting.names().map(|name| format!("`{name}`")).collect();
    let default = match setting.default {
        "" => String::new(),
        "\t" => "tab".to_owned(),
        value => format!("`{}`", value.rsplit('.').next().unwrap()),
    };
    let stance = match setting.stance {
        Stance::Honoured => "honoured",
        Stance::Provided => "provided",
        Stance::NoEffect => "no effect",
        Stance::Refused => "refused",
    };
    format!("| {} | {default} | {stance} | {} |\n", names.join("<br>"), setting.meaning)
}

#[test]
fn the_manual_lists_the_table() {
    let page = fs::read_to_string(PAGE).unwrap();
    let mut expected = page.split(MARK).next().unwrap().to_owned() + MARK;
    for group in TABLE.chunk_by(|a, b| a.subject == b.subject) {
        expected += &format!("\n## {}\n\n", group[0].subject);
        expected += "| Name, then old name | Default | In Howdah | Meaning |\n";
        expected += "| --- | --- | --- | --- |\n";
        expected.extend(group.iter().map(row));
    }
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, expected).unwrap();
    } else {
        assert!(page == expected, "docs/settings.md is stale; run this test with UPDATE_DOCS=1");
    }
}
