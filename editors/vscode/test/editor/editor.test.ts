/** One session in a real VS Code. Each step starts where the last one ended. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { test } from "node:test";

import { CHECKOUT, eventually, SERVER, type Steps, Workbench } from "./workbench";

const MARKUP = "<img src=x onerror=alert(1)>";
const BIG = `provider awscc {
  region = aws.Region.eu_west_1
}
let vpc = awscc.ec2.Vpc {
  cidr_block = '10.0.0.0/16'
}
${Array.from({ length: 999 }, (_, n) => `let t${n} = awscc.ec2.RouteTable { vpc_id = vpc.vpc_id }`).join("\n")}
`;

const steps: Steps = {
  async "the bundled server starts"(bench) {
    await bench.load("shop/main.crn");
    await bench.status("Plan: +1 ~1").waitFor();
  },

  async "a nested mismatch gets a squiggle"(bench) {
    await bench.replace("0.0.0.0/0", "0.0.0.0/99");
    await bench.editor.locator(".squiggly-error").waitFor();
    await bench.hover("0.0.0.0/99", "constraint-violation");
    await bench.replace("0.0.0.0/99", "0.0.0.0/0");
    await bench.editor.locator(".squiggly-error").waitFor({ state: "detached" });
  },

  async "a hover and the status bar explain a `?`"(bench) {
    await bench.hover("office.addresses", /(?=.*\?).*Ipv4Cidr/s);
    await bench.select("let vpc");
    await bench.status("? 1").click();
    await bench.pick("main.crn", "upstream-state");
    await bench.status("(16 selected)").waitFor();
  },

  async "a completion is accepted"(bench) {
    await bench.replace("vpc.vpc_id", "vpc.vpc_i");
    const item = bench.page.locator(".suggest-widget.visible .monaco-list-row.focused", { hasText: "vpc_id" });
    await bench.provoke(item, () => bench.page.keyboard.press("Control+Space"));
    await bench.page.keyboard.press("Tab");
    await bench.editor.locator(".view-line", { hasText: /vpc\.vpc_i$/ }).waitFor({ state: "detached" });
  },

  async "a quick fix mends a misspelt attribute"(bench) {
    await bench.replace("retention_in_days", "retention_in_day");
    await bench.editor.locator(".squiggly-error").first().waitFor();
    const fix = bench.page.locator(".action-widget .monaco-list-row.focused", { hasText: "retention_in_days" });
    await bench.provoke(fix, async () => {
      await bench.select("retention_in_day");
      await bench.page.keyboard.press("Control+.");
    });
    await bench.page.keyboard.press("Enter");
    await bench.editor.locator(".view-line", { hasText: "retention_in_days" }).waitFor();
  },

  async "the preview turns to a replacement without a save"(bench) {
    await bench.select("let vpc");
    await bench.lens("no change").click();
    await bench.preview.locator(".card.update", { hasText: "14 → 30" }).waitFor();
    await bench.preview.locator(".state", { hasText: "carina.state.json" }).waitFor();
    await bench.preview.locator(".owed", { hasText: "Ipv4Cidr" }).waitFor();
    assert.equal(await bench.preview.locator(".losses").count(), 0);
    await bench.replace("10.0.0.0/16", "10.0.0.0/18");
    await bench.preview.locator(".card.replace .row", { hasText: /10.0.0.0\/18.*forces replacement/ }).waitFor();
    await bench.preview.locator(".losses", { hasText: "3 existing resources" }).waitFor();
    await bench.lens("replace: cidr_block is create-only; 2 dependents follow").waitFor();
    assert.match(readFileSync(path.join(bench.project, "shop/main.crn"), "utf8"), /10\.0\.0\.0\/16/);
  },

  async "the last plan stays, marked stale, while the text does not parse"(bench) {
    await bench.replace("Name =", "Name = =");
    await bench.preview.getByRole("status").getByText("stale").waitFor();
    assert.equal(await bench.preview.locator(".card.replace").count(), 3);
    await bench.replace("Name = =", "Name =");
    await bench.preview.getByRole("status").getByText("stale").waitFor({ state: "detached" });
  },

  async "markup stays text, a secret stays hidden, and the scroll position is kept"(bench) {
    const page = bench.preview.locator("html");
    await page.evaluate((html) => html.scrollTo(0, 60));
    await bench.replace("Name =", `Note = '${MARKUP}', Key = secret('hunter2'), Name =`);
    await bench.preview.locator(".row", { hasText: MARKUP }).waitFor();
    await bench.preview.locator(".row", { hasText: "(secret)" }).waitFor();
    assert.equal(await bench.preview.locator("img").count(), 0);
    assert.doesNotMatch(await page.evaluate((html) => html.textContent ?? ""), /hunter2/);
    assert.ok((await page.evaluate((html) => html.scrollTop)) >= 60);
  },

  async "the graph leads to the source by keyboard"(bench) {
    await bench.preview.getByRole("button", { name: "Execution order" }).press("Enter");
    await bench.preview.locator(".node", { hasText: "change logs" }).press("Enter");
    await bench.preview.locator(".dock .heading .source").press("Enter");
    await bench.status("Ln 29, Col 1").waitFor();
  },

  async "the preview follows the active file, to a thousand resources"(bench) {
    bench.write("live/big/big.crn", BIG);
    await bench.page.keyboard.press("Control+p");
    await bench.pick(path.join(bench.project, "big/big.crn"), "big.crn");
    await bench.preview.locator(".totals", { hasText: "1000 to add" }).waitFor();
    await bench.preview.getByRole("searchbox").fill("t998");
    await bench.preview.locator(".card").nth(1).waitFor({ state: "detached" });
    await bench.preview.getByRole("searchbox").fill("");
    await bench.preview.getByRole("button", { name: "Execution order" }).click();
    await bench.preview.locator(".node", { hasText: "999 resources" }).click();
    await bench.preview.locator(".members").getByRole("button", { name: "big.crn:1005" }).click();
    await bench.status("Ln 1005, Col 1").waitFor();
  },

  async "a wrong server path says what to do, and correcting it starts the server"(bench) {
    bench.write("live/.vscode/settings.json", JSON.stringify({ "carina.server.path": "./absent" }));
    await bench.page.locator(".notification-toast", { hasText: "carina.server.path names no program" }).waitFor();
    await bench.status("Carina: stopped").waitFor();
    bench.write("live/.vscode/settings.json", "{}");
    await bench.status("Plan: +1000").waitFor();
  },
};

test("a trusted workspace", async (context) => {
  const bench = new Workbench();
  context.after(() => bench.stop());
  await bench.start();
  await bench.follow(steps);
});

test("an untrusted workspace chooses no program, runs no git and has no remote state read", async (context) => {
  const bench = new Workbench();
  context.after(() => bench.stop());
  const requests: unknown[] = [];
  let isDenied = false;
  const state = readFileSync(path.join(CHECKOUT, "examples/live/shop/carina.state.json"));
  const s3 = createServer((request, response) => {
    requests.push(request.method);
    if (isDenied) response.writeHead(403).end();
    else response.end(state);
  }).listen(0, "127.0.0.1");
  context.after(() => s3.close());
  await once(s3, "listening");
  const endpoint = `http://127.0.0.1:${(s3.address() as AddressInfo).port}`;
  const variables = {
    AWS_ENDPOINT_URL: endpoint,
    AWS_ENDPOINT_URL_S3: endpoint,
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ACCESS_KEY_ID: "fake",
    AWS_SECRET_ACCESS_KEY: "fake",
    AWS_CONFIG_FILE: path.join(bench.root, "absent"),
    no_proxy: "127.0.0.1",
  };
  const settings = { "carina.server.path": SERVER, "carina.remoteState": true };
  await bench.start({ settings, variables, asksForTrust: true });

  const [program, trace] = [path.join(bench.project, "server"), path.join(bench.root, "ran")];
  bench.write(program, `#!/bin/sh\ntouch '${trace}'\nexec '${SERVER}'\n`, 0o755);
  bench.write("live/.vscode/settings.json", JSON.stringify({ "carina.server.path": program }));
  bench.write("live/shop/backend.crn", "backend s3 { bucket = 'shop' key = 'state' region = 'us-east-1' }");
  await bench.load("shop/main.crn");
  await bench.lens("read only if you ask").waitFor();
  await bench.status("No plan: 1 error").waitFor(); // Had git been run, its error would be a second.
  assert.deepEqual([existsSync(trace), requests], [false, []]);

  await bench.status("Restricted Mode").click();
  await bench.page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust\b(?! Parent)/ })
    .first()
    .click();
  await bench.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor({ state: "detached" });
  // The dialog swallows shortcuts, and a reload could lose the trust, which the browser stores only after a while.
  await bench.page.locator(".monaco-modal-editor-block .codicon-close:visible").first().click();
  await bench.page.locator(".workspace-trust-editor").waitFor({ state: "hidden" });
  await bench.status("Plan: +1 ~1").waitFor();
  assert.deepEqual([existsSync(trace), requests[0]], [true, "GET"]);

  await bench.status("Plan: +1 ~1").click();
  await bench.preview.locator(".remote", { hasText: "The remote state was read" }).waitFor();
  const asked = requests.length;
  await eventually(() => requests.length > asked, true);
  isDenied = true;
  await bench.preview.getByRole("button", { name: "Refresh" }).click();
  await bench.status("Plan: 1 error +1 ~1 (stale)").waitFor();
  isDenied = false;
  await bench.preview.getByRole("button", { name: "Retry" }).click();
  await bench.status(/Plan: \+1 ~1\s*$/).waitFor();
});
