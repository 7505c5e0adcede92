package dev.tapline.redshift.internal.dialect;

import dev.tapline.config.Settings;
import dev.tapline.data.ConfigException;
import dev.tapline.internal.text.Names;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.Coercions;
import dev.tapline.jdbc.internal.write.routing.Identifiers;
import dev.tapline.jdbc.internal.write.routing.TableExtras;
import dev.tapline.jdbc.internal.write.routing.TableOptions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** How a table is laid out and copied into. An empty text means that nothing was said. */
public record RedshiftExtras(String distributionKey, String distributionStyle, List<String> sortKeys, CopyOptions copy)
        implements TableExtras {
    private enum Style {
        AUTO,
        EVEN,
        KEY,
        ALL
    }

    /** Reads what every table inherits from the target's own settings. */
    public static RedshiftExtras defaults(Settings target) {
        return new RedshiftExtras("", "", List.of(), CopyOptions.read(target, CopyOptions.DEFAULT));
    }

    public static RedshiftExtras of(TableOptions options) {
        return (RedshiftExtras) options.extras();
    }

    @Override
    public TableExtras read(Settings table) {
        Identifiers identifiers = RedshiftWriting.IDENTIFIERS;
        String key = table.text("distribution_key").map(identifiers::column).orElse("");
        String style =
                table.choice("distribution_style", Style.class).map(Enum::name).orElse(key.isEmpty() ? "" : "KEY");
        if (style.equals("KEY") == key.isEmpty()) {
            table.problem("distribution_style", "must be key exactly when there is a distribution_key");
        }
        return new RedshiftExtras(
                key,
                style,
                table.texts("sort_keys").stream().map(identifiers::column).toList(),
                CopyOptions.read(table, copy));
    }

    @Override
    public Coercions coercions() {
        return copy;
    }

    @Override
    public List<String> layoutKeys() {
        return Stream.concat(Stream.of(distributionKey), sortKeys.stream())
                .filter(column -> !column.isEmpty())
                .toList();
    }

    @Override
    public String layoutSql(TableName table, Set<String> columns) {
        for (String name : layoutKeys()) {
            if (!columns.contains(name)) {
                throw new ConfigException("Cannot create " + table + ": its distribution or sort key \"" + name
                        + "\" is not a column. " + Names.hint(name, columns));
            }
        }
        return (distributionStyle.isEmpty() ? "" : " DISTSTYLE " + distributionStyle)
                + (distributionKey.isEmpty() ? "" : " DISTKEY (" + Sql.name(distributionKey) + ")")
                + (sortKeys.isEmpty() ? "" : " SORTKEY (" + Sql.names(sortKeys) + ")");
    }

    @Override
    public boolean truncateCommits() {
        return true;
    }
}
