/** A module that two environments share, in a real VS Code. Each step starts where the last one ended. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { eventually, SERVER, type Steps, Workbench } from "./workbench";

const BACKEND = "backend s3 {\n  bucket = 'states'\n  key = 'orders'\n  region = 'eu-west-1'\n}\n";
const AUDIT = `let names = { dev = 'audit-dev', prod = 'audit-prod' }

let audit = awscc.s3.Bucket {
  bucket_name = names[stage]
}
`;

function commit(bench: Workbench): void {
  const options = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((it) => ["-c", it]);
  for (const command of [["init"], ["add", "."], ["commit", "-m", "Change"]]) {
    execFileSync("git", [...options, ...command], { cwd: bench.project, stdio: "ignore" });
  }
}

const root = (bench: Workbench, name: string) => bench.preview.locator(`section.root[aria-label="${name}"]`);

const steps: Steps = {
  async "an edit of the module shows prod's replacement"(bench) {
    await bench.load("orders/main.crn");
    await bench.status("Plan: no change in dev, prod").waitFor();
    await bench.replace("orders-live", "orders-prod");
    await bench.status("Plan: replace in prod; no change in dev").waitFor();
  },

  async "its lens leads to the card"(bench) {
    await bench.lens(/^replace in prod; no change in dev$/).click();
    await root(bench, "prod").locator('.card.replace[aria-current="true"]', { hasText: "orders.table" }).waitFor();
    await root(bench, "dev").getByText("No resource changes").waitFor();
  },

  async "one added action is one line of the policy, in the root that was chosen"(bench) {
    await bench.preview.locator("nav.roots button", { hasText: "dev" }).click();
    await bench.replace("orders-prod", "orders-live");
    await bench.replace("'s3:PutObject'", "'s3:PutObject', 's3:DeleteObject'");
    await bench.status("Plan: change in dev, prod").waitFor();
    const changed = bench.preview.locator(".row.add, .row.remove, .row.change");
    await eventually(() => changed.allTextContents(), ['+"s3:DeleteObject"']);
    assert.equal(await root(bench, "prod").count(), 0);
  },

  async "with remote state that is not read, the plan is against HEAD"(bench) {
    for (const name of ["dev", "prod"]) bench.write(`live/${name}/backend.crn`, BACKEND);
    await bench.status("Plan: failed in dev, prod").waitFor();
    await bench.preview.getByText("is not in a git repository").waitFor();
    commit(bench);
    await bench.status("Plan against HEAD: change in dev, prod").waitFor();
    await bench.preview.locator(".badge", { hasText: "compared with HEAD" }).waitFor();
  },

  async "a commit is noticed"(bench) {
    await bench.pick(">File: Save All Files");
    await bench.page.locator(".tab.dirty").waitFor({ state: "detached" });
    commit(bench);
    await bench.status("Plan against HEAD: no change in dev, prod").waitFor();
  },

  async "a linked file shows every root that has it"(bench) {
    bench.write("live/shared/audit.crn", AUDIT);
    for (const name of ["dev", "prod"]) {
      bench.write(`live/${name}/stage.crn`, `let stage = '${name}'\n`);
      symlinkSync("../shared/audit.crn", path.join(bench.project, name, "audit.crn"));
    }
    commit(bench);
    await bench.open("dev/stage.crn");
    await bench.status("Plan against HEAD: no changes").waitFor();
    await bench.open("shared/audit.crn");
    await bench.replace("audit-prod", "audit-live");
    await bench.status("Plan against HEAD: replace in prod; no change in dev").waitFor();
    await bench.lens(/^replace in prod; no change in dev/).click();
    await root(bench, "prod").locator('.card.replace[aria-current="true"]', { hasText: "audit" }).waitFor();
  },

  async "an error links to its setting"(bench) {
    bench.write("live/.vscode/settings.json", JSON.stringify({ "carina.baseRef": "absent" }));
    await bench.preview.getByText("names no commit").waitFor();
    await bench.preview.getByRole("button", { name: "carina.baseRef" }).click();
    await bench.page.locator(".settings-editor .setting-item-label", { hasText: "Base Ref" }).waitFor();
  },
};

test("two environments", async (context) => {
  const bench = new Workbench();
  context.after(() => bench.stop());
  await bench.start({ example: "environments", settings: { "carina.server.path": SERVER } });
  await bench.follow(steps);
});
