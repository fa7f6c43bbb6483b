//! One `SELECT`. It becomes a query inside a query for each step that it needs: groups, values, `QUALIFY`, `DISTINCT`.

use super::order::Sort;
use super::refusals::{instead, unsupported};
use super::state::{Stage, Translator};
use super::typed::{Field, Relation, Typed, clause, commas, numbered};
use crate::tables::sql::types::Type;
use anyhow::{Result, ensure};
use sqlparser::ast::{Distinct, OrderBy, Select};

/// All that is computed after the grouping.
struct Outputs {
    /// The select list, and after it what is only needed for sorting.
    values: Vec<Typed>,
    having: Option<Typed>,
    qualify: Option<Typed>,
    /// Indexes into `values`.
    distinct_on: Vec<usize>,
    sorts: Vec<Sort>,
}

impl Translator {
    pub fn select(&mut self, select: &Select, order_by: Option<&OrderBy>) -> Result<Relation> {
        check_clauses(select)?;
        self.in_new_scope(|this| {
            let mut source = this.from(&select.from)?;
            let unnested = this.set_items(select)?;
            this.scope().windows.clone_from(&select.named_window);
            source.conditions.extend(select.selection.as_ref().map(|test| this.condition(test)).transpose()?);
            let rows = source.clauses();

            let mut groupings = this.groupings(&select.group_by)?;
            if groupings.is_empty() {
                let outputs = this.at_stage(Stage::Rows, |this| this.outputs(select, order_by))?;
                if this.scope().aggregates.is_empty() && select.having.is_none() {
                    return this.assemble(select, outputs, &rows, unnested);
                }
                groupings.push(Vec::new());
            }
            this.scope().aggregates.clear();
            let outputs = this.at_stage(Stage::Groups, |this| this.outputs(select, order_by))?;
            let groups = this.groups(&groupings, &rows) + &clause("WHERE", &outputs.having);
            this.assemble(select, outputs, &groups, unnested)
        })
    }

    fn outputs(&mut self, select: &Select, order_by: Option<&OrderBy>) -> Result<Outputs> {
        let mut values = (0..self.scope().items.len()).map(|at| self.item(at)).collect::<Result<Vec<_>>>()?;
        let mut distinct_on = Vec::new();
        if let Some(Distinct::On(keys)) = &select.distinct {
            distinct_on = keys.iter().map(|key| self.output_index(key, &mut values)).collect::<Result<_>>()?;
        }
        Ok(Outputs {
            having: select.having.as_ref().map(|test| self.condition(test)).transpose()?,
            qualify: select.qualify.as_ref().map(|test| self.condition(test)).transpose()?,
            sorts: self.sorts(order_by, &mut values)?,
            distinct_on,
            values,
        })
    }

    /// `unnested` is the index of the item whose list gives a row for each of its values.
    fn assemble(
        &mut self,
        select: &Select,
        outputs: Outputs,
        input: &str,
        unnested: Option<usize>,
    ) -> Result<Relation> {
        let Outputs { mut values, qualify, distinct_on, sorts, .. } = outputs;
        let width = self.scope().items.len();
        let is_distinct = select.distinct == Some(Distinct::Distinct);
        let mut sql = format!("SELECT {}{input}", numbered('c', values.iter().chain(&qualify)));
        let is_finished = qualify.is_none() && distinct_on.is_empty() && sorts.is_empty() && !is_distinct;
        if qualify.is_some() {
            sql = format!("SELECT * FROM ({sql}) WHERE c{}", values.len());
        }
        if let Some(list) = unnested {
            let Type::List(item) = values[list].kind else { anyhow::bail!("unnest takes a list") };
            values[list].kind = *item;
            let columns = (0..values.len()).map(|at| if at == list { "value".to_owned() } else { format!("c{at}") });
            sql = format!("SELECT {} FROM ({sql}) AS lists, json_each(lists.c{list})", numbered('c', columns));
        }
        let order = clause("ORDER BY", sorts.iter().map(|sort| sort.sql(&values)).collect::<Result<Vec<_>>>()?);
        if !distinct_on.is_empty() {
            let keys = commas(distinct_on.iter().map(|at| format!("c{at}")));
            let ranked = format!("SELECT *, row_number() OVER (PARTITION BY {keys}{order}) AS place FROM ({sql})");
            sql = format!("SELECT * FROM ({ranked}) WHERE place = 1");
        }
        if !is_finished {
            let columns = commas((0..width).map(|at| format!("c{at}")));
            sql = format!("SELECT {}{columns} FROM ({sql}){order}", if is_distinct { "DISTINCT " } else { "" });
        }
        let fields = self.item_names().into_iter().zip(values).map(|(name, value)| Field { name, kind: value.kind });
        Ok(Relation { sql, fields: fields.collect() })
    }
}

fn check_clauses(select: &Select) -> Result<()> {
    ensure!(select.top.is_none(), instead("TOP", "Use LIMIT."));
    ensure!(select.into.is_none(), instead("INTO", "Use --format csv, and send the output to a file."));
    let has_other_clause = select.select_modifiers.is_some()
        || select.exclude.is_some()
        || select.prewhere.is_some()
        || select.value_table_mode.is_some()
        || !select.lateral_views.is_empty()
        || !select.connect_by.is_empty()
        || !select.cluster_by.is_empty()
        || !select.distribute_by.is_empty()
        || !select.sort_by.is_empty();
    ensure!(!has_other_clause, unsupported(select));
    Ok(())
}
