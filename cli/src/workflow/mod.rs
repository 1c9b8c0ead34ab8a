//! `setup-ci`: writes a project's GitHub workflow, at the root of its repository.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Args;
use playbench_authoring::git;
use playbench_core::ProjectPath;
use playbench_core::files::real_path;
use playbench_core::save::write_atomically;

use crate::failure::Failure;
use crate::output;

/// What is filled in stands between two `§`.
const TEMPLATE: &str = include_str!("template.yml");
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Where a workflow gets the program from.
#[derive(Args, Clone, Default)]
pub(crate) struct Source {
    /// The URL of Playbench's repository [default: the one that this program was built from]
    #[arg(long = "source", value_name = "URL")]
    pub(crate) url: Option<String>,
    /// The tag or commit of it to pin [default: this program's]
    #[arg(long = "rev", value_name = "REV")]
    pub(crate) revision: Option<String>,
}

/// The workflow of one project.
pub(crate) struct Workflow {
    file: PathBuf,
    /// The project's folder, from the root of the repository.
    folder: String,
    /// Whether the project is in a repository yet. If not, it is taken to become the root of one.
    pub(crate) is_in_repository: bool,
}

/// Text as a YAML string, in which GitHub evaluates nothing.
fn quoted(text: &str) -> String {
    output::escape(serde_json::Value::from(text.replace("${{", "${{ '${{' }}")))
}

impl Workflow {
    pub(crate) fn of(root: &Path) -> Self {
        let root = real_path(root).unwrap_or_else(|| root.to_owned());
        let repository = git::repository_of(&root)
            .filter(|_| !git::is_ignored(&ProjectPath::manifest().under(&root)));
        let top = repository.as_ref().unwrap_or(&root);
        let names = Vec::from_iter(
            root.strip_prefix(top)
                .into_iter()
                .flatten()
                .map(|name| name.to_string_lossy()),
        );
        let folder = if names.is_empty() {
            ".".to_owned()
        } else {
            names.join("/")
        };
        // Each project of a repository has a workflow of its own.
        let own_line = format!("working-directory: {}", quoted(&folder));
        let is_others = |file: &PathBuf| {
            let text = fs::read_to_string(file).unwrap_or_default();
            text.contains("working-directory: \"") && !text.contains(&own_line)
        };
        let suffixes = [String::new()]
            .into_iter()
            .chain((2..).map(|number| format!("-{number}")));
        let mut files = suffixes.map(|suffix| {
            top.join(".github")
                .join("workflows")
                .join(format!("playbench{suffix}.yml"))
        });
        Self {
            file: files
                .find(|file| !is_others(file))
                .expect("there are not endless files"),
            folder,
            is_in_repository: repository.is_some(),
        }
    }

    pub(crate) fn exists(&self) -> bool {
        self.file.symlink_metadata().is_ok()
    }

    /// Writes it, over any file that is there.
    pub(crate) fn write(&self, source: &Source) -> Result<(), Failure> {
        let revision = source.revision.clone().unwrap_or(format!("v{VERSION}"));
        let filled = |part: &str| match part {
            "VERSION" => VERSION.to_owned(),
            "URL" => quoted(source.url.as_deref().unwrap_or_default()),
            "REVISION" => quoted(&revision),
            "FOLDER" => quoted(&self.folder),
            _ => part.to_owned(),
        };
        let text = String::from_iter(TEMPLATE.split('§').map(filled));
        (self.file.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| write_atomically(&self.file, text.as_bytes()))
            .map_err(|error| {
                Failure::Refused(format!(
                    "`{}` cannot be written: {error}",
                    output::escape(self.file.display())
                ))
            })
    }

    /// Writes it unless there is one, and says which.
    pub(crate) fn add(&self, source: &Source) -> Result<(), Failure> {
        if self.exists() {
            return Ok(output::line(format_args!(
                "Kept the GitHub workflow {}",
                self.file.display()
            ))?);
        }
        self.write(source)?;
        Ok(self.report(source)?)
    }

    fn report(&self, source: &Source) -> io::Result<()> {
        output::line(format_args!(
            "Wrote the GitHub workflow {}",
            self.file.display()
        ))?;
        if source.url.is_none() {
            output::line(
                "This build does not know the URL of Playbench's repository, so set PLAYBENCH_GIT at the top of that file",
            )?;
        }
        Ok(())
    }
}

pub(crate) fn set_up(root: &Path, own: &Source, given: Source, force: bool) -> Result<(), Failure> {
    let workflow = Workflow::of(root);
    if workflow.exists() && !force {
        let file = output::escape(workflow.file.display());
        return Err(Failure::Refused(format!(
            "`{file}` is there already: --force replaces it, with any edits of yours"
        )));
    }
    let source = Source {
        url: given.url.or(own.url.clone()),
        revision: given.revision.or(own.revision.clone()),
    };
    workflow.write(&source)?;
    Ok(workflow.report(&source)?)
}
