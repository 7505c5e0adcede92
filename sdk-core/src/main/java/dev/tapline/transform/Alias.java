package dev.tapline.transform;

import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.internal.Values;
import dev.tapline.spi.Transform;
import dev.tapline.spi.internal.Chain;
import dev.tapline.spi.internal.Projection;
import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Folds the other names that a source has for a column into one. */
record Alias(String column, List<String> otherNames) implements Chain.Leading {
    private static final Pattern ACCENTS_AND_SIGNS = Pattern.compile("(?<=\\p{IsLatin})\\p{M}+|[^\\p{L}\\p{N}\\p{M}]");

    static Transform of(String column, List<String> otherNames) {
        if (otherNames.isEmpty() || otherNames.contains(column)) {
            throw new ConfigException("The alias of \"" + column + "\" must list the column's other names");
        }
        Alias alias = new Alias(column, otherNames);
        // The fold moves to the front. The check stays where the user put the step.
        return alias.andThen(Step.hiding(otherNames, alias::refuseUnfolded));
    }

    @Override
    public Bound bind(Schema input) {
        Map<String, Column> columns = new LinkedHashMap<>();
        for (Column given : input.columns()) {
            String name = nameOf(given.name());
            columns.merge(
                    name,
                    new Column(name, given.type(), given.nullable(), given.nativeType()),
                    (a, b) -> new Column(name, a.type().widen(b.type()), a.nullable() || b.nullable()));
        }
        List<String> key = input.key().stream().map(this::nameOf).distinct().toList();
        Schema output = new Schema(input.stream(), List.copyOf(columns.values()), key);
        if (columns.size() == input.columns().size()) {
            return Projection.byPosition(output).bound();
        }
        int[] targets = input.names().stream()
                .map(this::nameOf)
                .mapToInt(output::require)
                .toArray();
        int folded = output.require(column);
        return new Bound(output, row -> fold(row, output, targets, folded));
    }

    @Override
    public Json.Obj conceal(Json.Obj values) {
        Map<String, Json> shown = new LinkedHashMap<>();
        values.members()
                .forEach((name, value) -> shown.merge(nameOf(name), value, (a, b) -> a instanceof Json.Null ? b : a));
        return new Json.Obj(shown);
    }

    @Override
    public Fate fate(String name) {
        return new Fate(nameOf(name), Fate.Kind.PASSED);
    }

    private String nameOf(String name) {
        return spells(column, name) || otherNames.stream().anyMatch(other -> spells(other, name)) ? column : name;
    }

    /** A tap makes {@code e_mail} of the header {@code E-mail}, and the user may have listed either. */
    private static boolean spells(String listed, String name) {
        String bare = bare(listed);
        return listed.equals(name)
                || (!bare.isEmpty() && bare.equals(bare(name)) && !setApart(listed, name) && !setApart(name, listed));
    }

    /** Sources have {@code _id} beside {@code id}, and mean two things. */
    private static boolean setApart(String marked, String plain) {
        return marked.startsWith("_") && Character.isLetterOrDigit(plain.codePointAt(0));
    }

    private static String bare(String name) {
        String letters = Normalizer.normalize(name.toLowerCase(Locale.ROOT), Normalizer.Form.NFD);
        return ACCENTS_AND_SIGNS.matcher(letters).replaceAll("");
    }

    private Row fold(Row row, Schema output, int[] targets, int folded) {
        Row.Builder into = Row.builder(output);
        Object found = null;
        for (int i = 0; i < targets.length; i++) {
            if (row.isAbsent(i)) {
                continue;
            }
            Object value = row.get(i);
            if (targets[i] == folded && value != null) {
                Object wide = Values.widen(value, output.columns().get(folded).type());
                if (found != null && !found.equals(wide) && Values.compare(found, wide) != 0) {
                    if (row.isDelete() && !output.key().contains(column)) {
                        // A delete needs neither value.
                        return withoutFolded(row, output);
                    }
                    throw new DataException("column " + column + " and its alias " + String.join(" or ", otherNames)
                            + " have different values. Mend the record, or remove the alias if they are two columns.");
                }
                found = wide;
            }
            into.set(targets[i], targets[i] == folded ? found : value);
        }
        return Projection.build(into, row);
    }

    private Row withoutFolded(Row row, Schema output) {
        return row.as(output.keep(name -> !name.equals(column))).as(output);
    }

    /** A column that another step gives one of the names would get past the masks on the folded one. */
    private Bound refuseUnfolded(Schema input) {
        for (String name : otherNames) {
            if (input.indexOf(name) >= 0) {
                throw new ConfigException("Cannot fold \"" + name + "\" into \"" + column + "\" in stream "
                        + input.stream() + ": another step makes that column, and aliases apply before all other"
                        + " steps. List the source's own names for it in one alias.");
            }
        }
        return Projection.byPosition(input).bound();
    }
}
