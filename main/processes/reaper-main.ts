// Runs once the app is gone. Its arguments are the app's owner mark, then `+PID` and `-PID` for each child that
// started and ended.
import { endProcesses } from './process-tree.ts';

const [owner, ...changes] = process.argv.slice(2);
const leaders = new Set<number>();
for (const change of changes) {
  if (change.startsWith('+')) leaders.add(Number(change));
  else leaders.delete(-Number(change));
}
if (owner) await endProcesses(owner, [...leaders]);
