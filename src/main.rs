use std::process::ExitCode;

fn main() -> ExitCode {
    terrella::cli::main()
}
