//! Headless Chromium, driven through ChromeDriver.

use std::env;
use std::path::PathBuf;

use libtest_mimic::{Completion, Failed};
use serde_json::{Value, json};

use crate::http;
use crate::site::{Process, Site, eventually};

/// With these it asks nothing of the network.
const FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1280,900",
];

pub struct Browser {
    port: u16,
    session: String,
    _driver: Process,
}

/// Gives `test` a new site and a new browser.
pub fn run(test: fn(&mut Site, &Browser)) -> Result<Completion, Failed> {
    let (Some(chromium), Some(_)) = (on_path("chromium"), on_path("chromedriver")) else {
        let reason = "needs Debian's packages chromium and chromium-driver";
        return match env::var_os("CI") {
            Some(_) => Err(reason.into()),
            None => Ok(Completion::ignored_with(reason)),
        };
    };
    let mut site = Site::start();
    let browser = Browser::start(&site, chromium);
    test(&mut site, &browser);
    Ok(Completion::Completed)
}

fn on_path(program: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file())
}

impl Browser {
    /// Its profile is a new folder in the site's sandbox.
    fn start(site: &Site, chromium: PathBuf) -> Browser {
        let mut command = site.shell("exec chromedriver --port=0");
        let (_driver, port) = Process::until(&mut command, "started successfully on port ");
        let port = port.trim_end_matches('.').parse().unwrap();
        let as_root = rustix::process::geteuid().is_root().then_some("--no-sandbox");
        let args: Vec<_> = FLAGS.into_iter().chain(as_root).collect();
        let wishes = json!({
            "goog:chromeOptions": { "binary": chromium, "args": args },
            "goog:loggingPrefs": { "browser": "SEVERE" },
        });
        let mut browser = Browser { port, session: String::new(), _driver };
        let started = browser.call("", json!({ "capabilities": { "alwaysMatch": wishes } }));
        browser.session = format!("/{}", started["sessionId"].as_str().unwrap());
        browser
    }

    fn send(&self, method: &str, path: &str, body: &str) -> http::Answer {
        let request = format!("{method} /session{}{path}", self.session);
        http::send(self.port, &request, &[format!("Host: 127.0.0.1:{}", self.port)], body)
    }

    #[track_caller]
    pub fn call(&self, path: &str, body: Value) -> Value {
        let answer = self.send("POST", path, &body.to_string());
        assert_eq!(answer.status, 200, "{}", answer.body);
        serde_json::from_str::<Value>(&answer.body).unwrap()["value"].take()
    }

    pub fn open(&self, url: &str) {
        self.call("/url", json!({ "url": url }));
    }

    /// The value of an expression in the page.
    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.call("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    /// The text of the first element that `selector` finds, or nothing.
    pub fn text(&self, selector: &str) -> String {
        let found = self.eval(&format!("document.querySelector({})?.textContent", json!(selector)));
        found.as_str().unwrap_or_default().to_owned()
    }

    /// Waits until `selector` finds an element that holds `text`.
    #[track_caller]
    pub fn awaits(&self, selector: &str, text: &str) {
        eventually(|| self.text(selector).contains(text));
    }

    /// Sends `click`, or `value` with keys, to an element.
    pub fn act(&self, selector: &str, action: &str, body: Value) {
        let found = self.call("/element", json!({ "using": "css selector", "value": selector }));
        let element = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.call(&format!("/element/{element}/{action}"), body);
    }

    /// Script errors, failed requests and breaches of the security policy since the last call.
    pub fn complaints(&self) -> Value {
        self.call("/se/log", json!({ "type": "browser" }))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.send("DELETE", "", "");
    }
}
