//! Which address shows what. There is no method but GET.

use axum::Router;
use axum::extract::{Path, Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::middleware::from_fn_with_state;
use axum::routing::{MethodRouter, get};
use howdah_history::{History, RecordedJob};

use crate::guard::{self, Guard};
use crate::pages::{self, Page, Wanted};
use crate::problem::Problem;

pub(crate) fn all(history: History, guard: Guard) -> Router {
    Router::new()
        .route("/", page(pages::list::show))
        .route("/jobs/{id}", job_page(pages::overview::show))
        .route("/jobs/{id}/partitions", job_page(pages::partitions::show))
        .route("/jobs/{id}/tasks", job_page(pages::attempts::show_all))
        .route("/jobs/{id}/attempt", job_page(pages::attempts::show_one))
        .route("/jobs/{id}/counters", job_page(pages::tables::show_counters))
        .route("/jobs/{id}/settings", job_page(pages::tables::show_settings))
        .route("/jobs/{id}/output", job_page(pages::files::show_output))
        .route("/store", page(|_, wanted| pages::files::show_store(wanted)))
        .route("/style.css", asset("text/css", include_str!("../assets/style.css")))
        .route("/live.js", asset("text/javascript", include_str!("../assets/live.js")))
        .route("/icon.svg", asset("image/svg+xml", include_str!("../assets/icon.svg")))
        .fallback(async || Problem::missing("There is no such page."))
        .layer(from_fn_with_state(guard, guard::check))
        .with_state(history)
}

fn page(show: fn(&History, &Wanted) -> Page) -> MethodRouter<History> {
    get(move |State(history), Query(wanted)| blocking(move || show(&history, &wanted)))
}

fn job_page(show: fn(&RecordedJob, &Wanted) -> Page) -> MethodRouter<History> {
    get(move |State(history): State<History>, Path(id): Path<String>, Query(wanted)| {
        blocking(move || show(&history.open(id.parse().map_err(Problem::missing)?)?, &wanted))
    })
}

fn asset(kind: &'static str, text: &'static str) -> MethodRouter<History> {
    get(async move || ([(CONTENT_TYPE, kind)], text))
}

async fn blocking(show: impl FnOnce() -> Page + Send + 'static) -> Page {
    tokio::task::spawn_blocking(show).await.map_err(Problem::fault)?
}
