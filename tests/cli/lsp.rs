//! The language server, message by message. `editors/neovim` tests it with a real client.

use std::path::PathBuf;

use playbench_testing::language_client::{LanguageClient, uri};
use serde_json::{Value as Json, json};

use crate::sandbox::*;

const SCHEMA: &str = r##"{
    "type": "object", "additionalProperties": false, "required": ["id", "price"],
    "properties": {
        "id": {"type": "string"},
        "was": {"type": "array", "items": {"type": "string"}, "default": []},
        "name": {"x-kind": "text", "default": {}},
        "price": {"type": "integer", "minimum": 0, "maximum": 99, "description": "In *coins*."},
        "rarity": {"enum": ["Common", "Rare"], "default": "Common"},
        "art": {"type": ["string", "null"], "x-kind": "art"},
        "needs": {"type": "array", "items": {"x-ref": "items"}, "default": []},
        "effect": {"default": "Glow", "oneOf": [
            {"const": "Glow"},
            {"properties": {"Damage": {"properties": {"amount": {"type": "integer"}}, "required": ["amount"]}}}
        ]}
    }
}"##;
const OTHERS: &str =
    "\u{feff}[(id: \"돌\", price: 1), (id: \"gem\", was: [\"jewel\"], price: 2, needs: [\"돌\"])]";

struct Session {
    sandbox: Sandbox,
    client: LanguageClient,
    file: PathBuf,
    text: String,
}

fn position(before: &str) -> Json {
    json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count()})
}

/// The text after edits whose columns count UTF-16.
fn edited(text: &str, edits: &[Json]) -> String {
    let mut offsets = text
        .char_indices()
        .map(|(at, _)| at)
        .chain([text.len()])
        .rev()
        .peekable();
    let mut result = text.to_owned();
    for edit in edits.iter().rev() {
        let [end, start] = ["end", "start"].map(|side| {
            while offsets
                .next_if(|at| position(&text[..*at]) != edit["range"][side])
                .is_some()
            {}
            *offsets.peek().unwrap()
        });
        result.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    result
}

impl Session {
    fn start() -> Self {
        let sandbox = Sandbox::empty();
        sandbox.write("playbench.ron", r#"(format: 1, languages: ["en", "ko"], collections: {"items": (files: "items/*.ron", schema: "item.json")},
            rules: [(collection: "items", code: "unlucky", check: "price != 13")])"#);
        sandbox.write("item.json", SCHEMA);
        sandbox.write("items/others.ron", OTHERS);
        sandbox.write(
            "art/dot.png",
            std::fs::read(source("core/tests/core/media/dot.png")).unwrap(),
        );
        let (client, _) = LanguageClient::start(&mut sandbox.command(&["lsp"]), &json!({}));
        Self {
            file: sandbox.path("items/new one.ron"),
            sandbox,
            client,
            text: String::new(),
        }
    }

    /// Gives the buffer this text, and asks about the place of its `|`.
    fn ask(&mut self, method: &str, text: &str, mut params: Json) -> Result<Json, String> {
        self.text = text.replace('|', "");
        self.client.open(&self.file, &self.text);
        let at = position(text.split('|').next().unwrap());
        params["textDocument"] = json!({"uri": uri(&self.file)});
        (params["range"], params["position"]) = (json!({"start": at, "end": at}), at);
        params["context"] =
            json!({"diagnostics": [], "includeDeclaration": true, "triggerKind": 1});
        self.client.ask(&format!("textDocument/{method}"), params)
    }

    fn at(&mut self, method: &str, text: &str) -> Json {
        self.ask(method, text, json!({})).unwrap()
    }

    fn after(&self, edit: &Json) -> String {
        edited(
            &self.text,
            edit["changes"][uri(&self.file)].as_array().unwrap(),
        )
    }
}

#[test]
fn findings_follow_the_buffer_and_the_disk() {
    let Session {
        sandbox,
        mut client,
        file,
        ..
    } = Session::start();
    let codes = |params: &Json| {
        Json::from_iter(
            params["diagnostics"]
                .as_array()
                .unwrap()
                .iter()
                .map(|own| own["code"].clone()),
        )
    };
    client.open(&file, "/* 가🐱 */ (id: \"a\", price: 1, needs: [\"gme\"])");
    let found = client.diagnostics(&file, |own| codes(own) == json!(["unknown-reference"]));
    assert_eq!(
        found[0]["range"],
        json!({"start": {"line": 0, "character": 38}, "end": {"line": 0, "character": 43}})
    );
    client.change(&file, &found[0]["range"], "\"gem\"");
    client.diagnostics(&file, |own| codes(own) == json!([]));
    let after_price = json!({"line": 0, "character": 28});
    client.change(
        &file,
        &json!({"start": after_price, "end": after_price}),
        "3",
    );
    client.diagnostics(&file, |own| codes(own) == json!(["unlucky"]));
    sandbox.write("items/others.ron", "[]");
    client.diagnostics(&file, |own| {
        codes(own)
            .as_array()
            .unwrap()
            .contains(&json!("unknown-reference"))
    });
    client.tell(
        "textDocument/didClose",
        json!({"textDocument": {"uri": uri(&file)}}),
    );
    client.diagnostics(&file, |own| codes(own) == json!([]));
    assert!(!file.exists());
}

#[test]
fn completion_works_in_text_that_does_not_parse() {
    let mut session = Session::start();
    for (text, label, absent, result) in [
        (
            "[(id: \"a\",\n  pr|\n  rarity: Rare)]",
            "price",
            "rarity",
            "[(id: \"a\",\n  price: \n  rarity: Rare)]",
        ),
        ("[(id: \"a\" |", "price", "id", "[(id: \"a\" price: "),
        (
            "(id: \"a\", pi|rce: 1)",
            "price",
            "id",
            "(id: \"a\", price: 1)",
        ),
        (
            "(id: \"🐱\", rarity: |",
            "Rare",
            "price",
            "(id: \"🐱\", rarity: Rare",
        ),
        (
            "(id: \"a\", effect: D|)",
            "Damage",
            "Rare",
            "(id: \"a\", effect: Damage(amount: 0))",
        ),
        (
            "(id: \"a\", effect: Da|(amount: 2))",
            "Damage",
            "Rare",
            "(id: \"a\", effect: Damage(amount: 2))",
        ),
        (
            "(id: \"a\", effect: Damage(|))",
            "amount",
            "price",
            "(id: \"a\", effect: Damage(amount: ))",
        ),
        (
            "(id: \"a\", needs: [\"|\n name: {\"en\": \"A\"})",
            "돌",
            "Rare",
            "(id: \"a\", needs: [\"돌\"\n name: {\"en\": \"A\"})",
        ),
        (
            "(id: \"a\", needs: [\"g|x\"])",
            "gem",
            "Rare",
            "(id: \"a\", needs: [\"gem\"])",
        ),
        (
            "(id: \"a\", art: \"|\")",
            "art/dot.png",
            "gem",
            "(id: \"a\", art: Some(\"art/dot.png\"))",
        ),
        (
            "(id: \"a\", art: Some(|))",
            "art/dot.png",
            "None",
            "(id: \"a\", art: Some(\"art/dot.png\"))",
        ),
        (
            "(id: \"a\", name: {\"en\": \"A\", |})",
            "ko",
            "en",
            "(id: \"a\", name: {\"en\": \"A\", \"ko\": })",
        ),
        (
            "[(id: \"b\" price: ]]), (id: \"a\", rarity: R|",
            "Rare",
            "id",
            "",
        ),
    ] {
        let list = session.at("completion", text);
        let item = |label: &str| {
            list["items"]
                .as_array()
                .unwrap()
                .iter()
                .find(|item| item["label"] == label)
        };
        if !result.is_empty() {
            let found = item(label).unwrap_or_else(|| panic!("{text}: {list}"));
            assert_eq!(edited(&session.text, &[found["textEdit"].clone()]), result);
        }
        assert_eq!(item(absent), None, "{text}");
    }
    assert_eq!(session.at("completion", "(id: \"a\", // |\n)"), Json::Null);
    session.file = session.sandbox.path("playbench.ron");
    assert!(
        session
            .at("completion", "(format: 1, collections: {\"a\": (id: |")
            .to_string()
            .contains("MapKey")
    );
}

#[test]
fn an_id_with_brackets_is_completed_within_them() {
    let mut session = Session::start();
    session.sandbox.write("mobs/playbench.ron", r#"(format: 1, collections: {"mobs": (files: "mobs.ron", schema: "mob.json", id: MapKey)})"#);
    session.sandbox.write(
        "mobs/mob.json",
        r#"{"properties": {"foe": {"type": "string", "x-ref": "mobs", "x-ron": "unquoted"}}}"#,
    );
    session.file = session.sandbox.path("mobs/mobs.ron");
    let list = session.at(
        "completion",
        "{Ally(Hauler): (), Enemy(Pawn): (foe: Enemy(|))}",
    );
    assert_eq!(
        Vec::from_iter(
            list["items"]
                .as_array()
                .unwrap()
                .iter()
                .map(|item| &item["textEdit"]["newText"])
        ),
        ["Pawn"]
    );
}

#[test]
fn hover_has_the_help_the_default_and_a_record_that_is_referred_to() {
    let mut session = Session::start();
    for (text, shown) in [
        (
            "(id: \"a\", pr|ice: 1)",
            "price: a whole number from 0 to 99\n\nIn *coins*.\n\nRequired",
        ),
        (
            "(id: \"a\", rarity: Ra|re)",
            "rarity: one of `Common` and `Rare`\n\nDefault: Common",
        ),
        (
            "(id: \"a\", needs: [\"|돌\"])",
            "items/돌, in items/others.ron\n\n(id: \"돌\", price: 1)",
        ),
    ] {
        assert_eq!(
            session.at("hover", text)["contents"],
            json!({"kind": "plaintext", "value": shown})
        );
    }
}

#[test]
fn definitions_references_renames_and_the_outline_go_across_files() {
    let mut session = Session::start();
    let (text, others) = (
        "(id: \"a\", price: 1, needs: [\"|돌\"])",
        uri(&session.sandbox.path("items/others.ron")),
    );
    let range = json!({"start": {"line": 0, "character": 6}, "end": {"line": 0, "character": 9}});
    assert_eq!(
        session.at("definition", text),
        json!({"uri": others, "range": range})
    );
    assert_eq!(session.at("references", text).as_array().unwrap().len(), 3);
    assert_eq!(session.at("prepareRename", text)["placeholder"], "돌");
    assert_eq!(session.at("documentSymbol", text)[0]["name"], "a");
    let edit = session
        .ask("rename", text, json!({"newName": "rock"}))
        .unwrap();
    assert_eq!(session.after(&edit), session.text.replace('돌', "rock"));
    assert_eq!(
        edited(&OTHERS[3..], edit["changes"][others].as_array().unwrap()),
        "[(id: \"rock\", was: [\"돌\"], price: 1), (id: \"gem\", was: [\"jewel\"], price: 2, needs: [\"rock\"])]"
    );
    assert_eq!(session.sandbox.read("items/others.ron"), OTHERS);
    assert!(
        session
            .ask("rename", text, json!({"newName": "gem"}))
            .unwrap_err()
            .contains("is not renamed")
    );
    let picture = session.at("definition", "(id: \"a\", art: Some(\"art/|dot.png\"))");
    assert_eq!(picture["uri"], uri(&session.sandbox.path("art/dot.png")));
}

#[test]
fn quick_fixes_mend_findings() {
    let mut session = Session::start();
    for (fields, title, mended) in [
        ("pirce: 1", "Change to `price`", "price: 1"),
        ("price: 1, colour: 2", "Remove `colour`", "price: 1"),
        ("rarity: Rare", "Add `price`", "price: 0, rarity: Rare"),
        (
            "price: 1, effect: Damage()",
            "Add `amount`",
            "price: 1, effect: Damage(amount: 0)",
        ),
        ("price: \"1\"", "Change to `1`", "price: 1"),
        (
            "price: 1 rarity: Rare",
            "Insert `,`",
            "price: 1, rarity: Rare",
        ),
        (
            "price: 1, effect: Damge(amount: 2)",
            "Change to `Damage`",
            "price: 1, effect: Damage(amount: 2)",
        ),
        (
            "price: 1, art: \"🐱\"",
            "Change to `Some(\"🐱\")`",
            "price: 1, art: Some(\"🐱\")",
        ),
        (
            "price: 1, art: Some(\"art/dit.png\")",
            "Change to `\"art/dot.png\"`",
            "price: 1, art: Some(\"art/dot.png\")",
        ),
        (
            "price: 1, needs: [\"gme\"]",
            "Change to `\"gem\"`",
            "price: 1, needs: [\"gem\"]",
        ),
        (
            "price: 1, needs: [\"jewel\", \"jewel\"]",
            "Change every use of `jewel` to `gem`",
            "price: 1, needs: [\"gem\", \"gem\"]",
        ),
        (
            "\n<<<<<<< a\nprice: |1\n=======\nprice: 2\n>>>>>>> b\n",
            "Keep theirs",
            "\nprice: 2\n",
        ),
    ] {
        let actions = session.at("codeAction", &format!("(id: \"a\", {fields})"));
        let action = actions
            .as_array()
            .unwrap()
            .iter()
            .find(|own| own["title"] == title);
        let action = action.unwrap_or_else(|| panic!("{fields}: {actions}"));
        assert_eq!(
            session.after(&action["edit"]),
            format!("(id: \"a\", {mended})")
        );
    }
}

#[test]
fn the_first_column_encoding_that_the_client_offers_is_used() {
    let Session { sandbox, file, .. } = Session::start();
    for (encoding, column) in [("utf-8", 15), ("utf-16", 11), ("utf-32", 10)] {
        let capabilities =
            json!({"general": {"positionEncodings": ["ebcdic", encoding, "utf-16"]}});
        let (mut client, result) =
            LanguageClient::start(&mut sandbox.command(&["lsp"]), &capabilities);
        assert_eq!(result["capabilities"]["positionEncoding"], encoding);
        client.open(&file, "/* 가🐱 */ (x: 1, id: \"a\", price: 1)");
        assert_eq!(
            client.diagnostics(&file, |_| true)[0]["range"]["start"]["character"],
            column
        );
    }
}

#[test]
fn malformed_messages_and_files_outside_any_project_do_not_end_the_server() {
    let (mut session, outside) = (Session::start(), Sandbox::empty());
    for bytes in [
        &b"Content-Length: 5\r\n\r\n{\"a\":"[..],
        b"Content-Length: 2\r\n\r\n\xff\xfe",
        b"Content-Length: 2\r\n\r\n[]",
        b"Content-Length: 99999999999999999\r\n\r\n",
        b"Content-Length: many\r\n\r\n{}",
        b"no header\n\r\n{\"id\": 1}",
    ] {
        session.client.send(bytes);
        assert!(
            session
                .client
                .ask("textDocument/hover", json!(7))
                .unwrap_err()
                .contains("invalid type")
        );
    }
    session.client.tell(
        "textDocument/didChange",
        json!({"textDocument": {"uri": "untitled:1"}}),
    );
    session
        .client
        .change(&outside.path("closed.ron"), &Json::Null, "");
    assert!(
        session
            .client
            .ask("no/such", Json::Null)
            .unwrap_err()
            .contains("no method")
    );
    let inside = std::mem::replace(&mut session.file, outside.path("lone.ron"));
    assert_eq!(session.at("completion", "(a: |"), Json::Null);
    session.file = inside;
    assert_eq!(session.at("documentSymbol", "(id: \"a\")")[0]["name"], "a");
    session.client.ask("shutdown", Json::Null).unwrap();
    assert_eq!(session.client.exit(), Some(0));
}

#[test]
fn every_request_is_answered_anywhere_in_damaged_text() {
    let mut session = Session::start();
    let whole = "#![enable(implicit_some)]\r\n[(id: \"가\", /* 🐱 */ name: {\"en\": r#\"a\"#}, effect: Damage(amount: 1), needs: [\"gem\"], art: Some('x'))]";
    let (boundaries, mut random) = (
        Vec::from_iter(whole.char_indices().map(|(at, _)| at)),
        fastrand::Rng::with_seed(1),
    );
    for &at in &boundaries {
        let cut = boundaries[random.usize(..boundaries.len())].max(at);
        for text in [
            format!("{}|{}", &whole[..at], &whole[at..]),
            format!("{}|{}", &whole[..at], &whole[cut..]),
        ] {
            for method in [
                "completion",
                "hover",
                "definition",
                "references",
                "prepareRename",
                "codeAction",
                "documentSymbol",
            ] {
                assert!(
                    session.ask(method, &text, json!({})).is_ok(),
                    "{method}: {text}"
                );
            }
        }
    }
}
