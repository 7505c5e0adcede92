package dev.tapline.testkit.redshift.wire;

import dev.tapline.testkit.postgres.internal.PostgresLogin;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/** Buffered messages over a socket. A broken connection is an {@link UncheckedIOException}. */
final class Channel implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int MAX_MESSAGE_BYTES = 1 << 28;
    private static final int CONNECT_MILLIS = 10_000;
    private static final int HANG_UP_MILLIS = 5_000;

    private final Socket socket;
    private Socket transport;
    private DataInputStream in;
    private DataOutputStream out;

    Channel(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        speakOver(socket);
    }

    private void speakOver(Socket next) throws IOException {
        transport = next;
        in = new DataInputStream(new BufferedInputStream(next.getInputStream(), BUFFER_BYTES));
        out = new DataOutputStream(new BufferedOutputStream(next.getOutputStream(), BUFFER_BYTES));
    }

    static Channel to(PostgresLogin server) throws IOException {
        var socket = new Socket();
        socket.connect(new InetSocketAddress(server.host(), server.port()), CONNECT_MILLIS);
        return new Channel(socket);
    }

    Message read() {
        try {
            return readBody((char) in.readUnsignedByte());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Message readBody(char type) throws IOException {
        int length = in.readInt() - Integer.BYTES;
        if (length < 0 || length > MAX_MESSAGE_BYTES) {
            throw new IOException("Invalid message length " + length);
        }
        byte[] body = new byte[length];
        in.readFully(body);
        return new Message(type, body);
    }

    boolean hasInput() {
        try {
            return in.available() > 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void write(Message message) {
        try {
            if (message.type() != MessageType.UNTYPED) {
                out.write(message.type());
            }
            out.writeInt(message.body().length + Integer.BYTES);
            out.write(message.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void send(Message message) {
        write(message);
        flush();
    }

    void acceptEncryption(Tls tls) throws IOException {
        out.write('S');
        out.flush();
        speakOver(tls.secure(socket));
    }

    void declineEncryption() throws IOException {
        out.write('N');
        out.flush();
    }

    /** Ends the output and waits for the peer to leave; closing at once could reset away what it has yet to read. */
    void hangUp() throws IOException {
        out.flush();
        transport.shutdownOutput();
        socket.setSoTimeout(HANG_UP_MILLIS);
        in.transferTo(OutputStream.nullOutputStream());
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
