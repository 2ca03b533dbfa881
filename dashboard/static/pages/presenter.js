/** @import { Route } from "../core/routes.js" */
/** @import { Card, Page } from "../core/types.js" */
import { Following } from "../core/following.js";
import { conversationLink } from "../core/routes.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { feedBadge } from "../ui/feed.js";
import { Scroller } from "../ui/scroller.js";
import { absence } from "./missing.js";

/** @type {(route: Route, signal: AbortSignal) => Page} Only the decisions, large enough to read across a room. */
export function presenterPage({ id }, signal) {
  const following = new Following(id, signal);
  const { conversation } = following;
  const scroller = new Scroller(true);
  const leave = () => location.assign(conversationLink(id));

  /** @param {Card} card */
  const decision = (card) =>
    h(
      "li",
      { key: card.id },
      h("div", {}, card.question && h("p.question", {}, card.question), h("p", {}, card.text)),
    );

  function presentation() {
    const decided = conversation
      .shownCards()
      .filter((card) => card.kind === "decision" && card.status === "decided");
    const none = conversation.about.understood
      ? "No decisions so far"
      : "Not in English, so decisions can't be found";
    return h(
      "div.presenter",
      {},
      h(
        "div.row",
        {},
        h("h1", {}, conversation.title),
        feedBadge(conversation.ended, following.summary),
        button("Leave", { icon: "close", href: conversationLink(id) }),
      ),
      scroller.view(
        { role: "region", "aria-label": "Decisions", "aria-live": "polite" },
        decided.length ? h("ol", {}, decided.map(decision)) : h("p.question", {}, none),
        false,
      ),
    );
  }

  return {
    bare: true,
    title: () => conversation.title,
    keys: { escape: leave, p: leave },
    view: () => absence(following) ?? presentation(),
  };
}
