//! Pictures and sounds: their paths, and what the files hold.
