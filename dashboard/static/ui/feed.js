// The truth about the feed, for one conversation and for the server as a whole.

/** @import { Summary } from "../core/types.js" */
import { count } from "../core/format.js";
import { server } from "../core/server.js";
import { notice } from "./controls.js";
import { h } from "./dom.js";

/** @type {(ended: boolean, summary: Summary | undefined) => [label: string, tone: string]} */
function feedState(ended, summary) {
  if (server.reconnecting()) return ["Reconnecting", "warn"];
  if (ended) return ["Ended", "ended"];
  // While speech waits for a worker, neither "live" nor "silent" is known to be true.
  if (server.behind) return ["Workers behind", "warn"];
  const minutes = summary ? Math.floor((server.now() - summary.updated) / 60) : 0;
  return minutes >= 1 ? [`Silent for ${count(minutes, "minute")}`, "silent"] : ["Live", "good"];
}

/** @type {(ended: boolean, summary: Summary | undefined) => import("./dom.js").Tag} */
export function feedBadge(ended, summary) {
  const [label, tone] = feedState(ended, summary);
  return h("span.feed", { class: tone }, label);
}

export function serverNotice() {
  if (server.reconnecting())
    return notice("The connection dropped. This page will catch up when it is back.", "warn");
  if (server.problems.length) return notice(server.problems.join(" "), "warn");
  const waiting = count(server.behind, "message");
  return server.behind > 0 && notice(`The workers are behind, with ${waiting} still to score.`, "warn");
}
