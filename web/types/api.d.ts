// The API's types, under short global names. All come from the schema.

type Schema = import("./build/schema.js").components["schemas"];
type Game = Schema["Game"];
type Seat = Schema["Seat"];
type You = Schema["You"];
type Move = Schema["Move"];
type GameEvent = Schema["Event"];
type FeedItem = Schema["FeedItem"];
type Card = Schema["CardInfo"]["card"];
type BotLevel = NonNullable<Seat["bot"]>;
type Language = keyof Schema["Translated"];

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** `/games/{id}/moves` and `/games/${string}/moves` both have the shape "/games/_/moves". */
type Shape<P> = P extends `${infer Head}/${infer Rest}`
  ? `${Shape<Head>}/${Shape<Rest>}`
  : string extends P
    ? "_"
    : P extends `{${string}}`
      ? "_"
      : P & string;

type Paths = import("./build/schema.js").paths;
type ByShape = { [P in keyof Paths as P extends `/api/v1${infer R}` ? Shape<R> : never]: Paths[P] };
type WithoutQuery<P> = P extends `${infer Path}?${string}` ? Path : P;
type Field<T, Key> = Key extends keyof T ? NonNullable<T[Key]> : never;
type Operation<M extends Method, P> = Field<Field<ByShape, Shape<WithoutQuery<P>>>, Lowercase<M>>;
type JsonIn<T> = T extends { content: { "application/json": infer Json } } ? Json : undefined;

/** The path `P`, if the API has that route. Its query is not checked. */
type Route<M extends Method, P extends string> = P extends unknown
  ? [Operation<M, P>] extends [never]
    ? "a route of the API"
    : P
  : never;
type BodyOf<M extends Method, P> = JsonIn<Field<Operation<M, P>, "requestBody">>;
type Answer<M extends Method, P> = JsonIn<
  Field<Field<Operation<M, P>, "responses">, 200 | 201 | 202 | 204>
>;
type ResultsOf<P> = Field<Answer<"GET", P>, "results">;

/** A function that makes a request. `Last` is its fourth argument. */
type Send<Last> = <M extends Method, P extends string>(
  method: M,
  path: Route<M, P>,
  body?: BodyOf<M, P>,
  last?: Last,
) => Promise<Answer<M, P>>;
type Get = <P extends string>(
  path: Route<"GET", P>,
  signal?: AbortSignal,
) => Promise<Answer<"GET", P>>;
type GetAll = <P extends string>(
  path: Route<"GET", P>,
  signal?: AbortSignal,
) => Promise<ResultsOf<P>>;
type Create = <P extends string>(
  path: Route<"POST", P>,
  body: BodyOf<"POST", P>,
) => Promise<Answer<"POST", P>>;

interface RequestOptions {
  headers?: Record<string, string>;
  signal?: AbortSignal;
  token?: string | null;
  seconds?: number;
  attempts?: number;
}

/** The API's codes, and those of the problems that the client finds itself. */
type ProblemCode =
  | Schema["Problem"]["code"]
  | "unavailable"
  | "account_changed"
  | "already_at_table"
  | "game_needed"
  | "no_types"
  | "password_needed"
  | "common_password"
  | "push_blocked"
  | "push_unavailable"
  | "stale_orders";

/** The routes that list games. */
type GamesPath =
  `/games?${string}` | `/me/games?${string}` | "/me/invitations" | `/players/${string}/games`;
