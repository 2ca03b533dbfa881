/** @import { Query } from "./api.js" */
import { withQuery } from "./api.js";

/** @typedef {{name: string, id: string, query: Record<string, string>}} Route */

let written = "";

/** @returns {Route} From `#/name/id?query`. */
export function enterRoute() {
  written = location.hash;
  const [, name, id, query] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  try {
    return { name, id: decodeURIComponent(id), query: Object.fromEntries(new URLSearchParams(query)) };
  } catch {
    return { name: "malformed", id: "", query: {} };
  }
}

/** @type {(id: string) => string} */
export const conversationLink = (id) => `#/c/${encodeURIComponent(id)}`;

/** @type {(id: string) => string} */
export const presenterLink = (id) => `#/present/${encodeURIComponent(id)}`;

/** @param {Query} query Keeps a page's filters in its address, for a reload or a link. */
export function remember(query) {
  const hash = withQuery(written.split("?")[0] || "#/", query);
  // The address changes a moment before the page does, and then it is no longer this page's to write.
  if (location.hash === written && hash !== written) {
    history.replaceState(null, "", hash);
    written = location.hash;
  }
}
