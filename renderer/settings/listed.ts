import { createContext, use } from 'react';
import type { SettingsList } from '../../preload/contract/settings-screen.ts';

export const Listed = createContext<SettingsList>({ settings: [], policyFile: '' });

/** Every setting, as the files have it now. */
export const useListed = (): SettingsList => use(Listed);
