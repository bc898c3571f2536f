//! Slurm as a [`Scheduler`]: one allocation, and on each of its nodes one step, which is an agent
//! with all the cores that the allocation has there.

mod allocation;
mod order;
mod processes;
mod tools;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use howdah_engine::{Failure, Result};
use howdah_storage::describe;

use self::allocation::Keeper;
use crate::SharedFolder;
use crate::folder::STAGING_DIR;
use crate::scheduler::{Demand, Kind, Notify, Request, Scheduler};

pub(crate) const SLURM: Kind =
    Kind { name: "slurm", shares_folders: true, master: |_| tools::controller(), submit };

/// What the [`Keeper`] acts on.
enum Input {
    Demand(Demand),
    End(String),
    /// The job is over, and has succeeded or not.
    Finish(bool),
    /// `salloc` waits, as the job of this number.
    Queued(String),
    /// It has been given `JOB NODES CPUS`.
    Granted(String),
    /// It has exited, with these complaints.
    Released(String),
    /// An `srun` has exited.
    StepEnded {
        name: String,
        said: String,
    },
}

struct Slurm {
    inputs: Sender<Input>,
    keeper: Option<JoinHandle<()>>,
    _program_folder: Option<SharedFolder>,
}

fn submit(request: Request, notify: Notify) -> Result<Box<dyn Scheduler>> {
    // Not beside the output: others may be able to write there, and nothing may be able to run.
    let is_chosen = request.settings.parse::<String>(STAGING_DIR)?.is_some();
    let is_usable = is_chosen && request.storage.local_path(&request.staging).is_some();
    let own = (!is_usable).then(|| SharedFolder::at_home(&request.settings)).transpose()?;
    let folder =
        request.storage.local_path(own.as_ref().map_or(&request.staging, |own| own.root()));
    let folder = folder.unwrap_or_default().join("program");
    request.files.iter().try_for_each(|file| place(file, &folder).map(drop))?;
    let program = place(&request.program, &folder)?;

    let (inputs, received) = mpsc::channel();
    let keeper = Keeper::new(request, program, notify, inputs.clone())?;
    let keeper = Some(thread::spawn(move || keeper.run(&received)));
    Ok(Box::new(Slurm { inputs, keeper, _program_folder: own }))
}

/// Gives `file` a second name in `folder`, or else copies it there.
fn place(file: &Path, folder: &Path) -> Result<PathBuf> {
    let placed = folder.join(file.file_name().unwrap_or_default());
    let link = || fs::hard_link(file.canonicalize()?, &placed);
    let copy = || link().or_else(|_| fs::copy(file, &placed).map(drop));
    fs::create_dir_all(folder).and_then(|()| copy()).map_err(|error| {
        let (file, folder) = (file.display(), folder.display());
        Failure::permanent(format!("cannot ship {file} to {folder}: {}", describe(&error)))
    })?;
    Ok(placed)
}

impl Slurm {
    fn tell(&self, input: Input) {
        // The keeper listens until it is told to finish.
        let _ = self.inputs.send(input);
    }
}

impl Scheduler for Slurm {
    fn demand(&mut self, demand: &Demand) {
        self.tell(Input::Demand(demand.clone()));
    }

    fn end(&mut self, agent: &str) {
        self.tell(Input::End(agent.to_owned()));
    }

    fn finish(self: Box<Self>, failure: Option<&Failure>) {
        self.tell(Input::Finish(failure.is_none()));
    }
}

impl Drop for Slurm {
    fn drop(&mut self) {
        self.tell(Input::Finish(false));
        let _ = self.keeper.take().map(JoinHandle::join);
    }
}
