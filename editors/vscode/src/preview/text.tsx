/** The small parts of the page: links to the sources, messages, and lists that start short. */

import { type ComponentChild, createContext } from "preact";
import { useContext, useState } from "preact/hooks";

import type { Location, Problem } from "../shared/plan";
import { send } from "./host";

const MOST_LISTED = 8;

/** The URI of the root that locations are relative to. */
export const RootUri = createContext("");

/** A link to a place in the sources. */
export function Source({ location }: { location: Location | null }) {
  const root = useContext(RootUri);
  if (!location) return null;
  const place = `${location.file}:${location.line}`;
  return (
    <button class="link source" title={place} onClick={() => send({ kind: "reveal", root, location })}>
      {place.replace(/^(\.\.\/)+/, "")}
    </button>
  );
}

/** A message whose backticks mark code. */
export function Message({ text }: { text: string }) {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

export function List({ items }: { items: ComponentChild[] }) {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll || items.length <= MOST_LISTED + 1 ? items : items.slice(0, MOST_LISTED);
  return (
    <ul>
      {shown.map((item) => (
        <li>{item}</li>
      ))}
      {shown !== items && (
        <li>
          <button class="link" onClick={() => setShowsAll(true)}>
            {items.length - shown.length} more
          </button>
        </li>
      )}
    </ul>
  );
}

interface ProblemsProps {
  tone: "error" | "warning";
  title: ComponentChild;
  problems: Problem[];
}

export function Problems({ tone, title, problems }: ProblemsProps) {
  const items = problems.map(({ name, message, location, setting }) => (
    <>
      {name && `${name}: `}
      <Message text={message} /> <Source location={location} />{" "}
      {setting && (
        <button class="link" onClick={() => send({ kind: "openSetting", setting })}>
          Open {setting}
        </button>
      )}
    </>
  ));
  return items.length === 0 ? null : (
    <div class={`notice ${tone}`}>
      <b>{title}</b>
      <List items={items} />
    </div>
  );
}
