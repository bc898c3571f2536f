//! Long lists, a page at a time.

use askama::Template;

use crate::pages::Wanted;
use crate::words::number;

const ROWS: usize = 100;

/// The links to the other pages of a list. It shows nothing if there are none.
#[derive(Template)]
#[template(path = "pager.html")]
pub(crate) struct Pager {
    /// As in `101–200 of 12,345`.
    place: String,
    links: Vec<(&'static str, Option<String>)>,
}

/// The rows of the wanted page. Past the end, that is the last.
pub(crate) fn page<I: ExactSizeIterator>(
    rows: I,
    wanted: &Wanted,
) -> (Vec<I::Item>, Option<Pager>) {
    let total = rows.len();
    let last = total.div_ceil(ROWS).max(1);
    let page = wanted.page.unwrap_or(1).clamp(1, last);
    let before = (page - 1) * ROWS;
    let shown: Vec<_> = rows.skip(before).take(ROWS).collect();
    let [first_row, last_row, total] =
        [before + 1, before + shown.len(), total].map(|n| number(n as u64));
    let links = [("First", 1), ("Previous", page - 1), ("Next", page + 1), ("Last", last)];
    let links = links.map(|(label, to)| {
        let leads_elsewhere = to != page && (1..=last).contains(&to);
        (label, leads_elsewhere.then(|| Wanted { page: Some(to), ..wanted.clone() }.to_string()))
    });
    let pager =
        Pager { place: format!("{first_row}–{last_row} of {total}"), links: links.into() };
    (shown, (last > 1).then_some(pager))
}
