//! Keywords mean what JSON Schema 2020-12 says.
