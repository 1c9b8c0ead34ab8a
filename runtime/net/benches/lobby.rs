//! A lobby with 200 waiting players, all on loopback: its memory, and how long a match then takes to start.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use playbench_core::Project;
use playbench_games::Game;
use playbench_games::duel::Duel;
use playbench_net::{Lobby, Online, Stake, Status, Visitor, Wish};

const WAITING: usize = 200;
const MATCHES: usize = 9;
const SERVE: &str = "--serve";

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
fn serve() {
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

/// The most memory that a process has had, where the system says.
fn peak_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim().trim_end_matches(" kB").parse::<f64>().ok()? / 1024.0)
}

fn main() -> std::io::Result<()> {
    if std::env::args().any(|argument| argument == SERVE) {
        serve();
        return Ok(());
    }
    let mut lobby = Command::new(std::env::current_exe()?)
        .arg(SERVE)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut address = String::new();
    BufReader::new(lobby.stdout.take().expect("it is piped")).read_line(&mut address)?;
    let project = Project::open(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../content"),
        playbench_schemas::games(),
    )
    .expect("the sample opens");
    let content = Duel::load(&project).expect("the sample loads");
    let name = |text: &str| text.parse().expect("it is a name");
    let enter = || {
        let online = Online::<Duel>::visit(Visitor {
            address: address.clone(),
            nickname: name("Player"),
            is_bot: false,
            on_news: Box::new(|| ()),
        });
        wait_until(|| matches!(online.status(), Status::Browsing { .. }));
        online
    };
    let open_room = |number: usize| {
        let online = enter();
        online.wish(
            Wish::Create(name(&format!("room {number}"))),
            Stake::new(&project, &content),
        );
        online
    };
    let waiting = Vec::from_iter((0..WAITING).map(open_room));
    std::thread::sleep(Duration::from_secs(10));

    let time_match = |_| {
        let (pair, stakes) = (
            [enter(), enter()],
            [(); 2].map(|()| Stake::new(&project, &content)),
        );
        let began = Instant::now();
        pair.iter()
            .zip(stakes)
            .for_each(|(online, stake)| online.wish(Wish::Quick, stake));
        wait_until(|| {
            pair.iter()
                .all(|online| matches!(online.status(), Status::Playing(_)))
        });
        began.elapsed().as_secs_f64()
    };
    let mut times = Vec::from_iter((0..MATCHES).map(time_match));
    times.sort_by(f64::total_cmp);
    let still_waiting = waiting
        .iter()
        .filter(|online| matches!(online.status(), Status::Waiting { .. }))
        .count();
    println!(
        "With {still_waiting} players waiting, the lobby has taken {:.0} MB; budget 200 MB",
        peak_megabytes(lobby.id()).unwrap_or(f64::NAN)
    );
    println!(
        "From asking to playing takes {:.2} s, and {:.2} s at most of {MATCHES}; budget 1 s",
        times[MATCHES / 2],
        times[MATCHES - 1]
    );
    drop(lobby.stdin.take());
    lobby.wait().map(drop)
}
