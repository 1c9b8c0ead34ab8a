//! A lobby with 200 waiting players, all on loopback: its memory, and how long a match then takes to start.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;
use std::time::{Duration, Instant};

use playbench_duel::rules::Duel;
use playbench_net::{ClientConfig, Lobby, MatchContent, MatchRequest, Online, OnlineStatus};
use playbench_sim::Game;
use wait4::Wait4;

use crate::process::{self, MEGABYTE};
use crate::report::{Report, median, quantile};

const WAITING: usize = 200;
const MATCHES: usize = 9;
pub(crate) const SERVE: &str = "--serve";

fn wait_until(holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(
            began.elapsed() < Duration::from_secs(30),
            "it did not happen"
        );
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// The lobby is a process of its own, so that its memory can be read. It ends with its input.
pub(crate) fn serve() {
    let lobby = Lobby::start(
        vec!["127.0.0.1:0".parse().expect("it is an address")],
        || (),
    );
    wait_until(|| lobby.address().is_some());
    println!(
        "{}",
        lobby
            .address()
            .expect("it is known")
            .expect("loopback has a free port")
    );
    let _ = std::io::stdin().read_to_end(&mut Vec::new());
}

pub(crate) fn crowd(report: &mut Report) {
    // Each player has sockets and a runtime of its own.
    rlimit::increase_nofile_limit(8192).expect("the limit on open files can be read");
    let mut command = process::this();
    command
        .arg(SERVE)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut lobby = command.spawn().expect("it starts");
    let mut address = String::new();
    BufReader::new(lobby.stdout.take().expect("it is piped"))
        .read_line(&mut address)
        .expect("it prints its address");
    let project = crate::sample();
    let content = Duel::load(&project).expect("the sample loads");
    let name = |text: &str| text.parse().expect("it is a name");
    let enter = || {
        let online = Online::connect::<playbench_duel::netcode::Rollback>(ClientConfig {
            address: address.clone(),
            nickname: name("Player"),
            is_bot: false,
            on_update: Box::new(|| ()),
        });
        wait_until(|| matches!(online.status(), OnlineStatus::Browsing { .. }));
        online
    };
    let open_room = |number: usize| {
        let online = enter();
        online.request(
            MatchRequest::Create(name(&format!("room {number}"))),
            MatchContent::new(&project, &content),
        );
        online
    };
    let waiting = Vec::from_iter((0..WAITING).map(open_room));
    std::thread::sleep(Duration::from_secs(10));

    let time_match = |_| {
        let (pair, stakes) = (
            [enter(), enter()],
            [(); 2].map(|()| MatchContent::new(&project, &content)),
        );
        let began = Instant::now();
        for (online, stake) in pair.iter().zip(stakes) {
            online.request(MatchRequest::Quick, stake);
        }
        wait_until(|| {
            pair.iter()
                .all(|online| matches!(online.status(), OnlineStatus::Playing(_)))
        });
        began.elapsed().as_secs_f64()
    };
    let times = Vec::from_iter((0..MATCHES).map(time_match));
    let still_waiting = waiting
        .iter()
        .filter(|online| matches!(online.status(), OnlineStatus::Waiting { .. }))
        .count();
    let megabytes = lobby.wait4().expect("it ends with its input").rusage.maxrss as f64 / MEGABYTE;
    report.row(
        format_args!("A lobby with {still_waiting} waiting players"),
        still_waiting == WAITING && megabytes <= 200.0,
        format_args!("{megabytes:.0} MB"),
        "200 MB",
    );
    let (usual, longest) = (median(times.clone()), quantile(1.0, times));
    report.row(
        "From asking it for a match to playing",
        longest <= 1.0,
        format_args!("{usual:.2} s, and {longest:.2} s at most of {MATCHES}"),
        "1 s",
    );
}
