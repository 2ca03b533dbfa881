/** @import { Conversation } from "../core/conversation.js" */
/** @import { Card } from "../core/types.js" */
import { capitalised } from "../core/format.js";
import { field } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { KIND_NAMES } from "./sections.js";

/** @type {(conversation: Conversation, card: Card, save: (card: Card) => Promise<void>) => void} */
export function editCard(conversation, card, save) {
  // Cards hold speakers' labels, so that they follow a later renaming.
  const labels = new Map(conversation.speakers().map((speaker) => [conversation.name(speaker), speaker]));
  const isNew = !conversation.cards.has(card.id);
  /** @type {Record<string, string>} */
  const shown = {
    text: card.text,
    question: card.question ?? "",
    proposed_by: conversation.name(card.proposed_by),
    agreed_by: [...new Set(card.agreed_by.map((speaker) => conversation.name(speaker)))].join("; "),
    owner: conversation.name(card.owner),
    due: card.due ?? "",
  };
  /** @type {(name: string, value: string) => unknown} */
  function stored(name, value) {
    const person = (/** @type {string} */ given) => labels.get(given) ?? given;
    if (name === "agreed_by")
      return value
        .split(";")
        .map((each) => person(each.trim()))
        .filter(Boolean);
    return (name === "owner" || name === "proposed_by" ? person(value) : value) || null;
  }
  /** @type {(label: string, name: string, list?: string) => import("../ui/dom.js").Tag} */
  const entry = (label, name, list) => field(label, { name, value: shown[name], list });

  openDialog({
    title: `${isNew ? "New" : "Edit"} ${KIND_NAMES[card.kind]}`,
    body: [
      field(
        capitalised(KIND_NAMES[card.kind]),
        { name: "text", value: card.text, rows: 3, required: true },
        "textarea",
      ),
      card.kind === "decision" && [
        entry("The question it settles", "question"),
        entry("Proposed by", "proposed_by", "speakers"),
        entry("Agreed by (names with ; between them)", "agreed_by"),
      ],
      card.kind === "action_item" && [entry("Owner", "owner", "speakers"), entry("Due", "due")],
      h(
        "datalist",
        { id: "speakers" },
        [...labels.keys()].map((name) => h("option", {}, name)),
      ),
    ],
    action: isNew ? "Add" : "Save",
    submit(values) {
      if (!values.text) throw new Error("A card needs some text. To remove it, dismiss it.");
      // Only what was changed here, so that what someone else changed meanwhile stays.
      const changed = Object.entries(values).filter(([name, value]) => value !== shown[name]);
      const current = conversation.cards.get(card.id);
      const base = current?.locked ? current : card;
      return save({
        ...base,
        ...Object.fromEntries(changed.map(([name, value]) => [name, stored(name, value)])),
      });
    },
  });
}
