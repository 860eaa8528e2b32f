// Types that let an editor complete and check a config. `rlvr` fills them in for the built-in plugins.

/** The options that each id takes. Add an id of your own by declaration merging. */
// biome-ignore lint/suspicious/noEmptyInterface: it is there to be merged into
export interface OptionsById {}

/** Its keys are the short names of presets. */
// biome-ignore lint/suspicious/noEmptyInterface: it is there to be merged into
export interface PresetNames {}

export type KnownId = keyof OptionsById & string

/** Any text. Unlike `string`, it leaves the literals beside it in a union for an editor to suggest. */
export type AnyText = string & {}

/** Whether one changed, lost, added or swapped letter turns `A` into `B`. */
type IsOneSlip<A, B> = A extends `${infer X}${infer RestA}`
  ? B extends `${infer Y}${infer RestB}`
    ? X extends Y
      ? IsOneSlip<RestA, RestB>
      : RestA extends RestB | B
        ? true
        : A extends RestB
          ? true
          : RestA extends `${Y}${infer Tail}`
            ? RestB extends `${X}${Tail}`
              ? true
              : false
            : false
    : // A numbered id, such as `judge2`, is no slip.
      A extends `${number}`
      ? false
      : RestA extends ''
        ? true
        : false
  : B extends `${infer _}${infer RestB}`
    ? RestB extends ''
      ? true
      : false
    : true

type MeantBy<Id extends string> = {
  [Known in KnownId]: IsOneSlip<Lowercase<Id>, Lowercase<Known>> extends true ? Known : never
}[KnownId]

/** A built-in id, or one of your own. One that is a slip away from a built-in id must be that id. */
export type CheckedId<Id extends string> = string extends Id
  ? Id
  : Id extends KnownId
    ? Id
    : [MeantBy<Id>] extends [never]
      ? Id
      : MeantBy<Id>

export type OptionsOf<Id extends string> = Id extends KnownId ? OptionsById[Id] : Record<string, unknown>
