import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { ApprovalText, scopeWords } from '../settings/approval-text.tsx';
import { Diff } from '../ui/diff.tsx';
import { FileLink } from '../ui/file-link.tsx';
import { ContentView } from './content.tsx';
import { FileDiffs } from './file-diffs.tsx';
import type { Call } from './log.ts';
import { Reasons } from './reasons.tsx';
import { useDetail } from './use-detail.ts';
import { Values } from './values.tsx';

/** An opened call: its input, its output and why it was allowed. */
export function CallDetails({ call, liveOutput }: { call: Call; liveOutput: string | undefined }): ReactNode {
  const { decision, result } = call;
  const file = decision?.label.file;
  const shownAsDiff = result?.summary.added !== undefined;
  return (
    <>
      {!shownAsDiff && <Values value={inputOf(call)} />}
      {result && <Result seq={result.seq} />}
      {liveOutput !== undefined && <Output text={liveOutput} />}
      {decision && <small>{decision.outcome === 'unasked' ? 'Why it ran unasked' : 'Why Belay asked'}</small>}
      {decision && <Reasons reasons={decision.verdict.reasons} preview={decision.label.subject} />}
      {decision?.saved && (
        <small>
          Allowed {scopeWords[decision.saved.scope]}: <ApprovalText {...decision.saved} />
        </small>
      )}
      {file && result?.status === 'ok' && (
        <small>
          <FileLink place={file}>Open in editor</FileLink>
        </small>
      )}
    </>
  );
}

function inputOf({ input, decision }: Call): unknown {
  try {
    return decision?.editedInput ?? JSON.parse(input);
  } catch {
    return { input };
  }
}

/** The images of a result, and what it holds for the user alone. */
export function Shown({ seq }: { seq: number }): ReactNode {
  const { images = [], forUser = [] } = useDetail(seq).value ?? {};
  return <ContentView content={[...images, ...forUser]} />;
}

function Result({ seq }: { seq: number }): ReactNode {
  const { value: detail, error } = useDetail(seq);
  if (!detail) return <small className={error && 'bad'}>{error ?? 'Loading…'}</small>;
  if (detail.diffs) return <FileDiffs files={detail.diffs} />;
  if (detail.diff) return <Diff hunks={detail.diff} />;
  return (
    <>
      {detail.output === undefined ? <pre className="box">{detail.text}</pre> : <Output text={detail.output} />}
      {detail.outputFile && (
        <small>
          <FileLink place={{ path: detail.outputFile }}>
            Open {detail.output === undefined ? 'the rest' : 'the whole output'}
          </FileLink>
        </small>
      )}
    </>
  );
}

/** Starts at its end, and stays there as it grows unless the user has scrolled up. */
function Output({ text }: { text: string }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  const end = useRef(0);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element || !text) return;
    const wasAtEnd = element.scrollTop >= Math.min(end.current, element.scrollHeight - element.clientHeight) - 4;
    end.current = element.scrollHeight - element.clientHeight;
    if (wasAtEnd) element.scrollTop = end.current;
  }, [text]);
  return (
    <pre ref={box} className="box">
      {text || <span className="muted">No output</span>}
    </pre>
  );
}
