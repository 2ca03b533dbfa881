// Where a chat stands and what is wrong with it, as the wall and the chat's own page both show it.

/** @import { Alert, Summary } from "../core/types.js" */
/** @import { Child } from "../ui/dom.js" */
import { conversationPath, request } from "../core/api.js";
import { capitalised, span } from "../core/format.js";
import { server } from "../core/server.js";
import { may } from "../core/session.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { complain } from "../ui/toast.js";

const STAGES = ["problem stated", "working", "solution offered", "confirmed"];

/** @param {string} stage */
export const stageView = (stage) =>
  h(
    "span.stage",
    { class: stage === "confirmed" && "good" },
    h(
      "span.steps",
      {},
      STAGES.map((_, at) => h("i", { class: at <= STAGES.indexOf(stage) && "reached" })),
    ),
    capitalised(stage),
  );

/** @type {(summary: Summary) => string} Empty unless the customer is waiting for a reply. */
export const waited = ({ waiting_since: since }) => (since === null ? "" : span(server.now() - since));

/** @type {(conversation: string, alerts: Alert[]) => Child} */
export function acknowledgeButton(conversation, alerts) {
  const raised = alerts.filter((alert) => alert.status === "raised");
  const acknowledge = (/** @type {Alert} */ alert) =>
    request("POST", conversationPath(conversation, "alerts", alert.id, "acknowledge")).catch(complain);
  return (
    raised.length > 0 &&
    may("edit") &&
    button("Acknowledge", { class: "small", onclick: () => raised.map(acknowledge) })
  );
}
