// Plays an exported site in a real browser. `.ci/web` runs it.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { DESKTOP, PHONE, Site, launch } = require("./site.js");

let site, browser;

before(async () => {
  site = await Site.start();
  browser = await launch();
});

after(async () => {
  await browser.close();
  site.stop();
});

/** A page with empty storage. The test fails if it has an error, or asks another host for anything. */
async function newPage(t, options = DESKTOP, own = browser) {
  const context = await own.newContext(options);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => /^(http:\/\/127\.0\.0\.1:|blob:|file:)/.test(request.url()) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

const state = async (page) => JSON.parse(await page.evaluate(() => window.playbench.state()));

async function until(page, holds) {
  for (let tries = 0; !holds(await state(page)); tries++) {
    assert(tries < 300, `${holds} never held of ${JSON.stringify(await state(page))}`);
    await page.waitForTimeout(100);
  }
}

async function press(page, keys) {
  for (const key of keys) await page.keyboard.press(key, { delay: 120 });
}

async function clearByKeys(page) {
  await press(page, ["ArrowRight", "ArrowRight", "ArrowRight"]);
  await until(page, (now) => now.solved);
}

async function downloadPlays(page, note) {
  await page.click("#send");
  const { tick } = await state(page);
  await page.locator("#note").pressSequentially(note, { delay: 20 });
  assert.equal((await state(page)).tick, tick, "the game waits for the note");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  assert((await page.innerText("#saved")).includes(download.suggestedFilename()));
  await page.click("#close");
  return JSON.parse(fs.readFileSync(await download.path(), "utf8"));
}

test("a stage is cleared by keys, and stays so after a reload and a newer export", async (t) => {
  const page = await newPage(t);
  site.export("newer", "--games", "sokoban");
  await site.open(page, "newer/?start=doorstep");
  await clearByKeys(page);
  const { coins } = await state(page);

  await site.open(page, "newer/");
  const { stage } = await state(page);
  assert.notEqual(stage, "doorstep");
  site.export("newer", "--games", "sokoban,2048");
  await site.open(page, "newer/");
  assert.equal(await page.locator("#games option").count(), 2);
  assert.deepEqual([(await state(page)).stage, (await state(page)).coins], [stage, coins]);

  await site.open(page, "site/");
  assert.equal((await state(page)).stage, "doorstep", "another site of the host has a save of its own");
});

test("a stage is cleared by touch, and stays so after a reload", async (t) => {
  const page = await newPage(t, PHONE);
  await site.open(page, "site/?start=doorstep");
  const device = await page.context().newCDPSession(page);
  for (const [type, x] of [["touchStart", 100], ["touchMove", 150], ["touchMove", 220]]) {
    await device.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y: 380 }] });
    await page.waitForTimeout(100);
  }
  await until(page, (now) => now.moves === 1);
  await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  for (let moves = 2; moves <= 3; moves++) {
    // The arrow to the right, under the board.
    await page.touchscreen.tap(360, 732);
    await until(page, (now) => now.moves === moves);
  }
  assert((await state(page)).solved);
  await site.open(page, "site/");
  assert.notEqual((await state(page)).stage, "doorstep");
});

test("a second tab takes up the progress of the first", async (t) => {
  const first = await newPage(t);
  const second = await first.context().newPage();
  await site.open(second, "site/");
  await site.open(first, "site/?start=doorstep");
  await clearByKeys(first);
  await second.waitForFunction(() => window.playbench && JSON.parse(window.playbench.state()).stage !== "doorstep");
});

test("two fingers hold two of the duel's buttons", async (t) => {
  const page = await newPage(t, PHONE);
  await site.open(page, "site/?game=duel&start=open_glade");
  assert.match(await page.evaluate(() => window.playbench.recording()), /"bot on"/);
  const device = await page.context().newCDPSession(page);
  const touchPoints = [{ id: 1, x: 160, y: 660 }, { id: 2, x: 350, y: 720 }];
  await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
  await page.waitForFunction(() => /"hold 1 right jump"/.test(window.playbench.recording()));
  await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await page.waitForFunction(() => /jump",.*"hold 1"/.test(window.playbench.recording()));
});

test("a finger that rests before it lets go drops a fruit where it is", async (t) => {
  const page = await newPage(t, PHONE);
  await site.open(page, "site/?game=fruit");
  // "Play", on the title screen.
  await page.touchscreen.tap(195, 441);
  await page.waitForTimeout(1500);
  const device = await page.context().newCDPSession(page);
  await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 90, y: 400 }] });
  await page.waitForTimeout(1500);
  await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await page.waitForFunction(() => /"drop -[1-9]/.test(window.playbench.recording()));
});

test("a link to a battle or an arena waits for the tester", async (t) => {
  const page = await newPage(t, PHONE);
  for (const link of ["defense&start=meadow", "duel&start=open_glade"]) {
    await site.open(page, `site/?game=${link}`);
    await page.waitForTimeout(500);
    assert.equal((await state(page)).tick, 0);
    await page.touchscreen.tap(200, 250);
    await until(page, (now) => now.tick > 0);
  }
});

const PLAYS = {
  sokoban: ["&start=attic", ["ArrowDown", "ArrowRight", "ArrowDown", "z", "ArrowLeft"]],
  2048: ["", ["Enter", "Enter", "ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp", "ArrowLeft", "ArrowDown"]],
  defense: ["&start=meadow", ["Space", "ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp"]],
  duel: ["&start=swing_seat", ["d", "Space", "f", "g", "c", "a"]],
  fruit: ["", ["Enter", "Enter", "Space", "ArrowLeft", "Space", "ArrowRight", "Space"]],
};

for (const [game, [start, keys]] of Object.entries(PLAYS)) {
  test(`${game}: a recording has the same hash in the browser and natively`, async (t) => {
    const page = await newPage(t, { viewport: { width: 500, height: 500 } });
    await site.open(page, `site/?game=${game}&seed=7${start}`);
    const inputs = async () => JSON.parse(await page.evaluate(() => window.playbench.recording() ?? '{"inputs":[]}')).inputs;
    while ((await inputs()).length < 20) await press(page, keys);
    const [recording, last] = await page.evaluate(() => [window.playbench.recording(), window.playbench.state()]);
    fs.writeFileSync(path.join(site.folder, "web.json"), recording);
    assert.equal(JSON.parse(site.run(["replay", "web.json", "--headless"])).state.hash, JSON.parse(last).hash);

    const lines = site.run(["play", game, "--headless", "--bot", "--record", `${game}.json`], "step 7200\nstate\n");
    const native = fs.readFileSync(path.join(site.folder, `${game}.json`), "utf8");
    assert(JSON.parse(native).inputs.length > 5, native);
    const replayed = JSON.parse(await page.evaluate((text) => window.playbench.replay(text), native));
    assert.equal(replayed.hash, JSON.parse(lines.trim().split("\n").at(-1)).state.hash);
  });
}

test("one file has the note and the plays of every visit", async (t) => {
  const page = await newPage(t);
  await site.open(page, "site/?start=doorstep");
  await clearByKeys(page);
  await site.open(page, "site/");
  await site.open(page, "site/?game=defense&start=meadow");
  await press(page, PLAYS.defense[1]);
  const note = 'wasd "어려워요"\n</textarea>';
  const file = await downloadPlays(page, note);
  assert.equal(file.note, note);
  const { tick } = await state(page);
  await until(page, (now) => now.tick > tick);
  assert.deepEqual(file.plays.map((visit) => visit.recording.game), ["sokoban", "defense"]);
  assert(file.plays.every((visit) => Number.isInteger(visit.seconds)));
  assert.deepEqual(file.plays[0].recording.endings, [{ solved: true, pushes: 2 }]);
});

test("sound starts with the first key", async (t) => {
  const page = await newPage(t);
  await page.addInitScript(() => {
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (...args) {
      window.isHeard ||= this.context.state === "running" && this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.01);
      return start.apply(this, args);
    };
  });
  await site.open(page, "site/?start=doorstep");
  await press(page, ["ArrowRight"]);
  await page.waitForFunction(() => window.isHeard);
});

test("the browser's language is the game's and the page's", async (t) => {
  const page = await newPage(t, { ...DESKTOP, locale: "ko-KR" });
  await site.open(page, "site/");
  assert.equal(await page.title(), "택배 고양이");
  assert.equal(await page.evaluate(() => window.playbench.language()), "ko");
});

test("with storage blocked it says so, and the game is played and sent all the same", async (t) => {
  const page = await newPage(t);
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, indexedDB: { get } });
  });
  await site.open(page, "site/?start=doorstep");
  assert.match(await page.innerText("#warning"), /storage is blocked/);
  await clearByKeys(page);
  assert.equal((await downloadPlays(page, "")).plays.length, 1);
});

test("a damaged save is set aside", async (t) => {
  const page = await newPage(t);
  await site.open(page, "site/");
  await page.evaluate(() => localStorage.setItem("playbench/site/sokoban.json", "{"));
  await site.open(page, "site/");
  assert.equal(await page.evaluate(() => localStorage.getItem("playbench/site/sokoban.json.damaged")), "{");
});

test("what keeps a game from starting is named", async (t) => {
  const page = await newPage(t);
  for (const [address, words] of [
    [`${site.origin}/site/?start=dorstep`, "did you mean `doorstep`"],
    [`${site.origin}/site/?game=<b>chess`, "there is no game `<b>chess`"],
    [`${site.origin}/site/?seed=-1`, "the seed `-1`"],
    [`file://${site.folder}/site/index.html`, "Put its folder on a web host"],
  ]) {
    await page.goto(address);
    await page.getByText(words).waitFor();
  }
});

test("a browser with no WebGL is told so", async (t) => {
  const limited = await launch("--disable-3d-apis");
  const page = await newPage(t, DESKTOP, limited);
  t.after(() => limited.close());
  await page.goto(`${site.origin}/site/`);
  await page.getByText("This game needs WebGL").waitFor();
});
