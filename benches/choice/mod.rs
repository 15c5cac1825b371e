//! What the command line picks.

/// The first word that is no flag, since Cargo adds `--bench`.
pub fn word() -> Option<String> {
    std::env::args().skip(1).find(|argument| !argument.starts_with('-'))
}
