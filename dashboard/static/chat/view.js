/** @import { Following } from "../core/following.js" */
/** @import { Alert } from "../core/types.js" */
/** @import { Body } from "../pages/conversation.js" */
import { signed } from "../core/format.js";
import { button, chip } from "../ui/controls.js";
import { drawNow, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { Panes } from "../ui/panes.js";
import { Scroller } from "../ui/scroller.js";
import { distributions, qualityChart } from "./charts.js";
import { messagesView } from "./messages.js";
import { acknowledgeButton, stageView, waited } from "./progress.js";
import { steepestFall } from "./quality.js";

/** @type {(following: Following) => Body} */
export function chatBody(following) {
  const { conversation } = following;
  const scroller = new Scroller(!conversation.ended);
  const panes = new Panes("Messages", "Quality");

  /** @param {number} turn */
  function showTurn(turn) {
    panes.shown = "left";
    drawNow();
    scroller.reveal(`[data-turn="${turn}"]`);
  }

  /** @param {Alert} alert */
  const alertView = (alert) =>
    h(
      "li.alert",
      { key: alert.id, class: alert.status },
      icon(alert.status === "cleared" ? "check" : "alert"),
      h("span", {}, alert.reason, h("span.muted", {}, ` Turn ${alert.turn + 1}`)),
      alert.status === "raised"
        ? acknowledgeButton(conversation.id, [alert])
        : chip(alert.status === "cleared" ? "Cleared" : "Acknowledged"),
    );

  /** @param {ReturnType<typeof steepestFall>} fall */
  function qualityView(fall) {
    const last = conversation.turns.at(-1);
    if (!last || !conversation.about.understood) return h("p.muted", {}, "This chat has no scores.");
    return [
      h(
        "section",
        {},
        h("h2", {}, conversation.ended ? "Estimated rating" : "Forecast rating"),
        h("p.muted", {}, "The model's estimate of how this chat will be rated at its end, from −2 to +2."),
        distributions(last.quality),
      ),
      h(
        "section",
        {},
        h("h2", {}, "Over the turns"),
        qualityChart(conversation.turns, fall?.turn),
        fall &&
          h(
            "p.fell",
            {},
            h(
              "span",
              {},
              `Satisfaction fell most at turn ${fall.turn + 1}, from ${signed(fall.from)} to ${signed(fall.to)}.`,
            ),
            button("Show turn", { class: "small", onclick: () => showTurn(fall.turn) }),
          ),
      ),
    ];
  }

  return {
    facts() {
      const { summary } = following;
      const wait = summary && waited(summary);
      return [
        summary?.understood && stageView(summary.stage),
        summary?.agent && h("span", {}, conversation.name(summary.agent)),
        wait && h("span", {}, `Customer waiting ${wait}`),
      ];
    },
    view() {
      const fall = steepestFall(conversation.turns);
      const alerts = [...conversation.alerts.values()].reverse();
      /** @type {(name: string, shown: Alert[]) => import("../ui/dom.js").Child} */
      const listed = (name, shown) =>
        shown.length > 0 &&
        h("section", {}, h("h2", {}, name), h("ul.alerts", { "aria-label": name }, shown.map(alertView)));
      return panes.view(
        scroller.view(
          { role: "region", "aria-label": "Messages" },
          messagesView(conversation, fall?.turn),
          !conversation.ended,
        ),
        h(
          "div.scroller.quality",
          { tabindex: 0, role: "region", "aria-label": "Quality" },
          listed(
            "Alerts",
            alerts.filter((alert) => alert.status !== "cleared"),
          ),
          qualityView(fall),
          listed(
            "Earlier alerts",
            alerts.filter((alert) => alert.status === "cleared"),
          ),
        ),
      );
    },
  };
}
