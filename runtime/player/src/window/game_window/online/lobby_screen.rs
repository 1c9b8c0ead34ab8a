//! The screens on the way to an online match: where the lobby is, its rooms, and the wait.

use std::net::SocketAddr;

use egui::{Align2, Key, Rect};
use playbench_net::{MatchRequest, Name, OnlineError, OnlineStatus, RoomEntry, RoomError};
use playbench_ui::Icon;

use super::{Choice, wording};
use crate::window::{ButtonStyle, Canvas, TextField};

const WIDTH: f32 = 340.0;
const MAX_ADDRESS_CHARS: usize = 260;

/// What the keys go to in the form.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cursor {
    Nickname,
    Address,
    Host,
}

pub(super) struct LobbyScreen {
    pub(super) nickname: String,
    pub(super) address: String,
    room: String,
    cursor: Cursor,
    /// The addresses to pass on, while this machine hosts the lobby.
    pub(super) hosted_at: Vec<SocketAddr>,
    pub(super) error: Option<OnlineError>,
}

/// A row of the column in the middle, `down` units under the top of `area`.
fn row(canvas: &Canvas<'_>, area: Rect, down: f32, height: f32) -> Rect {
    canvas.row(area, down, [WIDTH, height])
}

impl LobbyScreen {
    pub(super) fn new(nickname: String, address: String) -> Self {
        Self {
            cursor: if nickname.is_empty() {
                Cursor::Nickname
            } else {
                Cursor::Address
            },
            nickname,
            address,
            room: String::new(),
            hosted_at: Vec::new(),
            error: None,
        }
    }

    /// What has been typed, or else `default`, unless a translator has made that no name.
    pub(super) fn nickname(&self, default: &str) -> Name {
        [self.nickname.as_str(), default, "?"]
            .into_iter()
            .find_map(|name| name.parse().ok())
            .expect("the last is a name")
    }

    /// With no `status`, no lobby has been asked.
    pub(super) fn show(
        &mut self,
        canvas: &mut Canvas<'_>,
        status: Option<&OnlineStatus>,
        is_hosting: bool,
    ) -> Option<Choice> {
        let top = canvas.top_bar(canvas.word("common-online"));
        let (chosen, back) = match status {
            None => (self.form(canvas, top.body, is_hosting), Choice::GoOffline),
            Some(OnlineStatus::Browsing { rooms, refusal }) => (
                self.lobby(canvas, top.body, rooms, refusal.as_ref()),
                Choice::Disconnect,
            ),
            Some(status @ OnlineStatus::Waiting { .. }) => (
                self.wait(canvas, top.body, status)
                    .then_some(Choice::Withdraw),
                Choice::Withdraw,
            ),
            Some(status) => (
                self.wait(canvas, top.body, status)
                    .then_some(Choice::Disconnect),
                Choice::Disconnect,
            ),
        };
        chosen.or(top.is_leaving.then_some(back))
    }

    fn form(&mut self, canvas: &Canvas<'_>, area: Rect, is_hosting: bool) -> Option<Choice> {
        let steps = usize::from(canvas.is_pressed(&[Key::Tab, Key::ArrowDown]))
            + 2 * usize::from(canvas.is_pressed(&[Key::ArrowUp]));
        self.cursor =
            [Cursor::Nickname, Cursor::Address, Cursor::Host][(self.cursor as usize + steps) % 3];
        let nickname = TextField {
            name: canvas.word("online-nickname"),
            hint: canvas.word("online-default-nickname"),
            max_chars: Name::MAX_LENGTH,
        };
        let address = TextField {
            name: canvas.word("online-address"),
            hint: canvas.word("online-address-hint"),
            max_chars: MAX_ADDRESS_CHARS,
        };
        for (down, cursor, field, text) in [
            (8.0, Cursor::Nickname, nickname, &mut self.nickname),
            (72.0, Cursor::Address, address, &mut self.address),
        ] {
            canvas.text(
                row(canvas, area, down, 18.0),
                Align2::LEFT_CENTER,
                field.name,
                13.0,
                canvas.palette.faint(),
            );
            if canvas.field(
                row(canvas, area, down + 20.0, 34.0),
                &field,
                text,
                cursor == self.cursor,
            ) {
                self.cursor = cursor;
            }
        }
        let has_address = !self.address.trim().is_empty();
        let is_connected = canvas.button(
            row(canvas, area, 142.0, 40.0),
            canvas.word("online-connect"),
            ButtonStyle::main_if(self.cursor != Cursor::Host).only_if(has_address),
        );
        let is_hosted = canvas.button(
            row(canvas, area, 192.0, 36.0),
            if is_hosting {
                canvas.word("online-back-to-own-lobby")
            } else {
                canvas.word("online-host")
            },
            ButtonStyle::main_if(self.cursor == Cursor::Host),
        );
        let (text, color) = match &self.error {
            Some(error) => (wording::online_error(canvas, error), canvas.palette.accent),
            None => (
                canvas.word("online-hosting-hint").to_owned(),
                canvas.palette.faint(),
            ),
        };
        canvas.paragraph(
            row(canvas, area, 242.0, 136.0),
            Align2::CENTER_TOP,
            &text,
            13.0,
            color,
        );
        let entered = canvas.is_pressed(&[Key::Enter]).then_some(self.cursor);
        match entered {
            _ if is_connected => Some(Choice::Connect),
            _ if is_hosted => Some(Choice::Host),
            Some(Cursor::Host) => Some(Choice::Host),
            Some(_) if has_address => Some(Choice::Connect),
            Some(_) => {
                self.cursor = Cursor::Address;
                None
            }
            None => None,
        }
    }

    /// The address to pass on, with a button that copies it. Returns the area under that.
    fn invitation(&self, canvas: &Canvas<'_>, area: Rect) -> Rect {
        let Some((address, others)) = self.hosted_at.split_first() else {
            return area;
        };
        let card = row(canvas, area, 0.0, 44.0);
        canvas.fill(card, 9.0, canvas.palette.card.gamma_multiply(0.5));
        let line = |down, height| {
            canvas.place(card, Align2::LEFT_TOP, [12.0, down], [WIDTH - 60.0, height])
        };
        let caption = if address.ip().is_loopback() {
            canvas.word("online-own-address-offline")
        } else {
            canvas.word("online-own-address")
        };
        canvas.text(
            line(3.0, 16.0),
            Align2::LEFT_CENTER,
            caption,
            11.0,
            canvas.palette.faint(),
        );
        canvas.text(
            line(19.0, 22.0),
            Align2::LEFT_CENTER,
            &address.to_string(),
            17.0,
            canvas.palette.accent,
        );
        let label = canvas.name(line(19.0, 22.0), &address.to_string());
        if !others.is_empty() {
            let addresses = Vec::from_iter(others.iter().map(SocketAddr::to_string)).join(", ");
            label.on_hover_text(
                canvas.format_word("online-other-addresses", &[("addresses", &addresses)]),
            );
        }
        let button = canvas.place(card, Align2::RIGHT_CENTER, [-7.0, -1.0], [34.0, 28.0]);
        if canvas.icon_button(
            button,
            Icon::Copy,
            canvas.word("online-copy-the-address"),
            ButtonStyle::Plain,
        ) {
            canvas.ui.copy_text(address.to_string());
        }
        area.with_min_y(card.bottom() + 8.0 * canvas.unit)
    }

    fn lobby(
        &mut self,
        canvas: &mut Canvas<'_>,
        area: Rect,
        rooms: &[RoomEntry],
        refusal: Option<&RoomError>,
    ) -> Option<Choice> {
        let area = self.invitation(canvas, area);
        let line = row(canvas, area, 54.0, 34.0);
        let hint = canvas.word("online-room-name");
        let field = TextField {
            name: hint,
            hint,
            max_chars: Name::MAX_LENGTH,
        };
        canvas.field(
            line.with_max_x(line.right() - 160.0 * canvas.unit),
            &field,
            &mut self.room,
            true,
        );
        let name = self.room.parse::<Name>().ok();
        let is_entered = canvas.is_pressed(&[Key::Enter]);
        let is_quick = canvas.button(
            row(canvas, area, 2.0, 40.0),
            canvas.word("online-quick-match"),
            ButtonStyle::Main,
        );
        let button = |right, text| {
            canvas.button(
                canvas.place(line, Align2::RIGHT_TOP, [right, 0.0], [74.0, 32.0]),
                text,
                ButtonStyle::Plain.only_if(name.is_some()),
            )
        };
        let is_created = button(-80.0, canvas.word("online-create"));
        let is_joined = button(0.0, canvas.word("online-join"));
        let mut request = match name {
            _ if is_quick => Some(MatchRequest::Quick),
            Some(name) if is_created => Some(MatchRequest::Create(name)),
            Some(name) if is_joined => Some(MatchRequest::Join(name)),
            name => {
                is_entered.then(|| name.map_or(MatchRequest::Quick, MatchRequest::JoinOrCreate))
            }
        };
        let (text, color) = match refusal {
            Some(refusal) => (wording::room_error(canvas, refusal), canvas.palette.accent),
            None if rooms.is_empty() => (
                canvas.word("online-no-rooms").to_owned(),
                canvas.palette.faint(),
            ),
            None => (
                canvas.word("online-rooms-hint").to_owned(),
                canvas.palette.faint(),
            ),
        };
        let (text, color, height) = match &self.error {
            Some(error) => (
                wording::online_error(canvas, error),
                canvas.palette.accent,
                66.0,
            ),
            None => (text, color, 18.0),
        };
        canvas.paragraph(
            row(canvas, area, 99.0, height),
            Align2::CENTER_TOP,
            &text,
            13.0,
            color,
        );
        let list = area
            .with_min_y(area.top() + (106.0 + height) * canvas.unit)
            .shrink2(egui::Vec2::X * (area.width() - (WIDTH + 24.0) * canvas.unit).max(0.0) / 2.0);
        canvas.cards(list, rooms.len(), [WIDTH, 36.0], |canvas, index, rect| {
            let RoomEntry {
                name,
                owner,
                is_full,
            } = &rooms[index];
            let style = ButtonStyle::Plain.only_if(!is_full);
            if canvas.card(rect, name.as_str(), style).clicked() {
                request = Some(MatchRequest::Join(name.clone()));
            }
            let (left, right) = rect
                .shrink2(egui::Vec2::X * 12.0 * canvas.unit)
                .split_left_right_at_fraction(0.6);
            canvas.text(
                left,
                Align2::LEFT_CENTER,
                name.as_str(),
                16.0,
                canvas.color_on(style),
            );
            canvas.text(
                right,
                Align2::RIGHT_CENTER,
                if *is_full {
                    canvas.word("online-full")
                } else {
                    owner.as_str()
                },
                13.0,
                canvas.palette.faint(),
            );
        });
        request.map(Choice::MatchRequest)
    }

    /// Returns whether the player wants to wait no longer.
    fn wait(&self, canvas: &Canvas<'_>, area: Rect, status: &OnlineStatus) -> bool {
        self.invitation(canvas, area);
        let [heading, text] = wording::wait(canvas, status);
        canvas.heading(canvas.centred([0.0, -40.0], [WIDTH, 34.0]), &heading, 24.0);
        canvas.label(
            canvas.centred([0.0, -4.0], [WIDTH, 22.0]),
            Align2::CENTER_CENTER,
            &text,
            15.0,
            canvas.palette.faint(),
        );
        canvas.button(
            canvas.centred([0.0, 56.0], [160.0, 36.0]),
            canvas.word("online-cancel"),
            ButtonStyle::Plain,
        )
    }
}
