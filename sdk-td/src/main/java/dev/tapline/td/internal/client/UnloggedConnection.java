package dev.tapline.td.internal.client;

import java.io.IOException;
import java.net.Socket;
import org.apache.hc.client5.http.io.ManagedHttpClientConnection;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.SocketHolder;
import org.jspecify.annotations.Nullable;

/** Takes the place of HttpClient's own connection, which logs every header, the API key too, at debug level. */
final class UnloggedConnection extends DefaultBHttpClientConnection implements ManagedHttpClientConnection {
    private UnloggedConnection() {
        super(Http1Config.DEFAULT);
    }

    static ManagedHttpClientConnection create(@Nullable Socket socket) throws IOException {
        UnloggedConnection connection = new UnloggedConnection();
        if (socket != null) {
            connection.bind(socket);
        }
        return connection;
    }

    @Override
    public @Nullable Socket getSocket() {
        SocketHolder holder = getSocketHolder();
        return holder == null ? null : holder.getSocket();
    }

    // Every request has the same timeout, so there is nothing to put aside while the connection is idle.
    @Override
    public void passivate() {}

    @Override
    public void activate() {}
}
