//! From Parquet's physical values to numbers and text.

use centromap::Result;
use num_bigint::BigInt;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::record::Field;
use parquet::schema::types::ColumnDescriptor;

use super::damaged;

/// Beyond this, a float no longer holds every whole number.
const EXACT_WHOLE: u128 = 1 << 53;

/// The bytes of the longest decimal that a float can hold.
const LONGEST_DECIMAL: usize = 128;

pub(super) enum Value<'v> {
    Null,
    Number(f64),
    Text(&'v str),
    Date(&'v str),
}

/// Reads `rows` rows, and hands over each value and whether it starts a row.
pub(super) fn read(
    reader: &mut ColumnReader,
    column: &ColumnDescriptor,
    rows: usize,
    take: &mut impl FnMut(Value, bool) -> Result<()>,
) -> Result<()> {
    macro_rules! each {
        ($reader:expr, |$value:ident, $text:ident| $convert:expr) => {{
            let mut $text = String::new();
            each($reader, column, rows, |value, starts_row| match value {
                Some($value) => take($convert, starts_row),
                None => take(Value::Null, starts_row),
            })
        }};
    }
    let unsigned =
        matches!(column.converted_type(), ConvertedType::UINT_32 | ConvertedType::UINT_64);
    match reader {
        ColumnReader::BoolColumnReader(reader) => {
            each!(reader, |value, text| Value::Text(set(&mut text, value)))
        }
        ColumnReader::FloatColumnReader(reader) => {
            each!(reader, |value, _text| Value::Number((*value).into()))
        }
        ColumnReader::DoubleColumnReader(reader) => {
            each!(reader, |value, _text| Value::Number(*value))
        }
        ColumnReader::Int32ColumnReader(reader) => each!(reader, |value, text| {
            whole(
                if unsigned { (*value as u32).into() } else { (*value).into() },
                column,
                &mut text,
            )
        }),
        ColumnReader::Int64ColumnReader(reader) => each!(reader, |value, text| {
            whole(
                if unsigned { (*value as u64).into() } else { (*value).into() },
                column,
                &mut text,
            )
        }),
        ColumnReader::Int96ColumnReader(reader) => {
            each!(reader, |value, text| date(Field::TimestampMillis(value.to_millis()), &mut text))
        }
        ColumnReader::ByteArrayColumnReader(reader) => {
            each!(reader, |value, text| binary(value.data(), column, &mut text))
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            each!(reader, |value, text| binary(value.data(), column, &mut text))
        }
    }
}

fn each<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    column: &ColumnDescriptor,
    rows: usize,
    mut take: impl FnMut(Option<&T::T>, bool) -> Result<()>,
) -> Result<()> {
    let (mut definitions, mut repetitions, mut values) = (Vec::new(), Vec::new(), Vec::new());
    let (read, _, levels) = reader
        .read_records(rows, Some(&mut definitions), Some(&mut repetitions), &mut values)
        .map_err(damaged)?;
    if read < rows {
        return Err(damaged("a column ends early"));
    }
    // A column that cannot be null or repeat stores no levels.
    let mut values = values.iter();
    (0..levels).try_for_each(|at| {
        let present = definitions.get(at).is_none_or(|&level| level == column.max_def_level());
        take(
            if present { values.next() } else { None },
            repetitions.get(at).is_none_or(|&level| level == 0),
        )
    })
}

fn set(text: &mut String, value: impl ToString) -> &str {
    *text = value.to_string();
    text
}

fn date(moment: Field, text: &mut String) -> Value<'_> {
    Value::Date(set(text, moment))
}

fn whole<'v>(value: i128, column: &ColumnDescriptor, text: &'v mut String) -> Value<'v> {
    let micros = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => (value as i64).saturating_mul(1000),
        TimeUnit::MICROS => value as i64,
        TimeUnit::NANOS => (value as i64).div_euclid(1000),
    };
    match (column.logical_type_ref(), column.converted_type()) {
        (Some(LogicalType::Timestamp(time)), _) => {
            *text = Field::TimestampMicros(micros(&time.unit)).to_string();
            // A local time is in no particular zone.
            Value::Date(if time.is_adjusted_to_u_t_c {
                text
            } else {
                text.trim_end_matches(" +00:00")
            })
        }
        (Some(LogicalType::Time(time)), _) => date(Field::TimeMicros(micros(&time.unit)), text),
        (_, ConvertedType::TIMESTAMP_MILLIS) => date(Field::TimestampMillis(value as i64), text),
        (_, ConvertedType::TIMESTAMP_MICROS) => date(Field::TimestampMicros(value as i64), text),
        (_, ConvertedType::TIME_MILLIS) => date(Field::TimeMillis(value as i32), text),
        (_, ConvertedType::TIME_MICROS) => date(Field::TimeMicros(value as i64), text),
        (_, ConvertedType::DATE) => date(Field::Date(value as i32), text),
        (_, ConvertedType::DECIMAL) if column.type_scale() > 0 => decimal(value, column),
        _ if value.unsigned_abs() > EXACT_WHOLE => Value::Text(set(text, value)),
        _ => Value::Number(value as i64 as f64),
    }
}

/// Goes through the digits, so that it is the float that a CSV file of them would give.
fn decimal(digits: impl std::fmt::Display, column: &ColumnDescriptor) -> Value<'static> {
    Value::Number(format!("{digits}e-{}", column.type_scale()).parse().unwrap_or(f64::NAN))
}

fn binary<'v>(bytes: &'v [u8], column: &ColumnDescriptor, text: &'v mut String) -> Value<'v> {
    match (column.logical_type_ref(), bytes, std::str::from_utf8(bytes)) {
        _ if column.converted_type() == ConvertedType::DECIMAL
            && bytes.len() <= LONGEST_DECIMAL =>
        {
            let digits = BigInt::from_signed_bytes_be(bytes);
            match i128::try_from(&digits) {
                Ok(value) => whole(value, column, text),
                Err(_) => decimal(digits, column),
            }
        }
        (Some(LogicalType::Float16), &[low, high], _) => {
            Value::Number(half::f16::from_le_bytes([low, high]).into())
        }
        (logical, _, Ok(string)) if logical != Some(&LogicalType::Uuid) => Value::Text(string),
        _ => {
            let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
            *text = digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect();
            Value::Text(text)
        }
    }
}
