const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

function lineOf(text: string, index: number): number {
  return text.slice(0, index).split('\n').length;
}

/** Where an index into the LF form of `text` lies in `text` itself. */
function originalIndex(text: string, index: number): number {
  let shifted = index;
  for (let at = text.indexOf('\r\n'); at >= 0 && at < shifted; at = text.indexOf('\r\n', at + 2)) shifted++;
  return shifted;
}

/** Gives `text` the line ends that `model` has at the position `near`. */
export function matchLineEnds(text: string, model: string, near = 0): string {
  const next = model.indexOf('\n', near);
  const newline = next < 0 ? model.lastIndexOf('\n') : next;
  if (newline < 0) return text;
  return model[newline - 1] === '\r' ? text.replace(/\r?\n/g, '\r\n') : withLf(text);
}

function explainMiss(text: string, wanted: string): string {
  const firstLine = wanted
    .split('\n')
    .find((line) => line.trim())
    ?.trim();
  const index = firstLine ? text.indexOf(firstLine) : -1;
  const hint =
    index < 0 ? '' : ` Its first line is at line ${lineOf(text, index)}; what follows, or the white space, differs.`;
  return `oldString was not found.${hint} Read the file and copy the text exactly.`;
}

/** Replaces the one place where `oldString` stands, whichever line ends the file and the model use. */
export function replaceOnce(text: string, oldString: string, newString: string): string {
  const [plain, before, after] = [withLf(text), withLf(oldString), withLf(newString)];
  if (before === after) throw new Error('oldString and newString are the same.');
  if (before === '' && plain !== '') throw new Error('oldString is empty. Give the text to replace.');
  const index = plain.indexOf(before);
  if (index < 0) throw new Error(explainMiss(plain, before));
  const again = before ? plain.indexOf(before, index + 1) : -1;
  if (again >= 0) {
    const places = `line ${lineOf(plain, index)} and line ${lineOf(plain, again)}`;
    throw new Error(`oldString stands in more than one place (${places}). Include more of the text around it.`);
  }

  // Only what differs is rewritten, so the lines given as context keep their own line ends.
  const shortest = Math.min(before.length, after.length);
  let [prefix, suffix] = [0, 0];
  while (prefix < shortest && before[prefix] === after[prefix]) prefix++;
  while (prefix + suffix < shortest && before.at(-1 - suffix) === after.at(-1 - suffix)) suffix++;
  const start = originalIndex(text, index + prefix);
  const end = originalIndex(text, index + before.length - suffix);
  return (
    text.slice(0, start) + matchLineEnds(after.slice(prefix, after.length - suffix), text, start) + text.slice(end)
  );
}
