//! What the games' checks find, before it is given a place in a file.

use playbench_core::{Address, Code, Finding, Project};

/// A play finding that does not yet know its line.
#[derive(Clone)]
pub struct PlayFinding {
    code: Code,
    address: Address,
    message: String,
    help: String,
}

impl PlayFinding {
    /// A finding on the value at `address`. `message` says what is wrong, and `help` how to fix it.
    pub fn new(
        code: Code,
        address: Address,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self {
            code,
            address,
            message: message.into(),
            help: help.into(),
        }
    }

    /// Gives each its file and line. One that its record waives is left out.
    pub fn findings(findings: Vec<Self>, project: &Project) -> Vec<Finding> {
        let locate = |finding: Self| {
            // A form knows a value by its address with every variant spelled out.
            let located = project
                .record(&finding.address)
                .and_then(|record| record.locate(finding.address.steps()).ok());
            let address = located.map_or(finding.address, |located| located.address);
            Some(
                project
                    .play_finding(finding.code, &address, finding.message)?
                    .with_help(finding.help),
            )
        };
        findings.into_iter().filter_map(locate).collect()
    }
}
