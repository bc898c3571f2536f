//! Job and task descriptions, the coordinator and the local executor.
