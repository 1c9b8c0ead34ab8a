//! Runs a game on a canvas of a web page.

use std::cell::RefCell;
use std::rc::Rc;

use eframe::wasm_bindgen::JsValue;
use eframe::{CreationContext, WebOptions, WebRunner};
use egui::{CentralPanel, Frame, Ui};
use web_sys::HtmlCanvasElement;

use crate::window::{GameView, allow_long_presses};

/// A game that the page can ask about between frames.
pub type SharedView = Rc<RefCell<Box<dyn GameView>>>;

struct WebApp(SharedView);

impl eframe::App for WebApp {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let mut view = self.0.borrow_mut();
        if ui.memory(|memory| memory.focused().is_none()) {
            view.focus();
        }
        CentralPanel::default()
            .frame(Frame::new())
            .show(ui, |ui| view.show(ui));
    }
}

/// Plays on `canvas` for as long as the page is open. It fails if the browser gives no WebGL.
pub async fn play(canvas: HtmlCanvasElement, view: SharedView) -> Result<(), JsValue> {
    let create = |creation: &CreationContext<'_>| {
        playbench_ui::theme::install(&creation.egui_ctx);
        allow_long_presses(&creation.egui_ctx);
        Ok(Box::new(WebApp(view)) as Box<dyn eframe::App>)
    };
    WebRunner::new()
        .start(canvas, WebOptions::default(), Box::new(create))
        .await
}
