//! What the game adds to the command line: `solve`, `generate`, and level files for `import` and `export`.

mod exchange;
mod generate;
mod levels;
mod solve;

pub(crate) use exchange::StageFiles;
pub(crate) use generate::Generate;
pub(crate) use solve::Solve;
