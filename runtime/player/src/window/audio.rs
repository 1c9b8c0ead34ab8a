//! Plays content's sounds. With no device, or in a build without one, it plays in silence.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::error::Error;

use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, DefaultBackend, Tween};
use playbench_core::{Project, ProjectPath, Sound};

use crate::save::FULL_VOLUME;

/// Why a sound is not heard.
#[derive(Debug, thiserror::Error)]
pub enum SoundError {
    /// The file at this path cannot be read or decoded.
    #[error("{0} cannot be played: {1}")]
    Unplayable(String, Box<dyn Error + Send + Sync>),
    /// There is nothing to play it on.
    #[error("Nothing is heard: there is no sound device, or this build has no sound")]
    NoDevice,
}

/// A sound file at one version.
type SoundFile = (String, Option<u64>);

#[derive(Default)]
pub(super) struct AudioPlayer {
    /// The device is opened for the first sound, so a silent game never asks for one.
    device: OnceCell<Option<AudioManager<DefaultBackend>>>,
    /// Each file as it was last decoded.
    decoded: HashMap<String, (Option<u64>, Option<StaticSoundData>)>,
    /// The music that was last asked for, with its volume, and what plays it.
    music: Option<(SoundFile, u8, Option<StaticSoundHandle>)>,
    /// What a designer has not been shown yet.
    pub(super) errors: Vec<SoundError>,
}

/// Lets a designer hear a sound file.
#[derive(Default)]
pub struct SoundPreview {
    audio: AudioPlayer,
    playing: Option<StaticSoundHandle>,
}

impl SoundPreview {
    /// Plays the file in place of the last, or says why nothing is heard.
    pub fn play(&mut self, project: &Project, path: &str) -> Result<(), SoundError> {
        if let Some(last) = &mut self.playing {
            last.stop(Tween::default());
        }
        // With the cache cleared, a file that cannot be played gives its error each time.
        self.audio.decoded.clear();
        self.playing = self
            .audio
            .start(project, &(path.to_owned(), None), Clone::clone);
        let has_device =
            cfg!(any(feature = "sound", windows, target_os = "macos")) && self.playing.is_some();
        match self.audio.errors.pop() {
            Some(error) => Err(error),
            None if has_device => Ok(()),
            None => Err(SoundError::NoDevice),
        }
    }
}

fn decibels(volume: u8) -> Decibels {
    Decibels(40.0 * (f32::from(volume.min(FULL_VOLUME)) / f32::from(FULL_VOLUME)).log10())
}

fn read_sound(
    project: &Project,
    path: &str,
) -> Result<StaticSoundData, Box<dyn Error + Send + Sync>> {
    Ok(StaticSoundData::from_cursor(std::io::Cursor::new(
        project.asset(path)?,
    ))?)
}

fn file_of(project: &Project, sound: &Sound) -> SoundFile {
    (
        sound.as_str().to_owned(),
        ProjectPath::new(sound.as_str())
            .ok()
            .and_then(|path| project.version_of(&path)),
    )
}

impl AudioPlayer {
    pub(super) fn play(&mut self, project: &Project, sound: &Sound, volume: u8) {
        if volume > 0 {
            self.start(project, &file_of(project, sound), |data| {
                data.volume(decibels(volume))
            });
        }
    }

    /// Plays this music in a loop, or none. It starts anew only if its file is another or has changed.
    pub(super) fn set_music(&mut self, project: &Project, music: Option<&Sound>, volume: u8) {
        let wanted = music
            .filter(|_| volume > 0)
            .map(|music| file_of(project, music));
        if let Some((_, _, Some(mut old))) = self
            .music
            .take_if(|(playing, ..)| Some(&*playing) != wanted.as_ref())
        {
            old.stop(Tween::default());
        }
        match (&mut self.music, wanted) {
            (Some((_, old_volume, Some(handle))), _) if *old_volume != volume => {
                handle.set_volume(decibels(volume), Tween::default());
                *old_volume = volume;
            }
            (None, Some(wanted)) => {
                let handle = self.start(project, &wanted, |data| {
                    data.volume(decibels(volume)).loop_region(..)
                });
                self.music = Some((wanted, volume, handle));
            }
            _ => {}
        }
    }

    fn start(
        &mut self,
        project: &Project,
        file: &SoundFile,
        adjust: impl FnOnce(&StaticSoundData) -> StaticSoundData,
    ) -> Option<StaticSoundHandle> {
        let data = adjust(self.decode(project, file)?);
        self.device
            .get_or_init(|| AudioManager::new(AudioManagerSettings::default()).ok());
        // It fails only when too many sounds are playing at once, and then one more is not missed.
        self.device.get_mut()?.as_mut()?.play(data).ok()
    }

    fn decode(
        &mut self,
        project: &Project,
        (path, version): &SoundFile,
    ) -> Option<&StaticSoundData> {
        if self
            .decoded
            .get(path)
            .is_none_or(|(known, _)| known != version)
        {
            let data = match read_sound(project, path) {
                Ok(data) => Some(data),
                Err(error) => {
                    self.errors
                        .push(SoundError::Unplayable(path.clone(), error));
                    None
                }
            };
            self.decoded.insert(
                path.clone(),
                (
                    *version,
                    data.filter(|data| data.num_frames() > 0 && data.sample_rate > 0),
                ),
            );
        }
        self.decoded.get(path)?.1.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_samples_sounds_decode_and_a_file_that_does_not_is_named_once() {
        let project =
            playbench_core::Project::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../content"))
                .unwrap();
        let mut audio = AudioPlayer::default();
        let sounds: Vec<_> = project
            .files()
            .paths()
            .filter(|path| path.has_extension("wav"))
            .collect();
        assert!(
            sounds.len() >= 8
                && sounds
                    .iter()
                    .all(|path| audio.decode(&project, &(path.to_string(), None)).is_some())
        );
        for _ in 0..2 {
            assert!(
                audio
                    .decode(&project, &("playbench.ron".to_owned(), None))
                    .is_none()
            );
        }
        assert!(
            matches!(&audio.errors[..], [error] if error.to_string().starts_with("playbench.ron cannot be played"))
        );
    }
}
