//! A call goes to the windows, the aggregates or the plain functions.

use super::aggregates::is_aggregate;
use super::arguments::Call;
use super::forms::apply;
use super::refusals::{UnknownFunction, unsupported};
use super::state::Translator;
use super::typed::Typed;
use anyhow::{Result, ensure};
use sqlparser::ast::{Expr, Function, WindowSpec, WindowType};

impl Translator {
    pub fn call(&mut self, function: &Function) -> Result<Typed> {
        let call = Call::of(function)?;
        if let Some(window) = &function.over {
            return self.window_call(call, window);
        }
        if call.name == "row_number" {
            let (partition_by, order_by) = (Vec::new(), Vec::new());
            let all_rows = WindowSpec { window_name: None, partition_by, order_by, window_frame: None };
            return self.window_call(call, &WindowType::WindowSpec(all_rows));
        }
        ensure!(!call.ignores_nulls && !call.name.starts_with('#'), unsupported(function));
        if is_aggregate(&call.name) {
            return self.group_aggregate(&call);
        }
        let value = match (call.name.as_str(), &call.arguments[..]) {
            ("grouping" | "grouping_id", keys) => self.grouping_bits(keys),
            ("columns", _) => self.each_column(&call),
            ("normalize", [text, Expr::Identifier(form)]) => {
                apply("normalize", vec![self.expression(text)?, Typed::text(&form.value)])
            }
            (name, arguments) => match self.expressions(arguments.iter().copied()) {
                Ok(values) => apply(name, values),
                // The arguments of an unknown aggregate look ungrouped, and saying so would mislead.
                Err(error) => match apply(name, vec![Typed::null(); arguments.len()]) {
                    Err(unknown) if unknown.is::<UnknownFunction>() => Err(unknown),
                    _ => Err(error),
                },
            },
        }?;
        ensure!(!call.has_aggregate_clause(), "`{}` is no aggregate, so it takes no DISTINCT or FILTER", call.name);
        Ok(value)
    }
}
