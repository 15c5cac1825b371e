//! Finding what source does by its tokens, so that comments, strings and spacing do not mislead.

use super::lexer::Lexer;
use super::token::{Symbol, Token};

/// Each `table.field` or `table["field"]` that is directly assigned to, with its line. It stops at a syntax error.
pub fn assigned_fields(source: &[u8], table: &str) -> Vec<(u32, String)> {
    use Token::{Name, Symbol as Sign};

    let (mut lexer, mut found, mut last) = (Lexer::new(source), Vec::new(), [Token::End; 4]);
    while let Some(lexeme) = lexer.next().ok().filter(|lexeme| !matches!(lexeme.token, Token::End)) {
        if let Sign(Symbol::Assign) | Token::Update(_) = lexeme.token
            && let [_, Name(owner), Sign(Symbol::Dot), Name(field)]
            | [Name(owner), Sign(Symbol::OpenBracket), Token::String(field), Sign(Symbol::CloseBracket)] = last
            && lexer.texts.bytes(owner) == table.as_bytes()
        {
            found.push((lexeme.line, lexer.texts.show(field).into_owned()));
        }
        last = [last[1], last[2], last[3], lexeme.token];
    }
    found
}
