//! `howdah ui`: the web page of jobs and of the embedded store.

use std::io::{self, Write};

use howdah_ui::Server;

const EXAMPLES: &str = "Examples:
  howdah ui
  howdah ui --port 0";

/// Serve a web page that shows running and past jobs, and the embedded store
///
/// The page is read-only and listens on this machine alone. The address that is printed holds a
/// secret token, without which every request is refused.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Ui {
    /// The port to listen on; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8088)]
    port: u16,
}

impl Ui {
    pub fn execute(self) -> anyhow::Result<u8> {
        let server = Server::bind(self.port)?;
        let advice =
            "Open this address in a browser, and keep it to yourself. Ctrl-C stops the page.";
        writeln!(io::stderr(), "{advice}")?;
        writeln!(io::stdout(), "{}", server.url())?;
        server.serve()?;
        Ok(0)
    }
}
