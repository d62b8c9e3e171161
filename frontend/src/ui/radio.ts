/**
 * Hands on the choice of a radio button, and then has its group show the value that is in force.
 * The browser has ticked the button already, but a choice that must be saved first may never take.
 */
export function choose(
  { currentTarget }: { currentTarget: HTMLInputElement },
  set: () => void,
  get: () => string,
) {
  set();
  for (const radio of document.getElementsByName(currentTarget.name)) {
    if (radio instanceof HTMLInputElement) radio.checked = radio.value === get();
  }
}
