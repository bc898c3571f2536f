//! Compression, in the framings that Hadoop's codecs read and write.

mod blocks;
mod bzip2_split;
mod members;
mod zlib;

use std::io::{self, BufRead, Read, Write};

use howdah_settings::Settings;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::class::hadoop_class;
use blocks::{BlockCodec, BlockDecoder, BlockEncoder};
pub(crate) use bzip2_split::Bzip2Split;
pub(crate) use members::Members;

/// A way to compress a file, or the records in a SequenceFile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Codec {
    /// zlib streams, Hadoop's default.
    Deflate,
    /// gzip members.
    Gzip,
    /// bzip2 streams. Text in this codec alone can be shared between maps.
    Bzip2,
    /// Snappy in Hadoop's blocks, which is not the framing of other Snappy tools.
    Snappy,
    /// LZ4 in Hadoop's blocks, which is not the framing of the `lz4` command.
    Lz4,
    /// Zstandard frames.
    Zstd,
}

impl Codec {
    /// Every codec.
    pub const ALL: [Codec; 6] =
        [Self::Deflate, Self::Gzip, Self::Bzip2, Self::Snappy, Self::Lz4, Self::Zstd];

    /// The end of the name of a file in this codec, with its dot.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Deflate => ".deflate",
            Self::Gzip => ".gz",
            Self::Bzip2 => ".bz2",
            Self::Snappy => ".snappy",
            Self::Lz4 => ".lz4",
            Self::Zstd => ".zst",
        }
    }

    /// The full name of Hadoop's class.
    pub fn class_name(self) -> &'static str {
        match self {
            Self::Deflate => "org.apache.hadoop.io.compress.DefaultCodec",
            Self::Gzip => "org.apache.hadoop.io.compress.GzipCodec",
            Self::Bzip2 => "org.apache.hadoop.io.compress.BZip2Codec",
            Self::Snappy => "org.apache.hadoop.io.compress.SnappyCodec",
            Self::Lz4 => "org.apache.hadoop.io.compress.Lz4Codec",
            Self::Zstd => "org.apache.hadoop.io.compress.ZStandardCodec",
        }
    }

    /// The codec whose suffix ends a file's name.
    pub fn from_suffix(name: &str) -> Option<Codec> {
        Self::ALL.into_iter().find(|codec| name.ends_with(codec.suffix()))
    }

    /// The codec with this full or short class name.
    pub fn from_class(name: &str) -> Option<Codec> {
        match hadoop_class(name)? {
            "DeflateCodec" => Some(Self::Deflate),
            name => Self::ALL.into_iter().find(|it| hadoop_class(it.class_name()) == Some(name)),
        }
    }

    /// The codec that the settings choose for a job's output, if they turn compression on.
    pub fn for_output(settings: &Settings) -> Result<Option<Codec>> {
        const CODEC: &str = "mapreduce.output.fileoutputformat.compress.codec";
        if !settings.flag("mapreduce.output.fileoutputformat.compress", false)? {
            return Ok(None);
        }
        let class = settings.get(CODEC).unwrap_or("DefaultCodec");
        let unknown = || settings.invalid(CODEC, "Howdah has no such codec").into();
        Self::from_class(class).map(Some).ok_or_else(unknown)
    }

    /// Decompresses every member of `input`. No input at all is no error; a cut member is.
    pub(crate) fn decoder<'a>(
        self,
        mut input: impl BufRead + Send + 'a,
    ) -> io::Result<Box<dyn Read + Send + 'a>> {
        if input.fill_buf()?.is_empty() {
            return Ok(Box::new(io::empty()));
        }
        Ok(match self {
            Self::Deflate => Box::new(zlib::MultiZlibDecoder::new(input)),
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(input)),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(input)),
            Self::Snappy => Box::new(BlockDecoder::new(BlockCodec::Snappy, input)),
            Self::Lz4 => Box::new(BlockDecoder::new(BlockCodec::Lz4, input)),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(input)?),
        })
    }
}

/// Compresses into `W` at the level that Hadoop uses by default.
pub(crate) enum Encoder<W: Write> {
    Plain(W),
    Deflate(flate2::write::ZlibEncoder<W>),
    Gzip(flate2::write::GzEncoder<W>),
    Bzip2(bzip2::write::BzEncoder<W>),
    Blocks(BlockEncoder<W>),
    Zstd(zstd::Encoder<'static, W>),
}

impl<W: Write> Encoder<W> {
    pub(crate) fn new(codec: Option<Codec>, out: W) -> io::Result<Self> {
        let level = flate2::Compression::default();
        Ok(match codec {
            None => Self::Plain(out),
            Some(Codec::Deflate) => Self::Deflate(flate2::write::ZlibEncoder::new(out, level)),
            Some(Codec::Gzip) => Self::Gzip(flate2::write::GzEncoder::new(out, level)),
            Some(Codec::Bzip2) => {
                Self::Bzip2(bzip2::write::BzEncoder::new(out, bzip2::Compression::best()))
            }
            Some(Codec::Snappy) => Self::Blocks(BlockEncoder::new(BlockCodec::Snappy, out)),
            Some(Codec::Lz4) => Self::Blocks(BlockEncoder::new(BlockCodec::Lz4, out)),
            Some(Codec::Zstd) => Self::Zstd(zstd::Encoder::new(out, 3)?),
        })
    }

    pub(crate) fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Plain(out) => out.write_all(bytes),
            Self::Deflate(encoder) => encoder.write_all(bytes),
            Self::Gzip(encoder) => encoder.write_all(bytes),
            Self::Bzip2(encoder) => encoder.write_all(bytes),
            Self::Blocks(encoder) => encoder.write_all(bytes),
            Self::Zstd(encoder) => encoder.write_all(bytes),
        }
    }

    /// Ends the member and gives the output back.
    pub(crate) fn finish(self) -> io::Result<W> {
        match self {
            Self::Plain(out) => Ok(out),
            Self::Deflate(encoder) => encoder.finish(),
            Self::Gzip(encoder) => encoder.finish(),
            Self::Bzip2(encoder) => encoder.finish(),
            Self::Blocks(encoder) => Ok(encoder.into_inner()),
            Self::Zstd(encoder) => encoder.finish(),
        }
    }
}
