//! Operations on the disk and the store.

use std::io::{ErrorKind, Read, Write};
use std::os::unix::fs::{FileTypeExt, symlink};

use howdah_storage::Change;

use crate::Scratch;

#[test]
fn no_link_leads_out_of_the_store() {
    let scratch = Scratch::new();
    let storage = &scratch.storage;
    let canary = scratch.local("outside/canary");
    scratch.write(&canary, "alive");
    let store = storage.local_path(&scratch.at("/")).unwrap();
    symlink(scratch.path("outside"), store.join("folder")).unwrap();
    symlink(canary.path(), store.join("file")).unwrap();
    for through in ["/folder/canary", "/file"].map(|text| scratch.at(text)) {
        assert!(storage.open(&through).is_err());
        assert!(storage.create(&through).is_err());
        assert!(storage.change(&through, Change::Truncate(0)).is_err());
        assert_eq!(storage.local_path(&through), None);
    }
    assert!(storage.list(&scratch.at("/folder")).is_err());
    assert!(storage.delete(&scratch.at("/folder/canary")).is_err());
    storage.delete(&scratch.at("/folder")).unwrap();
    storage.delete(&scratch.at("/file")).unwrap();
    assert_eq!(scratch.read(&canary), "alive");
}

#[test]
fn the_root_of_the_store_cannot_be_deleted() {
    let scratch = Scratch::new();
    assert!(scratch.storage.delete(&scratch.at("/..")).is_err());
    assert_eq!(scratch.names(&scratch.at("/")), ["user"]);
}

#[test]
fn rename_never_replaces() {
    let scratch = Scratch::new();
    let [a, b, full, empty] = ["/a", "/b", "/full", "/empty"].map(|text| scratch.at(text));
    scratch.write(&a, "a");
    scratch.write(&b, "b");
    scratch.write(&full.join("c"), "c");
    scratch.storage.mkdirs(&empty).unwrap();
    for (from, to) in [(&a, &b), (&full, &empty)] {
        assert_eq!(scratch.storage.rename(from, to).unwrap_err().kind(), ErrorKind::AlreadyExists);
    }
    assert_eq!(scratch.read(&b), "b");
}

#[test]
fn a_tree_is_copied_whole_or_not_at_all() {
    let scratch = Scratch::new();
    let (tree, script) = (scratch.local("tree"), scratch.local("tree/bin/run"));
    scratch.write(&script, "echo");
    scratch.storage.change(&script, Change::Permissions(0o750)).unwrap();
    scratch.storage.copy(&tree, &scratch.at("/to/good")).unwrap();
    let copied = scratch.at("/to/good/bin/run");
    assert_eq!(scratch.read(&copied), "echo");
    assert_eq!(scratch.storage.status(&copied).unwrap().permissions, 0o750);

    symlink("nowhere", scratch.path("tree/dangling")).unwrap();
    let error = scratch.storage.copy(&tree, &scratch.at("/to/bad")).unwrap_err();
    assert!(error.to_string().ends_with("tree/dangling: No such file or directory"), "{error}");
    assert_eq!(scratch.names(&scratch.at("/to")), ["good"]);
}

#[test]
fn an_unpublished_file_leaves_the_old_one() {
    let scratch = Scratch::new();
    let file = scratch.at("/folder/file");
    scratch.write(&file, "old");
    scratch.storage.pending(&file).unwrap().write_all(b"half").unwrap();
    assert_eq!(scratch.read(&file), "old");
    assert_eq!(scratch.names(&scratch.at("/folder")), ["file"]);
}

#[test]
fn a_pipe_is_written_and_not_replaced() {
    let scratch = Scratch::new();
    let pipe = scratch.path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    // Open at both ends, so that nothing waits.
    let mut reader = std::fs::File::options().read(true).write(true).open(&pipe).unwrap();
    scratch.write(&scratch.local("pipe"), "sent");
    assert!(pipe.metadata().unwrap().file_type().is_fifo());
    let mut received = [0; 4];
    reader.read_exact(&mut received).unwrap();
    assert_eq!(&received, b"sent");
}

#[test]
fn a_link_in_the_place_of_a_checked_folder_is_not_followed() {
    let scratch = Scratch::new();
    let (brief, folder, link) = (scratch.storage.brief(), scratch.at("/a"), scratch.at("/link"));
    std::fs::create_dir(scratch.path("outside")).unwrap();
    brief.write(&folder.join("file"), b"inside").unwrap();
    symlink(scratch.path("outside"), scratch.path("home/store/link")).unwrap();
    brief.rename(&folder, &scratch.at("/b")).unwrap();
    brief.rename(&link, &folder).unwrap();
    let error = brief.write(&folder.join("file"), b"astray").unwrap_err();
    assert!(error.to_string().contains("symbolic link"), "{error}");
    assert!(!scratch.path("outside/file").exists());
}
