/** Everyday jobs in a real VS Code with its default settings, typed key by key. */

import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { eventually, SERVER, type Steps, Workbench } from "./workbench";

const MODULE = `arguments {
  port: Int
  name: String
}

attributes {
  address = "\${name}:\${port}"
}
`;
const CALLER = `let service = use {
  source = '../service'
}

let web = service {
  port = 80
  name = 'web'
}

exports {
  address = web.address
}
`;
const UNFORMATTED_READER =
  "let app = upstream_state {\n  source = '../app'\n}\n\nexports {\n  seen =   app.address\n}\n";
const FILES = {
  "carina-ls.toml": "extensions = true\n",
  "scratch/main.crn": "",
  "scratch/names.crn": "let block = '10.0.0.0/16'\nlet port_80 = 80\nlet net = awscc.ec2.Vpc { cidr_block = block }\n",
  "scratch/uses.crn": "let part = use { source = './part' }\n",
  "scratch/part/main.crn": "arguments {\n  zones: list(String)\n}\n",
  "service/main.crn": MODULE,
  "app/main.crn": CALLER,
  "reader/main.crn": UNFORMATTED_READER,
};
const BAD = "exports {\n  port: Int = 'eighty'\n}\n";

/** Lines that are typed out in full. Each block's closing brace is the editor's. */
const FINISHED_LINES = [
  "provider awscc {\n  region = awscc.Region.eu_west_1\n",
  "provider awscc { \n  region = aws.Region.eu_west_1\n",
  "awscc.ec2.Subnet {\n  vpc_id = net.vpc_id\n  cidr_block = block\n  map_public_ip_on_launch = true\n",
  "awscc.ec2.SecurityGroupIngress {\n  from_port = 80\n  ip_protocol = tcp\n  description = 'net'\n",
  "let enabled = false\nawscc.ec2.Subnet {\n  availability_zone = eu_west_1a\n",
  "arguments {\n  name: String\n  ports: list(Int) = [80, 443]\n",
];

/** The start of an item's label, the label, what is typed into its stops, and the text that results. */
const SNIPPETS = [
  ["prov", "provider", "aws\t\t", "provider aws {\n  region =\n}"],
  ["back", "backend", "states\tshop.json", "backend s3 {\n  bucket = 'states'\n  key    = 'shop.json'\n}"],
  ["let", "let", "zones\t['a', 'b']", "let zones = ['a', 'b']"],
  ["for", "for", "zone\t['a', 'b']\t# body", "for zone in ['a', 'b'] {\n  # body\n}"],
  ["if", "if", "(1 == 2)\t# body", "if (1 == 2) {\n  # body\n}"],
  ["fn", "fn", "label\ta, b\t'x'", "fn label(a, b) {\n  'x'\n}"],
  ["argu", "arguments", "zones\tlist(String)", "arguments {\n  zones: list(String)\n}"],
  ["attr", "attributes", "zones\t['a']", "attributes {\n  zones = ['a']\n}"],
  ["expo", "exports", "zones\tlist(String)\t['a']", "exports {\n  zones: list(String) = ['a']\n}"],
  ["impo", "import", "a.B 'c'\tvpc-1'", "import {\n  to = a.B 'c'\n  id = 'vpc-1'\n}"],
  ["move", "moved", "a.B 'c'\ta.B 'd'", "moved {\n  from = a.B 'c'\n  to   = a.B 'd'\n}"],
  ["remo", "removed", "a.B 'c'", "removed {\n  from = a.B 'c'\n}"],
  ["requ", "require", "(1 < 2)\ttoo few", "require (1 < 2), 'too few'"],
  ["type", "type", "Port\t'a' | 'b'", "type Port = 'a' | 'b'"],
  ["use", "use", "web\t../service'", "let web = use {\n  source = '../service'\n}"],
  ["upst", "upstream_state", "app\t../app'", "let app = upstream_state {\n  source = '../app'\n}"],
  ["wait", "wait", "up\tnet \t1 == 1", "let up = wait net  {\n  until = 1 == 1\n}"],
  ["let me = rea", "read", "aws.sts.CallerIdentity {}", "let me = read aws.sts.CallerIdentity {}"],
  ["let all = joi", "join", "'-', ['a', 'b'])", "let all = join('-', ['a', 'b'])"],
  ["exports { a = if", "if", "(1 == 2)\t['a']\t['b']", "exports { a = if (1 == 2) { ['a'] } else { ['b'] }}"],
  ["type A = struc", "struct", "size\t'a'", "type A = struct { size: 'a' }"],
  ["type A = lis", "list", "'a')", "type A = list('a')"],
  ["awscc.ec2.RouteTable", "awscc.ec2.RouteTable", "'vpc-1'", "awscc.ec2.RouteTable {\n  vpc_id = 'vpc-1'\n}"],
  ["let one = part", "part", "['a', 'b']", "let one = part {\n  zones = ['a', 'b']\n}"],
  ["part { zones = ", "[ ]", "'a']", "part { zones = ['a']}"],
  ["awscc.ec2.Vpc { tags = ", "{ }", "Name = 'a'", "awscc.ec2.Vpc { tags = {\n  Name = 'a'\n}}"],
  ["awscc.ec2.Vpc { direc", "directives", "# none", "awscc.ec2.Vpc { directives {\n  # none\n}}"],
  ["awscc.iam.Role { description = ", "'…'", "web'", "awscc.iam.Role { description = 'web'}"],
] as const;

function saved(bench: Workbench, name: string): string | undefined {
  const file = path.join(bench.project, name);
  return existsSync(file) ? readFileSync(file, "utf8") : undefined;
}

async function clear(bench: Workbench): Promise<void> {
  await bench.press("Escape", "Escape", "Control+a", "Delete");
  await eventually(() => bench.text(), "");
}

/** Renames the open file in the Explorer, or else its folder. A slash moves it. VS Code asks before it mends. */
async function rename(bench: Workbench, what: "file" | "folder", name: string, mends = false): Promise<void> {
  await bench.pick(">File: Reveal Active File in Explorer View");
  await bench.page.locator(".explorer-folders-view .monaco-list:focus").waitFor();
  if (what === "folder") await bench.press("ArrowLeft");
  await bench.press("F2");
  await bench.page.locator(".explorer-folders-view input:focus").waitFor();
  await bench.press("Control+a");
  await bench.type(`${name}\n`);
  if (mends) await bench.page.getByRole("dialog").getByRole("button", { name: "OK" }).click();
  await bench.page.locator(`.editor-group-container .monaco-editor[data-uri*="/${name}"]`).waitFor();
  await bench.page.locator(".explorer-folders-view input").waitFor({ state: "detached" });
}

async function renameSymbol(bench: Workbench, old: string, name: string): Promise<void> {
  await bench.select(old);
  await bench.press("F2");
  await bench.page.locator(".rename-box input:focus").waitFor();
  await bench.type(`${name}\n`);
}

/** VS Code saves the files of a rename one by one, and an undo in the midst of that is lost in some. */
async function undoOnceSaved(bench: Workbench): Promise<void> {
  await eventually(() => bench.page.locator(".tab.dirty").count(), 0);
  await bench.press("Control+z");
}

/** Saves each edited file from its tab, and waits until one has the text. */
async function saveAll(bench: Workbench, name: string, text: string): Promise<void> {
  const edited = bench.page.locator(".tab.dirty");
  await edited.filter({ has: bench.page.getByText(path.basename(path.dirname(name))) }).waitFor();
  for (let left = await edited.count(); left > 0; left--) {
    await edited.first().click();
    await bench.page.locator(".tab.dirty.active").waitFor();
    await bench.press("Control+s");
    await eventually(() => edited.count(), left - 1);
  }
  await eventually(() => saved(bench, name), text);
}

const steps: Steps = {
  async "Enter at the end of a finished line makes a new line"(bench) {
    await bench.load("scratch/names.crn");
    await bench.status(/plan/i).waitFor();
    await bench.open("scratch/main.crn");
    for (const lines of FINISHED_LINES) {
      await bench.type(lines.replaceAll("\n  ", "\n"));
      await eventually(() => bench.text(), `${lines.replace(" \n", "\n")}\n}`);
      await clear(bench);
    }
  },

  async "Enter after a value's opening bracket makes a new line"(bench) {
    for (const [key, pair] of Object.entries({ tags: "{}", subnet_ids: "[]" })) {
      await bench.type(`awscc.ec2.VpcEndpoint {\n${key} = `);
      await bench.page.locator(".suggest-widget.visible").waitFor();
      await bench.type(`${pair[0]}\n`);
      await eventually(() => bench.text(), `awscc.ec2.VpcEndpoint {\n  ${key} = ${pair[0]}\n\n  ${pair[1]}\n}`);
      await clear(bench);
    }
  },

  async "Enter takes an item that is not typed out yet"(bench) {
    await bench.type("awscc.ec2.Subnet {\n");
    await bench.complete("map_pub", "map_public_ip_on_launch", "Enter");
    await bench.type("true\n");
    await eventually(() => bench.text(), "awscc.ec2.Subnet {\n  map_public_ip_on_launch = true\n\n}");
    await clear(bench);
  },

  async "every snippet can be typed into"(bench) {
    for (const [typed, label, filling, text] of SNIPPETS) {
      await bench.complete(typed, label);
      await bench.type(filling);
      await eventually(() => bench.text(), text);
      await clear(bench);
    }
    await bench.press("Control+s");
  },

  async "closing a file without saving takes its errors away"(bench) {
    await bench.type("let a = nothing.here ");
    await bench.errors(1);
    await bench.pick(">View: Close Editor");
    await bench.page.getByRole("dialog").getByRole("button", { name: "Don't Save" }).click();
    await bench.errors(0);
  },

  async "an open file's errors follow it when it or its folder is renamed"(bench) {
    bench.write("live/faulty/main.crn", BAD);
    await bench.errors(1);
    await bench.open("faulty/main.crn");
    await rename(bench, "file", "other.crn");
    await rename(bench, "folder", "mended");
    await bench.open("mended/other.crn");
    await bench.editor.locator(".squiggly-error").waitFor();
    await bench.select("'eighty'");
    await bench.type("80");
    await bench.press("Control+s");
    await bench.errors(0);
  },

  async "renaming an argument keeps its caller formatted, and one undo takes it all back"(bench) {
    await bench.open("service/main.crn");
    await renameSymbol(bench, "port", "listening_port");
    const renamed = CALLER.replace("port =", "listening_port =").replace("name =", "name           =");
    await eventually(() => saved(bench, "app/main.crn"), renamed);
    await eventually(() => saved(bench, "service/main.crn")?.includes("${listening_port}"), true);
    await undoOnceSaved(bench);
    await eventually(() => bench.text(), MODULE);
    await saveAll(bench, "app/main.crn", CALLER);
  },

  async "renaming an export can be undone though its reader is not formatted"(bench) {
    await bench.open("app/main.crn");
    await renameSymbol(bench, "address", "place");
    await eventually(() => saved(bench, "app/main.crn")?.includes("place"), true);
    await eventually(() => saved(bench, "reader/main.crn"), UNFORMATTED_READER.replace("address", "place"));
    await undoOnceSaved(bench);
    await eventually(() => bench.text(), CALLER);
    await saveAll(bench, "reader/main.crn", UNFORMATTED_READER.replace("=   ", "= "));
  },

  async "renaming a module's folder mends its caller"(bench) {
    await bench.open("service/main.crn");
    await rename(bench, "folder", "server", true);
    await saveAll(bench, "app/main.crn", CALLER.replace("../service", "../server"));
  },

  async "moving an upstream's folder mends its reader and its own sources"(bench) {
    await bench.open("app/main.crn");
    await rename(bench, "folder", "apps/web", true);
    await saveAll(bench, "apps/web/main.crn", CALLER.replace("../service", "../../server"));
    await eventually(() => saved(bench, "reader/main.crn")?.includes("source = '../apps/web'"), true);
    await bench.errors(0);
  },
};

test("everyday jobs", async (context) => {
  const bench = new Workbench();
  context.after(() => bench.stop());
  await bench.start({ settings: { "carina.server.path": SERVER } });
  rmSync(bench.project, { recursive: true });
  for (const [name, text] of Object.entries(FILES)) bench.write(`live/${name}`, text);
  await bench.follow(steps);
});
