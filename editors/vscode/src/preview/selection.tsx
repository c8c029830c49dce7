/** The selected resource: the chain of causes back to the edit, what it waits for, and what waits for it. */

import type { ComponentChild } from "preact";

import type { Effect } from "../shared/plan";
import { type Entry, stepOf } from "./entries";
import { relationsOf } from "./relations";
import { List, Message, Source } from "./text";

/** The selection within one root's plan. */
export interface Selection {
  effects: Effect[];
  entry?: Entry;
  /** Set to a new object whenever the selected card is to be scrolled to. */
  scroll?: object;
  /** Selects the resource of a step, or none. */
  select: (step?: Effect) => void;
  /** Selects it and brings its card into view, whatever the filter was. */
  goTo: (step: Effect) => void;
}

export function Relations({ entry, selection }: { entry: Entry; selection: Selection }) {
  const { chain, waitsFor, destroyedAfter, waitedForBy } = relationsOf(entry, selection.effects);
  const steps = (effects: Effect[]) => effects.map((effect) => <Step effect={effect} selection={selection} />);
  const causes = chain.map((effect) => <Link effect={effect} selection={selection} />);
  return (
    <dl class="relations">
      {causes.length > 0 && <Relation title="Why" items={causes} />}
      <Relation title="Waits for" items={steps(waitsFor)} />
      {destroyedAfter.length > 0 && <Relation title="Old one goes after" items={steps(destroyedAfter)} />}
      <Relation title="Waited for by" items={steps(waitedForBy)} />
    </dl>
  );
}

function Relation({ title, items }: { title: string; items: ComponentChild[] }) {
  return (
    <>
      <dt>{title}</dt>
      <dd>{items.length > 0 ? <List items={items} /> : <span class="quiet">nothing</span>}</dd>
    </>
  );
}

export function Step({ effect, selection }: { effect: Effect; selection: Selection }) {
  const { verb, tone } = stepOf(effect);
  return (
    <button class={`step ${tone}`} onClick={() => selection.goTo(effect)}>
      <span class="verb">{verb}</span> {effect.name}
    </button>
  );
}

/** One link of a chain of causes. The first ones follow from nothing, so they are where the edit is. */
function Link({ effect, selection }: { effect: Effect; selection: Selection }) {
  const { name, kind, causes = [], changes, location } = effect;
  const edited = Object.keys(changes ?? {}).map((attribute) => `\`${attribute}\``);
  const whole = kind === "read" ? "it is read" : "it is new";
  const origin = changes ? `its own change of ${edited.join(", ")}` : whole;
  return (
    <>
      <button class="step" onClick={() => selection.goTo(effect)}>
        <b>{name}</b>
      </button>
      : <Message text={causes.map(({ text }) => text).join("; ") || origin} />{" "}
      {causes.length === 0 && <Source location={location} />}
    </>
  );
}
