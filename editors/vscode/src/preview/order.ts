/** The execution order as a drawing. Grouping and paging bound what the layout library is given. */

import { graphlib, layout } from "@dagrejs/dagre";

import type { Effect } from "../shared/plan";
import { stepOf } from "./entries";

export const NODE = { width: 200, height: 44 };
export const STAGES_PER_PAGE = 20;
const MOST_PER_STAGE = 6;
const MOST_LOOSE = 12;
const LOOSE_PER_ROW = 3;
const GAP = 16;

/** Steps that are drawn as one node. */
export interface Group {
  key: string;
  stage: number;
  effects: [Effect, ...Effect[]];
}

export interface Point {
  x: number;
  y: number;
}

export interface Drawing {
  width: number;
  height: number;
  nodes: (Group & Point)[];
  edges: { from: string; to: string; points: Point[] }[];
}

/** Each stage holds the effects that wait only for earlier stages. */
export function stagesOf(effects: Effect[]): Effect[][] {
  const waiting = new Map(effects.map((effect) => [effect, effect.after.length]));
  const followers = new Map(effects.map(({ id }) => [id, [] as Effect[]]));
  for (const effect of effects) for (const id of effect.after) followers.get(id)?.push(effect);
  const stages: Effect[][] = [];
  for (let stage = effects.filter(({ after }) => after.length === 0); stage.length > 0;) {
    stages.push(stage);
    stage = stage
      .flatMap(({ id }) => followers.get(id) ?? [])
      .filter((follower) => waiting.set(follower, (waiting.get(follower) ?? 0) - 1).get(follower) === 0);
  }
  return stages;
}

/** Only the effects to keep, each after the kept ones that it waits for through any others. */
export function narrowed(effects: Effect[], kept: Set<Effect>): Effect[] {
  if (kept.size === effects.length) return effects;
  const standIns = new Map<number, number[]>();
  return stagesOf(effects)
    .flat()
    .flatMap((effect) => {
      const after = [...new Set(effect.after.flatMap((id) => standIns.get(id) ?? []))];
      standIns.set(effect.id, kept.has(effect) ? [effect.id] : after);
      return kept.has(effect) ? [{ ...effect, after }] : [];
    });
}

/** A crowded stage is grouped by action and type, or if that is not enough by action alone. */
function groupsOf(effects: Effect[], stage: number, most: number): Group[] {
  const by = (name: (effect: Effect) => string) => {
    const groups = new Map<string, Group>();
    for (const effect of effects) {
      const key = `${stage} ${stepOf(effect).verb} ${name(effect)}`;
      const group = groups.get(key);
      if (group) group.effects.push(effect);
      else groups.set(key, { key, stage, effects: [effect] });
    }
    return [...groups.values()];
  };
  if (effects.length <= most) return by(({ id }) => String(id));
  const byType = by(({ type }) => type);
  return byType.length <= most ? byType : by(() => "");
}

export function draw(stages: Effect[][], page: number): Drawing {
  const awaited = new Set(stages.flat().flatMap(({ after }) => after));
  const isLoose = ({ id, after }: Effect) => after.length === 0 && !awaited.has(id);
  const onPage = stages.slice(page * STAGES_PER_PAGE, (page + 1) * STAGES_PER_PAGE);
  const loose = groupsOf(onPage.flat().filter(isLoose), -1, MOST_LOOSE);
  const groups = onPage.flatMap((effects, stage) =>
    groupsOf(
      effects.filter((effect) => !isLoose(effect)),
      stage,
      MOST_PER_STAGE,
    ),
  );
  const groupOf = new Map(groups.flatMap((group) => group.effects.map(({ id }) => [id, group] as const)));
  const graph = new graphlib.Graph();
  graph.setGraph({ nodesep: GAP, ranksep: 48, marginx: 4, marginy: 4 });
  const ancestors = new Map<Group, Set<Group>>();
  for (const group of groups) {
    graph.setNode(group.key, { ...NODE });
    const direct = new Set(group.effects.flatMap(({ after }) => after.flatMap((id) => groupOf.get(id) ?? [])));
    const implied = new Set([...direct].flatMap((earlier) => [...(ancestors.get(earlier) ?? [])]));
    ancestors.set(group, new Set([...direct, ...implied]));
    for (const earlier of direct) {
      if (!implied.has(earlier)) graph.setEdge(earlier.key, group.key, { minlen: group.stage - earlier.stage });
    }
  }
  if (groups.length > 0) layout(graph);
  const { width = 0, height = 0 } = graph.graph() as Partial<Drawing>;
  const [column, row] = [NODE.width + GAP, NODE.height + GAP];
  const top = groups.length > 0 && loose.length > 0 ? height + GAP : height;
  // Steps that have no order are wrapped into rows below, where they do not widen the drawing.
  const wrapped = loose.map((group, index) => ({
    ...group,
    x: ((index % LOOSE_PER_ROW) + 0.5) * column,
    y: top + (Math.floor(index / LOOSE_PER_ROW) + 0.5) * row,
  }));
  return {
    width: Math.max(width, Math.min(loose.length, LOOSE_PER_ROW) * column),
    height: top + Math.ceil(loose.length / LOOSE_PER_ROW) * row,
    nodes: [...groups.map((group) => ({ ...(graph.node(group.key) as Point), ...group })), ...wrapped],
    edges: graph.edges().map((edge) => {
      const bends = (graph.edge(edge) as { points: Point[] }).points.slice(1, -1);
      const points = route(graph.node(edge.v) as Point, bends, graph.node(edge.w) as Point);
      return { from: edge.v, to: edge.w, points };
    }),
  };
}

/** Leaves by the bottom and enters by the top. Aimed at the centres, an edge would cut through their neighbours. */
function route(from: Point, bends: Point[], to: Point): Point[] {
  const at = ({ x, y }: Point, down: number) => ({ x, y: y + down });
  const [edge, clear] = [NODE.height / 2, NODE.height / 2 + 16];
  return [at(from, edge), at(from, clear), ...(bends.length > 1 ? bends : []), at(to, -clear), at(to, -edge)];
}
