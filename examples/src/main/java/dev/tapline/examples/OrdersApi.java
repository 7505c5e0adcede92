package dev.tapline.examples;

import dev.tapline.Taps;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.data.TransientException;
import dev.tapline.json.JsonTap;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;

/** A tap for a paged, rate-limited web API. */
public final class OrdersApi {
    private OrdersApi() {}

    public static JsonTap tap(HttpClient http, String api) {
        JsonTap.Fetch fetch = request -> {
            var uri = URI.create(api + "/orders?since=" + request.since().orElse("") + "&page="
                    + request.cursor().orElse("1"));
            var get = HttpRequest.newBuilder(uri).timeout(Duration.ofMinutes(1)).build();
            var reply = http.send(get, BodyHandlers.ofString());
            if (reply.statusCode() == 429 || reply.statusCode() >= 500) {
                var delay = reply.headers().firstValue("Retry-After").orElse("");
                throw new TransientException("HTTP " + reply.statusCode()).withRetryAfter(delay);
            } else if (reply.statusCode() != 200) {
                throw new TaplineException("HTTP " + reply.statusCode());
            }
            var body = Json.parse(reply.body()).asObject();
            return JsonTap.Page.of(body.get("orders"), body.find("next_page"));
        };
        return Taps.json("orders", fetch).withKey("id").incremental("updated_at");
    }
}
