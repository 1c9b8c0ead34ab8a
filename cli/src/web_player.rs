//! The program in a browser: what the script of a page from `export --web` calls.

#![expect(unreachable_pub, reason = "wasm-bindgen exports only what is `pub`")]

use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;
use std::sync::OnceLock;

use playbench_authoring::export::GamePack;
use playbench_core::Project;
use playbench_player::web::{self, SharedView};
use playbench_player::{GameRunners, Setup};
use playbench_sim::{Games, Recording, Start};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::App;

struct Program {
    games: Games,
    runners: GameRunners,
    revision: Option<String>,
}

static PROGRAM: OnceLock<Program> = OnceLock::new();

pub(crate) fn install(app: &App) {
    PROGRAM.get_or_init(|| Program {
        games: app.games(),
        runners: app.runners.clone(),
        revision: app.source.revision.clone(),
    });
}

fn failed(error: impl Display) -> JsError {
    JsError::new(&error.to_string())
}

/// One game, started on the content of a site.
#[wasm_bindgen]
struct Player {
    program: &'static Program,
    project: Project,
    view: SharedView,
}

#[wasm_bindgen]
impl Player {
    /// `save` is the key in local storage. With none, no progress is kept.
    #[wasm_bindgen(constructor)]
    pub fn new(
        content: &[u8],
        game: &str,
        at: Option<String>,
        seed: u64,
        save: Option<String>,
        language: Option<String>,
    ) -> Result<Self, JsError> {
        let program = PROGRAM.get().ok_or_else(|| failed("it has no games"))?;
        let project = GamePack::open(content, program.games.definitions()).map_err(failed)?;
        let setup = Setup {
            start: Start { at, seed },
            save: save.map(Into::into),
            is_for_tester: true,
            language,
            ..Setup::default()
        };
        let runner = program.runners.get(game);
        let runner = runner.ok_or_else(|| failed(format!("there is no game `{game}`")))?;
        let view = runner.view(&project, setup).map_err(failed)?;
        Ok(Self {
            program,
            project,
            view: Rc::new(RefCell::new(view)),
        })
    }

    /// Plays on `canvas` from now on.
    pub async fn show(&self, canvas: HtmlCanvasElement) -> Result<(), JsValue> {
        web::play(canvas, self.view.clone()).await
    }

    /// Stops the game's time, or lets that pass again.
    #[wasm_bindgen(js_name = setPaused)]
    pub fn set_paused(&self, is_paused: bool) {
        self.view.borrow_mut().set_paused(is_paused);
    }

    /// The commit that it is built from. `export --web` looks for this text in the module.
    pub fn revision(&self) -> Option<String> {
        self.program.revision.clone()
    }

    /// The language that the tester reads.
    pub fn language(&self) -> Option<String> {
        self.view.borrow().language().map(str::to_owned)
    }

    /// The state as headless play prints it.
    pub fn state(&self) -> Option<String> {
        Some(self.view.borrow().report()?.to_string())
    }

    /// The play since the page was opened, once the tester has done something.
    pub fn recording(&self) -> Option<String> {
        let recording = self.view.borrow().recording();
        serde_json::to_string(&recording.filter(Recording::has_input)?).ok()
    }

    /// Plays a recording to its end without showing it, and returns the last state.
    pub fn replay(&self, recording: &str) -> Result<String, JsError> {
        let recording = Recording::from_bytes(recording.as_bytes()).map_err(failed)?;
        let replayed = self.program.games.replay(&self.project, &recording);
        Ok(replayed.map_err(failed)?.state.to_string())
    }
}
