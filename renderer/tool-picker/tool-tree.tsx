/* oxlint-disable jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- The tree keeps the keyboard for its rows. */
import { type KeyboardEvent, type MouseEvent, type ReactNode, type Ref, useId, useMemo, useRef, useState } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { visible } from '../../preload/contract/text.ts';
import type { ListedTool, ToolChoice } from '../../preload/contract/tools.ts';
import { GROUP_ICONS } from '../chat/reference-items.ts';
import { Chevron, Icon, IconButton } from '../ui/icon.tsx';
import { type Branch, rowsOf, tally, type TreeRow } from './tree-rows.ts';

/** As in tool-picker.css. */
const ROW_PX = 28;

interface Props {
  ref: Ref<HTMLDivElement>;
  branches: Branch[];
  /** Groups start closed, and open while there is one. */
  query: string;
  choice: ToolChoice | null;
  onTick: (tools: ListedTool[], on: boolean) => void;
  onRun: (tool: ListedTool) => void;
  /** Up from the first row. */
  onLeave: () => void;
}

export function ToolTree({ ref, branches, query, choice, onTick, onRun, onLeave }: Props): ReactNode {
  const id = useId();
  const list = useRef<VirtualizerHandle>(null);
  const [view, setView] = useState({ query, flipped: new Set<string>(), activeKey: '' });
  if (view.query !== query) setView({ query, flipped: new Set(), activeKey: '' });
  const { flipped, activeKey } = view;
  const searching = query !== '';
  const rows = useMemo(
    () => rowsOf(branches, ({ id }) => flipped.has(id) !== searching),
    [branches, flipped, searching],
  );
  const active = Math.max(
    0,
    rows.findIndex(({ key }) => key === activeKey),
  );

  const activate = (key: string): void => setView((now) => ({ ...now, activeKey: key }));
  const flip = ({ group }: TreeRow): void =>
    setView((now) => ({ ...now, flipped: now.flipped.symmetricDifference(new Set([group.id])) }));
  const tick = ({ tools }: TreeRow): void => {
    const { checked, disabled } = tally(tools, choice);
    if (!disabled) onTick(tools, checked !== true);
  };
  const goTo = (wanted: number): void => {
    const index = Math.max(0, Math.min(wanted, rows.length - 1));
    activate(rows[index]?.key ?? '');
    list.current?.scrollToIndex(index, { align: 'nearest' });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const row = rows[active];
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const page = Math.floor(event.currentTarget.clientHeight / ROW_PX) - 1;
    const keys: Record<string, () => void> = {
      ArrowDown: () => goTo(active + 1),
      ArrowUp: () => (active === 0 ? onLeave() : goTo(active - 1)),
      PageDown: () => goTo(active + page),
      PageUp: () => goTo(active - page),
      Home: () => goTo(0),
      End: () => goTo(rows.length),
      ArrowRight: () => (row.open ? goTo(active + 1) : !row.tool && flip(row)),
      ArrowLeft: () => (row.tool ? goTo(active - row.position) : row.open && flip(row)),
      ' ': () => tick(row),
      Enter: () => (row.tool ? onRun(row.tool) : flip(row)),
    };
    const action = keys[event.key];
    if (action) event.preventDefault();
    // A letter goes to the search, which has the keyboard by the time that it is typed.
    else if (event.key.length === 1) onLeave();
    action?.();
  };

  return (
    <div
      ref={ref}
      role="tree"
      aria-label="Tools"
      aria-multiselectable
      aria-activedescendant={`${id}-${active}`}
      tabIndex={0}
      className="tool-tree"
      onKeyDown={onKeyDown}
    >
      <Virtualizer ref={list} data={rows} itemSize={ROW_PX} bufferSize={ROW_PX * 3} keepMounted={[active]}>
        {(row, index) => (
          // By place, so that a search fills the same elements anew.
          <Row
            key={index}
            id={`${id}-${index}`}
            {...{ row, choice, onRun }}
            isActive={index === active}
            onActivate={() => activate(row.key)}
            onTick={() => tick(row)}
            onFlip={() => flip(row)}
          />
        )}
      </Virtualizer>
    </div>
  );
}

interface RowProps extends Pick<Props, 'choice' | 'onRun'> {
  id: string;
  row: TreeRow;
  isActive: boolean;
  onActivate: () => void;
  onTick: () => void;
  onFlip: () => void;
}

function Row({ id, row, choice, isActive, onActivate, onTick, onFlip, onRun }: RowProps): ReactNode {
  const { group, tool, tools, open = false } = row;
  const { on, checked, disabled } = tally(tools, choice);
  const label = visible((tool ?? group).label);
  const description = visible(tool?.unavailable ? `Unavailable: ${tool.unavailable}` : (tool ?? group).description);
  const onClick = ({ target }: MouseEvent): void => {
    const within = (selector: string): unknown => target instanceof Element && target.closest(selector);
    onActivate();
    if (tool && within('button')) onRun(tool);
    else if (tool || within('.tick')) onTick();
    else onFlip();
  };
  return (
    <div
      id={id}
      role="treeitem"
      aria-level={tool ? 2 : 1}
      aria-posinset={row.position}
      aria-setsize={row.siblings}
      aria-expanded={tool ? undefined : open}
      aria-checked={checked}
      data-unavailable={disabled || undefined}
      data-active={isActive || undefined}
      title={`#${(tool ?? group).reference}\n${description}`}
      onClick={onClick}
    >
      {!tool && <Chevron open={open} />}
      <Tick checked={checked} />
      {!tool && <Icon name={group.icon ?? GROUP_ICONS[group.kind]} className="muted" />}
      <span className="clip name">{label}</span>
      <small className="grow clip">{description}</small>
      <small>
        {tool
          ? `~${tool.tokens.toLocaleString('en')} tokens`
          : `${on.toLocaleString('en')} of ${tools.length.toLocaleString('en')}`}
      </small>
      {tool && (
        <IconButton icon="play" label="Run by hand" tabIndex={-1} onMouseDown={(event) => event.preventDefault()} />
      )}
    </div>
  );
}

export function Tick({ checked }: { checked: boolean | 'mixed' }): ReactNode {
  return (
    <span className="tick" data-checked={checked}>
      <Icon name={checked === 'mixed' ? 'dash' : 'check'} />
    </span>
  );
}
