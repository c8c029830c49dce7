/** The page's way to the extension. */

import type { FromPage } from "../shared/messages";
import type { Location } from "../shared/plan";

const api = acquireVsCodeApi<{ directory: string }>();

export function send(message: FromPage): void {
  api.postMessage(message);
}

export function reveal(location: Location | null): void {
  if (location) send({ kind: "reveal", location });
}

/** What reopens the panel after the window is reloaded. */
export function remember(directory: string): void {
  api.setState({ directory });
}
