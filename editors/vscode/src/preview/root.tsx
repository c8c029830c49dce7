/** One root from top to bottom: what it was compared with, notices, resources or their order, exports and checks. */

import { useEffect, useMemo, useState } from "preact/hooks";

import type { RemoteState, Root } from "../shared/messages";
import { assumption, isBlocked, type Plan } from "../shared/plan";
import { losses, plural } from "../shared/totals";
import { Diff } from "./diff";
import { entriesOf, type Entry, matching } from "./entries";
import { Graph } from "./graph";
import { send } from "./host";
import { Resources } from "./resources";
import type { Selection } from "./selection";
import type { State } from "./state";
import { List, Problems, RootUri, Source } from "./text";
import { age } from "./words";

interface Props {
  root: Root;
  state: State;
  change: (news: Partial<State>) => void;
}

export function RootSection({ root, hasTitle, isPending, ...page }: Props & { hasTitle: boolean; isPending: boolean }) {
  const { uri, name, plan, obstacles, remote, changesAfter = [] } = root;
  const hasPlan = plan && !isBlocked(plan);
  return (
    <RootUri.Provider value={uri}>
      <section class="root" aria-label={name}>
        {hasTitle && (
          <h2>
            {name} <Base root={root} />
          </h2>
        )}
        {hasPlan && <p class="quiet state">{`Compared with ${plan.state}. ${assumption(plan)}`}</p>}
        {remote && <Remote root={uri} remote={remote} />}
        <Problems
          tone="warning"
          title={plan ? "This is the last plan that could be made." : "There is no plan yet."}
          problems={obstacles}
        />
        {!plan && obstacles.length === 0 && !remote?.failure && (
          <p class="calm">{isPending ? "Planning…" : "There is no plan."}</p>
        )}
        {changesAfter.length > 0 && (
          <p class="notice update">
            It will change once {changesAfter.join(" and ")} {changesAfter.length > 1 ? "are" : "is"} applied.
          </p>
        )}
        {plan && (
          <div class={obstacles.length > 0 ? "stale" : ""}>
            <Body plan={plan} root={root} {...page} />
          </div>
        )}
      </section>
    </RootUri.Provider>
  );
}

export function Base({ root: { base } }: { root: Root }) {
  return base ? <span class="badge neutral">compared with {base}</span> : null;
}

function Remote({ root, remote: { readAt, failure } }: { root: string; remote: RemoteState }) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 5000);
    return () => clearInterval(timer);
  }, []);
  const read = readAt === undefined ? "has not been read" : `was read ${age(Date.now() - readAt)}`;
  const words = (
    <>
      The remote state {read}
      {failure ? ", and the last attempt failed. " : ". "}
      <button class="link" onClick={() => send({ kind: "refresh", root })}>
        {failure ? "Retry" : "Refresh"}
      </button>
    </>
  );
  return failure ? <Problems tone="error" title={words} problems={[failure]} /> : <p class="quiet remote">{words}</p>;
}

function Body({ plan, root, state, change }: Props & { plan: Plan }) {
  const entries = useMemo(() => entriesOf(plan.effects), [plan]);
  const shown = useMemo(() => matching(entries, state.filter), [entries, state.filter]);
  const selection = selectionIn(plan, entries, shown, { root, state, change });
  const errors = plan.errors.filter(({ message }) => message !== root.remote?.failure?.message);
  const View = state.tab === "order" ? Graph : Resources;
  return (
    <>
      <Problems
        tone="error"
        title={isBlocked(plan) ? "No plan could be made." : "This plan cannot be applied."}
        problems={errors}
      />
      <Losses plan={plan} entries={entries} selection={selection} />
      <Problems tone="warning" title={plural(plan.warnings.length, "warning")} problems={plan.warnings} />
      {entries.length === 0 && !isBlocked(plan) && !root.changesAfter?.length && (
        <p class="calm">No resource changes.</p>
      )}
      {shown.length < entries.length && (
        <p class="quiet matches">
          The filter shows {shown.length} of {plural(entries.length, "resource")}.
        </p>
      )}
      {shown.length > 0 && <View effects={plan.effects} shown={shown} selection={selection} />}
      <Ignored plan={plan} />
      <Exports plan={plan} />
      <Owed plan={plan} />
    </>
  );
}

function selectionIn({ effects }: Plan, entries: Entry[], shown: Entry[], { root, state, change }: Props): Selection {
  const selected = state.selected?.root === root.uri ? state.selected : undefined;
  const entryOf = (id?: number) => entries.find(({ steps }) => steps.some((step) => step.id === id));
  const selecting = (entry: Entry | undefined, scrolls: boolean) =>
    entry && { root: root.uri, key: entry.key, scrolls };
  return {
    effects,
    entry: entries.find(({ key }) => key === selected?.key),
    scroll: selected?.scrolls && state.tab === "resources" ? selected : undefined,
    select: (step) => change({ selected: selecting(entryOf(step?.id), false) }),
    goTo: ({ id }) => {
      const entry = entryOf(id);
      change({ selected: selecting(entry, true), filter: entry && shown.includes(entry) ? state.filter : "" });
    },
  };
}

function Losses({ plan, entries, selection }: { plan: Plan; entries: Entry[]; selection: Selection }) {
  const lost = losses(plan);
  const data = entries
    .filter(({ effect }) => effect.data_loss)
    .map(({ effect }) => (
      <>
        Data loss:{" "}
        <button class="link" onClick={() => selection.goTo(effect)}>
          {effect.name}
        </button>
        , with {effect.data_loss}
      </>
    ));
  return lost === 0 ? null : (
    <div class="notice error losses" role="alert">
      <b>Applying this destroys {plural(lost, "existing resource")}.</b>
      <List items={data} />
    </div>
  );
}

function Ignored({ plan: { ignored = [] } }: { plan: Plan }) {
  return ignored.length === 0 ? null : (
    <section>
      <h3>Hidden by ignore_changes</h3>
      <List
        items={ignored.map(({ name, paths, location }) => (
          <>
            {name} <span class="quiet">{paths.join(", ")}</span> <Source location={location} />
          </>
        ))}
      />
    </section>
  );
}

function Exports({ plan }: { plan: Plan }) {
  return plan.exports.length === 0 ? null : (
    <section>
      <h3>Exports</h3>
      {plan.exports.map(({ name }) => (
        <div class="export" key={name}>
          <Diff lines={plan.export_diffs?.[name]} />
          <Source location={plan.export_locations[name] ?? null} />
        </div>
      ))}
    </section>
  );
}

function Owed({ plan }: { plan: Plan }) {
  return plan.owed.length === 0 ? null : (
    <section class="owed">
      <h3>Checks owed at apply</h3>
      <ul>
        {plan.owed.map(({ value, expected, reason, location }) => (
          <li>
            <code>{value}</code> must be <code>{expected}</code> <span class="quiet">({reason})</span>{" "}
            <Source location={location} />
          </li>
        ))}
      </ul>
    </section>
  );
}
