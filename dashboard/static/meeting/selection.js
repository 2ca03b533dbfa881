/** @import { Conversation } from "../core/conversation.js" */
/** @import { Line } from "../core/types.js" */

/** The lines that someone has picked to make a card from, and the line that the keyboard is on. */
export class Selection {
  /** @type {Set<string>} Replaced on each change, so that a view can tell. */
  ids = new Set();
  cursor = "";

  /** @param {Conversation} conversation */
  constructor(conversation) {
    this.conversation = conversation;
  }

  /** @returns {Line[]} */
  get lines() {
    return this.ids.size ? this.conversation.transcript.filter((line) => this.ids.has(line.id)) : [];
  }

  /** Where the cursor stands in the transcript, or -1. */
  get place() {
    const line = this.conversation.lines.get(this.cursor);
    return line ? this.conversation.place(line.order) : -1;
  }

  /** @param {string} id */
  toggle(id) {
    this.ids = new Set(this.ids);
    if (!this.ids.delete(id)) this.ids.add(id);
    this.cursor = id;
  }

  /** @type {(place: number, extend: boolean) => void} Extending selects every line on the way. */
  moveTo(place, extend) {
    const { transcript } = this.conversation;
    const to = Math.max(Math.min(place, transcript.length - 1), 0);
    const from = this.place < 0 ? to : this.place;
    const passed = extend ? transcript.slice(Math.min(from, to), Math.max(from, to) + 1) : [];
    this.ids = new Set([...this.ids, ...passed.map((line) => line.id)]);
    this.cursor = transcript[to]?.id ?? "";
  }

  clear() {
    this.ids = new Set();
  }
}
