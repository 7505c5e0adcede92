package dev.tapline.testkit.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.util.Optional;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.message.MessageSupport;
import org.jspecify.annotations.Nullable;

/** One request on its way through the {@link Front}, and the ways in which it can end. */
final class Exchange {
    /** AWS tests a condition and writes in one step. The store takes two, between which a rival could write. */
    private static final Object CONDITIONAL_WRITES = new Object();

    private final Socket socket;
    private final DefaultBHttpServerConnection caller;
    private final DefaultBHttpClientConnection store;
    private final ClassicHttpRequest request;
    private final Optional<Roles> roles;
    private boolean bodyOpened;
    private @Nullable HttpEntity unsentReply;

    /** Takes {@code roles} if the request is for them and not for the store. */
    Exchange(
            Socket socket,
            DefaultBHttpServerConnection caller,
            DefaultBHttpClientConnection store,
            ClassicHttpRequest request,
            Optional<Roles> roles) {
        this.socket = socket;
        this.caller = caller;
        this.store = store;
        this.request = request;
        this.roles = roles;
    }

    static ClassicHttpResponse xml(int status, String text) {
        ClassicHttpResponse reply = new BasicClassicHttpResponse(status);
        byte[] body = text.getBytes(UTF_8);
        reply.setHeader(HttpHeaders.CONTENT_TYPE, "application/xml");
        reply.setHeader(HttpHeaders.CONTENT_LENGTH, body.length);
        reply.setEntity(new ByteArrayEntity(body, ContentType.APPLICATION_XML));
        return reply;
    }

    void pass() throws IOException, HttpException {
        send(perform());
    }

    /** Lets the request take effect, and returns the reply. */
    ClassicHttpResponse perform() throws IOException, HttpException {
        if (roles.isPresent()) {
            return roles.get().assume(request, new String(readBody(Integer.MAX_VALUE), UTF_8));
        }
        Optional<ClassicHttpResponse> own = DirectoryBuckets.answer(request);
        if (own.isPresent()) {
            return own.get();
        }
        if (request.getMethod().equals("PUT") && request.containsHeader(HttpHeaders.IF_MATCH)) {
            request.setEntity(new ByteArrayEntity(readBody(Integer.MAX_VALUE), null));
            synchronized (CONDITIONAL_WRITES) {
                return forward();
            }
        }
        openBody();
        return forward();
    }

    private ClassicHttpResponse forward() throws IOException, HttpException {
        store.sendRequestHeader(request);
        store.sendRequestEntity(request);
        store.flush();
        ClassicHttpResponse reply = store.receiveResponseHeader();
        if (reply == null) {
            throw new IOException("The store has closed the connection");
        } else if (MessageSupport.canResponseHaveBody(request.getMethod(), reply)) {
            store.receiveResponseEntity(reply);
        }
        unsentReply = reply.getEntity();
        return reply;
    }

    byte[] readBody(int mostBytes) throws IOException, HttpException {
        openBody();
        return request.getEntity() == null
                ? new byte[0]
                : request.getEntity().getContent().readNBytes(mostBytes);
    }

    void refuse(int status, String code) throws IOException, HttpException {
        openBody();
        EntityUtils.consume(request.getEntity());
        EntityUtils.consume(unsentReply);
        send(xml(status, "<Error><Code>" + code + "</Code><Message>Injected fault</Message></Error>"));
    }

    /** Sends a reply's head and the start of its body. */
    void sendStart(ClassicHttpResponse reply, int bytes) throws IOException, HttpException {
        caller.sendResponseHeader(reply);
        caller.flush();
        byte[] start = reply.getEntity() == null
                ? new byte[0]
                : reply.getEntity().getContent().readNBytes(bytes);
        OutputStream out = socket.getOutputStream();
        if (reply.containsHeader(HttpHeaders.TRANSFER_ENCODING)) {
            out.write((Integer.toHexString(start.length + 1) + "\r\n").getBytes(UTF_8));
        }
        out.write(start);
    }

    /** Waits for the caller to hang up. */
    void stall() throws IOException {
        socket.setSoTimeout(0);
        socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        cut();
    }

    void cut() throws IOException {
        socket.close();
    }

    private void openBody() throws IOException, HttpException {
        if (!bodyOpened) {
            bodyOpened = true;
            if (request.removeHeaders(HttpHeaders.EXPECT)) {
                caller.sendResponseHeader(new BasicClassicHttpResponse(HttpStatus.SC_CONTINUE));
                caller.flush();
            }
            caller.receiveRequestEntity(request);
        }
    }

    private void send(ClassicHttpResponse reply) throws IOException, HttpException {
        caller.sendResponseHeader(reply);
        if (MessageSupport.canResponseHaveBody(request.getMethod(), reply)) {
            caller.sendResponseEntity(reply);
        }
        caller.flush();
        if (reply.containsHeader(HttpHeaders.CONNECTION)
                && reply.getFirstHeader(HttpHeaders.CONNECTION).getValue().equalsIgnoreCase("close")) {
            cut();
        }
    }
}
