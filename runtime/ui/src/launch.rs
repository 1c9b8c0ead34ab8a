//! Opens the one window of the program.

use eframe::{App, CreationContext};

/// Why no window could be opened.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// The environment names no X11 or Wayland display.
    #[error("there is no display")]
    NoDisplay,
    /// The windowing system or the graphics driver failed.
    #[error("the window cannot be opened: {0}")]
    Open(eframe::Error),
}

/// Runs an app in a window of this size, until the window is closed.
pub fn launch<A: App + 'static>(
    title: &str,
    size: [f32; 2],
    make: impl FnOnce(&egui::Context) -> A,
) -> Result<(), WindowError> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
            .into_iter()
            .any(is_set)
    {
        return Err(WindowError::NoDisplay);
    }
    let mut viewport = egui::ViewportBuilder::default()
        .with_inner_size(size)
        .with_min_inner_size([360.0, 300.0])
        .with_app_id("playbench");
    if let Ok(icon) = eframe::icon_data::from_png_bytes(include_bytes!("../icon.png")) {
        viewport = viewport.with_icon(icon);
    }
    let create = |creation: &CreationContext<'_>| {
        super::theme::install(&creation.egui_ctx);
        Ok(Box::new(make(&creation.egui_ctx)) as Box<dyn App>)
    };
    eframe::run_native(
        title,
        eframe::NativeOptions {
            viewport,
            // The default menu's Quit ends the program at once. Without it, Cmd+Q asks the window to close.
            #[cfg(target_os = "macos")]
            event_loop_builder: Some(Box::new(|builder| {
                winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
            })),
            ..Default::default()
        },
        Box::new(create),
    )
    .map_err(WindowError::Open)
}
