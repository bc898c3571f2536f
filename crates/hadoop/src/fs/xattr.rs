//! `-getfattr` and `-setfattr`, on the extended attributes of this machine's file system.

use std::io;
use std::path::Path;

use data_encoding::{BASE64, HEXLOWER_PERMISSIVE as HEX};
use howdah_storage::{Error, Location, Storage};

use super::{Args, Failure, Result, Shell};

/// Runs `call` on the local file behind `location`.
fn on_disk<T>(
    storage: &Storage,
    location: &Location,
    call: impl FnOnce(&Path) -> io::Result<T>,
) -> Result<T> {
    let path = storage.local_path(location).ok_or(io::ErrorKind::Unsupported.into());
    Ok(path.and_then(|path| call(&path)).map_err(|cause| Error::io(location, cause))?)
}

/// The user's attributes, by name. The other namespaces belong to the system.
fn attributes(path: &Path) -> io::Result<Vec<(String, Vec<u8>)>> {
    let names = xattr::list_deref(path)?.filter_map(|name| name.into_string().ok());
    let mut found = Vec::new();
    for name in names.filter(|name| name.starts_with("user.")) {
        found.extend(xattr::get_deref(path, &name)?.map(|value| (name, value)));
    }
    found.sort();
    Ok(found)
}

pub(super) fn copy(storage: &Storage, from: &Location, to: &Location) -> Result {
    let found = on_disk(storage, from, attributes)?;
    on_disk(storage, to, |path| {
        found.iter().try_for_each(|(name, value)| xattr::set_deref(path, name, value))
    })
}

pub(super) fn getfattr(shell: &mut Shell, args: &Args) -> Result {
    let encode: fn(&[u8]) -> String = match &*args.value("e").unwrap_or("text").to_lowercase() {
        "text" => |value| format!("\"{}\"", String::from_utf8_lossy(value)),
        "hex" => |value| format!("0x{}", HEX.encode(value)),
        "base64" => |value| format!("0s{}", BASE64.encode(value)),
        other => {
            let mistake = format!("Invalid/unsupported encoding option specified: {other}");
            return Err(Failure::usage(mistake));
        }
    };
    if !args.has("d") && !args.has("n") {
        return Err(Failure::usage("Must specify '-n name' or '-d' option."));
    }
    shell.each_below(&args.operands, args.has("R"), |shell, item| {
        shell.print(format_args!("# file: {}", item.shown))?;
        let mut found = on_disk(&shell.storage, item.location(), attributes)?;
        if let Some(wanted) = args.value("n").filter(|_| !args.has("d")) {
            found.retain(|(name, _)| name == wanted);
            if found.is_empty() {
                return Err(Failure::at(&item.shown, format!("Has no attribute {wanted}")));
            }
        }
        found.iter().try_for_each(|(name, value)| match value.as_slice() {
            [] => shell.print(name),
            _ => shell.print(format_args!("{name}={}", encode(value))),
        })
    })
}

pub(super) fn setfattr(shell: &mut Shell, args: &Args) -> Result {
    let (name, value) = match (args.value("n"), args.value("x")) {
        (Some(name), None) => (name, Some(decode(args.value("v").unwrap_or_default())?)),
        (None, Some(name)) => (name, None),
        _ => return Err(Failure::usage("Must specify '-n name' or '-x name' option.")),
    };
    if !name.starts_with("user.") {
        return Err(Failure::usage(format!("the name of an attribute starts with user.: {name}")));
    }
    shell.each(&args.operands, |shell, item| {
        on_disk(&shell.storage, item.location(), |path| match &value {
            Some(value) => xattr::set_deref(path, name, value),
            None => xattr::remove_deref(path, name),
        })
    })
}

/// A value is text, in quotes or not, or `0x` and hexadecimal, or `0s` and Base64.
fn decode(text: &str) -> Result<Vec<u8>> {
    let decoded = match text.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => HEX.decode(digits.as_bytes()),
        Some(("0s" | "0S", digits)) => BASE64.decode(digits.as_bytes()),
        _ => Ok(text
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
            .unwrap_or(text)
            .into()),
    };
    decoded.map_err(|problem| Failure::usage(format!("cannot decode the value {text}: {problem}")))
}
