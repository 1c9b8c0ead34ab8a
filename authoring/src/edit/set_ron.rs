//! Sets a value that is given as RON. It is set as JSON, and then what JSON cannot say is put in as it is given.

use playbench_core::project::{LocatedValue, Record};
use playbench_core::ron::{Document, NodeKind, Ron};
use playbench_core::schema::{Form, TypedNode, Writer, to_json};
use playbench_core::wording::quoted;
use playbench_core::{Address, Project, Step, codes};

use super::patch::Patch;
use super::rewrite::with_part;
use super::values::require_valid_syntax;
use super::{EditError, Transaction};

/// A part of a given value that is written as it is given.
struct Verbatim<'a> {
    /// The way to it from its record. A key has the way to its entry.
    steps: Vec<Step>,
    given: TypedNode<'a>,
    is_key: bool,
    /// How many `Some`s it takes over from the value that it replaces.
    somes: usize,
}

impl Transaction {
    /// Like [`Self::set`], with the value given as RON text, which must fit its type.
    ///
    /// Each part that has no type is written as it is given, in the newtypes and `Some`s of its place.
    pub fn set_ron(&mut self, address: &Address, ron: &str) -> Result<(), EditError> {
        let mut edit = Self::new(&self.after, "");
        edit.add_words([address])?;
        let project = edit.after.clone();
        let record = project.find(address)?;
        let LocatedValue { address, shape, .. } =
            super::values::locate_stored(&project, record, address)?;
        let document = Document::lenient(ron.to_owned());
        let Some(shape) = shape else {
            return match document.findings.first() {
                Some(finding) => Err(finding.to_string().into()),
                None => self.set(&address, &to_json(document.root())),
            };
        };
        let (schema, mut parts) = (&record.collection().schema, Vec::new());
        let value = schema.parse(shape, ron)?;
        let (given, old) = (
            TypedNode::new(schema, shape, document.root()),
            written(record, address.steps()),
        );
        collect_verbatim(address.steps().to_vec(), given, old, &mut parts);
        require_valid_syntax(record)?;
        if old.is_none() || !is_verbatim(given) {
            edit.set(&address, &value)?;
        }
        let owner = address_now(&edit.after, record);
        if let Some(owner) = &owner {
            edit.remove_unknown_fields(&owner.then(address.steps().iter().cloned()))?;
        }
        if !parts.is_empty() {
            edit.put_verbatim(&[(owner.ok_or("the record would have no id")?, parts)])?;
        }
        self.reach(edit.after);
        Ok(())
    }

    /// Gives values that are already set as JSON the form of their RON, whatever form they had before.
    ///
    /// A file is parsed again once, however many of its values change.
    pub(crate) fn put_all_verbatim(
        &mut self,
        values: &[(Address, String)],
    ) -> Result<(), EditError> {
        let documents =
            Vec::from_iter(values.iter().map(|(_, ron)| Document::lenient(ron.clone())));
        let (project, mut records) = (self.after.clone(), Vec::new());
        for ((address, _), document) in values.iter().zip(&documents) {
            let record = project.find(address)?;
            let (schema, mut parts) = (&record.collection().schema, Vec::new());
            if let Some(shape) = record.locate(address.steps())?.shape {
                let given = TypedNode::new(schema, shape, document.root());
                collect_verbatim(address.steps().to_vec(), given, None, &mut parts);
            }
            records.push((record.address(), parts));
        }
        self.put_verbatim(&records)
    }

    /// Takes away the fields in the value at `address` that its type does not have.
    fn remove_unknown_fields(&mut self, address: &Address) -> Result<(), EditError> {
        let project = self.after.clone();
        for finding in project.findings() {
            if let Some(holder) = &finding.address
                && finding.code == codes::UNKNOWN_FIELD.name()
                && holder.is_within(address)
            {
                let text = project.text(&finding.file).unwrap_or_default();
                let name = Document::parse(text[finding.span.range()].to_owned());
                self.remove(&holder.field(name.root().key()))?;
            }
        }
        Ok(())
    }

    /// Writes these parts of the records at these addresses, or fails if one cannot stand in its place.
    fn put_verbatim(&mut self, records: &[(Address, Vec<Verbatim<'_>>)]) -> Result<(), EditError> {
        let parts = || {
            records
                .iter()
                .flat_map(|(owner, parts)| parts.iter().map(move |part| (owner, part)))
        };
        // A part is left out if it, or a value around it, has its default as far as JSON can tell.
        for (owner, part) in parts() {
            for steps in (1..=part.steps.len()).map(|depth| &part.steps[..depth]) {
                let record = self.after.find(owner)?;
                if written(record, steps).is_none() {
                    let located = record.locate(steps)?;
                    self.set(&located.address, &located.value.unwrap_or_default())?;
                }
            }
        }
        let (project, mut patches) = (self.after.clone(), Vec::new());
        for (owner, part) in parts() {
            let record = project.find(owner)?;
            let writer = Writer {
                schema: &record.collection().schema,
                style: record.parsed_file().style(),
            };
            let place = part.place(record).ok_or_else(|| part.misfit())?;
            let file = record.source_location().0.clone();
            patches.push(Patch::Splice(
                file,
                place.node.span(),
                part.text(writer, place)?,
            ));
        }
        self.patch(patches)?;
        for (owner, part) in parts() {
            let place = self
                .after
                .record(owner)
                .and_then(|record| part.place(record));
            if !place.is_some_and(TypedNode::is_valid) {
                return Err(part.misfit());
            }
        }
        Ok(())
    }
}

impl Verbatim<'_> {
    fn place<'a>(&self, record: Record<'a>) -> Option<TypedNode<'a>> {
        let (true, [map @ .., Step::Name(name)]) = (self.is_key, &self.steps[..]) else {
            return written(record, &self.steps);
        };
        let map = written(record, map)?.required();
        let (key, _) = map
            .node
            .entries()
            .find(|(key, _)| map.name_of(*key) == *name)?;
        Some(map.at(self.given.shape, key))
    }

    /// The new text of `place`, which keeps as much of its own as says the same.
    fn text(&self, writer: Writer<'_>, place: TypedNode<'_>) -> Result<String, EditError> {
        let new = writer.verbatim(place, self.given, self.somes)?.inline();
        let plain = |text: &str| {
            let document = Document::parse(text.to_owned());
            document
                .findings
                .is_empty()
                .then(|| Ron::of(document.root()))
        };
        let inside = self.given.required().node.source();
        let kept = [
            place.node.source().to_owned(),
            with_part(place.node, place.required().node, inside),
        ];
        let same = kept
            .into_iter()
            .find(|text| plain(text).is_some_and(|own| Some(own) == plain(&new)));
        Ok(same.unwrap_or(new))
    }

    fn misfit(&self) -> EditError {
        format!(
            "{} cannot be written there as it is given",
            quoted(self.given.node.source())
        )
        .into()
    }
}

fn written<'a>(record: Record<'a>, steps: &[Step]) -> Option<TypedNode<'a>> {
    let (place, rest) = record.typed_node()?.follow(steps);
    rest.is_empty().then_some(place)
}

/// The address of `record` in a later project, in which its id may have been set.
fn address_now(project: &Project, record: Record<'_>) -> Option<Address> {
    let address = record.address();
    let in_its_place = || {
        project
            .records(address.collection())
            .find(|own| own.source_location() == record.source_location())
    };
    project
        .record(&address)
        .or_else(in_its_place)
        .map(Record::address)
}

/// Whether JSON says less of a value than its RON. It does where there is no type, and it cannot tell
/// `Some(None)` or `Some(())` from `None`.
fn is_verbatim(given: TypedNode<'_>) -> bool {
    let inner = given.required();
    match (inner.form(), inner.named_payload()) {
        (Form::Any, _) => true,
        (Form::Optional(_) | Form::Unit, _) => inner.shape != given.shape,
        // Only the whole variant shows whether it shares its brackets with such a payload.
        (_, Some((_, payload))) => {
            matches!(payload.form(), Form::Any) && payload.spelling().newtypes.is_empty()
        }
        _ => false,
    }
}

/// Collects the parts of `given`, which takes the place of `old` at `steps`, that are written as they are.
fn collect_verbatim<'a>(
    steps: Vec<Step>,
    given: TypedNode<'a>,
    old: Option<TypedNode<'_>>,
    parts: &mut Vec<Verbatim<'a>>,
) {
    if is_verbatim(given) {
        let somes = old.map_or(0, |old| somes_kept(old, given));
        return parts.push(Verbatim {
            steps,
            given,
            is_key: false,
            somes,
        });
    }
    let whole = given.required();
    let to = |step: Step| [&steps[..], &[step]].concat();
    if let Form::Map { key: shape, .. } = whole.form() {
        for (key, _) in whole.node.entries() {
            let (given, mut in_key) = (whole.at(*shape, key), Vec::new());
            collect_verbatim(Vec::new(), given, None, &mut in_key);
            if !in_key.is_empty() {
                let steps = to(Step::Name(whole.name_of(key).into_owned()));
                parts.push(Verbatim {
                    steps,
                    given,
                    is_key: true,
                    somes: 0,
                });
            }
        }
    }
    let inside = match whole.named_payload() {
        Some((name, payload)) => vec![(Step::Name(name.to_owned()), payload)],
        None => whole.parts().collect(),
    };
    for (step, part) in inside {
        // An item need not be the one that had its position.
        let old = old
            .filter(|_| matches!(step, Step::Name(_)))
            .and_then(|old| old.part(&step));
        collect_verbatim(to(step), part, old, parts);
    }
}

/// How many `Some`s the text of `old` shows that its place has.
fn somes_kept(old: TypedNode<'_>, given: TypedNode<'_>) -> usize {
    let layers = std::iter::successors(Some(old), |place| place.inner());
    let somes = layers.filter(|place| {
        matches!(place.form(), Form::Any | Form::Optional(_)) && place.is_explicit_some()
    });
    // A `None` that has no type is an option, unless another variant takes its place.
    let (old, new) = (old.required(), given.required().node);
    let is_option = matches!(old.form(), Form::Any)
        && old.node.is_none()
        && !old.node.document().extensions.implicit_some
        && (new.name().is_none() || new.kind() == NodeKind::Bool);
    somes.count() + usize::from(is_option)
}
