/** A card for each resource that the plan touches. */

import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Effect, Origin, Replacement } from "../shared/plan";
import { Diff } from "./diff";
import { type Entry, movedFrom } from "./entries";
import { send } from "./host";
import { Relations, type Selection } from "./selection";
import { Message, RootUri, Source } from "./text";

/** In a longer list, only the first cards start open. */
const MOST_OPEN = 40;

export function Resources({ shown, selection }: { shown: Entry[]; selection: Selection }) {
  return (
    <div>
      {shown.map((entry, index) => (
        <Card key={entry.key} entry={entry} startsOpen={index < MOST_OPEN} selection={selection} />
      ))}
    </div>
  );
}

export function Card({ entry, startsOpen, selection }: { entry: Entry; startsOpen: boolean; selection: Selection }) {
  const { action, effect } = entry;
  const [chosen, choose] = useState<boolean>();
  const card = useRef<HTMLElement>(null);
  const isSelected = entry === selection.entry;
  const isOpen = isSelected || (chosen ?? startsOpen);
  const scroll = isSelected ? selection.scroll : undefined;
  useLayoutEffect(() => {
    if (scroll && card.current) scrollBelowHeader(card.current);
  }, [scroll]);
  const fold = () => {
    choose(!isOpen);
    if (isSelected) selection.select();
  };
  return (
    <article ref={card} class={`card ${action.tone}`} aria-current={isSelected}>
      <div class="heading">
        <button class="toggle" aria-expanded={isOpen} aria-label={`Details of ${effect.name}`} onClick={fold} />
        <span class="badge">
          <span aria-hidden="true">{action.sign}</span> {action.verb}
        </span>
        <button
          class="title"
          aria-pressed={isSelected}
          onClick={() => selection.select(isSelected ? undefined : effect)}
        >
          <b>{effect.name}</b> <span class="quiet">{effect.type}</span>
        </button>
        {effect.data_loss && <span class="badge error">data loss</span>}
        <Source location={effect.location} />
      </div>
      {isOpen && <Details entry={entry} showsCauses={!isSelected} />}
      {isSelected && <Relations entry={entry} selection={selection} />}
    </article>
  );
}

function scrollBelowHeader(card: HTMLElement): void {
  card.style.scrollMarginTop = `${(document.querySelector("header")?.offsetHeight ?? 0) + 8}px`;
  card.scrollIntoView();
}

function Details({ entry, showsCauses }: { entry: Entry; showsCauses: boolean }) {
  const { effect } = entry;
  const oldName = movedFrom(entry);
  const notes = [oldName && `It was called ${oldName}.`, noteOn(effect), effect.origin && originOf(effect.origin)];
  return (
    <div class="details">
      {effect.data_loss && <p class="loss">It is destroyed, with {effect.data_loss}.</p>}
      {notes.map((note) => note && <p class="quiet">{note}</p>)}
      {effect.kind === "delete" && !effect.replacement && !effect.deposed && <Keep effect={effect} />}
      {showsCauses &&
        effect.causes?.map(({ text }) => (
          <p class="quiet">
            <Message text={text} />.
          </p>
        ))}
      <Diff lines={effect.diff} />
      {effect.replacement && <Steps replacement={effect.replacement} />}
    </div>
  );
}

function Keep({ effect: { type, name } }: { effect: Effect }) {
  const root = useContext(RootUri);
  return (
    <p>
      <button class="link" onClick={() => send({ kind: "keep", root, type, name })}>
        Keep it in the cloud: add a removed block
      </button>
    </p>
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
      return effect.deposed
        ? `${effect.deposed} was left over from an earlier replacement.`
        : "It is no longer declared.";
    case "wait":
      return `Waits for ${effect.target} until ${effect.until}.`;
    case "import":
      return `Takes ${JSON.stringify(effect.import_id)} into the state.`;
    case "remove":
      return "It leaves the state, and stays in the cloud.";
    case "state_update":
      return "Only the state changes.";
    case "entry_release":
      return `The entry ${JSON.stringify(effect.key)} of ${effect.attribute} keeps its value, and is no longer managed.`;
    case "deferred_create":
      return `One for each element of ${effect.source}, which is known after apply.`;
    case "deferred_replace":
      return `One for each element of ${effect.source}, in place of ${effect.replaces?.join(", ")}.`;
    case "move":
    case "read":
    case "create":
    case "update":
      return undefined;
  }
}
