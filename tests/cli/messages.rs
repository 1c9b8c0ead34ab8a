//! Users' text stays text in what the commands print.
