//! Where source spells names out, for an editor that changes them. A mistake in the source hides only itself.

use std::ops::Range;

use super::lexer::Lexer;
use super::token::{Symbol, Token};

/// A call of a plain name, or of a method.
#[derive(Debug, Default)]
pub struct Call {
    /// A method's has a colon in front. `f() == "text"` counts as a call of `f()==`.
    pub function: String,
    pub literals: Vec<Literal>,
}

/// A string that is the whole of an argument, or of a named field in a table that is one.
#[derive(Debug)]
pub struct Literal {
    /// From 0.
    pub argument: usize,
    pub field: Option<String>,
    pub text: String,
    /// With its quotes.
    pub span: Range<usize>,
}

impl Call {
    /// An argument, if it is a string.
    pub fn text(&self, argument: usize) -> Option<&str> {
        let found = self.literals.iter().find(|literal| literal.argument == argument && literal.field.is_none());
        found.map(|literal| &*literal.text)
    }
}

enum Open {
    /// With the number of commas so far.
    Call(Call, usize),
    Table,
    Other,
}

/// So many [`Token::End`]s lie at each end of the tokens, so that any of them has neighbours.
const MARGIN: usize = 5;

fn tokens(lexer: &mut Lexer) -> (Vec<Token>, Vec<Range<usize>>) {
    let lexemes = std::iter::repeat_with(|| lexer.next().ok()).flatten();
    let found =
        lexemes.map(|lexeme| (lexeme.token, lexeme.span())).take_while(|(token, _)| !matches!(token, Token::End));
    let margin = || std::iter::repeat_n((Token::End, 0..0), MARGIN);
    margin().chain(found).chain(margin()).unzip()
}

/// The calls that are given a string.
pub fn calls(source: &str) -> Vec<Call> {
    use Symbol::*;
    use Token::{Name, Symbol as Sign};

    let mut lexer = Lexer::new(source.as_bytes());
    let (tokens, spans) = tokens(&mut lexer);
    let text = |text| lexer.texts.show(text).into_owned();
    let callee = |at: usize| match tokens[at - 2..at] {
        [Sign(Dot), _] => None,
        [Sign(Colon), Name(name)] => Some(format!(":{}", text(name))),
        [_, Name(name)] => Some(text(name)),
        _ => None,
    };
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for at in MARGIN..tokens.len() - MARGIN {
        match tokens[at] {
            Sign(OpenParen) => open
                .push(callee(at).map_or(Open::Other, |function| Open::Call(Call { function, ..Call::default() }, 0))),
            Sign(OpenBrace) => open.push(Open::Table),
            Sign(OpenBracket | Function | Do | If | Repeat) => open.push(Open::Other),
            Sign(CloseParen | CloseBrace | CloseBracket | End | Until) => match open.pop() {
                Some(Open::Call(call, _)) if !call.literals.is_empty() => found.push(call),
                _ => {}
            },
            Sign(Comma) => {
                if let Some(Open::Call(_, commas)) = open.last_mut() {
                    *commas += 1;
                }
            }
            Token::String(string) => {
                let literal =
                    |argument, field| Literal { argument, field, text: text(string), span: spans[at].clone() };
                let is_last = matches!(tokens[at + 1], Sign(Comma | Semicolon | CloseParen | CloseBrace));
                match (&mut open[..], &tokens[at - 2..at]) {
                    ([.., Open::Call(call, commas)], [_, Sign(OpenParen | Comma)]) if is_last => {
                        call.literals.push(literal(*commas, None))
                    }
                    ([.., Open::Call(call, commas), Open::Table], &[Name(field), Sign(Assign)]) if is_last => {
                        call.literals.push(literal(*commas, Some(text(field))))
                    }
                    (_, [Sign(CloseParen), Sign(Equal | NotEqual | BangEqual)])
                        if matches!(tokens[at - 3], Sign(OpenParen)) =>
                    {
                        let compared =
                            |function: String| Call { function: function + "()==", literals: vec![literal(0, None)] };
                        found.extend(callee(at - 3).map(compared))
                    }
                    _ => found.extend(callee(at).map(|function| Call { function, literals: vec![literal(0, None)] })),
                }
            }
            _ => {}
        }
    }
    found
}

/// The name in each `table.name` or `table["name"]`, with where all that follows `table` is.
pub fn fields(source: &str, table: &str) -> Vec<(String, Range<usize>)> {
    use Token::{Name, Symbol as Sign};

    let mut lexer = Lexer::new(source.as_bytes());
    let (tokens, spans) = tokens(&mut lexer);
    let field = |(tokens, spans): (&[Token], &[Range<usize>])| {
        let (owner, name, last) = match *tokens {
            [Name(owner), Sign(Symbol::Dot), Name(name), _] => (owner, name, 2),
            [Name(owner), Sign(Symbol::OpenBracket), Token::String(name), Sign(Symbol::CloseBracket)] => {
                (owner, name, 3)
            }
            _ => return None,
        };
        (lexer.texts.bytes(owner) == table.as_bytes())
            .then(|| (lexer.texts.show(name).into_owned(), spans[1].start..spans[last].end))
    };
    tokens.windows(4).zip(spans.windows(4)).filter_map(field).collect()
}

/// Whether a word can follow a dot, or be the name of a variable.
pub fn is_identifier(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_ascii_digit())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && Symbol::keyword(word).is_none()
}
