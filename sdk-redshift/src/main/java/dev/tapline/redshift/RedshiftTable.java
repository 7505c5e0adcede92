package dev.tapline.redshift;

import dev.tapline.jdbc.TableBuilder;
import java.time.Duration;
import java.util.List;

/** The options of one stream's table, all of them optional. Columns are named as they are in Redshift. */
public final class RedshiftTable extends TableBuilder<RedshiftTable> {
    /** How Redshift spreads a table's rows over its nodes. */
    public enum Distribution {
        AUTO,
        EVEN,
        KEY,
        ALL
    }

    RedshiftTable() {}

    /** Spreads a new table by this column. By default Redshift chooses. */
    public RedshiftTable distributionKey(String column) {
        return set("distribution_key", column);
    }

    /** Sets how a new table is spread: by default by its key if it has one, and otherwise as Redshift chooses. */
    public RedshiftTable distribution(Distribution style) {
        return set("distribution_style", style.name());
    }

    /** Sorts a new table by these columns. By default Redshift chooses. */
    public RedshiftTable sortKeys(String... columns) {
        return set("sort_keys", List.of(columns));
    }

    /** Adds options to COPY, such as {@code TRIMBLANKS} or {@code STATUPDATE ON}. */
    public RedshiftTable copyOptions(String... options) {
        return set("copy_options", List.of(options));
    }

    /** Sets the separator in the staged files. It changes no value. */
    public RedshiftTable fieldDelimiter(char delimiter) {
        return set("field_delimiter", String.valueOf(delimiter));
    }

    /** Cancels a COPY that takes longer than this, which fails the run. */
    public RedshiftTable copyTimeout(Duration timeout) {
        return set("copy_timeout_seconds", timeout.toSeconds());
    }

    @Override
    protected RedshiftTable self() {
        return this;
    }
}
