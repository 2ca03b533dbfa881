/** @import { Conversation } from "../core/conversation.js" */
/** @import { Card } from "../core/types.js" */
/** @import { Child, Memo } from "../ui/dom.js" */
/** @import { Explanations } from "./why.js" */
import { capitalised, clock, percent } from "../core/format.js";
import { may } from "../core/session.js";
import { button, chip, iconButton } from "../ui/controls.js";
import { h, memo } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { press } from "../ui/keyboard.js";
import { KIND_NAMES } from "./sections.js";
import { whyView } from "./why.js";

/**
 * What a card needs of the meeting's page.
 * @typedef {object} Desk
 * @property {Conversation} conversation
 * @property {Explanations} explanations
 * @property {string} chosen The card whose evidence is lit.
 * @property {Record<"show" | "confirm" | "edit" | "dismiss", (card: Card) => void>} actions
 */

/** @type {(card: Card) => [label: string, tone?: string]} */
function standing({ kind, status, locked }) {
  if (status === "dismissed") return ["Dismissed"];
  if (locked) return ["Confirmed", "good"];
  if (status !== "decided") return [capitalised(status), status === "doubtful" ? "" : "warn"];
  return kind === "decision" ? ["Decided", "good"] : ["To do", "accent"];
}

/** @type {(conversation: Conversation, card: Card) => Child} */
function people(conversation, card) {
  const proposer = conversation.name(card.proposed_by);
  const agreed = new Set(card.agreed_by.map((speaker) => conversation.name(speaker)));
  agreed.delete(proposer);
  const facts = [
    ["Proposed by", proposer],
    ["Agreed by", [...agreed].join(", ")],
    ["Owner", conversation.name(card.owner)],
    ["Due", card.due],
    [
      "Raised by",
      card.kind === "question" && conversation.name(conversation.lines.get(card.anchor)?.speaker ?? null),
    ],
  ].filter(([, value]) => value);
  return (
    facts.length > 0 &&
    h(
      "dl",
      {},
      facts.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
    )
  );
}

/** @type {(desk: Desk, card: Card) => Memo} */
export function cardView({ conversation, explanations, chosen, actions }, card) {
  const why = explanations.of(card);
  const anchor = conversation.lines.get(card.anchor);
  return memo(
    card.id,
    [card, why, anchor, chosen === card.id, conversation.names, conversation.about],
    () => {
      const dismissed = card.status === "dismissed";
      const editable = may("edit");
      const keys = {
        w: conversation.about.understood && (() => explanations.toggle(card)),
        c: editable && (dismissed || !card.locked) && (() => actions.confirm(card)),
        e: editable && !dismissed && (() => actions.edit(card)),
        x: editable && !dismissed && (() => actions.dismiss(card)),
      };
      const show = () => actions.show(card);
      return h(
        "article.card",
        {
          class: [card.kind, card.status, chosen === card.id && "chosen"].filter(Boolean).join(" "),
          tabindex: 0,
          "aria-label": `${capitalised(KIND_NAMES[card.kind])}: ${card.text}`,
          id: `card-${card.id}`,
          onkeydown: (/** @type {KeyboardEvent} */ event) =>
            press(event, { ...keys, enter: event.target === event.currentTarget && show }),
          onclick: (/** @type {MouseEvent} */ { target }) =>
            target instanceof Element &&
            !target.closest("button, .why") &&
            getSelection()?.isCollapsed &&
            show(),
        },
        h(
          "div.row.standing",
          {},
          icon(card.kind),
          chip(...standing(card)),
          !card.locked &&
            h("span", { title: "The model's confidence" }, `${percent(card.confidence)} likely`),
          h("span.time", {}, clock(card.start)),
        ),
        card.question && h("p.question", {}, card.question),
        h("p.text", {}, card.text),
        people(conversation, card),
        why && whyView(conversation, why),
        h(
          "div.row.tools",
          {},
          anchor && button("Evidence", { class: "quiet small", onclick: show }),
          keys.w && button("Why?", { class: "quiet small", "aria-expanded": !!why, onclick: keys.w }),
          h("span.spacer"),
          keys.c &&
            iconButton(dismissed ? "undo" : "check", dismissed ? "Restore" : "Confirm", { onclick: keys.c }),
          keys.e && iconButton("edit", "Edit", { onclick: keys.e }),
          keys.x && iconButton("close", "Dismiss", { onclick: keys.x }),
        ),
      );
    },
  );
}
