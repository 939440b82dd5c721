export interface Place {
  path: string;
  line?: number;
}

const LINE = /(?::|#L)([1-9]\d{0,8})(?:[:C]\d+)?(?:[-–]L?\d+)?$/;

/** Splits `path:12`, `path:12:3`, `path:12-20` or `path#L12`. */
export function placeOf(text: string): Place {
  const found = LINE.exec(text);
  return found ? { path: text.slice(0, found.index), line: Number(found[1]) } : { path: text };
}

/** The place that a piece of code names, if it reads as a file and a line and not as a host and a port. */
export function placeInCode(text: string): Place | undefined {
  const place = placeOf(text);
  const isFile = /^(?:[a-z]:)?[^\s:]*[^\s:/\\]\.[a-z]\w*$|^[^\s:]+\/[^\s:]+$/i.test(place.path);
  const isHost = /^[\w.-]+\.(com|net|org|io|dev|local|internal)$/i.test(place.path);
  return place.line && isFile && !isHost ? place : undefined;
}
