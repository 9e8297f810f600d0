/**
 * A value that tells its watchers whenever it is set.
 * @template T
 */
export class Signal {
  /** @type {((value: T) => void)[]} */
  #watchers = [];
  #value;

  /** @param {T} value */
  constructor(value) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    if (value === this.#value) return;
    this.#value = value;
    for (const watcher of this.#watchers) watcher(value);
  }

  /**
   * Calls `watcher` now, and after each change.
   * @param {(value: T) => void} watcher
   * @returns {() => void} Stops watching.
   */
  watch(watcher) {
    this.#watchers = [...this.#watchers, watcher];
    watcher(this.#value);
    return () => {
      this.#watchers = this.#watchers.filter((other) => other !== watcher);
    };
  }
}

/**
 * Calls `watcher` now, and after a change to any of the signals.
 * @param {{watch: (watcher: () => void) => unknown}[]} signals
 * @param {() => void} watcher
 */
export function watchAll(signals, watcher) {
  for (const signal of signals) signal.watch(watcher);
}
