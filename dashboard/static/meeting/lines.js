/** @import { Conversation } from "../core/conversation.js" */
/** @import { Card, Interim, Line } from "../core/types.js" */
/** @import { Child, Tag } from "../ui/dom.js" */
import { clock } from "../core/format.js";
import { chip } from "../ui/controls.js";
import { h, memo } from "../ui/dom.js";

/** @typedef {{lit: Set<string>, selected: Set<string>, cursor: string, selectable: boolean}} Emphasis */

const LIKELY = 0.5;
const FIRST_HUE = 270;
/** Steps of this size keep any number of hues far apart. */
const GOLDEN_ANGLE = 137.5;
/** @type {Record<string, string>} The first three are in the order of an utterance's scores. */
const TONES = {
  Issue: "warn",
  Resolution: "good",
  Agreement: "teal",
  Action: "accent",
  Question: "warn",
  Recap: "",
};
const ACTS = Object.keys(TONES).slice(0, 3);

/** @type {(card: Card) => [string, string[]][]} */
function parts(card) {
  if (card.kind !== "decision") return [[card.kind === "question" ? "Question" : "Action", card.utterances]];
  return Object.entries({
    Recap: card.restated,
    Issue: card.issue,
    Agreement: card.agreement,
    Resolution: card.resolution,
  });
}

/** @type {(card: Card) => string[]} */
export const evidenceOf = (card) => [card.anchor, ...parts(card).flatMap(([, ids]) => ids)];

/** @type {(cards: Card[]) => Map<string, string>} A dismissed card takes the marks off its lines. */
function marksOf(cards) {
  const marks = new Map();
  for (const card of cards) {
    if (card.status === "dismissed") for (const id of evidenceOf(card)) marks.set(id, "");
  }
  for (const card of cards) {
    if (card.status === "dismissed" || card.status === "doubtful") continue;
    for (const [mark, ids] of parts(card)) {
      for (const id of ids) if (card.kind === "decision" || !marks.get(id)) marks.set(id, mark);
    }
  }
  return marks;
}

/** @type {(acts: number[] | undefined) => string} */
function likeliestAct(acts = []) {
  const best = Math.max(...acts);
  return best >= LIKELY ? ACTS[acts.indexOf(best)] : "";
}

/** @type {(conversation: Conversation, speaker: string | null) => Tag} Merged speakers share a colour. */
function speakerView(conversation, speaker) {
  const name = conversation.name(speaker);
  const place = [...conversation.voices, speaker].findIndex((voice) => conversation.name(voice) === name);
  const hue = (FIRST_HUE + GOLDEN_ANGLE * place) % 360;
  return h("span.speaker", { vars: { hue }, title: name || null }, name);
}

/** @type {(conversation: Conversation, cards: Card[], emphasis: Emphasis) => (line: Line, at: number) => Child} */
export function lineViewer(conversation, cards, { lit, selected, cursor, selectable }) {
  const { transcript, acts, about, names } = conversation;
  const marks = marksOf(cards);
  return (line, at) => {
    const mark = marks.get(line.id) ?? (about.understood ? likeliestAct(acts.get(line.id)) : "");
    const continues =
      at > 0 && conversation.name(transcript[at - 1].speaker) === conversation.name(line.speaker);
    const [isLit, isSelected, isCursor] = [lit.has(line.id), selected.has(line.id), cursor === line.id];
    return memo(line.id, [line, at, names, mark, continues, isLit, isSelected, isCursor], () =>
      h(
        "div.utterance",
        {
          id: isCursor && "cursor",
          class: [continues && "continues", isLit && "lit"].filter(Boolean).join(" "),
          role: selectable && "option",
          "aria-selected": selectable ? isSelected : null,
          "data-at": at,
        },
        h("span.time", {}, clock(line.start)),
        speakerView(conversation, line.speaker),
        h("p", {}, line.text),
        mark && chip(mark, TONES[mark]),
      ),
    );
  };
}

/** @type {(conversation: Conversation, interim: Interim) => Tag} Laid out as its final line will be. */
export const interimView = (conversation, { speaker, text }) =>
  h(
    "div.utterance.interim",
    {},
    h("span.time", {}, "…"),
    speakerView(conversation, speaker),
    h("p", {}, text),
  );
