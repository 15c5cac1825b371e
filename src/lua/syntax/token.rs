//! Tokens and how they are spelt.

use super::ast::Text;
use crate::lua::number::Number;

#[derive(Clone, Copy, Debug)]
pub(super) enum Token {
    Name(Text),
    String(Text),
    Number(Number),
    Symbol(Symbol),
    /// An operator followed by `=`, as in `+=`.
    Update(Symbol),
    /// A byte that starts no token.
    Stray(u8),
    End,
}

macro_rules! symbols {
    (words: $($word:ident $word_text:literal)*; signs: $($sign:ident $sign_text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Symbol { $($word,)* $($sign,)* }

        impl Symbol {
            pub fn spelling(self) -> &'static str {
                match self { $(Symbol::$word => $word_text,)* $(Symbol::$sign => $sign_text,)* }
            }

            pub fn keyword(word: &str) -> Option<Symbol> {
                match word { $($word_text => Some(Symbol::$word),)* _ => None }
            }

            /// The sign that `text` starts with. Longer signs are listed before their prefixes.
            pub fn leading_sign(text: &[u8]) -> Option<Symbol> {
                $(if text.starts_with($sign_text.as_bytes()) { return Some(Symbol::$sign); })*
                None
            }
        }
    };
}

symbols! {
    words: And "and" Break "break" Do "do" Else "else" Elseif "elseif" End "end" False "false" For "for"
        Function "function" Goto "goto" If "if" In "in" Local "local" Nil "nil" Not "not" Or "or" Repeat "repeat"
        Return "return" Then "then" True "true" Until "until" While "while";
    signs: OpenParen "(" CloseParen ")" Comma "," Ellipsis "..." Concat ".." Dot "." Equal "==" Assign "="
        OpenBracket "[" CloseBracket "]" OpenBrace "{" CloseBrace "}" Plus "+" Minus "-" Star "*" DoubleSlash "//"
        Slash "/" Percent "%" Caret "^" Hash "#" Ampersand "&" NotEqual "~=" BangEqual "!=" Tilde "~" Bar "|"
        ShiftLeft "<<" ShiftRight ">>" LessEqual "<=" GreaterEqual ">=" Less "<" Greater ">" DoubleColon "::"
        Colon ":" Semicolon ";"
}

impl Symbol {
    /// Whether `symbol=` is an assignment. `~` is left out, because `~=` is taken.
    pub fn can_update(self) -> bool {
        use Symbol::*;
        matches!(
            self,
            Plus | Minus
                | Star
                | Slash
                | DoubleSlash
                | Percent
                | Caret
                | Concat
                | Ampersand
                | Bar
                | ShiftLeft
                | ShiftRight
        )
    }
}
