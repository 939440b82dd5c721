import { type ReactNode, useId } from 'react';
import type { Approval } from '../../preload/contract/permissions.ts';
import type { Grant, GrantGroup } from '../../preload/contract/settings-screen.ts';
import { visible } from '../../preload/contract/text.ts';
import { shortPath, useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { Icon } from '../ui/icon.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { ApprovalText, code } from './approval-text.tsx';
import { AssignmentText } from './assignment-text.tsx';
import { passFocusOn, Rows } from './parts.tsx';
import { useFinder } from './search.ts';

/** Each with the words by which a search finds it. */
const kinds: Record<Approval['kind'] | Exclude<Grant['kind'], 'approval'>, [icon: string, words: string]> = {
  command: ['terminal', 'exact command line'],
  prefix: ['terminal', 'commands'],
  repository: ['git-branch', 'git settings configuration'],
  file: ['file', 'reading writing file'],
  folder: ['folder', 'reading writing files folder'],
  tools: ['mcp', 'calls tools server'],
  urls: ['globe', 'url requests responses'],
  url: ['globe', 'url requests responses'],
  host: ['globe', 'sandbox connections host domain'],
  domain: ['globe', 'trusted domain'],
  'language-servers': ['symbol-class', 'starting language server'],
  setting: ['settings-gear', 'accepted setting'],
  server: ['mcp', 'accepted mcp server'],
};

const kindOf = (grant: Grant): [icon: string, words: string] =>
  kinds[grant.kind === 'approval' ? grant.saved.approval.kind : grant.kind];

function textsIn(value: unknown): string[] {
  if (value instanceof Object) return Object.values(value).flatMap(textsIn);
  return typeof value === 'string' ? [value] : [];
}

export function useGrants(): { value?: GrantGroup[]; error?: string } {
  return useAnswer(
    'grants.list',
    useApp((app) => `${app.grantsRevision} ${app.settings.revision}`),
  );
}

export function scopeTitle({ scope, name }: GrantGroup): string {
  if (scope === 'always') return 'Always';
  return visible(scope === 'chat' ? `In the chat ${name}` : `In the workspace ${shortPath(name)}`);
}

export function GrantText({ grant }: { grant: Grant }): ReactNode {
  switch (grant.kind) {
    case 'approval':
      return <ApprovalText {...grant.saved} />;
    case 'domain':
      return <>The trusted domain {code(grant.pattern)}</>;
    case 'url':
      return (
        <>
          {grant.request ? 'Requests to' : 'Responses from'} {code(grant.pattern)}
          {grant.request && grant.response && ', and their responses'}
        </>
      );
    case 'server':
      return (
        <>
          Running the MCP server {code(grant.name)} of {code(shortPath(grant.file))}
        </>
      );
    default:
      return (
        <>
          The folder’s setting <AssignmentText assignment={grant.assignment} />
        </>
      );
  }
}

export function GrantRows({ grants }: { grants: Grant[] }): ReactNode {
  const found = useFinder();
  return (
    <Rows items={grants.filter((grant) => found(kindOf(grant)[1], ...textsIn(grant)))}>
      {(grant) => <GrantRow key={JSON.stringify(grant)} grant={grant} />}
    </Rows>
  );
}

function GrantRow({ grant }: { grant: Grant }): ReactNode {
  const id = useId();
  return (
    <li className="line grant" data-found>
      <Icon name={kindOf(grant)[0]} className="muted" />
      <p id={id} className="grow">
        <GrantText grant={grant} />
      </p>
      <button
        type="button"
        className="quiet"
        aria-describedby={id}
        onClick={(event) => {
          passFocusOn(event);
          act('grants.revoke', [grant]);
        }}
      >
        Revoke
      </button>
    </li>
  );
}
