package dev.tapline.postgres.internal.write;

import dev.tapline.config.Settings;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.Coercions;
import dev.tapline.jdbc.internal.write.routing.TableExtras;
import java.util.List;
import java.util.Set;

/** PostgreSQL's tables have no options but those of every database. */
public record PostgresExtras() implements TableExtras {

    @Override
    public TableExtras read(Settings table) {
        return this;
    }

    @Override
    public Coercions coercions() {
        return ValueLimits.OF_ITS_TYPE;
    }

    @Override
    public List<String> layoutKeys() {
        return List.of();
    }

    @Override
    public String layoutSql(TableName table, Set<String> columns) {
        return "";
    }
}
