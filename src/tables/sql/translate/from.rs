//! The relations in a `FROM`. Each adds its columns to the scope.

use super::overloads::call;
use super::query::renamed;
use super::refusals::{instead, unsupported};
use super::state::{Column, Translator, same_name};
use super::typed::{Field, Typed, commas};
use crate::model::Tables;
use crate::model::column::Table;
use crate::tables::sql::types::Type;
use anyhow::{Result, bail, ensure};
use sqlparser::ast::{FunctionArg, FunctionArgExpr, ObjectName, TableAlias, TableFactor};

/// What a `FROM` clause, or a part of one, has become.
#[derive(Default)]
pub struct Source {
    pub sql: String,
    /// `None` if it is a join.
    pub alias: Option<String>,
    /// What belongs in the `WHERE`.
    pub conditions: Vec<Typed>,
}

impl Source {
    /// The SQL, for the right side of a join.
    pub fn bracketed(&self) -> String {
        if self.alias.is_some() { self.sql.clone() } else { format!("({})", self.sql) }
    }

    pub fn clauses(&self) -> String {
        let conditions: Vec<&str> = self.conditions.iter().map(|test| test.sql.as_str()).collect();
        let from = if self.sql.is_empty() { "" } else { " FROM " };
        let filter = if conditions.is_empty() { "" } else { " WHERE " };
        format!("{from}{}{filter}{}", self.sql, conditions.join(" AND "))
    }
}

impl Translator {
    pub fn relation(&mut self, relation: &TableFactor) -> Result<Source> {
        match relation {
            TableFactor::Table { sample: Some(_), .. } | TableFactor::Derived { sample: Some(_), .. } => {
                Err(instead(relation, "For a sample, use ORDER BY an id, and LIMIT."))
            }
            TableFactor::Table {
                name,
                alias,
                args,
                with_hints,
                version: None,
                with_ordinality: false,
                partitions,
                json_path: None,
                ..
            } if with_hints.is_empty() && partitions.is_empty() => match args {
                None => self.table(name, alias.as_ref()),
                Some(arguments) => self.series(name, &arguments.args, alias.as_ref()),
            },
            TableFactor::Derived { lateral: false, subquery, alias, .. } => {
                // It sees the outer queries, and not the relations beside it.
                let own = self.scopes.pop();
                let query = self.query(subquery);
                self.scopes.extend(own);
                let query = query?;
                self.source(&format!("({})", query.sql), None, query.fields, alias.as_ref(), None)
            }
            TableFactor::UNNEST { alias, array_exprs, with_offset: false, with_ordinality: false, .. } => {
                let lists = self.expressions(array_exprs)?;
                // In `unnest(list) AS item`, the alias names the column too.
                self.items_of(alias.as_ref().map_or("unnest", |alias| &alias.name.value), &lists, alias.as_ref())
            }
            TableFactor::NestedJoin { table_with_joins, alias: None } => self.joined(table_with_joins),
            TableFactor::Derived { lateral: true, .. } => Err(instead(
                "LATERAL",
                "Use a subquery in the select list, or a join with QUALIFY row_number() OVER (PARTITION BY …) <= n.",
            )),
            TableFactor::Pivot { .. } => Err(instead("PIVOT", "Use sum(x) FILTER (WHERE key = 'a') for each column.")),
            TableFactor::Unpivot { .. } => Err(instead("UNPIVOT", "Use a SELECT for each column, with UNION ALL.")),
            _ => Err(unsupported(relation)),
        }
    }

    fn table(&mut self, name: &ObjectName, alias: Option<&TableAlias>) -> Result<Source> {
        let name = &plain_name(name);
        if let Some(at) = self.ctes.iter().rposition(|cte| cte.name.as_ref().is_some_and(|own| same_name(own, name))) {
            return self.source(&format!("w{at}"), Some(name), self.ctes[at].fields.clone(), alias, None);
        }
        let tables = Tables::default();
        let Some(table) = tables.all().into_iter().find(|table| same_name(table.name(), name)) else {
            bail!("there is no table `{name}`. The tables are {}.", commas(tables.all().map(|table| table.name())));
        };
        self.used.entry(table.name()).or_default();
        let fields = table.columns().iter().map(|own| Field { name: own.name.into(), kind: Type::of_column(own.kind) });
        self.source(table.name(), Some(name), fields.collect(), alias, Some(table))
    }

    fn series(&mut self, name: &ObjectName, arguments: &[FunctionArg], alias: Option<&TableAlias>) -> Result<Source> {
        let name = plain_name(name).to_lowercase();
        let is_series = matches!(name.as_str(), "range" | "generate_series");
        ensure!(is_series, instead(format!("FROM {name}(…)"), "A query reads no files. Put your own rows in VALUES."));
        let value = |argument: &FunctionArg| match argument {
            FunctionArg::Unnamed(FunctionArgExpr::Expr(value)) => self.expression(value),
            other => Err(unsupported(other)),
        };
        let list = call(&name, arguments.iter().map(value).collect::<Result<Vec<_>>>()?)?;
        self.items_of(&name, &[list], alias)
    }

    /// A row for each item of a list.
    fn items_of(&mut self, name: &str, lists: &[Typed], alias: Option<&TableAlias>) -> Result<Source> {
        let [Typed { sql, kind: Type::List(item), .. }] = lists else {
            bail!("unnest takes one list. For several columns, use VALUES.");
        };
        let field = Field { name: name.to_owned(), kind: **item };
        let source = self.source(&format!("json_each({sql})"), Some(name), vec![field], alias, None)?;
        let column = self.scope().columns.last_mut().expect("it was just added");
        column.value.sql = column.value.sql.replace(".c0", ".value");
        Ok(source)
    }

    fn source(
        &mut self,
        sql: &str,
        name: Option<&str>,
        fields: Vec<Field>,
        alias: Option<&TableAlias>,
        stored: Option<&dyn Table>,
    ) -> Result<Source> {
        let name = alias.map(|alias| alias.name.value.as_str()).or(name);
        let alias = self.add_relation(name, &renamed(fields, alias)?, stored);
        Ok(Source { sql: format!("{sql} AS {alias}"), alias: Some(alias), conditions: Vec::new() })
    }

    /// Adds a relation's columns to the scope, and gives its alias in SQLite.
    pub fn add_relation(&mut self, name: Option<&str>, fields: &[Field], stored: Option<&dyn Table>) -> String {
        let alias = format!("t{}_{}", self.scopes.len() - 1, self.scope().relations);
        self.scope().relations += 1;
        self.scope().columns.extend(fields.iter().enumerate().map(|(at, field)| Column {
            table: name.map(str::to_owned),
            name: field.name.clone(),
            value: Typed::new(format!("{alias}.c{at}"), field.kind),
            needs_table: false,
            origin: stored.map(|table| (table.name(), table.columns()[at].name)),
        }));
        alias
    }
}

/// A name without its quotes.
pub fn plain_name(name: &ObjectName) -> String {
    let parts = name.0.iter().map(|part| part.as_ident().map_or_else(|| part.to_string(), |part| part.value.clone()));
    parts.collect::<Vec<_>>().join(".")
}
