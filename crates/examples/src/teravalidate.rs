//! Checks that terasort's rows are in order, and adds up their checksums.
//!
//! A map reports each stretch of ascending rows by its first and last key. The reducer gets those
//! in input order and compares neighbours, so even a single file is checked on every core.

use howdah_api::{Bytes, Datum, Job, Mapper, Out, Pipeline, Result, Rows, Runner, Source, Values};
use serde::{Deserialize, Serialize};

use crate::teragen::{Checksum, KEY_LEN, ROW_LEN};
use crate::{Example, args};

pub const EXAMPLE: Example = Example {
    name: "teravalidate",
    summary: "Checks the order and the checksum of terasort's output.",
    arguments: "<out-dir> <report-dir>",
    usage_code: 1,
    jobs: |jobs| jobs.with::<TeraValidate>(),
    main,
};

#[derive(Serialize, Deserialize)]
struct TeraValidate;

impl Job for TeraValidate {
    const NAME: &str = "TeraValidate";

    fn pipeline(&self) -> Result<Pipeline> {
        let stretches = Rows(ROW_LEN).map_with(|_| Ok(Stretches::default()));
        Ok(stretches.reduce(report).reducers(1))
    }
}

/// Under the key `order`: the file, first key and last key of some ascending rows. Under the key
/// `checksum`, only the last part counts: the sum for all rows of a map.
type Stretch = (String, Bytes, Bytes, i64);

#[derive(Default)]
struct Stretches {
    checksum: Checksum,
    file: String,
    /// The first and the last key of the stretch so far, as the high bytes of a number.
    keys: Option<(u128, u128)>,
    total: i64,
}

impl Mapper<Rows> for Stretches {
    type Key = String;
    type Value = Stretch;

    #[inline]
    fn map(&mut self, row: &[u8], out: &mut Out<String, Stretch>) -> Result<()> {
        let key = u128::from_be_bytes(row[..16].try_into()?) & !(u128::MAX >> (8 * KEY_LEN));
        if self.keys.is_some_and(|(_, last)| key < last) {
            self.end_stretch(out)?;
        }
        self.keys.get_or_insert((key, key)).1 = key;
        self.total += i64::from(self.checksum.of(row));
        Ok(())
    }

    fn begin_file(&mut self, path: &str, out: &mut Out<String, Stretch>) -> Result<()> {
        self.end_stretch(out)?;
        path.clone_into(&mut self.file);
        Ok(())
    }

    fn finish(&mut self, out: &mut Out<String, Stretch>) -> Result<()> {
        self.end_stretch(out)?;
        out.emit("checksum", ("", Bytes([]), Bytes([]), self.total))
    }
}

impl Stretches {
    fn end_stretch(&mut self, out: &mut Out<String, Stretch>) -> Result<()> {
        let Some((first, last)) = self.keys.take() else { return Ok(()) };
        let (first, last) = (first.to_be_bytes(), last.to_be_bytes());
        out.emit("order", (&self.file, Bytes(&first[..KEY_LEN]), Bytes(&last[..KEY_LEN]), 0_i64))
    }
}

fn report(
    topic: &str,
    stretches: &mut Values<Stretch>,
    out: &mut Out<String, String>,
) -> Result<()> {
    if topic == "checksum" {
        let sum: i128 = stretches.map(|map| Ok(i128::from(map?.3))).sum::<Result<_>>()?;
        return out.emit(topic, format!("{sum:x}"));
    }
    let mut before: Option<(String, Bytes)> = None;
    for stretch in stretches {
        let (file, first, last, _) = stretch?;
        if let Some((earlier_file, earlier)) = before.filter(|(_, earlier)| first < *earlier) {
            let (name, earlier_name) = (name(&file), name(&earlier_file));
            let (earlier, first) = (hex(&earlier), hex(&first));
            let problem = if earlier_file == file {
                format!("misorder in {name} between {earlier} and {first}")
            } else {
                format!(
                    "bad key partitioning:\n  file {earlier_name}:end key {earlier}\n  file {name}:begin key {first}"
                )
            };
            out.emit("error", problem)?;
        }
        before = Some((file, last));
    }
    Ok(())
}

fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

fn hex(key: &Bytes) -> String {
    let mut text = Vec::new();
    key.render(&mut text);
    String::from_utf8_lossy(&text).into_owned()
}

fn main(runner: &Runner, args: &[&str]) -> Result<()> {
    let &[input, output] = args else { return Err(args::wrong_count()) };
    runner.job(&TeraValidate).input(input).output(output).run()?;
    Ok(())
}
