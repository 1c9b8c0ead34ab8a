//! What the game adds to the command line: `solve`, and level files for `import` and `export`.

mod exchange;
mod levels;
mod solve;

pub(crate) use exchange::StageFiles;
pub(crate) use solve::Solve;
