//! The `recordhunt` command line.

mod bench;
mod claim;
mod commands;
mod exit;
mod folder;
mod hosting;
mod logging;
mod options;
mod output;
mod picture;
mod play;
mod runtime;
mod source;
mod text;
mod views;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::exit::{Failure, Outcome};
use crate::output::errln;

/// Hunts records in Morpion Solitaire and tour puzzles, on one machine or a fleet
///
/// A coordinator hands seeds and parts of search trees to workers, referees what they find, and keeps the best in a
/// folder. Results go to standard output; progress and logs go to standard error.
#[derive(Parser)]
#[command(name = "recordhunt", version, max_term_width = 100, after_help = EXAMPLES, after_long_help = reference())]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const EXAMPLES: &str = "\
Examples:
  recordhunt puzzles
  recordhunt hunt morpion:5D --target record --time 2m
  recordhunt replay";

fn reference() -> String {
    format!(
        "{EXAMPLES}

Exit status:
  0  Done
  1  The answer is no: an illegal solution, or a puzzle with no solution
  2  The command or a file could not be understood
  3  Something failed at run time
  4  The budget ran out before --target

Environment:
  RECORDHUNT_JOIN    The text of a join file, in place of --join
  RECORDHUNT_KERNEL  In place of --kernel
  RUST_LOG           What to log, such as debug"
    )
}

fn main() -> ExitCode {
    let exit = run().unwrap_or_else(|failure| {
        errln!("error: {}", text::safe(&failure.to_string()));
        failure.exit()
    });
    ExitCode::from(exit as u8)
}

fn run() -> Outcome {
    let command = parse()?.command;
    logging::start(command.is_service());
    let exit = command.run()?;
    output::finish().map(|()| exit)
}

fn parse() -> Result<Cli, Failure> {
    // `--threads -1` is then a bad number, and not an unknown option.
    let command = Cli::command().mut_subcommands(|command| command.allow_negative_numbers(true));
    command.try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches)).map_err(|error| match error.kind() {
        // The usage adds nothing to these.
        ErrorKind::ValueValidation | ErrorKind::InvalidValue => {
            let text = error.to_string();
            let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            Failure::bad_input(cause.lines().map(str::trim).collect::<Vec<_>>().join(" "))
        }
        _ => error.exit(),
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_options_are_consistent() {
        super::Cli::command().debug_assert();
    }
}
