//! The player's language, and the words that several games share. The games' own words are in English and Korean.

use playbench_core::Project;
use playbench_ui::is_language;

use crate::Options;

/// The project's language that the player has chosen, or else its first.
pub(super) fn chosen<'a>(project: &'a Project, options: &Options) -> &'a str {
    let languages = project.languages();
    languages
        .iter()
        .find(|&&language| Some(language) == options.language.as_deref())
        .unwrap_or(&languages[0])
}

/// English serves every language but Korean.
pub fn say<T>(language: &str, english: T, korean: T) -> T {
    if is_language(language, "ko") {
        korean
    } else {
        english
    }
}

/// A language as those who speak it call it.
pub(super) fn name_of(language: &str) -> &str {
    match language {
        "en" => "English",
        "ko" => "한국어",
        code => code,
    }
}

/// What is called the same in every game.
#[derive(Clone, Copy)]
pub enum Word {
    Again,
    Best,
    GameOver,
    Leave,
    Online,
    Options,
    Play,
    PlayTheBot,
    Restart,
    Resume,
    Score,
    Title,
}

impl Word {
    pub(super) fn in_language(self, language: &str) -> &'static str {
        let (english, korean) = match self {
            Self::Again => ("Again", "다시 하기"),
            Self::Best => ("Best", "최고"),
            Self::GameOver => ("Game over", "게임 끝"),
            Self::Leave => ("Leave", "나가기"),
            Self::Online => ("Online", "온라인 대전"),
            Self::Options => ("Options", "설정"),
            Self::Play => ("Play", "시작"),
            Self::PlayTheBot => ("Play the bot", "봇과 대전하기"),
            Self::Restart => ("Restart", "처음부터"),
            Self::Resume => ("Resume", "계속하기"),
            Self::Score => ("Score", "점수"),
            Self::Title => ("Title", "처음 화면"),
        };
        say(language, english, korean)
    }
}
