//! `-checksum`: the value that HDFS gives a file, so that a copy on a cluster can be compared.
//!
//! HDFS takes the CRC-32C of every 512 bytes, the MD5 of each block's CRCs, and the MD5 of those.

use std::io::{self, BufReader, Read};

use data_encoding::HEXLOWER;
use howdah_storage::{Error, Volume};
use md5::{Digest, Md5};

use super::list::block_size;
use super::{Args, Result, Shell};

const CHUNK_BYTES: u64 = 512;

pub(super) fn checksum(shell: &mut Shell, args: &Args) -> Result {
    shell.each(&args.operands, |shell, item| {
        item.require_file()?;
        let block_size = block_size(shell, &item.status)?;
        let checksum = match item.location().volume() {
            Volume::Local | Volume::S3(_) | Volume::Har(_) => "NONE".to_owned(),
            _ => hdfs_checksum(shell.storage.open(item.location())?, block_size)
                .map_err(|cause| Error::io(item.location(), cause))?,
        };
        let more = if args.has("v") { format!("\tBlockSize={block_size}") } else { String::new() };
        shell.print(format_args!("{}\t{checksum}{more}", item.shown))
    })
}

/// The name of the algorithm, a tab, and the value in hexadecimal.
fn hdfs_checksum(file: impl Read, block_size: u64) -> io::Result<String> {
    let mut file = BufReader::with_capacity(1 << 20, file);
    let chunks_in_block = (block_size / CHUNK_BYTES).max(1);
    let (mut digests, mut block, mut chunks) = (Vec::new(), Md5::new(), 0);
    let mut chunk = Vec::new();
    while file.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)? > 0 {
        block.update(crc32c::crc32c(&chunk).to_be_bytes());
        chunk.clear();
        chunks += 1;
        if chunks % chunks_in_block == 0 {
            digests.extend(block.finalize_reset());
        }
    }
    if chunks % chunks_in_block != 0 {
        digests.extend(block.finalize());
    }
    // HDFS digests the whole of a buffer that starts at 32 bytes and doubles, zeros included.
    digests.resize(digests.len().next_power_of_two().max(32), 0);
    let (chunk_bytes, crc) = if chunks == 0 { (0, "CRC32") } else { (CHUNK_BYTES, "CRC32C") };
    let per_block = if chunks > chunks_in_block { chunks_in_block } else { 0 };
    let digest = HEXLOWER.encode(&Md5::digest(digests));
    Ok(format!(
        "MD5-of-{per_block}MD5-of-{chunk_bytes}{crc}\t{chunk_bytes:08x}{per_block:016x}{digest}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values are those of HDFS 3.5.0, with 1 MB blocks, for `seq 1000000 | head -c LENGTH`.
    #[test]
    fn checksums_are_those_of_hdfs() {
        let numbers: String = (1..400_000).map(|number| format!("{number}\n")).collect();
        for (len, algorithm, ending) in [
            (0, "0MD5-of-0CRC32", "00000000000000000000000070bc8f4b72a86921468bf8e8441dce51"),
            (6, "0MD5-of-512CRC32C", "00000200000000000000000025b13c6548e55033ef49f08a114c0be0"),
            (1 << 20, "0MD5-of-512CRC32C", "0000838f2111b034e7f62d9caed34aaefe54"),
            (2_500_000, "2048MD5-of-512CRC32C", "08001d6925bc9cd6d6d225c1b9244ac878c7"),
        ] {
            let checksum = hdfs_checksum(&numbers.as_bytes()[..len], 1 << 20).unwrap();
            assert!(checksum.starts_with(&format!("MD5-of-{algorithm}\t")), "{checksum}");
            assert!(checksum.ends_with(ending), "{checksum}");
        }
    }
}
