import type * as vscode from 'vscode';

export class Position implements vscode.Position {
  readonly line: number;
  readonly character: number;

  constructor(line: number, character: number) {
    if (line < 0 || character < 0) throw new Error('Illegal argument: a position must be non-negative');
    this.line = line;
    this.character = character;
  }

  compareTo(other: vscode.Position): number {
    return Math.sign(this.line - other.line || this.character - other.character);
  }

  isBefore(other: vscode.Position): boolean {
    return this.compareTo(other) < 0;
  }

  isBeforeOrEqual(other: vscode.Position): boolean {
    return this.compareTo(other) <= 0;
  }

  isAfter(other: vscode.Position): boolean {
    return this.compareTo(other) > 0;
  }

  isAfterOrEqual(other: vscode.Position): boolean {
    return this.compareTo(other) >= 0;
  }

  isEqual(other: vscode.Position): boolean {
    return this.compareTo(other) === 0;
  }

  translate(lines?: number | { lineDelta?: number; characterDelta?: number }, characters?: number): Position {
    const { lineDelta = 0, characterDelta = 0 } =
      typeof lines === 'object' ? lines : { lineDelta: lines, characterDelta: characters };
    return new Position(this.line + lineDelta, this.character + characterDelta);
  }

  with(line?: number | { line?: number; character?: number }, character?: number): Position {
    const change = typeof line === 'object' ? line : { line, character };
    return new Position(change.line ?? this.line, change.character ?? this.character);
  }
}

type Ends = [vscode.Position, vscode.Position] | [number, number, number, number];

function endsOf(ends: Ends): [Position, Position] {
  if (typeof ends[0] === 'number') {
    const [a, b, c, d] = ends as [number, number, number, number];
    return [new Position(a, b), new Position(c, d)];
  }
  const [a, b] = ends as [Position, Position];
  return [new Position(a.line, a.character), new Position(b.line, b.character)];
}

const earlier = (a: vscode.Position, b: vscode.Position): vscode.Position => (a.isBefore(b) ? a : b);
const later = (a: vscode.Position, b: vscode.Position): vscode.Position => (a.isBefore(b) ? b : a);

export class Range implements vscode.Range {
  readonly start: vscode.Position;
  readonly end: vscode.Position;

  constructor(...ends: Ends) {
    const both = endsOf(ends);
    this.start = earlier(...both);
    this.end = later(...both);
  }

  get isEmpty(): boolean {
    return this.start.isEqual(this.end);
  }

  get isSingleLine(): boolean {
    return this.start.line === this.end.line;
  }

  contains(other: vscode.Position | vscode.Range): boolean {
    const { start, end } = 'start' in other ? other : { start: other, end: other };
    return this.start.isBeforeOrEqual(start) && this.end.isAfterOrEqual(end);
  }

  isEqual(other: vscode.Range): boolean {
    return this.start.isEqual(other.start) && this.end.isEqual(other.end);
  }

  intersection(other: vscode.Range): Range | undefined {
    const [start, end] = [later(this.start, other.start), earlier(this.end, other.end)];
    return start.isAfter(end) ? undefined : new Range(start, end);
  }

  union(other: vscode.Range): Range {
    return new Range(earlier(this.start, other.start), later(this.end, other.end));
  }

  with(start?: vscode.Position | { start?: vscode.Position; end?: vscode.Position }, end?: vscode.Position): Range {
    const change = start && !('line' in start) ? start : { start, end };
    return new Range(change.start ?? this.start, change.end ?? this.end);
  }
}

export class Selection extends Range implements vscode.Selection {
  anchor: Position;
  active: Position;

  constructor(...ends: Ends) {
    super(...ends);
    [this.anchor, this.active] = endsOf(ends);
  }

  get isReversed(): boolean {
    return this.anchor.isAfter(this.active);
  }
}

export class Location implements vscode.Location {
  uri: vscode.Uri;
  range: vscode.Range;

  constructor(uri: vscode.Uri, place: vscode.Range | vscode.Position) {
    this.uri = uri;
    this.range = place instanceof Position ? new Range(place, place) : (place as vscode.Range);
  }
}
