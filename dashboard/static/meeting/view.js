/** @import { Following } from "../core/following.js" */
/** @import { Card } from "../core/types.js" */
/** @import { Body } from "../pages/conversation.js" */
import { copyMinutes, exportPath } from "../conversation/menus.js";
import { count } from "../core/format.js";
import { presenterLink } from "../core/routes.js";
import { may } from "../core/session.js";
import { button, iconButton } from "../ui/controls.js";
import { drawNow, h } from "../ui/dom.js";
import { stepKeys } from "../ui/keyboard.js";
import { Panes } from "../ui/panes.js";
import { Board } from "./board.js";
import { Corrections, draft } from "./corrections.js";
import { editCard } from "./editor.js";
import { sectionOf, sensitivity, sensitivitySlider } from "./sections.js";
import { timelineView } from "./timeline.js";
import { Transcript } from "./transcript.js";
import { Explanations } from "./why.js";

/** @type {(following: Following) => Body} */
export function meetingBody(following) {
  const { conversation } = following;
  const corrections = new Corrections(conversation);
  const panes = new Panes("Transcript", "Cards");
  const transcript = new Transcript(conversation, (kind, lines, made) =>
    editCard(conversation, draft(kind, lines), (card) => corrections.write(card).then(made)),
  );
  /** @type {import("./card.js").Desk} */
  const desk = {
    conversation,
    explanations: new Explanations(conversation),
    chosen: "",
    actions: {
      show: showEvidence,
      edit: (card) => editCard(conversation, card, (edited) => corrections.write(edited)),
      confirm(card) {
        if (sectionOf(card, sensitivity()) === card.kind) board.find(card.id)?.focus({ preventScroll: true });
        else board.stepOff(card);
        corrections.confirm(card);
      },
      dismiss(card) {
        board.stepOff(card);
        corrections.dismiss(card);
      },
    },
  };
  const board = new Board(desk);

  /** @param {Card} card */
  function showEvidence(card) {
    desk.chosen = card.id;
    panes.shown = "left";
    board.expose(card);
    drawNow();
    transcript.reveal(card);
    board.find(card.id)?.scrollIntoView({ block: "nearest" });
  }

  const undo = () => may("edit") && corrections.undo();

  return {
    keys: {
      ...stepKeys(".card"),
      t: () => transcript.scroller.element?.focus(),
      p: () => location.assign(presenterLink(conversation.id)),
      m: () => copyMinutes(conversation),
      u: undo,
      "mod+z": undo,
    },
    facts: () => [
      h("span", {}, count(conversation.transcript.length, "utterance")),
      following.summary?.understood && [
        h("span", {}, count(following.summary.decisions, "decision")),
        h("span", {}, count(following.summary.action_items, "action item")),
      ],
    ],
    controls: () => [
      button("Present", { icon: "present", href: presenterLink(conversation.id) }),
      button("Copy minutes", { icon: "copy", onclick: () => copyMinutes(conversation) }),
      button("Download minutes", {
        icon: "download",
        href: exportPath(conversation, "docx"),
        download: true,
      }),
    ],
    view() {
      const cards = conversation.shownCards();
      return [
        timelineView(conversation, cards, desk.chosen, showEvidence),
        panes.view(transcript.view(cards, conversation.cards.get(desk.chosen)), [
          board.view(cards),
          h(
            "div.row.board-tools",
            {},
            conversation.about.understood && sensitivitySlider(),
            may("edit") &&
              iconButton("undo", "Undo last change", {
                "aria-disabled": !corrections.canUndo,
                onclick: undo,
              }),
          ),
        ]),
      ];
    },
    drawn() {
      if (transcript.scroller.following) board.showArrival();
    },
  };
}
