//! A JVM as the engine's [`Mapper`] and [`Reducer`]. `Host.java` is the other end.

use std::io::{self, ErrorKind::InvalidData};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::thread;

use data_encoding::BASE64;
use howdah_engine::{
    Catalog, Context, Counter, Emitter, Failure, MapInput, MapSplit, Mapper, Phase, Records,
    Reducer, Result, Role, Setup, Sorted,
};
use howdah_formats::Schema;
use howdah_storage::describe;
use serde::{Deserialize, Serialize};

use crate::Runtime;
use crate::channel::{self, Frame, MESSAGE, RECORDS};
use crate::jvm::{Jvm, Profile};

pub(crate) const KIND: &str = "java";
const BLOCK_BYTES: usize = 96 << 10;

/// Who puts the keys in order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Sorter {
    Engine,
    /// See `Runs.java`.
    Java,
}

/// Knows how to run the tasks of Java jobs.
pub fn catalog() -> Catalog {
    let mut catalog = Catalog::default();
    catalog.add_mapper(KIND, |setup| Ok(Box::new(Stage::new(setup)?)));
    catalog.add_reducer(KIND, |setup| Ok(Box::new(Stage::new(setup)?)));
    catalog
}

struct Stage {
    runtime: Runtime,
    role: Role,
    sorter: Sorter,
    profile: Profile,
}

/// Why a conversation with a JVM ended early.
enum Stop {
    Failed(Failure),
    /// The JVM has most likely died.
    Broken(io::Error),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Stop {
        Stop::Failed(failure)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        Stop::Broken(error)
    }
}

impl Stage {
    fn new(setup: &Setup) -> Result<Stage> {
        let settings = &setup.job.settings;
        let phase = if setup.role == Role::Reducer { Phase::Reduce } else { Phase::Map };
        let options = settings.get(&format!("mapreduce.{phase}.java.opts"));
        let options = options.or(settings.get("mapred.child.java.opts")).unwrap_or_default();
        let variables = howdah_streaming::child_variables(phase, settings);
        Ok(Stage {
            runtime: Runtime::new(settings).map_err(Failure::permanent)?,
            role: setup.role,
            sorter: setup.program.parameters()?,
            profile: Profile { options: options.to_owned(), variables },
        })
    }

    /// The JVM of this attempt's map, or an idle one, or a new one.
    fn jvm(&self, task: &Context) -> io::Result<Jvm> {
        if let Some(jvm) = task.take_kept::<Jvm>()
            && (self.role == Role::Combiner || jvm.profile == self.profile && !jvm.is_spent)
        {
            return Ok(jvm);
        }
        let resources = &task.job().resources;
        let memory = (resources.memory() - resources.own_memory()) / task.slots();
        Jvm::start(task, self.profile.clone(), |scratch| {
            self.runtime.task_host(memory, scratch, &self.profile.options).map_err(io::Error::other)
        })
    }

    fn request(&self, task: &Context, map: Option<&MapInput>) -> Result<Frame> {
        let mut request = Frame::new(MESSAGE);
        if self.role == Role::Combiner {
            request.row(&["combine"]);
            return Ok(request);
        }
        let folder = task.output_dir()?.and_then(|folder| task.storage().local_path(&folder));
        let split = match map.map(|map| &map.split) {
            Some(MapSplit::Custom(split)) => BASE64.encode(&split.data),
            _ => String::new(),
        };
        request.row(&[
            if map.is_some() { "map" } else { "reduce" },
            &task.attempt().name(task.brief().id),
            &(self.sorter == Sorter::Java).to_string(),
            &folder.unwrap_or_default().to_string_lossy(),
            &map.map_or(0, |map| map.position).to_string(),
            &split,
        ]);
        for (name, value) in task.job().settings.iter() {
            request.row(&[name, value]);
        }
        Ok(request)
    }

    fn run(
        &self,
        task: &Context,
        mut request: Frame,
        input: Option<&mut Sorted>,
        output: &mut Emitter,
    ) -> Result<()> {
        let unusable = |error| Failure::transient(format!("cannot run Java: {}", describe(&error)));
        let mut jvm = self.jvm(task).map_err(unusable)?;
        if self.role != Role::Combiner {
            jvm.move_in(task).map_err(unusable)?;
        }
        let ended = task.employ(&jvm.process, || {
            request.send(&jvm.socket)?;
            converse(task, &jvm.socket, input, output)
        });
        // A JVM that has failed is not trusted with another attempt.
        let status = ended.is_err().then(|| jvm.process.end());
        let last_lines = jvm.take_log(task).map_err(unusable)?;
        task.check()?;
        jvm.is_spent |= match (ended, status) {
            (Ok(is_spent), _) => is_spent,
            (Err(Stop::Failed(failure)), _) => return Err(failure),
            (Err(Stop::Broken(error)), Some(Ok(status))) if error.kind() != InvalidData => {
                let problem = "its JVM ended before the task did, as after System.exit";
                let report = format!("{problem} ({status})\n{last_lines}");
                return Err(Failure::transient(report.trim_end()));
            }
            (Err(Stop::Broken(error)), _) => return Err(unusable(error)),
        };
        task.keep(jvm);
        // The engine takes it that whoever writes a part also syncs it.
        match task.output_dir()?.filter(|_| self.role != Role::Combiner) {
            Some(folder) => sync_files(task, &folder),
            None => Ok(()),
        }
    }
}

impl Mapper for Stage {
    fn map(&self, task: &Context, input: &mut Records, output: &mut Emitter) -> Result<()> {
        self.run(task, self.request(task, Some(input.input()))?, None, output)
    }
}

impl Reducer for Stage {
    fn reduce(&self, task: &Context, input: &mut Sorted, output: &mut Emitter) -> Result<()> {
        self.run(task, self.request(task, None)?, Some(input), output)
    }
}

fn sync_files(task: &Context, folder: &howdah_storage::Location) -> Result<()> {
    let files = task.storage().list(folder)?;
    Ok(files.iter().try_for_each(|file| task.storage().sync(&file.location))?)
}

/// Feeds the JVM and listens to it until the step is done. Returns whether the JVM is spent.
fn converse(
    task: &Context,
    socket: &UnixStream,
    input: Option<&mut Sorted>,
    output: &mut Emitter,
) -> Result<bool, Stop> {
    // Either side's failure wakes the other.
    let hang_up = |_: &Stop| drop(socket.shutdown(Shutdown::Both));
    let schema = &task.job().map_schema;
    thread::scope(|scope| {
        let feeder = input.map(|input| {
            scope.spawn(move || match feed(socket, schema, input) {
                // The listener will hear why the JVM stopped reading.
                Ok(()) | Err(Stop::Broken(_)) => Ok(()),
                Err(stop) => Err(stop).inspect_err(hang_up),
            })
        });
        let heard = listen(task, socket, output).inspect_err(hang_up);
        if let Some(feeder) = feeder {
            feeder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        heard
    })
}

fn feed(socket: &UnixStream, schema: &Schema, input: &mut Sorted) -> Result<(), Stop> {
    let (mut block, mut key, mut value) = (Frame::new(RECORDS), Vec::new(), Vec::new());
    while let Some(entry) = input.next_entry()? {
        key.clear();
        value.clear();
        schema.key.serialize(entry.key, &mut key);
        schema.value.serialize(entry.value, &mut value);
        let mut left = entry.count;
        while left > 0 {
            let count = left.min(i32::MAX as u64);
            block.field(&key);
            block.field(&value);
            block.number(count as u32);
            left -= count;
        }
        if block.len() >= BLOCK_BYTES {
            block.send(socket)?;
        }
    }
    if block.len() > 0 {
        block.send(socket)?;
    }
    Ok(block.send(socket)?)
}

fn listen(task: &Context, socket: &UnixStream, output: &mut Emitter) -> Result<bool, Stop> {
    let mut body = Vec::new();
    loop {
        let kind = channel::receive(socket, &mut body)?;
        task.check()?;
        if kind == RECORDS {
            emit(&body, output)?;
            continue;
        }
        for row in channel::rows(&body)? {
            match row[..] {
                ["progress", share, status] => {
                    task.set_progress(share.parse().unwrap_or_default());
                    task.set_status(status);
                }
                ["counter", group, name, amount] => {
                    let amount = amount.parse().map_err(|_| channel::garbled())?;
                    task.count(Counter { group, name }, amount)?;
                }
                ["done", state] => return Ok(state == "spent"),
                ["mistake", why] => return Err(Failure::permanent(why).into()),
                ["failed", why] => return Err(Failure::transient(why).into()),
                _ => return Err(channel::garbled().into()),
            }
        }
    }
}

fn emit(mut records: &[u8], output: &mut Emitter) -> Result<(), Stop> {
    let (schema, is_routed) = (output.schema(), output.wants_partition());
    let (mut key_scratch, mut value_scratch) = ([0; 8], [0; 8]);
    while !records.is_empty() {
        let key = channel::field(&mut records);
        let key = key.and_then(|key| schema.key.deserialize(key, &mut key_scratch));
        let value = channel::field(&mut records);
        let value = value.and_then(|value| schema.value.deserialize(value, &mut value_scratch));
        match (key, value, channel::number(&mut records)) {
            (Some(key), Some(value), Some(to)) if is_routed => output.emit_to(to, key, value)?,
            (Some(key), Some(value), Some(_)) => output.emit(key, value)?,
            _ => return Err(channel::garbled().into()),
        }
    }
    Ok(())
}
