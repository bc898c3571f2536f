//! The browser of files: for the embedded store, and for a job's output folder.
//!
//! A [`Location`] holds no `..`, the store follows no symbolic link, and in an output folder each
//! step of a path is looked at before the next is taken.

use askama::Template;
use howdah_history::RecordedJob;
use howdah_settings::Settings;
use howdah_storage::{Location, Status, Storage, Volume};

use super::{Head, Page, Wanted, render};
use crate::excerpt::Excerpt;
use crate::output::Output;
use crate::paging::{self, Pager};
use crate::problem::Problem;
use crate::words::{self, readable};

/// The bytes of text on one page.
const PIECE: usize = 64 << 10;
/// The start of the output, above the list of its parts.
const START: usize = 2 << 10;
/// How far into a file's text the pages go.
const DEEPEST: u64 = 64 << 20;

#[derive(Template)]
#[template(path = "store.html")]
struct StorePage {
    browser: Browser,
}

#[derive(Template)]
#[template(path = "output.html")]
struct OutputPage {
    head: Head,
    /// What there is to say of the folder, or in its place.
    notice: Option<String>,
    /// The first part's name, link and text.
    start: Option<(String, String, Excerpt)>,
    browser: Option<Browser>,
}

#[derive(Template)]
#[template(path = "browser.html")]
struct Browser {
    /// The name and link of each folder from the top down, and then of the place itself.
    trail: Vec<(String, String)>,
    content: Content,
}

enum Content {
    Folder(Vec<Entry>, Option<Pager>),
    File(Piece),
}

struct Entry {
    name: String,
    link: String,
    kind: &'static str,
    size: String,
    modified: String,
}

struct Piece {
    size: String,
    excerpt: Excerpt,
    start: Option<String>,
    next: Option<String>,
}

pub(crate) fn show_store(wanted: &Wanted) -> Page {
    let storage = Storage::new(&Settings::default());
    let browser = Browser::at(&storage, &Location::root(Volume::Store), "Store", wanted)?;
    render(&StorePage { browser })
}

pub(crate) fn show_output(job: &RecordedJob, wanted: &Wanted) -> Page {
    let head = Head::of(job, "/output");
    let output = match Output::open(job) {
        Ok(output) => output,
        Err(why) => {
            return render(&OutputPage { head, notice: Some(why), start: None, browser: None });
        }
    };
    let Output { storage, folder, .. } = &output;
    let browser = Browser::at(storage, folder, &folder.to_string(), wanted)?;
    let is_top = browser.trail.len() == 1;
    let start = output.first_part.as_ref().filter(|_| is_top).map(|part| {
        let name = part.location.name();
        (
            readable(name),
            link(folder, &part.location).to_string(),
            Excerpt::read(storage, part, 0, START),
        )
    });
    let notice = output
        .is_newer
        .then(|| "This folder has been written again since the job ended.".to_owned());
    render(&OutputPage { head, notice, start, browser: Some(browser) })
}

/// The query that leads from `top` to `place`.
fn link(top: &Location, place: &Location) -> Wanted {
    let below = &place.path()[top.path().trim_end_matches('/').len()..];
    Wanted { path: Some(below.to_owned()), ..Wanted::default() }
}

impl Browser {
    /// Shows the wanted place, which cannot be above `top`.
    fn at(
        storage: &Storage,
        top: &Location,
        label: &str,
        wanted: &Wanted,
    ) -> Result<Browser, Problem> {
        let below = Location::root(top.volume().clone()).join(wanted.path.as_deref().unwrap_or(""));
        let mut place = storage.status(top)?;
        let mut trail = vec![(readable(label), link(top, top).to_string())];
        for name in below.path().split_terminator('/').skip(1) {
            place = storage.status(&place.location.join(name))?;
            trail.push((readable(name), link(top, &place.location).to_string()));
            if place.is_link {
                break;
            }
        }
        let content = if place.is_dir && !place.is_link {
            let (shown, pager) = paging::page(storage.list(&place.location)?.into_iter(), wanted);
            Content::Folder(shown.iter().map(|status| Entry::of(top, status)).collect(), pager)
        } else {
            Content::File(Piece::of(storage, top, &place, wanted.from.unwrap_or(0)))
        };
        Ok(Browser { trail, content })
    }
}

impl Entry {
    fn of(top: &Location, status: &Status) -> Entry {
        let (kind, size) = match status {
            Status { is_link: true, .. } => ("link", "link".to_owned()),
            Status { is_dir: true, .. } => ("folder", String::new()),
            Status { len, .. } => ("file", words::size(*len)),
        };
        Entry {
            name: readable(status.location.name()),
            link: link(top, &status.location).to_string(),
            kind,
            size,
            modified: words::moment(status.modified),
        }
    }
}

impl Piece {
    fn of(storage: &Storage, top: &Location, file: &Status, from: u64) -> Piece {
        let excerpt = if from < DEEPEST {
            Excerpt::read(storage, file, from, PIECE)
        } else {
            let deepest = words::size(DEEPEST);
            let problem =
                format!("The page shows the first {deepest}; hadoop fs -text prints all.");
            Excerpt { problem: Some(problem), ..Excerpt::default() }
        };
        let link_to = |from| Wanted { from, ..link(top, &file.location) }.to_string();
        Piece {
            size: words::size(file.len),
            start: (from > 0).then(|| link_to(None)),
            next: excerpt.next.map(|next| link_to(Some(next))),
            excerpt,
        }
    }
}
