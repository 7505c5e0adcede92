package dev.tapline.s3.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.spi.AbstractInterruptibleChannel;
import org.apache.commons.io.input.ProxyInputStream;
import software.amazon.awssdk.http.Abortable;

/**
 * Lets an interrupt end a wait on a socket, which would not notice it. The JDK closes a channel on which an interrupted
 * thread is blocked, so posing as one needs no watching thread.
 */
final class Interruptible extends AbstractInterruptibleChannel {
    interface Wait<T> {
        T run() throws IOException;
    }

    private final Abortable request;
    private boolean waiting;

    Interruptible(Abortable request) {
        this.request = request;
    }

    <T> T await(Wait<T> wait) throws IOException {
        waiting = true;
        begin();
        try {
            return wait.run();
        } finally {
            waiting = false;
            end(true);
        }
    }

    /**
     * Wraps what is read during a wait. A thread has room for one channel, so reading a file takes this one's place, and it
     * must be taken back each time.
     */
    InputStream surviving(InputStream content) {
        resume();
        return new ProxyInputStream(content) {
            @Override
            protected void afterRead(int count) {
                resume();
            }

            @Override
            public void close() throws IOException {
                super.close();
                resume();
            }
        };
    }

    private void resume() {
        if (waiting) {
            begin();
        }
    }

    @Override
    protected void implCloseChannel() {
        request.abort();
    }
}
