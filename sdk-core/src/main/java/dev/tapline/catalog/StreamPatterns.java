package dev.tapline.catalog;

import dev.tapline.data.ConfigException;
import dev.tapline.internal.text.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** Chooses among a catalog's streams by names, patterns and exclusions, as {@link Catalog#select(Map)} describes. */
final class StreamPatterns {
    private static final String NOT = "!";

    private record Rule(String text, Predicate<CatalogStream> matches, UnaryOperator<CatalogStream> adjust) {}

    private final Catalog catalog;
    private final Set<String> known = new HashSet<>();
    private final Map<String, UnaryOperator<CatalogStream>> namedById = new HashMap<>();
    private final List<Rule> patterns = new ArrayList<>();
    private final List<Rule> exclusions = new ArrayList<>();

    StreamPatterns(Catalog catalog, Map<String, UnaryOperator<CatalogStream>> choices) {
        this.catalog = catalog;
        catalog.streams().forEach(stream -> known.addAll(List.of(stream.id(), stream.name())));
        choices.forEach(this::add);
    }

    Catalog apply() {
        boolean onlyExcludes = namedById.isEmpty() && patterns.isEmpty();
        if (onlyExcludes && catalog.selected().streams().isEmpty()) {
            patterns.add(new Rule("*", stream -> true, UnaryOperator.identity()));
        }
        Catalog chosen = new Catalog(catalog.streams().stream()
                .map(stream -> choose(stream, onlyExcludes))
                .toList());
        exclusions.forEach(exclusion -> refuseSlip(exclusion.text(), chosen));
        return chosen;
    }

    private void add(String text, UnaryOperator<CatalogStream> adjust) {
        boolean isStream = known.contains(text) && !text.equals("*");
        if (!isStream && text.startsWith(NOT)) {
            String pattern = text.substring(NOT.length());
            exclusions.add(new Rule(pattern, matcher(pattern), adjust));
        } else if (!isStream && isPattern(text)) {
            patterns.add(new Rule(text, matcher(text), adjust));
        } else {
            namedById.merge(
                    catalog.stream(text).id(), adjust, (first, next) -> stream -> next.apply(first.apply(stream)));
        }
    }

    private CatalogStream choose(CatalogStream stream, boolean keepsDefaults) {
        List<Rule> matching =
                patterns.stream().filter(rule -> rule.matches().test(stream)).toList();
        List<Rule> excluding =
                exclusions.stream().filter(rule -> rule.matches().test(stream)).toList();
        UnaryOperator<CatalogStream> own = namedById.get(stream.id());
        if (own != null && excluding.stream().anyMatch(rule -> !isPattern(rule.text()))) {
            throw new ConfigException("Stream " + stream.name() + " is both selected and excluded by its name");
        } else if (own != null) {
            return override(stream.selected(true), matching, own);
        } else if (!excluding.isEmpty()) {
            return stream.selected(false);
        } else if (matching.isEmpty()) {
            return keepsDefaults ? stream : stream.withoutDefaultSelection();
        }
        return adjusted(stream.selected(true), matching);
    }

    /** What a pattern hides stays hidden, so the patterns still apply as far as they can. */
    private static CatalogStream override(CatalogStream stream, List<Rule> matching, UnaryOperator<CatalogStream> own) {
        CatalogStream named = own.apply(stream);
        CatalogStream base = adjusted(stream.overriddenBy(named), matching).overriddenBy(null);
        if (!base.replicationKey().equals(stream.replicationKey())
                && !named.chosenReplication().equals(stream.chosenReplication())) {
            base = base.withMetadata("replication-key", stream.replicationKey().orElse(""));
        }
        return own.apply(base);
    }

    private static CatalogStream adjusted(CatalogStream stream, List<Rule> rules) {
        CatalogStream adjusted = stream;
        for (Rule rule : rules) {
            try {
                adjusted = rule.adjust().apply(adjusted);
            } catch (ConfigException e) {
                throw new ConfigException(
                        "The options of the pattern \"" + rule.text() + "\" do not fit stream " + stream.name() + ". "
                                + e.getMessage() + "\nTo override the pattern, also select \"" + stream.id()
                                + "\" by its name, with \"lacks\" for an excluded column that it has under no name."
                                + " To leave it out, select \"" + NOT + stream.id() + "\".",
                        e);
            }
        }
        return adjusted;
    }

    /** An excluded stream may well have been dropped, but a mistyped name would let the real one through. */
    private void refuseSlip(String excluded, Catalog chosen) {
        if (!isPattern(excluded) && !known.contains(excluded)) {
            List<String> passing = chosen.selected().streams().stream()
                    .filter(stream -> !namedById.containsKey(stream.id()))
                    .flatMap(stream -> Stream.of(stream.name(), stream.id()))
                    .toList();
            Names.meant(excluded, passing).ifPresent(meant -> {
                throw new ConfigException("There is no stream \"" + excluded + "\" to exclude. Did you mean \"" + meant
                        + "\"? If not, remove the exclusion.");
            });
        }
    }

    private static boolean isPattern(String text) {
        return text.contains("*") || text.contains("?");
    }

    private static Predicate<CatalogStream> matcher(String pattern) {
        return stream -> FilenameUtils.wildcardMatch(stream.name(), pattern)
                || FilenameUtils.wildcardMatch(stream.id(), pattern);
    }
}
