//! Excel workbooks. A sheet is written out as delimited text, so that titles, totals and numbers
//! kept as text are treated exactly as in a CSV file, and a message's line is the sheet's row.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use centromap::table::Texts;
use centromap::{Error, Result};

use crate::cells::{Reading, read};
use crate::input::{Input, check_expansion};
use crate::text::{TextReader, quoted};
use crate::{ReadOptions, csv};

const SHEET_ROWS: u32 = 1 << 20;

type Workbook<'b> = Xlsx<Cursor<&'b [u8]>>;

/// The cells of a sheet that are not empty.
#[derive(Default)]
struct Sheet {
    /// Row, column, and position in `texts`.
    places: Vec<(u32, u32, usize)>,
    texts: Texts,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("this is not a readable XLSX workbook: {cause}"))
}

pub(crate) fn open<'a>(input: Input, options: &'a ReadOptions) -> Result<csv::Reader<'a>> {
    let bytes = input.into_bytes()?;
    check_unpacked_size(&bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(&bytes[..])).map_err(damaged)?;
    let (sheet, note) = choose_sheet(&mut workbook, options.sheet.as_deref(), bytes.len())?;
    let text = TextReader::new(Box::new(Cursor::new(sheet.into_text(bytes.len())?)))?;
    Ok(csv::Reader::new(text, Some('\t'), options)?.with_note(note))
}

/// Unpacks every part to count it, since the sizes that an archive declares can be false.
fn check_unpacked_size(bytes: &[u8]) -> Result<()> {
    const STEP: u64 = 1 << 20;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut unpacked = 0;
    for at in 0..archive.len() {
        let mut part = archive.by_index(at).map_err(damaged)?;
        while let count @ 1.. =
            io::copy(&mut part.by_ref().take(STEP), &mut io::sink()).map_err(damaged)?
        {
            unpacked += count;
            check_expansion(bytes.len() as u64, unpacked)?;
        }
    }
    Ok(())
}

/// The sheet asked for, else the first visible one with a table on it. Also a note on the choice.
fn choose_sheet(
    workbook: &mut Workbook,
    wanted: Option<&str>,
    stored: usize,
) -> Result<(Sheet, Option<String>)> {
    let mut sheets = workbook.sheets_metadata().to_vec();
    let listed = sheets.iter().map(|sheet| quoted(&sheet.name)).collect::<Vec<_>>().join(", ");
    if let Some(wanted) = wanted {
        let named = sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
        let numbered = || sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        let absent = || {
            Error::Input(format!("there is no sheet {}; the sheets are {listed}", quoted(wanted)))
        };
        return Ok((
            Sheet::read(workbook, &named.or_else(numbered).ok_or_else(absent)?.name, stored)?,
            None,
        ));
    }
    sheets.retain(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    let mut chosen = None;
    for candidate in &sheets {
        let sheet = Sheet::read(workbook, &candidate.name, stored)?;
        let is_table = sheet.has_table();
        if is_table || (chosen.is_none() && !sheet.places.is_empty()) {
            chosen = Some((sheet, &candidate.name));
        }
        if is_table {
            break;
        }
    }
    let (sheet, name) =
        chosen.ok_or_else(|| Error::Input("the workbook has no visible cells".into()))?;
    let note = format!("sheet {} was read; choose among {listed} with --sheet", quoted(name));
    Ok((sheet, (sheets.len() > 1).then_some(note)))
}

impl Sheet {
    fn read(workbook: &mut Workbook, name: &str, stored: usize) -> Result<Self> {
        let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        let (mut sheet, mut bytes) = (Self::default(), 0);
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            if row >= SHEET_ROWS {
                return Err(damaged("a cell lies below the last row"));
            }
            let text = cell_text(cell.get_value());
            if !text.is_empty() {
                bytes += text.len() as u64;
                check_expansion(stored as u64, bytes)?;
                sheet.places.push((row, column, sheet.texts.len()));
                sheet.texts.push(&text);
            }
        }
        sheet.places.sort_unstable();
        sheet.places.dedup_by_key(|&mut (row, column, _)| (row, column));
        Ok(sheet)
    }

    /// Whether it is more than a cover sheet: several numbers, or many rows of several cells.
    fn has_table(&self) -> bool {
        let numbers = self.texts.iter().flatten().filter(|cell| read(cell) != Reading::Text);
        let wide_rows = self.places.chunk_by(|a, b| a.0 == b.0).filter(|row| row.len() > 1);
        numbers.take(4).count() == 4 || wide_rows.count() >= 20
    }

    /// Tab-separated lines. Empty columns are left out, so a far-off cell costs little.
    fn into_text(self, stored: usize) -> Result<Vec<u8>> {
        let mut columns = BTreeMap::new();
        self.places.iter().for_each(|place| _ = columns.insert(place.1, 0));
        columns.values_mut().zip(0..).for_each(|(rank, next)| *rank = next);
        let rows = self.places.chunk_by(|a, b| a.0 == b.0);
        check_expansion(
            stored as u64,
            (rows.clone().count() * columns.len() * size_of::<f64>()) as u64,
        )?;

        // The byte-order mark settles the encoding.
        let (mut text, mut line) = (String::from('\u{feff}'), 0);
        for cells in rows {
            text.extend((line..cells[0].0).map(|_| '\n'));
            line = cells[0].0;
            let mut at = 0;
            for (_, column, cell) in cells {
                text.extend((at..columns[column]).map(|_| '\t'));
                at = columns[column];
                text.push_str(self.texts.get(*cell).unwrap_or_default());
            }
            text.extend((at + 1..columns.len()).map(|_| '\t'));
        }
        Ok(text.into_bytes())
    }
}

fn cell_text(cell: &DataRef) -> String {
    let of_string = |text: &str| {
        let text = text.replace(['\r', '\n', '\t', '\0'], " ");
        let text = text.trim();
        if text.starts_with('"') {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text.to_owned()
        }
    };
    match cell {
        DataRef::Empty => String::new(),
        DataRef::Int(value) => value.to_string(),
        DataRef::Float(value) if value.abs() >= 1e15 => format!("{value:e}"),
        DataRef::Float(value) => {
            // A fourth decimal keeps 1.234 from being doubted as a thousands group.
            let text = value.to_string();
            if text.split_once('.').is_some_and(|(_, fraction)| fraction.len() == 3) {
                text + "0"
            } else {
                text
            }
        }
        DataRef::Bool(value) => value.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            of_string(text)
        }
        DataRef::SharedString(text) => of_string(text),
        DataRef::DateTime(span) if span.is_duration() => {
            let seconds = (span.as_f64() * 86_400.0).round() as u64;
            format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        DataRef::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        DataRef::Error(_) => "#N/A".into(),
    }
}
