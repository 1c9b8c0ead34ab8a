//! Findings on stages, the shop and quests.
