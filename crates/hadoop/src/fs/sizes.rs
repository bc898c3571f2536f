//! Commands that add up: `-du`, `-count` and `-df`.

use howdah_storage::Status;

use super::format::size;
use super::{Args, Failure, Item, Result, Shell};

/// What a file or tree amounts to.
#[derive(Default)]
pub(super) struct Totals {
    folders: u64,
    pub(super) files: u64,
    bytes: u64,
    bytes_with_replicas: u64,
}

impl Totals {
    pub(super) fn of(shell: &mut Shell, top: &Item) -> Result<Self> {
        let mut totals = Self::default();
        totals.add(&top.status);
        if top.status.is_dir {
            shell.descend(top, &mut |_, item| {
                totals.add(&item.status);
                Ok(())
            })?;
        }
        Ok(totals)
    }

    fn add(&mut self, status: &Status) {
        *if status.is_dir { &mut self.folders } else { &mut self.files } += 1;
        self.bytes = self.bytes.saturating_add(status.len);
        let with_replicas = status.len.saturating_mul(status.replication.into());
        self.bytes_with_replicas = self.bytes_with_replicas.saturating_add(with_replicas);
    }
}

pub(super) fn du(shell: &mut Shell, args: &Args) -> Result {
    let human = args.has("h");
    let mut rows = Vec::new();
    let mut add_row = |shell: &mut Shell, item: &Item| {
        let Totals { bytes, bytes_with_replicas, .. } = Totals::of(shell, item)?;
        rows.push([size(bytes, human), size(bytes_with_replicas, human), item.shown.clone()]);
        Ok(())
    };
    shell.each(&args.operands_or("."), |shell, item| {
        if args.has("s") || !item.status.is_dir {
            return add_row(shell, item);
        }
        shell.children(item)?.iter().try_for_each(|child| add_row(shell, child))
    })?;
    if args.has("v") && !rows.is_empty() {
        let header = ["SIZE", "DISK_SPACE_CONSUMED_WITH_ALL_REPLICAS", "FULL_PATH_NAME"];
        rows.insert(0, header.map(String::from));
    }
    let [first, second, _] = widths(&rows);
    rows.iter().try_for_each(|[bytes, with_replicas, path]| {
        shell.print(format_args!("{bytes:first$}  {with_replicas:second$}  {path}"))
    })
}

pub(super) fn df(shell: &mut Shell, args: &Args) -> Result {
    let human = args.has("h");
    let mut rows = vec![["Filesystem", "Size", "Used", "Available", "Use%"].map(String::from)];
    shell.each(&args.operands_or("/"), |shell, item| {
        let space = shell.storage.space(item.location())?;
        let percent = (100.0 * space.used as f64 / space.capacity.max(1) as f64).round();
        rows.push([
            howdah_storage::Location::root(item.location().volume().clone()).to_string(),
            size(space.capacity, human),
            size(space.used, human),
            size(space.available, human),
            format!("{percent}%"),
        ]);
        Ok(())
    })?;
    if rows.len() == 1 {
        return Ok(());
    }
    let [name_width, widths @ ..] = widths(&rows);
    rows.iter().try_for_each(|[name, figures @ ..]| {
        let figures =
            figures.iter().zip(widths).map(|(figure, width)| format!("  {figure:>width$}"));
        shell.print(format_args!("{name:name_width$}{}", figures.collect::<String>()))
    })
}

fn widths<const N: usize>(rows: &[[String; N]]) -> [usize; N] {
    std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0))
}

/// A column of `-count`: its heading, its width and its value.
type Column = (&'static str, usize, Cell);

#[derive(Clone, Copy)]
enum Cell {
    Total(fn(&Totals) -> u64),
    /// The disk and the store have no quotas, snapshots or erasure coding.
    Fixed(&'static str),
}

const QUOTAS: &[Column] = &[
    ("QUOTA", 12, Cell::Fixed("none")),
    ("REM_QUOTA", 15, Cell::Fixed("inf")),
    ("SPACE_QUOTA", 15, Cell::Fixed("none")),
    ("REM_SPACE_QUOTA", 15, Cell::Fixed("inf")),
];
const CONTENT: &[Column] = &[
    ("DIR_COUNT", 12, Cell::Total(|totals| totals.folders)),
    ("FILE_COUNT", 12, Cell::Total(|totals| totals.files)),
    ("CONTENT_SIZE", 18, Cell::Total(|totals| totals.bytes)),
];
const CODING: &[Column] = &[("ERASURECODING_POLICY", 20, Cell::Fixed("Replicated"))];
const SNAPSHOTS: &[Column] = &[
    ("SNAPSHOT_LENGTH", 18, Cell::Fixed("0")),
    ("SNAPSHOT_FILE_COUNT", 24, Cell::Fixed("0")),
    ("SNAPSHOT_DIR_COUNT", 24, Cell::Fixed("0")),
    ("SNAPSHOT_SPACE_CONSUMED", 28, Cell::Fixed("0")),
];

pub(super) fn count(shell: &mut Shell, args: &Args) -> Result {
    let with_quotas = args.has("q") || args.has("u");
    if with_quotas && args.has("t") {
        return Err(Failure::usage("-t: Howdah does not report quotas by storage type"));
    }
    let groups = [
        (with_quotas, QUOTAS),
        (!args.has("u"), CONTENT),
        (args.has("e"), CODING),
        (args.has("s"), SNAPSHOTS),
    ];
    let columns = || groups.iter().filter(|(wanted, _)| *wanted).flat_map(|(_, group)| *group);
    if args.has("v") {
        let headings = columns().map(|(heading, width, _)| format!("{heading:>width$} "));
        shell.print(format_args!("{}PATHNAME", headings.collect::<String>()))?;
    }
    shell.each(&args.operands, |shell, item| {
        let totals = Totals::of(shell, item)?;
        let cells = columns().map(|(_, width, cell)| match cell {
            Cell::Total(total) => format!("{:>width$} ", size(total(&totals), args.has("h"))),
            Cell::Fixed(text) => format!("{text:>width$} "),
        });
        shell.print(format_args!("{}{}", cells.collect::<String>(), item.shown))
    })
}
