//! Hadoop's setting names, old and new, and its XML files.
