import { z } from 'zod';

/** A piece of a tool's result, a prompt or an attachment. */
const content = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  /** `data` is base64. */
  z.object({ type: z.literal('image'), mediaType: z.string(), data: z.string() }),
]);
export type Content = z.infer<typeof content>;
export type Image = Extract<Content, { type: 'image' }>;

/** Something that the user has added to a message, as it was at that time. */
export const attachment = z.object({
  name: z.string(),
  source: z.string(),
  content: z.array(content),
  /** What the user should know of how it was read. */
  note: z.string().optional(),
  /** The user said yes to it as a secret file. */
  secret: z.boolean().optional(),
});
export type Attachment = z.infer<typeof attachment>;

export const messageText = z.string().min(1).max(2_000_000, 'A message can hold 2,000,000 characters at most');
