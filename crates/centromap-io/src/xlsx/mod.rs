//! Excel workbooks. A sheet is written out as delimited text, so that titles, totals and numbers
//! kept as text are treated exactly as in a CSV file, and a message's line is the sheet's row.

mod sheet;

use std::io::{self, Cursor, Read};

use calamine::{Reader, SheetType, SheetVisible, Xlsx};
use centromap::{Error, Monitor, Result};
use zip::ZipArchive;

use self::sheet::Sheet;
use crate::expansion::check_expansion;
use crate::input::Input;
use crate::panics::contained;
use crate::text::{TextReader, quoted};
use crate::{ReadOptions, csv};

type Workbook<'b> = Xlsx<Cursor<&'b [u8]>>;

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("this is not a readable XLSX workbook: {cause}"))
}

pub(crate) fn open<'a>(
    input: Input,
    options: &'a ReadOptions,
    monitor: &dyn Monitor,
) -> Result<csv::Reader<'a>> {
    let gauge = input.gauge.clone();
    let (bytes, stored) = (input.into_bytes()?, gauge.read());
    let read = || {
        check_archive(&bytes, stored, monitor)?;
        let mut workbook = Xlsx::new(Cursor::new(&bytes[..])).map_err(damaged)?;
        let sheets = workbook.sheets_metadata().to_vec();
        choose_sheet(&sheets, options.sheet.as_deref(), |name| {
            Sheet::read(&mut workbook, name, stored, options, monitor)
        })
    };
    let (sheet, note) = contained(read).ok_or_else(|| damaged("its data is damaged"))??;
    let text = TextReader::new(Box::new(Cursor::new(sheet.into_text(stored)?)))?;
    Ok(csv::Reader::new(text, Some('\t'), options)?.with_note(note))
}

/// Refuses other kinds of ZIP archive, and one that expands hugely.
fn check_archive(bytes: &[u8], stored: u64, monitor: &dyn Monitor) -> Result<()> {
    const STEP: u64 = 1 << 20;
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut unpacked, mut names) = (0, Vec::new());
    // Every part is unpacked to count it, since the sizes that an archive declares can be false.
    for at in 0..archive.len() {
        let mut part = archive.by_index(at).map_err(damaged)?;
        names.push(String::from_utf8_lossy(part.name_raw()).to_lowercase());
        while let count @ 1.. =
            io::copy(&mut part.by_ref().take(STEP), &mut io::sink()).map_err(damaged)?
        {
            unpacked += count;
            check_expansion(stored, unpacked)?;
            monitor.check()?;
        }
    }
    let has = |ending: &str| names.iter().any(|name| name.ends_with(ending));
    let refusal = if has("workbook.bin") || has("content.xml") {
        "this is an XLSB or OpenDocument file; save it as XLSX or CSV"
    } else if has(".rels") {
        return Ok(());
    } else if has(".npy") {
        "this is an NPZ archive; save the array by itself with numpy.save"
    } else {
        "this is a ZIP archive; unpack it first"
    };
    Err(Error::Input(refusal.into()))
}

/// The sheet asked for, else the first visible one with a table on it. Also a note on the choice.
fn choose_sheet(
    sheets: &[calamine::Sheet],
    wanted: Option<&str>,
    mut read: impl FnMut(&str) -> Result<Sheet>,
) -> Result<(Sheet, Option<String>)> {
    let listed = sheets.iter().map(|sheet| quoted(&sheet.name)).collect::<Vec<_>>().join(", ");
    if let Some(wanted) = wanted {
        let named = sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
        let numbered = || sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        let absent = || {
            Error::Input(format!("there is no sheet {}; the sheets are {listed}", quoted(wanted)))
        };
        return Ok((read(&named.or_else(numbered).ok_or_else(absent)?.name)?, None));
    }
    let shown = sheets.iter().filter(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    let mut chosen = None;
    for candidate in shown.clone() {
        let sheet = read(&candidate.name)?;
        let is_table = sheet.has_table();
        if is_table || (chosen.is_none() && !sheet.is_empty()) {
            chosen = Some((sheet, &candidate.name));
        }
        if is_table {
            break;
        }
    }
    let (sheet, name) =
        chosen.ok_or_else(|| Error::Input("the workbook has no visible cells".into()))?;
    let note = format!("sheet {} was read; choose among {listed} with --sheet", quoted(name));
    Ok((sheet, (shown.count() > 1).then_some(note)))
}
