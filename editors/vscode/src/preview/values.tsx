/** Values, written much as Carina's sources write them. */

import type { Change, Value } from "../shared/plan";
import { isObject, keyOf } from "./entries";

export function Difference({ from, to }: Change) {
  return (
    <span class="difference">
      {from !== undefined && (
        <del>
          <Shown value={from} />
        </del>
      )}
      {from !== undefined && to !== undefined && <span class="quiet"> → </span>}
      {to !== undefined && (
        <ins class={from === undefined ? "" : "changed"}>
          <Shown value={to} />
        </ins>
      )}
    </span>
  );
}

function Shown({ value }: { value: Value }) {
  if (Array.isArray(value)) return <>[{value.map((item, index) => [index > 0 && ", ", <Shown value={item} />])}]</>;
  if (!isObject(value)) return <>{JSON.stringify(value)}</>;
  if ("$secret" in value) return <i class="quiet">(secret)</i>;
  if (typeof value.$unknown === "string") {
    return (
      <>
        {value.$unknown} <i class="quiet">(known after apply)</i>
      </>
    );
  }
  const fields = Object.entries(value).map(([key, item], index) => [
    `${index > 0 ? ", " : ""}${keyOf(key)} = `,
    <Shown value={item} />,
  ]);
  return <>{["{ ", fields, " }"]}</>;
}
