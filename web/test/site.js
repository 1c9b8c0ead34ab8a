// Exports the sample as a site, serves it on loopback, and opens it in Chromium.
// PLAYBENCH names the program, and CHROMIUM the browser if that is not `chromium` on the PATH.

const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const http = require("node:http");
const os = require("node:os");
const path = require("node:path");
const { chromium } = require("playwright-core");

const DESKTOP = { viewport: { width: 1280, height: 720 } };
const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };
// The module has no type on purpose: not every host knows that of WebAssembly.
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

function launch(...args) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const flags = ["--enable-unsafe-swiftshader", "--autoplay-policy=document-user-activation-required"];
  return chromium.launch({ executablePath, args: [...flags, ...args] });
}

class Site {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "playbench-web-"));

  static async start() {
    const site = new Site();
    execFileSync(process.env.PLAYBENCH, ["new", "game"], { cwd: site.folder });
    site.export("site");
    site.server = http.createServer((request, response) => {
      const file = path.join(site.folder, new URL(request.url, site.origin).pathname.replace(/\/$/, "/index.html"));
      if (!fs.existsSync(file)) return response.writeHead(404).end();
      response.writeHead(200, { "Content-Type": TYPES[path.extname(file)] ?? "application/octet-stream" });
      fs.createReadStream(file).pipe(response);
    });
    await new Promise((resolve) => site.server.listen(0, "127.0.0.1", resolve));
    site.origin = `http://127.0.0.1:${site.server.address().port}`;
    return site;
  }

  /** Runs the program on the project, and returns what it prints. */
  run(args, input) {
    return execFileSync(process.env.PLAYBENCH, ["-C", "game", ...args], { cwd: this.folder, input, encoding: "utf8" });
  }

  export(name, ...more) {
    this.run(["export", "--web", name, ...more]);
  }

  /** Opens an address of this host, and waits until the game runs. */
  async open(page, address) {
    await page.goto(`${this.origin}/${address}`);
    await page.waitForFunction(() => window.playbench);
  }

  stop() {
    this.server.close();
    fs.rmSync(this.folder, { recursive: true });
  }
}

module.exports = { DESKTOP, PHONE, Site, launch };
