const numbers = new Intl.NumberFormat("en");
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** @type {(value: number) => string} */
export const number = (value) => numbers.format(value);

/** @type {(amount: number, noun: string) => string} */
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** @type {(share: number) => string} */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @type {(text: string) => string} */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(score: number, digits?: number) => string} */
export function signed(score, digits = 1) {
  const size = Math.abs(score).toFixed(digits);
  return Number(size) ? `${score < 0 ? "−" : "+"}${size}` : size;
}

/** @type {(seconds: number | null) => string} A time within a conversation, as 4:05 or 1:04:05. */
export function clock(seconds) {
  if (seconds === null) return "";
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const rest = String(Math.floor(seconds % 60)).padStart(2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

/** @type {(seconds: number) => string} */
export function span(seconds) {
  if (seconds < 60) return "under 1 min";
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`;
}

/** @type {(then: number, now: number) => string} Both in Unix seconds. */
export function ago(then, now) {
  if (now - then < 60) return "Just now";
  return now - then < 86400 ? `${span(now - then)} ago` : dates.format(then * 1000);
}
