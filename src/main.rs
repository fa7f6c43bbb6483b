//! The `shortfall` program.

/// A scan makes millions of small rows and texts, on which the system's allocator spends a tenth of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    shortfall::run_cli(std::env::args_os())
}
