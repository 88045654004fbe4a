//! Bytes from a file, a pipe or memory, unpacked if they are gzipped.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use centromap::{Error, Result};
use flate2::read::MultiGzDecoder;

use crate::expansion::check_expansion;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const MAGIC_BYTES: u64 = 8;

pub(crate) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// An input whose first bytes are known and still unread.
pub(crate) struct Input<'a> {
    pub magic: Vec<u8>,
    pub stream: Stream<'a>,
    /// The same bytes, if they are a regular file that is not gzipped.
    pub file: Option<File>,
    pub gauge: Gauge,
}

/// How much of an input has been read, as it is stored.
#[derive(Clone, Default)]
pub(crate) struct Gauge {
    read: Arc<AtomicU64>,
    pub size: Option<u64>,
    pub gzipped: bool,
}

impl Gauge {
    pub fn read(&self) -> u64 {
        self.read.load(Ordering::Relaxed)
    }
}

impl<'a> Input<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::new(Box::new(io::stdin()), None, None);
        }
        let file = File::open(path).map_err(unreadable)?;
        let metadata = file.metadata().map_err(unreadable)?;
        if metadata.is_dir() {
            return Err(Error::Input("it is a folder; name one file".into()));
        }
        if !metadata.is_file() {
            return Self::new(Box::new(file), None, None);
        }
        let twin = file.try_clone().map_err(unreadable)?;
        Self::new(Box::new(file), Some(twin), Some(metadata.len()))
    }

    pub fn of_bytes(bytes: &'a [u8]) -> Result<Self> {
        Self::new(Box::new(bytes), None, Some(bytes.len() as u64))
    }

    fn new(stream: Stream<'a>, file: Option<File>, size: Option<u64>) -> Result<Self> {
        let gauge = Gauge { size, ..Gauge::default() };
        let (magic, stream) = peek(Box::new(Counted { stream, gauge: gauge.clone() }))?;
        if !magic.starts_with(GZIP_MAGIC) {
            return Ok(Self { magic, stream, file, gauge });
        }
        let unpacked =
            Unpacked { decoder: MultiGzDecoder::new(stream), gauge: gauge.clone(), bytes: 0 };
        let (magic, stream) = peek(Box::new(unpacked))?;
        Ok(Self { magic, stream, file: None, gauge: Gauge { gzipped: true, ..gauge } })
    }

    /// All the bytes, for formats that keep their index at the end.
    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.stream.read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    /// The regular file, rewound, for formats that seek. The stream then counts as read.
    pub fn take_file(&mut self) -> Result<Option<File>> {
        let rewound = |mut file: File| file.rewind().map(|()| file).map_err(unreadable);
        if let (Some(_), Some(size)) = (&self.file, self.gauge.size) {
            self.gauge.read.store(size, Ordering::Relaxed);
        }
        self.file.take().map(rewound).transpose()
    }
}

fn peek(mut stream: Stream) -> Result<(Vec<u8>, Stream)> {
    let mut magic = Vec::new();
    stream.by_ref().take(MAGIC_BYTES).read_to_end(&mut magic).map_err(unreadable)?;
    Ok((magic.clone(), Box::new(Cursor::new(magic).chain(stream))))
}

pub(crate) fn unreadable(cause: io::Error) -> Error {
    cause.downcast().unwrap_or_else(|cause| Error::Input(format!("cannot be read: {cause}")))
}

struct Counted<'a> {
    stream: Stream<'a>,
    gauge: Gauge,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        self.gauge.read.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

struct Unpacked<'a> {
    decoder: MultiGzDecoder<Stream<'a>>,
    gauge: Gauge,
    bytes: u64,
}

impl Read for Unpacked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |cause| io::Error::other(format!("the gzip data is damaged ({cause})"));
        let count = self.decoder.read(buffer).map_err(damaged)?;
        self.bytes += count as u64;
        check_expansion(self.gauge.read(), self.bytes).map_err(io::Error::other)?;
        Ok(count)
    }
}
