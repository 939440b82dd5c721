import type { ActivityEntry, ActivityStep, CallOutcome, Decider } from '../../preload/contract/activity.ts';

export const deciderWords: Record<Decider, string> = {
  user: 'You',
  rules: 'Rules',
  approval: 'A saved approval',
  'allow-all': 'Allow all',
  nobody: 'Nobody',
};

export const outcomeWords: Record<CallOutcome, string> = {
  done: 'Done',
  failed: 'Failed',
  skipped: 'Skipped',
  withheld: 'Withheld',
  refused: 'Refused',
  interrupted: 'Interrupted',
  open: 'In progress',
};

export const callerWords: Record<ActivityEntry['caller'], string> = {
  model: 'the model',
  subagent: 'a subagent',
  user: 'you',
};

const stepWords: Record<ActivityStep['step'], string> = {
  call: 'The call',
  further: 'A further permission',
  response: 'The response',
  sampling: 'The server’s request to the model',
};

export function describeStep({ step, decidedBy, answer }: ActivityStep): string {
  const fate = {
    unasked: `was allowed unasked, by ${decidedBy === 'allow-all' ? 'Allow all' : deciderWords[decidedBy].toLowerCase()}`,
    allowed: 'was allowed by you',
    edited: 'was edited and allowed by you',
    skipped: step === 'response' ? 'was withheld by you' : 'was skipped by you',
    unanswered: 'got no answer before the turn ended',
  }[answer ?? 'unasked'];
  return `${stepWords[step]} ${fate}`;
}
