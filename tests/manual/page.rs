//! The blocks of a page, by what follows their opening fence:
//!
//! - `sh`: commands, which must succeed.
//! - `console`: commands after `$ `, each followed by all that it prints on either stream. There,
//!   `…` stands for any text, and job ids, dates and seconds may differ.
//! - Any other language, with a first line such as `# mapper.py`: a file for the commands to use.
//!
//! `sh needs NAME` runs only where that tool or service is (see `main.rs`). `sh illustration` never
//! runs: it is for made-up hosts, servers that do not end, and scripts that CI runs in its own way.

use fancy_regex::{Regex, escape};

/// Something that a reader does.
pub struct Step<'a> {
    pub line: usize,
    pub needs: Option<&'a str>,
    pub action: Action<'a>,
}

pub enum Action<'a> {
    Write { name: &'a str, text: String },
    Run(String),
    Show { command: String, shown: String },
}

pub fn steps(page: &str) -> Result<Vec<Step<'_>>, String> {
    let (mut lines, mut steps) = (page.lines().zip(1..), Vec::new());
    while let Some((text, line)) = lines.next() {
        let Some((indent, fence)) = text.split_once("```") else { continue };
        let body = lines.by_ref().take_while(|(text, _)| text.trim() != "```");
        let body: Vec<_> =
            body.map(|(text, _)| text.strip_prefix(indent).unwrap_or(text)).collect();
        let (language, needs) = match fence.split_whitespace().collect::<Vec<_>>()[..] {
            [_, "illustration"] => continue,
            [language, "needs", need] => (language, Some(need)),
            [language] => (language, None),
            _ => {
                return Err(format!(
                    "line {line}: give the block a language, and at most one mark"
                ));
            }
        };
        let is_run = ["sh", "bash", "shell", "console"].contains(&language);
        if is_run && body.iter().any(|text| names_a_host(text)) {
            return Err(format!("line {line}: a test reaches no host; mark it `illustration`"));
        }
        let actions = match language {
            "console" => session(&body).ok_or(format!("line {line}: the block has no `$ `"))?,
            _ if is_run => vec![(0, Action::Run(body.join("\n") + "\n"))],
            _ => Vec::from_iter(file(&body).map(|file| (0, file))),
        };
        let step = |(offset, action)| Step { line: line + 1 + offset, needs, action };
        steps.extend(actions.into_iter().map(step));
    }
    Ok(steps)
}

fn names_a_host(line: &str) -> bool {
    line.split("://").skip(1).any(|rest| rest.starts_with(char::is_alphanumeric))
}

/// Each command of a `console` block, with its line's index.
fn session<'a>(body: &[&str]) -> Option<Vec<(usize, Action<'a>)>> {
    let mut actions = Vec::new();
    for (index, line) in body.iter().enumerate() {
        if let Some(command) = line.strip_prefix("$ ") {
            let command = format!("{command}\n");
            actions.push((index, Action::Show { command, shown: String::new() }));
        } else if let (_, Action::Show { command, shown }) = actions.last_mut()? {
            let text = if command.ends_with("\\\n") { command } else { shown };
            *text += &format!("{line}\n");
        }
    }
    Some(actions)
}

fn file<'a>(body: &[&'a str]) -> Option<Action<'a>> {
    let name = body.first()?.strip_prefix("# ")?;
    let is_a_name = name.contains('.') && !name.contains(' ');
    is_a_name.then(|| Action::Write { name, text: body.join("\n") + "\n" })
}

/// Whether a command has printed what the page shows.
pub fn agrees(shown: &str, printed: &str) -> bool {
    let varying =
        Regex::new(r"job_\d+_\d+|\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?| +\d+\.\d+ s\b").unwrap();
    let [shown, printed] = [shown, printed].map(|text| varying.replace_all(text, "*"));
    let pattern = shown.split('…').map(escape).collect::<Vec<_>>().join(".*");
    Regex::new(&format!("(?s)^{pattern}$")).unwrap().is_match(&*printed).unwrap()
}

/// What a link can put after `#`.
pub fn anchors(page: &str) -> impl Iterator<Item = String> {
    page.lines().filter(|line| line.starts_with('#')).map(|heading| {
        let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    })
}
