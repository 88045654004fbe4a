//! The header of an NPY file: a Python dictionary of type, order and shape.

use std::io::Read;

use centromap::table::limits;
use centromap::{Error, Result};

use crate::text::quoted;

/// NumPy itself refuses a header of more than 10,000 bytes.
const LONGEST: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Header {
    /// `f`, `i`, `u` or `b`.
    pub kind: u8,
    /// The bytes in a value.
    pub size: usize,
    pub big_endian: bool,
    pub column_major: bool,
    pub rows: usize,
    pub columns: usize,
    /// Where the values start in the file.
    pub offset: usize,
}

impl Header {
    pub fn read(mut stream: impl Read) -> Result<Self> {
        let damaged = || Error::Input("the NPY header is damaged".into());
        let (mut start, mut length) = ([0; 8], [0; 4]);
        stream.read_exact(&mut start).map_err(|_| damaged())?;
        let length_bytes = match start[6..] {
            [1, 0] => 2,
            [2 | 3, 0] => 4,
            _ => {
                let [.., major, minor] = start;
                return Err(Error::Input(format!("NPY version {major}.{minor} is not known")));
            }
        };
        stream.read_exact(&mut length[..length_bytes]).map_err(|_| damaged())?;
        let length = u32::from_le_bytes(length) as usize;
        let mut text =
            vec![0; Some(length).filter(|&length| length <= LONGEST).ok_or_else(damaged)?];
        stream.read_exact(&mut text).map_err(|_| damaged())?;
        let text =
            String::from_utf8_lossy(&text).replace('"', "'").replace(char::is_whitespace, "");
        let after = |key: &str| {
            text.split_once(&format!("'{key}':")).map(|(_, rest)| rest).ok_or_else(damaged)
        };

        let description =
            after("descr")?.strip_prefix('\'').and_then(|rest| rest.split('\'').next());
        let description = description.unwrap_or("structured");
        let big_endian = match description.chars().next() {
            Some(order @ ('<' | '>')) => order == '>',
            _ => cfg!(target_endian = "big"),
        };
        let (kind, size) = match *description.trim_start_matches(['<', '>', '=', '|']).as_bytes() {
            [kind @ b'f', size @ (b'2' | b'4' | b'8')]
            | [kind @ (b'i' | b'u'), size @ (b'1' | b'2' | b'4' | b'8')]
            | [kind @ b'b', size @ b'1'] => (kind, usize::from(size - b'0')),
            _ => {
                let kind = quoted(description);
                return Err(Error::Input(format!(
                    "the array's type is {kind}; it must be floats, integers or booleans"
                )));
            }
        };
        let shape = after("shape")?
            .strip_prefix('(')
            .and_then(|rest| rest.split(')').next())
            .ok_or_else(damaged)?;
        let sides = shape.split_terminator(',').map(|side| side.trim_end_matches('L').parse());
        let (rows, columns) =
            match sides.collect::<Result<Vec<usize>, _>>().map_err(|_| damaged())?[..] {
                [rows] => (rows, 1),
                [rows, columns] if columns > 0 => (rows, columns),
                _ => {
                    return Err(Error::Input(format!(
                        "the array's shape is ({shape}); it must be rows by columns"
                    )));
                }
            };
        limits::check_columns(columns)?;
        rows.checked_mul(columns * size).ok_or_else(damaged)?;
        let column_major = match after("fortran_order")?.split([',', '}']).next() {
            Some("True") => true,
            Some("False") => false,
            _ => return Err(damaged()),
        };
        let offset = start.len() + length_bytes + length;
        Ok(Self { kind, size, big_endian, column_major, rows, columns, offset })
    }

    /// The bytes that `rows` rows take.
    pub fn bytes(&self, rows: usize) -> usize {
        rows * self.columns * self.size
    }

    pub fn cut_short(&self) -> Error {
        let Self { rows, columns, .. } = self;
        Error::Input(format!(
            "the header promises {rows} × {columns} values, but the file ends before them"
        ))
    }

    /// One value, from its `size` bytes.
    #[inline]
    pub fn value(&self, bytes: &[u8]) -> f64 {
        let join = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits =
            if self.big_endian { bytes.iter().fold(0, join) } else { bytes.iter().rfold(0, join) };
        let spare = 64 - 8 * self.size;
        match (self.kind, self.size) {
            (b'f', 8) => f64::from_bits(bits),
            (b'f', 4) => f32::from_bits(bits as u32).into(),
            (b'f', _) => half::f16::from_bits(bits as u16).into(),
            (b'i', _) => ((bits << spare) as i64 >> spare) as f64,
            _ => bits as f64,
        }
    }
}
