/** @import { Route } from "../core/routes.js" */
/** @import { Page } from "../core/types.js" */
import { remember } from "../core/routes.js";
import { may } from "../core/session.js";
import { firstSteps } from "../home/first-steps.js";
import { Listing } from "../home/listing.js";
import { acceptDrops, uploadButton, uploadsView } from "../home/uploads.js";
import { emptyState, pageHeading, segments, typed } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { stepKeys } from "../ui/keyboard.js";

const KINDS = [
  ["", "All"],
  ["meeting", "Meetings"],
  ["helpdesk", "Chats"],
];
const TYPING_PAUSE = 150;
const LONGEST_SEARCH = 200;

/** @type {(route: Route, signal: AbortSignal) => Page} */
export function homePage({ query }, signal) {
  if (may("send")) acceptDrops(signal);
  if (!may("view")) return senderPage();

  const filter = { search: query.search ?? "", kind: KINDS.find(([kind]) => kind === query.kind)?.[0] ?? "" };
  const listings = [query.live, query.past].map(
    (page, at) =>
      new Listing({ ended: at > 0, page: Math.max(Number.parseInt(page, 10) || 1, 1), filter }, signal),
  );
  let typing = 0;

  /** @type {(change: Partial<typeof filter>, wait: number) => void} */
  function narrow(change, wait) {
    Object.assign(filter, change);
    clearTimeout(typing);
    typing = setTimeout(() => {
      for (const listing of listings) listing.turnTo(1);
    }, wait);
  }

  const searchBox = () =>
    h(
      "label.search",
      {},
      icon("search"),
      h("input", {
        type: "search",
        "aria-label": "Search",
        placeholder: "Search titles, decisions and action items",
        maxlength: LONGEST_SEARCH,
        autofocus: "search" in query,
        value: filter.search,
        oninput: (/** @type {Event} */ event) => narrow({ search: typed(event) }, TYPING_PAUSE),
      }),
    );

  const nothing = () =>
    filter.search || filter.kind
      ? emptyState(
          "search",
          "Nothing matches",
          h("p", {}, "Try fewer words, or another kind of conversation."),
        )
      : firstSteps("No conversations yet");

  return {
    title: () => "Conversations",
    keys: {
      ...stepKeys(".listed a"),
      "/": () => /** @type {HTMLElement} */ (document.querySelector(".search input")).focus(),
    },
    view: () =>
      h(
        "div.page",
        {},
        pageHeading(
          "Conversations",
          "Meetings and helpdesk chats, as they happen and after.",
          may("send") && uploadButton(),
        ),
        uploadsView(),
        h(
          "div.row",
          { role: "search" },
          searchBox(),
          segments("Kind", KINDS, filter.kind, (kind) => narrow({ kind }, 0)),
        ),
        listings.map((listing) => listing.view()),
        listings.every((listing) => listing.total === 0) && nothing(),
      ),
    drawn() {
      const [live, past] = listings.map(({ page }) => (page > 1 ? page : null));
      remember({ ...filter, live, past });
    },
  };
}

/** @returns {Page} */
const senderPage = () => ({
  title: () => "Send",
  view: () =>
    h(
      "div.page",
      {},
      pageHeading("Send", "This token can send conversations, but not read them.", uploadButton()),
      uploadsView(),
      firstSteps("Send a conversation"),
    ),
});
