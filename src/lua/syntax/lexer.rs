//! Bytes to tokens, one at a time.

use super::ast::Texts;
use super::token::{Symbol, Token};
use super::{Parsed, Rejection};
use crate::lua::numeral;

#[derive(Clone, Copy)]
pub(super) struct Lexeme {
    pub token: Token,
    /// The line on which the token ends.
    pub line: u32,
    start: usize,
    end: usize,
}

impl Lexeme {
    pub fn span(self) -> std::ops::Range<usize> {
        self.start..self.end
    }
}

pub(super) struct Lexer<'source> {
    source: &'source [u8],
    position: usize,
    token_start: usize,
    line: u32,
    literal: Vec<u8>,
    pub texts: Texts,
}

impl<'source> Lexer<'source> {
    pub fn new(source: &'source [u8]) -> Lexer<'source> {
        Lexer { source, position: 0, token_start: 0, line: 1, literal: Vec::new(), texts: Texts::default() }
    }

    pub fn next(&mut self) -> Parsed<Lexeme> {
        let token = self.token()?;
        Ok(Lexeme { token, line: self.line, start: self.token_start, end: self.position })
    }

    /// The token as an error message quotes it.
    pub fn quote(&self, lexeme: Lexeme) -> String {
        match lexeme.token {
            Token::End => "<eof>".to_owned(),
            Token::Stray(byte) if !byte.is_ascii_graphic() => format!("'<\\{byte}>'"),
            _ => format!("'{}'", String::from_utf8_lossy(&self.source[lexeme.start..lexeme.end])),
        }
    }

    fn peek(&self) -> Option<u8> {
        self.source.get(self.position).copied()
    }

    fn rest(&self) -> &'source [u8] {
        &self.source[self.position..]
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.position += self.rest().iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn reject<T>(&self, problem: &str) -> Parsed<T> {
        let near = String::from_utf8_lossy(&self.source[self.token_start..self.position]);
        Err(Rejection::new(self.line, format!("{problem} near '{near}'")))
    }

    fn reject_at_end<T>(&self, problem: &str) -> Parsed<T> {
        Err(Rejection::new(self.line, format!("{problem} near <eof>")))
    }

    /// Any of LF, CR, CR LF and LF CR is one line break.
    fn skip_line_break(&mut self) -> bool {
        self.position += match self.rest() {
            [b'\r', b'\n', ..] | [b'\n', b'\r', ..] => 2,
            [b'\n' | b'\r', ..] => 1,
            _ => return false,
        };
        self.line += 1;
        true
    }

    fn token(&mut self) -> Parsed<Token> {
        loop {
            self.token_start = self.position;
            match *self.rest() {
                [] => return Ok(Token::End),
                [b'\n' | b'\r', ..] => _ = self.skip_line_break(),
                [byte, ..] if numeral::is_space(byte) => self.position += 1,
                [b'-', b'-', ..] => self.comment()?,
                [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => return Ok(self.word()),
                [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => return self.number(),
                [quote @ (b'"' | b'\''), ..] => return self.quoted_string(quote),
                [b'[', b'[' | b'=', ..] => {
                    let Some(level) = self.long_bracket(b'[') else {
                        self.position += 1;
                        self.skip_while(|byte| byte == b'=');
                        return self.reject("invalid long string delimiter");
                    };
                    self.long_text(level, "string")?;
                    return Ok(Token::String(self.texts.intern(&self.literal)));
                }
                [byte, ..] => return Ok(self.sign(byte)),
            }
        }
    }

    fn sign(&mut self, first: u8) -> Token {
        let Some(symbol) = Symbol::leading_sign(self.rest()) else {
            self.position += 1;
            return Token::Stray(first);
        };
        self.position += symbol.spelling().len();
        if symbol.can_update() && self.peek() == Some(b'=') {
            self.position += 1;
            return Token::Update(symbol);
        }
        Token::Symbol(symbol)
    }

    fn comment(&mut self) -> Parsed<()> {
        self.position += 2;
        match self.long_bracket(b'[') {
            Some(level) => self.long_text(level, "comment")?,
            None => self.skip_while(|byte| byte != b'\n' && byte != b'\r'),
        }
        Ok(())
    }

    fn word(&mut self) -> Token {
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let word = &self.source[self.token_start..self.position];
        let keyword = str::from_utf8(word).ok().and_then(Symbol::keyword);
        keyword.map_or_else(|| Token::Name(self.texts.intern(word)), Token::Symbol)
    }

    fn number(&mut self) -> Parsed<Token> {
        let is_hexadecimal = matches!(self.rest(), [b'0', b'x' | b'X', ..]);
        let exponent_mark = if is_hexadecimal { b'p' } else { b'e' };
        self.position += if is_hexadecimal { 2 } else { 0 };
        loop {
            match *self.rest() {
                [mark, b'+' | b'-', ..] if mark.to_ascii_lowercase() == exponent_mark => self.position += 2,
                [byte, ..] if byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_' => self.position += 1,
                _ => break,
            }
        }
        match numeral::parse(&self.source[self.token_start..self.position]) {
            Some(number) => Ok(Token::Number(number)),
            None => self.reject("malformed number"),
        }
    }

    /// The number of `=` between two `bracket`s here, if that is what comes next.
    fn long_bracket(&self, bracket: u8) -> Option<usize> {
        let after = self.rest().strip_prefix(&[bracket])?;
        let level = after.iter().take_while(|&&byte| byte == b'=').count();
        (after.get(level) == Some(&bracket)).then_some(level)
    }

    fn long_text(&mut self, level: usize, what: &str) -> Parsed<()> {
        let first_line = self.line;
        self.position += level + 2;
        self.skip_line_break();
        self.literal.clear();
        while self.long_bracket(b']') != Some(level) {
            if self.skip_line_break() {
                self.literal.push(b'\n');
            } else if let Some(byte) = self.peek() {
                self.literal.push(byte);
                self.position += 1;
            } else {
                return self.reject_at_end(&format!("unfinished long {what} (starting at line {first_line})"));
            }
        }
        self.position += level + 2;
        Ok(())
    }

    fn quoted_string(&mut self, quote: u8) -> Parsed<Token> {
        self.position += 1;
        self.literal.clear();
        loop {
            let Some(byte) = self.peek() else { return self.reject_at_end("unfinished string") };
            if byte == b'\n' || byte == b'\r' {
                return self.reject("unfinished string");
            }
            self.position += 1;
            match byte {
                b'\\' => self.escape()?,
                _ if byte == quote => return Ok(Token::String(self.texts.intern(&self.literal))),
                _ => self.literal.push(byte),
            }
        }
    }

    /// Quotes the offending byte too.
    fn reject_escape<T>(&mut self, problem: &str) -> Parsed<T> {
        self.position = self.source.len().min(self.position + 1);
        self.reject(problem)
    }

    fn escape(&mut self) -> Parsed<()> {
        if self.skip_line_break() {
            self.literal.push(b'\n');
            return Ok(());
        }
        let Some(letter) = self.peek() else { return Ok(()) };
        if letter.is_ascii_digit() {
            return self.decimal_escape();
        }
        self.position += 1;
        let byte = match letter {
            b'a' => 7,
            b'b' => 8,
            b'f' => 12,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'v' => 11,
            b'\\' | b'"' | b'\'' => letter,
            b'x' => (self.hex_digit()? << 4 | self.hex_digit()?) as u8,
            b'u' => return self.unicode_escape(),
            b'z' => {
                while self.peek().is_some_and(numeral::is_space) {
                    if !self.skip_line_break() {
                        self.position += 1;
                    }
                }
                return Ok(());
            }
            _ => return self.reject("invalid escape sequence"),
        };
        self.literal.push(byte);
        Ok(())
    }

    fn decimal_escape(&mut self) -> Parsed<()> {
        let mut code = 0;
        for digit in self.rest().iter().take(3).take_while(|byte| byte.is_ascii_digit()) {
            code = code * 10 + u32::from(digit - b'0');
            self.position += 1;
        }
        let Ok(byte) = u8::try_from(code) else { return self.reject_escape("decimal escape too large") };
        self.literal.push(byte);
        Ok(())
    }

    fn hex_digit(&mut self) -> Parsed<u32> {
        let Some(digit) = self.peek().and_then(|byte| char::from(byte).to_digit(16)) else {
            return self.reject_escape("hexadecimal digit expected");
        };
        self.position += 1;
        Ok(digit)
    }

    fn unicode_escape(&mut self) -> Parsed<()> {
        if self.peek() != Some(b'{') {
            return self.reject_escape("missing '{' in \\u{xxxx}");
        }
        self.position += 1;
        let mut code = self.hex_digit()?;
        while self.peek().is_some_and(|byte| byte.is_ascii_hexdigit()) {
            if code >> 27 != 0 {
                return self.reject_escape("UTF-8 value too large");
            }
            code = code << 4 | self.hex_digit()?;
        }
        if self.peek() != Some(b'}') {
            return self.reject_escape("missing '}' in \\u{xxxx}");
        }
        self.position += 1;
        numeral::write_utf8(&mut self.literal, code);
        Ok(())
    }
}
