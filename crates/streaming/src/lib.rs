//! Mappers and reducers that are child processes.
