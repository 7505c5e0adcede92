package dev.tapline.td.internal;

import dev.tapline.internal.threads.ThreadPool;
import dev.tapline.internal.threads.Threads;
import dev.tapline.td.internal.client.Api;
import dev.tapline.td.internal.encode.PartFile;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;

/** Uploads the parts of all of a target's writers in the background, and holds the writers back when it lags. */
final class Uploads implements AutoCloseable {
    private final Api api;
    private final ThreadPool threads;
    private final Semaphore room;

    Uploads(Api api, int concurrency) {
        this.api = api;
        this.threads = new ThreadPool("tapline-td-upload", concurrency);
        this.room = new Semaphore(2 * concurrency);
    }

    /** Takes the file over, and closes it once the upload has ended or been cancelled. */
    Future<?> start(String session, String part, PartFile file, long size) {
        try {
            room.acquire();
        } catch (InterruptedException e) {
            file.close();
            throw Threads.cancelled();
        }
        FutureTask<Boolean> task = new FutureTask<>(() -> api.uploadPart(session, part, file, size), true) {
            @Override
            protected void done() {
                room.release();
                file.close();
            }
        };
        try {
            threads.start(task);
        } catch (RejectedExecutionException closed) {
            task.cancel(false);
        }
        return task;
    }

    @Override
    public void close() {
        threads.close();
    }
}
