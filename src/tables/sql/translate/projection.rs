//! The select list, with each `*` spelled out.

use super::arguments::Call;
use super::from::plain_name;
use super::names::leftmost;
use super::refusals::{instead, unsupported};
use super::state::{Content, Item, Translator, same_name};
use super::typed::Typed;
use anyhow::{Context, Result, ensure};
use regex::Regex;
use sqlparser::ast::{
    ExcludeSelectItem, Expr, RenameSelectItem, Select, SelectFlavor, SelectItem, SelectItemQualifiedWildcardKind,
    WildcardAdditionalOptions,
};
use std::rc::Rc;

impl Translator {
    /// Sets the scope's items. If one is `unnest(list)`, it becomes the list, and its index is returned.
    pub fn set_items(&mut self, select: &Select) -> Result<Option<usize>> {
        let mut items = Vec::new();
        let mut unnested = None;
        if select.flavor == SelectFlavor::FromFirstNoSelect {
            items = self.column_items(None, "")?;
        }
        for item in &select.projection {
            let (expression, alias) = match item {
                SelectItem::UnnamedExpr(expression) => (expression, None),
                SelectItem::ExprWithAlias { expr, alias } => (expr, Some(alias.value.clone())),
                SelectItem::Wildcard(options) => {
                    items.extend(self.star(None, options)?);
                    continue;
                }
                SelectItem::QualifiedWildcard(SelectItemQualifiedWildcardKind::ObjectName(table), options) => {
                    items.extend(self.star(Some(&plain_name(table)), options)?);
                    continue;
                }
                _ => return Err(unsupported(item)),
            };
            // The parser reads `x ISNULL` as x with an alias.
            ensure!(!alias.as_ref().is_some_and(|alias| same_name(alias, "isnull")), instead(item, "Use IS NULL."));
            let call = if let Expr::Function(function) = expression { Some(Call::of(function)?) } else { None };
            match call.as_ref().map(|call| (call.name.as_str(), &call.arguments[..])) {
                _ if let Some(pattern) = self.columns_pattern(expression)? => {
                    let expression = Rc::new(expression.clone());
                    for column in self.columns_matching(None, &pattern)? {
                        let content =
                            Content::Each { expression: expression.clone(), pattern: pattern.clone(), column };
                        items.push(Item { alias: alias.clone(), content });
                    }
                }
                Some(("unnest", [list])) => {
                    ensure!(unnested.replace(items.len()).is_none(), instead("a second unnest", "Put one in a WITH."));
                    items.push(Item { alias, content: self.content(list)? });
                }
                _ => items.push(Item { alias, content: self.content(expression)? }),
            }
        }
        ensure!(!items.is_empty(), "the select list has no columns");
        self.scope().visible_items = items.len();
        self.scope().items = items.into();
        Ok(unnested)
    }

    /// The pattern of the `COLUMNS(…)` that an expression starts with, if it does.
    fn columns_pattern(&mut self, expression: &Expr) -> Result<Option<String>> {
        let Some(Expr::Function(function)) = leftmost(expression) else { return Ok(None) };
        let call = Call::of(function)?;
        (call.name == "columns").then(|| self.pattern_of(&call)).transpose()
    }

    fn pattern_of(&mut self, columns: &Call) -> Result<String> {
        match columns.arguments[..] {
            [] => Ok(String::new()),
            [pattern] => self.expression(pattern)?.literal.context("COLUMNS takes a pattern in quotes"),
            _ => Err(unsupported(columns.function)),
        }
    }

    /// The column that a `COLUMNS(…)` stands for in the item at hand.
    pub fn each_column(&mut self, columns: &Call) -> Result<Typed> {
        match self.scope().each.clone() {
            Some((pattern, column)) if pattern == self.pattern_of(columns)? => self.own_column(column),
            _ => Err(instead(columns.function, "It can only start an item of a select list. Name the columns.")),
        }
    }

    fn content(&self, expression: &Expr) -> Result<Content> {
        let depth = self.scopes.len() - 1;
        let column = match expression {
            Expr::Nested(inner) => return self.content(inner),
            Expr::Identifier(name) => self.find_column(depth, None, &name.value)?,
            Expr::CompoundIdentifier(parts) if let [table, name] = &parts[..] => {
                self.find_column(depth, Some(&table.value), &name.value)?
            }
            _ => None,
        };
        Ok(column.map_or_else(|| Content::Expression(Box::new(expression.clone())), Content::Column))
    }

    fn column_items(&mut self, table: Option<&str>, pattern: &str) -> Result<Vec<Item>> {
        let columns = self.columns_matching(table, pattern)?;
        Ok(columns.into_iter().map(|at| Item { alias: None, content: Content::Column(at) }).collect())
    }

    fn columns_matching(&mut self, table: Option<&str>, pattern: &str) -> Result<Vec<usize>> {
        let pattern = Regex::new(pattern)?;
        let columns = self.scope().columns.iter().enumerate().filter(|(_, column)| match table {
            Some(table) => column.table.as_ref().is_some_and(|own| same_name(own, table)),
            None => !column.needs_table,
        });
        let found: Vec<_> = columns.filter(|(_, column)| pattern.is_match(&column.name)).map(|(at, _)| at).collect();
        ensure!(
            !found.is_empty(),
            "`{}*` stands for no column",
            table.map(|name| format!("{name}.")).unwrap_or_default()
        );
        Ok(found)
    }

    fn star(&mut self, table: Option<&str>, options: &WildcardAdditionalOptions) -> Result<Vec<Item>> {
        ensure!(options.opt_alias.is_none(), unsupported(options));
        let like = options.opt_ilike.as_ref().map_or("%", |like| &like.pattern);
        let pattern = format!("(?is)^{}$", regex::escape(like).replace('%', ".*").replace('_', "."));
        let indexes = self.columns_matching(table, &pattern)?;
        let columns = &self.scope().columns;
        let places_of = |name: &str| {
            let is_named = |place: &usize| {
                let column = &columns[indexes[*place]];
                let qualified = format!("{}.{}", column.table.as_deref().unwrap_or_default(), column.name);
                same_name(&column.name, name) || same_name(&qualified, name)
            };
            let places: Vec<usize> = (0..indexes.len()).filter(is_named).collect();
            ensure!(!places.is_empty(), "`*` has no column `{name}`");
            Ok(places)
        };

        let mut items: Vec<_> = indexes.iter().map(|at| Item { alias: None, content: Content::Column(*at) }).collect();
        for replacement in options.opt_replace.iter().flat_map(|replace| &replace.items) {
            let name = &replacement.column_name.value;
            let content = Content::Expression(Box::new(replacement.expr.clone()));
            items[places_of(name)?[0]] = Item { alias: Some(name.clone()), content };
        }
        let renames = match &options.opt_rename {
            Some(RenameSelectItem::Single(rename)) => std::slice::from_ref(rename),
            Some(RenameSelectItem::Multiple(renames)) => renames,
            None => &[],
        };
        for rename in renames {
            items[places_of(&rename.ident.value)?[0]].alias = Some(rename.alias.value.clone());
        }
        let left_out = excluded(options).iter().map(|name| places_of(name)).collect::<Result<Vec<_>>>()?.concat();
        Ok(items.into_iter().enumerate().filter(|(place, _)| !left_out.contains(place)).map(|(_, item)| item).collect())
    }
}

fn excluded(options: &WildcardAdditionalOptions) -> Vec<String> {
    let mut names = match &options.opt_exclude {
        Some(ExcludeSelectItem::Single(name)) => vec![plain_name(name)],
        Some(ExcludeSelectItem::Multiple(names)) => names.iter().map(plain_name).collect(),
        None => Vec::new(),
    };
    if let Some(except) = &options.opt_except {
        names.extend(
            [&except.first_element].into_iter().chain(&except.additional_elements).map(|name| name.value.clone()),
        );
    }
    names
}
