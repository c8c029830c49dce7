/** The preview's page. Each new plan is patched into it, which keeps the scroll position and the focus. */

import { render } from "preact";

import type { ToPage } from "../shared/messages";
import { remember, remembered, send } from "./host";
import { Page } from "./page";
import { received, type State } from "./state";
import "./style.css";

const main = document.body.appendChild(document.createElement("main"));
let state: State = { chosen: remembered()?.chosen, tab: "resources", filter: "" };

function show(next: State): void {
  state = next;
  if (!state.view) return;
  remember({ directory: state.view.directory, chosen: state.chosen });
  render(<Page view={state.view} state={state} change={(news) => show({ ...state, ...news })} />, main);
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => show(received(state, data)));
send({ kind: "ready" });
