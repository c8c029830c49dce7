/** The steps of a plan, each below those that it waits for. */

import { useMemo, useState } from "preact/hooks";

import type { Effect } from "../shared/plan";
import { ACTIONS } from "./entries";
import { reveal } from "./host";
import { draw, type Group, NODE, type Point, STAGES_PER_PAGE, stagesOf } from "./order";
import { Source } from "./source";

export function Graph({ effects }: { effects: Effect[] }) {
  const [wantedPage, setPage] = useState(0);
  const [opened, setOpened] = useState<string>();
  const stages = useMemo(() => stagesOf(effects), [effects]);
  const lastPage = Math.ceil(stages.length / STAGES_PER_PAGE) - 1;
  const page = Math.min(wantedPage, lastPage);
  const { width, height, nodes, edges } = useMemo(() => draw(stages, page), [stages, page]);
  const members = nodes.find(({ key }) => key === opened)?.effects;
  const activate = ({ key, effects }: Group) =>
    effects.length === 1 ? reveal(effects[0].location) : setOpened(key === opened ? undefined : key);
  return (
    <>
      {lastPage > 0 && (
        <p>
          Stages {page * STAGES_PER_PAGE + 1} to {Math.min((page + 1) * STAGES_PER_PAGE, stages.length)} of{" "}
          {stages.length}{" "}
          <button class="link" disabled={page === 0} onClick={() => setPage(page - 1)}>
            Earlier
          </button>{" "}
          <button class="link" disabled={page === lastPage} onClick={() => setPage(page + 1)}>
            Later
          </button>
        </p>
      )}
      <div class="graph">
        <svg viewBox={`0 0 ${width} ${height}`} style={{ maxWidth: `${width}px`, minWidth: `${width * 0.75}px` }}>
          <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
            <path d="M0 0L8 4L0 8z" />
          </marker>
          {edges.map((points) => (
            <path class="edge" d={curve(points)} marker-end="url(#arrow)" />
          ))}
          {nodes.map((node) => (
            <Node key={node.key} node={node} activate={activate} />
          ))}
        </svg>
      </div>
      {members && (
        <ul class="members" aria-label="Steps of the group">
          {members.map(({ name, type, location }) => (
            <li>
              <b>{name}</b> <span class="quiet">{type}</span> <Source location={location} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function Node({ node, activate }: { node: Group & Point; activate: (group: Group) => void }) {
  const [first] = node.effects;
  const { verb, sign, tone } = ACTIONS[first.kind];
  const types = new Set(node.effects.map(({ type }) => type));
  const name = node.effects.length === 1 ? first.name : `${node.effects.length} resources`;
  const type = types.size === 1 ? first.type : `${types.size} types`;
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
      tabindex={0}
      onClick={() => activate(node)}
      onKeyDown={onKeyDown}
    >
      <title>{`${verb} ${name}, ${type}`}</title>
      <rect {...NODE} rx="5" />
      <text x="10" y="19">
        <tspan class="verb">{`${sign} ${verb} `}</tspan>
        {clip(name, 21 - verb.length)}
      </text>
      <text x="10" y="35" class="type">
        {clip(type, 30)}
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
