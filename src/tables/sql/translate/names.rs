//! The names of a query's columns. Programs read them from JSON, so the rules never change.
//!
//! An expression without an alias is named after its leftmost column, or `literal` if it starts with a constant.
//! `COUNT(*)` is `len`. Where that would give two columns one name, the expression's text is its name.

use super::arguments::Call;
use super::state::{Content, Item, Translator, same_name};
use sqlparser::ast::{Expr, Function, WindowType};

impl Translator {
    /// The item that has this name because the query says so: by an alias, or by being that column.
    pub fn item_named(&mut self, name: &str) -> Option<usize> {
        let scope = self.scope();
        let is_column = |item: &Item| {
            item.alias.is_none()
                && matches!(item.content, Content::Column(at) if same_name(&scope.columns[at].name, name))
        };
        let with_alias = |same: fn(&str, &str) -> bool| {
            scope.items.iter().rposition(|item| item.alias.as_ref().is_some_and(|alias| same(alias, name)))
        };
        with_alias(str::eq).or_else(|| with_alias(same_name)).or_else(|| scope.items.iter().position(is_column))
    }

    pub fn item_names(&mut self) -> Vec<String> {
        let scope = self.scope();
        let wanted_by = |item: &Item| match (&item.alias, &item.content) {
            (Some(alias), _) => alias.clone(),
            (None, Content::Column(at) | Content::Each { column: at, .. }) => scope.columns[*at].name.clone(),
            (None, Content::Expression(expression)) => default_name(expression).to_owned(),
        };
        let wanted: Vec<String> = scope.items.iter().map(wanted_by).collect();
        let mut names: Vec<String> = Vec::new();
        for (item, name) in scope.items.iter().zip(&wanted) {
            let is_shared = wanted.iter().filter(|other| *other == name).count() > 1;
            let name = match (&item.alias, &item.content) {
                (None, Content::Expression(expression)) if is_shared => expression.to_string(),
                (None, Content::Column(at))
                    if names.contains(name)
                        && let Some(table) = &scope.columns[*at].table =>
                {
                    format!("{name}:{table}")
                }
                _ => name.clone(),
            };
            let mut candidates = [name.clone()].into_iter().chain((1..).map(|count| format!("{name}_{count}")));
            names.extend(candidates.find(|candidate| !names.contains(candidate)));
        }
        names
    }
}

fn default_name(expression: &Expr) -> &str {
    match leftmost(expression) {
        Some(Expr::Identifier(name)) => &name.value,
        Some(Expr::CompoundIdentifier(parts)) if let Some(name) = parts.last() => &name.value,
        Some(Expr::Function(_)) => "len",
        _ => "literal",
    }
}

/// The column, `count(*)` or `COLUMNS(…)` that an expression starts with.
pub fn leftmost(expression: &Expr) -> Option<&Expr> {
    use Expr::*;
    match expression {
        Identifier(_) | CompoundIdentifier(_) => Some(expression),
        Function(function) => of_call(function, expression),
        Case { conditions, .. } => leftmost(&conditions.first()?.result),
        Nested(first) | IsNull(first) | IsNotNull(first) | IsTrue(first) | IsNotTrue(first) | IsFalse(first)
        | IsNotFalse(first) => leftmost(first),
        IsDistinctFrom(first, _) | IsNotDistinctFrom(first, _) => leftmost(first),
        BinaryOp { left, .. } | AnyOp { left, .. } | AllOp { left, .. } => leftmost(left),
        CompoundFieldAccess { root, .. } => leftmost(root),
        Position { r#in, .. } => leftmost(r#in),
        AtTimeZone { timestamp, .. } => leftmost(timestamp),
        UnaryOp { expr, .. } | Cast { expr, .. } | Extract { expr, .. } | Ceil { expr, .. } | Floor { expr, .. } => {
            leftmost(expr)
        }
        InList { expr, .. } | InSubquery { expr, .. } | Between { expr, .. } | Substring { expr, .. } => leftmost(expr),
        Like { expr, .. } | ILike { expr, .. } | RLike { expr, .. } | Trim { expr, .. } => leftmost(expr),
        _ => None,
    }
}

fn of_call<'a>(function: &'a Function, whole: &'a Expr) -> Option<&'a Expr> {
    let call = Call::of(function).ok()?;
    let counts_rows = call.name == "count" && matches!(call.arguments[..], [] | [Expr::Value(_)]);
    match call.name.as_str() {
        _ if counts_rows => function.filter.as_deref().map_or(Some(whole), leftmost),
        "columns" => Some(whole),
        "rank" | "dense_rank" if let Some(WindowType::WindowSpec(window)) = &function.over => {
            leftmost(&window.order_by.first()?.expr)
        }
        "if" | "concat_ws" | "date_part" | "date_trunc" | "date_diff" => leftmost(call.arguments.get(1)?),
        "nullif" => None,
        _ => leftmost(call.arguments.first()?),
    }
}
