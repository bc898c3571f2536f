//! The commands of the file shell.

use std::ops::RangeInclusive;

use super::args::Order;
use super::{Args, Failure, Result, Shell};
use super::{checksum, copy, create, delete, find, help, join, list};
use super::{permissions, print, sizes, trash, xattr};

type Run = fn(&mut Shell, &Args) -> Result;

pub(super) struct Command {
    /// Without its dash.
    pub(super) name: &'static str,
    /// Its options, without their dashes. `t=` takes the next word as its value, and `p+` the rest
    /// of its own word.
    pub(super) options: &'static str,
    pub(super) order: Order,
    /// How many operands it takes.
    pub(super) operands: RangeInclusive<usize>,
    pub(super) run: Run,
    pub(super) usage: &'static str,
    pub(super) help: &'static str,
    /// For an old spelling: the option that it stands for, and what to type today.
    pub(super) implied: Option<&'static str>,
    pub(super) replaced_by: Option<&'static str>,
}

pub(super) fn find(name: &str) -> Option<&'static Command> {
    COMMANDS.iter().find(|command| command.name == name)
}

const MANY: usize = usize::MAX;

pub(super) const COMMANDS: &[Command] = &[
    command("appendToFile", "n", 2..=MANY, join::append_to_file).help("[-n] <localsrc> ... <dst>", "Adds local files, or standard input for -, to the end of a file, which is made if need be."),
    command("cat", "ignoreCrc", 1..=MANY, print::cat).help("[-ignoreCrc] <src> ...", "Prints files as they are."),
    command("checksum", "v", 1..=MANY, checksum::checksum).help("[-v] <src> ...", "Prints the checksum that HDFS gives each file. -v adds the block size."),
    command("chgrp", "R", 2..=MANY, permissions::chgrp).help("[-R] GROUP PATH...", "Changes the group of files; with -R, of whole trees."),
    command("chmod", "R", 2..=MANY, permissions::chmod).order(Order::DashedOperands).help("[-R] <MODE[,MODE]... | OCTALMODE> PATH...", "Changes permissions, to a mode such as 640 or u+x,go=r; with -R, of whole trees."),
    command("chown", "R", 2..=MANY, permissions::chown).help("[-R] [OWNER][:[GROUP]] PATH...", "Changes the owner or group of files; with -R, of whole trees."),
    command("concat", "", 2..=MANY, join::concat).help("<target path> <src path> <src path> ...", "Adds the sources to the end of an existing file, then deletes them."),
    Command { name: "copyFromLocal", ..PUT },
    Command { name: "copyToLocal", ..GET },
    command("count", "q h v t= u x e s", 1..=MANY, sizes::count).help("[-q] [-h] [-v] [-t [<storage type>]] [-u] [-x] [-e] [-s] <path> ...", "Prints the folders, files and bytes under each path.\n\
            -v adds a heading, -h uses binary units, -q adds quotas and -u prints only those."),
    command("cp", "f p+ d t= q=", 2..=MANY, copy::cp).help("[-f] [-p | -p[topax]] [-d] [-t <thread count>] [-q <queue size>] <src> ... <dst>", "Copies files and trees. -f overwrites files.\n\
            -p keeps times (t), ownership (o) and permissions (p); -px keeps extended attributes."),
    hdfs_only("createSnapshot", "<snapshotDir> [<snapshotName>]"),
    hdfs_only("deleteSnapshot", "<snapshotDir> <snapshotName>"),
    command("df", "h", 0..=MANY, sizes::df).help("[-h] [<path> ...]", "Prints the size of the file system and how much is free. -h uses binary units."),
    DU,
    Command { name: "dus", implied: Some("s"), replaced_by: Some("du -s"), ..DU },
    command("expunge", "immediate fs=", 0..=0, trash::expunge).help("[-immediate] [-fs <path>]", "Deletes what has been in the trash for longer than fs.trash.interval; with -immediate, all."),
    command("find", "H", 1..=MANY, find::find).order(Order::DashedOperands).help("<path> ... <expression> ...", "Prints the paths in a tree that pass every test: -name GLOB, -iname GLOB.\n\
            -print0 ends each path with a zero byte."),
    GET,
    command("getfacl", "R", 1..=1, permissions::getfacl).help("[-R] <path>", "Prints the owner, group and permission bits as an access control list."),
    command("getfattr", "R n= d e=", 1..=1, xattr::getfattr).order(Order::Mixed).help("[-R] {-n name | -d} [-e en] <path>", "Prints one extended attribute, or with -d all. -e is text, hex or base64."),
    command("getmerge", "nl skip-empty-file", 2..=MANY, join::getmerge).help("[-nl] [-skip-empty-file] <src> <localdst>", "Joins the files of a folder, in order of name, into one local file.\n\
            -nl adds a line end after each, and -skip-empty-file none after an empty one."),
    command("head", "", 1..=1, print::head).help("<file>", "Prints the first 1024 bytes of a file."),
    command("help", "", 0..=MANY, help::help).order(Order::DashedOperands).help("[cmd ...]", "Describes these commands, or all."),
    LS,
    Command { name: "lsr", implied: Some("R"), replaced_by: Some("ls -R"), ..LS },
    command("mkdir", "p", 1..=MANY, create::mkdir).help("[-p] <path> ...", "Makes folders. -p makes parents too, and accepts a folder that exists."),
    command("moveFromLocal", "f p l d", 1..=MANY, copy::move_from_local).help("[-f] [-p] [-l] [-d] <localsrc> ... <dst>", "Like -put, and deletes each source once its copy is on disk."),
    command("moveToLocal", "f p", 2..=MANY, copy::move_to_local).help("[-f] [-p] <src> ... <localdst>", "Like -get, and deletes each source once its copy is on disk."),
    command("mv", "", 2..=MANY, copy::mv).help("<src> ... <dst>", "Moves files and trees within a file system. It never overwrites."),
    PUT,
    hdfs_only("renameSnapshot", "<snapshotDir> <oldName> <newName>"),
    RM,
    command("rmdir", "-ignore-fail-on-non-empty", 1..=MANY, delete::rmdir).help("[--ignore-fail-on-non-empty] <dir> ...", "Deletes empty folders."),
    Command { name: "rmr", implied: Some("r"), replaced_by: Some("-rm -r"), ..RM },
    hdfs_only("setfacl", "[-R] [{-b|-k} {-m|-x <acl_spec>} <path>]|[--set <acl_spec> <path>]"),
    command("setfattr", "n= v= x=", 1..=1, xattr::setfattr).order(Order::Mixed).help("{-n name [-v value] | -x name} <path>", "Sets an extended attribute, or with -x removes it. Its name starts with user.\n\
            A value is text, or 0x and hexadecimal, or 0s and Base64."),
    command("setrep", "R w", 2..=MANY, permissions::setrep).help("[-R] [-w] <rep> <path> ...", "Sets the number of replicas. The disk and the embedded store always keep one."),
    command("stat", "R", 1..=MANY, list::stat).help("[format] <path> ...", "Describes paths in a format, %y by default: %n name, %F type, %b bytes,\n\
            %a and %A permissions, %u owner, %g group, %o block size, %r replicas,\n\
            %y and %x time of change and of access in UTC, %Y and %X those in milliseconds."),
    command("tail", "f s=", 1..=1, print::tail).help("[-f] [-s <sleep interval>] <file>", "Prints the last 1024 bytes of a file. -f goes on as it grows, looking every -s ms."),
    command("test", "d e f s w r z", 1..=1, list::test).help("-[defswrz] <path>", "Exits with 0 if the path exists (-e), is a folder (-d) or a file (-f),\n\
            is empty (-z) or not (-s), or may be read (-r) or written (-w); otherwise with 1."),
    command("text", "ignoreCrc", 1..=MANY, print::text).help("[-ignoreCrc] <src> ...", "Prints files as text, unpacking compressed files and SequenceFiles."),
    command("touch", "a m t= c", 1..=MANY, create::touch).order(Order::Mixed).help("[-a] [-m] [-t TIMESTAMP (yyyyMMdd:HHmmss)] [-c] <path> ...", "Sets the times of access (-a) and change (-m), to now or to -t.\n\
            A missing file is made, unless -c is given."),
    command("touchz", "", 1..=MANY, create::touchz).help("<path> ...", "Makes empty files. It never empties one."),
    command("truncate", "w", 2..=MANY, create::truncate).help("[-w] <length> <path> ...", "Cuts files down to a length in bytes."),
    command("usage", "", 0..=MANY, help::usage).order(Order::DashedOperands).help("[cmd ...]", "Prints the options of these commands, or of all."),
];

const DU: Command = command("du", "s h v x", 0..=MANY, sizes::du).help(
    "[-s] [-h] [-v] [-x] <path> ...",
    "Prints the bytes under each entry of a folder, alone and with all replicas.\n\
        -s totals the path itself, -h uses binary units and -v adds a heading.",
);

const GET: Command = command("get", "f p crc ignoreCrc t= q=", 1..=MANY, copy::get).help(
    "[-f] [-p] [-crc] [-ignoreCrc] [-t <thread count>] [-q <queue size>] <src> ... <localdst>",
    "Copies files and trees to this machine.\n\
        -f overwrites files. -p keeps times, ownership and permissions.",
);

const LS: Command = command("ls", "C d h q R t S r u e", 0..=MANY, list::ls).help(
    "[-C] [-d] [-h] [-q] [-R] [-t] [-S] [-r] [-u] [-e] [<path> ...]",
    "Lists files and what folders hold. -R lists whole trees, -d a folder itself.\n\
        -C prints only paths, -h uses binary units and -q prints ? for control characters.\n\
        -t puts the newest first, -S the largest, and -r reverses. -u uses the time of access.",
);

const PUT: Command = command("put", "f p l d t= q=", 1..=MANY, copy::put).help(
    "[-f] [-p] [-l] [-d] [-t <thread count>] [-q <queue size>] <localsrc> ... <dst>",
    "Copies files and trees from this machine, or standard input for -.\n\
        -f overwrites files. -p keeps times, ownership and permissions.",
);

const RM: Command = command("rm", "f r R skipTrash safely", 1..=MANY, delete::rm).help(
    "[-f] [-r|-R] [-skipTrash] [-safely] <src> ...",
    "Deletes files; with -r, trees. -f accepts a missing path.\n\
        They go to the trash if fs.trash.interval is set, unless -skipTrash is given.\n\
        -safely asks before deleting more than 100 files.",
);

const fn command(
    name: &'static str,
    options: &'static str,
    operands: RangeInclusive<usize>,
    run: Run,
) -> Command {
    let (order, implied, replaced_by) = (Order::Strict, None, None);
    Command { name, options, order, operands, run, usage: "", help: "", implied, replaced_by }
}

/// A command that only a name node can carry out.
const fn hdfs_only(name: &'static str, usage: &'static str) -> Command {
    const WHY: &str = "Not supported: Howdah has no snapshots or access control lists.";
    let refuse: Run = |_, _| Err(Failure::Refused(WHY.to_owned()));
    command(name, "", 0..=MANY, refuse).order(Order::DashedOperands).help(usage, WHY)
}

impl Command {
    const fn order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    const fn help(self, usage: &'static str, help: &'static str) -> Self {
        Self { usage, help, ..self }
    }
}
