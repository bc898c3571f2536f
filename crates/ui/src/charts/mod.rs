//! The geometry of a job's pictures. Templates draw them, and the style sheet colours them.

mod ends;
mod flow;
mod lanes;
mod stages;
mod timeline;

pub(crate) use flow::Flow;
pub(crate) use timeline::Timeline;

/// Which of the style sheet's colours stands for a partition, wherever it is drawn.
pub(crate) fn hue(partition: u32) -> u32 {
    partition % 6
}
