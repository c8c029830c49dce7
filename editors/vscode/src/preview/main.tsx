/** The preview's page. Each new plan is patched into it, which keeps the scroll position and the focus. */

import { render } from "preact";

import type { ToPage } from "../shared/messages";
import type { Plan } from "../shared/plan";
import { remember, send } from "./host";
import { Page } from "./page";
import "./style.css";

const root = document.body.appendChild(document.createElement("main"));
let plan: Plan | undefined;

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind !== "view") return;
  const { directory, roots, pending } = data.view;
  const first = roots[0] ?? { uri: directory, name: "", obstacles: [] };
  if (!data.kept.includes(first.uri)) plan = first.plan;
  remember(directory, first.uri);
  render(<Page key={directory} root={{ ...first, plan }} pending={pending} />, root);
});
send({ kind: "ready" });
