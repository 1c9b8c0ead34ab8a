//! Finds what is written at an offset of a RON file, with its type.

use playbench_core::ProjectPath;
use playbench_core::project::MANIFEST_SCHEMA;
use playbench_core::ron::{Document, Node};
use playbench_core::schema::{Field, Form, Schema, TypedNode};
use playbench_core::{Project, Step};

/// How many values are looked into. Nested unions that no text fits could otherwise take exponential time.
const MAX_VISITS: usize = 500;

/// What stands at the cursor.
#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
    /// The name of a field of `owner`, known or not.
    Field {
        owner: TypedNode<'a>,
        name: Node<'a>,
    },
    /// A key of a map, or the key of a record.
    Key {
        map: Option<TypedNode<'a>>,
        key: TypedNode<'a>,
    },
    /// A value, with the innermost field that it is in.
    Value {
        value: TypedNode<'a>,
        field: Option<&'a Field>,
    },
}

impl<'a> Target<'a> {
    pub(crate) fn node(self) -> Node<'a> {
        match self {
            Self::Field { name, .. } => name,
            Self::Key { key: value, .. } | Self::Value { value, .. } => value.node,
        }
    }

    /// The key or the value, inside any newtypes, `Some` and unions.
    pub(crate) fn value(self) -> Option<TypedNode<'a>> {
        match self {
            Self::Field { .. } => None,
            Self::Key { key: value, .. } | Self::Value { value, .. } => Some(value.required()),
        }
    }
}

/// The text of a RON file of a project, read as that project reads it.
pub(crate) fn parse(
    path: &ProjectPath,
    text: impl Into<std::sync::Arc<String>>,
) -> Option<Document> {
    let mut document = path.has_extension("ron").then(|| Document::parse(text))?;
    document.extensions.implicit_some |= *path == ProjectPath::manifest();
    Some(document)
}

pub(crate) struct Cursor<'a> {
    pub(crate) schema: &'a Schema,
    /// The record that it is in, or the whole manifest.
    pub(crate) record: Node<'a>,
    /// There are several in a union that no branch fits yet: one for each branch.
    pub(crate) targets: Vec<Target<'a>>,
    offset: usize,
    visits: usize,
}

pub(crate) fn touches(node: Node<'_>, offset: usize) -> bool {
    (node.span().start()..=node.span().end()).contains(&offset)
}

pub(crate) fn field_of<'a>(owner: TypedNode<'a>, name: &str) -> Option<&'a Field> {
    match owner.form() {
        Form::Struct { fields, .. } => fields.iter().find(|field| field.name == name),
        _ => None,
    }
}

impl<'a> Cursor<'a> {
    /// `document` is some version of the file at `path`. There is no cursor outside its records.
    pub(crate) fn at(
        project: &'a Project,
        path: &ProjectPath,
        document: &'a Document,
        offset: usize,
    ) -> Option<Self> {
        let (schema, (key, record)) = if *path == ProjectPath::manifest() {
            (&*MANIFEST_SCHEMA, (None, document.root()))
        } else {
            let collection = project.collection_of(path)?;
            let is_there = |(key, record): &(Option<Node<'_>>, _)| {
                key.iter()
                    .chain([record])
                    .any(|node| touches(*node, offset))
            };
            (
                &collection.schema,
                collection.record_nodes(document).find(is_there)?,
            )
        };
        let mut cursor = Self {
            schema,
            record,
            targets: Vec::new(),
            offset,
            visits: 0,
        };
        match key.filter(|key| touches(*key, offset)) {
            Some(key) => cursor.targets.push(Target::Key {
                map: None,
                key: TypedNode::new(schema, schema.key, key),
            }),
            None => cursor.look_into(TypedNode::root(schema, record), None),
        }
        Some(cursor)
    }

    fn look_into(&mut self, value: TypedNode<'a>, field: Option<&'a Field>) {
        self.visits += 1;
        let (node, mut bare) = (value.node, value);
        while let Some(inner) = bare
            .inner()
            .filter(|inner| inner.node.index() == node.index())
        {
            bare = inner;
        }
        let is_inside =
            node.is_container() && (node.head().end()..node.span().end()).contains(&self.offset);
        if !is_inside || self.visits > MAX_VISITS || !self.look_into_parts(bare, field) {
            self.targets.push(Target::Value { value, field });
        }
    }

    /// Returns whether the cursor is at a part.
    fn look_into_parts(&mut self, whole: TypedNode<'a>, field: Option<&'a Field>) -> bool {
        let offset = self.offset;
        if let Some(inner) = whole
            .inner()
            .or(whole.named_payload().map(|(_, payload)| payload))
        {
            let is_there = touches(inner.node, offset);
            if is_there {
                self.look_into(inner, field);
            }
            return is_there;
        }
        if let Form::Union { branches, .. } = whole.form() {
            for branch in branches {
                let mut value = whole.at(branch.shape, whole.node);
                value.is_inline_payload = whole.is_inline_payload;
                self.look_into(value, field);
            }
            return true;
        }
        if !whole.has_parts() {
            return false;
        }
        if let Some((name, _)) = whole.node.entries().find(|(key, _)| touches(*key, offset)) {
            self.targets.push(match whole.form() {
                Form::Map { key, .. } => Target::Key {
                    map: Some(whole),
                    key: whole.at(*key, name),
                },
                _ => Target::Field { owner: whole, name },
            });
            return true;
        }
        let Some((step, part)) = whole.parts().find(|(_, part)| touches(part.node, offset)) else {
            return false;
        };
        let own = match &step {
            Step::Name(name) => field_of(whole, name),
            Step::Index(_) => None,
        };
        self.look_into(part, own.or(field));
        true
    }
}
