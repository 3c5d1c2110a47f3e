// What does not fit on a projector is paged through, unless somebody is scrolling.

const PAGE_MS = 10_000;

/** @param {Element[]} panes */
export function pageThrough(...panes) {
  const paging = setInterval(() => {
    for (const pane of panes) {
      const atEnd = pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 2;
      pane.scrollTo({ top: atEnd ? 0 : pane.scrollTop + pane.clientHeight * 0.75, behavior: "smooth" });
    }
  }, PAGE_MS);
  for (const touch of ["wheel", "touchstart", "keydown"]) addEventListener(touch, () => clearInterval(paging), { passive: true });
}

/** @param {Error & { code?: string } | null} error */
export function warningOf(error) {
  if (error?.code === "unauthorized") return "There is a broadcast delay, so unlock the hall in this browser first.";
  return error ? "The hall is not answering, so this may be out of date." : "";
}
