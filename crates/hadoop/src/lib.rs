//! Hadoop's command line: its job grammar and its file shell.
