//! A function call, taken apart.

use super::from::plain_name;
use super::refusals::unsupported;
use anyhow::{Result, ensure};
use sqlparser::ast::{
    DuplicateTreatment, Expr, Function, FunctionArg, FunctionArgExpr, FunctionArgumentClause, FunctionArguments,
    NullTreatment, OrderByExpr,
};

pub struct Call<'a> {
    pub function: &'a Function,
    /// In lower case.
    pub name: String,
    /// Empty for `count(*)`.
    pub arguments: Vec<&'a Expr>,
    pub is_distinct: bool,
    pub ignores_nulls: bool,
    /// From inside the brackets, or from `WITHIN GROUP`.
    pub order_by: &'a [OrderByExpr],
    pub limit: Option<&'a Expr>,
}

impl<'a> Call<'a> {
    pub fn of(function: &'a Function) -> Result<Self> {
        ensure!(function.parameters == FunctionArguments::None, unsupported(function));
        let mut call = Self {
            function,
            name: plain_name(&function.name).to_lowercase(),
            arguments: Vec::new(),
            is_distinct: false,
            ignores_nulls: function.null_treatment == Some(NullTreatment::IgnoreNulls),
            order_by: &function.within_group,
            limit: None,
        };
        let list = match &function.args {
            FunctionArguments::None => return Ok(call),
            FunctionArguments::Subquery(_) => return Err(unsupported(function)),
            FunctionArguments::List(list) => list,
        };
        call.is_distinct = list.duplicate_treatment == Some(DuplicateTreatment::Distinct);
        let takes_star = matches!(call.name.as_str(), "count" | "columns") && list.args.len() == 1 && !call.is_distinct;
        for argument in &list.args {
            match argument {
                FunctionArg::Unnamed(FunctionArgExpr::Expr(value)) => call.arguments.push(value),
                FunctionArg::Unnamed(FunctionArgExpr::Wildcard) if takes_star => {}
                _ => return Err(unsupported(function)),
            }
        }
        for clause in &list.clauses {
            match clause {
                FunctionArgumentClause::OrderBy(keys) if call.order_by.is_empty() => call.order_by = keys,
                FunctionArgumentClause::Limit(limit) => call.limit = Some(limit),
                FunctionArgumentClause::IgnoreOrRespectNulls(how) => {
                    call.ignores_nulls = *how == NullTreatment::IgnoreNulls;
                }
                _ => return Err(unsupported(function)),
            }
        }
        Ok(call)
    }

    /// Whether it has any of the clauses that only an aggregate takes.
    pub fn has_aggregate_clause(&self) -> bool {
        self.is_distinct || !self.order_by.is_empty() || self.limit.is_some() || self.function.filter.is_some()
    }
}
