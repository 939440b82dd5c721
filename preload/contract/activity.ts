import { z } from 'zod';
import { type Offer, offer, type Verdict } from './permissions.ts';

/** A decision about a running call: on something unforeseen such as a redirect, its response, or a server's sampling. */
export interface Ruling {
  step: 'further' | 'response' | 'sampling';
  verdict: Verdict;
  outcome: 'unasked' | 'allowed' | 'edited' | 'skipped' | 'unanswered';
  saved?: Offer;
}

const decider = z.enum(['user', 'rules', 'approval', 'allow-all', 'nobody']);
export type Decider = z.infer<typeof decider>;

const callOutcome = z.enum(['done', 'failed', 'skipped', 'withheld', 'refused', 'interrupted', 'open']);
export type CallOutcome = z.infer<typeof callOutcome>;

export interface ActivityStep {
  step: 'call' | Ruling['step'];
  time: string;
  verdict: Verdict;
  decidedBy: Decider;
  /** Null if the user was not asked. */
  answer: Exclude<Ruling['outcome'], 'unasked'> | null;
  saved?: Offer;
}

/** Of an exported line. It goes up when a field of `ActivityEntry` is removed or changes its meaning. */
export const EXPORT_VERSION = 1;

/** One call. Times are ISO 8601, in UTC. */
export interface ActivityEntry {
  id: string;
  time: string;
  chat: { id: string; title: string; workspace: string | null };
  caller: 'model' | 'subagent' | 'user';
  tool: string;
  subject: string;
  /** As the caller wrote it, which need not be JSON. */
  input: string;
  editedInput?: string;
  steps: ActivityStep[];
  decidedBy: Decider;
  outcome: CallOutcome;
  ended?: string;
  exitCode?: number;
  note?: string;
  /** The edit of a message has taken it out of its chat. */
  replaced: boolean;
}

export const MAX_LISTED = 2000;

const activityFilter = z.object({
  text: z.string().max(1000, 'A search can hold 1,000 characters at most').optional(),
  /** Null stands for chats without a folder. */
  workspace: z.string().nullable().optional(),
  chat: z.string().optional(),
  decidedBy: decider.optional(),
  outcome: callOutcome.optional(),
  since: z.number().optional(),
});
export type ActivityFilter = z.infer<typeof activityFilter>;

export interface ActivityList {
  /** The newest first. */
  entries: ActivityEntry[];
  hasMore: boolean;
}

export interface Proposal {
  offer: Offer;
  /** How many of the user's recent answers it would have saved. */
  count: number;
}

export const activityRequests = {
  'activity.list': z.object({ filter: activityFilter, limit: z.int().min(1).max(MAX_LISTED) }),
  'activity.export': activityFilter,
  'activity.proposals': z.undefined(),
  'activity.settle': z.object({ offer, take: z.boolean() }),
};

export interface ActivityResponses {
  'activity.list': ActivityList;
  /** Null if the user chose no file. */
  'activity.export': { file: string; count: number } | null;
  'activity.proposals': Proposal[];
}
