// Loads the web player, starts the game that the link names, and keeps the tester's plays.
// It is no module, so that it can say what is wrong when the page is opened as a file.
"use strict";

/**
 * @typedef {object} Site What `export --web` has written into the page.
 * @property {string} version
 * @property {string[]} games
 * @property {string[]} languages
 * @property {Record<string, Record<string, string>>} words By language, and then by key or by game.
 * @property {number} bytes Of the player and the content together.
 *
 * @typedef {object} Player See `cli/src/web_player.rs`.
 * @property {(canvas: HTMLCanvasElement) => Promise<void>} show
 * @property {(isPaused: boolean) => void} setPaused
 * @property {() => string | undefined} language
 * @property {() => string | undefined} recording
 */

/** The limits of a tester's file, in `runtime/sim/src/tester_plays.rs`, with room for the note. */
const MAX_PLAYS = 1000;
const MAX_PLAYS_LENGTH = 30e6;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
const part = (id) => element(id, HTMLElement);

/** @type {Site} */
const site = JSON.parse(part("site").textContent);
const link = new URLSearchParams(location.search);
const game = link.get("game") ?? site.games[0];
/** Sites on one host share its storage, so each has its folder in its keys. */
const storageName = `playbench${new URL(".", location.href).pathname}`;
const canvas = element("game", HTMLCanvasElement);
const dialog = element("dialog", HTMLDialogElement);
const progress = element("progress", HTMLProgressElement);
let language = preferredLanguage();

function preferredLanguage() {
  /** @param {string} tag */
  const withoutRegion = (tag) => tag.split(/[-_]/)[0];
  for (const wanted of navigator.languages) {
    const found =
      site.languages.find((own) => own === wanted) ?? site.languages.find((own) => withoutRegion(own) === withoutRegion(wanted));
    if (found) return found;
  }
  return site.languages[0];
}

/** @param {string} key */
const word = (key) => site.words[language][key];

function showWords() {
  document.documentElement.lang = language;
  document.title = word(site.games.includes(game) ? game : site.games[0]);
  for (const labelled of document.querySelectorAll("[data-word]")) {
    labelled.textContent = word(labelled.getAttribute("data-word") ?? "");
  }
  const games = element("games", HTMLSelectElement);
  games.replaceChildren(...site.games.map((own) => new Option(word(own), own, false, own === game)));
  games.ariaLabel = word("web-game");
  games.disabled = site.games.length === 1;
  games.onchange = () => location.assign(`?${new URLSearchParams({ game: games.value })}`);
}

/**
 * Shows a message in place of the game.
 * @param {string} message
 * @param {unknown} [cause]
 */
function fail(message, cause = "") {
  part("status").hidden = false;
  progress.hidden = true;
  part("message").textContent = message;
  part("detail").textContent = cause instanceof Error ? cause.message : String(cause);
  element("restart", HTMLAnchorElement).href = location.pathname;
  part("restart").hidden = !location.search;
}

function warnOfStorage() {
  part("warning").dataset.word = "web-no-storage";
  part("warning").hidden = false;
  showWords();
}

function hasLocalStorage() {
  try {
    localStorage.setItem(storageName, "");
    localStorage.removeItem(storageName);
    return true;
  } catch {
    return false;
  }
}

function hasWebGl() {
  const probe = document.createElement("canvas");
  return Boolean(probe.getContext("webgl2") ?? probe.getContext("webgl"));
}

/** A browser keeps sound off until the tester has done something, and the player opens its device before that. */
function resumeSoundOnInput() {
  if (!window.AudioContext) return;
  window.AudioContext = class extends AudioContext {
    /** @param {AudioContextOptions} [options] */
    constructor(options) {
      super(options);
      for (const input of ["keydown", "mousedown", "touchend"]) {
        addEventListener(input, () => this.resume(), { capture: true });
      }
      document.addEventListener("visibilitychange", () => (document.hidden ? this.suspend() : this.resume()));
    }
  };
}

/**
 * Fetches a file of the site, and moves the loading bar.
 * @param {string} name
 */
async function download(name) {
  const response = await fetch(`${name}?${site.version}`);
  if (!response.ok || !response.body) throw new Error(`${name}: ${response.status} ${response.statusText}`);
  const counter = new TransformStream({
    transform(chunk, controller) {
      progress.value += chunk.length / site.bytes;
      controller.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** The recording of each visit to the site. They are kept apart from the saves, whose storage is small. */
class Plays {
  #began = new Date().toISOString();
  #head = `{"began":"${this.#began}",`;
  #seconds = 0;
  #recording = "";
  /** @type {string | undefined} */
  #current;
  /** @type {IDBDatabase | undefined} */
  #database;

  async open() {
    try {
      const request = indexedDB.open(storageName);
      request.onupgradeneeded = () => request.result.createObjectStore("plays");
      this.#database = await resultOf(request);
    } catch {
      warnOfStorage();
    }
  }

  countSecond() {
    if (!document.hidden && !dialog.open) this.#seconds += 1;
  }

  /** @param {string | undefined} recording This visit's, so far. */
  keep(recording) {
    if (!recording || recording === this.#recording) return;
    this.#recording = recording;
    // It stays text, since a number of JavaScript cannot hold every seed.
    const visit = `${this.#head}"seconds":${this.#seconds},"recording":${recording}}`;
    this.#current = visit;
    const transaction = this.#database?.transaction("plays", "readwrite");
    transaction?.addEventListener("abort", warnOfStorage);
    transaction?.objectStore("plays").put(visit, [this.#began, game]);
    transaction?.commit();
  }

  /** As many of the newest as a file can hold, the oldest first. */
  async newest() {
    const store = this.#database?.transaction("plays").objectStore("plays");
    /** @type {string[]} */
    const stored = store ? await resultOf(store.getAll()) : [];
    const plays = stored.filter((visit) => !visit.startsWith(this.#head));
    if (this.#current) plays.push(this.#current);
    let length = 0;
    const tooOld = plays.findLastIndex((play) => (length += play.length) > MAX_PLAYS_LENGTH);
    return plays.slice(tooOld + 1).slice(-MAX_PLAYS);
  }
}

/** @param {Plays} plays */
async function offerPlays(plays) {
  const recordings = await plays.newest();
  const explanation = word(recordings.length > 0 ? "web-send-explanation" : "web-no-plays");
  part("explanation").textContent = explanation.replace("{count}", String(recordings.length));
  const button = element("download", HTMLButtonElement);
  button.disabled = recordings.length === 0;
  button.onclick = () => {
    const note = JSON.stringify(element("note", HTMLTextAreaElement).value);
    const text = `{"version":1,"note":${note},"plays":[\n${recordings.join(",\n")}\n]}\n`;
    const anchor = document.createElement("a");
    anchor.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    const name = element("name", HTMLInputElement).value.match(/[\p{L}\p{N}]+/gu) ?? [];
    const time = new Date().toISOString().replace(/T(..):(..):(..).*/, "-$1$2$3");
    anchor.download = `${["plays", ...name, time].join("-")}.json`;
    anchor.click();
    part("saved").textContent = word("web-saved").replace("{file}", anchor.download);
  };
  part("saved").textContent = "";
  dialog.showModal();
}

/** @param {Player} player */
async function followPlay(player) {
  const plays = new Plays();
  let hasCrashed = false;
  const update = () => {
    if (hasCrashed) return;
    plays.keep(player.recording());
    const chosen = player.language() ?? language;
    if (chosen !== language) {
      language = chosen;
      showWords();
    }
  };
  addEventListener("error", (event) => {
    if (!(event.error instanceof WebAssembly.RuntimeError)) return;
    hasCrashed = true;
    fail(word("web-crashed"), event.error);
  });
  await plays.open();
  setInterval(() => {
    plays.countSecond();
    update();
  }, 1000);
  document.addEventListener("visibilitychange", update);
  addEventListener("beforeunload", update);
  part("send").onclick = () => {
    if (!hasCrashed) player.setPaused(true);
    update();
    offerPlays(plays);
  };
  part("send").hidden = false;
  part("close").onclick = () => dialog.close();
  dialog.onclose = () => {
    if (!hasCrashed) player.setPaused(false);
    canvas.focus();
  };
}

function seed() {
  const text = link.get("seed") ?? String(Math.floor(Math.random() * 1e6));
  if (!/^\d{1,19}$/.test(text)) throw new Error(`the seed \`${text}\` is no whole number of up to 19 digits`);
  return BigInt(text);
}

async function main() {
  showWords();
  if (location.protocol === "file:") return fail(word("web-needs-host"));
  if (!hasWebGl()) return fail(word("web-no-webgl"));
  const canSave = hasLocalStorage();
  if (!canSave) warnOfStorage();
  resumeSoundOnInput();

  part("message").textContent = word("web-loading");
  const [glue, module, content] = await Promise.all([
    import(`./player.js?${site.version}`),
    download("player_bg.wasm"),
    download("content.zip"),
  ]);
  performance.mark("loaded");
  await glue.default({ module_or_path: module });
  if (!site.games.includes(game)) throw new Error(`there is no game \`${game}\` here, only ${site.games.join(", ")}`);
  const save = canSave ? `${storageName}${game}.json` : undefined;
  // Another tab has played on. This one starts again from that progress, or its next save would undo it.
  addEventListener("storage", (event) => event.key === save && location.reload());
  /** @type {Player} */
  const player = new glue.Player(content, game, link.get("start") ?? undefined, seed(), save, language);
  await player.show(canvas);
  await followPlay(player);
  await new Promise(requestAnimationFrame);
  part("status").hidden = true;
  canvas.focus();
  performance.mark("playing");
  Object.assign(window, { playbench: player });
}

main().catch((error) => fail(word("web-cannot-start"), error));
