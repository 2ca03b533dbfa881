/** @import { Summary } from "../core/types.js" */
/** @import { Memo, Tag } from "../ui/dom.js" */
import { sparkline } from "../chat/charts.js";
import { acknowledgeButton, stageView, waited } from "../chat/progress.js";
import { latest, QUALITIES, toneOf } from "../chat/quality.js";
import { signed } from "../core/format.js";
import { conversationLink } from "../core/routes.js";
import { chip, spoken } from "../ui/controls.js";
import { h, memo } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { isAlerting } from "./chats.js";

export const wallHeadings = () =>
  h(
    "div.wall-row.headings",
    { "aria-hidden": true },
    ["Chat", "", "Stage", ...QUALITIES.map(({ name }) => name), "Agent", "Waiting"].map((name) =>
      h("span", {}, name),
    ),
  );

/** @type {(summary: Summary, gone: boolean) => Memo} `gone` is for a row that only keeps its place. */
export function wallRow(summary, gone) {
  const wait = gone ? "" : waited(summary);
  return memo(summary.id, [summary, gone, wait], () => {
    const alerts = gone ? [] : summary.alerts;
    const reasons = alerts.map((alert) => alert.reason).join(" ");
    const alerting = !gone && isAlerting(summary);
    return h(
      "li.wall-row",
      { class: alerting && "alerting", title: reasons || null },
      h(
        "div.subject",
        {},
        h(
          "div.line",
          {},
          h("a.cover", { href: conversationLink(summary.id) }, summary.title ?? summary.id),
          reasons && h("span.muted", {}, summary.problem),
        ),
        reasons ? h("span.reason", {}, icon("alert"), reasons) : h("span.muted", {}, summary.problem),
      ),
      (gone || reasons) &&
        h(
          "div.response",
          {},
          gone && chip("Ended"),
          alerting ? acknowledgeButton(summary.id, alerts) : reasons && chip("Acknowledged"),
        ),
      summary.understood ? stageView(summary.stage) : h("span.stage", {}, "Not in English"),
      QUALITIES.map((_, at) => score(summary, at)),
      h("span.agent", {}, spoken("Agent "), summary.agent ?? "–"),
      h("span.wait", {}, wait && [spoken("Waiting "), wait]),
    );
  });
}

/** @type {(summary: Summary, at: number) => Tag} */
function score(summary, at) {
  const now = latest(summary)?.[at];
  if (now === undefined) return h("span.trend.muted", {}, "–");
  const scores = summary.trend.map((turn) => turn[at]);
  return h(
    "span.trend",
    { class: toneOf(now), "data-name": QUALITIES[at].name },
    spoken(`${QUALITIES[at].name} from ${signed(scores[0])} to `),
    h("span.score", {}, signed(now)),
    sparkline(scores),
  );
}
