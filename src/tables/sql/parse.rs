//! Text to a syntax tree, with operators bound as DuckDB and Postgres bind them.

use super::limits::MOST_WORDS;
use anyhow::{Result, bail, ensure};
use sqlparser::ast::{Expr, Statement};
use sqlparser::dialect::{Dialect, GenericDialect, Precedence};
use sqlparser::keywords::Keyword::{DISTINCT, FROM, IS, NOT};
use sqlparser::parser::{Parser, ParserError, ParserOptions};
use sqlparser::tokenizer::{Token, Tokenizer};
use std::any::TypeId;

pub fn statement(text: &str) -> Result<Statement> {
    let tokens = Tokenizer::new(&Syntax, text).tokenize_with_location()?;
    let words = tokens.iter().filter(|token| is_word(&token.token)).count();
    ensure!(words <= MOST_WORDS, "it is too long: {words} words, of {MOST_WORDS} at most. Put lists in IN or VALUES.");
    let options = ParserOptions::new().with_trailing_commas(true);
    let mut statements =
        Parser::new(&Syntax).with_options(options).with_tokens_with_locations(tokens).parse_statements()?;
    if statements.len() != 1 {
        bail!("give one statement at a time, not {}", statements.len());
    }
    Ok(statements.remove(0))
}

/// A list of constants has no words, so it may be of any length.
fn is_word(token: &Token) -> bool {
    use Token::*;
    !matches!(token, Whitespace(_) | Comma | LParen | RParen | Number(..) | SingleQuotedString(_))
}

/// The parser's generic dialect, without the syntax that has no translation.
#[derive(Debug)]
struct Syntax;

macro_rules! allow {
    ($($feature:ident)*) => { $(fn $feature(&self) -> bool { true })* };
}

impl Dialect for Syntax {
    allow! {
        allow_extract_custom allow_extract_single_quotes supports_array_typedef_with_brackets
        supports_comma_separated_trim supports_filter_during_aggregation supports_from_first_select
        supports_group_by_expr supports_left_associative_joins_without_parens supports_nested_comments
        supports_numeric_literal_underscores supports_order_by_all supports_parens_around_table_factor
        supports_select_wildcard_except supports_select_wildcard_exclude supports_select_wildcard_ilike
        supports_select_wildcard_rename supports_select_wildcard_replace supports_string_escape_constant
        supports_values_as_table_factor supports_window_clause_named_window_reference
        supports_window_function_null_treatment_arg supports_notnull_operator supports_limit_comma
        supports_extract_comma_syntax
    }

    fn dialect(&self) -> TypeId {
        TypeId::of::<GenericDialect>()
    }

    fn is_identifier_start(&self, letter: char) -> bool {
        letter.is_alphabetic() || letter == '_'
    }

    fn is_identifier_part(&self, letter: char) -> bool {
        letter.is_alphanumeric() || matches!(letter, '_' | '$')
    }

    fn get_next_precedence(&self, parser: &Parser) -> Option<Result<u8, ParserError>> {
        match parser.peek_token_ref().token {
            Token::Caret => Some(Ok(self.prec_value(Precedence::MulDivModOp) + 1)),
            Token::StringConcat | Token::Ampersand | Token::Pipe | Token::CaretAt => {
                Some(Ok(self.prec_value(Precedence::PlusMinus) - 1))
            }
            _ => None,
        }
    }

    /// Left to itself, the parser reads `a IS DISTINCT FROM b AND c` as `a IS DISTINCT FROM (b AND c)`.
    fn parse_infix(&self, parser: &mut Parser, left: &Expr, precedence: u8) -> Option<Result<Expr, ParserError>> {
        let comparison = if parser.parse_keywords(&[IS, DISTINCT, FROM]) {
            Expr::IsDistinctFrom
        } else if parser.parse_keywords(&[IS, NOT, DISTINCT, FROM]) {
            Expr::IsNotDistinctFrom
        } else {
            return None;
        };
        Some(parser.parse_subexpr(precedence).map(|right| comparison(Box::new(left.clone()), Box::new(right))))
    }
}
