/** @import { Following } from "../core/following.js" */
/** @import { Page } from "../core/types.js" */
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @type {(heading: string, text: string) => import("../ui/dom.js").Tag} */
const nothing = (heading, text) =>
  h(
    "div.empty.whole",
    {},
    icon("info"),
    h("h1", {}, heading),
    h("p", {}, text),
    button("All conversations", { href: "#/" }),
  );

/** @returns {Page} */
export const missingPage = () => ({
  title: () => "No such page",
  view: () => nothing("No such page", "Check the address, or start from the list."),
});

/** @param {Following} following What stands in for a conversation that can't be shown, if it can't. */
export function absence({ conversation, loading }) {
  if (conversation.deleted)
    return nothing("This conversation was deleted", "Its transcript and cards are gone.");
  if (conversation.number) return null;
  if (loading) return h("p.loading", { role: "status" }, "Loading…");
  return nothing(
    "Nothing here yet",
    `Your token reaches no conversation called “${conversation.id}”. If one begins, it will appear on this page.`,
  );
}
