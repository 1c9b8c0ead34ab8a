//! Tests that use the editor as a designer does: find a widget by its name, act, then read the files.

mod balance;
mod defense;
mod designing;
mod driver;
mod duel;
mod exchange;
mod finding_the_way;
mod forms;
mod fruit;
mod online;
mod painting;
mod records;
mod rewind;
mod sokoban;
mod tables;
mod trust;
mod twenty48;
