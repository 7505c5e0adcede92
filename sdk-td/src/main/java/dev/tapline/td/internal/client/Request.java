package dev.tapline.td.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Json;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.net.PercentCodec;

/** A call of the API, which can be sent more than once. */
record Request(String method, String path, Optional<HttpEntity> body) {
    static Request get(String action, String... names) {
        return new Request("GET", path(action, names), Optional.empty());
    }

    static Request post(String action, String... names) {
        return new Request("POST", path(action, names), Optional.empty()).withForm("");
    }

    static Request put(HttpEntity content, String action, String... names) {
        return new Request("PUT", path(action, names), Optional.of(content));
    }

    Request withForm(String encoded) {
        return new Request(
                method, path, Optional.of(new StringEntity(encoded, ContentType.APPLICATION_FORM_URLENCODED)));
    }

    Request withJson(String member, Object value) {
        Json json = Json.object().with(member, value);
        return new Request(method, path, Optional.of(new StringEntity(json.toString(), ContentType.APPLICATION_JSON)));
    }

    Request withQuery(String encoded) {
        return new Request(method, path + "?" + encoded, body);
    }

    @Override
    public String toString() {
        return method + " " + path;
    }

    private static String path(String action, String... names) {
        return Stream.of(names)
                .map(name -> "/" + PercentCodec.encode(name, UTF_8))
                .collect(Collectors.joining("", "/v3/" + action, ""));
    }
}
