//! Gives each path of an asset the one spelling that opens the exported file on every system.

use std::collections::{BTreeMap, HashMap};
use std::mem::take;

use playbench_core::schema::{Form, Schema, ShapeId};
use playbench_core::{Project, ProjectPath, Step};
use serde_json::Value as Json;

use super::ExportError;

/// Rewrites the paths in `value`, keys too, with `/` between plain names and composed accents.
/// It adds each to `named` as it was written. With no `project`, any `#` starts a label.
pub(super) fn normalize_asset_paths(
    project: Option<&Project>,
    schema: &Schema,
    shape: ShapeId,
    value: &mut Json,
    named: &mut Vec<ProjectPath>,
) -> Result<(), ExportError> {
    let (mut strings, mut keys_by_map) = (Vec::new(), BTreeMap::<_, HashMap<_, _>>::new());
    schema.walk(shape, value, &mut |part| {
        if let (Form::String { role, .. }, Some(written)) = (part.form, part.value.as_str())
            && let Some((path, label)) = match project {
                Some(project) => project.named_file(role, written),
                None => role.path_of(written, |_| false).ok().flatten(),
            }
        {
            let normal = role.text_of(&path.composed()) + label;
            named.push(path);
            match part.steps {
                _ if normal == written => {}
                [map @ .., _] if part.is_key => {
                    let keys = keys_by_map.entry(map.to_vec()).or_default();
                    keys.insert(written.to_owned(), normal);
                }
                steps => strings.push((steps.to_vec(), normal)),
            }
        }
    });
    for (steps, normal) in strings {
        *part_at(value, &steps) = normal.into();
    }
    // In reverse, what lies under a key is changed before the key is.
    for (steps, mut keys) in keys_by_map.into_iter().rev() {
        let Json::Object(entries) = part_at(value, &steps) else {
            continue;
        };
        for (key, entry) in take(entries) {
            let key = keys.remove(&key).unwrap_or(key);
            if entries.insert(key.clone(), entry).is_some() {
                return Err(ExportError::RepeatedKey(key));
            }
        }
    }
    Ok(())
}

fn part_at<'a>(value: &'a mut Json, steps: &[Step]) -> &'a mut Json {
    steps.iter().fold(value, |value, step| match step {
        Step::Name(name) => &mut value[name],
        Step::Index(index) => &mut value[index],
    })
}
