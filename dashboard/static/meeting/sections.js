// Which part of the pane each card belongs in, at the viewer's sensitivity.

/** @import { Card, CardKind } from "../core/types.js" */
import { percent } from "../core/format.js";
import { prefer, preference } from "../core/preferences.js";
import { typed } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @typedef {CardKind | "review" | "dismissed"} Section */

const STANDARD = 50;

export const KIND_NAMES = { decision: "decision", action_item: "action item", question: "open question" };

/** From 0 to 100. In the middle, cards stand where the server put them. */
export const sensitivity = () => Number(preference("sensitivity") ?? STANDARD);

/** @type {(card: Card, level: number) => Section} */
export function sectionOf(card, level) {
  if (card.status === "dismissed") return "dismissed";
  const likelyEnough = card.confidence >= (100 - level) / 100;
  if (card.status === "doubtful") return level > STANDARD && likelyEnough ? card.kind : "review";
  return card.locked || level >= STANDARD || likelyEnough ? card.kind : "review";
}

export function sensitivitySlider() {
  const level = sensitivity();
  const bar = percent((100 - level) / 100);
  const lowered = level < STANDARD ? `Sets aside cards under ${bar}` : `Adds doubtful cards from ${bar}`;
  const effect = level === STANDARD ? "Standard" : lowered;
  return h(
    "div.sensitivity",
    { title: "For this browser only. The minutes and the presenter view hold the decided cards." },
    h("label", { for: "sensitivity" }, "Sensitivity"),
    h("input", {
      id: "sensitivity",
      type: "range",
      step: 5,
      value: String(level),
      "aria-valuetext": effect,
      oninput: (/** @type {Event} */ event) => prefer("sensitivity", typed(event)),
    }),
    h("span", {}, effect),
  );
}
