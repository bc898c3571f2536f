//! Runs a line under bash so that a failure of any stage of its pipeline is noticed.
//!
//! `pipefail` would blame a stage that `head` cut short, and a `grep` that found nothing. So the
//! statuses are read from `PIPESTATUS`, and one of them is forgiven: that of death by SIGPIPE.
//! The `grep` family is wrapped to give that status for "no match", which is still false in a test.

/// What a shell reports for death by SIGPIPE.
pub(crate) const FORGIVEN: i32 = 141;

const GREPS: [&str; 10] =
    ["grep", "egrep", "fgrep", "zgrep", "zegrep", "zfgrep", "bzgrep", "xzgrep", "ggrep", "rg"];

/// The words of a line that needs no shell, unless its first turns out to be no program.
pub(crate) fn plain_words(line: &str) -> Option<Vec<&str>> {
    let is_plain = |c: char| c.is_alphanumeric() || " _-+.,:/%@".contains(c);
    let words: Vec<_> = line.split_whitespace().collect();
    (line.chars().all(is_plain) && greps(line).next().is_none()).then_some(words)
}

/// The first word of a line, if it is a path that the shell takes as it stands.
pub(crate) fn first_word(line: &str) -> Option<&str> {
    line.split_whitespace().next().filter(|word| word.contains('/') && plain_words(word).is_some())
}

/// The script for `bash -c`. The user's text starts on its first line, for bash's messages.
pub(crate) fn script(line: &str) -> String {
    // A line that looks at exit statuses itself is shown the true ones.
    let reads_status = line.contains("$?") || line.contains("PIPESTATUS");
    let wrap = |grep| {
        format!(r#"{grep}() {{ command {grep} "$@"; return $(($? == 1 ? {FORGIVEN} : $?)); }}; "#)
    };
    let wrappers: String = greps(line).filter(|_| !reads_status).map(wrap).collect();
    format!(
        "{wrappers}{line}\n\
         for status in \"${{PIPESTATUS[@]}}\"; do\n\
         case $status in 0 | {FORGIVEN}) ;; *) exit \"$status\" ;; esac\n\
         done"
    )
}

/// The words that name one of the `grep` family, with or without a folder.
fn greps(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| !(c.is_ascii_alphanumeric() || "/_-.".contains(c)));
    words.filter(|word| GREPS.contains(&word.rsplit('/').next().unwrap_or(word)))
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    fn status(line: &str) -> i32 {
        let mut bash = Command::new("bash");
        bash.args(["-c", &super::script(line)]).stdout(Stdio::null()).stderr(Stdio::null());
        bash.status().unwrap().code().unwrap()
    }

    #[test]
    fn only_sigpipe_and_no_match_are_forgiven() {
        assert_eq!(status("yes | head -n 1"), 0);
        assert_eq!(status("echo a | LC_ALL=C grep b | cat # a comment"), 0);
        assert_eq!(status("echo a | /usr/bin/grep b"), 0);
        assert_eq!(status("if echo a | grep -q b; then exit 5; fi"), 0);
        assert_eq!(status("echo a | grep b; exit $(($? + 6))"), 7);
        assert_eq!(status("echo a | grep '\\(' | cat"), 2);
        assert_eq!(status("false | grep b"), 1);
        assert_eq!(status("false && echo a | grep b"), 1);
        assert_eq!(status("cat /dev/null | (exit 3) | cat"), 3);
    }
}
