import { useEffect } from 'react';
import type { Found } from '../../preload/contract/archive.ts';
import { fold, spansOf } from '../../preload/contract/matching.ts';
import { loadEarlier } from '../chat/load-earlier.ts';
import type { Row } from '../chat/row-list.ts';
import { holdLog, logElement } from '../chat/use-following.ts';
import { useChat } from '../state/chat.ts';
import { report } from '../state/ui.ts';
import { useFind } from './state.ts';

/** What the search reads of each row. */
const SEARCHED = '.bubble, .sent-attachment, .row.text > .markdown, .call-line code';
const MAX_MARKS_A_TEXT = 5000;
/** A match this near an edge of the log is moved to its middle. */
const MARGIN_PX = 56;

function indexOf(rows: readonly Row[], { seq, part, callId }: NonNullable<Found['current']>): number {
  if (callId)
    return rows.findLastIndex((row) => (row.kind === 'reads' ? row.calls : [row]).some(({ key }) => key === callId));
  const texts = rows.filter((row) =>
    row.kind === 'text' ? row.seq === seq : row.kind === 'message' && row.key === `${seq}`,
  );
  return texts[part] ? rows.indexOf(texts[part]) : -1;
}

/** A match can span elements, as in coloured code. */
function rangesIn(element: Element, term: string): Range[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes: { node: Node; start: number }[] = [];
  let text = '';
  for (let node; (node = walker.nextNode()); text += node.nodeValue) nodes.push({ node, start: text.length });
  let at = 0;
  const locate = (offset: number): [Node, number] => {
    while ((nodes[at + 1]?.start ?? Infinity) <= offset) at++;
    const { node = element, start = 0 } = nodes[at] ?? {};
    return [node, offset - start];
  };
  return spansOf(text, term, MAX_MARKS_A_TEXT).map(([start, end]) => {
    const range = new Range();
    range.setStart(...locate(start));
    range.setEnd(...locate(end));
    return range;
  });
}

/** Scrolls the log, and any wide code or table on the way to it. */
function bringIntoView(log: HTMLElement, target: Range | Element): void {
  for (
    let box = target instanceof Range ? target.startContainer.parentElement : null;
    box && box !== log;
    box = box.parentElement
  ) {
    const [inner, outer] = [target.getBoundingClientRect(), box.getBoundingClientRect()];
    if (inner.right > outer.right || inner.left < outer.left)
      box.scrollLeft += inner.left - outer.left - outer.width / 2;
  }
  const [inner, outer] = [target.getBoundingClientRect(), log.getBoundingClientRect()];
  if (inner.top < outer.top + MARGIN_PX || inner.top > outer.bottom - MARGIN_PX)
    log.scrollTop += inner.top - outer.top - outer.height / 2;
}

/** Marks what the find bar has found, and loads and shows the current match. Returns the index of its row, or -1. */
export function useMatches(chatId: string, rows: readonly Row[]): number {
  const term = useFind((state) => (state.chatId === chatId ? fold(state.query) : ''));
  const current = useFind((state) => (state.chatId === chatId ? state.found?.current : undefined));
  const goal = useFind((state) => (state.chatId === chatId ? state.goal : undefined));
  const earlier = useChat((chat) => chat.earlier);
  const index = current ? indexOf(rows, current) : -1;
  const row = rows[index];
  const folded = row?.kind === 'reads' || row?.kind === 'message' ? row.key : undefined;

  useEffect(() => {
    if (goal && earlier !== undefined && goal.seq < earlier) loadEarlier(goal.seq).catch(report);
  }, [goal, earlier]);

  useEffect(() => {
    const log = logElement.current;
    if (!term || !log) return undefined;
    let [frame, steady, before] = [0, 0, NaN];
    const paint = (): void => {
      const marks = new Highlight();
      const own: Range[] = [];
      for (const element of log.querySelectorAll(SEARCHED)) {
        const isCurrent = element.closest('.found') !== null;
        for (const range of rangesIn(element, term)) if (marks.add(range) && isCurrent) own.push(range);
      }
      const range = own[Math.min(current?.nth ?? 0, own.length - 1)];
      CSS.highlights.set('match', marks).set('current-match', range ? new Highlight(range) : new Highlight());
      const element = log.querySelector('.found');
      if (!goal || index < 0 || !element) return;
      holdLog();
      // Rows take their real heights over several frames, and move the match meanwhile.
      const { top } = (range ?? element).getBoundingClientRect();
      bringIntoView(log, range ?? element);
      [steady, before] = [top === before ? steady + 1 : 0, top];
      if (steady < 4) schedule();
      else useFind.setState({ goal: undefined });
    };
    const schedule = (): void => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(paint);
    };
    if (goal && folded) useChat.setState(({ opened }) => ({ opened: opened.union(new Set([folded])) }));
    const observer = new MutationObserver(schedule);
    observer.observe(log, { childList: true, characterData: true, subtree: true });
    paint();
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
      CSS.highlights.clear();
    };
  }, [term, current, goal, index, folded]);
  return index;
}
