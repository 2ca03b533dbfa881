/** @import { Route } from "../core/routes.js" */
/** @import { Page } from "../core/types.js" */
/** @import { Child } from "../ui/dom.js" */
import { chatBody } from "../chat/view.js";
import { conversationMenu, retitle } from "../conversation/menus.js";
import { Following } from "../core/following.js";
import { may } from "../core/session.js";
import { meetingBody } from "../meeting/view.js";
import { iconButton, notice } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { feedBadge } from "../ui/feed.js";
import { absence } from "./missing.js";

/**
 * What a kind of conversation puts on the page.
 * @typedef {Pick<Page, "view" | "drawn" | "keys"> & {facts: () => Child, controls?: () => Child}} Body
 */

/** @type {(route: Route, signal: AbortSignal) => Page} */
export function conversationPage({ id }, signal) {
  const following = new Following(id, signal);
  const { conversation } = following;
  /** @type {Body | undefined} */
  let body;
  let kind = "";

  function view() {
    const absent = absence(following);
    if (absent) {
      body = undefined;
      return absent;
    }
    const { about, ended, title } = conversation;
    // A conversation becomes a chat with its first message that has a role.
    if (!body || kind !== about.kind) body = (about.kind === "meeting" ? meetingBody : chatBody)(following);
    kind = about.kind;
    return h(
      "div.conversation",
      { key: kind },
      h(
        "div.conversation-heading",
        {},
        h(
          "div.subject",
          {},
          h(
            "div.line",
            {},
            h("h1", { title }, title),
            may("edit") && iconButton("edit", "Retitle", { onclick: () => retitle(conversation) }),
          ),
          h(
            "div.facts",
            {},
            h("span", { role: "status" }, feedBadge(ended, following.summary)),
            about.team && h("span", {}, about.team),
            body.facts(),
          ),
        ),
        body.controls && h("div.row", {}, body.controls()),
        conversationMenu(conversation),
      ),
      !about.understood &&
        notice(
          "This conversation is not in English, so it has no scores. The model reads English only.",
          "warn",
        ),
      body.view(),
    );
  }

  return {
    title: () => (conversation.deleted ? "Deleted" : conversation.title),
    view,
    drawn: () => body?.drawn?.(),
    get keys() {
      return body?.keys;
    },
  };
}
