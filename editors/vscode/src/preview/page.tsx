/** The page from top to bottom: totals, warnings, resources or their order, exports and owed checks. */

import { useMemo, useState } from "preact/hooks";

import type { Root } from "../shared/messages";
import { assumption, isBlocked, type Plan, type Problem } from "../shared/plan";
import { counts, losses, plural } from "../shared/totals";
import { Graph } from "./graph";
import { Resources } from "./resources";
import { Source } from "./source";
import { Difference } from "./values";

const ALWAYS_COUNTED = ["create", "update", "replace", "delete"];

export function Page({ root, pending }: { root: Root; pending: boolean }) {
  const { plan, obstacles } = root;
  const body = useMemo(() => plan && <Body plan={plan} />, [plan]);
  return (
    <>
      <header>
        <h1>
          Plan <span class="quiet">{root.name}</span>
          <span class="freshness" role="status">
            {obstacles.length > 0 && plan ? <b class="badge update">stale</b> : pending && "updating…"}
          </span>
        </h1>
        {plan && !isBlocked(plan) && <Totals plan={plan} />}
        <Problems
          tone="update"
          title={plan ? "This is the last plan that could be made." : "There is no plan yet."}
          problems={obstacles.slice(0, 3)}
        />
      </header>
      <div class={obstacles.length > 0 ? "stale" : ""}>{body}</div>
    </>
  );
}

function Totals({ plan }: { plan: Plan }) {
  return (
    <ul class="totals" aria-label="Totals">
      {counts(plan)
        .filter(({ total, count }) => count > 0 || ALWAYS_COUNTED.includes(total))
        .map(({ total, count, words }) => (
          <li key={total} class={count > 0 ? `some ${total}` : "quiet"}>
            <b>{count}</b> {words}
          </li>
        ))}
    </ul>
  );
}

function Body({ plan }: { plan: Plan }) {
  const lost = losses(plan);
  return (
    <>
      <p class="quiet state">{!isBlocked(plan) && `Compared with ${plan.state}`}</p>
      {plan.release && <p class="quiet release">{assumption(plan)}</p>}
      {lost > 0 && (
        <p class="notice delete losses" role="alert">
          <b>Applying this destroys {plural(lost, "existing resource")}.</b>
          {plan.summary.replace > 0 && " A replacement starts empty."}
        </p>
      )}
      <Problems tone="delete" title="This plan cannot be applied." problems={plan.errors} />
      <Problems tone="update" title={plural(plan.warnings.length, "warning")} problems={plan.warnings} />
      {plan.effects.length > 0 ? <Effects plan={plan} /> : !isBlocked(plan) && <p class="calm">No resource changes.</p>}
      <Ignored plan={plan} />
      <Exports plan={plan} />
      <Owed plan={plan} />
    </>
  );
}

function Effects({ plan }: { plan: Plan }) {
  const [showsOrder, setShowsOrder] = useState(false);
  return (
    <section>
      <nav aria-label="View">
        <button aria-pressed={!showsOrder} onClick={() => setShowsOrder(false)}>
          Resources
        </button>
        <button aria-pressed={showsOrder} onClick={() => setShowsOrder(true)}>
          Execution order
        </button>
      </nav>
      {showsOrder ? <Graph effects={plan.effects} /> : <Resources effects={plan.effects} />}
    </section>
  );
}

function Problems({ tone, title, problems }: { tone: string; title: string; problems: Problem[] }) {
  return problems.length === 0 ? null : (
    <div class={`notice ${tone}`}>
      <b>{title}</b>
      <ul>
        {problems.map(({ message, location }) => (
          <li>
            {message.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}{" "}
            <Source location={location} />
          </li>
        ))}
      </ul>
    </div>
  );
}

function Ignored({ plan: { ignored = [] } }: { plan: Plan }) {
  return ignored.length === 0 ? null : (
    <section>
      <h2>Hidden by ignore_changes</h2>
      <div class="rows">
        {ignored.map(({ type, name, paths, location }) => (
          <div class="row" key={`${type} ${name}`}>
            <span>
              {name} <Source location={location} />
            </span>
            <span class="quiet">{paths.join(", ")}</span>
          </div>
        ))}
      </div>
    </section>
  );
}

function Exports({ plan }: { plan: Plan }) {
  return plan.exports.length === 0 ? null : (
    <section>
      <h2>Exports</h2>
      <div class="rows">
        {plan.exports.map(({ name, old, value }) => (
          <div class="row" key={name}>
            <span>
              {name} <Source location={plan.export_locations[name] ?? null} />
            </span>
            <Difference from={old} to={value} />
          </div>
        ))}
      </div>
    </section>
  );
}

function Owed({ plan }: { plan: Plan }) {
  return plan.owed.length === 0 ? null : (
    <section class="owed">
      <h2>Checks owed at apply</h2>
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
