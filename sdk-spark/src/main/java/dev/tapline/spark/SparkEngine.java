package dev.tapline.spark;

import dev.tapline.data.TaplineException;
import dev.tapline.internal.threads.Threads;
import dev.tapline.spi.Cluster;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;
import scala.Function1;
import scala.Option;
import scala.collection.Iterator;
import scala.concurrent.ExecutionContext;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.runtime.BoxedUnit;
import scala.util.Failure;

/**
 * Has Spark's executors read, transform and stage a sync's splits, one task for each.
 *
 * <pre>{@code
 * Sync.from(tap).to(target).withState(state).on(SparkEngine.of(spark)).run();
 * }</pre>
 */
public final class SparkEngine implements Cluster {
    // Spark limits the total size of one job's results.
    private static final int TASKS_A_JOB = 5_000;
    private static final String INTERRUPT_ON_CANCEL = "spark.job.interruptOnCancel";

    private final SparkContext context;

    private SparkEngine(SparkContext context) {
        this.context = context;
    }

    /** Takes the driver's session, which it never stops. Spark Connect is not supported. */
    public static SparkEngine of(SparkSession spark) {
        return new SparkEngine(spark.sparkContext());
    }

    @Override
    public <I extends Serializable, R extends Serializable> void run(
            List<I> inputs, Task<I, R> task, Consumer<R> results) {
        String before = context.getLocalProperty(INTERRUPT_ON_CANCEL);
        context.setLocalProperty(INTERRUPT_ON_CANCEL, "true");
        try {
            for (int first = 0; first < inputs.size(); first += TASKS_A_JOB) {
                runJob(inputs.subList(first, Math.min(inputs.size(), first + TASKS_A_JOB)), task, results);
            }
        } finally {
            context.setLocalProperty(INTERRUPT_ON_CANCEL, before);
        }
    }

    private <I extends Serializable, R extends Serializable> void runJob(
            List<I> inputs, Task<I, R> task, Consumer<R> results) {
        // Spark reports on its scheduler's thread, which must not wait for a listener or a dead letter.
        BlockingQueue<Runnable> arrivals = new LinkedBlockingQueue<>();
        List<Object> partitions =
                IntStream.range(0, inputs.size()).<Object>mapToObj(i -> i).toList();
        List<byte[]> sent = inputs.stream().map(SparkEngine::toBytes).toList();
        try (RunningTasks tasks = new RunningTasks(context)) {
            SimpleFutureAction<BoxedUnit> job = context.submitJob(
                    JavaSparkContext.fromSparkContext(context)
                            .parallelize(sent, sent.size())
                            .rdd(),
                    new Attempt<>(task),
                    CollectionConverters.asScala(partitions).toList(),
                    (partition, result) -> {
                        arrivals.add(() -> results.accept(SparkEngine.<R>fromBytes(result)));
                        return BoxedUnit.UNIT;
                    },
                    () -> BoxedUnit.UNIT);
            job.onComplete(
                    outcome -> outcome instanceof Failure<BoxedUnit> failed
                            && arrivals.add(() -> giveUp(failed.exception())),
                    ExecutionContext.parasitic$.MODULE$);
            try {
                for (int i = 0; i < inputs.size(); i++) {
                    arrivals.take().run();
                }
            } catch (InterruptedException e) {
                throw Threads.cancelled();
            } finally {
                if (!job.isCompleted()) {
                    job.cancel(Option.apply("because the sync has ended"));
                }
                tasks.await();
            }
        }
    }

    private static void giveUp(Throwable cause) {
        throw new TaplineException("Spark could not read the splits: " + cause.getMessage(), cause);
    }

    // Always Java's serialization, since the application may have chosen Kryo for its data.
    private static byte[] toBytes(Serializable value) {
        return JavaUtils.bufferToArray(
                SparkEnv.get().closureSerializer().newInstance().serialize(value, ClassTag.apply(Serializable.class)));
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    private static <T> T fromBytes(byte[] bytes) {
        return SparkEnv.get()
                .closureSerializer()
                .newInstance()
                .deserialize(ByteBuffer.wrap(bytes), ClassTag.<T>apply(Object.class));
    }

    private record Attempt<I, R extends Serializable>(Task<I, R> task)
            implements Function1<Iterator<byte[]>, byte[]>, Serializable {
        @Override
        public byte[] apply(Iterator<byte[]> input) {
            return toBytes(task.run(SparkEngine.<I>fromBytes(input.next())));
        }
    }
}
