/** Knows whether someone is pointing at a list or moving through it by keyboard, so that its rows can stay put. */
export class Hold {
  #pointing = false;
  /** @type {HTMLElement | undefined} */
  #list;

  /** @param {() => void} released */
  constructor(released) {
    /** For the list's element. */
    this.listeners = {
      onpointerenter: () => {
        this.#pointing = true;
      },
      onpointerleave: () => {
        this.#pointing = false;
        released();
      },
      mounted: (/** @type {HTMLElement} */ list) => {
        this.#list = list;
        this.#pointing = false;
        list.addEventListener("focusout", () => setTimeout(released));
      },
    };
  }

  get held() {
    return !!this.#list?.isConnected && (this.#pointing || !!this.#list.querySelector(":focus-visible"));
  }
}
