/** @import { About, Alert, Card, ConversationEvent, Interim, Line, Nuggets, Turn } from "./types.js" */

/** @type {(one: [number, number], other: [number, number]) => number} */
const compare = (one, other) => one[0] - other[0] || one[1] - other[1];

/** A conversation as its events leave it. This mirrors stream/document.py. */
export class Conversation {
  /** @type {About} */
  about = { kind: "meeting", title: null, team: null, understood: true };
  number = 0;
  /** @type {Map<string, Line>} */
  lines = new Map();
  /** @type {Line[]} In time order. */
  transcript = [];
  /** @type {Interim[]} */
  interim = [];
  /** @type {Map<string, number[]>} */
  acts = new Map();
  /** @type {Map<string, Card>} */
  cards = new Map();
  /** @type {Turn[]} */
  turns = [];
  /** @type {Nuggets[]} */
  nuggets = [];
  /** @type {Map<string, Alert>} */
  alerts = new Map();
  /** @type {Map<string, string>} Replaced on each change, so that a view can tell. */
  names = new Map();
  /** @type {Set<string | null>} Every speaker's label, in the order that they arrived. */
  voices = new Set();
  ended = false;
  deleted = false;

  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }

  /** @param {ConversationEvent} event */
  apply(event) {
    this.number = event.number;
    switch (event.type) {
      case "utterance":
        this.#remove(event.utterance.id);
        this.lines.set(event.utterance.id, event.utterance);
        this.voices.add(event.utterance.speaker);
        this.transcript.splice(this.place(event.utterance.order), 0, event.utterance);
        break;
      case "scores":
        for (const id in event.acts) this.acts.set(id, event.acts[id]);
        break;
      case "interim":
        this.interim = event.interim;
        break;
      case "retracted":
        this.#remove(event.id);
        break;
      case "card":
        this.cards.set(event.card.id, event.card);
        break;
      case "withdrawn":
        this.cards.delete(event.id);
        break;
      case "turn": {
        const utterances = event.earlier ? this.turns[event.index].utterances : [];
        utterances.length = event.earlier ?? 0;
        for (const id of event.utterances) utterances.push(id);
        this.turns.splice(event.index, Infinity, { ...event, utterances });
        this.nuggets.splice(event.index + 1 - event.nuggets.length, Infinity, ...event.nuggets);
        break;
      }
      case "no_turns":
        this.turns = [];
        this.nuggets = [];
        break;
      case "alert":
        this.alerts.set(event.alert.id, event.alert);
        break;
      case "renamed":
        this.names = new Map(this.names).set(event.speaker, event.name);
        break;
      case "described":
        this.about = event;
        break;
      case "ended":
      case "reopened":
        this.ended = event.type === "ended";
        break;
      case "deleted":
        this.deleted = true;
    }
  }

  get title() {
    return this.about.title ?? this.id;
  }

  /** @param {string | null} speaker */
  name(speaker) {
    return speaker ? (this.names.get(speaker) ?? speaker) : "";
  }

  /** The speakers' labels, in the order that they first spoke. */
  speakers() {
    return [...new Set(this.transcript.flatMap((line) => line.speaker ?? []))];
  }

  /** @param {[number, number]} order Where a line with this order stands in the transcript, or would. */
  place(order) {
    let [low, high] = [0, this.transcript.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (compare(this.transcript[middle].order, order) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** @type {(card: Card) => [number, number]} */
  orderOf(card) {
    return this.lines.get(card.anchor)?.order ?? [card.start ?? 0, 0];
  }

  /** The cards in time order. Of a conversation that is not in English, only those that people made. */
  shownCards() {
    return [...this.cards.values()]
      .filter((card) => card.locked || this.about.understood)
      .sort((one, other) => compare(this.orderOf(one), this.orderOf(other)));
  }

  /** @param {string} id */
  #remove(id) {
    const line = this.lines.get(id);
    if (line) this.transcript.splice(this.place(line.order), 1);
    this.lines.delete(id);
  }
}
