//! Runs `howdah ui` beside real jobs, and reads its pages over HTTP and in headless Chromium.

mod browser;
mod http;
mod in_browser;
mod over_http;
mod site;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

fn main() -> ExitCode {
    let over_http = over_http::TESTS.iter().map(|&(name, test)| {
        Trial::test(format!("http::{name}"), move || {
            test();
            Ok(())
        })
    });
    let in_browser = in_browser::TESTS.iter().map(|&(name, test)| {
        Trial::ignorable_test(format!("browser::{name}"), move || browser::run(test))
    });
    libtest_mimic::run(&Arguments::from_args(), over_http.chain(in_browser).collect()).exit_code()
}
