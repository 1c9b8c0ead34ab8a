//! Tells the binary which repository and commit it is built from, for the workflows that it writes.
//!
//! The variables `PLAYBENCH_GIT` and `PLAYBENCH_REV` say so where they are set. Otherwise the checkout does.

mod windows_icon;

use std::env;
use std::path::Path;
use std::process::Command;

fn git(arguments: &[&str]) -> Option<String> {
    let output = Path::new(".git")
        .exists()
        .then(|| Command::new("git").args(arguments).output())?
        .ok()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// The web address of a remote, without any user or password. A local one has none.
fn web_url(remote: &str) -> Option<String> {
    let (host, path) = match remote.split_once("://") {
        Some(("https" | "ssh", rest)) => rest.split_once('/')?,
        Some(_) => return None,
        None => remote
            .split_once(':')
            .filter(|(host, _)| host.contains('@'))?,
    };
    Some(format!(
        "https://{}/{}",
        host.rsplit('@').next()?,
        path.trim_end_matches(".git")
    ))
}

fn main() -> std::io::Result<()> {
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc") {
        windows_icon::link()?;
    }
    // The sample project is embedded in the binary.
    println!("cargo::rerun-if-changed=content");
    if env::var_os("PLAYBENCH_GIT").is_none()
        && let Some(url) = git(&["remote", "get-url", "origin"]).and_then(|remote| web_url(&remote))
    {
        println!("cargo::rustc-env=PLAYBENCH_GIT={url}");
    }
    // A debug build names its version instead, so that a commit does not compile every test again.
    if env::var_os("PLAYBENCH_REV").is_none()
        && env::var("PROFILE").is_ok_and(|profile| profile == "release")
        && let Some(revision) =
            git(&["describe", "--tags", "--exact-match"]).or_else(|| git(&["rev-parse", "HEAD"]))
    {
        println!("cargo::rustc-env=PLAYBENCH_REV={revision}");
        if let Some(log) =
            git(&["rev-parse", "--git-path", "logs/HEAD"]).filter(|log| Path::new(log).exists())
        {
            println!("cargo::rerun-if-changed={log}");
        }
    }
    for name in ["PLAYBENCH_GIT", "PLAYBENCH_REV"] {
        println!("cargo::rerun-if-env-changed={name}");
    }
    Ok(())
}
