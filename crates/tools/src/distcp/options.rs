//! The command line of `hadoop distcp`.

use howdah_storage::{Change, Status, Volume};
use serde::{Deserialize, Serialize};

use crate::Usage;

/// The command line of `hadoop distcp`.
pub const USAGE: &str = "distcp [-update | -overwrite] [-delete] [-p[rbugpct]] [-m MAPS] [-i] \
                     [-skipcrccheck] [-f LIST] SOURCE... TARGET";
const DEFAULT_MAPS: usize = 20;

/// What to do about a file that the target has already.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Existing {
    #[default]
    Skip,
    /// Replace it if it differs.
    Update,
    Overwrite,
}

/// How each file is copied.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Rules {
    pub existing: Existing,
    /// The letters of the attributes to keep.
    pub preserve: String,
    /// Whether files are compared by their lengths alone.
    pub skip_checksums: bool,
    pub ignore_failures: bool,
}

impl Rules {
    /// What makes a copy like `source`, in the attributes that are to be kept.
    pub fn changes<'a>(&self, source: &'a Status) -> impl Iterator<Item = Change<'a>> {
        let is_object = matches!(source.location.volume(), Volume::S3(_));
        let is_replicated = matches!(source.location.volume(), Volume::Hdfs(_)) && !source.is_dir;
        let changes = [
            ('r', is_replicated, Change::Replication(source.replication)),
            ('g', !is_object, Change::Group(&source.group)),
            ('u', !is_object, Change::Owner(&source.owner)),
            ('p', !is_object, Change::Permissions(source.permissions)),
            ('t', true, Change::Times { modified: Some(source.modified), accessed: None }),
        ];
        let kept =
            changes.into_iter().filter(|&(letter, has, _)| has && self.preserve.contains(letter));
        kept.map(|(_, _, change)| change)
    }
}

pub(super) struct Options<'a> {
    pub rules: Rules,
    pub delete: bool,
    pub maps: usize,
    /// A file that names further sources, one on each line.
    pub list: Option<&'a str>,
    pub sources: Vec<&'a str>,
    pub target: &'a str,
}

impl<'a> Options<'a> {
    pub fn parse(args: &[&'a str]) -> Result<Self, Usage> {
        let usage = |problem: &str| Usage::new(USAGE, problem);
        let (mut rules, mut delete, mut list, mut sources) =
            (Rules::default(), false, None, vec![]);
        let (mut maps, mut words) = (DEFAULT_MAPS, args.iter().copied());
        while let Some(word) = words.next() {
            let Some(option) = word.strip_prefix('-').map(|it| it.trim_start_matches('-')) else {
                sources.push(word);
                continue;
            };
            let mut value = || words.next().ok_or_else(|| usage(&format!("{word} needs a value")));
            match (option, rules.existing) {
                ("update", Existing::Overwrite) | ("overwrite", Existing::Update) => {
                    return Err(usage("Overwrite and update options are mutually exclusive"));
                }
                ("update", _) => rules.existing = Existing::Update,
                ("overwrite", _) => rules.existing = Existing::Overwrite,
                ("delete", _) => delete = true,
                ("i", _) => rules.ignore_failures = true,
                ("skipcrccheck", _) => rules.skip_checksums = true,
                ("f", _) => list = Some(value()?),
                ("m", _) => maps = value()?.parse().map_err(|_| usage("-m takes a number"))?,
                // These tune Hadoop's way of doing the work, and do not change its result.
                ("strategy" | "numListstatusThreads" | "copybuffersize", _) => drop(value()?),
                ("direct" | "useiterator", _) => {}
                ("p", _) => rules.preserve = "rugpt".to_owned(),
                _ if option.starts_with('p') && option.chars().all(|it| "rbugpct".contains(it)) => {
                    rules.preserve = option[1..].to_owned();
                }
                _ => return Err(usage(&format!("Howdah's distcp has no option {word}"))),
            }
        }
        if delete && rules.existing == Existing::Skip {
            return Err(usage(
                "Delete missing is applicable only with update or overwrite options",
            ));
        }
        let target = sources.pop().filter(|_| list.is_some() || !sources.is_empty());
        let target = target.ok_or_else(|| usage("A source and a target are needed"))?;
        Ok(Self { rules, delete, maps: maps.max(1), list, sources, target })
    }
}
