import { createContext, Fragment, type ReactNode, use } from 'react';
import type { Offer, Scope, ToolApproval, UrlApproval } from '../../preload/contract/permissions.ts';
import { kindOfOrigin } from '../../preload/contract/words.ts';
import { shortPath } from '../state/app.ts';
import { Exact } from '../ui/exact.tsx';

export const scopeWords: Record<Scope, string> = {
  chat: 'for this chat',
  workspace: 'for this workspace',
  always: 'always',
};

/** Set where no card beside it shows the whole of a long text. */
export const InFull = createContext(false);

function Code({ text }: { text: string }): ReactNode {
  return (
    <code>
      <Exact text={use(InFull) || text.length <= 200 ? text : `${text.slice(0, 200)}…`} />
    </code>
  );
}

export const code = (text: string): ReactNode => <Code text={text} />;

/** Exactly what an approval covers. */
export function ApprovalText({ approval, scope }: Offer): ReactNode {
  if (approval.kind === 'tools') return <ToolApprovalText {...approval} />;
  if (approval.kind === 'urls') return <UrlApprovalText {...approval} />;
  if (approval.kind === 'language-servers') return <>Starting {code(approval.commandLines.join(', '))}</>;
  if (approval.kind === 'host') return <>Connections from the sandbox to {code(approval.host)}</>;
  if (approval.kind === 'command') {
    return (
      <>
        The exact line {code(approval.line)} in {scope === 'always' ? 'any folder' : code(shortPath(approval.cwd))}
      </>
    );
  }
  if (approval.kind === 'prefix') {
    return (
      <>
        Commands that start with
        {approval.prefixes.map((words, index) => (
          <Fragment key={index}>
            {index === 0 ? ' ' : ' or '}
            {code(words.join(' '))}
          </Fragment>
        ))}
      </>
    );
  }
  if (approval.kind === 'repository') {
    return (
      <>
        The git settings of {code(shortPath(approval.path))}: {code(approval.settings.join(', '))}
      </>
    );
  }
  return (
    <>
      {approval.access === 'read' ? 'Reading' : 'Reading and writing'} {approval.kind === 'folder' && 'files in '}
      {code(shortPath(approval.path))}
    </>
  );
}

function UrlApprovalText({ extent, steps, patterns }: UrlApproval): ReactNode {
  return (
    <>
      {steps.includes('request') ? 'Requests to' : 'Responses from'} {extent === 'domain' && 'all of '}
      {patterns.map((pattern, index) => (
        <Fragment key={pattern}>
          {index > 0 && ', '}
          {code(pattern)}
        </Fragment>
      ))}
      {extent === 'url' && ' and below'}
      {steps.length > 1 && ', and their responses'}
    </>
  );
}

function ToolApprovalText({ origin, extent, steps, definitions }: ToolApproval): ReactNode {
  const tools = {
    tool: <>the tool {code(definitions[0]?.[0] ?? '')} of</>,
    'read-only': 'the tools said to be read-only by',
    server: `all tools of the ${kindOfOrigin(origin)}`,
  };
  return (
    <>
      {steps.includes('call') ? 'Calls to' : 'Responses from'} {tools[extent]} {code(origin.name)}
      {steps.length > 1 && ', and their responses'}
    </>
  );
}
