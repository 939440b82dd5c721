import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** Checks a part of the window in both themes. They differ only in colours, so the second run looks at nothing else. */
export async function expectAccessible(page: Page, selector: string, tags?: string[]): Promise<void> {
  const runs = [
    ['light', tags && { type: 'tag' as const, values: tags }],
    ['dark', { type: 'rule' as const, values: ['color-contrast', 'link-in-text-block'] }],
  ] as const;
  for (const [colorScheme, only] of runs) {
    await page.emulateMedia({ colorScheme });
    // Describing each element that passes is most of axe's work.
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .include(selector)
      .options({ resultTypes: ['violations'], ...(only && { runOnly: { ...only, values: [...only.values] } }) })
      .analyze();
    expect(violations.map(({ id, nodes }) => [colorScheme, id, nodes.map(({ html }) => html)])).toEqual([]);
  }
}
