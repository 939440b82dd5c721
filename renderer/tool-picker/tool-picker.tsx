import './tool-picker.css';
import { type ReactNode, type RefObject, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { counted, visible } from '../../preload/contract/text.ts';
import { type ListedTool, MAX_SENT_TOOLS, type ToolCatalog, type ToolChoice } from '../../preload/contract/tools.ts';
import { EMPTY_DRAFT, useDraft } from '../servers/add-server.tsx';
import type { SettingsPage } from '../settings/pages.ts';
import { saveDefault, useCatalog } from '../state/catalog.ts';
import { configureChat, useOptions } from '../state/chat.ts';
import { messageBox, report, showSettings, useUi } from '../state/ui.ts';
import { FileProblems } from '../ui/file-problems.tsx';
import { Icon, Spinner } from '../ui/icon.tsx';
import { ModalTitle } from '../ui/modal-title.tsx';
import { Modal } from '../ui/modal.tsx';
import { Problem } from '../ui/problem.tsx';
import { withTicks } from './choice.ts';
import { RunForm } from './run-form.tsx';
import { Tick, ToolTree } from './tool-tree.tsx';
import { searchOf, type Tally, tally } from './tree-rows.ts';

const LOADING: ToolCatalog = { tools: [], groups: [], absences: [], limits: { tools: 0, tokens: 0 }, problems: [] };

/** The dialog of tool sets, which may take the picker's place, keeps the keyboard. */
const finalFocus = (): HTMLElement | false | null => !useUi.getState().toolSets && messageBox.current;

interface Props {
  onToolSets: (create: boolean) => void;
  onClose: () => void;
}

export function ToolPicker({ onToolSets, onClose }: Props): ReactNode {
  const search = useRef<HTMLInputElement>(null);
  const tree = useRef<HTMLDivElement>(null);
  const [running, setRunning] = useState<ListedTool>();
  useLayoutEffect(() => {
    // Back from the form. There is no tree yet when the dialog opens.
    if (!running) tree.current?.focus();
  }, [running]);
  return (
    <Modal
      className="popup dialog tool-picker"
      initialFocus={search}
      finalFocus={finalFocus}
      onClose={(reason) => (running && reason === 'escape-key' ? setRunning(undefined) : onClose())}
    >
      <ModalTitle title="Configure tools" onClose={onClose} />
      {running && <RunForm tool={running} onBack={() => setRunning(undefined)} onStarted={onClose} />}
      <div className="chooser" inert={running !== undefined}>
        <Chooser {...{ search, tree, onToolSets, onClose }} onRun={setRunning} />
      </div>
    </Modal>
  );
}

interface ChooserProps extends Props {
  search: RefObject<HTMLInputElement | null>;
  tree: RefObject<HTMLDivElement | null>;
  onRun: (tool: ListedTool) => void;
}

function Chooser({ search, tree, onRun, onToolSets, onClose }: ChooserProps): ReactNode {
  const { catalog = LOADING, error } = useCatalog(true);
  const { tools: choice } = useOptions();
  const [typed, setTyped] = useState('');
  const [saved, setSaved] = useState(false);
  const query = typed.trim();
  const find = useMemo(() => searchOf(catalog), [catalog]);
  const branches = useMemo(() => find(query), [find, query]);
  const total = useMemo(() => tally(catalog.tools, choice), [catalog, choice]);
  const found = branches.flatMap(({ tools }) => tools);
  const all = tally(found, choice);

  const choose = (tools: ToolChoice | null): void => {
    setSaved(false);
    configureChat({ tools });
  };
  const tick = (tools: ListedTool[], on: boolean): void => choose(withTicks(catalog, choice, tools, on));
  const save = (): void => {
    saveDefault(withTicks(catalog, choice, [], true)).then(() => setSaved(true), report);
  };
  const leaveFor = (page: SettingsPage): void => {
    onClose();
    showSettings(page);
  };
  const addServer = (): void => {
    useDraft.setState(({ draft }) => ({ draft: draft ?? EMPTY_DRAFT }));
    leaveFor('servers');
  };
  const ready = catalog !== LOADING;
  return (
    <>
      <div className="line">
        <input
          ref={search}
          className="input"
          type="search"
          aria-label="Search tools"
          placeholder="Search by name or description"
          value={typed}
          onChange={({ target }) => {
            setTyped(target.value);
            tree.current?.scrollTo(0, 0);
          }}
          onKeyDown={(event) => {
            if (!['ArrowDown', 'Enter'].includes(event.key) || event.nativeEvent.isComposing) return;
            event.preventDefault();
            tree.current?.focus();
          }}
        />
        <button
          type="button"
          // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- It is drawn like the boxes of the tree.
          role="checkbox"
          className="quiet"
          aria-checked={all.checked}
          disabled={all.disabled}
          onClick={() => tick(found, all.checked !== true)}
        >
          <Tick checked={all.checked} /> {query ? 'All found' : 'All'}
        </button>
      </div>
      {branches.length > 0 ? (
        <ToolTree
          ref={tree}
          {...{ branches, query, choice, onRun }}
          onTick={tick}
          onLeave={() => search.current?.focus()}
        />
      ) : (
        <div className="tool-tree empty">
          <Problem text={error} />
          {!error && <output className="muted">{ready ? `No tool matches “${query}”.` : <Spinner />}</output>}
        </div>
      )}
      <div className="notes">
        {catalog.absences.map(({ name, why }, index) => (
          <p key={index}>
            <button type="button" className="link" title="Show servers" onClick={() => leaveFor('servers')}>
              {visible(name)}
            </button>{' '}
            offers no tools: {visible(why)}
          </p>
        ))}
        <FileProblems problems={catalog.problems} />
      </div>
      {ready && <Total {...total} catalog={catalog} />}
      <div className="line wrap actions">
        <button type="button" className="quiet" onClick={() => onToolSets(true)}>
          <Icon name="add" /> New tool set
        </button>
        {catalog.groups.some(({ kind }) => kind === 'set') && (
          <button type="button" className="quiet" onClick={() => onToolSets(false)}>
            <Icon name="edit" /> Configure tool sets
          </button>
        )}
        <button type="button" className="quiet" onClick={addServer}>
          <Icon name="plug" /> Add MCP server
        </button>
        <button type="button" className="quiet" onClick={() => leaveFor('extensions')}>
          <Icon name="extensions" /> Install extension
        </button>
        <span className="grow" />
        <button
          type="button"
          className="button"
          title="Go back to the agent’s tools, or to your default"
          aria-disabled={choice === null}
          onClick={() => choose(null)}
        >
          Reset
        </button>
        <button type="button" className="button" disabled={!ready} aria-live="polite" onClick={save}>
          {saved ? 'Saved as default' : 'Save as default'}
        </button>
      </div>
    </>
  );
}

function Total({ on, tokens, catalog: { tools, limits } }: Tally & { catalog: ToolCatalog }): ReactNode {
  const searchable = limits.tools > 0;
  const past =
    on > limits.tools ? counted(limits.tools, 'tool') : tokens > limits.tokens && counted(limits.tokens, 'token');
  return (
    <output className="total">
      {on.toLocaleString('en')} of {counted(tools.length, 'tool')} enabled, about{' '}
      {counted(Number(tokens.toPrecision(2)), 'token')}.{' '}
      {searchable && past && (
        <span className="muted">
          That is over {past}, so only the built-in ones are sent, and the model finds the others by search.
        </span>
      )}
      {!searchable && on > MAX_SENT_TOOLS && (
        <span className="bad">
          A request holds at most {MAX_SENT_TOOLS}. Untick {(on - MAX_SENT_TOOLS).toLocaleString('en')}, or set{' '}
          <code>github.copilot.chat.virtualTools.threshold</code> above 0.
        </span>
      )}
    </output>
  );
}
