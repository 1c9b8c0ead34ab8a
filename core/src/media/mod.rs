//! Checks that a picture or a sound is a whole file of the format that its name says.
//!
//! Only the container is read. Nothing is decompressed, so the cost is at most linear in the file.

mod audio;
mod image;

use std::io::{self, BufRead, Read, Seek, SeekFrom};

use crate::path::ProjectPath;

/// What is wrong with an asset. Its message follows the name of the file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum MediaError {
    #[error("is empty")]
    Empty,
    #[error("is a Git LFS pointer, not the file that it stands for")]
    LfsPointer,
    #[error("is not in the {0} format")]
    NotOfFormat(&'static str),
    #[error("is in the {found} format, not {named}")]
    OtherFormat {
        named: &'static str,
        found: &'static str,
    },
    #[error("is cut off")]
    CutOff,
    #[error("is damaged: {0}")]
    Malformed(String),
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
}

impl MediaError {
    /// Whether the file is of no use as any kind of file, whatever its format and its size.
    pub(crate) fn is_about_any_file(&self) -> bool {
        match self {
            Self::Empty | Self::LfsPointer => true,
            Self::Unreadable(error) => error.kind() != io::ErrorKind::FileTooLarge,
            _ => false,
        }
    }

    pub(crate) fn help(&self) -> Option<&'static str> {
        match self {
            Self::LfsPointer => {
                Some("fetch it with `git lfs pull`; in GitHub Actions, check out with `lfs: true`")
            }
            Self::NotOfFormat(_) | Self::OtherFormat { .. } => {
                Some("convert it: another extension does not change what a file holds")
            }
            Self::Empty | Self::CutOff | Self::Malformed(_) => {
                Some("copy it again, or save it again from the program that made it")
            }
            Self::Unreadable(_) => None,
        }
    }
}

/// The formats that have a fixed signature, each with its offset and its bytes.
const SIGNATURES: [(&str, usize, &[u8]); 9] = [
    ("PNG", 0, b"\x89PNG"),
    ("JPEG", 0, b"\xff\xd8\xff"),
    ("GIF", 0, b"GIF8"),
    ("WebP", 8, b"WEBP"),
    ("gzip", 0, b"\x1f\x8b"),
    ("WAV", 8, b"WAVE"),
    ("Ogg", 0, b"OggS"),
    ("FLAC", 0, b"fLaC"),
    ("MP4", 4, b"ftyp"),
];

const LFS_POINTER: &[u8] = b"version https://git-lfs";

/// Checks the bytes of the file at `path`. One that is no picture or sound need only be there whole.
/// Gives the size of a PNG.
pub(crate) fn check(
    path: &ProjectPath,
    bytes: impl BufRead + Seek,
) -> Result<Option<[u32; 2]>, MediaError> {
    let mut input = MediaReader::new(bytes)?;
    let head = input.read_at(0, LFS_POINTER.len())?;
    if head.is_empty() {
        return Err(MediaError::Empty);
    }
    if head == LFS_POINTER {
        return Err(MediaError::LfsPointer);
    }
    let named = ["PNG", "SVG", "WAV", "Ogg", "MP3", "FLAC"]
        .into_iter()
        .find(|format| path.has_extension(format));
    let Some(named) = named else {
        return Ok(None);
    };
    let found = SIGNATURES
        .into_iter()
        .find(|(_, at, signature)| head.get(*at..at + signature.len()) == Some(signature))
        .map(|(format, ..)| format);
    let checked = match (named, found) {
        (_, Some(found)) if found != named => Err(MediaError::OtherFormat { named, found }),
        ("PNG", Some(_)) => return image::png(input.rewound()?).map(Some),
        ("WAV", Some(_)) => audio::wav(&mut input),
        ("Ogg", Some(_)) => audio::ogg(&mut input),
        // These have no signature, or may have a tag before it.
        ("SVG", _) => image::svg(input.rewound()?),
        ("MP3", _) => audio::mp3(&mut input),
        ("FLAC", _) => audio::flac(&mut input),
        _ => Err(MediaError::NotOfFormat(named)),
    };
    checked.map(|()| None)
}

/// A file that is read in pieces, so that most of a long sound is never read.
struct MediaReader<R> {
    reader: R,
    position: u64,
    length: u64,
}

impl<R: BufRead + Seek> MediaReader<R> {
    fn new(mut reader: R) -> io::Result<Self> {
        let length = reader.seek(SeekFrom::End(0))?;
        Ok(Self {
            reader,
            position: length,
            length,
        })
    }

    /// The `count` bytes at `offset`, or fewer at the end of the file.
    fn read_at(&mut self, offset: u64, count: usize) -> io::Result<Vec<u8>> {
        // Unlike `seek`, this keeps the reader's buffer.
        self.reader
            .seek_relative(offset as i64 - self.position as i64)?;
        let mut bytes = Vec::with_capacity(count);
        (&mut self.reader)
            .take(count as u64)
            .read_to_end(&mut bytes)?;
        self.position = offset + bytes.len() as u64;
        Ok(bytes)
    }

    /// Bytes that the file must have.
    fn array_at<const N: usize>(&mut self, offset: u64) -> Result<[u8; N], MediaError> {
        let bytes = self.read_at(offset, N)?;
        bytes.try_into().map_err(|_| MediaError::CutOff)
    }

    /// The last `count` bytes, or all of a shorter file.
    fn tail(&mut self, count: usize) -> io::Result<Vec<u8>> {
        self.read_at(self.length.saturating_sub(count as u64), count)
    }

    fn rewound(mut self) -> io::Result<R> {
        self.reader.rewind()?;
        Ok(self.reader)
    }
}
