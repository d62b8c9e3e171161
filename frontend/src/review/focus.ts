/** Gives the focus back to the scrolling region round a field, where the review's keys work. */
export function leaveField(field: Element) {
  field.closest<HTMLElement>('.scroll')?.focus({ preventScroll: true });
}

/** Whether a key ends the typing in a field of the review. What was typed stays. */
export const endsTyping = ({ key, ctrlKey, metaKey, isComposing }: KeyboardEvent) =>
  !isComposing && (key === 'Escape' || (key === 'Enter' && (ctrlKey || metaKey)));

/** Scrolls to an element, and once more when the rows near it have been drawn at their true heights. */
export function bringIntoView(element: HTMLElement) {
  const scroll = () => element.scrollIntoView({ block: 'nearest' });
  scroll();
  const timer = setTimeout(scroll, 80);
  return () => clearTimeout(timer);
}
