fn main() -> std::process::ExitCode {
    railcart::cli::main()
}
