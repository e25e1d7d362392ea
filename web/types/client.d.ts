// The types that several of the client's modules share. They are global, so none needs an import.
//
// The client is checked against docs/openapi.json, so run `make schema` after changing the API.
// Give each function's parameters a JSDoc type. `Schema["Name"]` gives any type of the schema.
//
// - A request: write the path in the call, and its body and answer follow from it. A path in a
//   variable needs a cast to `const`. The query is not checked, nor is a body that is left out.
// - A phrase: `t(key)`. A key built from one of the API's words needs a phrase for each word, and
//   Dutch needs each English key. Where only some words have one, use `tIfAny`. Placeholders are
//   not checked.
// - A form: its handler takes `Fields`, or the request's type if the controls have its names.
//   Every value is a string.
// - A value that cannot be null here: `must(value)`, which throws if it is.
// - A caught error: `.catch`, which gives a `Failure`, or `instanceof Problem`.

type Phrases = typeof import("../static/play/words/en.js").default;
type Phrase = keyof Phrases;
/** The first part of a phrase's key, such as "error" for "error.not_found". */
type PhraseGroup<P = Phrase> = P extends `${infer Group}.${string}` ? Group : never;

/** A caught error. It is usually a `Problem`, but any other error lacks those fields. */
type Failure = Error & Partial<import("../static/play/api.js").Problem>;
type LiveGame = import("../static/play/live-game.js").LiveGame;
type Session = { token: string; id: string; username: string };

interface PageContext {
  root: HTMLElement;
  signal: AbortSignal;
  path: string;
  params: string[];
  /** On a game's page, the first reading of that game. */
  game?: Promise<Game>;
}
type Page = (context: PageContext) => unknown;
type Action = () => unknown;

type Child = Node | string | number | false | null | undefined | Child[];
type Tags = HTMLElementTagNameMap & Pick<SVGElementTagNameMap, "svg" | "path" | "circle">;
/** The element that `h` makes of "a.button". */
type ElementOf<S> = Field<Tags, S extends `${infer Tag}.${string}` ? Tag : S>;
type Handlers<E> = {
  [Name in keyof HTMLElementEventMap as `on${Name}`]?: (
    event: HTMLElementEventMap[Name] & { target: E },
  ) => void;
};
type Attributes<E = HTMLElement> = Handlers<E> &
  Record<string, string | number | boolean | null | undefined | ((event: never) => void)>;

/**
 * A form's control. A <select> or <textarea> is typed as an input too, though it lacks some fields.
 */
type Control = HTMLInputElement & { options?: HTMLOptionsCollection };
type Form = HTMLFormElement & { elements: Record<string, Control> };
type Fields = Record<string, string>;
/** The value and the text of each option of a <select>. */
type Choices = (string | number)[][];

type Named = Pick<Seat, "player" | "bot">;
type PositionSeat = Named &
  Pick<Seat, "seat" | "lives" | "cards"> &
  Partial<Seat> & { hand?: Card[] };
/** What the table draws: a live game, or a step of a replay. */
interface Position extends Pick<
  Game,
  "rules" | "round" | "dealer" | "direction" | "total" | "top_discard" | "pile_size"
> {
  seats: PositionSeat[];
  turn?: number | null;
}
/** A part of a move, as it is played back. */
interface Step {
  move: Move;
  events: GameEvent[];
  /** The most important of its events, if one is worth a pause. */
  moment?: GameEvent;
  position: Position;
}

type OrdersEditor = import("../static/play/orders-editor.js").OrdersEditor;
/** Standing orders that are being edited. */
interface Draft extends Pick<Schema["Orders"], keyof Schema["Orders"]> {
  /** The orders that were in force when it was begun, as JSON. */
  basis: string;
}
/** What a tap on one's own card does. See hand-mode.js. */
interface HandState {
  mode: "playing" | "proposed" | "ranking";
  /** Present in every mode but `playing`. */
  draft?: Draft;
  /** Which copies of each card have been tapped since it was ranked. */
  tapped?: Partial<Record<Card, number[]>>;
  /** Whether the proposal came with a new hand, and was not asked for. */
  afterADeal?: boolean;
  /** The `hand_version` for which nothing more is proposed. */
  settled?: number;
}
type HandEvent =
  | { type: "rank" | "propose" | "cancel" | "saved" }
  | { type: "edit"; change: Partial<Draft> }
  | { type: "tap"; card: Card; copy: number }
  | { type: "table"; mayPropose: boolean };

/** Where a list finds its games. */
interface Source {
  path: GamesPath;
  keep?: (game: Game) => boolean;
  pages?: number;
}
type ReadPage = (path: GamesPath) => Promise<Schema["GamePage"]>;

/** Sends a change, shows its fourth argument as a toast, and redraws the settings. */
type Save = Send<string>;
/** The answer to a section's last save, which can hold a secret that is shown only once. */
type Created = Partial<
  Schema["IssuedToken"] & Schema["IssuedInviteCode"] & Schema["CreatedWebhook"]
>;
interface Section<Data = unknown> {
  title: Phrase;
  load(read: { get: Get; all: GetAll }): Promise<Data>;
  /** Says in a few words how this setting stands. */
  state?(data: Data): Child;
  draw(data: Data, save: Save, created?: Created): Child;
}

type KeysOf<Union> = Union extends unknown ? keyof Union : never;
type ValuesOf<Union, Key> = Union extends unknown ? Union[Key & keyof Union] : never;
/** The fields of all kinds of event together, for code that treats them alike. */
type AnyEvent = { [Key in KeysOf<GameEvent>]: ValuesOf<GameEvent, Key> };
