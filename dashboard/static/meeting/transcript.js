/** @import { Conversation } from "../core/conversation.js" */
/** @import { Card, CardKind, Line } from "../core/types.js" */
import { capitalised, count } from "../core/format.js";
import { may } from "../core/session.js";
import { Blocks } from "../ui/blocks.js";
import { button, iconButton } from "../ui/controls.js";
import { drawNow, h } from "../ui/dom.js";
import { press } from "../ui/keyboard.js";
import { Scroller } from "../ui/scroller.js";
import { evidenceOf, interimView, lineViewer } from "./lines.js";
import { KIND_NAMES } from "./sections.js";
import { Selection } from "./selection.js";

const KINDS = /** @type {CardKind[]} */ (Object.keys(KIND_NAMES));

/** The meeting's lines. For those who can edit, they are a list to pick from. */
export class Transcript {
  #selectable = may("edit");
  #blocks = new Blocks({ size: 50, height: 38, whole: 2000 });

  /**
   * @param {Conversation} conversation
   * @param {(kind: CardKind, lines: Line[], made: () => void) => void} makeCard
   */
  constructor(conversation, makeCard) {
    this.conversation = conversation;
    this.makeCard = makeCard;
    this.selection = new Selection(conversation);
    this.scroller = new Scroller(!conversation.ended);
  }

  /** @type {(cards: Card[], chosen: Card | undefined) => import("../ui/dom.js").Child} */
  view(cards, chosen) {
    const { conversation, selection } = this;
    const { ids: selected, cursor, lines } = selection;
    const selectable = this.#selectable && conversation.transcript.length > 0;
    const list = selectable && {
      role: "listbox",
      "aria-multiselectable": true,
      "aria-activedescendant": selection.place >= 0 ? "cursor" : null,
      onclick: (/** @type {MouseEvent} */ event) => this.#click(event),
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.#press(event),
    };
    const lit = new Set(chosen && evidenceOf(chosen));
    const said = this.#blocks.view(
      conversation.transcript,
      [selection.place, chosen ? this.#placeOf(chosen) : 0],
      lineViewer(conversation, cards, { lit, selected, cursor, selectable }),
    );
    // A screen reader would only be interrupted by text that is about to change.
    const heard = h(
      "div",
      { "aria-hidden": true },
      conversation.interim.map((each) => interimView(conversation, each)),
    );
    return [
      this.scroller.view(
        { class: "transcript", role: "region", "aria-label": "Transcript", ...list },
        [said, heard],
        !conversation.ended && !lines.length,
      ),
      lines.length > 0 &&
        h(
          "div.row.picked",
          { role: "group", "aria-label": "Make a card" },
          h("span.muted", {}, count(lines.length, "line")),
          KINDS.map((kind) =>
            button(capitalised(KIND_NAMES[kind]), {
              icon: kind,
              class: "quiet",
              onclick: () => this.#make(kind),
            }),
          ),
          iconButton("close", "Clear selection", { onclick: () => selection.clear() }),
        ),
    ];
  }

  /** @param {Card} card */
  reveal(card) {
    this.scroller.reveal(`[data-at="${this.#placeOf(card)}"]`);
  }

  /** @param {Card} card */
  #placeOf(card) {
    return this.conversation.place(this.conversation.orderOf(card));
  }

  /** @param {CardKind} kind From the selection, or else from the line that the keyboard is on. */
  #make(kind) {
    const { selection } = this;
    const lines = selection.lines.length
      ? selection.lines
      : [this.conversation.lines.get(selection.cursor) ?? []].flat();
    if (lines.length) this.makeCard(kind, lines, () => selection.clear());
  }

  /** @param {MouseEvent} event */
  #click({ target, shiftKey }) {
    const at = target instanceof Element && target.closest("[data-at]")?.getAttribute("data-at");
    if (!at) return;
    if (shiftKey) {
      getSelection()?.removeAllRanges();
      this.selection.moveTo(Number(at), true);
    } else if (getSelection()?.isCollapsed) {
      this.selection.toggle(this.conversation.transcript[Number(at)].id);
    }
    if (this.selection.ids.size) this.scroller.following = false;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { selection, conversation } = this;
    const moveTo = (/** @type {number} */ place) => {
      selection.moveTo(place, event.shiftKey);
      drawNow();
      this.scroller.reveal("#cursor", "nearest");
    };
    const step = (/** @type {number} */ by) =>
      moveTo(this.#cursorInView() ? selection.place + by : this.#placeInView(by));
    press(event, {
      arrowup: () => step(-1),
      arrowdown: () => step(1),
      home: () => moveTo(0),
      end: () => moveTo(conversation.transcript.length),
      " ": selection.place >= 0 && (() => selection.toggle(selection.cursor)),
      escape: () => selection.clear(),
      d: () => this.#make("decision"),
      a: () => this.#make("action_item"),
      q: () => this.#make("question"),
    });
  }

  /** @param {Element | null | undefined} element */
  #inView(element) {
    const [box, pane] = [element, this.scroller.element].map((each) => each?.getBoundingClientRect());
    return !!box && !!pane && box.bottom > pane.top && box.top < pane.bottom;
  }

  #cursorInView() {
    return this.#inView(document.getElementById("cursor"));
  }

  /** @param {number} by Going down starts from the first line in view, and going up from the last. */
  #placeInView(by) {
    const blocks = [...(this.scroller.element?.querySelectorAll(".block") ?? [])].filter((block) =>
      this.#inView(block),
    );
    const lines = blocks.flatMap((block) => [...block.children]).filter((line) => this.#inView(line));
    return Number(lines.at(by > 0 ? 0 : -1)?.getAttribute("data-at") ?? 0);
  }
}
