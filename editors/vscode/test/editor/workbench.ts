/** A real VS Code with the packaged extension: code-server on loopback, seen through Chromium. */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { chromium, type FrameLocator, type Locator, type Page } from "playwright-core";

import { onPath } from "../../src/extension/programs";

export const CHECKOUT = path.resolve(__dirname, "../../../..");
/** For each wait. It is long because the machine may be busy, and costs nothing when all is well. */
export const PATIENCE = Number(process.env.CARINA_EDITOR_PATIENCE ?? 180_000);
/** The checkout's own server. With it in `carina.server.path`, a test needs no package with a server in it. */
export const SERVER = path.join(CHECKOUT, ".venv/bin/carina-ls");
/** In milliseconds: between two keys, and before Enter or Tab, so that a list has the time to open. */
const KEY_DELAY = 40;
const PAUSE = 700;

export type Steps = Record<string, (bench: Workbench) => Promise<void>>;

const QUIET_BROWSER = "gpu quic background-networking component-update sync".split(" ").map((it) => `--disable-${it}`);
const QUIET_SERVER = "telemetry update-check getting-started-override proxy".split(" ").map((it) => `--disable-${it}`);
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "editor.stickyScroll.enabled": false,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
};

/** Waits until a reading has the wanted value. */
export async function eventually<Value>(read: () => Value | Promise<Value>, wanted: Value): Promise<void> {
  for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(100)) {
    if (isDeepStrictEqual(await read(), wanted)) return;
  }
  assert.deepEqual(await read(), wanted);
}

export function program(name: string): string {
  const found = onPath(name);
  if (!found) throw new Error(`${name} is not on PATH. Run \`make test-editors\`, which installs it.`);
  return found;
}

export class Workbench {
  readonly root = mkdtempSync(path.join(tmpdir(), "carina-editor-"));
  /** A copy of an example. */
  readonly project = path.join(this.root, "live");
  page!: Page;
  private host = "";
  private readonly cleanups: (() => unknown)[] = [() => rmSync(this.root, { recursive: true, maxRetries: 10 })];

  /** No carina-ls is on its PATH, so unless the settings name one the bundled one runs. */
  async start({
    example = "live",
    settings = {},
    asksForTrust = false,
    scale = 1,
    variables = {},
    vsix = "carina-ls.vsix",
  } = {}): Promise<void> {
    cpSync(path.join(CHECKOUT, "examples", example), this.project, { recursive: true });
    this.write("data/User/settings.json", JSON.stringify({ ...SETTINGS, ...settings }));
    this.write("data/Machine/settings.json", JSON.stringify(settings));
    const PATH = process.env.PATH?.split(path.delimiter).filter((each) => !onPath("carina-ls", each));
    const homes = { XDG_CONFIG_HOME: path.join(this.root, "config"), XDG_DATA_HOME: path.join(this.root, "share") };
    const env = { ...process.env, ...homes, PATH: PATH?.join(path.delimiter), ...variables, EXTENSIONS_GALLERY: "{}" };
    const places = ["--user-data-dir", path.join(this.root, "data"), "--extensions-dir", path.join(this.root, "ext")];
    const file = path.join(CHECKOUT, "editors/vscode", vsix);
    execFileSync(program("code-server"), [...places, "--install-extension", file], { env, timeout: PATIENCE });

    const trust = asksForTrust ? [] : ["--disable-workspace-trust"];
    const args = [...places, ...QUIET_SERVER, ...trust, "--bind-addr", "127.0.0.1:0", "--auth", "none"];
    const server = spawn(program("code-server"), args, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    const ended = once(server, "exit");
    this.cleanups.push(() => server.pid && server.exitCode === null && process.kill(-server.pid, "SIGKILL") && ended);
    this.host = await new Promise((resolve, reject) => {
      let log = "";
      server.stdout.on("data", (data) => {
        const host = /listening on http:\/\/(127\.0\.0\.1:\d+)\//.exec((log += String(data)))?.[1];
        if (host) resolve(host);
      });
      void ended.then(() => reject(new Error(`code-server ended:\n${log}`)));
    });

    const browser = await chromium.launch({ executablePath: program("chromium"), args: QUIET_BROWSER });
    this.cleanups.push(() => browser.close());
    this.page = await browser.newPage({ viewport: { width: 1360, height: 860 }, deviceScaleFactor: scale });
    this.page.setDefaultTimeout(PATIENCE);
  }

  async stop(): Promise<void> {
    for (const cleanup of this.cleanups.splice(0).reverse()) await cleanup();
  }

  /** Takes the steps in order, and a picture of the one that fails. */
  async follow(steps: Steps): Promise<void> {
    for (const [name, step] of Object.entries(steps)) {
      try {
        await step(this);
        console.log(`ok: ${name}`);
      } catch (cause) {
        const picture = path.join(CHECKOUT, "dist/failure.png");
        await this.page.screenshot({ path: picture });
        throw new Error(`Failed: ${name}. See ${picture}`, { cause });
      }
    }
  }

  write(name: string, text: string, mode?: number): void {
    const file = path.resolve(this.root, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text, { mode });
  }

  /** Loads the window with the project and one of its files. */
  async load(name: string): Promise<void> {
    const payload = JSON.stringify([["openFile", `vscode-remote://${this.host}${this.project}/${name}`]]);
    await this.page.goto(`http://${this.host}/?${new URLSearchParams({ folder: this.project, payload }).toString()}`);
    await this.editor.locator(".view-line").first().waitFor();
  }

  get editor(): Locator {
    return this.page.locator(".editor-group-container").first().locator(".monaco-editor").first();
  }

  get preview(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  status(text: string | RegExp): Locator {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  lens(text: string | RegExp): Locator {
    return this.editor.locator(".codelens-decoration", { hasText: text }).first();
  }

  /** Types into the palette, and takes the entry that has the label. */
  async pick(typed: string, label = typed.replace(/^>/, "")): Promise<void> {
    if (typed.startsWith(">")) await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(typed);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
  }

  /** VS Code drops a request for a menu or a hover when the text or its findings change meanwhile. */
  async provoke(wanted: Locator, action: () => Promise<unknown>): Promise<void> {
    for (const end = Date.now() + PATIENCE; ;) {
      await action();
      try {
        return await wanted.first().waitFor({ timeout: PATIENCE / 12 });
      } catch (error) {
        if (Date.now() > end) throw error;
      }
    }
  }

  /** Selects the first occurrence of a text. */
  async select(text: string): Promise<void> {
    const { keyboard } = this.page;
    await keyboard.press("Escape");
    await this.page.locator(".editor-group-container").first().locator(".tab.active").click();
    await this.page.locator(".editor-group-container .monaco-editor.focused").waitFor();
    await keyboard.press("Control+Home");
    await keyboard.press("Control+f");
    // Only a new search moves the selection.
    const search = this.editor.locator(".find-widget .find-part textarea");
    await search.fill("");
    await search.fill(text);
    await this.editor.locator(".find-widget .matchesCount", { hasText: /^1 of/ }).waitFor();
    await keyboard.press("Escape");
  }

  /** Pastes, so that no bracket or quote closes itself. */
  async replace(old: string, text: string): Promise<void> {
    await this.select(old);
    await this.page.keyboard.insertText(text);
  }

  /** Chooses a refactoring of the selection by a part of its title, and answers its question for a name. */
  async refactor(title: string, name: string): Promise<void> {
    const action = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    await this.provoke(action, () => this.pick(">Refactor..."));
    // The menu takes no click until the pointer has moved over it.
    await action.hover({ force: true, position: { x: 5, y: 5 } });
    await action.click({ force: true });
    await this.page.locator(".quick-input-title", { hasText: title }).waitFor();
    await this.page.locator(".quick-input-box input").fill(name);
    await this.press("Enter");
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key, { delay: KEY_DELAY });
  }

  /** Types key by key, with a pause before each Enter and Tab. Brackets and quotes close themselves. */
  async type(text: string): Promise<void> {
    for (const piece of text.split(/([\n\t])/)) {
      const key = { "\n": "Enter", "\t": "Tab" }[piece];
      if (key) await sleep(PAUSE).then(() => this.press(key));
      else await this.page.keyboard.type(piece, { delay: KEY_DELAY });
    }
  }

  /** Types the start of an item's label, and takes the item once the list has it in focus. */
  async complete(typed: string, label = typed, key = "Tab"): Promise<void> {
    await this.type(typed);
    const focused = this.page.locator(".suggest-widget.visible .monaco-list-row.focused .label-name");
    // On a busy machine, VS Code drops the request for a word that begins while the last answer is awaited.
    await focused.waitFor({ timeout: PATIENCE / 12 }).catch(() => this.press("Control+Space"));
    await eventually(() => focused.allTextContents(), [label]);
    await this.press(key);
  }

  /** The lines that the editor has in view, without inlay hints and without blanks at their ends. */
  async text(): Promise<string> {
    const lines = await this.editor
      .locator(".view-lines > .view-line")
      .evaluateAll((all) =>
        all
          .sort((above, below) => parseFloat(above.style.top) - parseFloat(below.style.top))
          .map((line) => [...line.querySelectorAll("span > span:not([class*=dyn-rule])")].map((it) => it.textContent)),
      );
    return lines.map((parts) => parts.join("").replaceAll("\u00a0", " ").trimEnd()).join("\n");
  }

  /** Waits until the status bar counts so many errors in the whole workspace. */
  async errors(count: number): Promise<void> {
    const counts = this.page.locator('[id="status.problems"]');
    await eventually(async () => parseInt(await counts.innerText()), count);
  }

  /** Opens a file of the project by its path. */
  async open(name: string): Promise<void> {
    await this.press("Control+p");
    await this.page.locator(".quick-input-box input").fill(path.join(this.project, name));
    const folder = this.page.getByText(path.dirname(name), { exact: true });
    const row = { hasText: path.basename(name), has: name.includes("/") ? folder : undefined };
    await this.page.locator(".quick-input-list .monaco-list-row", row).first().click();
    await this.page.locator(`.editor-group-container .monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
  }

  /** Waits until the hover at the end of a text says something. */
  async hover(text: string, says: string | RegExp): Promise<void> {
    await this.provoke(this.page.locator(".monaco-hover:visible", { hasText: says }), async () => {
      await this.select(text);
      for (const key of ["ArrowRight", "ArrowLeft", "Control+k", "Control+i"]) await this.page.keyboard.press(key);
    });
  }

  async setTheme(name: string, kind: string): Promise<void> {
    await this.pick(">Preferences: Color Theme");
    await this.page.getByPlaceholder("Select Color Theme").waitFor();
    await this.pick(name);
    await this.page.locator(`.monaco-workbench.${kind}`).waitFor();
  }
}
