//! `cargo web-player`: compiles the program to WebAssembly, and puts it where `export --web` looks.
//!
//! It links wasm-bindgen's generator, so that `Cargo.lock` keeps that at the version that the player is built with.

#![forbid(unsafe_code)]

use std::error::Error;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use serde_json::Value as Json;
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

/// Returns the path of the module.
fn compile() -> Result<PathBuf, Box<dyn Error>> {
    let output = Command::new(env!("CARGO"))
        .args([
            "build",
            "--locked",
            "--profile=web",
            "--package",
            "playbench",
        ])
        .args(["--target", TARGET, "--no-default-features"])
        .args(["--features", "screens"])
        .arg("--message-format=json-render-diagnostics")
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        let advice = format!("If Rust lacks its target, run `rustup target add {TARGET}`");
        return Err(format!("the player does not compile. {advice}").into());
    }
    for message in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Json>() {
        if let Some(module) = message?["executable"].as_str() {
            return Ok(module.into());
        }
    }
    Err("Cargo has built no program".into())
}

fn build() -> Result<PathBuf, Box<dyn Error>> {
    let module = compile()?;
    // From target/TARGET/web/playbench.wasm.
    let target_folder = module.ancestors().nth(3).ok_or("no target folder")?;
    let folder = target_folder.join("playbench-web");
    Bindgen::new()
        .input_path(&module)
        .out_name("player")
        .web(true)?
        .typescript(false)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(&folder)?;
    Ok(folder)
}

fn main() -> ExitCode {
    match build() {
        Ok(folder) => {
            println!("The web player is in {}", folder.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
