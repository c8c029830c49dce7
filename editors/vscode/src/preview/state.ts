/** What the page shows, and how the extension's messages change that. */

import { worstFirst } from "../shared/gravity";
import type { CardAddress, Root, ToPage, View } from "../shared/messages";
import { entriesOf } from "./entries";

export interface State {
  view?: View;
  /** The URI of the root that the user chose. It is kept while the view has no such root. */
  chosen?: string;
  tab: "resources" | "order";
  filter: string;
  /** A new object scrolls to its card, if `scrolls` is set. */
  selected?: { root: string; key: string; scrolls: boolean };
  /** A card that was asked for before its plan came. */
  awaited?: CardAddress;
}

export function received(state: State, message: ToPage): State {
  if (message.kind === "show") return withAwaited({ ...state, awaited: message.card });
  const { view, kept } = message;
  const planOf = (uri: string) => state.view?.roots.find((root) => root.uri === uri)?.plan;
  const roots = view.roots.map((root) => (kept.includes(root.uri) ? { ...root, plan: planOf(root.uri) } : root));
  const filter = view.directory === state.view?.directory ? state.filter : "";
  const next = withAwaited({ ...state, view: { ...view, roots: worstFirst(roots) }, filter });
  return view.pending ? next : { ...next, awaited: undefined };
}

export function shownRoots({ view, chosen }: State): Root[] {
  const roots = view?.roots ?? [];
  const one = roots.find(({ uri }) => uri === chosen);
  return one ? [one] : roots;
}

/** Selects the awaited card if there is one. The chosen root is left only if it does not have that card. */
function withAwaited(state: State): State {
  const { awaited, view, chosen } = state;
  if (!awaited || !view) return state;
  const roots = view.roots.filter(({ uri }) => uri === (awaited.root ?? uri));
  for (const { uri, plan } of [...view.roots.filter(({ uri }) => uri === chosen), ...roots]) {
    const entry = entriesOf(plan?.effects ?? []).find(
      ({ effect }) => effect.type === awaited.type && effect.name === awaited.name,
    );
    if (!entry) continue;
    const isShown = shownRoots(state).some((root) => root.uri === uri);
    const selected = { root: uri, key: entry.key, scrolls: true };
    return { view, chosen: isShown ? chosen : uri, tab: "resources", filter: "", selected };
  }
  return state;
}
