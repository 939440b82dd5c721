import { z } from 'zod';
import type { Content, Image } from './content.ts';
import { type Offer, offer, type Parameter, toolInput, type Verdict } from './permissions.ts';

/** What a call that has started asks of the user. `from` is who asks, or who has responded. */
export type Inquiry = { from: string } & (
  | {
      kind: 'response';
      /** With `images`, exactly what the model would get. */
      text: string;
      images: Image[];
      /** What was cut from `text`, and goes to a file that the model can read. `start` may be all of it. */
      rest?: { start: string; length: number };
      /** Passages that the page hid from human readers. */
      hidden?: string[];
      verdict: Verdict;
      offers: Offer[];
    }
  | { kind: 'form'; message: string; parameters: Parameter[] }
  | { kind: 'link'; message: string; url: string }
  | {
      kind: 'sample';
      model: string;
      maxTokens: number;
      messages: { role: 'system' | 'user' | 'assistant'; content: Content[] }[];
    }
);

export type OpenInquiry = Inquiry & { id: string };

const inquiryReply = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('accept'),
    /** Of a form. */
    values: toolInput.optional(),
    /** What the model gets in place of a response: this text, and the images with these indexes. */
    edit: z.object({ text: z.string(), images: z.array(z.int()) }).optional(),
    save: offer.optional(),
  }),
  z.object({ type: z.literal('decline') }),
]);
export type InquiryReply = z.infer<typeof inquiryReply>;

export const questionRequests = {
  /** Fails, and leaves the question open, if the reply cannot be used. */
  'inquiry.reply': z.object({ chatId: z.string(), id: z.string(), reply: inquiryReply }),
};
