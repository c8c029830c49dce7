/** The page's way to the extension. */

import type { FromPage, PageState } from "../shared/messages";

const api = acquireVsCodeApi<PageState>();

export function send(message: FromPage): void {
  api.postMessage(message);
}

/** What reopens the panel after the window is reloaded. */
export function remember(state: PageState): void {
  api.setState(state);
}

export function remembered(): PageState | undefined {
  return api.getState();
}
