import assert from "node:assert/strict";
import { test } from "node:test";

import { entriesOf, matching, movedFrom } from "../../src/preview/entries";
import { draw, narrowed, NODE, STAGES_PER_PAGE, stagesOf } from "../../src/preview/order";
import { relationsOf } from "../../src/preview/relations";
import { received, shownRoots, type State } from "../../src/preview/state";
import { outlineOf } from "../../src/preview/words";
import type { Root, ToPage } from "../../src/shared/messages";
import { assumption, type Effect, type Plan, type Replacement } from "../../src/shared/plan";
import { summary as statusOf } from "../../src/shared/summary";

function effect(id: number, more: Partial<Effect> = {}): Effect {
  return { id, kind: "create", type: "a.b.C", name: `r${id}`, after: [], replacement: null, location: null, ...more };
}

function many(count: number, more: (id: number) => Partial<Effect>): Effect[] {
  return Array.from({ length: count }, (_, id) => effect(id, more(id)));
}

test("a replacement is one entry, and losses come first", () => {
  const replacement: Replacement = { group: 0, strategy: "delete_before_create", forced_by: [], temporary_name: null };
  const halves = [effect(1, { replacement }), effect(2, { kind: "delete", name: "r1", replacement })];
  const entries = entriesOf([effect(0), ...halves, effect(3, { kind: "delete" })]);
  assert.deepEqual(
    entries.map(({ action, effect }) => `${action.sign} ${effect.name}`),
    ["− r3", "−/+ r1", "+ r0"],
  );
});

test("effects that only the state records come after those in the cloud", () => {
  const entries = entriesOf([effect(0, { kind: "state_update" }), effect(1, { kind: "entry_release" }), effect(2)]);
  assert.deepEqual(
    entries.map(({ action }) => action.verb),
    ["add", "update state", "release"],
  );
});

test("the assumed release is a sentence, unless the server does not name it", () => {
  const release = { name: "0.15", title: "Carina 0.15", reason: "the state has version 20" };
  assert.equal(assumption({ release }), "Assuming Carina 0.15, since the state has version 20.");
  assert.equal(assumption({}), "");
});

test("a moved and changed resource is one entry", () => {
  const move = effect(0, { kind: "move", name: "r1", from_name: "old" });
  const entries = entriesOf([move, effect(1, { kind: "update" }), effect(2, { kind: "move", from_name: "other" })]);
  assert.deepEqual(
    entries.map((entry) => `${entry.action.verb} ${movedFrom(entry)}`),
    ["change old", "move other"],
  );
});

test("the filter finds names, types, files and values", () => {
  const entries = entriesOf([
    effect(0, { type: "a.s3.Bucket" }),
    effect(1, { location: { file: "net/vpc.crn", line: 1, column: 1 } }),
    effect(2, {
      diff: [
        { mark: "add", depth: 1, text: "sqs:Delete" },
        { mark: "fold", depth: 0, text: "2 unchanged" },
      ],
    }),
  ]);
  const found = (filter: string) => matching(entries, filter).map(({ effect }) => effect.id);
  assert.deepEqual(["bucket", "vpc.crn", "SQS:del r2", "r1 sqs", "unchanged"].map(found), [[0], [1], [2], [], []]);
});

test("a filtered graph keeps the order that passes through hidden steps", () => {
  const effects = many(4, (id) => ({ after: id ? [id - 1] : [] }));
  const kept = narrowed(effects, new Set(effects.filter(({ id }) => id % 3 === 0)));
  assert.deepEqual(
    kept.map(({ id, after }) => [id, after]),
    [
      [0, []],
      [3, [0]],
    ],
  );
});

test("a selection has its neighbours, and its causes from the edit on", () => {
  const effects = many(4, (id) => ({
    kind: "update",
    after: id ? [id - 1] : [],
    causes: id ? [{ attribute: "a", effect: id - 1, text: "" }] : [],
  }));
  const { waitsFor, waitedForBy, chain } = relationsOf(entriesOf(effects)[2]!, effects);
  assert.deepEqual(
    [waitsFor, waitedForBy, chain].map((some) => some.map(({ id }) => id)),
    [[1], [3], [0, 1, 2]],
  );
});

function root(name: string, effects: Effect[], more: Partial<Root> = {}): Root {
  const count = (kind: string) => effects.filter((each) => each.kind === kind).length;
  const summary = { create: count("create"), delete: count("delete"), replace: 0 } as Plan["summary"];
  const plan = { effects, summary, exports: [], export_locations: {}, errors: [], warnings: [], owed: [], state: "" };
  return { uri: name, name, plan, obstacles: [], ...more };
}

function view(roots: Root[], pending = false, kept: string[] = []): ToPage {
  return { kind: "view", view: { directory: "module", roots, pending }, kept };
}

const START: State = { tab: "order", filter: "" };

test("roots come worst first, and only a current plan says that nothing changes", () => {
  const failure = { code: "state_unreadable", message: "denied", location: null };
  const roots = [
    root("calm", []),
    root("consumer", [], { changesAfter: ["net"] }),
    root("dev", [effect(0)]),
    root("new", [], { plan: undefined }),
    root("old", [], { remote: { readAt: 0, failure } }),
    root("prod", [effect(0, { kind: "delete" })]),
  ];
  assert.deepEqual(
    shownRoots(received(START, view(roots))).map((each) => `${each.name}: ${outlineOf(each)[0]?.words}`),
    ["prod: −1", "old: stale", "new: no plan", "dev: +1", "consumer: changes after net", "calm: no changes"],
  );
});

test("the chosen root stays, with the plan that the page has", () => {
  const dev = root("dev", [effect(0)]);
  const first = received({ ...START, chosen: "dev" }, view([dev, root("prod", [])]));
  const second = received(first, view([{ ...dev, plan: undefined }, root("prod", [effect(0)])], false, ["dev"]));
  assert.deepEqual(shownRoots(second), [dev]);
});

test("a card that is asked for is selected once its plan comes, in the chosen root if that has it", () => {
  const show: ToPage = { kind: "show", card: { root: "prod", type: "a.b.C", name: "r0" } };
  const after = (...messages: ToPage[]) => messages.reduce(received, { ...START, chosen: "dev" });
  const both = view([root("dev", [effect(0)]), root("prod", [effect(0)])]);
  assert.equal(after(show, view([], true), both).selected?.root, "dev");
  const { chosen, selected, tab } = after(view([root("dev", []), root("prod", [effect(0)])]), show);
  assert.deepEqual([chosen, selected?.root, tab], ["prod", "prod", "resources"]);
  assert.equal(after(show, view([root("prod", [])]), both).selected, undefined);
});

test("a step is drawn below those it waits for, without implied edges", () => {
  const { nodes, edges } = draw(stagesOf([effect(0, { after: [1, 2] }), effect(1, { after: [2] }), effect(2)]), 0);
  assert.deepEqual(
    nodes.toSorted((a, b) => a.y - b.y).map(({ effects }) => effects[0].id),
    [2, 1, 0],
  );
  assert.equal(edges.length, 2);
});

test("steps that have no order do not widen the drawing", () => {
  const { nodes, width, height } = draw(stagesOf(many(7, (id) => ({ after: id === 1 ? [0] : [] }))), 0);
  assert.ok(width < 4 * NODE.width);
  assert.equal(new Set(nodes.map(({ x, y }) => `${x} ${y}`)).size, 7);
  assert.ok(nodes.every(({ x, y }) => x < width && y < height));
});

test("a thousand siblings are drawn in a screen's width, and none is lost", () => {
  for (const types of [3, 300]) {
    const effects = many(1000, (id) => ({ type: `t${id % types}`, after: id ? [0] : [] }));
    const { nodes, width } = draw(stagesOf(effects), 0);
    assert.ok(width < 4 * NODE.width);
    assert.equal(nodes.flatMap((node) => node.effects).length, 1000);
  }
});

test("a chain of a thousand is drawn a page at a time", () => {
  const stages = stagesOf(many(1000, (id) => ({ after: id ? [...new Set([0, id - 1])] : [] })));
  const { nodes } = draw(stages, 1000 / STAGES_PER_PAGE - 1);
  assert.equal(nodes.length, STAGES_PER_PAGE);
  assert.equal(nodes.at(-1)?.effects[0].id, 999);
});

test("the status bar names each outcome once, and never passes over a root without a current plan", () => {
  const text = (...roots: Root[]) => statusOf({ directory: "module", roots, pending: false }).text;
  const obstacles = [{ code: "config_invalid", message: "this does not parse", location: null }];
  const [dev, qa, prod] = [root("dev", []), root("qa", []), root("prod", [effect(0, { kind: "delete" })])];
  assert.equal(text(dev, qa, prod), "Plan: destroy in prod; no change in dev, qa");
  assert.equal(text(dev, { ...qa, obstacles }), "Plan: failed in qa; no change in dev");
  assert.equal(text({ ...qa, obstacles }), "Plan of qa: 1 error (stale)");
  assert.equal(text({ ...dev, base: "HEAD" }), "Plan of dev against HEAD: no changes");
  assert.equal(
    text(dev, { ...prod, changesAfter: ["dev"] }),
    "Plan: destroy in prod once dev is applied; no change in dev",
  );
});
