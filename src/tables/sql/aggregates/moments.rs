//! Sums, means, variances and regressions of floats. Those of two values take `y` first, and then `x`.

use super::accumulator::{Outcome, define};
use super::running::{Queue, Summary};
use crate::tables::sql::values::{Stored, as_float, float};
use rusqlite::functions::Context;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Result};

pub fn register(database: &Connection) -> Result<()> {
    define(database, "float_sum", |rows| of(rows, 1, |all| all.y.sum))?;
    define(database, "mean", |rows| of(rows, 1, |all| all.y.sum / all.count))?;
    define(database, "var_pop", |rows| of(rows, 1, |all| all.y.squares / all.count))?;
    define(database, "var_samp", |rows| of(rows, 2, |all| all.y.squares / (all.count - 1.0)))?;
    define(database, "stddev_pop", |rows| of(rows, 1, |all| (all.y.squares / all.count).sqrt()))?;
    define(database, "stddev_samp", |rows| of(rows, 2, |all| (all.y.squares / (all.count - 1.0)).sqrt()))?;
    define(database, "covar_pop", |rows| of(rows, 1, |all| all.products / all.count))?;
    define(database, "covar_samp", |rows| of(rows, 2, |all| all.products / (all.count - 1.0)))?;
    define(database, "corr", |rows| of(rows, 1, |all| all.products / (all.x.squares.sqrt() * all.y.squares.sqrt())))?;
    define(database, "regr_slope", |rows| of(rows, 1, |all| all.products / all.x.squares))?;
    define(database, "regr_intercept", |rows| of(rows, 1, |all| all.y.mean - all.products / all.x.squares * all.x.mean))
}

/// The figure, or null if there are too few rows for it.
fn of(rows: &Queue<Moments>, fewest: u8, figure: fn(Moments) -> f64) -> Outcome {
    let all = rows.summary();
    Ok(if all.count < fewest.into() { Stored::Null } else { float(figure(all)) })
}

#[derive(Clone, Copy, Default)]
struct Moments {
    count: f64,
    y: Spread,
    x: Spread,
    /// The sum of the products of the two distances from the means.
    products: f64,
}

#[derive(Clone, Copy, Default)]
struct Spread {
    sum: f64,
    mean: f64,
    /// The sum of the squared distances from the mean.
    squares: f64,
}

impl Summary for Moments {
    fn of(row: &Context) -> Result<Self> {
        let values = [row.get_raw(0), row.get_raw(row.len() - 1)];
        if values.contains(&ValueRef::Null) {
            return Ok(Self::default());
        }
        let [y, x] = values.map(as_float).map(|value| Spread { sum: value, mean: value, squares: 0.0 });
        Ok(Self { count: 1.0, y, x, products: 0.0 })
    }

    /// The pairwise form of Welford's method, which loses no digits to a large mean.
    fn followed_by(&self, later: &Self) -> Self {
        if self.count == 0.0 || later.count == 0.0 {
            return if self.count == 0.0 { *later } else { *self };
        }
        let count = self.count + later.count;
        let weight = self.count * later.count / count;
        let join = |a: Spread, b: Spread| Spread {
            sum: a.sum + b.sum,
            mean: a.mean + (b.mean - a.mean) * later.count / count,
            squares: a.squares + b.squares + (b.mean - a.mean).powi(2) * weight,
        };
        let between = (later.y.mean - self.y.mean) * (later.x.mean - self.x.mean) * weight;
        let products = self.products + later.products + between;
        Self { count, y: join(self.y, later.y), x: join(self.x, later.x), products }
    }
}
