//! XML as a tree that can be taken apart, so that whatever is not read is still there.

use std::fmt::{self, Write};
use std::str::FromStr;

use indexmap::IndexMap;
use playbench_core::limits::MAX_NESTING;
use playbench_core::wording::quoted;
use quick_xml::escape::{escape, resolve_xml_entity};
use quick_xml::events::{BytesStart, Event};

/// The most elements of a file. An old map has one for each cell.
const MAX_ELEMENTS: usize = 5_000_000;

/// What is wrong, with its line.
pub(super) type Checked<T> = Result<T, String>;

#[derive(Clone, Debug, Default)]
pub(super) struct Element {
    pub(super) name: String,
    pub(super) attributes: IndexMap<String, String>,
    pub(super) children: Vec<Self>,
    pub(super) text: String,
    line: usize,
}

impl Element {
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    pub(super) fn property(name: &str, value: impl ToString) -> Self {
        Self::new("property")
            .with("name", name)
            .with("value", value)
    }

    /// Reads a file whose outermost element has this name.
    pub(super) fn parse(text: &str, root: &str) -> Checked<Self> {
        let mut reader = quick_xml::Reader::from_str(text);
        let (mut open, mut line, mut counted) = (vec![Self::default()], 1, 0);
        for _ in 0..3 * MAX_ELEMENTS {
            let position = reader.buffer_position() as usize;
            line += text.as_bytes()[counted..position]
                .iter()
                .filter(|byte| **byte == b'\n')
                .count();
            counted = position;
            let invalid =
                |reason: &dyn fmt::Display| format!("line {line}: this is not valid XML: {reason}");
            let event = reader.read_event().map_err(|error| invalid(&error))?;
            if let Event::Start(tag) | Event::Empty(tag) = &event {
                open.push(Self {
                    line,
                    ..Self::of_tag(tag).map_err(|error| invalid(&error))?
                });
            }
            if open.len() > MAX_NESTING {
                return Err(format!(
                    "line {line}: elements nest more than {MAX_NESTING} deep, which is the limit"
                ));
            }
            let closed = matches!(event, Event::End(_) | Event::Empty(_))
                .then(|| open.pop())
                .flatten();
            let is_outermost = open.len() == 1;
            let Some(current) = open.last_mut() else {
                return Err(invalid(&"it closes more than it opens"));
            };
            match event {
                _ if let Some(closed) = closed => current.children.push(closed.trimmed()),
                Event::Text(text) => {
                    current.text += &text.xml10_content().map_err(|error| invalid(&error))?;
                }
                Event::CData(text) => {
                    current.text += &text.xml10_content().map_err(|error| invalid(&error))?;
                }
                Event::GeneralRef(name) => {
                    let character = name
                        .resolve_char_ref()
                        .map_err(|error| invalid(&error))?
                        .map(String::from);
                    let named = || resolve_xml_entity(&name.decode().ok()?).map(str::to_owned);
                    current.text += &character
                        .or_else(named)
                        .ok_or_else(|| invalid(&"it has an unknown entity"))?;
                }
                Event::Eof if !is_outermost => {
                    return Err(format!("line {line}: the file is cut off"));
                }
                Event::Eof => {
                    let only = current
                        .children
                        .pop()
                        .filter(|own| own.name == root && current.children.is_empty());
                    return only.ok_or_else(|| format!("it is no Tiled {root} in XML: in Tiled, save it as .tmx, and tilesets as .tsx"));
                }
                _ => {}
            }
        }
        Err(format!(
            "it has more than {MAX_ELEMENTS} elements, which is the limit"
        ))
    }

    fn of_tag(tag: &BytesStart<'_>) -> Result<Self, quick_xml::Error> {
        let mut element = Self::new(&String::from_utf8_lossy(tag.name().as_ref()));
        // The search for repeated attributes is quadratic.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            let value = attribute.normalized_value(quick_xml::XmlVersion::Implicit1_0)?;
            element.set(&String::from_utf8_lossy(attribute.key.as_ref()), value);
        }
        Ok(element)
    }

    /// Without the space that only indents its children.
    fn trimmed(mut self) -> Self {
        if self.text.trim().is_empty() && !matches!(&*self.name, "property" | "text")
            || !self.children.is_empty()
        {
            self.text.clear();
        }
        self
    }

    /// A message about this element.
    pub(super) fn error(&self, message: impl fmt::Display) -> String {
        match self.get("name").filter(|name| !name.is_empty()) {
            Some(name) => format!(
                "line {}, {} {}: {message}",
                self.line,
                self.name,
                quoted(name)
            ),
            None => format!("line {}, {}: {message}", self.line, self.name),
        }
    }

    pub(super) fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute).map(String::as_str)
    }

    pub(super) fn set(&mut self, attribute: &str, value: impl ToString) {
        self.attributes
            .insert(attribute.to_owned(), value.to_string());
    }

    pub(super) fn with(mut self, attribute: &str, value: impl ToString) -> Self {
        self.set(attribute, value);
        self
    }

    /// Sets an attribute, unless the value is the one that is meant by none.
    pub(super) fn set_unless<T: ToString + PartialEq>(
        &mut self,
        attribute: &str,
        value: T,
        usual: T,
    ) {
        if value != usual {
            self.set(attribute, value);
        }
    }

    pub(super) fn take(&mut self, attribute: &str) -> Option<String> {
        self.attributes.shift_remove(attribute)
    }

    /// Takes these attributes away, if they have these values.
    pub(super) fn drop_usual(&mut self, usual: &[(&str, &str)]) {
        self.attributes
            .retain(|name, value| !usual.contains(&(name, value)));
    }

    /// Takes an attribute that is a number. With no `default`, it must be there.
    pub(super) fn take_number<T: FromStr>(
        &mut self,
        attribute: &str,
        default: Option<T>,
    ) -> Checked<T> {
        let Some(text) = self.take(attribute) else {
            return default.ok_or_else(|| self.error(format_args!("it has no `{attribute}`")));
        };
        let number = text
            .parse()
            .ok()
            .filter(|_| text.parse().is_ok_and(f64::is_finite));
        number.ok_or_else(|| {
            self.error(format_args!(
                "its `{attribute}` cannot be {}",
                quoted(&text)
            ))
        })
    }

    pub(super) fn take_children(&mut self, name: &str) -> Vec<Self> {
        self.children
            .extract_if(.., |child| child.name == name)
            .collect()
    }

    pub(super) fn take_child(&mut self, name: &str) -> Option<Self> {
        let position = self.children.iter().position(|child| child.name == name)?;
        Some(self.children.remove(position))
    }

    /// The value of one of its properties.
    pub(super) fn value_of(&self, property: &str) -> Option<&str> {
        let mut properties = self.children.iter().flat_map(|list| &list.children);
        properties
            .find(|own| own.name == "property" && own.get("name") == Some(property))?
            .get("value")
    }

    /// Takes one of its properties away, and gives the value.
    pub(super) fn take_property(&mut self, property: &str) -> Option<String> {
        let list = self
            .children
            .iter_mut()
            .find(|own| own.name == "properties")?;
        let taken = list
            .children
            .extract_if(.., |own| own.get("name") == Some(property));
        taken.last()?.take("value")
    }

    pub(super) fn around(self, children: Vec<Self>) -> Self {
        Self { children, ..self }
    }

    /// Adds an element of this name around `children`, if there are any.
    pub(super) fn add_list(&mut self, name: &str, children: Vec<Self>) {
        if !children.is_empty() {
            self.children.push(Self::new(name).around(children));
        }
    }

    pub(super) fn is_bare(&self) -> bool {
        self.attributes.is_empty() && self.children.is_empty() && self.text.is_empty()
    }

    /// The text of a file that holds it.
    pub(super) fn to_file(&self) -> String {
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{self:#}\n")
    }

    fn write(&self, out: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        write!(out, "<{}", self.name)?;
        for (name, value) in &self.attributes {
            let value = escape(value.as_str())
                .replace('\n', "&#10;")
                .replace('\r', "&#13;")
                .replace('\t', "&#9;");
            // What is on one line is kept in a RON string, where a double quote would need an escape.
            let quote = if out.alternate() { '"' } else { '\'' };
            write!(out, " {name}={quote}{value}{quote}")?;
        }
        if self.children.is_empty() && self.text.is_empty() {
            return out.write_str("/>");
        }
        write!(
            out,
            ">{}",
            escape(self.text.as_str()).replace('\r', "&#13;")
        )?;
        let is_indented = out.alternate() && !self.children.is_empty();
        for child in &self.children {
            if is_indented {
                write!(out, "\n{:1$}", "", depth + 1)?;
            }
            child.write(out, depth + 1)?;
        }
        if is_indented {
            write!(out, "\n{:depth$}", "")?;
        }
        out.write_str("</")?;
        out.write_str(&self.name)?;
        out.write_char('>')
    }
}

/// On one line, or with `{:#}` indented.
impl fmt::Display for Element {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(out, 0)
    }
}
