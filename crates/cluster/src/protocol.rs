//! What a client and its agents say to each other.

use std::net::SocketAddr;
use std::time::Duration;

use howdah_engine::{AttemptId, Brief, Failure, Outcome, Task};
use howdah_storage::Location;
use serde::{Deserialize, Serialize};

use crate::channel::Secret;
use crate::surroundings::Surroundings;
use crate::visibility::Landmark;

/// Either side speaks at least this often, so that silence means that it is gone.
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(250);

/// What an agent reads from standard input.
#[derive(Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub client: SocketAddr,
    pub secret: Secret,
    /// How long the client bears an agent's silence.
    pub patience: Duration,
    /// Until the agent has moved into them.
    pub surroundings: Option<Surroundings>,
}

/// An agent's first message: what its scheduler told it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hello {
    pub name: String,
    pub node: String,
}

/// The client's first message.
#[derive(Serialize, Deserialize)]
pub(crate) struct Welcome {
    /// Its resources are those of one share.
    pub brief: Brief,
    /// Where the maps' output goes.
    pub shuffle: Location,
    pub landmarks: Vec<Landmark>,
}

/// The client's later messages. It dismisses an agent by hanging up.
#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    Run(Task),
    Kill(AttemptId),
    Heartbeat,
}

/// An agent's later messages.
#[derive(Serialize, Deserialize)]
pub(crate) enum Report {
    /// It can run this many attempts at a time.
    Ready(usize),
    /// It can run none of this job.
    Unfit(Failure),
    /// These attempts have shown a sign of life. It is also the agent's heartbeat.
    Alive(Vec<(AttemptId, f32)>),
    Ended(AttemptId, Box<Outcome>),
}
