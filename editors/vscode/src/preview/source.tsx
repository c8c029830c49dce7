import type { Location } from "../shared/plan";
import { reveal } from "./host";

/** A link to a place in the sources. */
export function Source({ location }: { location: Location | null }) {
  return (
    location && (
      <button class="link" onClick={() => reveal(location)}>
        {location.file}:{location.line}
      </button>
    )
  );
}
