import { may } from "../core/session.js";
import { emptyState } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @param {string} heading How to send the first utterance. */
export function firstSteps(heading) {
  const command = [
    `curl ${new URL("api/utterances", location.href)} \\`,
    '  -H "Authorization: Bearer $HEAROUT_TOKEN" \\',
    '  -H "Content-Type: application/json" \\',
    `  -d '{"conversation": "standup", "text": "We will ship on Friday."}'`,
  ];
  return emptyState(
    "meeting",
    heading,
    h(
      "p",
      {},
      may("send")
        ? "Drop a transcript on this page, or send an utterance from a terminal:"
        : "With a token that can send, the first utterance takes one command:",
    ),
    h("pre", { tabindex: 0, role: "group", "aria-label": "Example command" }, command.join("\n")),
    h("p", {}, "To play a recording as if it were live, run ", h("code", {}, "hearout replay FILE"), "."),
  );
}
