const STOP = 'data: {"choices":[{"finish_reason":"stop"}]}';

/**
 * Mends two habits of Chat Completions servers that the SDK takes for errors: chunks without `choices`, and `[DONE]`
 * without a finish reason. The SDK hides `[DONE]`, so only here can the latter be told from a stream cut short.
 */
export function repairChatStream(response: Response): Response {
  if (!response.body) return response;
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  let unfinishedLine = '';
  let hasFinishReason = false;

  function repair(line: string): string {
    if (/^data: ?\[DONE\]/.test(line)) return hasFinishReason ? line : STOP;
    hasFinishReason ||= /"finish_reason"\s*:\s*"[^"]/.test(line);
    if (!line.startsWith('data:') || /"choices"\s*:\s*\[|"error"\s*:|"object"\s*:\s*"error"/.test(line)) return line;
    if (/^data:[\s{}]*$/.test(line)) return '';
    // Of two equal keys the last counts, so this also replaces a null.
    return line.replace(/\}\s*$/, ',"choices":[]}');
  }

  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await reader.read();
      // Some servers end without the blank line that completes an event. Any other remainder was cut short.
      if (done && !/^(data: ?\[DONE\]\s*)?$/.test(unfinishedLine)) return controller.close();
      const lines = (unfinishedLine + (done ? '\n\n' : decoder.decode(value, { stream: true }))).split('\n');
      unfinishedLine = lines.pop() ?? '';
      controller.enqueue(Buffer.from(lines.map((line) => `${repair(line)}\n`).join('')));
      if (done) controller.close();
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, response);
}
