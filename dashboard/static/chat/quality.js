/** @import { Summary, Turn } from "../core/types.js" */

export const RATINGS = [-2, -1, 0, 1, 2];

/** In the order of a summary's trend. */
export const QUALITIES = [
  { key: "A", name: "Accomplishment", meaning: "Is the problem solved?" },
  { key: "E", name: "Effectiveness", meaning: "Is the exchange efficient?" },
  { key: "S", name: "Satisfaction", meaning: "Is the customer content?" },
];

/** A change in a score that is smaller than this would show as 0.0. */
export const NOTICEABLE = 0.05;

/** @type {(shares: number[]) => number} */
export const expected = (shares) => shares.reduce((sum, share, at) => sum + share * RATINGS[at], 0);

/** @type {(summary: Summary) => number[] | undefined} */
export const latest = (summary) => (summary.understood ? summary.trend.at(-1) : undefined);

/** @type {(score: number) => string} */
export const toneOf = (score) => (score <= -0.5 ? "bad" : score >= 0.5 ? "good" : "");

/** @param {Turn[]} turns The turn at which satisfaction fell most, if it ever fell. */
export function steepestFall(turns) {
  const scores = turns.map((turn) => expected(turn.quality.S));
  const falls = scores
    .slice(1)
    .map((to, at) => ({ turn: at + 1, from: scores[at], to, size: scores[at] - to }));
  return falls.sort((one, other) => other.size - one.size).find((fall) => fall.size >= NOTICEABLE);
}
