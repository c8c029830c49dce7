/** A card for each resource that the plan touches. */

import { useMemo, useState } from "preact/hooks";

import type { Effect, Origin, Replacement } from "../shared/plan";
import { entriesOf, type Entry, rowsOf } from "./entries";
import { reveal } from "./host";
import { Source } from "./source";
import { Difference } from "./values";

/** In a longer list, only the first cards start open. */
const MOST_OPEN = 40;
const FILTER_FROM = 10;

export function Resources({ effects }: { effects: Effect[] }) {
  const [filter, setFilter] = useState("");
  const entries = useMemo(() => entriesOf(effects), [effects]);
  const wanted = filter.toLowerCase().split(" ");
  const shown = entries.filter(({ key }) => wanted.every((word) => key.toLowerCase().includes(word)));
  return (
    <>
      {(entries.length >= FILTER_FROM || filter) && (
        <input
          type="search"
          aria-label="Filter the resources"
          placeholder="Filter by name, type or action"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      {shown.map((entry, index) => (
        <Card key={entry.key} entry={entry} startsOpen={index < MOST_OPEN} />
      ))}
      {shown.length === 0 && <p class="calm">Nothing matches the filter.</p>}
    </>
  );
}

function Card({ entry: { action, effect }, startsOpen }: { entry: Entry; startsOpen: boolean }) {
  const [chosen, choose] = useState<boolean>();
  const isOpen = chosen ?? startsOpen;
  return (
    <article class={`card ${action.tone}`}>
      <div class="heading">
        <button class="fold" aria-expanded={isOpen} aria-label={effect.name} onClick={() => choose(!isOpen)} />
        <span class="badge">
          <span aria-hidden="true">{action.sign}</span> {action.verb}
        </span>
        <span class="title" onClick={() => reveal(effect.location)}>
          <b>{effect.name}</b> <span class="quiet">{effect.type}</span>
        </span>
        <Source location={effect.location} />
      </div>
      {isOpen && <Details effect={effect} />}
    </article>
  );
}

function Details({ effect }: { effect: Effect }) {
  const note = noteOn(effect);
  return (
    <div class={effect.location ? "details linked" : "details"} onClick={() => reveal(effect.location)}>
      {note && <p class="quiet">{note}</p>}
      {effect.origin && <p class="quiet">{originOf(effect.origin)}</p>}
      <div class="rows">
        {rowsOf(effect).map(({ path, attribute, from, to }) => (
          <div class="row" key={path}>
            <span>{path}</span>
            <span>
              <Difference from={from} to={to} />{" "}
              {effect.replacement?.forced_by.includes(attribute) && <b class="forces">forces replacement</b>}
            </span>
          </div>
        ))}
      </div>
      {effect.replacement && <Steps replacement={effect.replacement} />}
    </div>
  );
}

function Steps({ replacement: { strategy, temporary_name: temporary } }: { replacement: Replacement }) {
  const naming = temporary ? `, with ${temporary.attribute} "${temporary.temporary}"` : "";
  const steps = [`add the new one${naming}`, "destroy the old one"];
  return (
    <ol class="steps" aria-label="Steps">
      {(strategy === "create_before_destroy" ? steps : steps.toReversed()).map((step) => (
        <li>{step}</li>
      ))}
    </ol>
  );
}

function originOf({ construct, key, location }: Origin): string {
  const statement = `the ${construct} at ${location.file}:${location.line}`;
  const isShown = typeof key === "number" || typeof key === "string";
  return isShown ? `It comes from element ${JSON.stringify(key)} of ${statement}.` : `It comes from ${statement}.`;
}

function noteOn(effect: Effect): string | undefined {
  switch (effect.kind) {
    case "delete":
      return effect.deposed ? `${effect.deposed} was left over from an earlier replacement.` : "It is not declared.";
    case "wait":
      return `Waits for ${effect.target} until ${effect.until}.`;
    case "import":
      return `Takes ${JSON.stringify(effect.import_id)} into the state.`;
    case "remove":
      return "It leaves the state, and stays in the cloud.";
    case "move":
      return `It was called ${effect.from_name}.`;
    case "state_update":
      return "Only the state changes.";
    case "entry_release":
      return `The entry ${JSON.stringify(effect.key)} of ${effect.attribute} keeps its value, and is no longer managed.`;
    case "deferred_create":
      return `One for each element of ${effect.source}, which is known after apply.`;
    case "deferred_replace":
      return `One for each element of ${effect.source}, in place of ${effect.replaces?.join(", ")}.`;
    case "read":
    case "create":
    case "update":
      return undefined;
  }
}
