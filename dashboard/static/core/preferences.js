// Choices that belong to this browser. Where storage is blocked they last until the page closes.

/** @type {Map<string, string>} */
const chosen = new Map();

/** @param {string} name */
export function preference(name) {
  try {
    return chosen.get(name) ?? localStorage.getItem(`hearout.${name}`);
  } catch {
    return null;
  }
}

/** @type {(name: string, value: string) => void} */
export function prefer(name, value) {
  chosen.set(name, value);
  try {
    localStorage.setItem(`hearout.${name}`, value);
  } catch {
    // `chosen` has it.
  }
}
