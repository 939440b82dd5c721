/** Asks the user about a host, and gives their refusal if they refuse. */
export type HostAsker = (subject: string) => Promise<{ instead?: string } | undefined>;

/** How the gate sees a host without asking anyone. */
export type HostRule = (subject: string) => Promise<'allow' | 'ask' | 'deny'>;

const MAX_QUESTIONS = 10;
const MAX_NOTES = 10;

/** Answers a chat's sandboxes when something in them wants a host. */
export class Hosts {
  readonly #rule: HostRule;
  /** What was allowed once, each for as long as its command runs. */
  readonly #granted = new Set<string>();
  readonly #notes = new Map<string, string>();
  #call: { ask: HostAsker; over: Promise<void>; answers: Map<string, Promise<boolean>>; open: number } | undefined;

  constructor(rule: HostRule) {
    this.#rule = rule;
  }

  async mayConnect(host: string, port: number | undefined): Promise<boolean> {
    const name = host
      .toLowerCase()
      .replace(/\.$/, '')
      .replace(/^([\da-f.]*:.*)$/, '[$1]');
    const subject = port === undefined || port === 80 || port === 443 ? name : `${name}:${port}`;
    const ruling = await this.#rule(subject).catch(() => 'ask');
    if (ruling === 'deny') return this.#refuse(subject, 'chat.agent.deniedNetworkDomains forbids it');
    if (ruling === 'allow' || this.#granted.has(subject)) return true;
    const call = this.#call;
    if (!call) return this.#refuse(subject, 'no call was waiting, so the user could not be asked');
    const known = call.answers.get(subject);
    if (known) return known;
    if (call.answers.size >= MAX_QUESTIONS) return this.#refuse(subject, 'the command has asked for too many hosts');
    call.open++;
    const answer = call
      .ask(subject)
      .catch(() => ({ instead: undefined }))
      .then((refusal) => {
        call.open--;
        if (refusal)
          return this.#refuse(
            subject,
            `the user did not allow it${refusal.instead ? `, and said: ${refusal.instead}` : ''}`,
          );
        this.#granted.add(subject);
        void call.over.then(() => this.#granted.delete(subject));
        return true;
      });
    call.answers.set(subject, answer);
    return answer;
  }

  /**
   * Lets hosts be asked for while `wait` follows a command, which ends with `over`. A call never returns with a question
   * open, and time that the user takes does not count against it.
   */
  async attend<Pause>(ask: HostAsker, over: Promise<void>, wait: () => Promise<Pause>): Promise<Pause> {
    const call = { ask, over, answers: new Map<string, Promise<boolean>>(), open: 0 };
    this.#call = call;
    try {
      for (;;) {
        const pause = await wait();
        if (call.open === 0) return pause;
        await Promise.all(call.answers.values());
      }
    } finally {
      if (this.#call === call) this.#call = undefined;
    }
  }

  /** What was refused since the last time. */
  takeRefusals(): string[] {
    const notes = [...this.#notes.values()];
    this.#notes.clear();
    return notes;
  }

  #refuse(subject: string, why: string): false {
    if (this.#notes.size < MAX_NOTES) this.#notes.set(subject, `connecting to ${subject}: ${why}`);
    return false;
  }
}
