//! Finds out whether a job's answer depends on how the job is cut up.
//!
//! A framework is free to choose the splits, the order of a key's values, the number of reducers
//! and how often the combiner runs. On small input it never uses that freedom, so a wrong job looks
//! right. Here the stages run one by one on a sample, and each freedom is used in turn while the
//! rest stays the same, so that a difference has one cause.

mod answer;
mod stages;

use std::collections::BTreeSet;
use std::io::Write;

use howdah_engine::{Catalog, Failure, Job, Routing};
use howdah_formats::Pairs;

use self::answer::Answer;
use self::stages::{Cuts, Stages};
use crate::rehearsal::is_read_by_howdah;
use crate::text::printable;
use crate::{Error, Result};

const REDUCER_COUNTS: [u32; 3] = [2, 3, 7];

/// What a check comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Soundness {
    /// Every way that was tried gave the same lines.
    Sound,
    /// Some way gave others.
    Unsound,
    /// The sample, or the job, allows no comparison.
    Unknown,
}

/// Checks a job on a sample of its input, and writes the findings. The job's output is not touched.
pub fn check(job: &Job, catalog: &Catalog, out: &mut dyn Write) -> Result<Soundness> {
    if !job.inputs.iter().all(is_read_by_howdah) || job.routing == Routing::Program {
        return Err(Error::OwnInput);
    }
    match compare(job, Stages::new(job, catalog)?, out) {
        Err(Error::Task(failure)) => {
            writeln!(out, "Could not tell: the job fails on the sample. {failure}")?;
            Ok(Soundness::Unknown)
        }
        verdict => verdict,
    }
}

fn compare(job: &Job, stages: Stages, out: &mut dyn Write) -> Result<Soundness> {
    let mapped = stages.map(Cuts::None)?;
    // A reducer that cannot do without its combiner is a finding. The rest is then tried with it.
    let (plain, combines) = match stages.reduce(&joined(&mapped), 1) {
        Err(Error::Task(_)) if stages.has_combiner() => {
            (stages.reduce(&joined(&stages.combine(&mapped)?), 1)?, true)
        }
        plain => (plain?, false),
    };
    let (findings, tried, untried) = Default::default();
    let mut check = Check { stages, mapped, plain, combines, findings, tried, untried };
    let sample = format!("a sample of {} records", check.stages.records());
    let again = check.stages.map(Cuts::None).and_then(|mapped| check.finish(&mapped, 1));
    if let Some(difference) = difference(&check.plain, ("one run", "the next"), again)? {
        let advice = "Something in it is random, or depends on the time or the task";
        writeln!(
            out,
            "Could not tell: the same run twice gives two answers. {advice}.\n{difference}"
        )?;
        return Ok(Soundness::Unknown);
    }

    let cut = check.splits()?;
    if job.reducers > 0 {
        check.combiner(cut)?;
        check.order()?;
        check.reducer_count()?;
    }
    if !check.findings.is_empty() {
        check.findings.iter().try_for_each(|finding| writeln!(out, "{finding}"))?;
        return Ok(Soundness::Unsound);
    }
    if check.plain.is_empty() || check.tried.is_empty() {
        writeln!(out, "Could not tell: {sample} gives too little output to compare.")?;
        return Ok(Soundness::Unknown);
    }
    writeln!(out, "On {sample}, the answer is the same with:")?;
    check.tried.iter().try_for_each(|way| writeln!(out, "  {way}"))?;
    check.untried.iter().try_for_each(|why| writeln!(out, "Could not tell about {why}."))?;
    Ok(Soundness::Sound)
}

struct Check<'a> {
    stages: Stages<'a>,
    /// The output of each map, with nothing cut.
    mapped: Vec<Pairs>,
    /// The answer that the others are held against.
    plain: Answer,
    /// Whether it took the combiner to get that.
    combines: bool,
    findings: Vec<String>,
    tried: Vec<&'static str>,
    untried: Vec<&'static str>,
}

impl Check<'_> {
    /// Returns the output of the smaller maps, if they ran.
    fn splits(&mut self) -> Result<Option<Vec<Pairs>>> {
        if !self.stages.can_cut() {
            self.untried.push("the splits: each has only one record");
            return Ok(None);
        }
        self.tried.push("other splits");
        let (cut, answer) = match self.stages.map(Cuts::Uneven) {
            Ok(cut) => (Some(cut.clone()), self.finish(&cut, 1)),
            Err(error) => (None, Err(error)),
        };
        if let Some(difference) =
            difference(&self.plain, ("whole files", "files in pieces"), answer)?
        {
            self.findings.push(format!(
                "The answer depends on the splits.\n{difference}\n  A large file is cut between \
                 several mappers, and only one sees its first line.\n  Know a header by its text, not \
                 by its position, or use --header; and keep nothing from one line for the next."
            ));
        }
        Ok(cut)
    }

    fn combiner(&mut self, cut: Option<Vec<Pairs>>) -> Result<()> {
        if !self.stages.has_combiner() {
            return Ok(());
        }
        self.tried.push("the combiner run never, once and twice");
        let maps = cut.as_ref().unwrap_or(&self.mapped);
        let once = match self.stages.combine(maps) {
            // It is the pieces that the job cannot take, which has been said.
            Err(Error::Task(_)) if !self.findings.is_empty() => return Ok(()),
            once => joined(&once?),
        };
        let never = joined(maps);
        let known = keys(&never);
        if let Some(new) = keys(&once).into_iter().find(|key| !known.contains(key)) {
            self.findings.push(format!(
                "The combiner changes keys: it emits \"{}\", which no mapper did.\n  Hadoop does not \
                 sort again after a combiner, so there the reducer would get wrong groups.\n  A \
                 combiner must emit the keys that it reads.",
                printable(&self.stages.key_text(new))
            ));
            return Ok(());
        }
        let with_once = self.stages.reduce(&once, 1);
        let twice =
            || self.stages.reduce(&joined(&self.stages.combine(std::slice::from_ref(&once))?), 1);
        let found = match with_once {
            Ok(answer) => match difference(
                &answer,
                ("combined once", "never"),
                self.stages.reduce(&never, 1),
            )? {
                None => difference(&answer, ("combined once", "twice"), twice())?,
                found => found,
            },
            failed => difference(&self.plain, ("never combined", "once"), failed)?,
        };
        self.findings.extend(found.map(|difference| {
            format!(
                "The answer depends on the combiner.\n{difference}\n  It may run any number of \
                 times, on any part of a key's values. Sums and maxima can take that.\n  A \
                 mean or a count of lines cannot: carry a sum and a count, and divide at the end."
            )
        }));
        Ok(())
    }

    fn order(&mut self) -> Result<()> {
        let all = joined(&self.mapped);
        let records: Vec<_> = all.iter().collect();
        if records.iter().collect::<BTreeSet<_>>().len() == keys(&all).len() {
            self.untried.push("the order of values: no key has two that differ");
            return Ok(());
        }
        self.tried.push("the values in other orders");
        let reversed: Vec<_> = (0..records.len()).rev().collect();
        let mut mixed = reversed.clone();
        mixed.sort_by_key(|&index| (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        for (name, order) in [("reversed", reversed), ("mixed", mixed)] {
            let mut pairs = Pairs::new();
            order.into_iter().for_each(|index| pairs.push(records[index].0, records[index].1));
            if let Some(difference) =
                difference(&self.plain, ("as read", name), self.finish(&[pairs], 1))?
            {
                self.findings.push(format!(
                    "The answer depends on the order of a key's values.\n{difference}\n  Howdah keeps \
                     them as they were read, but Hadoop does not.\n  Sort them, or make what they are \
                     sorted by a part of the key."
                ));
                break;
            }
        }
        Ok(())
    }

    fn reducer_count(&mut self) -> Result<()> {
        if keys(&joined(&self.mapped)).len() < 2 {
            self.untried.push("the reducer count: there is only one key");
            return Ok(());
        }
        self.tried.push("other reducer counts");
        for count in REDUCER_COUNTS {
            let answer = self.finish(&self.mapped, count);
            let advice = match &answer {
                Ok(answer) if answer.is_part_of(&self.plain) => {
                    "Each reducer loses a key: the program probably forgets its last key. Print \
                     that one after the loop."
                }
                _ => {
                    "Each reducer sees only some of the keys.\n  A total or a ranking over all keys \
                     needs one reducer, or a second job."
                }
            };
            let names = ("1 reducer", &*format!("{count} reducers"));
            if let Some(difference) = difference(&self.plain, names, answer)? {
                let finding = "The answer depends on the reducer count.";
                self.findings.push(format!("{finding}\n{difference}\n  {advice}"));
                break;
            }
        }
        Ok(())
    }

    /// Takes the output of some maps to an answer, as `plain` was made.
    fn finish(&self, maps: &[Pairs], reducers: u32) -> Result<Answer> {
        match self.combines {
            true => self.stages.reduce(&joined(&self.stages.combine(maps)?), reducers),
            false => self.stages.reduce(&joined(maps), reducers),
        }
    }
}

/// How `other` differs from `known`, as indented lines. A failure of the user's programs is a way
/// to differ.
fn difference(
    known: &Answer,
    names: (&str, &str),
    other: Result<Answer>,
) -> Result<Option<String>> {
    let indented = |failure: Failure| failure.to_string().replace('\n', "\n  ");
    match other {
        Ok(other) => Ok(known.difference(&other, names)),
        Err(Error::Task(failure)) => Ok(Some(format!("    {}: {}", names.1, indented(failure)))),
        Err(error) => Err(error),
    }
}

fn joined(maps: &[Pairs]) -> Pairs {
    let mut all = Pairs::new();
    maps.iter().flat_map(Pairs::iter).for_each(|(key, value)| all.push(key, value));
    all
}

fn keys(pairs: &Pairs) -> BTreeSet<&[u8]> {
    pairs.iter().map(|(key, _)| key).collect()
}
