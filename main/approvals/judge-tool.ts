import type { Approval, Offer, ToolApproval, ToolEffect } from '../../preload/contract/permissions.ts';
import { kindOfOrigin } from '../../preload/contract/words.ts';
import { byApproval, type Finding, flagged, type Rules, uncovered } from './findings.ts';

type ToolOffer = Offer & { approval: ToolApproval };

const extentWords: Record<ToolApproval['extent'], string> = {
  tool: 'this tool',
  'read-only': 'this server’s read-only tools',
  server: 'this server’s tools',
};

function approvalsOf({ origin }: ToolEffect, { approvals }: Rules): ToolOffer[] {
  return approvals.filter(
    (offer): offer is ToolOffer => offer.approval.kind === 'tools' && offer.approval.origin.id === origin.id,
  );
}

/** An approval holds for the tools as they were defined when it was given, so that a server cannot swap them later. */
export function judgeTool(effect: ToolEffect, rules: Rules): Finding {
  const { kind, tool } = effect;
  const source = kindOfOrigin(effect.origin);
  const saved = approvalsOf(effect, rules).filter(({ approval }) => approval.steps.includes(kind));
  const pinOf = ({ approval }: ToolOffer): string | undefined =>
    approval.definitions.find(([name]) => name === tool.name)?.[1];
  const holds = saved.find((offer) => pinOf(offer) === tool.definition);
  if (holds)
    return byApproval(
      `${kind === 'response' ? 'responses from ' : ''}${extentWords[holds.approval.extent].replace('server', source)}`,
      holds,
    );
  if (saved.some(pinOf)) return flagged('Its description or parameters have changed since you allowed it');
  if (saved.some(({ approval: { extent } }) => extent === 'server' || (extent === 'read-only' && tool.claimsReadOnly)))
    return flagged(`The ${source} has added this tool since you allowed its tools`);
  return uncovered(
    kind === 'response'
      ? 'It may hold text from strangers, which could steer the model'
      : `Belay cannot tell what ${source === 'server' ? 'a' : 'an'} ${source}’s tool does`,
  );
}

export function toolApprovals(effect: ToolEffect, rules: Rules): Approval[] {
  const { kind, origin, tool, siblings } = effect;
  // A yes to this card is no yes to a change in another tool, which the user has not seen.
  const earlier = new Map(approvalsOf(effect, rules).flatMap(({ approval }) => approval.definitions));
  earlier.delete(tool.name);
  const extents: [ToolApproval['extent'], typeof siblings][] = [
    ['tool', [tool]],
    ['read-only', tool.claimsReadOnly ? siblings.filter(({ claimsReadOnly }) => claimsReadOnly) : []],
    ['server', siblings],
  ];
  return extents.flatMap(([extent, tools]) => {
    if (tools.length === 0) return [];
    const definitions = tools.map(({ name, definition }): [string, string] => [name, earlier.get(name) ?? definition]);
    const choices: ToolApproval['steps'][] = [[kind]];
    if (kind === 'call' && tools.some(({ openWorld }) => openWorld)) choices.push(['call', 'response']);
    return choices.map((steps): Approval => ({ kind: 'tools', origin, extent, steps, definitions }));
  });
}

/** Whether a new approval takes the place of one in the same scope. */
export function supersedes(newer: Approval, older: Approval): boolean {
  return (
    newer.kind === 'tools' &&
    older.kind === 'tools' &&
    newer.origin.id === older.origin.id &&
    newer.extent === older.extent &&
    (newer.extent !== 'tool' || newer.definitions[0]?.[0] === older.definitions[0]?.[0]) &&
    older.steps.every((step) => newer.steps.includes(step))
  );
}
