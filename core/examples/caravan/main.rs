//! Caravan, a trading game for the terminal. Save a file in its `content` while you play.
//!
//! `cargo run -p playbench-core --example caravan [PROJECT]`

mod content;
#[cfg(test)]
mod tests;
mod trader;

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use content::Content;
use playbench_core::LiveContent;
use trader::{HELP, Trader};

const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/caravan/content");

/// How long the game waits for a line before it looks for new content.
const FRAME: Duration = Duration::from_millis(50);

fn main() -> ExitCode {
    let project = std::env::args_os()
        .nth(1)
        .map_or(PROJECT.into(), PathBuf::from);
    // Reading a line blocks, and a reload must not wait for the player.
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        let mut typed = io::stdin().lines().map_while(Result::ok);
        typed.try_for_each(|line| sender.send(line))
    });
    match play(&project, &lines, &mut io::stdout()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn play(
    project: &Path,
    lines: &Receiver<String>,
    screen: &mut impl Write,
) -> Result<(), Box<dyn Error>> {
    content::write_schemas(project)?;
    let mut content = LiveContent::open(project, Content::load)?;
    let mut trader = Trader::new(content.get());
    writeln!(screen, "{HELP}\n{}", trader.view(content.get()))?;
    loop {
        match content.poll() {
            Ok(true) => writeln!(screen, "\nReloaded.\n{}", trader.view(content.get()))?,
            Ok(false) => {}
            Err(error) => writeln!(
                screen,
                "\n{error}\nPlay goes on with the last good content."
            )?,
        }
        let line = match lines.recv_timeout(FRAME) {
            Ok(line) if line.trim() != "quit" => line,
            Err(RecvTimeoutError::Timeout) => continue,
            _ => return Ok(()),
        };
        let answer = trader.obey(&line, content.get());
        if let Some(ending) = trader.ending(content.get()) {
            return Ok(writeln!(screen, "\n{ending}")?);
        }
        let answer = answer.err().unwrap_or_else(|| trader.view(content.get()));
        writeln!(screen, "{answer}")?;
    }
}
