package dev.tapline.internal.engine;

import dev.tapline.internal.engine.job.Job;
import dev.tapline.spi.Scope;
import dev.tapline.spi.TwoPhaseTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Says, for a dry run, which rows a run could delete. */
final class Deletions {
    private Deletions() {}

    static List<String> of(Job job, TwoPhaseTarget target, List<TwoPhaseTarget.Feed> feeds) {
        List<String> deletions = new ArrayList<>();
        if (job.hasOutsideTap() && (job.replaces() || job.rebuilds())) {
            deletions.add("The earlier rows of each stream that the tap sends");
        } else if (job.hasOutsideTap() && job.canRemove(Scope.Kind.OTHER_VERSIONS)) {
            deletions.add("The earlier rows of each stream for which the tap activates a new version");
        }
        for (TwoPhaseTarget.Feed feed : feeds) {
            boolean logged = !job.rebuilds()
                    && feed.removes().contains(Scope.Kind.WHOLE_SOURCE)
                    && job.canRemove(Scope.Kind.WHOLE_SOURCE);
            Stream<String> scopes = logged
                    ? Stream.of(
                            "the rows that its log deletes or truncates, and at a first load any that its source no longer has")
                    : job.replaces()
                            ? Stream.of(target.replacedRows() + ", which the mode replaces")
                            : feed.removes().stream().filter(job::canRemove).map(Deletions::describe);
            Stream.concat(scopes, target.deletions(feed).stream())
                    .forEach(rows -> deletions.add("Of stream " + feed.schema().stream() + ": " + rows));
        }
        return deletions;
    }

    private static String describe(Scope.Kind kind) {
        return switch (kind) {
            case OTHER_VERSIONS -> "the rows that its source no longer has, as it is read in full";
            case TAGGED -> "the earlier rows of each file that has changed";
            case RANGE, LOCATED -> "the rows that are loaded again";
            case WHOLE_SOURCE ->
                "all its source's earlier rows, and any that bear no other source's mark, as it is rebuilt";
        };
    }
}
