import type { ModelChoice } from '../../../preload/contract/built-in.ts';

/** Under Apache 2.0, trained to call tools, and in a chat format that node-llama-cpp knows. From small to large. */
export const catalog: Required<ModelChoice>[] = [
  {
    label: 'Qwen3.5 4B',
    note: 'Quick. For questions and small edits',
    name: 'hf:unsloth/Qwen3.5-4B-GGUF/Qwen3.5-4B-Q4_K_M.gguf',
    id: 'Qwen3.5-4B-Q4_K_M',
    bytes: 2_740_937_888,
    memory: 8,
  },
  {
    label: 'Qwen3.5 9B',
    note: 'More reliable. Slow without a GPU',
    name: 'hf:unsloth/Qwen3.5-9B-GGUF/Qwen3.5-9B-Q4_K_M.gguf',
    id: 'Qwen3.5-9B-Q4_K_M',
    bytes: 5_680_522_464,
    memory: 16,
  },
  {
    label: 'Qwen3.6 35B A3B',
    note: 'The most capable, yet quick',
    name: 'hf:unsloth/Qwen3.6-35B-A3B-GGUF/Qwen3.6-35B-A3B-UD-Q4_K_M.gguf',
    id: 'Qwen3.6-35B-A3B-UD-Q4_K_M',
    bytes: 22_134_528_992,
    memory: 36,
  },
];

/** The largest that leaves room for the user's own programs. A system reports a little less than it was sold with. */
export function proposalFor(gigabytes: number): string | undefined {
  return (catalog.findLast(({ memory }) => gigabytes >= memory * 0.85) ?? catalog[0])?.id;
}
