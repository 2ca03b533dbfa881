/** @import { Conversation } from "../core/conversation.js" */
/** @import { Card, CardKind, Line, Status } from "../core/types.js" */
import { conversationPath, request } from "../core/api.js";
import { capitalised } from "../core/format.js";
import { complain, toast } from "../ui/toast.js";
import { KIND_NAMES } from "./sections.js";

const MADE = "p-";

/** @type {(kind: CardKind) => Status} */
const firm = (kind) => (kind === "question" ? "open" : "decided");

/** @type {(card: Card | undefined) => string} All that a person can change. */
const wording = (card) =>
  JSON.stringify(
    card && [
      card.id,
      card.status,
      card.text,
      card.question,
      card.owner,
      card.due,
      card.proposed_by,
      card.agreed_by,
    ],
  );

/** @type {(kind: CardKind, lines: Line[]) => Card} A card of lines that the model missed, to be edited. */
export function draft(kind, lines) {
  const ids = lines.map((line) => line.id);
  const [first] = lines;
  const decision = kind === "decision";
  // `randomUUID` is missing on plain HTTP.
  const random = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  return {
    id: MADE + random,
    kind,
    status: firm(kind),
    text: lines.map((line) => line.text).join(" "),
    confidence: 1,
    anchor: first.id,
    start: first.start,
    question: null,
    issue: [],
    resolution: decision ? ids : [],
    agreement: [],
    restated: [],
    utterances: ids,
    proposed_by: decision ? first.speaker : null,
    agreed_by: [],
    owner: kind === "action_item" ? first.speaker : null,
    due: null,
    locked: true,
  };
}

/** This viewer's changes to the cards, and the way back from each. The page shows them when their events come. */
export class Corrections {
  /** @type {{before: Card | undefined, after: Card}[]} */
  #done = [];
  /** @type {Set<string>} The wordings that this viewer found or made. The page may still show an earlier one. */
  #own = new Set();
  /** @type {Promise<unknown>} Requests go one at a time, so that they take effect in the order given. */
  #sending = Promise.resolve();

  /** @param {Conversation} conversation */
  constructor(conversation) {
    this.conversation = conversation;
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  /** @param {Card} card */
  confirm(card) {
    this.save(
      { ...card, status: firm(card.kind) },
      card.status === "dismissed" ? "restored" : "confirmed",
    ).catch(complain);
  }

  /** @param {Card} card */
  dismiss(card) {
    this.save({ ...card, status: "dismissed" }, "dismissed").catch(complain);
  }

  /** @param {Card} card */
  write(card) {
    return this.save(
      { ...card, status: firm(card.kind) },
      this.conversation.cards.has(card.id) ? "edited" : "added",
    );
  }

  /** @type {(card: Card, verb: string) => Promise<void>} */
  save(card, verb) {
    const after = { ...card, locked: true };
    // The model may withdraw its card while someone edits it, and only a person's card can be removed.
    const absent = card.id.startsWith(MADE)
      ? undefined
      : { ...after, status: /** @type {Status} */ ("dismissed") };
    const change = { before: this.conversation.cards.get(card.id) ?? absent, after };
    return this.#inTurn(async () => {
      await this.#put(card.id, change.after);
      this.#done.push(change);
      this.#own.add(wording(change.before)).add(wording(after));
      toast(`${capitalised(KIND_NAMES[card.kind])} ${verb}`, { undo: () => this.undo() });
    });
  }

  undo() {
    this.#inTurn(async () => {
      const change = this.#done.at(-1);
      if (!change) return toast("Nothing to undo");
      const { before, after } = change;
      const now = this.conversation.cards.get(after.id);
      const overtaken = now?.locked && !this.#own.has(wording(now));
      if (!overtaken) await this.#put(after.id, before);
      this.#done.pop();
      toast(overtaken ? "Someone has changed that card since, so it was left as it is." : "Undone");
    }).catch(complain);
  }

  /** @type {(step: () => Promise<void>) => Promise<void>} */
  #inTurn(step) {
    const taken = this.#sending.then(step, step);
    this.#sending = taken;
    return taken;
  }

  /** @type {(id: string, card: Card | undefined) => Promise<unknown>} */
  #put(id, card) {
    return request(card ? "PUT" : "DELETE", conversationPath(this.conversation.id, "cards", id), card);
  }
}
