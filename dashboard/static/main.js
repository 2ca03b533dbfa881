// Signs in, picks the page for the address, and draws it.

/** @import { Route } from "./core/routes.js" */
/** @import { Grant, Page } from "./core/types.js" */
import { ApiError, access, get, messageOf, request } from "./core/api.js";
import { enterRoute } from "./core/routes.js";
import { watchServer } from "./core/server.js";
import { may, session } from "./core/session.js";
import { forgetUploads } from "./home/uploads.js";
import { conversationPage } from "./pages/conversation.js";
import { homePage } from "./pages/home.js";
import { missingPage } from "./pages/missing.js";
import { presenterPage } from "./pages/presenter.js";
import { reportPage } from "./pages/report.js";
import { signInPage } from "./pages/sign-in.js";
import { wallPage } from "./pages/wall.js";
import { closeDialogs } from "./ui/dialog.js";
import { drawNow, drawWith, h, render } from "./ui/dom.js";
import { serverNotice } from "./ui/feed.js";
import { press, showShortcuts } from "./ui/keyboard.js";
import { navigationBar, PLACES, theme } from "./ui/shell.js";
import { clearToast, complain, toastView } from "./ui/toast.js";

/** @type {Map<string, (route: Route, signal: AbortSignal) => Page>} */
const PAGES = new Map([
  ["", homePage],
  ["c", conversationPage],
  ["present", presenterPage],
  ["wall", wallPage],
  ["report", reportPage],
]);
const root = /** @type {HTMLElement} */ (document.getElementById("app"));

/** @type {Page} */
let page = { title: () => "", view: () => null, bare: true };
let place = "";
let visits = 0;
let visit = new AbortController();
let signedIn = new AbortController();

function draw() {
  document.documentElement.dataset.theme = theme();
  document.title = [page.title(), "hearout"].filter(Boolean).join(" · ");
  render(root, [
    !page.bare && navigationBar(place, signOut),
    h("main", { key: visits, tabindex: -1 }, h("div.banner", {}, may("view") && serverNotice()), page.view()),
    toastView(),
  ]);
  page.drawn?.();
}

/** @param {(signal: AbortSignal) => Page} open */
function show(open) {
  visit.abort();
  visit = new AbortController();
  visits++;
  closeDialogs();
  clearToast();
  page = open(visit.signal);
  drawNow();
  /** @type {HTMLElement | null} */ (
    root.querySelector("[autofocus]") ?? root.querySelector("main")
  )?.focus();
}

/** @type {(grant: Grant | null, problem?: string) => void} */
function become(grant, problem = "") {
  signedIn.abort();
  signedIn = new AbortController();
  session.grant = grant;
  forgetUploads();
  if (may("view")) watchServer(signedIn.signal);
  if (grant) navigate();
  else show(() => signInPage(signIn, problem));
}

/** @param {string} token */
async function signIn(token) {
  await request("POST", "api/session", { token });
  become(await get("api/session"));
}

function signOut() {
  request("DELETE", "api/session").then(() => become(null), complain);
}

function navigate() {
  const token = /^#token=(.+)/.exec(location.hash)?.[1];
  if (token) {
    history.replaceState(null, "", "#/");
    const signingIn = async () => signIn(decodeURIComponent(token));
    signingIn().catch((error) => become(null, messageOf(error)));
  } else if (session.grant) {
    const route = enterRoute();
    place = route.name;
    const open = may("view") ? (PAGES.get(route.name) ?? missingPage) : homePage;
    show((signal) => open(route, signal));
  }
}

access.addEventListener("refused", () => {
  if (session.grant) become(null, "You were signed out: the token was revoked, or the session ended.");
});
addEventListener("hashchange", navigate);
addEventListener("keydown", (event) => {
  const places = PLACES.map(([name], at) => [at + 1, () => location.assign(`#/${name}`)]);
  const search = () => location.assign("#/?search=");
  if (may("view"))
    press(event, { ...Object.fromEntries(places), "/": search, "?": showShortcuts, ...page.keys });
});
drawWith(draw);
if (location.hash.startsWith("#token=")) navigate();
else {
  get("api/session").then(become, (error) =>
    become(null, error instanceof ApiError && error.status === 401 ? "" : messageOf(error)),
  );
}
