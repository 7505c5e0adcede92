package dev.tapline.internal.incremental;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Ties at and past the most that a state lists, for a destination that would not know a row again. */
class MostEntriesTest {
    private static final Long KEY = 7L;
    private static final Schema SCHEMA = Schema.of("t", Column.of("id", Type.INTEGER), Column.of("k", Type.INTEGER));
    private static final RowLayout<Long> LAYOUT =
            new RowLayout<>(SCHEMA, List.of("id"), "k", (id, position) -> position == 0 ? id : KEY);

    private final List<Long> sent = new ArrayList<>();

    @Test
    void theLongestListCanBeStoredAndOneMoreRowIsOnlySummed() {
        WindowWriter writer = new WindowWriter(List.of("id"), "", KEY);
        LongStream.range(0, Window.MOST_ENTRIES).forEach(digest -> writer.add(KEY, digest, true));
        Json stored = Json.parse(writer.upTo(KEY).toJson().toString());
        assertThat(Window.read(Optional.of(stored), Type.INTEGER, KEY).isExact())
                .isTrue();

        writer.add(KEY, -1, true);
        assertThat(writer.upTo(KEY).toJson().toString()).hasSizeLessThan(200);
        writer.add(KEY + 1, -2, true);
        assertThat(writer.upTo(KEY + 1)).returns(1L, Window::count).returns(true, Window::isExact);
    }

    @Test
    void aChangeToRowsThatAreOnlySummedIsRefused() {
        Window summed =
                new Window(KEY, KEY, List.of("id"), false, "", Window.MOST_ENTRIES + 1, 0, Entries.NONE, Entries.NONE);

        assertThatThrownBy(() -> new CatchUp<>(LAYOUT, "", summed, id -> false, sent::add)
                        .run(KEY, KEY, (from, to, rows) -> rows.accept(1L)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("only 1000000", "--rebuild", Increment.WINDOW);
        assertThat(sent).isEmpty();
    }
}
