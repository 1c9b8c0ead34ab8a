//! Quick fixes: each is a transaction that mends one finding.

use lsp_types::{CodeAction, CodeActionKind, Range};
use playbench_authoring::{EditError, Transaction};
use playbench_core::merge::{MarkedConflict, MergeSide};
use playbench_core::ron::Items;
use playbench_core::schema::Form;
use playbench_core::wording::quoted;
use playbench_core::{Finding, codes};

use crate::client::File;
use crate::cursor::{Cursor, Target, parse};
use crate::edits::workspace_edit;
use crate::navigation::referred_record;
use crate::projects::diagnostic;

/// How many findings of a selection get fixes.
const MAX_FINDINGS: usize = 10;

/// The fixes for the findings on these lines of the file. The first of a finding is its preferred one.
pub(crate) fn within(file: &File<'_>, findings: &[Finding], range: Range) -> Vec<CodeAction> {
    let is_within =
        |finding: &&Finding| (range.start.line..=range.end.line).contains(&(finding.line - 1));
    let own = findings.iter().filter(|finding| finding.file == file.path);
    // A conflict's fixes are offered anywhere between its markers.
    let conflict = own
        .clone()
        .find(|finding| finding.code == codes::MERGE_CONFLICT.name());
    let others = own
        .filter(is_within)
        .filter(|finding| finding.code != codes::MERGE_CONFLICT.name());
    let mut actions = Vec::new();
    for finding in conflict.into_iter().chain(others).take(MAX_FINDINGS) {
        let mut fixer = Fixer {
            file,
            finding,
            fixes: Vec::new(),
        };
        fixer.replace();
        fixer.resolve_conflict(file.lines.offset(range.start));
        fixer.mend_at_cursor();
        for (position, (title, transaction)) in fixer.fixes.into_iter().enumerate() {
            actions.extend(
                workspace_edit(file, transaction.project())
                    .ok()
                    .map(|edit| CodeAction {
                        title,
                        kind: Some(CodeActionKind::QUICKFIX),
                        diagnostics: Some(vec![diagnostic(file, finding)]),
                        edit: Some(edit),
                        is_preferred: Some(position == 0 && finding.replacement.is_some()),
                        ..CodeAction::default()
                    }),
            );
        }
    }
    actions
}

struct Fixer<'a> {
    file: &'a File<'a>,
    finding: &'a Finding,
    fixes: Vec<(String, Transaction)>,
}

impl Fixer<'_> {
    /// An edit that is refused is not offered.
    fn offer(
        &mut self,
        title: String,
        edit: impl FnOnce(&mut Transaction) -> Result<(), EditError>,
    ) {
        let mut transaction = Transaction::new(self.file.project, &title);
        if edit(&mut transaction).is_ok() {
            self.fixes.push((title, transaction));
        }
    }

    fn offer_text(&mut self, title: String, change: impl FnOnce(&mut String)) {
        let (path, mut text) = (&self.file.path, self.file.lines.text.to_string());
        change(&mut text);
        self.offer(title, |edit| edit.replace_text(path, text));
    }

    fn replace(&mut self) {
        let range = self.finding.span.range();
        if let Some(replacement) = &self.finding.replacement
            && self.file.path.has_extension("ron")
        {
            let verb = if range.is_empty() {
                "Insert"
            } else {
                "Change to"
            };
            self.offer_text(format!("{verb} {}", quoted(replacement)), |text| {
                text.replace_range(range, replacement);
            });
        }
    }

    fn resolve_conflict(&mut self, offset: usize) {
        if self.finding.code != codes::MERGE_CONFLICT.name() {
            return;
        }
        let mut conflicts = MarkedConflict::all_in(&self.file.lines.text).into_iter();
        if let Some(conflict) = conflicts.find(|own| own.range.contains(&offset)) {
            for side in MergeSide::BOTH {
                let kept = side.of(&conflict.ours, &conflict.theirs);
                self.offer_text(side.of("Keep ours", "Keep theirs").to_owned(), |text| {
                    conflict.resolve(text, kept);
                });
            }
        }
    }

    /// The fixes that need the type of what the finding is at.
    fn mend_at_cursor(&mut self) -> Option<()> {
        let (file, finding) = (self.file, self.finding);
        let (project, document) = (file.project, parse(&file.path, file.lines.text.clone())?);
        let cursor = Cursor::at(project, &file.path, &document, finding.span.start())?;
        let target = *cursor.targets.first()?;
        match target {
            Target::Field { owner, name }
                if finding.code == codes::UNKNOWN_FIELD.name()
                    && !owner.node.has_syntax_error() =>
            {
                let mut items = Items::of(owner.node);
                items.remove_where(|item| item.has_key(&name.key()));
                self.offer_text(format!("Remove {}", quoted(&name.key())), |text| {
                    text.replace_range(owner.node.span().range(), &items.join());
                });
            }
            Target::Value { value, .. } if finding.code == codes::MISSING_FIELD.name() => {
                let value = value.required();
                let (owner, steps) = match value.named_payload() {
                    Some((name, payload)) => (
                        payload.required(),
                        Some(playbench_core::Step::Name(name.to_owned())),
                    ),
                    None => (value, None),
                };
                let (Form::Struct { fields, .. }, address) =
                    (owner.form(), finding.address.as_ref()?.then(steps))
                else {
                    return None;
                };
                let mut missing = fields
                    .iter()
                    .filter(|field| field.is_required && owner.entry(&field.name).is_none());
                let field =
                    missing.find(|field| finding.message.contains(&format!("`{}`", field.name)))?;
                let value = project.initial_value(cursor.schema, field.shape);
                self.offer(format!("Add {}", quoted(&field.name)), |edit| {
                    edit.set(&address.field(&field.name), &value)
                });
            }
            _ if finding.code == codes::UNKNOWN_REFERENCE.name() => {
                let missing = referred_record(cursor.schema, target)?;
                let id = project
                    .record_by_former_id(missing.collection(), missing.id())?
                    .id();
                if project.references_to(&missing).len() > 1 {
                    let title = format!(
                        "Change every use of {} to {}",
                        quoted(missing.id()),
                        quoted(id)
                    );
                    self.offer(title, |edit| edit.redirect_references(&missing, id));
                }
            }
            _ => {}
        }
        Some(())
    }
}
