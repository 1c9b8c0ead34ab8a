// Measures the web player's budget: the size of the sample's site, and the time from its download to the first frame.

const fs = require("node:fs");
const path = require("node:path");
const { gzipSync } = require("node:zlib");
const { DESKTOP, Site, launch } = require("./site.js");

const RUNS = 5;

async function main() {
  const site = await Site.start();
  const folder = path.join(site.folder, "site");
  const sizes = fs.readdirSync(folder).map((name) => gzipSync(fs.readFileSync(path.join(folder, name))).length);
  console.log(`The site, with gzip: ${(sizes.reduce((sum, size) => sum + size) / 1e6).toFixed(1)} MB`);
  for (const game of ["sokoban", "2048", "defense", "duel", "fruit"]) {
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      const browser = await launch();
      const page = await browser.newPage(DESKTOP);
      await site.open(page, `site/?game=${game}`);
      times.push(await page.evaluate(() => performance.measure("start", "loaded", "playing").duration));
      await browser.close();
    }
    times.sort((a, b) => a - b);
    console.log(`${game}: ${times[RUNS >> 1].toFixed(0)} ms, at most ${times.at(-1).toFixed(0)}`);
  }
  site.stop();
}

main();
