//! The screens on the way to an online match: where the lobby is, its rooms, and the wait.

use std::net::SocketAddr;

use egui::{Align2, Key, Rect};
use playbench_net::{MatchRequest, Name, OnlineError, OnlineStatus, RoomEntry, RoomError};
use playbench_ui::Icon;

use super::{Choice, wording};
use crate::window::{ButtonStyle, Canvas, TextField, Word};

const WIDTH: f32 = 340.0;
const LONGEST_ADDRESS: usize = 260;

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
    pub(super) trouble: Option<OnlineError>,
}

/// A row of the column in the middle, `down` units under the top of `room`.
fn row(canvas: &Canvas<'_>, room: Rect, down: f32, height: f32) -> Rect {
    canvas.row(room, down, [WIDTH, height])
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
            trouble: None,
        }
    }

    pub(super) fn nickname(&self, language: &str) -> Name {
        self.nickname
            .parse()
            .or_else(|_| wording::anonymous(language).parse())
            .expect("that is a name")
    }

    /// With no `status`, no lobby has been asked.
    pub(super) fn show(
        &mut self,
        canvas: &mut Canvas<'_>,
        status: Option<&OnlineStatus>,
        is_hosting: bool,
    ) -> Option<Choice> {
        let top = canvas.top_bar(canvas.word(Word::Online));
        let (chosen, way_back) = match status {
            None => (self.form(canvas, top.room, is_hosting), Choice::ComeBack),
            Some(OnlineStatus::Browsing { rooms, refusal }) => (
                self.lobby(canvas, top.room, rooms, refusal.as_ref()),
                Choice::HangUp,
            ),
            Some(status @ OnlineStatus::Waiting { .. }) => (
                self.wait(canvas, top.room, status)
                    .then_some(Choice::Withdraw),
                Choice::Withdraw,
            ),
            Some(status) => (
                self.wait(canvas, top.room, status)
                    .then_some(Choice::HangUp),
                Choice::HangUp,
            ),
        };
        chosen.or(top.is_leaving.then_some(way_back))
    }

    fn form(&mut self, canvas: &Canvas<'_>, room: Rect, is_hosting: bool) -> Option<Choice> {
        let steps = usize::from(canvas.is_pressed(&[Key::Tab, Key::ArrowDown]))
            + 2 * usize::from(canvas.is_pressed(&[Key::ArrowUp]));
        self.cursor =
            [Cursor::Nickname, Cursor::Address, Cursor::Host][(self.cursor as usize + steps) % 3];
        let nickname = TextField {
            name: canvas.say("Your nickname", "내 별명"),
            hint: wording::anonymous(canvas.language),
            longest: Name::MAX_LENGTH,
        };
        let address = TextField {
            name: canvas.say("The lobby's address", "로비 주소"),
            hint: canvas.say("Ask whoever hosts it", "로비를 연 사람에게 물어보세요"),
            longest: LONGEST_ADDRESS,
        };
        for (down, cursor, field, text) in [
            (8.0, Cursor::Nickname, nickname, &mut self.nickname),
            (72.0, Cursor::Address, address, &mut self.address),
        ] {
            canvas.text(
                row(canvas, room, down, 18.0),
                Align2::LEFT_CENTER,
                field.name,
                13.0,
                canvas.palette.faint(),
            );
            if canvas.field(
                row(canvas, room, down + 20.0, 34.0),
                &field,
                text,
                cursor == self.cursor,
            ) {
                self.cursor = cursor;
            }
        }
        let has_address = !self.address.trim().is_empty();
        let is_connected = canvas.button(
            row(canvas, room, 142.0, 40.0),
            canvas.say("Connect", "접속"),
            ButtonStyle::main_if(self.cursor != Cursor::Host).only_if(has_address),
        );
        let is_hosted = canvas.button(
            row(canvas, room, 192.0, 36.0),
            if is_hosting {
                canvas.say("Back to the lobby that you host", "내가 연 로비로 돌아가기")
            } else {
                canvas.say("Host on this machine", "이 컴퓨터에서 로비 열기")
            },
            ButtonStyle::main_if(self.cursor == Cursor::Host),
        );
        let (words, color) = match &self.trouble {
            Some(trouble) => (wording::trouble(canvas, trouble), canvas.palette.accent),
            None => (
                wording::hosting_hint(canvas).to_owned(),
                canvas.palette.faint(),
            ),
        };
        canvas.paragraph(
            row(canvas, room, 242.0, 136.0),
            Align2::CENTER_TOP,
            &words,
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

    /// The address to pass on, with a button that copies it. Returns the room under that.
    fn invitation(&self, canvas: &Canvas<'_>, room: Rect) -> Rect {
        let Some((address, others)) = self.hosted_at.split_first() else {
            return room;
        };
        let card = row(canvas, room, 0.0, 44.0);
        canvas.fill(card, 9.0, canvas.palette.card.gamma_multiply(0.5));
        let line = |down, height| {
            canvas.place(card, Align2::LEFT_TOP, [12.0, down], [WIDTH - 60.0, height])
        };
        let caption = if address.ip().is_loopback() {
            canvas.say(
                "This machine is on no network. Here, connect to",
                "네트워크가 없어요. 이 컴퓨터에서 접속할 주소",
            )
        } else {
            canvas.say(
                "Friends on your network connect to",
                "같은 네트워크의 친구가 접속할 주소",
            )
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
            label.on_hover_text(format!(
                "{} {}",
                canvas.say("Or:", "또는:"),
                Vec::from_iter(others.iter().map(SocketAddr::to_string)).join(", ")
            ));
        }
        let button = canvas.place(card, Align2::RIGHT_CENTER, [-7.0, -1.0], [34.0, 28.0]);
        if canvas.icon_button(
            button,
            Icon::Copy,
            canvas.say("Copy the address", "주소 복사"),
            ButtonStyle::Plain,
        ) {
            canvas.ui.copy_text(address.to_string());
        }
        room.with_min_y(card.bottom() + 8.0 * canvas.unit)
    }

    fn lobby(
        &mut self,
        canvas: &mut Canvas<'_>,
        room: Rect,
        rooms: &[RoomEntry],
        refusal: Option<&RoomError>,
    ) -> Option<Choice> {
        let room = self.invitation(canvas, room);
        let (line, hint) = (
            row(canvas, room, 54.0, 34.0),
            canvas.say("Name of a room", "방 이름"),
        );
        let field = TextField {
            name: hint,
            hint,
            longest: Name::MAX_LENGTH,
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
            row(canvas, room, 2.0, 40.0),
            canvas.say("Quick match", "빠른 대전"),
            ButtonStyle::Main,
        );
        let button = |right, words| {
            canvas.button(
                canvas.place(line, Align2::RIGHT_TOP, [right, 0.0], [74.0, 32.0]),
                words,
                ButtonStyle::Plain.only_if(name.is_some()),
            )
        };
        let (is_created, is_joined) = (
            button(-80.0, canvas.say("Create", "만들기")),
            button(0.0, canvas.say("Join", "참가")),
        );
        let mut request = match name {
            _ if is_quick => Some(MatchRequest::Quick),
            Some(name) if is_created => Some(MatchRequest::Create(name)),
            Some(name) if is_joined => Some(MatchRequest::Join(name)),
            name => {
                is_entered.then(|| name.map_or(MatchRequest::Quick, MatchRequest::JoinOrCreate))
            }
        };
        let (words, color) = match refusal {
            Some(refusal) => (wording::refusal(canvas, refusal), canvas.palette.accent),
            None if rooms.is_empty() => (
                canvas
                    .say("There is no room yet", "아직 방이 없어요")
                    .to_owned(),
                canvas.palette.faint(),
            ),
            None => (
                canvas
                    .say("Click a room to join it", "방을 눌러 참가하세요")
                    .to_owned(),
                canvas.palette.faint(),
            ),
        };
        let (words, color, height) = match &self.trouble {
            Some(trouble) => (
                wording::trouble(canvas, trouble),
                canvas.palette.accent,
                66.0,
            ),
            None => (words, color, 18.0),
        };
        canvas.paragraph(
            row(canvas, room, 99.0, height),
            Align2::CENTER_TOP,
            &words,
            13.0,
            color,
        );
        let list = room
            .with_min_y(room.top() + (106.0 + height) * canvas.unit)
            .shrink2(egui::Vec2::X * (room.width() - (WIDTH + 24.0) * canvas.unit).max(0.0) / 2.0);
        canvas.cards(list, rooms.len(), [WIDTH, 36.0], |canvas, index, rect| {
            let RoomEntry {
                name,
                owner,
                is_full,
            } = &rooms[index];
            let look = ButtonStyle::Plain.only_if(!is_full);
            if canvas.card(rect, name.as_str(), look).clicked() {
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
                canvas.color_on(look),
            );
            canvas.text(
                right,
                Align2::RIGHT_CENTER,
                if *is_full {
                    canvas.say("full", "가득 참")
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
    fn wait(&self, canvas: &Canvas<'_>, room: Rect, status: &OnlineStatus) -> bool {
        self.invitation(canvas, room);
        let [heading, words] = wording::wait(canvas, status);
        canvas.heading(canvas.centred([0.0, -40.0], [WIDTH, 34.0]), &heading, 24.0);
        canvas.label(
            canvas.centred([0.0, -4.0], [WIDTH, 22.0]),
            Align2::CENTER_CENTER,
            &words,
            15.0,
            canvas.palette.faint(),
        );
        canvas.button(
            canvas.centred([0.0, 56.0], [160.0, 36.0]),
            canvas.say("Cancel", "취소"),
            ButtonStyle::Plain,
        )
    }
}
