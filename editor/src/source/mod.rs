//! The source view: a file's text, coloured and editable, with its findings marked.

mod page;

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::text_edit::TextEditOutput;
use egui::{
    Align, Align2, Color32, Frame, Margin, Rect, ScrollArea, Stroke, TextBuffer, TextEdit,
    TextFormat, TextStyle, Ui, pos2,
};
use page::{PAGE_LINES, SourcePage};
use playbench_core::ron::{Token, tokens};
use playbench_core::{Finding, ProjectPath};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, severity_style};

use crate::conflicts::ConflictView;
use crate::context::EditorContext;
use crate::widgets::{finding_note, placeholder};

const MAX_PAGE_BYTES: usize = 1024 * 1024;
const GUTTER: f32 = 52.0;

/// The state of a file's text editor.
#[derive(Default)]
pub(crate) struct SourceView {
    page: usize,
    /// The offset to put the cursor at.
    pub(crate) reveal: Option<usize>,
    conflicts: ConflictView,
    /// Whether a file with conflict markers is shown as text all the same.
    shows_markers: bool,
}

impl SourceView {
    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext, path: &ProjectPath) {
        let findings: Vec<Finding> = context
            .findings
            .iter()
            .filter(|finding| finding.file == *path)
            .take(PAGE_LINES)
            .cloned()
            .collect();
        let Some(text) = context.workspace.project().text(path) else {
            Frame::new().inner_margin(14).show(ui, |ui| {
                ui.label(format!("{path} is not there, or cannot be edited as text."));
                for finding in &findings {
                    finding_note(ui, finding);
                }
            });
            return;
        };
        let page_of = |offset: usize| {
            text.as_bytes()[..offset.min(text.len())]
                .iter()
                .filter(|&&byte| byte == b'\n')
                .count()
                / PAGE_LINES
        };
        let last_page = page_of(text.len());
        self.page = self.reveal.map_or(self.page, page_of).min(last_page);
        let has_conflicts =
            self.conflicts
                .has_conflicts(ui.ctx(), context.workspace.project(), path);
        Frame::new()
            .inner_margin(Margin::symmetric(10, 4))
            .show(ui, |ui| {
                ui.horizontal(|ui| self.header(ui, path, last_page, has_conflicts))
            });
        if has_conflicts && !self.shows_markers {
            return self.conflicts.show(ui, context, path);
        }
        let page = SourcePage::of(&text, self.page);
        if page.shown.len() > MAX_PAGE_BYTES {
            return placeholder(
                ui,
                "These lines are too long to edit here. Use a text editor.",
            );
        }
        ui.painter()
            .rect_filled(ui.available_rect_before_wrap(), 0, colors(ui).deep);
        ScrollArea::both()
            .auto_shrink(false)
            .show(ui, |ui| self.editor(ui, context, path, &page, &findings));
    }

    fn header(&mut self, ui: &mut Ui, path: &ProjectPath, last_page: usize, has_conflicts: bool) {
        ui.weak(path.as_str());
        if has_conflicts {
            ui.selectable_value(&mut self.shows_markers, false, "Conflicts");
            ui.selectable_value(&mut self.shows_markers, true, "Text");
        }
        if last_page > 0 && (self.shows_markers || !has_conflicts) {
            if icon_button(ui, Icon::ChevronLeft, "Earlier lines").clicked() && self.page > 0 {
                self.page -= 1;
            }
            ui.label(format!("From line {}", self.page * PAGE_LINES + 1));
            if icon_button(ui, Icon::ChevronRight, "Later lines").clicked() && self.page < last_page
            {
                self.page += 1;
            }
        }
    }

    fn editor(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        path: &ProjectPath,
        page: &SourcePage<'_>,
        findings: &[Finding],
    ) {
        let mut edited = page.shown.clone();
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| {
            ui.painter()
                .layout_job(colored(ui, text.as_str(), !path.has_extension("csv")))
        };
        let frame = Frame::new().inner_margin(Margin {
            left: GUTTER as i8,
            ..Margin::same(6)
        });
        let field = TextEdit::multiline(&mut edited)
            .code_editor()
            .frame(frame)
            .min_size(ui.available_size())
            .layouter(&mut layouter);
        let mut output = field.show(ui);
        let response = output
            .response
            .response
            .clone()
            .accessible_name(format!("Text of {path}"));
        context.typing_in(&response);
        self.margins(ui, &output, page, findings);
        if let Some(offset) = self.reveal.take() {
            let cursor = cursor_at(page, page.shown_from_file(offset).unwrap_or(0));
            ui.scroll_to_rect(
                output
                    .galley
                    .pos_from_cursor(cursor)
                    .translate(output.galley_pos.to_vec2())
                    .expand2([GUTTER, 0.0].into())
                    .with_min_x(response.rect.left()),
                None,
            );
            ui.scroll_to_rect(
                Rect::from_pos(pos2(
                    response.rect.left(),
                    output.galley_pos.y + output.galley.pos_from_cursor(cursor).top(),
                )),
                Some(Align::Center),
            );
            output
                .state
                .cursor
                .set_char_range(Some(CCursorRange::one(cursor)));
            output.state.store(ui.ctx(), response.id);
            response.request_focus();
        }
        if response.changed() {
            context.edit(
                &format!("Edit {}", path.name()),
                Some(response.id),
                |edit| edit.replace_text(path, page.file_with(&edited)),
            );
            // A line is a natural step to undo.
            if edited.lines().count() != page.shown.lines().count() {
                context.workspace.end_gesture();
            }
        }
    }

    /// Draws the line numbers, and each finding: under its text, and in words at the end of its line.
    fn margins(
        &self,
        ui: &Ui,
        output: &TextEditOutput,
        page: &SourcePage<'_>,
        findings: &[Finding],
    ) {
        let font = TextStyle::Monospace.resolve(ui.style());
        let on_screen = |rect: Rect| rect.translate(output.galley_pos.to_vec2());
        for (line, row) in (self.page * PAGE_LINES + 1..).zip(&output.galley.rows) {
            let rect = on_screen(row.rect());
            if !ui.clip_rect().y_range().intersects(rect.y_range()) {
                continue;
            }
            let here: Vec<_> = findings
                .iter()
                .filter(|finding| finding.line as usize == line)
                .collect();
            let color = here
                .first()
                .map(|finding| severity_style(ui, finding.severity).1);
            ui.painter().text(
                pos2(output.galley_pos.x - 12.0, rect.top()),
                Align2::RIGHT_TOP,
                line,
                font.clone(),
                color.unwrap_or(colors(ui).faint.gamma_multiply(0.7)),
            );
            let Some(color) = color else { continue };
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(ui.clip_rect().x_range(), rect.y_range()),
                0,
                color.gamma_multiply(0.1),
            );
            ui.painter().text(
                rect.right_center() + [16.0, 0.0].into(),
                Align2::LEFT_CENTER,
                &here[0].message,
                TextStyle::Small.resolve(ui.style()),
                color,
            );
            for finding in here {
                let [Some(start), end] = [finding.span.start(), finding.span.end()].map(|offset| {
                    page.shown_from_file(offset).map(|offset| {
                        on_screen(output.galley.pos_from_cursor(cursor_at(page, offset))).left()
                    })
                }) else {
                    continue;
                };
                ui.painter().hline(
                    start..=end.unwrap_or(start).max(start + 7.0),
                    rect.bottom() - 1.0,
                    Stroke::new(2.0, color),
                );
            }
        }
    }
}

fn cursor_at(page: &SourcePage<'_>, offset: usize) -> CCursor {
    CCursor::new(page.shown[..offset].chars().count())
}

fn colored(ui: &Ui, text: &str, has_syntax: bool) -> LayoutJob {
    let colors = colors(ui);
    let font = TextStyle::Monospace.resolve(ui.style());
    let color = |token| -> Color32 {
        match token {
            _ if !has_syntax => colors.text,
            Token::Comment => colors.faint,
            Token::String => colors.good,
            Token::Number | Token::Name => colors.warning,
            Token::Field => colors.accent,
            Token::Blank | Token::Punctuation => colors.text,
        }
    };
    let mut job = LayoutJob::simple_singleline(String::new(), font.clone(), colors.text);
    job.break_on_newline = true;
    for (token, range) in tokens(text) {
        job.append(
            &text[range],
            0.0,
            TextFormat::simple(font.clone(), color(token)),
        );
    }
    job
}
