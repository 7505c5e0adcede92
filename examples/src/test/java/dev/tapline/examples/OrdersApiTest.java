package dev.tapline.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tapline.StateStores;
import dev.tapline.Sync;
import dev.tapline.SyncReport;
import dev.tapline.Targets;
import dev.tapline.data.Json;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.retry.RetryPolicy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's example against a server on loopback, which turns every third request away. */
class OrdersApiTest {
    private static final int PAGE_SIZE = 2;

    private final Map<Integer, Instant> orders = new ConcurrentHashMap<>();
    private final AtomicInteger requests = new AtomicInteger();
    private final HttpClient http = HttpClient.newHttpClient();
    private HttpServer server;
    private String api;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/orders", this::answer);
        server.start();
        api = "http://127.0.0.1:" + server.getAddress().getPort();
        IntStream.rangeClosed(1, 5).forEach(id -> orders.put(id, Instant.parse("2024-01-0" + id + "T10:00:00Z")));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void loadsEachChangeOnceThroughTheRateLimit() {
        MemoryTarget target = Targets.memory();
        Sync sync = Sync.from(OrdersApi.tap(http, api))
                .to(target)
                .withState(StateStores.memory())
                .withRetry(RetryPolicy.immediate());

        SyncReport first = sync.run();
        SyncReport idle = sync.run();
        orders.put(6, orders.get(5));
        orders.put(1, Instant.parse("2024-02-01T00:00:00Z"));
        SyncReport changed = sync.run();

        assertThat(first.retries()).isPositive();
        assertThat(Stream.of(first, idle, changed).map(SyncReport::rowsWritten)).containsExactly(5L, 0L, 2L);
        assertThat(target.rows("orders")).hasSize(6);
    }

    @Test
    void aFunctionIsATarget(@TempDir Path folder) {
        List<String> sent = new ArrayList<>();
        Consumer<String> queue = sent::add;

        // snippet: function target
        var tap = OrdersApi.tap(http, api);
        var target = Targets.batches(
                batch -> batch.rows().forEach(row -> queue.accept(row.toJson().toString())));
        Sync.from(tap)
                .to(target)
                .withState(StateStores.file(folder.resolve("state.json")))
                .run();
        // end snippet

        assertThat(sent).hasSize(5).contains("{\"id\":1,\"updated_at\":\"2024-01-01T10:00:00Z\"}");
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (requests.incrementAndGet() % 3 == 0) {
                exchange.getResponseHeaders().set("Retry-After", "0");
                exchange.sendResponseHeaders(429, -1);
                return;
            }
            String[] query = exchange.getRequestURI().getQuery().split("[=&]", -1);
            Instant since = query[1].isEmpty() ? Instant.MIN : Instant.parse(query[1]);
            int page = Integer.parseInt(query[3]);
            List<Json.Obj> wanted = orders.entrySet().stream()
                    .filter(order -> !order.getValue().isBefore(since))
                    .map(order -> Json.object()
                            .with("id", order.getKey())
                            .with("updated_at", order.getValue().toString()))
                    .toList();
            byte[] body = Json.object()
                    .with(
                            "orders",
                            wanted.stream()
                                    .skip((page - 1L) * PAGE_SIZE)
                                    .limit(PAGE_SIZE)
                                    .toList())
                    .with("next_page", page * PAGE_SIZE < wanted.size() ? page + 1 : null)
                    .toString()
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
