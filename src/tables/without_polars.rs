//! What stands in for `frames` in a build without polars.

use crate::model::column::Table;
use anyhow::{Result, bail};
use std::fs::File;

const MISSING: &str = "Parquet needs the `tables` feature, which this build was made without";

pub fn read_parquet(_: File, _: &mut dyn Table, _: Option<&str>) -> Result<()> {
    bail!(MISSING)
}

pub fn write_parquet(_: &dyn Table, _: &mut File) -> Result<()> {
    bail!(MISSING)
}
