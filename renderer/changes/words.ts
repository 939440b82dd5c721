import type { Mark, Omission } from '../../preload/contract/changes.ts';

export const MARKS: Record<Mark, string> = {
  meanwhile: 'Changed while none of this chat’s calls ran',
  unnamed: 'Changed during a long call, perhaps not by it',
  chat: 'Another chat may have changed it',
  closed: 'May have changed while Belay was closed',
  moved: 'Came from a place that is not covered, so it may be the only copy',
  later: 'Has been edited since',
};

export const OMISSIONS: Record<Omission, string> = {
  ignored: 'ignored by git',
  git: 'part of a repository',
  large: 'too large',
  unreadable: 'cannot be read',
  outside: 'outside the workspace',
};
