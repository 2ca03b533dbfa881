/** @import { Card } from "../core/types.js" */
/** @import { Desk } from "./card.js" */
/** @import { Section } from "./sections.js" */
import { number } from "../core/format.js";
import { Blocks } from "../ui/blocks.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { cardView } from "./card.js";
import { sectionOf, sensitivity } from "./sections.js";

/** @type {[Section, string][]} */
const SECTIONS = [
  ["decision", "Decisions"],
  ["action_item", "Action items"],
  ["question", "Open questions"],
  ["review", "For review"],
  ["dismissed", "Dismissed"],
];

/** The meeting's cards, in sections that fold. */
export class Board {
  /** @type {Set<Section>} */
  #folded = new Set(["review", "dismissed"]);
  /** @type {HTMLElement | undefined} */
  #element;
  /** @type {Set<string> | undefined} */
  #seen;
  /** @type {string | undefined} A card that has just appeared. */
  #arrived;
  #blocks = Object.fromEntries(
    SECTIONS.map(([section]) => [section, new Blocks({ size: 20, height: 170, whole: 100 })]),
  );

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
  }

  /** @param {Card[]} cards */
  view(cards) {
    const level = sensitivity();
    const seen = this.#seen;
    this.#arrived = seen && cards.findLast((card) => !seen.has(card.id) && card.status !== "doubtful")?.id;
    this.#seen = new Set(cards.map((card) => card.id));
    const mounted = (/** @type {HTMLElement} */ element) => {
      this.#element = element;
    };
    return h(
      "div.scroller.board",
      { mounted },
      SECTIONS.map(([section, name]) =>
        this.#section(
          section,
          name,
          cards.filter((card) => sectionOf(card, level) === section),
        ),
      ),
    );
  }

  /** Brings a new card into view, unless someone is working among the cards. */
  showArrival() {
    if (this.#arrived && !this.#element?.matches(":hover, :focus-within")) {
      this.find(this.#arrived)?.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {string} id */
  find(id) {
    return document.getElementById(`card-${id}`);
  }

  /** @param {Card} card Unfolds its section. */
  expose(card) {
    this.#folded.delete(sectionOf(card, sensitivity()));
  }

  /** @param {Card} card Passes the focus on, before the card leaves its section. */
  stepOff(card) {
    const leaving = this.find(card.id);
    if (!leaving?.contains(document.activeElement)) return;
    const stops = /** @type {HTMLElement[]} */ ([...(this.#element?.querySelectorAll(".card") ?? [])]);
    const at = stops.indexOf(leaving);
    (stops[at + 1] ?? stops[at - 1] ?? this.#element?.querySelector("button"))?.focus();
  }

  /** @type {(section: Section, name: string, cards: Card[]) => import("../ui/dom.js").Child} */
  #section(section, name, cards) {
    if (!cards.length && section !== "decision") return null;
    const open = !this.#folded.has(section);
    const onclick = () => (open ? this.#folded.add(section) : this.#folded.delete(section));
    const { ended, about } = this.desk.conversation;
    const needed = [this.desk.chosen, this.#arrived].map((id) => cards.findIndex((card) => card.id === id));
    const none =
      ended || !about.understood ? "None." : "None yet. A card appears here when something is proposed.";
    return h(
      "section",
      { "aria-label": name },
      h(
        "h2",
        {},
        h(
          "button.fold",
          { type: "button", "aria-expanded": open, onclick },
          icon("right"),
          name,
          h("span.count", {}, number(cards.length)),
        ),
      ),
      open &&
        section === "review" &&
        h("p.muted", {}, "The model is unsure of these. Confirm the ones that are right."),
      open &&
        (cards.length
          ? this.#blocks[section].view(cards, needed, (card) => cardView(this.desk, card))
          : h("p.muted", {}, none)),
    );
  }
}
