//! NumPy arrays: mapped where the file already holds rows of floats, and converted otherwise.

mod header;

use std::io::Read;

use centromap::ndarray::{Array2, ArrayView2, ShapeBuilder};
use centromap::table::{Dense, Table, limits};
use centromap::{MatrixView, Result};
use memmap2::Mmap;

use self::header::Header;
use crate::ReadOptions;
use crate::cells::array_table;
use crate::input::{Input, Stream, unreadable};
use crate::read::Source;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";
const BATCH_BYTES: usize = 8 << 20;

/// Rows of native floats in a file, which the system pages in and out as they are needed.
#[derive(Debug)]
struct Mapped {
    map: Mmap,
    values: std::ops::Range<usize>,
    shape: (usize, usize),
    single: bool,
}

impl Dense for Mapped {
    fn is_mapped(&self) -> bool {
        true
    }

    fn view(&self) -> MatrixView<'_> {
        fn shaped<T: bytemuck::Pod>(bytes: &[u8], shape: (usize, usize)) -> ArrayView2<'_, T> {
            ArrayView2::from_shape(shape, bytemuck::cast_slice(bytes)).expect("checked when mapped")
        }
        let bytes = &self.map[self.values.clone()];
        if self.single {
            MatrixView::F32(shaped(bytes, self.shape))
        } else {
            MatrixView::F64(shaped(bytes, self.shape))
        }
    }
}

/// The table of an NPY file that can be used where it lies.
pub(crate) fn map(input: &Input, options: &ReadOptions) -> Result<Option<Table<'static>>> {
    let as_it_is =
        input.magic.starts_with(MAGIC) && options.missing.is_empty() && options.sheet.is_none();
    let Some(file) = input.file.as_ref().filter(|_| as_it_is) else { return Ok(None) };
    // SAFETY: the map is only read, and every bit pattern is a float. Like any program that maps
    // its input, this relies on the file not being changed or cut short during the run.
    #[allow(unsafe_code)]
    let map = unsafe { Mmap::map(file) }.map_err(unreadable)?;
    let header = Header::read(&map[..])?;
    if map.len() - header.offset < header.bytes(header.rows) {
        return Err(header.cut_short());
    }
    let native =
        header.kind == b'f' && header.size >= 4 && header.big_endian == cfg!(target_endian = "big");
    if !native || header.column_major || !header.offset.is_multiple_of(header.size) {
        return Ok(None);
    }
    let values = header.offset..header.offset + header.bytes(header.rows);
    Table::from_dense(Mapped {
        map,
        values,
        shape: (header.rows, header.columns),
        single: header.size == 4,
    })
    .map(Some)
}

/// Reads any other NPY input. Memory grows only as values arrive, whatever the header claims.
pub(crate) struct Reader<'a> {
    stream: Stream<'a>,
    options: &'a ReadOptions,
    header: Header,
    rows_left: usize,
    bytes: Vec<u8>,
}

impl<'a> Reader<'a> {
    pub fn new(mut input: Input<'a>, options: &'a ReadOptions) -> Result<Self> {
        let header = Header::read(&mut input.stream)?;
        let size = input.gauge.size.filter(|_| !input.gauge.gzipped);
        if size.is_some_and(|size| (size as usize) < header.bytes(header.rows)) {
            return Err(header.cut_short());
        }
        Ok(Self {
            stream: input.stream,
            options,
            header,
            rows_left: header.rows,
            bytes: Vec::new(),
        })
    }
}

impl Source for Reader<'_> {
    fn advance(&mut self) -> Result<bool> {
        let mut rows = self.rows_left;
        if self.header.column_major {
            // No row is whole until the last column has come.
            limits::check_size(rows, self.header.columns)?;
        } else {
            rows = rows.min(BATCH_BYTES.div_ceil(self.header.bytes(1)));
        }
        let wanted = self.header.bytes(rows);
        let read = self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.bytes);
        if read.map_err(unreadable)? < wanted {
            return Err(self.header.cut_short());
        }
        self.rows_left -= rows;
        Ok(self.rows_left > 0)
    }

    fn size(&self) -> (usize, usize) {
        (self.bytes.len() / self.header.bytes(1), self.header.columns)
    }

    fn promised(&self) -> Option<(usize, usize)> {
        Some((self.header.rows, self.header.columns))
    }

    fn take(&mut self) -> Result<Table<'static>> {
        let (header, shape) = (self.header, self.size().set_f(self.header.column_major));
        let bytes = std::mem::take(&mut self.bytes);
        let values = bytes.chunks_exact(header.size).map(|bytes| header.value(bytes));
        // Single precision holds short integers and floats exactly.
        if (header.size <= 2 || (header.kind, header.size) == (b'f', 4))
            && self.options.missing.is_empty()
        {
            let values = values.map(|value| value as f32).collect();
            return Table::from_matrix(Array2::from_shape_vec(shape, values).expect("whole rows"));
        }
        let values = Array2::from_shape_vec(shape, values.collect()).expect("whole rows");
        array_table(values, self.options)
    }
}
