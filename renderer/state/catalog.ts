import { useEffect } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../preload/contract/errors.ts';
import type { ToolCatalog, ToolChoice } from '../../preload/contract/tools.ts';
import { useApp } from './app.ts';
import { request } from './bridge.ts';
import { useOptions } from './chat.ts';

interface Loaded {
  catalog?: ToolCatalog;
  error?: string;
}

/** `owner` names the workspace and the agent that the catalog is of, and `saves` counts the saved defaults. */
const useStore = create<Loaded & { needed: boolean; owner?: string; saves: number }>(() => ({
  needed: false,
  saves: 0,
}));

function useOwner(): string {
  return JSON.stringify([useApp((app) => app.workspace), useOptions().agent]);
}

/** The tools of the chat on screen. They are first loaded when a caller needs them. */
export function useCatalog(needed: boolean): Loaded {
  useEffect(() => {
    if (needed) useStore.setState({ needed });
  }, [needed]);
  const loaded = useStore();
  return loaded.owner === useOwner() ? loaded : {};
}

export async function saveDefault(choice: ToolChoice): Promise<void> {
  await request('tools.saveDefault', choice);
  useStore.setState(({ saves }) => ({ saves: saves + 1 }));
}

/** Called once. Loads the catalog again whenever something that it is made of has changed. */
export function useCatalogUpdates(): void {
  const { needed, saves } = useStore();
  const owner = useOwner();
  const { agent, model } = useOptions();
  const servers = useApp((app) => app.servers);
  const revision = useApp(
    ({ settings, customizations, extensions }) =>
      `${settings.revision} ${customizations.revision} ${extensions.revision}`,
  );
  useEffect(() => {
    if (!needed) return;
    let wanted = true;
    request('tools.catalog', { agent, model }).then(
      (catalog) => wanted && useStore.setState({ owner, catalog, error: undefined }),
      (error: unknown) => wanted && useStore.setState({ owner, catalog: undefined, error: messageOf(error) }),
    );
    return () => void (wanted = false);
    // oxlint-disable-next-line react/exhaustive-effect-dependencies -- The answer depends on the last three.
  }, [needed, owner, agent, model, servers, revision, saves]);
}
