package dev.tapline.postgres.internal.log;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.jdbc.internal.read.RowSender;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.postgres.internal.read.SharedSnapshot;
import dev.tapline.spi.Output;
import dev.tapline.spi.Split;
import dev.tapline.spi.internal.LogTap;
import dev.tapline.spi.internal.LogTap.Form;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;

/**
 * One range of a table, as of the snapshot of a position in the log. Only the last range has a mark, so all of them are
 * committed together.
 *
 * @param replaces whether it starts by taking the place of earlier rows
 * @param warning such as why the table is loaded again; empty if there is none to give
 */
record FirstLoad(
        LoggedStream.Shape shape,
        String snapshot,
        String condition,
        LogBookmark bookmark,
        boolean replaces,
        boolean last,
        String warning) {
    static final String KEY = "first_load";

    static Optional<FirstLoad> of(Split split) {
        return split.work().find(KEY).map(json -> RecordJson.read(json, FirstLoad.class));
    }

    Split toSplit() {
        return new Split(shape.source().stream(), Json.object().with(KEY, RecordJson.write(this)));
    }

    void read(Database database, ReadDialect dialect, Output out) {
        Source source = shape.source().after(SharedSnapshot.adoption(snapshot));
        shape.checkColumns(out);
        if (!warning.isEmpty()) {
            out.warn(warning);
        }
        if (replaces && shape.form() != Form.SINGER) {
            Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);
            ((LogTap.Changes) out).truncate(source.schema(), shape.form(), now, bookmark.lsn() - 1, 0);
        }
        RowSender sender = new RowSender(source, shape.versionOfRows(bookmark.version()), out);
        source.within(
                database,
                session -> dialect.read(session, source, source.select(SourceColumn::selected, condition), sender));
        sender.flush();
        if (last) {
            if (shape.form() == Form.SINGER) {
                sender.activate();
            } else {
                sender.announce();
            }
            out.mark(LogBookmark.mark(Map.of(source.id(), bookmark.toJson())));
        }
    }
}
