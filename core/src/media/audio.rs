//! WAV, Ogg, MP3 and FLAC.
//!
//! Decoders play as much of a file as there is, so each container is read here for where it should end.

use std::io::{BufRead, Seek};

use super::{MediaError, MediaReader};

/// Requires a `fmt ` chunk, and a `data` chunk that is as long as it says.
pub(super) fn wav(input: &mut MediaReader<impl BufRead + Seek>) -> Result<(), MediaError> {
    /// The sizes that SoX, arecord and FFmpeg give to data that they write to a pipe.
    const UNKNOWN_SIZE: u32 = 0x7fff_0000;
    let (mut offset, mut has_format) = (12, false);
    loop {
        let name: [u8; 4] = input.array_at(offset)?;
        let size = u32::from_le_bytes(input.array_at(offset + 4)?);
        let end = offset + 8 + u64::from(size);
        match &name {
            b"fmt " => has_format = true,
            b"data" if end > input.length && size < UNKNOWN_SIZE => return Err(MediaError::CutOff),
            b"data" if has_format => return Ok(()),
            b"data" => return Err(MediaError::Malformed("it has no `fmt ` chunk".to_owned())),
            _ if !name.iter().all(|byte| (b' '..=b'~').contains(byte)) => {
                return Err(MediaError::Malformed("it has no `data` chunk".to_owned()));
            }
            _ => {}
        }
        offset = end.next_multiple_of(2);
    }
}

/// Requires that the last page is whole, and ends its stream (RFC 3533, section 6).
pub(super) fn ogg(input: &mut MediaReader<impl BufRead + Seek>) -> Result<(), MediaError> {
    const HEADER: usize = 27;
    const MAX_PAGE_BYTES: usize = HEADER + 255 + 255 * 255;
    const END_OF_STREAM: u8 = 4;
    let tail = input.tail(MAX_PAGE_BYTES)?;
    let ends_stream = || {
        let start = tail.windows(5).rposition(|bytes| bytes == b"OggS\0")?;
        let (header, rest) = tail[start..].split_at_checked(HEADER)?;
        let (segments, body) = rest.split_at_checked(header[HEADER - 1].into())?;
        let size: usize = segments.iter().copied().map(usize::from).sum();
        Some(header[5] & END_OF_STREAM != 0 && body.len() >= size)
    };
    match ends_stream() {
        Some(true) => Ok(()),
        _ => Err(MediaError::CutOff),
    }
}

/// Requires whole frames, and as many as a Xing header counts. Without that header, a file that is
/// cut between two frames is a valid shorter one.
pub(super) fn mp3(input: &mut MediaReader<impl BufRead + Seek>) -> Result<(), MediaError> {
    /// How much padding may follow the tags.
    const PADDING: usize = 8192;
    let start = after_id3_tags(input)?;
    let head = input.read_at(start, PADDING)?;
    // Other bytes can look like one frame header by chance, but hardly like two in a row.
    let is_first_frame = |&at: &usize| {
        mp3_frame_size(&head[at..])
            .is_some_and(|size| at == 0 || head.get(at + size..).and_then(mp3_frame_size).is_some())
    };
    let first = (0..head.len())
        .find(is_first_frame)
        .ok_or(MediaError::NotOfFormat("MP3"))?;

    let (mut offset, mut frames) = (start + first as u64, 0);
    let ends_in_header = loop {
        let header = input.read_at(offset, 4)?;
        let Some(size) = mp3_frame_size(&header) else {
            break header.len() < 4 && header.starts_with(&[0xff]);
        };
        offset += size as u64;
        frames += 1;
    };
    if frames == 1 && offset < input.length && !ends_in_header {
        return Err(MediaError::NotOfFormat("MP3"));
    }
    // A Xing header is in a frame of its own, which some encoders count and others do not.
    if offset > input.length
        || ends_in_header
        || xing_frame_count(&head[first..]).is_some_and(|count| frames < count)
    {
        return Err(MediaError::CutOff);
    }
    Ok(())
}

/// The size of the MPEG Layer III frame that `bytes` start with.
fn mp3_frame_size(bytes: &[u8]) -> Option<usize> {
    const MPEG_1_KBPS: [usize; 14] = [
        32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320,
    ];
    const MPEG_2_KBPS: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
    let &[0xff, version, rates, _, ..] = bytes else {
        return None;
    };
    let (bit_rates, samples, divisor) = match version & 0xfe {
        0xfa => (MPEG_1_KBPS, 1152, 1),
        0xf2 => (MPEG_2_KBPS, 576, 2),
        0xe2 => (MPEG_2_KBPS, 576, 4),
        _ => return None,
    };
    let kbps = bit_rates.get(usize::from(rates >> 4).checked_sub(1)?)?;
    let sample_rate = [44_100, 48_000, 32_000].get(usize::from((rates >> 2) & 3))? / divisor;
    Some(samples / 8 * kbps * 1000 / sample_rate + usize::from((rates >> 1) & 1))
}

fn xing_frame_count(frame: &[u8]) -> Option<u32> {
    // The header follows the side information, whose size depends on the version and the channels.
    [13, 21, 36].into_iter().find_map(|at| {
        let (name, rest) = frame.get(at..)?.split_first_chunk::<4>()?;
        let (flags, rest) = rest.split_first_chunk::<4>()?;
        let count = u32::from_be_bytes(*rest.first_chunk()?);
        (matches!(name, b"Xing" | b"Info") && flags[3] & 1 != 0).then_some(count)
    })
}

/// Requires that the file ends with a whole frame that holds the last sample (RFC 9639).
pub(super) fn flac(input: &mut MediaReader<impl BufRead + Seek>) -> Result<(), MediaError> {
    /// Audio data can look like the start of a frame. This bounds the cost of a file that is all so.
    const CANDIDATES: usize = 32;
    let start = after_id3_tags(input)?;
    if input.read_at(start, 4)? != b"fLaC" {
        return Err(MediaError::NotOfFormat("FLAC"));
    }
    let block_size = u16::from_be_bytes(input.array_at(start + 10)?);
    let samples = u64::from_be_bytes(input.array_at(start + 18)?) & ((1 << 36) - 1);
    // A frame has at most 8 channels of 33 bits.
    let tail = input.tail(usize::from(block_size) * 33 + 1024)?;
    let holds_last_sample = |frame: &&[u8]| {
        flac_first_sample(frame, block_size)
            .is_some_and(|first| first + u64::from(block_size) >= samples)
    };
    let frames = (0..tail.len()).rev().map(|at| &tail[at..]);
    let mut candidates = frames.filter(holds_last_sample).take(CANDIDATES);
    if candidates.any(is_whole_flac_frame) {
        Ok(())
    } else {
        Err(MediaError::CutOff)
    }
}

/// The number of the first sample in the frame that `bytes` start with.
fn flac_first_sample(bytes: &[u8], block_size: u16) -> Option<u64> {
    let &[0xff, sync @ (0xf8 | 0xf9), _, _, first, ref rest @ ..] = bytes else {
        return None;
    };
    // The number is coded as UTF-8 codes a character. It counts frames if they have a fixed size.
    let ones = first.leading_ones() as usize;
    let mut number = u64::from(first) & (0x7f >> ones);
    for byte in rest.get(..ones.saturating_sub(1))? {
        number = (number << 6) | u64::from(byte & 0x3f);
    }
    Some(number * if sync == 0xf8 { block_size.into() } else { 1 })
}

/// Whether `bytes` are one frame that ends with its CRC-16, and then at most a tag.
fn is_whole_flac_frame(bytes: &[u8]) -> bool {
    let mut crc = 0_u16;
    for (at, &byte) in bytes.iter().enumerate() {
        crc ^= u16::from(byte) << 8;
        for _ in 0..8 {
            crc = (crc << 1) ^ if crc & 0x8000 == 0 { 0 } else { 0x8005 };
        }
        let rest = &bytes[at + 1..];
        if crc == 0
            && (rest.is_empty() || rest.starts_with(b"TAG") || rest.starts_with(b"APETAGEX"))
        {
            return true;
        }
    }
    false
}

/// Where the audio starts.
fn after_id3_tags(input: &mut MediaReader<impl BufRead + Seek>) -> Result<u64, MediaError> {
    const HAS_FOOTER: u8 = 0x10;
    let mut offset = 0;
    while input.read_at(offset, 3)? == b"ID3" {
        let [flags, size @ ..] = input.array_at::<5>(offset + 5)?;
        let size = size
            .iter()
            .fold(0, |size, byte| (size << 7) | u64::from(byte & 0x7f));
        offset += size + if flags & HAS_FOOTER == 0 { 10 } else { 20 };
        if offset + 4 > input.length {
            return Err(MediaError::CutOff);
        }
    }
    Ok(offset)
}
