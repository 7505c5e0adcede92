package dev.tapline.cascading;

import cascading.flow.Flow;
import cascading.flow.FlowListener;
import cascading.flow.FlowProcess;
import cascading.scheme.NullScheme;
import cascading.tap.SinkMode;
import cascading.tap.SinkTap;
import cascading.tuple.Fields;
import cascading.tuple.TupleEntry;
import cascading.tuple.TupleEntryCollector;
import dev.tapline.Delivery;
import dev.tapline.data.ConfigException;
import dev.tapline.data.Json;
import dev.tapline.export.FileTarget;
import dev.tapline.retry.RetryPolicy;
import dev.tapline.spi.Target;
import dev.tapline.spi.TwoPhaseTarget;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A sink for Cascading's local planner that loads one stream into a two-phase target. Rows are staged while the flow
 * runs and committed all at once when it succeeds; a flow that fails or is stopped changes nothing. A sink serves one
 * flow at a time, and does not close its target.
 *
 * <ul>
 *   <li>{@code KEEP} fails before the flow starts if the table has rows.
 *   <li>{@code UPDATE} adds rows, or with a {@linkplain #withKey key} updates them where the target can.
 *   <li>{@code REPLACE} needs a target in a replacing mode, which swaps the rows in the commit.
 * </ul>
 */
@SuppressWarnings("rawtypes") // FlowListener has raw types.
public final class TaplineSink extends SinkTap<Properties, Void> implements FlowListener {
    private final transient TwoPhaseTarget target;
    private final TupleRows rows;
    private final Fields fields;
    private final transient List<Json> receipts = new CopyOnWriteArrayList<>();
    private transient volatile @Nullable Delivery delivery;
    private transient volatile boolean stopping;

    private TaplineSink(TwoPhaseTarget target, Fields fields, TupleRows rows, SinkMode mode) {
        super(new NullScheme<Properties, Void, Void, Void, Void>(Fields.UNKNOWN, fields), mode);
        this.target = target;
        this.fields = fields;
        this.rows = rows;
    }

    /**
     * Makes a sink whose columns have the names and types of the fields. A field without a type is text.
     *
     * @throws ConfigException if the target cannot honour the mode, or a field has no name or no matching type
     */
    public static TaplineSink of(Target target, String stream, Fields fields, SinkMode mode) {
        if (!(target instanceof TwoPhaseTarget twoPhase)) {
            throw new ConfigException("A Cascading sink cannot write to "
                    + target.getClass().getSimpleName() + ", which could not take back the rows of a flow that fails");
        }
        boolean replaces = twoPhase.loading() == TwoPhaseTarget.Loading.REPLACING;
        if (mode == SinkMode.REPLACE && !replaces) {
            throw new ConfigException(
                    "SinkMode.REPLACE needs a target that replaces its table. Set the target's mode to replace.");
        } else if (mode != SinkMode.REPLACE && replaces) {
            throw new ConfigException(
                    "SinkMode." + mode + " keeps a table's rows, but the target is set to replace them."
                            + " Use SinkMode.REPLACE, or take the target's mode out.");
        } else if (mode == SinkMode.KEEP
                && (target instanceof FileTarget || twoPhase.loading() == TwoPhaseTarget.Loading.ONCE)) {
            throw new ConfigException("SinkMode.KEEP needs a target that can tell whether its table has rows, and "
                    + target.getClass().getSimpleName() + " only adds them. Use SinkMode.UPDATE.");
        }
        return new TaplineSink(twoPhase, fields, new TupleRows(stream, fields, List.of()), mode);
    }

    /** Returns a sink whose stream has this key, so that the last tuple of each key wins. */
    public TaplineSink withKey(String... key) {
        return new TaplineSink(
                target, fields, new TupleRows(rows.schema().stream(), fields, List.of(key)), getSinkMode());
    }

    // Cascading takes taps of one identifier for the same, and two targets may each have a table of this name.
    @Override
    public String getIdentifier() {
        return "tapline:" + target.getClass().getSimpleName() + "@"
                + Integer.toHexString(System.identityHashCode(target)) + "/" + rows.schema().stream();
    }

    @Override
    public boolean prepareResourceForWrite(Properties config) {
        receipts.clear();
        delivery = Delivery.begin(target, rows.schema(), RetryPolicy.exponential());
        return true;
    }

    @Override
    public TupleEntryCollector openForWrite(FlowProcess<? extends Properties> process, @Nullable Void output) {
        Delivery open = delivery;
        if (open == null) {
            throw new ConfigException(
                    "Only a flow of the local planner can write to " + getIdentifier() + ", since it also commits");
        }
        Delivery.Writer writer = open.ticket().open(target, 0);
        return new TupleEntryCollector(fields) {
            @Override
            protected void collect(TupleEntry entry) {
                writer.write(rows.row(entry.getTuple()));
            }

            @Override
            public void close() {
                try (writer) {
                    receipts.add(writer.finish());
                }
            }
        };
    }

    /** The local planner takes a step that was stopped half-way for a success, so that is ruled out here. */
    @Override
    public boolean commitResource(Properties config) {
        Optional<Delivery> open = take();
        if (stopping || open.isEmpty()) {
            open.ifPresent(Delivery::abort);
            return false;
        }
        open.get().commit(receipts);
        return true;
    }

    @Override
    public boolean rollbackResource(Properties config) {
        take().ifPresent(Delivery::abort);
        return true;
    }

    /** A table counts as existing once it has rows, which is when any new version would remove some. */
    @Override
    public boolean resourceExists(Properties config) {
        return RetryPolicy.exponential()
                .call(() -> target.wouldReplace(rows.schema().stream(), Long.MIN_VALUE), fault -> {});
    }

    /** Does nothing: the commit creates the table. */
    @Override
    public boolean createResource(Properties config) {
        return true;
    }

    /** Never deletes. Under {@code REPLACE} it reports success, since the commit replaces the rows. */
    @Override
    public boolean deleteResource(Properties config) {
        return isReplace();
    }

    /** Returns 0, since a table has no such time, so that a cascade never skips the flow. */
    @Override
    public long getModifiedTime(Properties config) {
        return 0;
    }

    // Cascading registers a tap that is a FlowListener by itself.
    @Override
    public void onStarting(Flow flow) {
        stopping = false;
    }

    @Override
    public void onStopping(Flow flow) {
        stopping = true;
    }

    /** Clears up after a flow that ended without a commit or a rollback. */
    @Override
    public void onCompleted(Flow flow) {
        take().ifPresent(Delivery::abort);
    }

    @Override
    public boolean onThrowable(Flow flow, Throwable failure) {
        return false;
    }

    private synchronized Optional<Delivery> take() {
        Optional<Delivery> open = Optional.ofNullable(delivery);
        delivery = null;
        return open;
    }
}
