//! Turns the bytes of a sheet or a level file into text.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::files::Contents;
use crate::text::{BYTE_ORDER_MARK, Positions};
use crate::wording::quoted;

/// The encoding that a file is declared to be in. It is UTF-8 by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

/// A name that is no encoding's.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "there is no encoding {}: give a WHATWG label, such as `euc-kr`, `shift_jis`, `gbk`, \
     `windows-1252` or `utf-16le`",
    quoted(.0)
)]
pub struct UnknownEncoding(String);

/// Why the bytes of a file are not read as text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MalformedText {
    /// This line, from 1, is the first that is no text in the encoding.
    #[error("line {0} is not {1} text")]
    Line(u32, Encoding),
    /// Almost any bytes are text in an old encoding, so UTF-8 would be garbled in silence.
    #[error("its text may be UTF-8, or the project's {0}")]
    Ambiguous(Encoding),
}

impl MalformedText {
    /// The error, with what a command's user can do about it.
    pub fn message_with_help(&self) -> String {
        match self {
            Self::Line(..) => format!(
                "{self}: save the file as UTF-8, or name its encoding with `--encoding` or with \
                 `encoding` in playbench.ron, such as `euc-kr`, `shift_jis`, `gbk`, \
                 `windows-1251`, `windows-1252` or `utf-16le`"
            ),
            Self::Ambiguous(declared) => {
                format!("{self}: say which, with `--encoding utf-8` or `--encoding {declared}`")
            }
        }
    }
}

impl Encoding {
    /// Those that spreadsheets save in, each with the languages that it is for.
    pub const COMMON: [(Self, &str); 15] = [
        (Self(encoding_rs::UTF_8), "Unicode"),
        (Self(encoding_rs::EUC_KR), "Korean"),
        (Self(encoding_rs::SHIFT_JIS), "Japanese"),
        (Self(encoding_rs::GBK), "Simplified Chinese"),
        (Self(encoding_rs::BIG5), "Traditional Chinese"),
        (Self(encoding_rs::WINDOWS_1252), "Western European"),
        (Self(encoding_rs::WINDOWS_1250), "Central European"),
        (Self(encoding_rs::WINDOWS_1251), "Cyrillic"),
        (Self(encoding_rs::WINDOWS_1253), "Greek"),
        (Self(encoding_rs::WINDOWS_1254), "Turkish"),
        (Self(encoding_rs::WINDOWS_1256), "Arabic"),
        (Self(encoding_rs::WINDOWS_874), "Thai"),
        (Self(encoding_rs::MACINTOSH), "Western European, Mac"),
        (Self(encoding_rs::UTF_16LE), "Unicode"),
        (Self(encoding_rs::UTF_16BE), "Unicode"),
    ];

    /// Windows-1252, which has a character for every byte.
    pub const WINDOWS_1252: Self = Self(encoding_rs::WINDOWS_1252);

    /// Whether it is UTF-16, in either byte order.
    pub fn is_utf16(self) -> bool {
        [encoding_rs::UTF_16LE, encoding_rs::UTF_16BE].contains(&self.0)
    }

    /// The text of a file. A byte-order mark overrides the declared encoding.
    pub fn decode(self, bytes: &[u8]) -> Result<String, MalformedText> {
        let (text, used, is_malformed) = self.0.decode(bytes);
        // No text has a NUL, and UTF-16 that is read as anything else is full of them.
        match text.find(|c| c == '\0' || is_malformed && c == char::REPLACEMENT_CHARACTER) {
            None => Ok(text.into_owned()),
            Some(offset) => Err(MalformedText::Line(
                Positions::new(&text).of(offset).0,
                Self(used),
            )),
        }
    }

    /// Refuses a file that is UTF-8 as well, where this is only the encoding of the project's files at large.
    pub fn refuse_ambiguous(self, contents: &Contents) -> Result<(), MalformedText> {
        let differs = |text: &&Arc<String>| {
            !text.contains('\0')
                && !text.starts_with(BYTE_ORDER_MARK)
                && self.0.decode(text.as_bytes()).0 != ***text
        };
        match contents.text().filter(differs) {
            Some(_) => Err(MalformedText::Ambiguous(self)),
            None => Ok(()),
        }
    }

    /// The text of a file for a preview, with a replacement character for what is malformed.
    pub fn decode_lossily(self, bytes: &[u8]) -> String {
        self.0.decode(bytes).0.into_owned()
    }

    /// The bytes of `text`, unless it has a character that the encoding lacks.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        if self.0 == encoding_rs::UTF_16LE {
            return Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.0 == encoding_rs::UTF_16BE {
            return Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let (bytes, _, is_lossy) = self.0.encode(text);
        (!is_lossy).then(|| bytes.into_owned())
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(label: &str) -> Result<Self, UnknownEncoding> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self)
            .ok_or_else(|| UnknownEncoding(label.to_owned()))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.name())
    }
}
