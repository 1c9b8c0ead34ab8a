use serde_json::json;

use super::*;

/// A quest of groups separated by `|`, each of tasks such as `Pushes 2` separated by `+`.
pub(super) fn quest(id: &str, groups: &str, more: &str) -> String {
    let task = |task: &str| {
        task.trim()
            .rsplit_once(' ')
            .map(|(counts, amount)| format!("(counts: {counts}, amount: {amount}),"))
            .unwrap()
    };
    let groups: String = groups
        .split('|')
        .map(|group| {
            format!(
                "(tasks: [{}]),",
                group.split('+').map(task).collect::<String>()
            )
        })
        .collect();
    format!("(id: \"{id}\", name: {{}}, icon: \"⭐\", groups: [{groups}], {more}),\n")
}

fn play(quests: &[String], achievements: &[String]) -> TestGame {
    let [quests, achievements] =
        [quests, achievements].map(|records| format!("[{}]", records.concat()));
    TestGame::of(&[
        ("stages/a.csv", "@$ ."),
        ("stages/b.csv", "@$."),
        ("quests.ron", &quests),
        ("achievements.ron", &achievements),
    ])
}

impl TestGame {
    /// A quest's state, its group and that group's counts.
    fn quest_status(&self, id: &str) -> (QuestState, usize, Vec<u32>) {
        let (quest_kind, quest) = self.content.quest(id).unwrap();
        let progress = self.game.progress.quest(&self.content, quest_kind, quest);
        let tasks = self.game.progress.tasks(&self.content, quest_kind, quest);
        (
            progress.state,
            progress.group,
            tasks.iter().map(|(_, count)| *count).collect(),
        )
    }
}

#[test]
fn only_the_current_group_counts_and_its_last_action_does_not_count_for_the_next() {
    let mut play = play(&[quest("q", "Pushes 2 | Pushes 2 + Clears 2", "")], &[]);
    play.apply("right, restart, accept q, right");
    assert_eq!(play.quest_status("q"), (QuestState::Running, 0, vec![1]));
    play.apply("undo, redo, restart, right");
    assert_eq!(play.quest_status("q"), (QuestState::Running, 1, vec![0, 0]));
    play.apply("right, restart, right, right");
    assert_eq!(play.quest_status("q"), (QuestState::Running, 1, vec![2, 1]));
    assert_eq!(
        play.apply("stage b, right").last(),
        Some(&Event::ReadyToClaim(QuestKind::Quests, "q".to_owned()))
    );
}

#[test]
fn a_task_with_a_target_counts_only_that() {
    let mut play = play(
        &[quest(
            "q",
            r#"ClearsOf("b") 2 + PushesIn("b") 9 + PurchaseOf("lamp") 1 + Purchases 9 + CoinsEarned 99"#,
            "",
        )],
        &[],
    );
    play.apply("accept q, right, right, stage b, right, coins 50, buy desk, buy desk");
    assert_eq!(play.quest_status("q").2, [1, 1, 0, 1, 20]);
}

#[test]
fn a_reward_is_paid_exactly_once() {
    let mut play = play(
        &[quest(
            "q",
            "Pushes 1",
            r#"rewards: [Coins(7), Item("lamp")]"#,
        )],
        &[],
    );
    play.apply("claim q, accept q, claim, right");
    assert_eq!(
        (play.quest_status("q").0, play.game.progress.coins),
        (QuestState::WaitingForCompletion, 0)
    );
    play.apply("cancel q, claim q, claim q, claim, accept q, restart, right, claim");
    let report = play.game.report(&play.content);
    assert_eq!(
        [&report["coins"], &report["owned"], &report["quests"]],
        [&json!(7), &json!(["lamp"]), &json!({"q": "Complete"})]
    );
}

#[test]
fn conditions_gate_accepting_and_cancelling() {
    let conditions = r#"accept_when: [QuestComplete("first"), StageCleared("a"), ItemOwned("desk"), CoinsHeld(2)], cancel_when: [CoinsHeld(5)]"#;
    let steps = [
        "accept first, stage b, right, claim",
        "stage a, right, right",
        "coins 8, buy desk",
        "coins 2",
    ];
    for skipped in 0..=steps.len() {
        let mut play = play(
            &[
                quest("first", "Pushes 1", ""),
                quest("q", "Pushes 9", conditions),
            ],
            &[],
        );
        for (index, step) in steps.iter().enumerate() {
            if index != skipped {
                play.apply(step);
            }
        }
        assert_eq!(
            play.apply("accept q").len(),
            usize::from(skipped == steps.len()),
            "{skipped}"
        );
        if skipped == steps.len() {
            assert_eq!(play.apply("restart, right, cancel q"), []);
            play.apply("coins 5, cancel q");
            assert_eq!(play.quest_status("q").0, QuestState::Cancelled);
            play.apply("accept q");
            assert_eq!(play.quest_status("q"), (QuestState::Running, 0, vec![0]));
        }
    }
}

#[test]
fn achievements_run_from_the_start_and_one_reward_can_finish_the_next() {
    let mut play = play(
        &[],
        &[
            quest("rich", "CoinsEarned 5", "rewards: [Coins(1)]"),
            quest("keen", "Pushes 1", "rewards: [Coins(5)]"),
        ],
    );
    assert_eq!(play.apply("cancel keen"), []);
    assert_eq!(
        play.apply("right")[1..],
        ["keen", "rich"].map(|id| Event::Completed(QuestKind::Achievements, id.to_owned()))
    );
    assert_eq!(play.game.progress.coins, 6);
}

#[test]
fn an_unsaved_quest_is_forgotten_unless_it_has_paid() {
    let mut play = play(
        &[quest(
            "q",
            "Pushes 2",
            "is_saved: false, completes_by_itself: true",
        )],
        &[],
    );
    for (commands, after_restart) in [
        ("accept q, right", QuestState::Inactive),
        ("accept q, right, right", QuestState::Complete),
    ] {
        play.apply(commands);
        play.game = Sokoban::start(
            &play.content,
            &Start::default(),
            Some(play.game.saved(&play.content)),
        )
        .unwrap();
        assert_eq!(play.quest_status("q").0, after_restart);
    }
}

#[test]
fn a_quest_that_loses_its_current_group_can_still_be_finished() {
    let mut play = play(&[quest("q", "Pushes 1 | Pushes 1 | Pushes 50", "")], &[]);
    play.apply("accept q, right, right");
    play.reload(&[
        ("stages/a.csv", "@$ ."),
        (
            "quests.ron",
            &format!("[{}]", quest("r", "Pushes 1", "was: [\"q\"]")),
        ),
    ]);
    play.apply("restart, right");
    assert_eq!(play.quest_status("r").0, QuestState::WaitingForCompletion);
}

#[test]
fn a_redone_clear_is_no_new_one_and_a_count_stays_with_its_task() {
    let mut play = play(&[quest("q", r#"ClearsOf("a") 3"#, "")], &[]);
    play.apply("accept q, right, right, undo, redo");
    play.reload(&[
        ("stages/a.csv", "@$ ."),
        (
            "quests.ron",
            &format!("[{}]", quest("q", r#"Purchases 3 + ClearsOf("a") 3"#, "")),
        ),
    ]);
    assert_eq!(play.quest_status("q").2, [0, 1]);
}

#[test]
fn what_cannot_be_done_twice_is_credited_whenever_it_was_done() {
    let gift = quest("gift", "Pushes 1", r#"rewards: [Item("lamp"), Coins(3)]"#);
    let tasks =
        r#"PurchaseOf("desk") 1 + PurchaseOf("lamp") 1 + Purchases 2 + CoinsEarned 13 + Pushes 2"#;
    let mut play = play(&[gift, quest("q", tasks, "is_saved: false")], &[]);
    play.apply("accept gift, right, right, claim, buy desk, accept q");
    let credited = (QuestState::Running, 0, vec![1, 1, 2, 13, 0]);
    assert_eq!(play.quest_status("q"), credited);
    play.apply("restart, right, cancel q, accept q");
    assert_eq!(play.quest_status("q"), credited);
    let saved = play.game.saved(&play.content);
    play.game = Sokoban::start(&play.content, &Start::default(), Some(saved)).unwrap();
    play.apply("accept q");
    assert_eq!(play.quest_status("q"), credited);
}

#[test]
fn a_later_group_is_credited_with_what_the_earlier_ones_leave() {
    let groups = r#"CoinsEarned 6 + PurchaseOf("desk") 1 | CoinsEarned 6 + Purchases 1 | PurchaseOf("desk") 1"#;
    let mut play = play(&[quest("q", groups, "")], &[]);
    play.apply("right, right, buy desk, accept q");
    assert_eq!(play.quest_status("q"), (QuestState::Running, 1, vec![4, 0]));
    assert_eq!(
        play.apply("stage b, right, buy lamp").last(),
        Some(&Event::ReadyToClaim(QuestKind::Quests, "q".to_owned()))
    );
}

#[test]
fn the_clear_whose_coins_finish_a_group_does_not_count_for_the_next() {
    let mut play = play(&[quest("q", "CoinsEarned 10 | Clears 1", "")], &[]);
    play.apply("accept q, right, right");
    assert_eq!(play.quest_status("q"), (QuestState::Running, 1, vec![0]));
}

#[test]
fn a_quest_that_is_stranded_in_a_save_goes_on() {
    let mut play = play(&[quest("q", r#"PurchaseOf("desk") 1"#, "")], &[]);
    let saved = json!({
        "coins": 0, "stages": {}, "owned": ["desk"], "placed": {}, "achievements": {},
        "quests": {"q": {"state": "Running", "group": 0, "counts": {}, "cleared": []}},
    });
    let saved = serde_json::from_value(saved).unwrap();
    play.game = Sokoban::start(&play.content, &Start::default(), Some(saved)).unwrap();
    assert_eq!(play.quest_status("q").0, QuestState::WaitingForCompletion);
}
