package dev.tapline.testkit.redshift.dialect;

import dev.tapline.testkit.redshift.sql.SqlError;
import dev.tapline.testkit.redshift.sql.Token;
import dev.tapline.testkit.redshift.sql.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Correlated subqueries that Redshift cannot rewrite: one that skips a query block, one in an ON clause, and one with a
 * window function. Only a reference that names its table is seen.
 */
final class Correlations {
    private static final Set<String> CLAUSES =
            Set.of("select", "from", "using", "update", "join", "on", "where", "group", "having", "order", "set");
    private static final Set<String> TABLE_CLAUSES = Set.of("from", "using", "update", "join");

    private record Subquery(Tokens tokens, boolean inOnClause) {}

    private Correlations() {}

    static void refuse(Tokens statement) {
        check(new Subquery(statement.fork(), false), Set.of(), Set.of());
    }

    private static void check(Subquery block, Set<String> ofParent, Set<String> ofAncestors) {
        Set<String> tables = new HashSet<>();
        Set<String> references = new HashSet<>();
        List<Subquery> nested = new ArrayList<>();
        String clause = "";
        boolean hasWindow = false;
        for (Tokens at = block.tokens(); !at.atEnd(); ) {
            if (at.at("( select")) {
                nested.add(new Subquery(at.parenthesized(), clause.equals("on")));
                continue;
            }
            Token token = at.next();
            hasWindow |= token.is("over");
            if (token.isAnyOf(CLAUSES)) {
                clause = token.value();
            } else if (token.isName() && TABLE_CLAUSES.contains(clause)) {
                tables.add(token.value());
            } else if (token.isName() && at.at(".") && !at.peek(2).is(".")) {
                references.add(token.value());
            }
        }
        references.removeAll(tables);
        boolean simple = !block.inOnClause() && !hasWindow;
        if (references.stream().anyMatch(table -> ofParent.contains(table) ? !simple : ofAncestors.contains(table))) {
            throw SqlError.unsupported("This type of correlated subquery pattern");
        }
        Set<String> above = new HashSet<>(ofAncestors);
        above.addAll(ofParent);
        nested.forEach(subquery -> check(subquery, tables, above));
    }
}
