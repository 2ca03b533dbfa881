/** @import { Conversation } from "../core/conversation.js" */
/** @import { Line, Nuggets } from "../core/types.js" */
/** @import { Tag } from "../ui/dom.js" */
import { capitalised, clock, percent } from "../core/format.js";
import { chip } from "../ui/controls.js";
import { h, memo } from "../ui/dom.js";

/** @type {Record<string, [words: string, tone?: string]>} */
const NUGGETS = {
  CNUG0: ["States the problem", "warn"],
  CNUG: ["Gives useful detail", "accent"],
  "CNUG*": ["Confirms it is solved", "good"],
  CNaN: ["No progress"],
  HNUG: ["Works toward a solution", "accent"],
  "HNUG*": ["Offers a solution", "good"],
  HNaN: ["No progress"],
};

/** @type {(conversation: Conversation, fall: number | undefined) => import("../ui/dom.js").Child} */
export function messagesView(conversation, fall) {
  const { transcript, turns, nuggets, interim, names, about } = conversation;
  const closes = new Map(turns.map((turn) => [turn.utterances.at(-1), turn.index]));
  const messages = transcript.map((line, at) => {
    const before = transcript[at - 1];
    const opens = before?.role !== line.role || before.speaker !== line.speaker;
    const turn = closes.get(line.id);
    const found = turn !== undefined && about.understood ? nuggets[turn] : undefined;
    const fell = !!found && turn === fall;
    return memo(line.id, [line, names, opens, turn, found, fell], () =>
      h(
        "li.message",
        { class: line.role ?? "aside", "data-turn": turn },
        opens && sender(conversation, line),
        h("p.bubble", {}, line.text),
        found && nuggetView(found, turn ?? 0, fell),
      ),
    );
  });
  const typing = interim.map(({ speaker, text }) =>
    h(
      "li.message.aside.interim",
      {},
      h("span.sender", {}, conversation.name(speaker)),
      h("p.bubble", {}, text),
    ),
  );
  return h("ol.messages", {}, messages, typing);
}

/** @type {(conversation: Conversation, line: Line) => Tag} */
function sender(conversation, { speaker, role, start }) {
  const side = role ? capitalised(role) : "Note, not a turn";
  const name = conversation.name(speaker);
  const detail = [name && name.toLowerCase() !== role && side, clock(start)].filter(Boolean).join(" · ");
  return h("span.sender", {}, h("strong", {}, name || side), detail);
}

/** @type {(nuggets: Nuggets, turn: number, fell: boolean) => Tag} */
function nuggetView(nuggets, turn, fell) {
  const ranked = Object.entries(nuggets).sort((one, other) => other[1] - one[1]);
  const title = ranked.map(([name, share]) => `${NUGGETS[name][0]}: ${percent(share)}`).join("\n");
  return h(
    "span.row.nugget",
    { title },
    `Turn ${turn + 1}`,
    chip(...NUGGETS[ranked[0][0]]),
    fell && chip("Fell most here", "bad"),
  );
}
