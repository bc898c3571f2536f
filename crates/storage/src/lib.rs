//! Paths, globs, file systems and the committing of job output.
