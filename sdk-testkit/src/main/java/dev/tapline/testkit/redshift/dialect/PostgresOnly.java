package dev.tapline.testkit.redshift.dialect;

import dev.tapline.testkit.redshift.sql.SqlError;
import dev.tapline.testkit.redshift.sql.Token;
import dev.tapline.testkit.redshift.sql.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Syntax and functions that PostgreSQL would run and Redshift refuses. No method here moves the caller's cursor. */
final class PostgresOnly {
    private static final List<String> SYNTAX = List.of(
            "on conflict",
            "distinct on",
            "is distinct from",
            "is not distinct from",
            "for update",
            "for share",
            "for no key update",
            "for key share",
            "filter ( where",
            "lateral",
            "tablesample",
            "with ordinality",
            "fetch first",
            "fetch next",
            "as materialized",
            "as not materialized",
            "between symmetric",
            "overriding system value",
            "overriding user value",
            "where current of",
            "( values",
            "( insert",
            "( update",
            "( delete",
            "set (",
            "- >",
            "# >",
            "@ >",
            "< @");

    private static final Set<String> FUNCTIONS = Set.of(
            "string_agg",
            "array_agg",
            "every",
            "xmlagg",
            "corr",
            "covar_pop",
            "covar_samp",
            "clock_timestamp",
            "transaction_timestamp",
            "statement_timestamp",
            "justify_days",
            "justify_hours",
            "justify_interval",
            "pg_sleep",
            "div",
            "setseed",
            "width_bucket",
            "generate_subscripts",
            "unnest",
            "row",
            "nextval",
            "currval",
            "setval",
            "bit_length",
            "overlay",
            "convert_from",
            "convert_to",
            "encode",
            "format",
            "quote_nullable",
            "concat_ws",
            "starts_with",
            "regexp_match",
            "regexp_matches",
            "regexp_split_to_array",
            "regexp_split_to_table",
            "string_to_array",
            "array_to_string",
            "to_json",
            "to_jsonb",
            "row_to_json",
            "json_agg",
            "json_build_object",
            "json_build_array",
            "gen_random_uuid",
            "to_regclass",
            "hashtext",
            "txid_current");

    private static final List<String> FUNCTION_PREFIXES =
            List.of("jsonb_", "regr_", "make_", "pg_advisory_", "pg_try_advisory_", "standin_");

    private static final Set<String> FRAMED_AGGREGATES =
            Set.of("sum", "count", "min", "max", "avg", "first_value", "last_value", "nth_value");

    private PostgresOnly() {}

    static void refuseInQuery(Tokens statement) {
        boolean catalog = readsCatalog(statement);
        if (!catalog) {
            Correlations.refuse(statement);
        }
        for (Tokens at = statement.fork(); !at.atEnd(); at.next()) {
            refuseSyntax(at);
            if (!catalog) {
                refuseValue(at);
            }
        }
    }

    static void refuseInWrite(Tokens statement) {
        Correlations.refuse(statement);
        for (Tokens at = statement.fork(); !at.atEnd(); at.next()) {
            refuseSyntax(at);
            refuseValue(at);
            if (at.at("returning")) {
                throw SqlError.unsupported("RETURNING");
            }
            if (at.at("generate_series (")) {
                throw SqlError.unsupported("Writing the result of the leader-node function generate_series()");
            }
        }
    }

    /** Queries of the catalog run on Redshift's leader node, which has PostgreSQL's arrays and types. */
    static boolean readsCatalog(Tokens statement) {
        for (Tokens at = statement.fork(); !at.atEnd(); at.next()) {
            Token before = at.peek(-1);
            boolean asTable = before.is("from") || before.is("join");
            if (asTable && at.peek(0).isName() && at.peek(0).value().startsWith("pg_")) {
                return true;
            }
        }
        return false;
    }

    private static void refuseSyntax(Tokens at) {
        for (String phrase : SYNTAX) {
            if (at.at(phrase)) {
                String shown = Character.isLetter(phrase.charAt(0)) || phrase.startsWith("(")
                        ? phrase
                        : phrase.replace(" ", "");
                throw SqlError.unsupported("\"" + shown.toUpperCase(Locale.ROOT) + "\"");
            }
        }
        if (at.peek(0).is("e")
                && at.peek(1).kind() == Token.Kind.STRING
                && !at.peek(1).spaced()) {
            throw SqlError.unsupported("An E'' string");
        }
        if (at.peek(0).isAnyOf(FRAMED_AGGREGATES) && at.peek(1).is("(")) {
            requireFrame(at.fork());
        }
    }

    private static void requireFrame(Tokens call) {
        call.next();
        call.parenthesized();
        if (call.accept("over")) {
            Tokens window = call.parenthesized();
            if (window.has("order") && !window.has("rows")) {
                throw SqlError.syntax("Aggregate window functions with an ORDER BY clause require a frame clause");
            }
        }
    }

    private static void refuseValue(Tokens at) {
        Token token = at.peek(0);
        if (token.is("[")) {
            throw at.peek(-1).is("array")
                    ? SqlError.unsupported("An array constructor")
                    : SqlError.standInLimit("A subscript");
        }
        if (token.isAnyOf(DataType.MISSING) && at.peek(1).kind() == Token.Kind.STRING) {
            throw DataType.missing(token.value());
        }
        boolean namesTable =
                at.peek(-1).is("into") || (at.peek(-1).is(".") && !at.peek(-2).is("pg_catalog"));
        if (token.kind() == Token.Kind.WORD
                && at.peek(1).is("(")
                && !namesTable
                && (token.isAnyOf(FUNCTIONS) || FUNCTION_PREFIXES.stream().anyMatch(token.value()::startsWith))) {
            throw new SqlError("42883", "function " + token.value() + "() is not supported by Redshift");
        }
    }
}
