//! Placing, moving, copying and deleting a level's entities.

use std::collections::{HashMap, HashSet};

use egui::{Event, Response, Ui};
use playbench_core::entities::{Entity, EntityField, free_entity_id};
use playbench_core::schema::Role;
use serde_json::Value as Json;

use super::entity_panel::new_entity;
use super::entity_shapes::{destination, screen_rect};
use super::level::{Level, shift_entity};
use super::placement::GridPlacement;
use super::{PaintTarget, Painter, has_keys};
use crate::canvas::{Camera, Handle, Surface};
use crate::context::PartCommand;

impl Painter {
    fn selected<'a>(&self, level: &Level<'a>) -> Vec<Entity<'a>> {
        level
            .entities
            .iter()
            .filter(|own| self.handles.selected.contains(&own.address))
            .cloned()
            .collect()
    }

    /// Follows the pointer and the keys while they are for entities.
    pub(super) fn edit_entities<'a>(
        &mut self,
        ui: &Ui,
        canvas: &Response,
        target: &mut PaintTarget<'a>,
        holder: EntityField<'a>,
        placement: GridPlacement,
    ) {
        let level = target.level.clone();
        let mut free = Vec::from_iter(
            level
                .entities
                .iter()
                .filter(|own| target.is_free(&own.holder.field.name)),
        );
        // The smallest are on top, so that each can be reached.
        free.sort_by_cached_key(|own| -screen_rect(own, &level, placement).area() as i64);
        let handle = |entity: &&Entity<'_>| {
            let (position, units) = (entity.position(), entity.units_per_cell(level.cell_size));
            Handle {
                address: entity.address.clone(),
                name: format!("Entity {}", entity.address.path()),
                position: [0, 1].map(|axis| position[axis] / units[axis]),
                rect: screen_rect(entity, &level, placement),
            }
        };
        let handles = Vec::from_iter(free.iter().map(handle));
        let is_fine = |own: &Entity<'_>| !own.is_whole || own.holder.options.is_in_pixels;
        let step = match ui.input(|input| input.modifiers.alt) {
            _ if !self.selected(&level).iter().all(is_fine) => [1.0; 2],
            true => level.cell_size.map(|pixels| 1.0 / f64::from(pixels)),
            false => [0.5; 2],
        };
        let reach = placement.bounds().shrink(1.0);
        let surface = Surface {
            canvas,
            to_screen: placement.to_screen(),
            step,
            reach,
            selects_by_drag: true,
        };
        let events = self.handles.show(ui, target.context, &surface, &handles);
        let mut moved = Vec::new();
        for &(index, to) in &events.moves {
            let (mut entity, from) = (free[index].clone(), handles[index].position);
            shift_entity(
                &mut entity,
                [to[0] - from[0], to[1] - from[1]],
                level.cell_size,
            );
            moved.push(entity);
        }
        if !moved.is_empty() {
            moved.sort_by(|a, b| a.address.cmp(&b.address));
            target.context.edit(
                &format!("Move {}", described(&moved)),
                events.gesture,
                |edit| edit.set_entities(&moved),
            );
        }
        let project = target.context.project();
        for (entity, response) in free.iter().zip(&events.responses) {
            if response.secondary_clicked() {
                (self.handles.selected, self.command) =
                    (vec![entity.address.clone()], Some(PartCommand::Remove));
            } else if response.clicked() {
                target.choices.entities = Some(entity.holder.field.name.clone());
            }
            if let Some(other) = destination(&project, &level.record.collection().schema, entity)
                .filter(|_| response.double_clicked())
            {
                target.context.open_record(other);
            }
        }
        let is_plain_click = canvas.clicked()
            && !Camera::is_panning(ui)
            && ui.input(|input| !input.modifiers.shift && !input.modifiers.command);
        if let Some(pointer) = canvas
            .interact_pointer_pos()
            .filter(|at| is_plain_click && placement.bounds().contains(*at))
        {
            self.place(target, holder, placement.point_from_screen(pointer), step);
        }
        if events.deletes {
            self.command = Some(PartCommand::Remove);
        }
        if has_keys(ui, target.context, canvas) {
            self.read_entity_clipboard(ui, target);
        }
        let mut selected = self.selected(&level);
        match self.command.take() {
            Some(PartCommand::Remove) => self.delete(target, &selected),
            Some(PartCommand::Duplicate) => {
                for entity in &mut selected {
                    let is_at_edge =
                        entity.bounds(level.cell_size)[1][0] + 1.0 > level.size[0] as f64;
                    shift_entity(
                        entity,
                        [if is_at_edge { -1.0 } else { 1.0 }, 0.0],
                        level.cell_size,
                    );
                }
                self.add(target, "Duplicate", selected);
            }
            None => {}
        }
    }

    fn place<'a>(
        &mut self,
        target: &mut PaintTarget<'a>,
        holder: EntityField<'a>,
        point: [f64; 2],
        step: [f64; 2],
    ) {
        let (project, name) = (target.context.project(), &holder.field.name);
        if !target.may_change(name) {
            return;
        }
        let only = target
            .level
            .entities
            .iter()
            .find(|own| !holder.is_list && own.holder.field.name == *name)
            .cloned();
        let Some(mut entity) = only.or_else(|| {
            new_entity(
                &project,
                &target.level,
                holder,
                target.kind_for(holder).as_deref(),
            )
        }) else {
            return target
                .context
                .show_error(format!("That kind of {name} has no position"));
        };
        let (units, step) = (
            entity.units_per_cell(target.level.cell_size),
            step.map(|step| step.min(0.5)),
        );
        let snapped = |axis: usize| {
            if entity.is_in_cell() {
                point[axis].floor()
            } else {
                (point[axis] / step[axis]).round() * step[axis]
            }
        };
        entity.set_position([0, 1].map(|axis| snapped(axis) * units[axis]));
        self.add(target, "Place", vec![entity]);
    }

    /// Adds entities to their fields, and selects them. Each gets an id of its own, and the links among them follow.
    fn add(&mut self, target: &mut PaintTarget<'_>, verb: &str, mut entities: Vec<Entity<'_>>) {
        let (level, schema) = (&target.level, &target.level.record.collection().schema);
        let replaced = Vec::from_iter(
            entities
                .iter()
                .filter(|own| !own.holder.is_list)
                .map(|own| own.holder.field.shape),
        );
        let staying = level
            .entities
            .iter()
            .filter(|own| !replaced.contains(&own.holder.field.shape));
        let mut taken =
            HashSet::<_>::from_iter(staying.filter_map(|own| Some(own.id()?.1.to_owned())));
        let mut renamed = HashMap::new();
        for entity in &mut entities {
            if let Some((field, old)) = entity
                .id_field()
                .zip(entity.id().map(|(_, id)| id.to_owned()))
                && !taken.insert(old.clone())
                && (field == "id" || schema.has_role(&Role::Link))
            {
                let id = free_entity_id(&old, |id| taken.contains(id));
                entity.set_field(field, id.as_str().into());
                taken.insert(id.clone());
                renamed.insert(old, id);
            }
        }
        let (record, mut added) = (level.record.address(), Vec::new());
        let is_made =
            target
                .context
                .edit(&format!("{verb} {}", described(&entities)), None, |edit| {
                    for mut entity in entities {
                        entity.relink(schema, |id| renamed.get(id).cloned());
                        let (name, field) = (
                            &entity.holder.field.name,
                            record.field(&entity.holder.field.name),
                        );
                        if entity.holder.is_list {
                            let count = edit
                                .project()
                                .find(&record)?
                                .field(name)
                                .and_then(|list| Some(list.as_array()?.len()));
                            match count {
                                Some(count) => edit.insert(&field, count, &entity.value)?,
                                None => edit.set(&field, &vec![entity.value].into())?,
                            }
                            added.push(field.item(count.unwrap_or(0)));
                        } else {
                            edit.set(&field, &entity.value)?;
                            added.push(field);
                        }
                    }
                    Ok(())
                });
        if is_made {
            self.handles.selected = added;
        }
    }

    fn delete(&mut self, target: &mut PaintTarget<'_>, entities: &[Entity<'_>]) {
        let addresses = entities.iter().rev().map(|own| (own.address.clone(), None));
        if target
            .context
            .edit(&format!("Delete {}", described(entities)), None, |edit| {
                edit.set_all(addresses)
            })
        {
            self.handles.selected.clear();
        }
    }

    /// Entities are copied as JSON, in a list under the name of each field. So they can be pasted in another level.
    fn read_entity_clipboard(&mut self, ui: &Ui, target: &mut PaintTarget<'_>) {
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Copy | Event::Cut if !self.handles.selected.is_empty() => {
                    let selected = self.selected(&target.level);
                    let lists =
                        selected.chunk_by(|a, b| a.holder.field.name == b.holder.field.name);
                    let lists = lists.map(|list| {
                        (
                            &list[0].holder.field.name,
                            Json::from_iter(list.iter().map(|own| own.value.clone())),
                        )
                    });
                    ui.copy_text(Json::from_iter(lists).to_string());
                    self.command = (event == Event::Cut).then_some(PartCommand::Remove);
                }
                Event::Paste(text) => match read_entities(&target.level, &text) {
                    Ok(mut entities) => {
                        let cell_size = target.level.cell_size;
                        let starts = |axis: usize| {
                            entities
                                .iter()
                                .map(move |own| own.bounds(cell_size)[0][axis].floor())
                        };
                        let by = self.hovered.map(|cell| {
                            [0, 1].map(|axis| {
                                cell[axis] as f64 - starts(axis).fold(f64::MAX, f64::min)
                            })
                        });
                        for entity in &mut entities {
                            shift_entity(entity, by.unwrap_or_default(), cell_size);
                        }
                        self.add(target, "Paste", entities);
                    }
                    Err(reason) => target.context.show_error(format!(
                        "The clipboard holds no entities of this level's kinds: {reason}"
                    )),
                },
                _ => {}
            }
        }
    }
}

fn described(entities: &[Entity<'_>]) -> String {
    match entities {
        [only] => format!("one of {}", only.holder.field.name),
        _ => format!("{} entities", entities.len()),
    }
}

fn read_entities<'a>(level: &Level<'a>, text: &str) -> Result<Vec<Entity<'a>>, String> {
    let lists: HashMap<String, Vec<Json>> =
        serde_json::from_str(text).map_err(|_| "copy some first")?;
    let (collection, mut entities) = (level.record.collection(), Vec::new());
    let holders = collection.entity_fields();
    if let Some(name) = lists
        .keys()
        .find(|name| holders.iter().all(|own| own.field.name != **name))
    {
        return Err(format!("it has no {name}"));
    }
    for holder in holders {
        for value in lists.get(&holder.field.name).into_iter().flatten() {
            let value = collection
                .schema
                .validate(holder.item, value)
                .map_err(|error| error.to_string())?;
            let address = level.record.address().field(&holder.field.name);
            entities.push(
                Entity::new(&collection.schema, holder, address, value)
                    .ok_or("one has no position")?,
            );
        }
    }
    Ok(entities)
}
