/** The preview's page. Each new plan is patched into it, which keeps the scroll position and the focus. */

import { render } from "preact";

import type { ToPage } from "../shared/messages";
import type { Plan } from "../shared/plan";
import { remember, send } from "./host";
import { Page } from "./page";
import "./style.css";

const root = document.body.appendChild(document.createElement("main"));
let plan: Plan | undefined;

window.addEventListener("message", ({ data: { view, keepPlan } }: MessageEvent<ToPage>) => {
  if (!keepPlan) plan = view.plan;
  remember(view.directory);
  render(<Page key={view.directory} view={{ ...view, plan }} />, root);
});
send({ kind: "ready" });
