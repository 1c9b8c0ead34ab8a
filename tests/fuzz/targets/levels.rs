//! A collection of sokoban levels: read, written as XSB, and read again.

use playbench_sokoban::formats::{Entry, read, read_block, write_xsb};

use super::Target;

pub(crate) const TARGET: Target = Target {
    name: "levels",
    run,
    seeds,
};

fn seeds() -> Vec<Vec<u8>> {
    let seeds = [
        "; 1\n#####\n#@$.#\n#####\nTitle: One\nAuthor: Us\nStage-Id: one\nSolution: R\n\n; 2\n ####\n##+*#\n# $ #\n#####\n",
        "Two\r\n\r\n6#|#p-b.#|2(3#)\r\nComment:\r\nwords\r\nComment-End:\r\nSolution\r\nr1R\r\n",
        "_@$.-\n__#*#\nOutside: _\n",
        "<?xml version=\"1.0\"?><SokobanLevels><Title>A &amp; B</Title><LevelCollection Copyright=\"Us\">\
         <Level Id=\"One\" Width=\"5\"><L>#####</L><L><![CDATA[#@$.#]]></L><L>&#35;####</L></Level></LevelCollection></SokobanLevels>",
    ];
    seeds.map(Vec::from).into()
}

fn run(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    drop(read_block(&text));
    let entries: Vec<Entry> = read(&text)
        .into_iter()
        .flatten()
        .flatten()
        .take(3)
        .collect();
    let kept = |entry: &Entry| (entry.grid.clone(), entry.solution.clone());
    if !entries.is_empty() {
        let again = read(&write_xsb(&entries)).expect("what was written is read");
        assert_eq!(
            Vec::from_iter(again.iter().map(|entry| entry.as_ref().map(kept))),
            Vec::from_iter(entries.iter().map(kept).map(Ok))
        );
    }
}
