/** The page: a header that stays in view, with the roots, totals, tabs and filter, and then each root on show. */

import { nameOf, type Root, type View } from "../shared/messages";
import { isBlocked } from "../shared/plan";
import { counts, plural } from "../shared/totals";
import { Base, RootSection } from "./root";
import { shownRoots, type State } from "./state";
import { outlineOf } from "./words";

const ALWAYS_COUNTED = ["create", "update", "replace", "delete"];

interface Props {
  state: State;
  change: (news: Partial<State>) => void;
}

export function Page({ view, state, change }: Props & { view: View }) {
  const roots = shownRoots(state);
  const [only] = view.roots.length === 1 ? view.roots : [];
  const isStale = roots.some(({ plan, obstacles, remote }) => plan && (obstacles.length > 0 || remote?.failure));
  return (
    <>
      <header>
        <h1>
          Plan <span class="quiet">{only?.name ?? nameOf(view.directory)}</span>
          {roots.length === 1 && roots.map((root) => <Base root={root} />)}
          <span class="freshness" role="status">
            {isStale ? <b class="badge warning">stale</b> : view.pending && "updating…"}
          </span>
        </h1>
        {view.roots.length > 1 && <Picker roots={view.roots} shown={roots} change={change} />}
        <Totals roots={roots} />
        {roots.some(({ plan }) => plan?.effects.length) && <Tabs state={state} change={change} />}
      </header>
      {roots.map((root) => (
        <RootSection
          key={root.uri}
          root={root}
          hasTitle={roots.length > 1}
          isPending={view.pending}
          state={state}
          change={change}
        />
      ))}
      {roots.length === 0 && <p class="calm">{view.pending ? "Planning…" : "There is no plan."}</p>}
    </>
  );
}

function Picker({ roots, shown, change }: Pick<Props, "change"> & { roots: Root[]; shown: Root[] }) {
  return (
    <nav class="roots" aria-label="Root">
      <button aria-pressed={shown.length > 1} onClick={() => change({ chosen: undefined })}>
        <b>All {roots.length}</b>
      </button>
      {roots.map((root) => (
        <button
          key={root.uri}
          aria-pressed={shown.length === 1 && shown[0] === root}
          onClick={() => change({ chosen: root.uri })}
        >
          <b>{root.name}</b>
          {outlineOf(root).map(({ words, tone }) => (
            <span class={`verb ${tone}`}> {words}</span>
          ))}
        </button>
      ))}
    </nav>
  );
}

/** The sum over the roots on show. It says how many have no plan, so that zeros are no all-clear. */
function Totals({ roots }: { roots: Root[] }) {
  const plans = roots.flatMap(({ plan }) => (plan && !isBlocked(plan) ? [plan] : []));
  const [first] = plans;
  if (!first) return null;
  return (
    <ul class="totals" aria-label="Totals">
      {counts(first)
        .map(({ total, words }) => ({
          total,
          words,
          count: plans.reduce((sum, plan) => sum + (plan.summary[total] || 0), 0),
        }))
        .filter(({ total, count }) => count > 0 || ALWAYS_COUNTED.includes(total))
        .map(({ total, count, words }) => (
          <li key={total} class={count > 0 ? `some ${total}` : "quiet"}>
            <b>{count}</b> {words}
          </li>
        ))}
      {plans.length < roots.length && (
        <li class="some warning">{plural(roots.length - plans.length, "root")} without a plan</li>
      )}
    </ul>
  );
}

function Tabs({ state: { tab, filter }, change }: Props) {
  return (
    <nav class="tabs" aria-label="View">
      <button aria-pressed={tab === "resources"} onClick={() => change({ tab: "resources" })}>
        Resources
      </button>
      <button aria-pressed={tab === "order"} onClick={() => change({ tab: "order" })}>
        Execution order
      </button>
      <input
        type="search"
        aria-label="Filter the resources"
        placeholder="Filter by name, type, file or value"
        value={filter}
        onInput={(event) => change({ filter: event.currentTarget.value })}
      />
    </nav>
  );
}
