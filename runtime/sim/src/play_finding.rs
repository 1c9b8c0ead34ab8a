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

    /// The findings that these faults are. One that its record waives is left out.
    pub fn findings(faults: Vec<Self>, project: &Project) -> Vec<Finding> {
        let finding = |fault: Self| {
            // A form knows a value by its address with every variant spelled out.
            let located = project
                .record(&fault.address)
                .and_then(|record| record.locate(fault.address.steps()).ok());
            let address = located.map_or(fault.address, |located| located.address);
            Some(
                project
                    .play_finding(fault.code, &address, fault.message)?
                    .with_help(fault.help),
            )
        };
        faults.into_iter().filter_map(finding).collect()
    }
}
