/** The steps of a plan, each below those that it waits for. */

import { useEffect, useMemo, useState } from "preact/hooks";

import type { Effect } from "../shared/plan";
import { type Entry, stepOf } from "./entries";
import { draw, type Group, narrowed, NODE, type Point, STAGES_PER_PAGE, stagesOf } from "./order";
import { Card } from "./resources";
import { type Selection, Step } from "./selection";
import { Source } from "./text";

export function Graph({ effects, shown, selection }: { effects: Effect[]; shown: Entry[]; selection: Selection }) {
  const [wantedPage, setPage] = useState(0);
  const [opened, setOpened] = useState<string>();
  const [fits, setFits] = useState(true);
  const stages = useMemo(
    () => stagesOf(narrowed(effects, new Set(shown.flatMap(({ steps }) => steps)))),
    [effects, shown],
  );
  const lastPage = Math.ceil(stages.length / STAGES_PER_PAGE) - 1;
  const page = Math.min(wantedPage, lastPage);
  const { width, height, nodes, edges } = useMemo(() => draw(stages, page), [stages, page]);

  const ids = new Set(selection.entry?.steps.map(({ id }) => id));
  const holdsSelected = (steps: Effect[]) => steps.some(({ id }) => ids.has(id));
  const selected = new Set(nodes.filter((node) => holdsSelected(node.effects)).map(({ key }) => key));
  useEffect(() => {
    const stage = stages.findIndex(holdsSelected);
    if (stage >= 0 && selected.size === 0) setPage(Math.floor(stage / STAGES_PER_PAGE));
  }, [selection.entry?.key]);

  const members = nodes.find(({ key }) => key === opened)?.effects;
  const activate = ({ key, effects }: Group) => {
    const isSingle = effects.length === 1;
    setOpened(isSingle || key === opened ? undefined : key);
    selection.select(isSingle && !selected.has(key) ? effects[0] : undefined);
  };
  return (
    <div>
      <p class="tools">
        {lastPage > 0 && (
          <>
            <span>
              Stages {page * STAGES_PER_PAGE + 1} to {Math.min((page + 1) * STAGES_PER_PAGE, stages.length)} of{" "}
              {stages.length}
            </span>
            <button class="link" disabled={page === 0} onClick={() => setPage(page - 1)}>
              Earlier
            </button>
            <button class="link" disabled={page === lastPage} onClick={() => setPage(page + 1)}>
              Later
            </button>
          </>
        )}
        <button class="link" onClick={() => setFits(!fits)}>
          {fits ? "Actual size" : "Fit to width"}
        </button>
      </p>
      <div class={fits ? "graph" : "graph pans"} onPointerMove={pan}>
        <svg viewBox={`0 0 ${width} ${height}`} style={{ [fits ? "maxWidth" : "width"]: `${width}px` }}>
          <marker
            id="arrow"
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="7"
            markerHeight="7"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 0L8 4L0 8z" />
          </marker>
          {edges.map(({ from, to, points }) => (
            <path
              class={selected.has(from) || selected.has(to) ? "edge selected" : "edge"}
              d={curve(points)}
              marker-end="url(#arrow)"
            />
          ))}
          {nodes.map((node) => (
            <Node
              key={node.key}
              node={node}
              isSelected={selected.has(node.key) || node.key === opened}
              activate={activate}
            />
          ))}
        </svg>
      </div>
      {(members ?? selection.entry) && (
        <aside class="dock">
          {selection.entry && <Card entry={selection.entry} startsOpen selection={selection} />}
          {members && (
            <ul class="members" aria-label="Steps of the group">
              {members.map((effect) => (
                <li>
                  <Step effect={effect} selection={selection} /> <span class="quiet">{effect.type}</span>{" "}
                  <Source location={effect.location} />
                </li>
              ))}
            </ul>
          )}
        </aside>
      )}
    </div>
  );
}

/** Dragging moves the drawing. */
function pan({ buttons, currentTarget, movementX, movementY }: PointerEvent): void {
  if (buttons === 1) (currentTarget as Element).scrollBy(-movementX, -movementY);
}

function Node({
  node,
  isSelected,
  activate,
}: {
  node: Group & Point;
  isSelected: boolean;
  activate: (group: Group) => void;
}) {
  const [first] = node.effects;
  const { verb, sign, tone } = stepOf(first);
  const types = new Set(node.effects.map(({ type }) => type));
  const name = node.effects.length === 1 ? first.name : `${node.effects.length} resources`;
  const type = types.size === 1 ? first.type : `${types.size} types`;
  const losesData = node.effects.some(({ kind, data_loss }) => data_loss && kind !== "create");
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    activate(node);
  };
  return (
    <g
      class={`node ${tone}`}
      transform={`translate(${node.x - NODE.width / 2} ${node.y - NODE.height / 2})`}
      role="button"
      aria-pressed={isSelected}
      tabindex={0}
      onClick={() => activate(node)}
      onKeyDown={onKeyDown}
    >
      <title>{`${verb} ${name}, ${type}`}</title>
      <rect {...NODE} rx="5" />
      <text x="10" y="19">
        <tspan class="verb">{`${sign} ${verb} `}</tspan>
        {node.effects.length === 1 ? clip(name, 24 - verb.length) : name}
      </text>
      <text x="10" y="35" class="type">
        {losesData && <tspan class="loss">data loss · </tspan>}
        {clip(type, losesData ? 22 : 32)}
      </text>
    </g>
  );
}

/** Keeps the end, where names differ. */
function clip(text: string, most: number): string {
  const letters = [...text];
  return letters.length > most ? `…${letters.slice(1 - most).join("")}` : text;
}

/** Rounds the corners of a polyline. */
function curve(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const next = points[index + 1];
      if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${x} ${y}`;
      return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
    })
    .join("");
}
