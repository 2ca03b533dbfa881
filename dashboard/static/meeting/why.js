/** @import { Conversation } from "../core/conversation.js" */
/** @import { Card } from "../core/types.js" */
import { conversationPath, get, messageOf } from "../core/api.js";
import { signed } from "../core/format.js";
import { notice } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";

/**
 * @typedef {{text: string, weight: number}} Word
 * @typedef {{utterances?: {id: string, words: Word[]}[], problem?: string}} Answer Empty until it comes.
 */

const TELLING = 0.15;

/** The cards whose "Why?" is open, and the server's answer for each. */
export class Explanations {
  /** @type {Map<string, {answer: Answer, evidence: string}>} */
  #open = new Map();

  /** @param {Conversation} conversation */
  constructor(conversation) {
    this.conversation = conversation;
  }

  /** @param {Card} card The answer to show, unless the words that it weighed have since been revised. */
  of(card) {
    const open = this.#open.get(card.id);
    return open && open.evidence === this.#evidence(card) ? open.answer : undefined;
  }

  /** @param {Card} card */
  async toggle(card) {
    if (this.of(card)) {
      this.#open.delete(card.id);
      return;
    }
    const open = { answer: {}, evidence: this.#evidence(card) };
    this.#open.set(card.id, open);
    const path = conversationPath(this.conversation.id, "cards", card.id, "why");
    open.answer = await get(path).catch((error) => ({ problem: messageOf(error) }));
    redraw();
  }

  /** @param {Card} card */
  #evidence(card) {
    return JSON.stringify(card.utterances.map((id) => this.conversation.lines.get(id)?.text));
  }
}

/** @type {(conversation: Conversation, answer: Answer) => import("../ui/dom.js").Tag} */
export function whyView(conversation, { utterances, problem }) {
  const line = (/** @type {{id: string, words: Word[]}} */ { id, words }) =>
    h(
      "p",
      {},
      h("strong", {}, conversation.name(conversation.lines.get(id)?.speaker ?? null)),
      words.map((word) => [" ", wordView(word)]),
    );
  const key = h(
    "p.muted",
    {},
    h("mark.for", {}, "Shaded"),
    " words weighed for this card, the strongest shade most. ",
    h("mark.against", {}, "Underlined"),
    " ones weighed against it.",
  );
  return h(
    "div.why",
    { role: "status" },
    problem
      ? notice(problem, "warn")
      : utterances
        ? [utterances.map(line), key]
        : h("p.muted", {}, "Weighing the words…"),
  );
}

/** @param {Word} word */
function wordView({ text, weight }) {
  if (Math.abs(weight) < TELLING) return text;
  return h(
    "mark",
    { class: weight > 0 ? "for" : "against", title: signed(weight, 2), vars: { size: Math.abs(weight) } },
    text,
  );
}
