//! Rows as files, and SQL over them. The only place that names polars.
//!
//! `csv` and `json_lines` write and read [`Rows`], and `frames` writes and reads Parquet. `filling` puts what was read
//! into a table. `sql` runs a query, `queries` holds the named ones, and `catalogue` lists them with every column.

pub mod catalogue;
pub mod csv;
mod filling;
#[cfg(feature = "tables")]
mod frames;
pub mod json_lines;
pub mod queries;
mod rows;
pub mod sql;
#[cfg(not(feature = "tables"))]
mod without_polars;

pub use filling::fill_from_rows;
#[cfg(feature = "tables")]
pub use frames::{read_parquet, write_parquet};
pub use rows::Rows;
#[cfg(not(feature = "tables"))]
pub use without_polars::{read_parquet, write_parquet};
