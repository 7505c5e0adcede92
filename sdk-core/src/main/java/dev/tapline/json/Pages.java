package dev.tapline.json;

import dev.tapline.data.ConfigException;
import dev.tapline.spi.internal.UserFunction;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Follows the cursors from the first page to the last. A call that fails can be repeated. */
final class Pages {
    /** Some servers keep their place themselves, under one cursor, so only the same objects again show a loop. */
    private record Step(String cursor, int contentHash) {}

    private final String stream;
    private final JsonTap.Fetch fetch;
    private final Optional<String> since;
    private final Set<Step> steps = new HashSet<>();
    private Optional<String> cursor = Optional.empty();
    private long fetched;

    Pages(String stream, JsonTap.Fetch fetch, Optional<String> since) {
        this.stream = stream;
        this.fetch = fetch;
        this.since = since;
    }

    boolean hasNext() {
        return fetched == 0 || cursor.isPresent();
    }

    /** Names the latest page by its number, since a cursor may be a secret. */
    String name() {
        return "page " + fetched;
    }

    JsonTap.Page next() {
        String failed = "Cannot fetch page " + (fetched + 1) + " of stream " + stream;
        JsonTap.Page page = UserFunction.call(failed, () -> fetch.fetch(new JsonTap.Request(since, cursor)));
        if (page == null) {
            throw new ConfigException(failed + ": the function returned null. End with Page.of(List.of()).");
        }
        // A feed that has nothing more may hand back the cursor that it was given.
        cursor = page.items.isEmpty() && page.next.equals(cursor) ? Optional.empty() : page.next;
        if (cursor.isPresent() && !steps.add(new Step(cursor.get(), page.items.hashCode()))) {
            throw new ConfigException(failed + ": it repeats an earlier page and its cursor, so the pages would never"
                    + " end. Pass request.cursor() to the source, and give the last page no cursor.");
        }
        fetched++;
        return page;
    }
}
