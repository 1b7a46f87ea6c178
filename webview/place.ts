// Keeps the reader's place while the page changes around it. The browser's own scroll anchoring gives up
// when its anchor is redrawn or the width changes.
interface Place {
  element: Element;
  top: number;
}

/** The control in use if it is on screen, else whatever lies halfway down. Nothing at the top of the page. */
function currentPlace(): Place | undefined {
  if (scrollY === 0) return undefined;
  const placeOf = (element: Element | null): Place | undefined =>
    element?.matches('main *') ? { element, top: element.getBoundingClientRect().top } : undefined;
  const control = placeOf(document.activeElement);
  const onScreen = control && control.top > 0 && control.top < innerHeight;
  return onScreen ? control : placeOf(document.elementFromPoint(innerWidth / 4, innerHeight / 2));
}

function returnTo(place: Place | undefined): void {
  if (place?.element.checkVisibility()) scrollBy(0, place.element.getBoundingClientRect().top - place.top);
}

export function keepingPlace(change: () => void): void {
  const place = currentPlace();
  change();
  returnTo(place);
}

/** Opening a cell splits the editor, which halves the panel's width. */
export function keepPlaceOnResize(): void {
  let place: Place | undefined;
  let width = innerWidth;
  for (const type of ['scroll', 'click']) {
    addEventListener(type, () => {
      if (innerWidth === width) place = currentPlace();
    });
  }
  addEventListener('resize', () => {
    if (innerWidth !== width) returnTo(place);
    width = innerWidth;
  });
}
