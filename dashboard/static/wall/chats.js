/** @import { Summary } from "../core/types.js" */
import { get } from "../core/api.js";
import { newer, watchSummaries } from "../core/server.js";
import { redraw } from "../ui/dom.js";

const BATCH = 1000;
const LONG_WAIT = 600;
const WAIT_WEIGHT = 0.3;

/** @type {(summary: Summary) => boolean} */
const isOpen = (summary) => summary.kind === "helpdesk" && !summary.ended;

/** @type {(summary: Summary) => boolean} */
export const isAlerting = (summary) => summary.alerts.some((alert) => alert.status === "raised");

/**
 * New alerts come before acknowledged ones, and those before the rest. Within each, risk and waiting decide.
 * @type {(summary: Summary, now: number) => number}
 */
export function need(summary, now) {
  const tier = isAlerting(summary) ? 2 : Number(summary.alerts.length > 0);
  const waited = Math.min((now - (summary.waiting_since ?? now)) / LONG_WAIT, 1);
  return 2 * tier + (summary.understood ? (summary.risk ?? 0) : 0) + WAIT_WEIGHT * waited;
}

/** Every open chat, kept up to date. */
export class OpenChats {
  /** @type {Map<string, Summary>} */
  chats = new Map();
  loaded = false;
  /** @type {Set<Summary[]>} For each load under way, the changes that have come since it began. */
  #meanwhile = new Set();

  /** @param {AbortSignal} signal */
  constructor(signal) {
    watchSummaries({ load: () => this.#load(), changed: (summaries) => this.#change(summaries) }, signal);
  }

  async #load() {
    /** @type {Summary[]} */
    const changes = [];
    /** @type {Summary[]} */
    const found = [];
    this.#meanwhile.add(changes);
    try {
      let total = 1;
      for (let offset = 0; offset < total; offset += BATCH) {
        const page = await get("api/conversations", { kind: "helpdesk", ended: false, offset, limit: BATCH });
        found.push(...page.conversations);
        total = page.total;
      }
    } finally {
      this.#meanwhile.delete(changes);
    }
    this.chats = new Map(found.map((summary) => [summary.id, summary]));
    this.#change(changes);
    this.loaded = true;
  }

  /** @param {Summary[]} summaries */
  #change(summaries) {
    for (const summary of summaries) {
      const latest = newer(this.chats.get(summary.id), summary);
      if (isOpen(latest)) this.chats.set(latest.id, latest);
      else this.chats.delete(latest.id);
      for (const changes of this.#meanwhile) changes.push(summary);
    }
    redraw();
  }
}
