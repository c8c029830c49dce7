/** The planner's diff, line by line. Nothing is compared here. */

import { useState } from "preact/hooks";

import type { DiffLine } from "../shared/plan";

const SIGNS: Record<DiffLine["mark"], string> = {
  plain: "",
  context: "",
  fold: "⋯",
  add: "+",
  remove: "−",
  change: "~",
};
const MOST_LINES = 60;

export function Diff({ lines }: { lines?: DiffLine[] }) {
  const [showsAll, setShowsAll] = useState(false);
  if (!lines) return <p class="quiet">Update carina-ls to see the values.</p>;
  const shown = showsAll ? lines : lines.slice(0, MOST_LINES);
  return (
    <div class="diff">
      {shown.map((line) => (
        <Row line={line} />
      ))}
      {shown.length < lines.length && (
        <button class="link" onClick={() => setShowsAll(true)}>
          {lines.length - shown.length} more lines
        </button>
      )}
    </div>
  );
}

function Row({ line: { mark, depth, label, text, old, note, is_unknown, forces_replacement } }: { line: DiffLine }) {
  return (
    <div class={`row ${mark}`}>
      <span class="sign">{SIGNS[mark]}</span>
      <span style={{ paddingLeft: `${depth * 2}ch` }}>
        {label && `${label} `}
        {old === undefined ? (
          text
        ) : (
          <>
            <del>{old}</del> → <ins>{text}</ins>
          </>
        )}
        {is_unknown && mark !== "remove" && <i class="quiet"> (known after apply)</i>}
        {note && <i class="quiet"> ({note})</i>}
        {forces_replacement && <b class="forces"> forces replacement</b>}
      </span>
    </div>
  );
}
