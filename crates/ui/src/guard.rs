//! Who is let in, and what the browser is told to forbid.
//!
//! The token keeps out the machine's other users. The check of `Host` keeps out a web site that has
//! pointed its own name at the loopback address.

use askama::Template;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::http::{StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use subtle::ConstantTimeEq;

use crate::pages::render;

const OWN_HOSTS: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

const HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// The secret of one server.
#[derive(Clone)]
pub(crate) struct Guard {
    token: String,
    /// It holds the port, since browsers keep one set of cookies for all ports of a host.
    cookie_name: String,
}

/// It stands alone, as even the style sheet needs the token.
#[derive(Template)]
#[template(path = "locked.html")]
struct Locked;

impl Guard {
    pub fn new(port: u16) -> Result<Guard, getrandom::Error> {
        let mut secret = [0; 24];
        getrandom::fill(&mut secret)?;
        let token = data_encoding::HEXLOWER.encode(&secret);
        Ok(Guard { token, cookie_name: format!("howdah-{port}") })
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    fn is_token(&self, text: &str) -> bool {
        text.trim().as_bytes().ct_eq(self.token.as_bytes()).into()
    }

    fn has_cookie(&self, request: &Request) -> bool {
        // Another program's cookie need not be ASCII.
        let lines = request.headers().get_all(header::COOKIE).iter();
        lines.map(|line| String::from_utf8_lossy(line.as_bytes())).any(|line| {
            let mut cookies = line.split(';').filter_map(|cookie| cookie.trim().split_once('='));
            cookies.any(|(name, value)| name == self.cookie_name && self.is_token(value))
        })
    }

    /// If `uri` holds the token, moves that from the address bar into a cookie.
    fn log_in(&self, uri: &Uri) -> Option<Response> {
        let query = form_urlencoded::parse(uri.query()?.as_bytes());
        let (tokens, others): (Vec<_>, Vec<_>) = query.partition(|(name, _)| name == "token");
        tokens.iter().find(|(_, value)| self.is_token(value))?;
        // A browser would take `//name` for another host.
        let mut target = format!("/{}", uri.path().trim_start_matches(['/', '\\']));
        if !others.is_empty() {
            target += "?";
            target +=
                &form_urlencoded::Serializer::new(String::new()).extend_pairs(others).finish();
        }
        let cookie = format!("{}={}; Path=/; HttpOnly; SameSite=Lax", self.cookie_name, self.token);
        Some(([(header::SET_COOKIE, cookie)], Redirect::to(&target)).into_response())
    }
}

/// Any port will do, since `ssh -L` may have changed it.
fn has_own_host(request: &Request) -> bool {
    let host = request.headers().get(header::HOST);
    let host = host.and_then(|host| Authority::try_from(host.as_bytes()).ok());
    host.is_some_and(|host| OWN_HOSTS.iter().any(|own| host.host().eq_ignore_ascii_case(own)))
}

/// Stands before every route.
pub(crate) async fn check(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let mut response = if !has_own_host(&request) {
        let reason = "Howdah answers only as 127.0.0.1 or localhost.\n";
        (StatusCode::FORBIDDEN, reason).into_response()
    } else if let Some(redirect) = guard.log_in(request.uri()) {
        redirect
    } else if guard.has_cookie(&request) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, render(&Locked)).into_response()
    };
    response
        .headers_mut()
        .extend(HEADERS.map(|(name, text)| (name, HeaderValue::from_static(text))));
    response
}
