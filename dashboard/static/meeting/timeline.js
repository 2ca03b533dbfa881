/** @import { Conversation } from "../core/conversation.js" */
/** @import { Card } from "../core/types.js" */
import { clock, count } from "../core/format.js";
import { h, memo } from "../ui/dom.js";
import { sectionOf, sensitivity } from "./sections.js";

/** Cards of one kind that fall in the same slot share a mark. */
const SLOTS = 200;

/**
 * Where the decisions and action items fell: by time, or by line where the transcript has no times.
 * The keyboard reaches the same places through the cards.
 * @type {(conversation: Conversation, cards: Card[], chosen: string, show: (card: Card) => void) => import("../ui/dom.js").Child}
 */
export function timelineView(conversation, cards, chosen, show) {
  const { transcript } = conversation;
  if (!transcript.length) return null;
  const [first, last] = [transcript[0].order[0], transcript[transcript.length - 1].order[0]];
  const timed = last > first;
  /** @param {Card} card */
  function share(card) {
    const order = conversation.orderOf(card);
    const found = timed
      ? (order[0] - first) / (last - first)
      : conversation.place(order) / Math.max(transcript.length - 1, 1);
    return Math.round(Math.min(Math.max(found, 0), 1) * SLOTS) / SLOTS;
  }
  const level = sensitivity();
  const marked = cards.filter((card) => card.kind !== "question" && sectionOf(card, level) === card.kind);
  const decisions = marked.filter((card) => card.kind === "decision").length;
  /** @type {Map<string, Card>} */
  const slots = new Map();
  for (const card of marked) {
    const slot = `${card.kind} ${share(card)}`;
    if (!slots.has(slot) || card.id === chosen) slots.set(slot, card);
  }
  const mark = (/** @type {[string, Card]} */ [slot, card]) =>
    memo(slot, [card, chosen === card.id], () =>
      h("i", {
        class: `${card.kind} ${card.status}${chosen === card.id ? " chosen" : ""}`,
        title: `${clock(card.start)} ${card.text}`.trim(),
        vars: { at: share(card) },
        onclick: () => show(card),
      }),
    );
  return h(
    "div.timeline",
    {
      role: "img",
      "aria-label": `Timeline of ${count(decisions, "decision")} and ${count(marked.length - decisions, "action item")}`,
    },
    h("span.time", {}, timed ? clock(first) : "Start"),
    h("div", {}, [...slots].map(mark)),
    h("span.time", {}, timed ? clock(last) : conversation.ended ? "End" : "Now"),
  );
}
