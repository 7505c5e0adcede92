package dev.tapline.spark;

import dev.tapline.internal.threads.Threads;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the next job of the thread that makes it. Spark ends a job without waiting for the tasks that it kills, and one
 * of those could stage a file after the clean-up.
 */
final class RunningTasks extends SparkListener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunningTasks.class);
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final String PROPERTY = "tapline.job";

    private final SparkContext context;
    private final String id = UUID.randomUUID().toString();
    private final Set<Integer> stages = new HashSet<>();
    private final Set<Long> running = new HashSet<>();
    private int job = -1;
    private boolean ended;

    RunningTasks(SparkContext context) {
        this.context = context;
        context.setLocalProperty(PROPERTY, id);
        context.addSparkListener(this);
    }

    @Override
    public synchronized void onJobStart(SparkListenerJobStart start) {
        if (start.properties() != null && id.equals(start.properties().getProperty(PROPERTY))) {
            job = start.jobId();
            ended = false;
            start.stageInfos().foreach(stage -> stages.add(stage.stageId()));
        }
    }

    @Override
    public synchronized void onTaskStart(SparkListenerTaskStart start) {
        if (stages.contains(start.stageId())) {
            running.add(start.taskInfo().taskId());
        }
    }

    @Override
    public synchronized void onTaskEnd(SparkListenerTaskEnd end) {
        running.remove(end.taskInfo().taskId());
        notifyAll();
    }

    @Override
    public synchronized void onJobEnd(SparkListenerJobEnd end) {
        ended |= end.jobId() == job;
        notifyAll();
    }

    /** Waits, also through an interrupt, for the job and all its tasks to end. */
    synchronized void await() {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!(ended && running.isEmpty()) && !context.isStopped()) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                LOG.warn("Spark's tasks {} have not ended, and may leave staged files behind", running);
                break;
            }
            Threads.despiteInterrupt(() -> TimeUnit.NANOSECONDS.timedWait(this, left));
        }
    }

    @Override
    public void close() {
        context.setLocalProperty(PROPERTY, null);
        context.removeSparkListener(this);
    }
}
