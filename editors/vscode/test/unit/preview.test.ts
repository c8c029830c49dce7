import assert from "node:assert/strict";
import { test } from "node:test";

import { entriesOf, rowsOf } from "../../src/preview/entries";
import { draw, NODE, STAGES_PER_PAGE, stagesOf } from "../../src/preview/order";
import { assumption, type Effect, type Replacement } from "../../src/shared/plan";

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

test("a changed map shows the keys that may differ", () => {
  const secret = { $secret: true };
  const from = { Same: "a", Gone: "b", $$cost: 1, Key: secret };
  const to = { Same: "a", constructor: { $unknown: "vpc.id" }, $$cost: 2, Key: secret };
  const rows = rowsOf(effect(0, { kind: "update", changes: { tags: { from, to } } }));
  assert.deepEqual(
    rows.map((row) => [row.path, row.from, row.to]),
    [
      ["tags.$cost", 1, 2],
      ["tags.constructor", undefined, { $unknown: "vpc.id" }],
      ["tags.Gone", "b", undefined],
      ["tags.Key", secret, secret],
    ],
  );
});

test("a step is drawn below those it waits for, without implied edges", () => {
  const { nodes, edges } = draw(stagesOf([effect(0, { after: [1, 2] }), effect(1, { after: [2] }), effect(2)]), 0);
  assert.deepEqual(
    nodes.toSorted((a, b) => a.y - b.y).map(({ effects }) => effects[0].id),
    [2, 1, 0],
  );
  assert.equal(edges.length, 2);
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
