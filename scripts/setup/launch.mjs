import path from 'node:path';

/**
 * Electron's arguments for what followed `npm start --`. npm runs scripts in the project, so paths are resolved
 * against the folder in which the command was typed.
 * @param {{ app: string, args: string[], typedIn: string, asRoot: boolean }} launch
 */
export function launchArguments({ app, args, typedIn, asRoot }) {
  const dataFlag = '--user-data-dir=';
  const resolved = args.map((arg) => {
    if (arg.startsWith(dataFlag)) return dataFlag + path.resolve(typedIn, arg.slice(dataFlag.length));
    return arg.startsWith('-') ? arg : path.resolve(typedIn, arg);
  });
  // Chromium refuses to start its sandbox as root.
  return [app, ...(asRoot ? ['--no-sandbox'] : []), ...resolved];
}
