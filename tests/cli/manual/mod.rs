//! The README and the manual are true: their commands run, their links lead somewhere and their lists are whole.

mod commands;
mod links;
mod lists;
mod page;
mod shell;
