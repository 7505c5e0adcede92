package dev.tapline.testkit.redshift.dialect;

import dev.tapline.testkit.redshift.dialect.ColumnDefinition.Clause;
import dev.tapline.testkit.redshift.sql.Database;
import dev.tapline.testkit.redshift.sql.Plan;
import dev.tapline.testkit.redshift.sql.SqlError;
import dev.tapline.testkit.redshift.sql.TableName;
import dev.tapline.testkit.redshift.sql.Token;
import dev.tapline.testkit.redshift.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** ALTER TABLE, which takes one action on Redshift. */
final class AlterTable {
    private final TableName table;
    private final Tokens tokens;

    private AlterTable(TableName table, Tokens tokens) {
        this.table = table;
        this.tokens = tokens;
    }

    /** Plans from the token after TABLE. */
    static Plan plan(Tokens tokens) {
        if (tokens.at("if exists")) {
            throw SqlError.unsupported("ALTER TABLE IF EXISTS");
        }
        Consumer<Database> steps = new AlterTable(TableName.read(tokens), tokens).action();
        if (tokens.at(",")) {
            throw SqlError.unsupported("More than one action in ALTER TABLE");
        }
        tokens.expectEnd();
        return new Plan.Script("ALTER TABLE", steps);
    }

    private Consumer<Database> action() {
        if (tokens.accept("add")) {
            return TableConstraint.comesNext(tokens)
                    ? thenConform(TableConstraint.read(tokens).declareSql(table))
                    : addColumn();
        }
        if (tokens.accept("drop constraint")) {
            return simply("DROP CONSTRAINT " + Token.quoteName(tokens.name()) + dropBehaviour());
        }
        if (tokens.accept("drop column", "drop")) {
            return dropColumn();
        }
        if (tokens.accept("owner to")) {
            return simply("OWNER TO " + Token.quoteName(tokens.name()));
        }
        if (tokens.accept("rename to")) {
            return simply("RENAME TO " + Names.newTable(tokens).sql());
        }
        if (tokens.accept("rename column", "rename")) {
            String column = tokens.name();
            tokens.expect("to");
            return simply(
                    "RENAME COLUMN " + Token.quoteName(column) + " TO " + Token.quoteName(Names.newColumn(tokens)));
        }
        if (tokens.accept("alter sortkey", "alter compound sortkey")) {
            return tokens.accept("auto")
                    ? keepLayout()
                    : layOut(Trait.Kind.SORTKEY, tokens.accept("none") ? List.of() : tokens.nameList());
        }
        if (tokens.accept("alter distkey", "alter diststyle key distkey")) {
            return layOut(Trait.Kind.DISTKEY, List.of(tokens.name()));
        }
        if (tokens.accept("alter diststyle")) {
            tokens.expect("auto", "even", "all");
            return tokens.peek(-1).is("auto") ? keepLayout() : layOut(Trait.Kind.DISTKEY, List.of());
        }
        if (tokens.at("append") || tokens.has("encode")) {
            throw SqlError.standInLimit("ALTER TABLE with APPEND, or a change of encoding,");
        }
        tokens.expect("alter column", "alter");
        return resize();
    }

    /** AUTO leaves the keys as they are until Redshift chooses others, which this stand-in never does. */
    private Consumer<Database> keepLayout() {
        return database -> {
            if (database.inTransaction()) {
                throw SqlError.standInLimit("A change of distribution or sort key inside a transaction");
            }
            database.run(TableRules.conform(table));
        };
    }

    private Consumer<Database> layOut(Trait.Kind kind, List<String> columns) {
        return keepLayout().andThen(database -> {
            refuseIf(
                    kind == Trait.Kind.DISTKEY && database.isTrue("SELECT standin_is_interleaved(" + table.oid() + ")"),
                    "Changing the distribution of a table with an interleaved sort key");
            for (Trait.Kind old : List.of(kind, Trait.Kind.INTERLEAVED)) {
                database.run("SELECT standin_clear_trait(" + table.oid() + ", '" + old + "')");
            }
            Trait.of(columns, kind).forEach(trait -> database.run(trait.recordSql(table)));
        });
    }

    private Consumer<Database> addColumn() {
        tokens.accept("column");
        if (tokens.at("if not exists")) {
            throw SqlError.unsupported("ADD COLUMN IF NOT EXISTS");
        }
        ColumnDefinition column = ColumnDefinition.read(tokens);
        if (column.clauses().contains(Clause.KEY)
                || column.clauses().contains(Clause.IDENTITY)
                || column.traits().stream().anyMatch(trait -> trait.kind() != Trait.Kind.RIGID_ENCODING)) {
            throw SqlError.unsupported("ADD COLUMN with a key, DISTKEY, SORTKEY or IDENTITY");
        }
        if (column.clauses().contains(Clause.NOT_NULL) && !column.clauses().contains(Clause.DEFAULT)) {
            throw SqlError.unsupported("ADD COLUMN with NOT NULL and no default");
        }
        var statements = new ArrayList<>(List.of(alter("ADD COLUMN " + column.sql())));
        column.traits().forEach(trait -> statements.add(trait.recordSql(table)));
        return thenConform(statements);
    }

    private Consumer<Database> dropColumn() {
        if (tokens.at("if exists")) {
            throw SqlError.unsupported("DROP COLUMN IF EXISTS");
        }
        String column = tokens.name();
        String behaviour = dropBehaviour();
        return database -> {
            refuseIf(isLayoutKey(column, database), "Dropping a DISTKEY or SORTKEY column");
            refuseIf(
                    behaviour.isEmpty() && TableRules.isKey(table, column, database),
                    "Dropping a key column without CASCADE");
            database.run(alter("DROP COLUMN " + Token.quoteName(column) + behaviour));
            refuseIf(
                    database.isTrue("SELECT count(*) = 0 FROM standin_columns(" + table.oid() + ")"),
                    "Dropping the last column");
        };
    }

    private Consumer<Database> resize() {
        String column = tokens.name();
        refuseIf(!tokens.accept("type"), "ALTER COLUMN other than TYPE or ENCODE");
        DataType type = DataType.readColumn(tokens);
        refuseIf(!type.isVarchar(), "ALTER COLUMN TYPE to anything but VARCHAR");
        String attribute = TableRules.column(table, column);
        return database -> {
            if (database.inTransaction()) {
                throw new SqlError("25001", "ALTER TABLE ALTER COLUMN cannot run inside a transaction block");
            }
            refuseIf(
                    database.isTrue("SELECT atttypid <> 'varchar'::regtype FROM " + attribute),
                    "ALTER COLUMN TYPE of a column that is not VARCHAR");
            refuseIf(database.isTrue("SELECT atthasdef FROM " + attribute), "Resizing a column with a default");
            refuseIf(TableRules.isKey(table, column, database), "Resizing a key column");
            if (isLayoutKey(column, database)) {
                throw SqlError.internal("found unexpected dependency on column \"" + column + "\"");
            }
            refuseIf(
                    new Trait(column, Trait.Kind.RIGID_ENCODING).holds(table, database),
                    "Resizing a column with this encoding");
            database.run("SELECT standin_resize(" + table.oid() + ", " + Token.quoteString(column) + ", '" + type.sql()
                    + "')");
        };
    }

    private boolean isLayoutKey(String column, Database database) {
        return new Trait(column, Trait.Kind.DISTKEY).holds(table, database)
                || new Trait(column, Trait.Kind.SORTKEY).holds(table, database);
    }

    private String dropBehaviour() {
        return tokens.accept("cascade", "restrict") && tokens.peek(-1).is("cascade") ? " CASCADE" : "";
    }

    private String alter(String action) {
        return "ALTER TABLE " + table.sql() + " " + action;
    }

    private Consumer<Database> simply(String action) {
        return database -> database.run(alter(action));
    }

    private Consumer<Database> thenConform(List<String> statements) {
        return database -> {
            statements.forEach(database::run);
            database.run(TableRules.conform(table));
        };
    }

    private static void refuseIf(boolean refused, String what) {
        if (refused) {
            throw SqlError.unsupported(what);
        }
    }
}
