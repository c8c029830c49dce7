/** The page's way to the extension. */

import type { FromPage } from "../shared/messages";
import type { Location } from "../shared/plan";

const api = acquireVsCodeApi<{ directory: string }>();

export function send(message: FromPage): void {
  api.postMessage(message);
}

let root = "";

export function reveal(location: Location | null): void {
  if (location) send({ kind: "reveal", root, location });
}

/** What reopens the panel after the window is reloaded. */
export function remember(directory: string, planned: string): void {
  root = planned;
  api.setState({ directory });
}
