//! Runs a job's tasks on a YARN or Slurm cluster.

pub mod scheduler;
