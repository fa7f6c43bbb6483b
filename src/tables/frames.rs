//! Parquet, by way of polars' frames.

use super::filling::Filling;
use crate::model::column::{self, Table, Type, Value};
use crate::text::time::Time;
use anyhow::{Result, anyhow};
use polars_core::prelude::*;
use polars_io::SerReader;
use polars_io::parquet::read::ParquetReader;
use polars_io::parquet::write::ParquetWriter;
use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub fn write_parquet(table: &dyn Table, file: &mut File) -> Result<()> {
    ParquetWriter::new(file).finish(&mut to_frame(table)?)?;
    Ok(())
}

/// Reads a column at a time, since a frame of them all would double the memory. With `only`, it reads that column alone.
pub fn read_parquet(file: File, table: &mut dyn Table, only: Option<&str>) -> Result<()> {
    let mut reader = ParquetReader::new(file.try_clone()?);
    let (schema, metadata) = guarded(|| Ok((reader.schema()?, reader.get_metadata()?.clone())))?;
    let names: Vec<String> = schema.iter_names().map(|name| name.to_string()).collect();
    let read = |name: &String| {
        let mut reader = ParquetReader::new(file.try_clone()?).with_columns(Some(vec![name.clone()]));
        reader.set_metadata(metadata.clone());
        guarded(|| Ok(reader.finish()?.column(name)?.as_materialized_series().rechunk()))
    };
    let mut wanted = names.iter().filter(|name| only.is_none_or(|only| only == *name));
    let mut next = wanted.next().map(read).transpose()?;
    let mut filling = Filling::start(table, &names, next.as_ref().map_or(0, |series| series.len()))?;
    while let Some(series) = next {
        let (filled, following) = rayon::join(|| fill(&mut filling, &series), || wanted.next().map(read));
        next = filled.and(following.transpose())?;
    }
    Ok(())
}

/// Polars panics on some damaged files, and the user needs an error instead.
fn guarded<T>(call: impl FnOnce() -> PolarsResult<T>) -> Result<T> {
    let result = catch_unwind(AssertUnwindSafe(call)).map_err(|_| anyhow!("polars could not handle it"))?;
    result.map_err(|error| anyhow!("{error}"))
}

fn to_frame(table: &dyn Table) -> PolarsResult<DataFrame> {
    let height = table.height();
    let column = |(index, column): (usize, &column::Column)| {
        let name = PlSmallStr::from_static(column.name);
        let values = (0..height).map(|row| table.get(row, index));
        macro_rules! chunked {
            ($array:ty, $variant:ident($value:ident) => $cell:expr) => {
                <$array>::from_iter_options(
                    name,
                    values.map(|value| if let Value::$variant($value) = value { Some($cell) } else { None }),
                )
            };
        }
        match column.kind {
            Type::Bool => chunked!(BooleanChunked, Bool(value) => value).into_column(),
            Type::Int => chunked!(Int64Chunked, Int(value) => value).into_column(),
            Type::Float => chunked!(Float64Chunked, Float(value) => value).into_column(),
            Type::Text => chunked!(StringChunked, Text(text) => text).into_column(),
            Type::Time => chunked!(Int64Chunked, Time(time) => time.timestamp_millis())
                .into_datetime(TimeUnit::Milliseconds, None)
                .into_column(),
        }
    };
    DataFrame::new(height, table.columns().iter().enumerate().map(column).collect())
}

/// The types that we write are read directly. Another program may have saved the file with others.
fn fill(filling: &mut Filling, series: &Series) -> Result<()> {
    macro_rules! each {
        ($array:expr, $to_value:expr) => {{
            let cells = $array.downcast_as_array().iter();
            filling.fill(series.name(), cells.map(|cell| cell.map_or(Value::Null, $to_value)))
        }};
    }
    match series.dtype() {
        _ if series.null_count() == series.len() => filling.fill(series.name(), std::iter::repeat(Value::Null)),
        DataType::Boolean => each!(series.bool()?, Value::Bool),
        DataType::Int64 => each!(series.i64()?, |number| Value::Int(*number)),
        DataType::Float64 => each!(series.f64()?, |number| Value::Float(*number)),
        DataType::String => each!(series.str()?, |text| Value::Text(text.into())),
        DataType::Datetime(TimeUnit::Milliseconds, _) => each!(series.datetime()?.physical(), |count| {
            Time::from_timestamp_millis(*count).map_or(Value::Int(*count), Value::Time)
        }),
        _ => filling.fill(series.name(), series.iter().map(to_value)),
    }
}

fn to_value(value: AnyValue) -> Value<'static> {
    let converted = match &value {
        AnyValue::Null => Some(Value::Null),
        AnyValue::Boolean(value) => Some(Value::Bool(*value)),
        AnyValue::String(text) => Some(Value::Text((*text).to_owned().into())),
        AnyValue::Datetime(count, unit, _) => match unit {
            TimeUnit::Milliseconds => Time::from_timestamp_millis(*count),
            TimeUnit::Microseconds => Time::from_timestamp_micros(*count),
            TimeUnit::Nanoseconds => Some(Time::from_timestamp_nanos(*count)),
        }
        .map(Value::Time),
        number if number.is_integer() => number.extract().map(Value::Int),
        number if number.is_float() || number.dtype().is_decimal() => number.extract().map(Value::Float),
        _ => None,
    };
    converted.unwrap_or_else(|| Value::Text(value.str_value().into_owned().into()))
}
