/** @import { Quality, Turn } from "../core/types.js" */
/** @import { Tag } from "../ui/dom.js" */
import { percent, signed } from "../core/format.js";
import { h } from "../ui/dom.js";
import { expected, QUALITIES, RATINGS, toneOf } from "./quality.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [400, 180, 28, 12, 10, 26];
const TURN_LABELS = 8;

/** @param {Quality} quality */
export const distributions = (quality) =>
  h(
    "div.distributions",
    {},
    QUALITIES.map(({ key, name, meaning }) => {
      const score = expected(quality[key]);
      const words = RATINGS.map((rating, at) => `${signed(rating, 0)}: ${percent(quality[key][at])}`);
      const bar = (/** @type {number} */ share, /** @type {number} */ at) =>
        h("div", { title: words[at] }, h("i", { vars: { size: share } }), signed(RATINGS[at], 0));
      return h(
        "div",
        { class: `series-${key}` },
        h("h3", { title: meaning }, name),
        h("strong.score", { class: toneOf(score) }, signed(score)),
        h(
          "div.bars",
          { role: "img", "aria-label": `${name} ratings. ${words.join(", ")}` },
          quality[key].map(bar),
        ),
      );
    }),
  );

/** @type {(turns: Turn[], marked: number | undefined) => Tag} */
export function qualityChart(turns, marked) {
  const last = turns.length - 1;
  const x = (/** @type {number} */ turn) => LEFT + ((WIDTH - LEFT - RIGHT) * turn) / Math.max(last, 1);
  const y = (/** @type {number} */ score) => TOP + ((HEIGHT - TOP - BOTTOM) * (2 - score)) / 4;
  const every = Math.ceil(turns.length / TURN_LABELS);
  const series = QUALITIES.map((quality) => ({
    ...quality,
    scores: turns.map((turn) => expected(turn.quality[quality.key])),
  }));
  const courses = series.map(
    ({ name, scores }) => `${name} from ${signed(scores[0])} to ${signed(scores[last])}`,
  );
  return h(
    "figure",
    {},
    h(
      "svg.chart",
      {
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": `Quality over the turns. ${courses.join(". ")}`,
      },
      marked !== undefined &&
        h("rect.fall", { x: x(marked - 1), width: x(marked) - x(marked - 1), y: y(2), height: y(-2) - y(2) }),
      RATINGS.map((rating) => [
        h("line", { class: !rating && "zero", x1: LEFT, x2: WIDTH - RIGHT, y1: y(rating), y2: y(rating) }),
        h("text", { x: LEFT - 8, y: y(rating) + 4, "text-anchor": "end" }, signed(rating, 0)),
      ]),
      turns.map(
        (_, at) =>
          at % every === 0 && h("text", { x: x(at), y: HEIGHT - 6, "text-anchor": "middle" }, at + 1),
      ),
      series.map(({ key, scores }) =>
        h(
          "g",
          { class: `series-${key}` },
          h("polyline", { points: scores.map((score, at) => `${x(at)},${y(score)}`).join(" ") }),
          h("circle", { cx: x(last), cy: y(scores[last]), r: 3 }),
        ),
      ),
    ),
    h(
      "figcaption.row",
      {},
      series.map(({ key, name }) => h("span.key", { class: `series-${key}` }, name)),
    ),
  );
}

/** @param {number[]} scores From -2 to 2. */
export function sparkline(scores) {
  const shown = scores.length > 1 ? scores : [...scores, ...scores];
  const points = shown.map((score, at) => `${1 + (46 * at) / (shown.length - 1)},${12 - 5 * score}`);
  return h(
    "svg.sparkline",
    { viewBox: "0 0 48 24", "aria-hidden": true },
    h("line", { x1: 0, x2: 48, y1: 12, y2: 12 }),
    h("polyline", { points: points.join(" ") }),
  );
}
