/** @import { Route } from "../core/routes.js" */
/** @import { Page, Summary } from "../core/types.js" */
import { count } from "../core/format.js";
import { remember } from "../core/routes.js";
import { server } from "../core/server.js";
import { chip, emptyState, pageHeading, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Hold } from "../ui/hold.js";
import { stepKeys } from "../ui/keyboard.js";
import { isAlerting, need, OpenChats } from "../wall/chats.js";
import { wallHeadings, wallRow } from "../wall/row.js";

/** Up to this many rows are all laid out at once, which halves the work of scrolling but slows the first draw. */
const LAID_OUT = 1000;

/** @type {(route: Route, signal: AbortSignal) => Page} */
export function wallPage({ query }, signal) {
  const open = new OpenChats(signal);
  const hold = new Hold();
  const filter = { team: query.team ?? "", agent: query.agent ?? "" };
  /** @type {Summary[]} */
  let rows = [];
  let alerting = 0;

  /** @type {(summary: Summary, by: "team" | "agent") => boolean} */
  const matches = (summary, by) => !filter[by] || summary[by] === filter[by];

  /**
   * While the order is held, rows change in place and new ones join at the end. Once the pointer has come to
   * rest, the others sort around the row that it is on.
   * @param {Summary[]} chats
   */
  function arrange(chats) {
    const now = server.now();
    const [first, end] = hold.held ? [0, rows.length] : [Math.max(hold.place, 0), hold.place + 1];
    const kept = rows.slice(first, end).map((row) => open.chats.get(row.id) ?? row);
    const placed = new Set(kept.map((row) => row.id));
    const others = chats.filter((chat) => !placed.has(chat.id));
    others.sort((one, other) => need(other, now) - need(one, now) || one.started - other.started);
    rows = others.toSpliced(first, 0, ...kept);
  }

  /** @type {(by: "team" | "agent", label: string, among: Summary[]) => import("../ui/dom.js").Child} */
  function chooser(by, label, among) {
    const names = [...new Set([filter[by], ...among.map((chat) => chat[by] ?? "")])].filter(Boolean).sort();
    const choose = (/** @type {string} */ name) => {
      rows = [];
      remember(Object.assign(filter, { [by]: name }));
    };
    return (
      names.length > 0 &&
      select(label, [["", `All ${by}s`], ...names.map((name) => [name, name])], filter[by], choose)
    );
  }

  function view() {
    const all = [...open.chats.values()];
    const ofTeam = all.filter((chat) => matches(chat, "team"));
    const chats = ofTeam.filter((chat) => matches(chat, "agent"));
    alerting = chats.filter(isAlerting).length;
    arrange(chats);
    const nothing = all.length
      ? emptyState("search", "No open chat matches")
      : emptyState(
          "helpdesk",
          "No open chats",
          h("p", {}, "A chat appears here with its first message from a customer or the helpdesk."),
        );
    return h(
      "div.page.broad",
      {},
      pageHeading(
        "Wall",
        "Open chats, those in most need first. Scores are forecasts, from −2 to +2.",
        chooser("team", "Team", all),
        chooser("agent", "Agent", ofTeam),
      ),
      rows.length > 0
        ? h(
            "section",
            { "aria-label": "Open chats" },
            h(
              "div.section-heading",
              {},
              h(
                "h2",
                {},
                count(chats.length, "open chat"),
                h("span", { role: "status" }, alerting > 0 && chip(`${alerting} alerting`, "bad")),
              ),
              hold.held && h("span.muted.held", {}, "Order held while you are in the list"),
            ),
            h(
              "div.panel",
              {},
              wallHeadings(),
              h(
                "ul.wall",
                { ...hold.listeners, class: rows.length > LAID_OUT && "long" },
                rows.map((row) => wallRow(row, !open.chats.has(row.id))),
              ),
            ),
          )
        : open.loaded && nothing,
    );
  }

  return { title: () => (alerting ? `(${alerting}) Wall` : "Wall"), view, keys: stepKeys(".wall a") };
}
