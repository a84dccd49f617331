// The rules of the reader's place, as one state machine. It touches neither the page nor the network.
//
//   mode      the page                                                  the place
//   looking   is a search hit, an earlier chapter or a stale tab        stays, until "Read from here"
//   passing   is a gap on the way forward                               stays, but Next goes on reading
//   arrived   is a later chapter, reached from a list                   comes here once the reader scrolls or stays
//   reading   is where the reader is                                    follows the top of the screen
//   leapt     was flung to its foot                                     is there, unless that was for a control
//   aside     was flung to its foot to rate, write or turn back         is back where it was
//
// A point is { paragraph, share, finished }. The trail lists this tab's turns by Next, as { from, to, point }, since the
// reader last began a chapter.
const TOP = { paragraph: 0, share: 0, finished: false };

export const pointOf = ({ paragraph, share, finished }) => ({ paragraph, share, finished: Boolean(finished) });
export const isBegun = ({ paragraph, share, finished }) => Boolean(paragraph || share || finished);
export const holdsPlace = ({ mode }) => ["reading", "leapt", "aside"].includes(mode);

export function isBehind(here, place) {
  if (here.chapter !== place.chapter) return here.ordinal < place.ordinal && here.chapter !== place.resume;
  return (here.paragraph - place.paragraph || here.share - place.share || here.finished - Boolean(place.finished)) < 0;
}

// The state of a page that has just opened. `isMove` says that opening it has moved the place.
export function opened(page, place, trail) {
  if (page.isPeek) return { mode: "looking", point: TOP };
  const left = trail.findLastIndex(({ from }) => from === page.chapter);
  const isTakenBack = left >= 0 && place && !isBegun(place) && trail.slice(left).some(({ to }) => to === place.chapter);
  if (isTakenBack && page.isReadable) return { mode: "reading", point: trail[left].point, isMove: true };
  if (place?.chapter === page.chapter && page.isReadable) return { mode: "reading", point: pointOf(place) };
  if (place && isBehind({ ...page, ...TOP }, place)) return { mode: "looking", point: TOP };
  if (!page.isReadable) return { mode: "passing", point: TOP };
  const isMove = !place || trail.at(-1)?.to === page.chapter;
  return { mode: isMove ? "reading" : "arrived", point: TOP, isMove };
}

// Where the reader was last seen to be reading.
export const restingPoint = (state) => (state.mode === "leapt" ? state.before : state.point);

export function after(state, event) {
  const { mode } = state, rest = restingPoint(state);
  if (event.kind === "chose") return { mode: "reading", point: event.point };
  if (event.kind === "outrun") return { mode: "looking", point: state.point };
  if (mode === "looking" || mode === "passing") return state;
  if (event.kind === "remarked") return mode === "leapt" ? { mode: "aside", point: rest } : state;
  // The reader has come to rest at event.point. A chapter that was finished stays so.
  if (event.isAtFoot && mode === "aside") return state;
  if (event.isAtFoot && (event.isLeap || mode === "leapt")) return { mode: "leapt", point: event.point, before: rest };
  return { mode: "reading", point: { ...event.point, finished: event.point.finished || rest.finished } };
}
