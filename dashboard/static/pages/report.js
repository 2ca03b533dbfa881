/** @import { Route } from "../core/routes.js" */
/** @import { Page } from "../core/types.js" */
import { QUALITIES } from "../chat/quality.js";
import { get, messageOf, withQuery } from "../core/api.js";
import { number, signed } from "../core/format.js";
import { remember } from "../core/routes.js";
import { server } from "../core/server.js";
import { button, emptyState, notice, pageHeading, select, spoken, typed } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";

/** @typedef {{team: string | null, agent: string | null, chats: number, at_risk: number} & Record<string, any>} Row */

const DAYS_BY_DEFAULT = 7;

/** @type {(date: Date) => string} The local day, as a date field writes it. */
const dayOf = (date) =>
  new Date(date.getTime() - date.getTimezoneOffset() * 60000).toISOString().slice(0, 10);

/** @type {(day: string, later?: number) => number | null} The local midnight that begins a day, or a later one. */
function midnight(day, later = 0) {
  const date = new Date(`${day}T00:00`);
  return date.setDate(date.getDate() + later) / 1000 || null;
}

/** @type {(route: Route) => Page} */
export function reportPage({ query }) {
  const today = server.now() * 1000;
  const choice = {
    from: query.from ?? dayOf(new Date(today - (DAYS_BY_DEFAULT - 1) * 86400000)),
    to: query.to ?? dayOf(new Date(today)),
    team: query.team ?? "",
  };
  const teams = new Set(choice.team ? [choice.team] : []);
  /** @type {{notice: string, rows: Row[]} | undefined} */
  let report;
  let problem = "";
  let asked = 0;

  const period = () => ({ since: midnight(choice.from), until: midnight(choice.to, 1), team: choice.team });

  async function load() {
    const turn = ++asked;
    const answer = await get("api/report", period()).catch(messageOf);
    if (turn !== asked) return;
    [report, problem] = typeof answer === "string" ? [undefined, answer] : [answer, ""];
    for (const { team } of report?.rows ?? []) if (team) teams.add(team);
    redraw();
  }

  /** @param {Partial<typeof choice>} change */
  function choose(change) {
    remember(Object.assign(choice, change));
    load();
  }

  /** @type {(label: string, end: "from" | "to") => import("../ui/dom.js").Tag} */
  const day = (label, end) =>
    h(
      "label.row",
      {},
      h("span.muted", {}, label),
      h("input", {
        type: "date",
        value: choice[end],
        onchange: (/** @type {Event} */ event) => choose({ [end]: typed(event) }),
      }),
    );

  load();
  return {
    title: () => "Report",
    view: () =>
      h(
        "div.page",
        {},
        pageHeading(
          "Report",
          "Helpdesk chats by team and agent. Mean scores run from −2 to +2.",
          button("Download CSV", {
            icon: "download",
            href: withQuery("api/report", { ...period(), format: "csv" }),
            download: true,
          }),
        ),
        h(
          "div.row",
          {},
          day("From", "from"),
          day("To", "to"),
          teams.size > 0 &&
            select(
              "Team",
              [["", "All teams"], ...[...teams].sort().map((team) => [team, team])],
              choice.team,
              (team) => choose({ team }),
            ),
        ),
        problem && notice(problem, "bad"),
        report && [
          report.rows.length ? table(report.rows) : emptyState("helpdesk", "No chats in this period"),
          notice(report.notice),
        ],
      ),
  };
}

/** @param {Row[]} rows */
function table(rows) {
  const headings = ["Team and agent", "Chats", ...QUALITIES.map(({ name }) => name), "At risk"];
  const teams = [...new Set(rows.map((row) => row.team))];
  return h(
    "div.panel.wide",
    { tabindex: 0, role: "region", "aria-label": "Scores by team and agent" },
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((heading) => h("th", { scope: "col" }, heading)),
        ),
      ),
      teams.map((team) => h("tbody", {}, rows.filter((row) => row.team === team).map(tableRow))),
    ),
  );
}

/** @param {Row} row */
function tableRow(row) {
  const total = row.agent === null;
  return h(
    "tr",
    { class: total && "total" },
    h("th", { scope: "row" }, total ? [row.team || "No team", spoken(", all agents")] : row.agent),
    h("td", {}, number(row.chats)),
    QUALITIES.map(({ key }) => h("td", {}, mean(row[key]))),
    h("td", {}, number(row.at_risk)),
  );
}

/** @param {number} score */
const mean = (score) =>
  h(
    "span.mean",
    {},
    h("span.meter", { class: score < 0 && "negative", vars: { size: Math.abs(score) / 2 } }),
    signed(score, 2),
  );
