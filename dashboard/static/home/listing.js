/** @import { Query } from "../core/api.js" */
/** @import { Summary } from "../core/types.js" */
import { latest } from "../chat/quality.js";
import { get } from "../core/api.js";
import { ago, count, number, signed } from "../core/format.js";
import { conversationLink } from "../core/routes.js";
import { newer, server, watchSummaries } from "../core/server.js";
import { chip, iconButton, spoken } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { feedBadge } from "../ui/feed.js";
import { Hold } from "../ui/hold.js";
import { icon } from "../ui/icons.js";

const PAGE = 20;
const REFRESH = 1000;

/** The live or the past conversations, a page at a time. */
export class Listing {
  /** @type {Summary[]} */
  rows = [];
  /** @type {number | null} Null until the first answer. */
  total = null;
  #asked = 0;
  #timer = 0;
  #hold = new Hold();

  /**
   * @param {{ended: boolean, page: number, filter: Query}} choice The filter is read again at each reload.
   * @param {AbortSignal} signal
   */
  constructor({ ended, page, filter }, signal) {
    this.ended = ended;
    this.page = page;
    this.filter = filter;
    this.reload = watchSummaries({ load: () => this.#load(), changed: (all) => this.#change(all) }, signal);
  }

  /** @param {number} page */
  turnTo(page) {
    this.page = page;
    this.reload();
  }

  async #load() {
    const asked = ++this.#asked;
    const query = { ...this.filter, ended: this.ended, offset: (this.page - 1) * PAGE, limit: PAGE };
    /** @type {{conversations: Summary[], total: number}} */
    const { conversations, total } = await get("api/conversations", query);
    if (asked !== this.#asked) return;
    if (!conversations.length && this.page > 1) return this.turnTo(Math.max(Math.ceil(total / PAGE), 1));
    // By the latest speech, live rows would change places with every utterance.
    this.rows = this.ended ? conversations : conversations.sort((one, other) => other.started - one.started);
    this.total = total;
  }

  /** @param {Summary[]} summaries */
  #change(summaries) {
    const changed = new Map(summaries.map((summary) => [summary.id, summary]));
    this.rows = this.rows.map((row) => newer(changed.get(row.id), row));
    // Only the server knows which rows now belong on this page.
    this.#refreshSoon();
    redraw();
  }

  #refreshSoon() {
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      if (this.#hold.held) this.#refreshSoon();
      else this.reload();
    }, REFRESH);
  }

  view() {
    if (!this.total) return null;
    const name = this.ended ? "Past" : "Live";
    const [first, last] = [(this.page - 1) * PAGE + 1, Math.min(this.page * PAGE, this.total)];
    /** @type {(way: "left" | "right", label: string, page: number, possible: boolean) => import("../ui/dom.js").Tag} */
    const turn = (way, label, page, possible) =>
      iconButton(way, label, { "aria-disabled": !possible, onclick: () => possible && this.turnTo(page) });
    return h(
      "section",
      { "aria-label": name },
      h(
        "div.section-heading",
        {},
        h("h2", {}, name, h("span.count", {}, number(this.total))),
        this.total > PAGE &&
          h(
            "div.row",
            {},
            h("span.muted", {}, `${number(first)}–${number(last)} of ${number(this.total)}`),
            turn("left", "Previous page", this.page - 1, this.page > 1),
            turn("right", "Next page", this.page + 1, last < this.total),
          ),
      ),
      h("ul.panel", this.#hold.listeners, this.rows.map(row)),
    );
  }
}

/** @param {Summary} summary */
function row(summary) {
  const chat = summary.kind === "helpdesk";
  const detail = chat ? [summary.agent, summary.problem] : [count(summary.utterances, "utterance")];
  return h(
    "li.listed",
    { key: summary.id },
    h("span.kind", {}, icon(summary.kind), spoken(chat ? "Chat" : "Meeting")),
    h(
      "div.subject",
      {},
      h("a.cover", { href: conversationLink(summary.id) }, summary.title ?? summary.id),
      h("span.muted", {}, [summary.team, ...detail].filter(Boolean).join(" · ")),
    ),
    h("div.row.findings", {}, findings(summary)),
    h("span.when", {}, summary.ended ? ago(summary.updated, server.now()) : feedBadge(false, summary)),
  );
}

/** @param {Summary} summary */
function findings(summary) {
  if (summary.deleted) return chip("Deleted");
  if (!summary.understood) return chip("Not in English");
  const scores = latest(summary);
  return [
    !summary.ended && summary.alerts.length > 0 && chip("Needs help", "bad"),
    scores && chip(`Satisfaction ${signed(scores[2])}`),
    summary.decisions > 0 && chip(count(summary.decisions, "decision"), "good"),
    summary.action_items > 0 && chip(count(summary.action_items, "action item"), "accent"),
  ];
}
